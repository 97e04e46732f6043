// How a solid or a volume shows in the view when it is selected.

import { box, flat, plus, ring, turned } from "./plane.js";

/** @typedef {import("./plane.js").Point} Point */

/**
 * Its path, or its outline at its foot and at its top. Each point is an x, a z, and a height over its `y`.
 * @param {{at?: Point, angle?: number}} place
 * @param {any} form
 * @returns {Point[][]}
 */
export function solidLines({ at = [0, 0], angle = 0 }, form) {
  /** @type {(point: Point, lift: number) => Point} */
  const placed = (point, lift) => [...plus(at, turned(point, angle)), lift];
  if (form.path)
    return [form.path.map((/** @type {Point} */ point) => placed(flat(point), point[1]))];
  const [line, top] = [outlineOf(form), topOf(form)];
  return (line ? [0, ...(top ? [top] : [])] : []).map((lift) =>
    (line ?? []).map((point) => placed(point, lift)),
  );
}

/**
 * @param {any} form
 * @returns {Point[] | undefined}
 */
function outlineOf({ corners, radius, size }) {
  if (corners) return [...corners, corners[0]];
  if (radius) return ring(radius);
  if (size?.length !== 3) return undefined;
  const [halfX, halfZ] = flat(size).map((side) => side / 2);
  return box([-halfX, -halfZ], [halfX, halfZ]);
}

/**
 * Its height, if it has one that can be set.
 * @param {any} form
 * @returns {number | undefined}
 */
export function topOf({ height, size }) {
  return height ?? (size?.length === 3 ? size[1] : undefined);
}

/**
 * Its `y`, as the level reads it if none is given.
 * @param {any} body
 * @returns {import("./elevation.js").Elevation}
 */
export function elevationOfSolid({ y, path }) {
  return y ?? (path ? 0 : { ground: 0 });
}
