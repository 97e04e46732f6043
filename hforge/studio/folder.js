// The folder's files.

import { call } from "./api.js";

/** @typedef {"level" | "texture" | "brush" | "palette"} Kind */

/** @type {[Kind, RegExp][]} */
const KINDS = [
  ["level", /([^/]*)\.level\.(yaml|json)$/],
  ["texture", /([^/]*)\.forge\.(yaml|json)$/],
  ["palette", /([^/]*)\.palette\.yaml$/],
  ["brush", /(?:^|\/)brush_([^/]*)\.png$/],
];

export const folder = {
  root: "",
  files: /** @type {string[]} */ ([]),
  /** The files that the server has unsaved work on, from any window. */
  unsaved: /** @type {string[]} */ ([]),
};

export async function listFolder() {
  const [{ root, files }, { unsaved }] = await Promise.all([
    call("folder/list"),
    call("file/status"),
  ]);
  Object.assign(folder, { root, files, unsaved });
}

/** @param {string} path */
export function kindOf(path) {
  return KINDS.find(([, pattern]) => pattern.test(path))?.[0];
}

/** @param {string} path */
export function nameOf(path) {
  return KINDS.map(([, pattern]) => pattern.exec(path)?.[1]).find(Boolean) ?? path;
}

/** @param {Kind} kind */
export function filesOf(kind) {
  return folder.files.filter((path) => kindOf(path) === kind);
}

/**
 * With its final slash, or empty.
 * @param {string} path
 */
export function folderOf(path) {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/**
 * The files whose names match, as the file at `from` has to name them.
 * @param {string} from
 * @param {RegExp} pattern
 */
export function filesFrom(from, pattern) {
  const relative = (/** @type {string} */ path) => {
    let [base, up] = [folderOf(from), ""];
    while (!path.startsWith(base)) [base, up] = [folderOf(base.slice(0, -1)), `${up}../`];
    return up + path.slice(base.length);
  };
  return folder.files.filter((path) => pattern.test(path)).map(relative);
}
