// What the level editor's panels share: the file, its items, the selection and the schema.

import { filesFrom } from "../folder.js";
import { requestDraw } from "../ui/drawing.js";
import { placeOf } from "../ui/problems.js";
import { entriesOf } from "./entries.js";
import { materialChoices } from "./materials.js";
import { sliderFor, unitOf } from "./scale.js";

/** @typedef {import("./entries.js").Entry} Entry */

const STAND_INS = ["pine", "oak", "bush", "rock", "grass"];
const STYLES = ["timber", "steampunk", "greybox"];
const ORDER =
  `id model material style at size radius width height by angle y skirt mode storeys roof
  plan from to density strength falloff curve spacing shape`.split(/\s+/);

/** Sends `select` when the selection changes. */
export class Session extends EventTarget {
  /** @type {Entry[]} */
  entries = [];
  /** An entry's key, or `terrain` for the terrain's own settings. */
  selection = "";
  /** Counts the selections. It stays the same when the selected item is renamed. */
  selections = 0;
  /** @type {Map<string, string>} The keys that items have now, by those that they once had. */
  #renamed = new Map();

  /**
   * @param {import("./file.js").LevelFile} file
   * @param {{schema: import("../ui/schema.js").Schema, presets: string[]}} resources
   * @param {import("../ui/problems.js").Problems} problems
   * @param {import("./view/scene.js").Scene} scene
   */
  constructor(file, { schema, presets }, problems, scene) {
    super();
    this.file = file;
    this.schema = schema;
    this.presets = presets;
    this.problems = problems;
    this.scene = scene;
    file.addEventListener("change", () => this.#followFile());
  }

  /** An item whose place has been taken by a new one of its kind has been renamed, in any window. */
  #followFile() {
    const before = this.entries;
    this.entries = entriesOf(this.file.content);
    if (before.length === this.entries.length) {
      const [old, fresh] = [before, this.entries].map((all) => new Set(all.map(({ key }) => key)));
      this.entries.forEach(({ key, path }, index) => {
        const was = before[index];
        if (old.has(key) || fresh.has(was.key) || placeOf(was.path) !== placeOf(path)) return;
        for (const [first, last] of this.#renamed)
          if (last === was.key) this.#renamed.set(first, key);
        this.#renamed.set(was.key, key);
      });
    }
    this.selection = this.find(this.selection)?.key ?? this.selection;
  }

  /**
   * The entry that has this key, or had it before it was renamed.
   * @param {string} key
   */
  find(key) {
    const withKey = (/** @type {unknown} */ one) => this.entries.find((entry) => entry.key === one);
    return withKey(key) ?? withKey(this.#renamed.get(key));
  }

  get selected() {
    return this.entries.find((entry) => entry.key === this.selection);
  }

  get layers() {
    return this.entries.filter((entry) => entry.list === "floors");
  }

  /** The metres that stand for one metre of a usual level. */
  get unit() {
    return unitOf(this.scene.ground);
  }

  /** @param {string} key */
  select(key) {
    if (key !== this.selection) this.selections++;
    this.selection = key;
    this.dispatchEvent(new Event("select"));
    requestDraw();
  }

  /**
   * Makes an edit, and shows beside `place` why if it is refused.
   * @param {unknown} edit It may be a function, which is called when its turn has come.
   * @param {string} place
   */
  apply(edit, place = "") {
    return this.file.edit(edit).catch((error) => this.problems.refuse(error, place));
  }

  /**
   * Acts on an item as it will be once all earlier edits have been made, unless it is gone by then.
   * @param {Entry} entry
   * @param {(entry: Entry) => unknown} editOf
   */
  act({ key, path }, editOf) {
    const edit = () => {
      const entry = this.find(key);
      return entry && editOf(entry);
    };
    return this.apply(edit, placeOf(path));
  }

  /**
   * @param {string} list That of the item which it shows.
   * @param {Pick<import("../ui/form.js").Form, "keyOf" | "get" | "target">} own
   * @returns {import("../ui/form.js").Form}
   */
  form(list, own) {
    return {
      root: this.schema,
      order: ORDER,
      choices: (key) => this.#choices(key),
      slider: (key) => sliderFor(list, key, this.scene.ground),
      ...own,
    };
  }

  /** @param {string} key */
  #choices(key) {
    const { path } = this.file;
    if (key.endsWith("material")) return materialChoices(this.file, this.presets);
    if (key === "model") return [...STAND_INS, ...filesFrom(path, /\.(glb|gltf)$/)];
    if (key === "style") return [...STYLES, ...filesFrom(path, /\.style\.yaml$/)];
    if (key === "mask") return filesFrom(path, /\.png$/);
    if (key === "layer") return this.layers.map((layer) => layer.id);
  }
}
