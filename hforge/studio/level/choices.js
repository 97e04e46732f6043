// The names that a key of a level can take: its files, its materials and its other items.

import { filesFrom } from "../folder.js";
import { isShape } from "./entries.js";
import { materialChoices } from "./materials.js";

/** @typedef {import("./session.js").Session} Session */

export const FILES = {
  heightmap: /\.(png|exr|tiff?|hgt|asc|r16|raw)$/i,
  image: /\.(png|jpe?g)$/i,
  level: /\.level\.(yaml|json)$/,
  model: /\.(glb|gltf)$/i,
  plan: /\.(png|txt|tmx|tmj|ldtk)$/i,
  recipe: /\.forge\.(yaml|json)$/,
  style: /\.style\.yaml$/,
};
const STAND_INS = ["pine", "oak", "bush", "rock", "grass", "fence"];
const STYLES = ["timber", "steampunk", "greybox"];
const KINDS_OF_PLACE = ["roads", "water", "buildings"];

/**
 * @param {Session} session
 * @param {import("../ui/problems.js").Path} path From the top of the level.
 * @returns {string[] | undefined} Nothing for a free text.
 */
export function choicesFor(session, path) {
  const keys = path.filter((step) => typeof step === "string");
  const [key, parent] = keys.toReversed();
  const files = (/** @type {RegExp} */ pattern) => filesFrom(session.file.path, pattern);
  /** @type {(isWanted: (entry: import("./entries.js").Entry) => boolean) => string[]} */
  const ids = (isWanted) => session.entries.filter(isWanted).map(({ id }) => id);
  /** @type {(...lists: string[]) => string[]} */
  const idsIn = (...lists) => ids(({ list }) => lists.includes(list));

  if (/materials?$|^slots$/.test(key) || key === "avoid") {
    return materialChoices(session.file, session.presets);
  }
  if (key.endsWith("_map")) return files(FILES.image);
  if (key === "file") {
    const own = session.file.path.split("/").at(-1);
    if (parent === "include") return files(FILES.level).filter((name) => name !== own);
    if (parent === "plan") return files(FILES.plan);
    return files(["heightmap", "stamp"].includes(parent) ? FILES.heightmap : /\.png$/i);
  }
  /** @type {Record<string, () => string[] | undefined>} */
  const others = {
    model: () => [...STAND_INS, ...files(FILES.model)],
    style: () => [...STYLES, ...files(FILES.style)],
    texture: () => [...session.presets, ...files(FILES.recipe), ...files(FILES.image)],
    mask: () => files(/\.png$/i),
    // A plan's `layer` is one of its own file's.
    layer: () => (parent === "plan" ? undefined : idsIn("floors")),
    shape: () => ids(isShape),
    from: () => [
      ...KINDS_OF_PLACE,
      ...ids((entry) => isShape(entry) || entry.kind === "rivers"),
      ...idsIn("buildings"),
    ],
    scatter: () => idsIn("scatter"),
    start: () => ids(({ list, body }) => list === "objects" && !body.along),
    ignore: () => idsIn("floors", "buildings", "objects"),
  };
  return Object.hasOwn(others, key) ? others[key]() : undefined;
}
