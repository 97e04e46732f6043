// The keys of whatever is selected.

import { fill, h, section, words } from "../ui/dom.js";
import { fields, fold, keyAt } from "../ui/form.js";
import { placeOf } from "../ui/problems.js";
import { valueAt } from "../ui/schema.js";
import { changeTo, schemaOf } from "./entries.js";
import { paintFor } from "./materials.js";

/** These are shown even while they have their defaults. The other unset keys are folded away. */
const USUAL = `id at angle y height skirt mode material storeys roof style ceiling
  wall_height wall_material opacity locked bounds spacing base sea_level materials`.split(/\s+/);
const LONG = ["path", "corners", "heights", "exclude"];
/** All that a scatter which clears can have. */
const CLEARING_KEYS = ["id", "model", "clear", "path", "brush", "area", "layer"];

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

  draw() {
    const { selected: entry, selection, selections, file, schema } = this.session;
    const body = selection === "terrain" ? file.content.terrain : entry?.body;
    if (!body) return fill(this.element);
    const title = words(entry?.kind.replace(/s$/, "") ?? "terrain");
    if (entry?.kind === "snapshot") {
      const note = h("p", "hint", "A snapshot cannot be changed.");
      return fill(this.element, section(title, [], note));
    }
    if (this.#first.selection !== selections) {
      const heights = this.session.scene.ground?.corners().map(([, y]) => y) ?? [0, 0];
      this.#first = { selection: selections, keys: Object.keys(body), heights };
    }

    const path = entry?.path ?? ["terrain"];
    const form = this.session.form(entry?.list ?? "terrain_settings", {
      keyOf: (keys) => JSON.stringify([file.path, selections, keys.slice(path.length)]),
      get: (keys) => valueAt(body, keys.slice(path.length)),
      target: (keys) =>
        file.target(
          (value) => this.#editOf(selection, keys.slice(path.length), value),
          placeOf(keys),
        ),
    });
    const { slider, choices } = form;
    form.choices = (key) =>
      key === "model" && body.clear ? ["any", ...(choices?.(key) ?? [])] : choices?.(key);
    const isAbsolute = entry?.list === "terrain" && !body.relative && body.mode !== "add";
    form.slider = (key) => {
      const own = slider?.(key);
      if (key !== "height" || !isAbsolute || !own || !("range" in own)) return own;
      return { range: own.range.map((end, index) => Math.round(end + this.#first.heights[index])) };
    };
    const type = entry ? schemaOf(schema, entry) : schema.$defs.TerrainDef;
    const isShown = (/** @type {string} */ key) =>
      body.clear
        ? CLEARING_KEYS.includes(key) || key in body
        : !/^(edits|enabled|clear)$/.test(key);
    const isMain = (/** @type {string} */ key) =>
      (this.#first.keys.includes(key) || (entry?.list !== "scatter" && USUAL.includes(key))) &&
      !LONG.includes(key);
    const keys = (/** @type {boolean} */ main) =>
      fields(form, type, path, (key) => isShown(key) && isMain(key) === main);
    const more = keys(false);
    fill(this.element, section(title, [], keys(true), more.length > 0 && fold("More", more)));
  }

  /**
   * @param {string} selection What the control belonged to.
   * @param {import("../ui/problems.js").Path} path Within that.
   * @param {any} value
   */
  #editOf(selection, path, value) {
    const { session } = this;
    if (selection === "terrain") {
      return { set: { item: { list: "terrain_settings" }, keys: [keyAt(path, value)] } };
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
    const keys = [keyAt(path, name ?? value)];
    // An object stands on a layer or at a height, and not both.
    if (list === "objects" && value !== undefined && ["y", "layer"].includes(place)) {
      keys.push(keyAt([place === "y" ? "layer" : "y"], undefined));
    }
    return { all: [...edits, { set: { item: { list, layer, id, kind }, keys } }] };
  }
}
