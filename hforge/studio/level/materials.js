// The materials that can be chosen, and what it takes for a terrain to be painted with one.

import { filesFrom } from "../folder.js";
import { keyAt } from "../ui/form.js";
import { freeName } from "./entries.js";

const isFile = (/** @type {string} */ name) => /\.(yaml|yml|json|png|jpe?g)$/i.test(name);

/**
 * What a level calls a material, however it was named.
 * @param {string} name
 */
export function shortName(name) {
  return isFile(name) ? name.replace(/^.*[/\\]/, "").replace(/(\.forge)?\.\w+$/i, "") : name;
}

/**
 * A preset is left out where the level has a file of its name, since the name then means the file.
 * @param {import("../file.js").OpenFile} file
 * @param {string[]} presets
 */
export function materialChoices({ path, content }, presets) {
  const own = [...(content.terrain?.materials ?? []), ...Object.keys(content.materials ?? {})];
  const free = presets.filter((preset) => !own.map(shortName).includes(preset));
  return [...new Set([...own, ...free, ...filesFrom(path, /\.forge\.(yaml|json)$/)])];
}

/**
 * The name to paint a chosen material by, and the edits that have to come first.
 * @param {any} level
 * @param {string | undefined} chosen
 * @returns {{name: string | undefined, edits: unknown[]}}
 */
export function paintFor({ terrain, materials: defined = {} }, chosen) {
  if (!terrain || !chosen) return { name: chosen, edits: [] };
  // Unpainted ground is the first, so that must not become the paint.
  /** @type {string[]} */
  const listed = terrain.materials ?? ["grass"];
  const stem = shortName(chosen);
  const edits = [];
  const holder = listed.find((name) => shortName(name) === stem);
  let name = chosen;
  if (isFile(chosen) && (stem in defined || (holder && holder !== chosen))) {
    // Its own name means something else here, so the level gives it another.
    const taken = [...listed.map(shortName), ...Object.keys(defined)];
    name =
      Object.keys(defined).find((key) => defined[key].texture === chosen) ?? freeName(stem, taken);
    const keys = [keyAt([name, "texture"], chosen)];
    edits.push({ set: { item: { list: "materials" }, keys } });
  }
  const isListed = listed.map(shortName).includes(shortName(name));
  if (!isListed || !terrain.materials) {
    const keys = [keyAt(["materials"], isListed ? listed : [...listed, name])];
    edits.push({ set: { item: { list: "terrain_settings" }, keys } });
  }
  return { name, edits };
}
