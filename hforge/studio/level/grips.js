// What can be dragged on each kind of item, and what that does to its keys.

import { planLines } from "./house.js";
import { angleOf, box, distance, extent, middle, minus, plus, tidy, turned } from "./plane.js";

/** @typedef {import("./plane.js").Point} Point */
/** @typedef {import("./entries.js").Entry} Entry */

/**
 * @typedef {object} Grip
 * @property {"Move" | "Turn" | "Raise" | "Resize" | "Point"} name
 * @property {Point} at
 * @property {boolean} [isOnGround] It slides over the ground, and not over a level plane.
 * @property {(way: Point, rise: number) => object} keys Those that change, after a drag this far.
 */

const SHAPES = ["circle", "rect", "polygon", "road", "river"];

/** @param {Entry} entry */
export function isShape({ list, kind }) {
  return list === "terrain" && SHAPES.includes(kind);
}

/**
 * The lines that show where an item is. A shape's outline comes from the server.
 * @param {Entry} entry
 * @returns {Point[][]}
 */
export function linesOf(entry) {
  const { list, kind, body } = entry;
  const centre = (/** @type {Point} */ cell) => plus(cell, [0.5, 0.5]);
  if (list === "buildings") return planLines(body);
  if (list === "floor") {
    if (kind === "wall" || kind === "opening") return [[body.from, body.to]];
    if (kind === "line" || body.path) return [(body.path ?? [body.from, body.to]).map(centre)];
    const [least, most] = extent([body.from ?? body.at ?? [0, 0], body.to ?? body.at ?? [0, 0]]);
    return body.from || body.at ? [box(least, plus(most, [1, 1]))] : [];
  }
  if (!body.path?.length || isShape(entry)) return [];
  return [body.path.map((/** @type {Point} */ point) => point.slice(0, 2))];
}

/**
 * @param {Entry} entry
 * @param {Point[]} outline Points on its lines.
 * @param {number} unit The level's scale.
 * @returns {Grip[]}
 */
export function gripsOf(entry, outline, unit) {
  const { list, body } = entry;
  if (list === "floor" || list === "connectors") return [];
  if (isShape(entry) || ["buildings", "objects", "floors", "include"].includes(list)) {
    return placedGrips(entry, outline, isShape(entry) ? unit : 1);
  }
  if (!outline.length) return [];
  const shifted = (/** @type {Point} */ way) => (/** @type {Point} */ point) =>
    plus(point, [...way, 0]).map(tidy);
  const at = outline[outline.length >> 1];
  const keys = (/** @type {Point} */ way) => ({ path: body.path.map(shifted(way)) });
  return [{ name: "Move", at, isOnGround: true, keys }];
}

/**
 * For an item with an `at` and an `angle`. It turns and grows about its middle.
 * @param {Entry} entry
 * @param {Point[]} outline
 * @param {number} unit
 */
function placedGrips(entry, outline, unit) {
  const { list, kind, body } = entry;
  const { at = [0, 0], angle = 0 } = body;
  const local = outline.map((point) => turned(minus(point, at), -angle));
  const [least, most] = extent(
    local.length
      ? local
      : [
          [-2, -2],
          [2, 2],
        ],
  );
  const isCentred = kind === "circle" || kind === "rect";
  const pivot = isCentred ? at : plus(at, turned(middle(least, most), angle));
  const [halfX, halfZ] = minus(most, least).map((side) => Math.max(1, side / 2));
  const [arm, corner] = [
    [0, -halfZ - 3 * unit],
    [halfX, kind === "circle" ? 0 : halfZ],
  ];
  const reach = (/** @type {Point} */ offset) => plus(pivot, turned(offset, angle));

  /** @type {Grip["keys"]} */
  const turn = (way) => {
    const start = turned(arm, angle);
    const by = Math.round(angleOf(plus(start, way)) - angleOf(start));
    const moved = plus(pivot, turned(minus(at, pivot), by));
    return { angle: tidy(((angle + by + 900) % 360) - 180), at: moved.map(tidy) };
  };
  /** @type {Grip["keys"]} */
  const resize = (way) => {
    const to = plus(corner, turned(way, -angle));
    const factor = Math.max(0.05, distance(to, [0, 0]) / distance(corner, [0, 0]));
    const grown = (/** @type {number | number[]} */ size) =>
      Array.isArray(size) ? size.map((side) => tidy(side * factor)) : tidy(size * factor);
    if (kind === "circle") return { radius: grown(body.radius) };
    if (kind === "rect") {
      const side = (/** @type {number} */ axis) => (body.size[axis] * to[axis]) / corner[axis];
      return { size: [0, 1].map((axis) => Math.max(0.5, tidy(side(axis)))) };
    }
    return { scale: grown(body.scale ?? 1), at: plus(pivot, minus(at, pivot), factor).map(tidy) };
  };
  const heightKey = isShape(entry) ? "height" : "y";
  /** @type {Grip["keys"]} */
  const raise = (_, rise) => ({ [heightKey]: tidy((body[heightKey] ?? 0) + rise) });

  // Without a height of its own, a route or a building follows the ground.
  const followsGround = (body.path && !body.heights) || list === "buildings" || list === "objects";
  const isOnGround = followsGround && !(heightKey in body);
  /** @type {Grip[]} */
  const grips = [
    { name: "Move", at: pivot, isOnGround, keys: (way) => ({ at: plus(at, way).map(tidy) }) },
    { name: "Turn", at: reach(arm), keys: turn },
  ];
  if (!isOnGround) grips.push({ name: "Raise", at: pivot, keys: raise });
  if (isShape(entry) || list === "objects")
    grips.push({ name: "Resize", at: reach(corner), keys: resize });
  return [...grips, ...pointGrips(body)];
}

/**
 * One for each point of a route, or each corner of a polygon.
 * @param {any} body
 * @returns {Grip[]}
 */
function pointGrips(body) {
  const { at = [0, 0], angle = 0, scale = 1 } = body;
  const [key, stretch] = [body.corners ? "corners" : "path", [scale, scale].flat()];
  /** @type {Point[]} */
  const points = body[key] ?? [];
  return points.map((point, index) => ({
    name: "Point",
    isOnGround: key === "path",
    at: plus(
      at,
      turned(
        point.map((value, axis) => value * stretch[axis]),
        angle,
      ),
    ),
    keys(way) {
      const step = turned(way, -angle).map((value, axis) => value / stretch[axis]);
      return { [key]: points.with(index, plus(point, step).map(tidy)) };
    },
  }));
}
