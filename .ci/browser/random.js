// Drives random sequences of real input, and checks after each step that the controls, the server's
// document and the file agree with each other, and with a model of what the user has done.
//
// STUDIO_SEEDS=1,2,3 and STUDIO_STEPS=200 ask for a longer search.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { pull, use } from "./level-view.js";

const SEEDS = (process.env.STUDIO_SEEDS ?? "1,2").split(",").map(Number);
const STEPS = Number(process.env.STUDIO_STEPS ?? 45);

const FILES = {
  "a.forge.yaml": `# Mine.
size: 16
layer_stack:
  - {id: slabs, type: voronoi_cells}
  - {id: grit, type: speckle, opacity: 0.5}
  - {id: moss, type: organic_blob}
`,
  "a.level.yaml": `# Mine.
materials:
  turf: {color: 6c9448}
terrain:
  bounds: [-16, -16, 16, 16]
  materials: [turf]
  edits:
    - circle: {id: hill, at: [4, 2], radius: 3, height: 2, skirt: 3}
    - rect: {id: shelf, size: [4, 4], height: 1}
floors:
  - {id: yard, y: 3, edits: [{rect: {id: hall, from: [-9, -9], to: [-6, -6]}}]}
objects:
  - {id: spawn, at: [-7, -7], layer: yard}
`,
};
const PATHS = Object.keys(FILES);
const TOOLS = "Raise Hill Room Object Scatter Box Cylinder Extrude Sweep Row Volume Polygon".split(
  " ",
);
const ADDITIONS = [
  "terrain group",
  "terrain ramp",
  "solids arch",
  "solids cone",
  "objects objects",
];
const TEXTS = ["", "0", "0.25", "0.5", "1", "2", "2.5", "8", "12", "-1", "x", "1e99"];

function dice(seed) {
  let throws = 0;
  const unit = () =>
    createHash("sha256").update(`${seed} ${throws++}`).digest().readUInt32LE() / 2 ** 32;
  return { unit, pick: (list) => list[Math.floor(unit() * list.length)] };
}

function valueAt(document, place) {
  return place.match(/[^.[\]]+/g).reduce((value, key) => value?.[key], document);
}

/** The places at which two documents differ. */
function differences(a, b, place = "") {
  if (isDeepStrictEqual(a, b)) return [];
  if (![a, b].every((one) => typeof (one ?? {}) === "object")) return [place];
  const isList = Array.isArray(a ?? b);
  const inner = (key) => (isList ? `${place}[${key}]` : place ? `${place}.${key}` : key);
  const keys = Object.keys({ ...a, ...b });
  return keys.flatMap((key) => differences(a?.[key], b?.[key], inner(key)));
}

/** What one file should be, by the steps that the user has made. */
class Model {
  constructor(document, text) {
    Object.assign(this, { done: [document], undone: [], saved: document, text });
  }

  get now() {
    return this.done.at(-1);
  }
}

/** One user, at two windows. */
class Session {
  path = PATHS[0];
  models = {};

  constructor(windows, seed) {
    [this.studio, this.other] = windows;
    Object.assign(this, dice(seed));
  }

  get model() {
    return this.models[this.path];
  }

  get isLevel() {
    return this.path.includes(".level.");
  }

  /** The panels that show the document, and not a tool. */
  get panels() {
    return this.studio.page.locator(this.isLevel ? ".inspector" : ".panel");
  }

  async any(locator) {
    const all = await locator.filter({ visible: true }).all();
    return all.length ? this.pick(all) : undefined;
  }

  /** Does something that makes at most one step, and gives the places that it changed. */
  async oneStep(act) {
    const [{ model }, before] = [this, await this.studio.state(this.path)];
    await act();
    await this.studio.settled();
    const { content, steps } = await this.studio.state(this.path);
    const changed = differences(model.now, content);
    const made = steps[0] - before.steps[0];
    assert.ok(made === 1 || (made === 0 && !changed.length), `it made ${made} steps`);
    if (made) [model.done, model.undone] = [[...model.done, content], []];
    return changed;
  }

  async type() {
    const { page } = this.studio;
    const box = await this.any(this.panels.locator('[inputmode="decimal"]'));
    if (!box) return this.select();
    const place = await box.evaluate((one) => one.closest("[data-place]").dataset.place);
    const [text, ending] = [this.pick(TEXTS), this.pick(["Enter", "Tab", "click"])];
    const isAlone = await box.evaluate((one) => !/ \d$/.test(one.ariaLabel));
    const changed = await this.oneStep(async () => {
      await box.fill(text);
      await (ending === "click" ? page.locator("nav").click() : page.keyboard.press(ending));
      if (!isAlone) await page.keyboard.press("Enter");
    });
    // Some keys take each other's place, as an object's height does that of its layer.
    const others = changed.filter(
      (at) => !at.startsWith(place) && !/\.(layer|along|volume)\b/.test(at),
    );
    assert.deepEqual(others, [], `typing at ${place} changes nothing else`);
    const field = this.studio.place(place).last();
    if (await field.locator("[aria-invalid]").count()) {
      assert.deepEqual(changed, []);
      await field.getByRole("alert").first().waitFor();
      await this.studio.button("Save").waitFor();
      await this.studio.press("Control+z");
    } else if (isAlone && text) {
      assert.equal(valueAt(this.model.now, place) ?? 0, Number(text));
    }
  }

  async slide() {
    const slider = await this.any(this.panels.locator('[type="range"]:not([aria-label^="Size"])'));
    if (!slider) return this.select();
    await slider.scrollIntoViewIfNeeded();
    const place = await slider.evaluate((one) => one.closest("[data-place]").dataset.place);
    const points = [0, 1, 2].map(() => [0.05 + 0.4 * this.unit(), 0.5]);
    const changed = await this.oneStep(() => this.studio.drag(slider, points, 2));
    assert.ok(
      changed.every((at) => at === place),
      `sliding ${place} changed ${changed}`,
    );
    if (await this.panels.locator("[aria-invalid]").count()) await this.studio.press("Control+z");
  }

  async select() {
    await (await this.any(this.studio.page.locator(".list .name")))?.click();
  }

  async rename() {
    const box = await this.any(this.panels.getByLabel("Id", { exact: true }));
    if (!box) return this.select();
    await this.oneStep(async () => {
      await box.fill(`name${Math.floor(this.unit() * 1e6)}`);
      await box.press("Enter");
    });
  }

  async row() {
    const row = await this.any(this.studio.page.locator(".list li"));
    const onto = await this.any(this.studio.page.locator(".list li"));
    if (!row) return this.draw();
    const act = this.pick([
      () => row.getByRole("button", { name: /^(Hide|Show)$/ }).click(),
      () => this.studio.button("Delete", row).click(),
      () => row.dragTo(onto, { targetPosition: { x: 80, y: 3 } }),
    ]);
    await this.oneStep(act);
  }

  async draw() {
    const { studio } = this;
    const point = () => [0.35 + 0.3 * this.unit(), 0.4 + 0.2 * this.unit()];
    await studio.settled();
    if (!this.isLevel) {
      const type = this.pick(["speckle", "clouds", "waves"]);
      await this.oneStep(() => studio.control("Add layer").selectOption(type));
    } else if (await studio.page.locator(".handle.move").isVisible()) {
      await this.oneStep(() => pull(studio, "Move", this.pick([-2, 2]), 1));
      await studio.press("Escape");
    } else {
      await this.oneStep(() => use(studio, this.pick(TOOLS), [point(), point(), point()]));
    }
  }

  /** Adds an item from the menu, or acts on one or two that are selected. */
  async act() {
    const { studio } = this;
    if (!this.isLevel) return this.draw();
    const row = () => this.any(studio.page.locator(".list .name"));
    await (await row())?.click();
    if (this.unit() < 0.5) await (await row())?.click({ modifiers: ["Shift"] });
    await studio.settled();
    const named = (name) => this.panels.getByRole("button", { name });
    const act = this.pick([
      () => studio.control("Add").selectOption(this.pick(ADDITIONS)),
      async () =>
        (await this.any(named(/^(Duplicate|Group|Ungroup|Line up.*|.* along it)$/)))?.click(),
      async () => (await this.any(named(/(from the ground|for each axis)$/)))?.click(),
      () => studio.press("Control+c").then(() => studio.press("Control+v")),
    ]);
    await this.oneStep(act);
  }

  /** None of these changes the level. */
  async look() {
    const { studio } = this;
    if (!this.isLevel) return this.select();
    const act = this.pick([
      () => studio.control("Show").selectOption(this.pick(["", "slope", "filter", "triangles"])),
      () => studio.control("Snap").selectOption(this.pick(["", "0.5"])),
      async () => (await this.any(studio.control("Show up to")))?.press("ArrowLeft"),
    ]);
    assert.deepEqual(await this.oneStep(act), []);
  }

  async undo() {
    const { done, undone } = this.model;
    const canUndo = (await this.studio.state(this.path)).steps[0] > 0;
    await this.studio.press("Control+z");
    if (canUndo) undone.push(done.pop());
  }

  async redo() {
    const { done, undone } = this.model;
    const canRedo = (await this.studio.state(this.path)).steps[1] > 0;
    await this.studio.press("Control+Shift+z");
    if (canRedo) done.push(undone.pop());
  }

  async save() {
    const { studio, model, path } = this;
    const { problem, isUnsaved } = await studio.state(path);
    await studio.press("Control+s");
    if (problem && isUnsaved) await studio.button("Save anyway").click();
    await studio.button(problem ? "Has errors" : "Saved").waitFor();
    [model.saved, model.text] = [model.now, studio.read(path)];
    assert.match(model.text, /^# Mine/);
    // A copy is read from the file alone.
    const copy = `copies/${Math.floor(this.unit() * 1e9)}.${path}`;
    studio.write(copy, model.text);
    assert.deepEqual((await studio.state(copy)).content, model.now);
  }

  async switchTab() {
    this.path = PATHS.find((path) => path !== this.path);
    await this.show();
  }

  async switchWindow() {
    [this.studio, this.other] = [this.other, this.studio];
    await this.show();
  }

  async restart() {
    await this.studio.restart();
  }

  /** Brings the window to the server and to the file, and waits until it has caught up. */
  async show() {
    const { page, server } = this.studio;
    const address = `${server.address}#file=${this.path}`;
    if (page.url() !== address) await page.goto(address);
    await page.locator(this.isLevel ? ".viewport" : ".canvas-area").waitFor();
    await page.evaluate(() => dispatchEvent(new Event("focus")));
    await this.studio.opened();
  }

  async check() {
    const { studio } = this;
    await studio.settled();
    for (const [path, model] of Object.entries(this.models)) {
      const { content, isUnsaved } = await studio.state(path);
      assert.deepEqual(content, model.now, `the document of ${path}`);
      assert.equal(studio.read(path), model.text, `only a save writes ${path}`);
      assert.equal(isUnsaved, !isDeepStrictEqual(model.now, model.saved));
    }
    const { now, saved } = this.model;
    const label = await studio.page.locator("#bar .save").textContent();
    assert.equal(label === "Save", !isDeepStrictEqual(now, saved), `the button says ${label}`);

    const fields = await this.panels.locator(".field[data-place]").evaluateAll((all) =>
      all.map((field) => {
        const boxes = [...field.querySelectorAll('[inputmode="decimal"], [aria-label="Id"]')];
        return [field.dataset.place, boxes.map((box) => box.value)];
      }),
    );
    for (const [place, texts] of fields.filter(([, texts]) => texts.length)) {
      const stored = [valueAt(now, place) ?? texts.map(() => "")].flat();
      assert.deepEqual(texts, stored.map(String), `the control of ${place}`);
    }
    const rows = await studio.page
      .locator(".list li")
      .evaluateAll((all) => all.map((row) => [row.dataset.place, row.matches(".off")]));
    for (const [place, isOff] of rows) {
      assert.equal(isOff, valueAt(now, place).enabled === false, `the row of ${place}`);
    }
    assert.equal(rows.length, JSON.stringify(now).match(/"id":/g)?.length ?? 0);
  }
}

const ACTIONS = Object.entries({
  ...{ type: 6, slide: 2, select: 2, rename: 1, row: 2, draw: 3, undo: 4, redo: 2 },
  ...{ save: 2, switchTab: 2, switchWindow: 1, restart: 1, act: 4, look: 2 },
}).flatMap(([name, weight]) => Array(weight).fill(name));

export function randomTests(scenario) {
  for (const seed of SEEDS) {
    scenario(`random input keeps all in agreement, seed ${seed}`, FILES, async (studio) => {
      const session = new Session([studio, await studio.otherWindow()], seed);
      for (const path of PATHS) {
        session.models[path] = new Model((await studio.state(path)).content, FILES[path]);
      }
      session.path = PATHS[seed % PATHS.length];
      await session.show();
      const made = [];
      try {
        while (made.length < STEPS) {
          made.push(session.pick(ACTIONS));
          await session[made.at(-1)]();
          await session.check();
        }
        await session.save();
      } catch (error) {
        throw new Error(`in ${session.path}, after ${made.join(", ")}`, { cause: error });
      }
    });
  }
}
