// The server owns unsaved work, and keeps it on disk.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { openFromAbove, picture, select, use } from "./level-view.js";
import { Studio } from "./studio.js";

const JOURNALS = ".hforge-unsaved";
const RECIPE = "a.forge.yaml";
const LEVEL = "a.level.yaml";
const FILES = {
  [RECIPE]: "# Ours.\nsize: 16\n",
  [LEVEL]: "# Ours.\nfloors:\n  - id: yard\n    edits:\n      - rect: {from: [0, 0], to: [9, 9]}\n",
};

/** Opens a file, and gives the label of one of its numbers. */
async function openNumber(studio, file) {
  await studio.open(file);
  return showNumber(studio, file);
}

async function showNumber(studio, file) {
  if (file === LEVEL) await select(studio, "yard");
  return file === LEVEL ? "Y" : "Seed";
}

function journalOf(studio) {
  const folder = path.join(studio.folder, JOURNALS);
  return path.join(
    folder,
    fs.readdirSync(folder).find((name) => name.endsWith(".journal")),
  );
}

export function unsavedTests(scenario) {
  scenario("two windows on a level show the same work", FILES, async (first) => {
    const second = await first.otherWindow();
    for (const studio of [first, second]) await openFromAbove(studio, LEVEL);
    const room = (studio, down) =>
      use(studio, "Room", [
        [0.75, down],
        [0.8, down + 0.05],
      ]);
    await room(second, 0.2);
    await second.save();
    await room(second, 0.4);
    await first.place("floors[0].edits[2].rect").waitFor();
    await room(first, 0.6);
    await second.place("floors[0].edits[3].rect").waitFor();
    assert.ok((await picture(first)) === (await picture(second)), "both views show all four rooms");
    await second.press("Control+z");
    await first.place("floors[0].edits[3].rect").waitFor({ state: "detached" });
    await first.save();
    await second.button("Saved").waitFor();
    assert.equal(first.read(LEVEL).match(/rect:/g).length, 3);
  });

  scenario("two windows on a recipe each change their own key", FILES, async (first) => {
    const second = await first.otherWindow();
    for (const studio of [first, second]) await studio.open(RECIPE);
    // The first window hears nothing more, and so goes on from what it has seen.
    await first.page.route("**/file/status", () => {});
    await second.enter("Seed", 7);
    await first.enter("Light", 2);
    await first.shows("Seed", 7);
    await second.shows("Light", 2);
  });

  for (const file of [RECIPE, LEVEL]) {
    scenario(`work on ${file} outlives the page and the server`, FILES, async (studio) => {
      const label = await openNumber(studio, file);
      for (const value of [5, 7, 9]) await studio.enter(label, value);
      await studio.press("Control+z");
      await studio.page.reload();
      await showNumber(studio, file);
      await studio.shows(label, 7);
      assert.deepEqual(studio.dialogs, []);

      await studio.killServer();
      // A kill may cut the last line short.
      fs.appendFileSync(journalOf(studio), 'apply {"si');
      await studio.serve();
      const other = await studio.otherWindow();
      await other.page.getByTitle(file).getByText("not saved").waitFor();
      await openNumber(other, file);
      await other.shows(label, 7);
      await other.press("Control+Shift+z");
      await other.shows(label, 9);
      await other.press("Control+z");
      await other.press("Control+z");
      await other.restart();
      await showNumber(other, file);
      await other.shows(label, 5);
      assert.equal(studio.read(file), FILES[file]);
      await other.save();
      assert.match(studio.read(file), /^# Ours.*(seed|y): 5/s);
      assert.ok(!studio.exists(JOURNALS), "nothing is left once all is saved");
    });

    scenario(`another program's work on ${file} is kept too`, FILES, async (studio) => {
      const label = await openNumber(studio, file);
      const theirs = (value) =>
        FILES[file]
          .replace("Ours", "Theirs")
          .replace("size:", `seed: ${value}\nsize:`)
          .replace("yard", `yard\n    y: ${value}`);
      studio.write(file, theirs(3));
      await studio.shows(label, 3);

      await studio.enter(label, 7);
      studio.write(file, theirs(40));
      await studio.notice("has changed on disk");
      await studio.button("Save").click();
      await studio.button("Cancel").click();
      assert.equal(studio.read(file), theirs(40));
      await studio.button("Save").click();
      await studio.button("Replace it").click();
      await studio.button("Saved").waitFor();
      assert.equal(studio.read(file), theirs(7));

      fs.rmSync(path.join(studio.folder, file));
      await studio.notice("has been deleted on disk");
      await studio.restart();
      await showNumber(studio, file);
      await studio.button("Save").click();
      await studio.button("Saved").waitFor();
      assert.equal(studio.read(file), theirs(7));

      await studio.enter(label, 8);
      studio.write(file, theirs(500));
      await studio.button("Discard my changes").click();
      await studio.button("Discard them").click();
      await studio.opened();
      await showNumber(studio, file);
      await studio.shows(label, 500);
    });
  }

  const stack = (...layers) =>
    `size: 16\nlayer_stack:\n${layers.map((one) => `  - ${one}\n`).join("")}`;
  const [slabs, moss] = ["{type: voronoi_cells}", "{type: speckle, opacity: 0.50} # damp"];
  const layered = { [RECIPE]: stack(slabs, moss) };
  scenario("typed text follows its layer, and goes to no other", layered, async (studio) => {
    await studio.open(RECIPE);
    await studio.type("Opacity", 0.25);
    studio.write(RECIPE, stack(moss, slabs, "{type: clouds}"));
    await studio.place("layer_stack[0].opacity").waitFor();
    await studio.save();
    assert.equal(studio.read(RECIPE), stack(moss.replace("0.50", "0.25"), slabs, "{type: clouds}"));

    await studio.type("Opacity", 0.75);
    studio.write(RECIPE, stack(slabs));
    await studio.notice("its layer is no longer in the recipe");
    await studio.save();
    assert.equal(studio.read(RECIPE), stack(slabs));
  });

  scenario("undo after a save brings an item's own text back", layered, async (studio) => {
    await studio.open(RECIPE);
    await studio.button("Delete", studio.place("layer_stack[1]")).click();
    await studio.save();
    assert.equal(studio.read(RECIPE), stack(slabs));
    await studio.press("Control+z");
    await studio.save();
    assert.equal(studio.read(RECIPE), layered[RECIPE]);
  });

  const marker = (x, z) => `objects:\n  - {id: spawn, at: [${x}, ${z}]}\n`;
  scenario("typing in one box leaves the other free", { [LEVEL]: marker(2, 2) }, async (studio) => {
    await studio.open(LEVEL);
    await select(studio, "spawn");
    await studio.type("At 1", 5);
    studio.write(LEVEL, marker(2, 6));
    await studio.shows("At 2", 6);
    await studio.save();
    assert.equal(studio.read(LEVEL), marker(5, 6));
  });

  const notes = "x".repeat(6e6);
  const large = {
    floors: [{ id: "yard" }],
    objects: [{ id: "sign", at: [0, 0], props: { notes } }],
  };
  scenario(
    "a large level has a journal too",
    { [LEVEL]: JSON.stringify(large) },
    async (studio) => {
      await studio.enter(await openNumber(studio, LEVEL), 7);
      const { size } = fs.statSync(journalOf(studio));
      await studio.enter("Y", 8);
      assert.ok(fs.statSync(journalOf(studio)).size - size < 200, "a change adds only itself");
      await studio.restart();
      const { floors, objects } = await studio.document(LEVEL);
      assert.ok(floors[0].y === 8 && objects[0].props.notes === notes);
    },
  );

  scenario("a new brush outlives the server before its first save", {}, async (studio) => {
    await studio.create("brush", "dot");
    await studio.drag(studio.control("Brush"), [[0.01, 0.01]]);
    await studio.enter("Width", 65);
    await studio.page.getByText("from 1 to 64").waitFor();
    await studio.enter("Width", 2);
    await studio.restart();
    const { width, pixels } = await studio.document("brush_dot.png");
    assert.deepEqual([width, pixels.length, pixels[0][3], pixels[1][3]], [2, 32, 255, 0]);

    await studio.button("Close brush_dot.png").click();
    await studio.button("Discard them").click();
    await studio.page.getByText("nothing to edit here yet").waitFor();
    assert.deepEqual(fs.readdirSync(studio.folder), []);
  });

  scenario("a dead server and a damaged journal are not silent", FILES, async (studio) => {
    await studio.open(RECIPE);
    for (const value of [5, 7]) await studio.enter("Seed", value);
    await studio.killServer();
    await studio.press("Control+z");
    await studio.notice("The server does not answer");
    await studio.enter("Light", 2);
    await studio.place("light").getByText("The server does not answer").waitFor();

    const journal = journalOf(studio);
    fs.writeFileSync(journal, fs.readFileSync(journal, "utf8").replace('"seed":7', "garbled"));
    await studio.restart();
    assert.deepEqual(studio.dialogs, ["beforeunload"]);
    await studio.notice("Not all unsaved changes");
    await studio.shows("Seed", 5);
    await studio.save();
    assert.match(fs.readdirSync(path.dirname(journal)).join(), /damaged/);
  });

  scenario(
    "a read-only file is left alone, and a save keeps a file's mode",
    FILES,
    async (studio) => {
      const file = path.join(studio.folder, RECIPE);
      fs.chmodSync(file, 0o444);
      await studio.open(RECIPE);
      await studio.enter("Seed", 7);
      await studio.button("Save").click();
      await studio.notice("read-only");
      assert.equal(studio.read(RECIPE), FILES[RECIPE]);
      fs.chmodSync(file, 0o640);
      await studio.save();
      assert.equal(fs.statSync(file).mode & 0o777, 0o640);
    },
  );

  scenario("a second studio leaves the first one's work alone", FILES, async (studio) => {
    await studio.open(RECIPE);
    await studio.enter("Seed", 7);
    const second = Object.assign(new Studio(), { folder: studio.folder });
    await second.serve();
    await assert
      .rejects(second.state(RECIPE), /another studio has unsaved changes/)
      .finally(() => second.killServer());
    await studio.restart();
    await studio.shows("Seed", 7);
  });

  scenario(
    "work that cannot be journalled says so",
    { ...FILES, [JOURNALS]: "" },
    async (studio) => {
      await studio.open(RECIPE);
      await studio.enter("Seed", 7);
      await studio.notice("unsaved changes cannot be kept on disk");
      await studio.save();
      assert.equal(await studio.page.locator("#notice").textContent(), "");
    },
  );

  scenario("a new file's name is one that can be listed and used", FILES, async (studio) => {
    const { page } = studio;
    await studio.button("New texture").click();
    for (const [name, why] of [
      ["   ", "Give the file a name"],
      ["x.palette.yaml", "cannot have a dot"],
      ["baked/x", "does not list the files in baked"],
      [".hidden/x", "does not list the files in .hidden"],
      ["a:b", "cannot have ':'"],
      [`${RECIPE}/x`, "is a file"],
      [RECIPE, "is there already"],
    ]) {
      await studio.control("Name").fill(name);
      await studio.button("Create").click();
      await page.locator("dialog").getByText(why).waitFor();
    }
    await studio.control("Name").fill(" rocks / wet.forge.yaml ");
    await studio.button("Create").click();
    await studio.opened();
    await studio.save();
    await studio.button("Save palette…").click();
    await studio.control("Name").fill("x.palette.yaml");
    await studio.button("Save", page.locator("dialog")).click();
    await page.locator("dialog").waitFor({ state: "detached" });
    await studio.save();
    assert.match(studio.read("rocks/wet.forge.yaml"), /^palette_ref: x$/m);
    assert.match(studio.read("rocks/x.palette.yaml"), /colors: \["?2f5533/);
  });

  const many = [...Array(14).keys()].map((count) => [
    `a_rather_long_name_${count}.forge.yaml`,
    "size: 8",
  ]);
  scenario("the current tab stays in sight", Object.fromEntries(many), async (studio) => {
    for (const [file] of [...many, many[0]]) {
      await studio.page.evaluate((hash) => (location.hash = hash), `file=${file}`);
      await studio.page.locator('nav [aria-current="true"]').getByTitle(file).first().waitFor();
      await studio.opened();
      const [tab, all] = await Promise.all(
        ['nav [aria-current="true"]', "nav"].map((one) => studio.page.locator(one).boundingBox()),
      );
      assert.ok(tab.x > all.x - 4 && tab.x + tab.width < all.x + all.width + 4, file);
    }
  });
}
