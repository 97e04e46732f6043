// The panel of the keys that belong to the whole recipe.

import { field, selectControl, verbatim } from "../ui/controls.js";
import { h, section, words } from "../ui/dom.js";
import { bind, fields } from "../ui/form.js";
import { namesOf } from "../ui/schema.js";

/** @typedef {import("../ui/form.js").Form} Form */

const TILE_KEYS = ["preset", "style", "size", "seed", "shades", "variants", "transparent"];
const SET_KEYS = ["ground", "edge"];
/** These have places of their own. */
const APART = ["version", "mode", "palette", "layers", ...TILE_KEYS, ...SET_KEYS];

/** @type {Record<string, string[]>} A schema can give these only as ranges. */
const TILE_COUNTS = { corner: ["16", "47"], wall: ["1", "16"], roof: ["1", "16", "47"] };

/**
 * @param {Form} form
 * @param {import("../ui/problems.js").Path} path
 */
export function tileCounts(form, path) {
  const counts = TILE_COUNTS[path[0]];
  const binding = bind(form, path, String(form.get(path) ?? counts[0]), Number);
  return field(binding, selectControl(binding, verbatim(counts)));
}

/** @param {Form} form */
function modesOf({ root }) {
  return namesOf(root.$defs.Mode) ?? [];
}

/**
 * @param {Form} form
 * @returns {string}
 */
function modeOf(form) {
  const sections = modesOf(form).filter((mode) => form.get([mode.const]));
  return form.get(["mode"]) ?? sections[0]?.const ?? "base";
}

/**
 * Whether the recipe makes a set of tiles, which lies on a ground.
 * @param {Form} form
 */
export function isSet(form) {
  const mode = modeOf(form);
  return mode === "road" || mode === "corner" || form.get([mode, "tiles"]) > 1;
}

/** @param {Form} form */
export function settingsPanel(form) {
  const { root } = form;
  const [recipe, modes, mode] = [form.get([]), modesOf(form), modeOf(form)];
  const isMode = (/** @type {string} */ key) => modes.some((one) => one.const === key);
  const keys = (/** @type {(key: string) => boolean} */ isWanted) =>
    fields(form, root, [], isWanted);

  const binding = bind(form, ["mode"], mode);
  const chooser = field(binding, selectControl(binding, modes));
  const about = h("p", "hint", modes.find((one) => one.const === mode)?.description);
  const isTileKey = (/** @type {string} */ key) =>
    TILE_KEYS.includes(key) && (key !== "shades" || recipe.style === "pixel");
  const own = root.properties[mode] && fields(form, root.properties[mode], [mode]);
  return [
    section("Recipe", [], chooser, about, keys(isTileKey)),
    own &&
      section(
        words(mode),
        [],
        own,
        keys((key) => isSet(form) && SET_KEYS.includes(key)),
      ),
    section(
      "Palette",
      [],
      keys((key) => key === "palette"),
    ),
    section(
      "Surface",
      [],
      keys((key) => !APART.includes(key) && !isMode(key)),
    ),
  ];
}
