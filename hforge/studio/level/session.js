// What the level editor's panels share: the file, its items, the selection and the schema.

import { requestDraw } from "../ui/drawing.js";
import { isWithin, placeOf } from "../ui/problems.js";
import { choicesFor } from "./choices.js";
import { entriesOf, insertion, keyOf } from "./entries.js";
import { labelsOf, stemOf } from "./names.js";
import { sliderFor, unitOf } from "./scale.js";
import { suggestion } from "./starts.js";
import { pictureButton } from "./thumbnails.js";

/** @typedef {import("./entries.js").Entry} Entry */

/** @typedef {Pick<Entry, "list" | "kind" | "layer" | "id" | "body"> & {at?: unknown}} NewItem */
/**
 * @typedef {object} Instance
 * @property {string} id
 * @property {string} model
 * @property {number[]} position
 * @property {number} angle
 * @property {number} pitch
 * @property {number} roll
 * @property {number} scale
 */

const ORDER =
  `id file model material materials navigation style at size radius width height by angle y skirt mode storeys roof
  plan from to density strength falloff curve spacing shape`.split(/\s+/);

/** Sends `select` when the selection changes, and `add` when items have been added without a tool. */
export class Session extends EventTarget {
  /** @type {Entry[]} */
  entries = [];
  /** What their rows say, by their keys. */
  labels = labelsOf([]);
  /** An entry's key, or `terrain` or `level` for the settings of those. */
  selection = "";
  /** @type {string[]} The keys of the entries that were selected before it, and still are. */
  others = [];
  /** @type {Instance | undefined} The copy that was clicked, if a scatter has been selected that way. */
  instance;
  /** The metres to which drags keep, or 0. */
  snap = 0;
  /** The key of the layer that floor tools work on. */
  #layer = "";
  /** Counts the selections. It stays the same when the selected item is renamed. */
  selections = 0;
  /** @type {Map<string, string>} The keys that items have now, by those that they once had. */
  #renamed = new Map();

  /**
   * @param {import("./file.js").LevelFile} file
   * @param {{schema: import("../ui/schema.js").Schema, presets: string[]}} resources
   * @param {import("../ui/problems.js").Problems} problems
   * @param {import("./viewport.js").Viewport} viewport
   */
  constructor(file, { schema, presets }, problems, { scene, camera }) {
    super();
    this.file = file;
    this.schema = schema;
    // Masonry is built into levels, and is no preset of recipes.
    this.presets = [...presets, "stone"];
    this.problems = problems;
    this.scene = scene;
    /** The point in the middle of the view. */
    this.focus = () => camera.target;
    file.addEventListener("change", () => this.#followFile());
  }

  /** An item whose place has been taken by a new one of its kind has been renamed, in any window. */
  #followFile() {
    const before = this.entries;
    this.entries = entriesOf(this.file.content);
    this.labels = labelsOf(this.entries);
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

  /** All that are selected, in the order of the list, but for those in a selected group or layer. */
  get outermost() {
    const chosen = this.entries.filter(
      ({ key }) => key === this.selection || this.others.includes(key),
    );
    /** @type {(inner: Entry, outer: Entry) => boolean} */
    const isIn = (inner, outer) =>
      inner !== outer && isWithin(placeOf(inner.path), placeOf(outer.path));
    return chosen.filter((entry) => !chosen.some((other) => isIn(entry, other)));
  }

  /** A hidden layer cannot be seen, and so is not painted. */
  get shownLayers() {
    return this.layers.filter(({ body }) => body.enabled !== false);
  }

  /** @returns {Entry | undefined} The layer that floor tools work on. */
  get layer() {
    const key = this.find(this.#layer)?.key;
    return this.shownLayers.find((layer) => layer.key === key) ?? this.shownLayers[0];
  }

  /** @param {string | undefined} id */
  useLayer(id) {
    this.#layer = this.layers.find((layer) => layer.id === id)?.key ?? this.#layer;
  }

  /** @param {number[]} metres */
  snapped(metres) {
    return this.snap ? metres.map((value) => Math.round(value / this.snap) * this.snap) : metres;
  }

  get layers() {
    return this.entries.filter((entry) => entry.list === "floors");
  }

  /** The metres that stand for one metre of a usual level. */
  get unit() {
    return unitOf(this.scene.ground);
  }

  /**
   * @param {string} key
   * @param {{others?: string[], instance?: Instance}} more
   */
  select(key, { others = [], instance } = {}) {
    if (key !== this.selection) this.selections++;
    [this.selection, this.others, this.instance] = [key, others, instance];
    this.useLayer(this.selected?.list === "floors" ? this.selected.id : this.selected?.layer);
    this.dispatchEvent(new Event("select"));
    requestDraw();
  }

  /**
   * Adds an entry to the selection, or takes it out.
   * @param {string} key
   */
  toggle(key) {
    const old = [...this.others, this.selection].filter((one) => this.find(one));
    this.#selectAll(old.includes(key) ? old.filter((one) => one !== key) : [...old, key]);
  }

  /** @param {string[]} keys */
  #selectAll(keys) {
    this.select(keys.at(-1) ?? "", { others: keys.slice(0, -1) });
  }

  /**
   * Adds items as one step, and selects them.
   * @param {NewItem[]} items
   * @param {unknown[]} edits What has to be done first.
   */
  async insert(items, edits) {
    if (items.some(({ list, layer }) => list === "floor" && !layer)) {
      return this.problems.refuse(new Error("The level has no layer for this to go on."));
    }
    const insertions = items.map((item) => insertion(item, { ...item.body, id: item.id }, item.at));
    await this.apply({ all: [...edits, ...insertions] });
    const keys = items.map(({ list, id, layer }) => keyOf(list, id, layer));
    if (!this.find(keys[0])) return;
    this.dispatchEvent(new Event("add"));
    this.#selectAll(keys);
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
      choices: (_, path) => choicesFor(this, path),
      browser: (key, names, binding) => {
        const kind = key === "model" ? key : key.endsWith("material") && "material";
        return kind ? pictureButton(this.file, kind, names, binding) : undefined;
      },
      isColor: (path) =>
        !path.includes("props") && (path.at(-1) === "color" || path.at(-2) === "colors"),
      suggest: this.suggest,
      nameOf: (id) => {
        const named = stemOf(id) && this.entries.find((entry) => entry.id === id);
        return named ? this.labels.get(named.key)?.name : undefined;
      },
      slider: (key) => sliderFor(list, key, this.scene.ground),
      ...own,
    };
  }

  /** @type {NonNullable<import("../ui/form.js").Form["suggest"]>} */
  suggest = (path, schema) => suggestion(this, path, schema);
}
