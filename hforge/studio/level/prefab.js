// Moves the selection into a level of its own, and includes that in its place.

import { listFolder } from "../folder.js";
import { askName } from "../ui/dialog.js";
import { keyAt } from "../ui/form.js";
import { isWithin, placeOf } from "../ui/problems.js";
import { clipOf, moved } from "./copying.js";
import { changeTo, freeName, insertion, itemOf, keyOf, LISTS, setting } from "./entries.js";
import { middleOf } from "./moving.js";
import { minus } from "./plane.js";
import { withReferences } from "./references.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("./entries.js").Entry} Entry */

/** @param {Session} session */
export function makePrefab(session) {
  return askName({ title: "Make a prefab", verb: "Make" }, async (name) => {
    const { file, outermost, entries } = session;
    const isTaken = (/** @type {Entry} */ entry) =>
      outermost.some((outer) => isWithin(placeOf(entry.path), placeOf(outer.path)));
    checkWhole(session, isTaken);
    const at = (middleOf(outermost) ?? [0, 0]).map(Math.round);
    const { path } = await file.ask("write-prefab", { name, content: contentOf(session, at) });
    await listFolder();

    const fileName = path.split("/").at(-1);
    const id = freeName(
      fileName.split(".")[0],
      entries.map((entry) => entry.id),
      true,
    );
    const removals = outermost.map((entry) => changeTo(entry, { remove: { id: entry.id } }));
    const include = insertion({ list: "include", kind: "include" }, { id, file: fileName, at });
    await session.apply({ all: [...redirections(session, isTaken, id), ...removals, include] });
    session.select(keyOf("include", id));
  });
}

/**
 * Throws if the selection needs something that would stay behind.
 * @param {Session} session
 * @param {(entry: Entry) => boolean} isTaken
 */
function checkWhole({ outermost, entries, labels }, isTaken) {
  if (outermost.some(({ list }) => list === "floor"))
    throw new Error("Select the whole layer, and not its edits.");
  for (const { body } of outermost) {
    withReferences(body, (list, id) => {
      const needed = entries.find((entry) => entry.key === keyOf(list, id));
      if (!needed || isTaken(needed)) return undefined;
      throw new Error(
        `Select ${labels.get(needed.key)?.name} too, since the selection depends on it.`,
      );
    });
  }
}

/**
 * The new level, whose origin is at `at`.
 * @param {Session} session
 * @param {number[]} at
 */
function contentOf(session, at) {
  const [{ heightforge: items, materials, paints }, level] = [
    clipOf(session),
    session.file.content,
  ];
  /** @type {Record<string, any>} */
  const content = { version: 1, materials };
  const placed = moved(session, items, minus([0, 0], at));
  for (const list of Object.keys(LISTS)) {
    const own = placed
      .filter((item) => item.list === list)
      .map((item) => itemOf(item, { ...item.body, id: item.id }));
    if (own.length) content[list] = list === "terrain" ? { edits: own } : own;
  }
  const [base] = level.terrain?.materials ?? [];
  if (content.terrain && base) {
    content.terrain.materials = [...new Set([base, ...paints])];
    materials[base] = level.materials?.[base];
  }
  return content;
}

/**
 * The edits by which what stays behind names the items in the prefab.
 * @param {Session} session
 * @param {(entry: Entry) => boolean} isTaken
 * @param {string} prefix The ID of the include.
 */
function redirections({ entries, file }, isTaken, prefix) {
  const taken = new Set(entries.filter(isTaken).map(({ key }) => key));
  /** @type {(list: string, id: string) => string | undefined} */
  const newId = (list, id) => (taken.has(keyOf(list, id)) ? `${prefix}/${id}` : undefined);
  const changedKeys = (/** @type {any} */ old) =>
    Object.entries(withReferences(old, newId)).filter(
      ([key, value]) => key !== "edits" && JSON.stringify(value) !== JSON.stringify(old[key]),
    );
  const staying = entries.filter(({ key }) => !taken.has(key));
  const edits = staying.flatMap((entry) => {
    const keys = changedKeys(entry.body);
    return keys.length ? [setting(entry, Object.fromEntries(keys))] : [];
  });
  const keys = changedKeys(file.content.navigation ?? {}).map(([key, value]) =>
    keyAt([key], value),
  );
  return [...edits, { set: { item: { list: "navigation" }, keys } }];
}
