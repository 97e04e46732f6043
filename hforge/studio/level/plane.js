// Points seen from above, as `[x, z]`. Angles are in degrees, counter-clockwise.

/** @typedef {number[]} Point */

/** @type {(a: Point, b: Point, times?: number) => Point} */
export const plus = (a, b, times = 1) => a.map((value, axis) => value + times * b[axis]);

/** @type {(a: Point, b: Point) => Point} */
export const minus = (a, b) => plus(a, b, -1);

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(...minus(a, b));

/** @type {(point: Point) => number} */
export const angleOf = ([x, z]) => (Math.atan2(-z, x) * 180) / Math.PI;

/** @type {(point: Point) => Point} From `[x, y, z]`. */
export const flat = ([x, , z]) => [x, z];

/** @type {(value: number) => number} To the centimetre, so that files stay readable. */
export const tidy = (value) => Math.round(value * 100) / 100;

/** @type {(point: Point, angle: number) => Point} */
export function turned([x, z], angle) {
  const [sin, cos] = [Math.sin, Math.cos].map((wave) => wave((angle * Math.PI) / 180));
  return [x * cos + z * sin, z * cos - x * sin];
}

/** @type {(radius: number, centre?: Point) => Point[]} */
export function ring(radius, centre = [0, 0]) {
  return Array.from({ length: 49 }, (_, step) => plus(centre, turned([radius, 0], step * 7.5)));
}

/** @type {(a: Point, b: Point) => Point[]} From two opposite corners. */
export const box = (a, b) => [a, [b[0], a[1]], b, [a[0], b[1]], a];

/** @type {(points: Point[]) => Point[]} The least and the greatest corner. */
export function extent(points) {
  return [Math.min, Math.max].map((pick) =>
    points.reduce((a, b) => a.map((value, axis) => pick(value, b[axis]))),
  );
}

/** @type {(a: Point, b: Point) => Point} */
export const middle = (a, b) => plus(a, minus(b, a), 0.5);

/** @type {(points: Point[]) => Point} The middle of the box round them. */
export function centreOfBox(points) {
  const [least, most] = extent(points);
  return middle(least, most);
}
