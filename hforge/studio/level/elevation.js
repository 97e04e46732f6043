// An item's `y`, which is a height in the world or one that counts from the ground.

import { tidy } from "./plane.js";

/** @typedef {number | {ground: number, at?: number[]}} Elevation */

/**
 * The same kind of `y`, some metres higher.
 * @param {Elevation | undefined} y
 * @param {number} metres
 * @returns {Elevation}
 */
export function raised(y = 0, metres) {
  const sum = (/** @type {number} */ height) => Number((height + metres).toFixed(4));
  return typeof y === "number" ? sum(y) : { ...y, ground: sum(y.ground) };
}

/**
 * The same, after a drag.
 * @param {Elevation | undefined} y
 * @param {number} metres
 */
export function dragged(y, metres) {
  const moved = raised(y, metres);
  return typeof moved === "number" ? tidy(moved) : { ...moved, ground: tidy(moved.ground) };
}

/**
 * A layer's height in the world. One that counts from the ground has it only from its meshes.
 * @param {import("./view/scene.js").Scene} scene
 * @param {import("./entries.js").Entry | undefined} layer
 * @returns {number}
 */
export function heightOfLayer(scene, layer) {
  const y = layer?.body.y ?? 0;
  if (typeof y === "number") return y;
  const own = [...scene.items.values()].find(({ group }) => group === `floor:${layer?.id}`);
  return own?.origin[1] ?? y.ground;
}
