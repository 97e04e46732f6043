// Copies of items, on the clipboard and as duplicates.

import { keyAt } from "../ui/form.js";
import { freeName, freshId, keyOf } from "./entries.js";
import { shortName } from "./materials.js";
import { middleOf, movedKeys } from "./moving.js";
import { stemOf } from "./names.js";
import { minus, plus } from "./plane.js";
import { withReferences } from "./references.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("./session.js").NewItem} NewItem */
/** @typedef {import("./plane.js").Point} Point */

/**
 * @typedef {object} Clip
 * @property {NewItem[]} heightforge
 * @property {Record<string, unknown>} materials Those of the level's own that the items name.
 * @property {string[]} paints Likewise, those of its terrain.
 */

/**
 * @param {Session} session
 * @returns {Clip}
 */
export function clipOf({ outermost, file }) {
  const items = outermost.map(({ list, kind, layer, id, body }) => ({
    list,
    kind,
    layer,
    id,
    body,
  }));
  const { materials = {}, terrain } = file.content;
  const text = JSON.stringify(items);
  const isNamed = (/** @type {string} */ name) => text.includes(JSON.stringify(name));
  const paints = terrain?.materials?.filter(
    (/** @type {string} */ name) => isNamed(name) || isNamed(shortName(name)),
  );
  const own = Object.entries(materials).filter(([name]) => isNamed(name));
  return { heightforge: items, materials: Object.fromEntries(own), paints: paints ?? [] };
}

/**
 * Gives nothing for a text that is not ours.
 * @param {string} text
 * @returns {Clip | undefined}
 */
export function readClip(text) {
  return text.startsWith('{"heightforge":') ? JSON.parse(text) : undefined;
}

/**
 * @param {Session} session
 * @param {NewItem[]} items
 * @param {Point} way
 */
export function moved({ schema }, items, way) {
  return items.map((item) => ({
    ...item,
    body: { ...item.body, ...movedKeys(schema, item, way) },
  }));
}

/**
 * The items under IDs that are free. Those that name each other name the copies.
 * @param {Session} session
 * @param {NewItem[]} items
 * @returns {NewItem[]}
 */
function renamed(session, items) {
  const taken = session.entries.map(({ id }) => id);
  /** @type {Map<string, string>} */
  const names = new Map();
  /** @type {(list: string, id: string) => string} */
  const rename = (list, id) => {
    const stem = stemOf(id);
    const fresh = !taken.includes(id)
      ? id
      : stem
        ? freshId(stem)
        : freeName(id.replace(/_\d+$/, ""), taken);
    taken.push(fresh);
    names.set(keyOf(list, id), fresh);
    return fresh;
  };
  /** @type {(list: string, body: any) => void} */
  const renameWithin = (list, body) => {
    for (const [[kind, inner]] of body.edits?.map(Object.entries) ?? []) {
      inner.id &&= rename(list, inner.id);
      if (kind === "group") renameWithin(list, inner);
    }
  };
  const copies = structuredClone(items);
  for (const copy of copies) {
    copy.id = rename(copy.list, copy.id);
    if (copy.kind === "group") renameWithin(copy.list, copy.body);
  }
  /** @type {(list: string, id: string) => string | undefined} */
  const newId = (list, id) => names.get(keyOf(list, id));
  return copies.map((copy) => ({ ...copy, body: withReferences(copy.body, newId) }));
}

/**
 * @param {Session} session
 * @param {Clip} clip
 * @param {Point} [place] Where its middle goes. Without one, it goes beside the original.
 */
export function paste(session, { heightforge: items, materials, paints }, place) {
  const { materials: own = {}, terrain } = session.file.content;
  const anchor = middleOf(items);
  const way = place && anchor ? minus(place, anchor) : plus([0, 0], [4, 4], session.unit);
  const hasLayer = (/** @type {unknown} */ id) => session.layers.some((layer) => layer.id === id);
  const copies = renamed(session, moved(session, items, way)).map((item) =>
    item.layer && !hasLayer(item.layer) ? { ...item, layer: session.layer?.id } : item,
  );

  const lacking = Object.entries(materials).filter(([name]) => !Object.hasOwn(own, name));
  /** @type {string[]} */
  const listed = terrain?.materials ?? ["grass"];
  const unlisted = paints.filter((name) => !listed.map(shortName).includes(shortName(name)));
  /** @type {unknown[]} */
  const edits = [
    {
      set: {
        item: { list: "materials" },
        keys: lacking.map(([name, keys]) => keyAt([name], keys)),
      },
    },
  ];
  if (terrain && unlisted.length) {
    edits.push({
      set: {
        item: { list: "terrain_settings" },
        keys: [keyAt(["materials"], [...listed, ...unlisted])],
      },
    });
  }
  return session.insert(copies, edits);
}
