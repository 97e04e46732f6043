// The one name that an item has on its tool, in its row and over its form.

import { words } from "../ui/dom.js";
import { shortName } from "./materials.js";
import { TOOLS } from "./tools.js";

/** @typedef {import("./entries.js").Entry} Entry */

/** @type {Record<string, string>} For the lists that no tool adds to. */
const NAMES = { floors: "Layer", include: "Included level" };
/** The end of an ID that the studio or the document has made up. */
const MADE_UP = /(_\d[0-9a-z]{5}|-[0-9a-f]{10}.*)$/;

/** @param {{list: string, kind: string, body?: any}} entry */
export function kindName({ list, kind, body = {} }) {
  const makers = TOOLS.filter((tool) => tool.list === list && tool.kind === kind);
  const maker = makers.find(({ mark }) => mark && mark in body) ?? makers[0];
  return maker?.name ?? NAMES[kind] ?? words(kind);
}

/**
 * The part of a made-up ID that is a word. An ID of the user's has none.
 * @param {string} id
 */
export function stemOf(id) {
  return MADE_UP.test(id) ? id.replace(MADE_UP, "") : undefined;
}

/** @param {Entry} entry */
function effectOf({ id, list, body }) {
  if (body.erase === true || body.clear || stemOf(id) === "unpaint") return "erase";
  return list === "solids" && body.mode === "carve" ? "carve" : undefined;
}

/**
 * What each row says. An item with a made-up ID is called by its kind, and later ones of that kind are numbered.
 * @param {Entry[]} entries
 * @returns {Map<string, {name: string, note: string}>} By their keys.
 */
export function labelsOf(entries) {
  /** @type {Record<string, number>} */
  const counts = {};
  const label = (/** @type {Entry} */ entry) => {
    const [{ id, body }, kind] = [entry, kindName(entry)];
    const effect = effectOf(entry);
    const detail = body.model ?? (body.material && shortName(body.material)) ?? body.style;
    if (stemOf(id) === undefined) return { name: id, note: effect ? `${kind}, ${effect}` : kind };
    const count = (counts[kind] = (counts[kind] ?? 0) + 1);
    return {
      name: count > 1 ? `${kind} ${count}` : kind,
      note: effect ?? detail ?? "",
    };
  };
  return new Map(entries.map((entry) => [entry.key, label(entry)]));
}
