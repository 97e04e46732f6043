// The items of a level's lists in one form, and the edits that refer to them.

import { keyAt } from "../ui/form.js";
import { variantsOf } from "../ui/schema.js";

/**
 * @typedef {object} Entry
 * @property {string} key Unique in the level.
 * @property {string} list The key of the `Change` that acts on its list.
 * @property {string} [layer] For a floor's edit.
 * @property {string} id
 * @property {string} kind An edit's key, such as `circle`, or else the list's.
 * @property {any} body Its own keys.
 * @property {import("../ui/problems.js").Path} path Where those are in the level.
 * @property {number} depth
 * @property {string} [group] The ID of the group that it is in.
 * @property {string} [next] The ID of the item after it there.
 */

/** @type {Record<string, {type: string, title: string}>} Each list, with the schema's type for its items. */
export const LISTS = {
  terrain: { type: "TerrainEdit", title: "Terrain" },
  floors: { type: "FloorDef", title: "Floors" },
  floor: { type: "FloorEdit", title: "On a layer" },
  connectors: { type: "ConnectorDef", title: "Stairs and ramps" },
  buildings: { type: "BuildingDef", title: "Buildings" },
  solids: { type: "SolidDef", title: "Solids" },
  objects: { type: "ObjectDef", title: "Objects" },
  scatter: { type: "ScatterDef", title: "Scatter" },
  include: { type: "IncludeDef", title: "Included levels" },
};
const SHAPES = ["circle", "rect", "polygon", "road", "river"];

/** @param {{list: string, kind: string}} entry */
export function isShape({ list, kind }) {
  return list === "terrain" && SHAPES.includes(kind);
}

/** @param {string} list */
const hasKinds = (list) => ["terrain", "floor", "solids"].includes(list);

/**
 * @param {string} list
 * @param {string} id
 * @param {string} [layer]
 */
export function keyOf(list, id, layer) {
  return JSON.stringify([list, id, layer]);
}

/**
 * Every item in the order of the file, with each layer's or group's edits after it.
 * @param {any} level
 */
export function entriesOf(level) {
  /** @type {Entry[]} */
  const all = [];
  /**
   * @param {any[] | undefined} items
   * @param {Entry["path"]} at
   * @param {Pick<Entry, "list" | "layer" | "depth" | "group">} shared
   */
  function gather(items, at, shared) {
    const { list, layer, depth } = shared;
    /** @type {Entry | undefined} */
    let previous;
    items?.forEach((item, index) => {
      const kind = hasKinds(list) ? Object.keys(item)[0] : list;
      const body = hasKinds(list) ? item[kind] : item;
      const path = hasKinds(list) ? [...at, index, kind] : [...at, index];
      const id = body.id ?? body.model ?? body.file?.split(/[/\\]/).at(-1).split(".")[0] ?? "floor";
      if (previous) previous.next = id;
      all.push((previous = { ...shared, key: keyOf(list, id, layer), id, kind, body, path }));
      const inner = list === "floors" ? { list: "floor", layer: id } : { list, layer, group: id };
      if (kind !== "snapshot")
        gather(body.edits, [...path, "edits"], { ...inner, depth: depth + 1 });
    });
  }
  gather(level.terrain?.edits, ["terrain", "edits"], { list: "terrain", depth: 0 });
  for (const list of Object.keys(LISTS).filter((list) => list !== "terrain" && list !== "floor")) {
    gather(level[list], [list], { list, depth: 0 });
  }
  return all;
}

/**
 * @param {import("../ui/schema.js").Schema} root
 * @param {{list: string, kind: string}} entry
 * @returns {import("../ui/schema.js").Schema}
 */
export function schemaOf(root, { list, kind }) {
  const type = root.$defs[LISTS[list].type];
  return hasKinds(list) ? variantsOf(type)[kind] : type;
}

/**
 * The kinds of item that can be added to a list.
 * @param {import("../ui/schema.js").Schema} root
 * @param {string} list
 */
export function kindsIn(root, list) {
  const kinds = hasKinds(list) ? Object.keys(variantsOf(root.$defs[LISTS[list].type])) : [list];
  return kinds.filter((kind) => kind !== "snapshot");
}

/**
 * @param {{list: string, layer?: string}} entry
 * @param {unknown} action As `hf_level::Action` has it.
 */
export function changeTo({ list, layer }, action) {
  return { change: { [list]: list === "floor" ? [layer, action] : action } };
}

/**
 * @param {{list: string, kind: string, layer?: string}} entry
 * @param {unknown} body
 * @param {unknown} at
 */
export function insertion(entry, body, at = "end") {
  return changeTo(entry, { insert: { item: itemOf(entry, body), at } });
}

/**
 * Sets some of an item's keys, and leaves the others as the server has them.
 * @param {{list: string, kind: string, layer?: string, id: string}} entry
 * @param {object} values
 */
export function setting({ list, kind, layer, id }, values) {
  const keys = Object.entries(values).map(([key, value]) => keyAt([key], value));
  return { set: { item: { list, kind, layer, id }, keys } };
}

/**
 * For an item that the current drag has made, and so knows whole.
 * @param {{list: string, kind: string, layer?: string, id: string}} entry
 * @param {object} body
 */
export function replacement(entry, body) {
  return changeTo(entry, { replace: { item: itemOf(entry, { ...body, id: entry.id }) } });
}

/**
 * @param {{list: string, kind: string}} entry
 * @param {unknown} body
 */
export function itemOf({ list, kind }, body) {
  return hasKinds(list) ? { [kind]: body } : body;
}

/**
 * The position just after an item.
 * @param {Entry} entry
 */
export function after({ next, group }) {
  return next ? { before: next } : group ? { in: group } : "end";
}

/**
 * The end is random and not a count, so that two people's edits merge.
 * @param {string} stem
 */
export function freshId(stem) {
  const [random] = crypto.getRandomValues(new Uint32Array(1));
  return `${stem.toLowerCase().replaceAll(" ", "_")}_${random % 10}${random.toString(36).padStart(5, "0").slice(-5)}`;
}

/**
 * The first of `stem_2`, `stem_3` and so on that is free.
 * @param {string} stem
 * @param {string[]} taken
 * @param {boolean} mayBeStem Whether the stem itself comes before those.
 */
export function freeName(stem, taken, mayBeStem = false) {
  if (mayBeStem && !taken.includes(stem)) return stem;
  let number = 2;
  while (taken.includes(`${stem}_${number}`)) number++;
  return `${stem}_${number}`;
}
