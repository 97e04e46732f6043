// The palette editors of a recipe, its ground and its layers.

import { call, Failure } from "../api.js";
import { filesFrom, filesOf, listFolder, nameOf } from "../folder.js";
import { colorControl, field, refusal } from "../ui/controls.js";
import { askName, choose } from "../ui/dialog.js";
import { button, drag, fractionOf, h, iconButton } from "../ui/dom.js";
import { requestDraw } from "../ui/drawing.js";
import { keyAt } from "../ui/form.js";
import { inputs } from "../ui/inputs.js";
import { placeOf } from "../ui/problems.js";
import { valueAt } from "../ui/schema.js";
import { pickColor } from "./eyedropper.js";

/** @typedef {{t: number, h: number, s: number, v: number}} Stop */
/** @typedef {{stops: Stop[], colors: string[], ramp: string[]}} Palette */
/** @typedef {import("../ui/problems.js").Path} Owner What has `palette` and `palette_ref`. */

const ENDING = ".palette.yaml";
const [FEWEST_STOPS, MOST_STOPS] = [2, 6];
const COUNTED = { isCounted: true };

const targetOf = (/** @type {Event} */ event) => /** @type {HTMLElement} */ (event.currentTarget);

export class PaletteEditors {
  /** @type {Map<string, number>} The selected stop of each palette, by its owner's place. */
  #selections = new Map();

  /**
   * @param {import("../file.js").OpenFile} file
   * @param {import("../ui/problems.js").Problems} problems
   */
  constructor(file, problems) {
    this.file = file;
    this.problems = problems;
  }

  /** @param {Owner} owner */
  draw(owner) {
    /** @type {Palette | undefined} The server leaves out one that has an error. */
    const palette = this.file.palettes[placeOf(owner)];
    const parts = palette && [
      this.#ramp(owner, palette),
      this.#handles(owner, palette),
      ...this.#tools(owner, palette),
    ];
    return h("div", "palette", this.#sourceField(owner), parts);
  }

  /**
   * @param {Owner} owner
   * @param {Palette} palette
   */
  #selected(owner, { stops }) {
    return Math.min(this.#selections.get(placeOf(owner)) ?? 0, stops.length - 1);
  }

  /**
   * @param {Owner} owner
   * @param {number} index
   */
  #select(owner, index) {
    this.#selections.set(placeOf(owner), index);
    requestDraw();
  }

  /**
   * @param {Owner} owner
   * @param {unknown} edit
   */
  #edit(owner, edit) {
    return this.file
      .edit(editOf(owner, edit), COUNTED)
      .catch((error) => this.#refuse(owner, error));
  }

  /**
   * @param {Owner} owner
   * @param {unknown} error
   */
  #refuse(owner, error) {
    this.problems.refuse(error, placeOf([...owner, "palette"]));
  }

  /** @param {Owner} owner */
  #sourceField(owner) {
    const { file } = this;
    const { palette, palette_ref, type } = valueAt(file.content, owner) ?? {};
    const sourceEdit = (/** @type {string} */ choice) => {
      const [kind] = choice.split(":");
      const name = choice.slice(kind.length + 1);
      if (kind === "own") return editOf(owner, "keep");
      return kind === "copy"
        ? editOf(owner, { copy_from: name })
        : reference(owner, name || undefined);
    };
    const place = placeOf([...owner, "palette_ref"]);
    const binding = inputs.bind({
      key: `${file.path} ${place}`,
      label: "Colours",
      stored: palette ? "own:" : palette_ref ? `saved:${palette_ref}` : "inherit:",
      target: file.target(sourceEdit, place, COUNTED),
    });

    const option = (/** @type {string} */ value, /** @type {string} */ label) =>
      h("option", { value }, label);
    const saved = filesFrom(file.path, /\.palette\.yaml$/).map((f) => f.slice(0, -ENDING.length));
    const names = [...new Set(palette_ref ? [...saved, palette_ref] : saved)];
    const others = filesOf("texture").filter((other) => other !== file.path);
    const select = h(
      "select",
      { "aria-label": binding.label },
      option("inherit:", type ? "The recipe's" : "The preset's"),
      option("own:", "Its own"),
      h(
        "optgroup",
        { label: "Saved palettes" },
        names.map((name) => option(`saved:${name}`, name)),
      ),
      h(
        "optgroup",
        { label: "Copy from" },
        others.map((one) => option(`copy:${one}`, nameOf(one))),
      ),
    );
    select.value = binding.shown;
    select.onchange = (event) => binding.choose(Reflect.get(targetOf(event), "value"));
    const element = field(binding, select);
    element.dataset.place = place;
    return element;
  }

  /**
   * @param {Owner} owner
   * @param {Palette} palette
   */
  #ramp(owner, palette) {
    const bar = h("div", { className: "ramp", title: "Click to add a stop" });
    bar.style.background = `linear-gradient(to right, #${palette.ramp.join(", #")})`;
    bar.onclick = (event) => this.#add(owner, palette, placeAt(event, targetOf(event)));
    return bar;
  }

  /**
   * @param {Owner} owner
   * @param {Palette} palette
   * @param {number} t
   */
  #add(owner, { stops }, t) {
    if (stops.length === MOST_STOPS) return;
    this.#select(owner, stops.filter((stop) => stop.t <= t).length);
    this.#edit(owner, { add: t });
  }

  /**
   * @param {Owner} owner
   * @param {Palette} palette
   */
  #handles(owner, palette) {
    const handles = palette.stops.map(({ t }, index) => {
      const element = h("i", index === this.#selected(owner, palette) ? "stop selected" : "stop");
      Object.assign(element.style, {
        left: `${t * 100}%`,
        background: `#${palette.colors[index]}`,
      });
      return element;
    });
    const onpointerdown = (/** @type {PointerEvent} */ down) => this.#grab(owner, down);
    return h("div", { className: "stops", onpointerdown }, handles);
  }

  /**
   * @param {Owner} owner
   * @param {PointerEvent} down
   */
  #grab(owner, down) {
    const track = targetOf(down);
    const index = [...track.children].indexOf(/** @type {Element} */ (down.target));
    if (index < 0) return;
    this.#select(owner, index);
    /** @type {number | undefined} */
    let t;
    /** @type {Stop[]} */
    let before;
    const gesture = this.file.drag(async (send) => {
      before ??= this.file.palettes[placeOf(owner)].stops;
      if (t === undefined) return;
      const moved = { ...before[index], t };
      const stops = before.with(index, moved).toSorted((a, b) => a.t - b.t);
      await send(editOf(owner, { stops }), COUNTED);
      this.#select(owner, stops.indexOf(moved));
    });
    gesture.done.catch((error) => this.#refuse(owner, error));
    const move = (/** @type {PointerEvent} */ event) => {
      // A click with a shaky hand only selects.
      if (t === undefined && Math.abs(event.clientX - down.clientX) < 3) return;
      t = placeAt(event, track);
      gesture.advance();
    };
    drag(down, move, () => gesture.release());
  }

  /**
   * @param {Owner} owner
   * @param {Palette} palette
   */
  #tools(owner, palette) {
    const { stops, colors } = palette;
    const [index, place] = [this.#selected(owner, palette), placeOf([...owner, "palette"])];
    const recolor = (/** @type {string} */ color) => editOf(owner, { recolor: { index, color } });
    const color = inputs.bind({
      key: `${this.file.path} ${place} ${index}`,
      label: "Stop colour",
      stored: colors[index],
      target: this.file.target(recolor, place, COUNTED),
    });
    const pick = async () => {
      const picked = await pickColor();
      if (picked) color.choose(picked);
    };
    const gaps = stops.slice(1).map(({ t }, before) => [stops[before].t, t]);
    const [from, to] = gaps.reduce((a, b) => (b[1] - b[0] > a[1] - a[0] ? b : a));
    const tools = h(
      "div",
      "stop-tools",
      colorControl(color),
      iconButton("eyedropper", "Eyedropper", pick),
      iconButton("add", "Add stop", () => this.#add(owner, palette, (from + to) / 2), {
        disabled: stops.length === MOST_STOPS,
      }),
      iconButton("remove", "Remove stop", () => this.#edit(owner, { remove: index }), {
        disabled: stops.length === FEWEST_STOPS,
      }),
      button("Save palette…", () => this.#saveByName(owner, stops)),
    );
    return [tools, color.error && refusal(color)];
  }

  /**
   * @param {Owner} owner
   * @param {Stop[]} stops
   */
  #saveByName(owner, stops) {
    const { file } = this;
    const value = valueAt(file.content, owner)?.palette_ref ?? nameOf(file.path);
    askName({ title: "Save the palette", verb: "Save", value }, async (name) => {
      const save = (/** @type {boolean} */ replace) =>
        call("palette/save", { beside: file.path, name, stops, replace });
      const saved = await save(false).catch(async (error) => {
        if (!(error instanceof Failure && error.isConflict)) throw error;
        return (
          (await choose("Replace the file?", `${error.message}.`, ["Replace it"])) && save(true)
        );
      });
      if (!saved) return;
      await listFolder();
      await file.edit(reference(owner, saved.name), COUNTED);
    });
  }
}

/**
 * @param {Owner} owner
 * @param {unknown} edit
 */
function editOf(owner, edit) {
  const layer = owner.find((step) => typeof step === "number");
  return { palette: { owner: { ground: owner[0] === "ground", layer }, edit } };
}

/**
 * The edit that makes an owner use a saved palette, or with no name the one that it inherits.
 * @param {Owner} owner
 * @param {string | undefined} name
 */
function reference(owner, name) {
  return { set: [keyAt([...owner, "palette"], undefined), keyAt([...owner, "palette_ref"], name)] };
}

/**
 * @param {MouseEvent} event
 * @param {Element} track
 */
function placeAt(event, track) {
  return Number(Math.min(1, Math.max(0, fractionOf(event, track)[0])).toFixed(3));
}
