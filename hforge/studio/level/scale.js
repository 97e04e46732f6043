// Fits the tools and the sliders to the size of a level, from a garden to a mountain range.

import { minus } from "./plane.js";

/** @typedef {import("./view/ground.js").Ground} Ground */

/** The keys of the terrain's edits and of brushes that are in metres. */
const LENGTHS = "radius width skirt height depth by step amplitude wavelength".split(" ");

/** @type {Record<string, number[]>} The ends of sliders. A typed number may lie beyond them. */
const RANGES = {
  ...{ radius: [0.5, 100], width: [0.5, 30], skirt: [0, 80], height: [-20, 80], depth: [0.2, 10] },
  ...{ angle: [-180, 180], by: [0.02, 3], step: [0.25, 10], storeys: [1, 8], sill: [0, 2.5] },
  ...{ strength: [0, 1], falloff: [0, 1], opacity: [0, 1], roundness: [0, 1], windows: [0, 1] },
  ...{ tread: [0, 1], spacing: [0.05, 2], amplitude: [0, 30], wavelength: [2, 300] },
  ...{ diffusion: [0, 1], deposition: [0, 1], hardness: [0, 1], cover: [0, 1] },
  ...{ density: [0.001, 1], min_distance: [0, 10], talus: [10, 70], wall_height: [0, 10] },
};
/** @type {Record<string, number[]>} On a layer, these count in cells or belong to doors. */
const FLOOR_RANGES = { ...RANGES, radius: [1, 16], height: [0.5, 4], width: [1, 6] };
/** @type {Record<string, number[]>} */
const SOLID_RANGES = { ...RANGES, radius: [0.2, 20], height: [0.2, 30], roughness: [0, 1] };

const SPACINGS = [
  0.1, 0.125, 0.2, 0.25, 0.5, 1, 2, 2.5, 4, 5, 8, 10, 16, 20, 25, 30, 32, 50, 64, 100,
];
/** The slider for the terrain's spacing keeps to sizes that follow a drag. */
const [FEWEST_QUADS, MOST_QUADS] = [8, 2048];

const rounded = (/** @type {number} */ value) => Number(value.toPrecision(2));

/**
 * The metres that stand for one metre of a usual level: at least a sample, and enough to be seen.
 * @param {Ground | undefined} ground
 */
export function unitOf(ground) {
  if (!ground) return 1;
  const side = Math.max(...minus(ground.shown[1], ground.shown[0]));
  return rounded(Math.max(...ground.spacing, Math.min(1, side / 32), side / 1024));
}

/**
 * A value that suits a usual level, for one of this unit.
 * @template T
 * @param {T} value
 * @param {{list: string, key: string, unit: number}} use
 */
export function scaled(value, { list, key, unit }) {
  if (typeof value !== "number" || unit === 1 || !["terrain", "scatter"].includes(list))
    return value;
  if (key === "density") return rounded(value / Math.max(1, unit));
  return LENGTHS.includes(key) ? rounded(value * unit) : value;
}

/**
 * @param {string} list That of the item which has the key.
 * @param {string} key
 * @param {Ground | undefined} ground
 * @returns {import("../ui/controls.js").Slider | undefined}
 */
export function sliderFor(list, key, ground) {
  if (list === "level_settings") return undefined;
  if (list === "terrain_settings")
    return key === "spacing" && ground ? spacings(ground) : undefined;
  const range = ({ floor: FLOOR_RANGES, connectors: FLOOR_RANGES, solids: SOLID_RANGES }[list] ??
    RANGES)[key];
  return range && { range: range.map((end) => scaled(end, { list, key, unit: unitOf(ground) })) };
}

/**
 * Both ends of a terrain are samples, so only some spacings fit it.
 * @param {Ground} ground
 */
function spacings({ extent, spacing: [usual] }) {
  const fits = (/** @type {number} */ spacing) =>
    minus(extent[1], extent[0])
      .map((side) => side / spacing)
      .every((n) => n >= FEWEST_QUADS && n <= MOST_QUADS && Math.abs(n - Math.round(n)) < 0.001);
  const stops = SPACINGS.filter(fits);
  return stops.length > 1 ? { stops, usual } : undefined;
}
