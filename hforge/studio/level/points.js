// The grips that move, add and delete the points of a route, a cave or an outline.

import { valueAt, withValue } from "../ui/schema.js";
import { isShape } from "./entries.js";
import { middle, plus, tidy, turned } from "./plane.js";

/** @typedef {import("./plane.js").Point} Point */
/** @typedef {import("./grips.js").Grip} Grip */

/** The keys that hold points. Those that are `own` count from the item's place. */
const LINES = [
  { path: ["corners"], isClosed: true, isOwn: true },
  { path: ["volume", "corners"], isClosed: true, isOwn: true },
  { path: ["area", "polygon"], isClosed: true, isOwn: false },
  { path: ["along", "path"], isClosed: false, isOwn: false },
  { path: ["path"], isClosed: false, isOwn: true },
];
/** These have one number for each point of `path`. */
const PER_POINT = ["heights", "radii"];

/**
 * @param {import("./entries.js").Entry} entry
 * @returns {Grip[]}
 */
export function pointGrips(entry) {
  const { list, body } = entry;
  const isStroke = (/** @type {string[]} */ [key]) =>
    key === "path" && !isShape(entry) && list !== "solids";
  const line = LINES.find(({ path }) => valueAt(body, path) && !isStroke(path));
  if (!line) return [];
  /** @type {Point[]} */
  const points = valueAt(body, line.path);
  const { at = [0, 0], angle = 0, scale = 1 } = line.isOwn ? body : {};
  const stretch = [[scale].flat()[0], [scale].flat().at(-1)];
  const isInSpace = points[0]?.length === 3;

  /** @type {(point: Point) => Pick<Grip, "at" | "lift" | "isOnGround">} */
  const placed = (point) => ({
    at: plus(at, turned([point[0] * stretch[0], point[point.length - 1] * stretch[1]], angle)),
    lift: isInSpace ? point[1] : undefined,
    isOnGround: !isInSpace && !(line.isClosed && line.isOwn),
  });
  /** @type {(point: Point, way: Point, rise: number) => Point} */
  const dragged = (point, way, rise) => {
    const [x, z] = turned(way, -angle).map((metres, axis) => metres / stretch[axis]);
    return plus(point, isInSpace ? [x, rise, z] : [x, z]).map(tidy);
  };
  /** @type {(changed: Point[], numbers?: (old: number[]) => number[]) => object} */
  const keysFor = (changed, numbers) => {
    const [key] = line.path;
    const others = numbers && key === "path" ? PER_POINT.filter((name) => body[name]) : [];
    const keys = others.map((name) => [name, numbers?.(body[name])]);
    return { [key]: withValue(body, line.path, changed)[key], ...Object.fromEntries(keys) };
  };

  /** @type {(point: Point, index: number) => Grip} */
  const mover = (point, index) => ({
    name: "Point",
    ...placed(point),
    keys: (way, rise) => keysFor(points.with(index, dragged(point, way, rise))),
    removal:
      points.length > (line.isClosed ? 3 : 2)
        ? keysFor(points.toSpliced(index, 1), (old) => old.toSpliced(index, 1))
        : undefined,
  });
  /** @type {(point: Point, index: number) => Grip} */
  const adder = (point, index) => {
    const between = middle(point, points[(index + 1) % points.length]);
    const numbers = (/** @type {number[]} */ old) =>
      old.toSpliced(index + 1, 0, tidy((old[index] + old[index + 1]) / 2));
    return {
      name: "Add point",
      ...placed(between),
      keys: (way, rise) =>
        keysFor(points.toSpliced(index + 1, 0, dragged(between, way, rise)), numbers),
    };
  };
  return [...points.slice(0, line.isClosed ? undefined : -1).map(adder), ...points.map(mover)];
}
