// The keys of whatever is selected.

import { fill, h, section } from "../ui/dom.js";
import { fold } from "../ui/fold.js";
import { fields, keyAt } from "../ui/form.js";
import { placeOf } from "../ui/problems.js";
import { valueAt } from "../ui/schema.js";
import { actions } from "./actions.js";
import { changeTo, schemaOf } from "./entries.js";
import { paintFor } from "./materials.js";
import { kindName } from "./names.js";

/** @typedef {import("../ui/problems.js").Path} Path */

/** These are shown even while they have their defaults. The other unset keys are folded away. */
const USUAL = `id at angle y height skirt mode material storeys roof style ceiling model
  wall_height wall_material opacity locked bounds spacing base sea_level materials navigation auto_connectors
  strength diffusion deposition hardness lakes resample range crossing tunnel props
  filter chambers`.split(/\s+/);
const USUAL_FOR_SCATTER = [
  "id",
  "model",
  "density",
  "min_distance",
  "scale",
  "slope",
  "height",
  "clump",
];
const LONG = ["path", "corners", "heights", "exclude"];
/** All that a scatter which clears can have. */
const CLEARING_KEYS = ["id", "model", "clear", "path", "brush", "area", "layer"];
/** The level's keys that are in no list. */
const LEVEL_KEYS = ["materials", "navigation", "auto_connectors"];
/** Keys of which only one can be given. Setting one takes the others away. They go by what holds them. */
const RIVALS = {
  objects: [
    ["y", "layer"],
    ["at", "along"],
  ],
  scatter: [
    ["model", "models"],
    ["path", "area"],
    ["brush", "area"],
  ],
  volume: [
    ["size", "radius", "corners"],
    ["size", "height"],
    ["radius", "height"],
  ],
  along: [["shape", "path"]],
  sweep: [
    ["path", "along"],
    ["size", "profile"],
  ],
  cave: [["radius", "radii"]],
  plan: [["file", "rows"]],
  heightmap: [["size", "spacing"]],
};
const BRUSH_RIVALS = [
  ["path", "area"],
  ["brush", "area"],
];

export class Inspector {
  element = h("div", "inspector");
  /**
   * The keys that the item had when it was selected. A control stays where it is when its key comes
   * or goes, or else it would move away under the user's hands. For the same reason, a slider's ends
   * count from the lowest and the highest ground as those were then.
   */
  #first = { selection: -1, keys: /** @type {string[]} */ ([]), heights: [0, 0] };

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
  }

  /** @param {string} selection */
  #bodyOf(selection) {
    const { content } = this.session.file;
    if (selection === "level") return content;
    return selection === "terrain" ? content.terrain : this.session.find(selection)?.body;
  }

  draw() {
    const { session } = this;
    const { selected: entry, selection, selections, outermost } = session;
    const body = this.#bodyOf(selection);
    if (!body) return fill(this.element);
    if (outermost.length > 1) {
      return fill(this.element, section(`${outermost.length} items`, []), actions(session));
    }
    if (entry?.kind === "snapshot") {
      const note = h("p", "hint", "A snapshot cannot be changed.");
      return fill(this.element, section(kindName(entry), [], note));
    }
    if (this.#first.selection !== selections) {
      const heights = session.scene.ground?.corners().map(([, y]) => y) ?? [0, 0];
      this.element.scrollTop = 0;
      this.#first = { selection: selections, keys: Object.keys(body), heights };
    }

    const { title, type, path } = this.#subject();
    const form = this.#form(path);
    const isShown = (/** @type {string} */ key) => {
      if (selection === "level") return LEVEL_KEYS.includes(key);
      return body.clear
        ? CLEARING_KEYS.includes(key) || key in body
        : !/^(edits|enabled|clear)$/.test(key);
    };
    const isMain = (/** @type {string} */ key) =>
      (this.#first.keys.includes(key) ||
        (entry?.list === "scatter" ? USUAL_FOR_SCATTER : USUAL).includes(key)) &&
      !LONG.includes(key);
    const keys = (/** @type {boolean} */ main) =>
      fields(form, type, path, (key) => isShown(key) && isMain(key) === main);
    const more = keys(false);
    const own = section(title, [], keys(true), more.length > 0 && fold("More", more));
    fill(this.element, session.instance ? [actions(session), own] : [own, actions(session)]);
  }

  /** @returns {{title: string, type: import("../ui/schema.js").Schema, path: Path}} */
  #subject() {
    const { selected: entry, selection, schema } = this.session;
    if (entry) return { title: kindName(entry), type: schemaOf(schema, entry), path: entry.path };
    if (selection === "level") return { title: "Level", type: schema, path: [] };
    return { title: "Terrain", type: schema.$defs.TerrainDef, path: ["terrain"] };
  }

  /** @param {Path} path That of the selection. */
  #form(path) {
    const { selected: entry, selection, selections, file } = this.session;
    const form = this.session.form(entry?.list ?? `${selection}_settings`, {
      keyOf: (keys) => JSON.stringify([file.path, selections, keys.slice(path.length)]),
      get: (keys) => valueAt(this.#bodyOf(selection), keys.slice(path.length)),
      target: (keys) =>
        file.target(
          (value) => this.#editOf(selection, keys.slice(path.length), value),
          placeOf(keys),
        ),
    });
    const [{ slider, choices }, { clear, relative, mode }] = [form, this.#bodyOf(selection)];
    form.choices = (key, keys) => {
      const own = choices?.(key, keys);
      return key === "model" && clear ? ["any", ...(own ?? [])] : own;
    };
    const isAbsolute = entry?.list === "terrain" && !relative && mode !== "add";
    form.slider = (key) => {
      const own = slider?.(key);
      if (key !== "height" || !isAbsolute || !own || !("range" in own)) return own;
      return { range: own.range.map((end, index) => Math.round(end + this.#first.heights[index])) };
    };
    return form;
  }

  /**
   * @param {string} selection What the control belonged to.
   * @param {Path} path Within that.
   * @param {any} value
   */
  #editOf(selection, path, value) {
    const { session } = this;
    if (selection === "terrain" || selection === "level") {
      const [list, ...inner] = selection === "level" ? path : ["terrain_settings", ...path];
      return { set: { item: { list }, keys: [keyAt(inner, value)] } };
    }
    const entry = session.find(selection);
    if (!entry) throw new Error("this is no longer in the level");
    const { list, layer, id, kind } = entry;
    const place = placeOf(path);
    if (place === "id") {
      if (!value) throw new Error("this needs a value");
      return value !== id && changeTo(entry, { rename: { id, to: value } });
    } else if (place === "locked") {
      return changeTo(entry, { lock: { id, locked: value } });
    }
    const isPaint = ["terrain", "scatter"].includes(list) && /material$/.test(place);
    const { name, edits } = paintFor(
      session.file.content,
      isPaint && !entry.body.layer ? value : undefined,
    );
    const dropped = value === undefined ? [] : rivalsOf(entry, path);
    const keys = [keyAt(path, name ?? value), ...dropped.map((rival) => keyAt(rival, undefined))];
    return { all: [...edits, { set: { item: { list, layer, id, kind }, keys } }] };
  }
}

/**
 * The paths of the keys that cannot stay once the one at `path` is given.
 * @param {import("./entries.js").Entry} entry
 * @param {Path} path
 */
function rivalsOf({ list, kind }, path) {
  const [key, holder = kind] = path.toReversed();
  /** @type {string[][]} */
  const sets =
    Reflect.get(RIVALS, holder) ?? (list === "terrain" && holder === kind ? BRUSH_RIVALS : []);
  const rivals = sets.filter((set) => set.includes(String(key))).flat();
  return path.includes("props")
    ? []
    : rivals.filter((rival) => rival !== key).map((rival) => path.with(-1, rival));
}
