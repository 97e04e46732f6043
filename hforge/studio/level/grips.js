// What can be dragged on each kind of item, and what that does to its keys.

import { dragged } from "./elevation.js";
import { isShape } from "./entries.js";
import { planLines } from "./house.js";
import { anchorOf, movedKeys } from "./moving.js";
import { angleOf, box, distance, extent, flat, middle, centreOfBox, minus } from "./plane.js";
import { plus, ring, tidy, turned } from "./plane.js";
import { pointGrips } from "./points.js";
import { elevationOfSolid, solidLines, topOf } from "./solids.js";

/** @typedef {import("./plane.js").Point} Point */
/** @typedef {import("./entries.js").Entry} Entry */
/** @typedef {import("./session.js").Session} Session */

/**
 * @typedef {object} Grip
 * @property {"Move" | "Turn" | "Raise" | "Resize" | "Top" | "Point" | "Add point"} name
 * @property {Point} at
 * @property {number} [lift] Its height over the item's own.
 * @property {Point} [snapped] The point that keeps to the grid, if that is not `at`.
 * @property {boolean} [isOnGround] It slides over the ground, and not over a level plane.
 * @property {(way: Point, rise: number) => object} keys Those that change, after a drag this far.
 * @property {object} [removal] Those that change if it is deleted.
 */

/** The degrees to which a turn snaps. */
const SNAPPED_TURN = 15;

/**
 * The lines that show where an item is. A shape's outline comes from the server.
 * @param {Entry} entry
 * @returns {Point[][]} A third number in a point is its height over the item's own.
 */
export function linesOf(entry) {
  const { list, kind, body } = entry;
  const centre = (/** @type {Point} */ cell) => plus(cell, [0.5, 0.5]);
  if (body.along) return body.along.path ? [body.along.path] : [];
  if (list === "buildings") return planLines(body);
  if (list === "solids") return solidLines(body, body);
  if (body.volume) return solidLines(body, body.volume);
  if (list === "floor") {
    if (kind === "wall" || kind === "opening") return [[body.from, body.to]];
    if (kind === "line" || body.path) return [(body.path ?? [body.from, body.to]).map(centre)];
    const [least, most] = extent([body.from ?? body.at ?? [0, 0], body.to ?? body.at ?? [0, 0]]);
    return body.from || body.at ? [box(least, plus(most, [1, 1]))] : [];
  }
  if (isShape(entry)) return [];
  if (kind === "ramp") return [[flat(body.from), flat(body.to)]];
  if (body.path?.length) return [body.path.map((/** @type {Point} */ point) => point.slice(0, 2))];
  return body.area ? [outlineOfArea(body.area)] : [];
}

/**
 * @param {any} area
 * @returns {Point[]}
 */
function outlineOfArea({ circle, polygon, mask, bounds = mask?.bounds }) {
  if (circle) return ring(circle.radius, circle.at);
  return polygon ? [...polygon, polygon[0]] : box(bounds.slice(0, 2), bounds.slice(2));
}

/**
 * The first moves it.
 * @param {Entry} entry
 * @param {Point[]} outline Points on its lines.
 * @param {Session} session
 * @returns {Grip[]}
 */
export function gripsOf(entry, outline, session) {
  const { list, body } = entry;
  const anchor = anchorOf(entry);
  if (!anchor) return [];
  const isPlaced = isShape(entry) || !(body.along || ["terrain", "scatter"].includes(list));
  if (isPlaced) return [...placedGrips(entry, outline, session), ...pointGrips(entry)];
  const at = outline.length ? centreOfBox(outline) : anchor;
  const keys = (/** @type {Point} */ way) => movedKeys(session.schema, entry, way);
  const onStroke = body.path && outline[outline.length >> 1];
  return [
    { name: "Move", at: onStroke ?? at, snapped: anchor, isOnGround: true, keys },
    ...pointGrips(entry),
  ];
}

/**
 * For an item with an `at` and an `angle`. It turns and grows about its middle.
 * @param {Entry} entry
 * @param {Point[]} outline
 * @param {Session} session
 */
function placedGrips(entry, outline, session) {
  const { list, body } = entry;
  const [{ at = [0, 0], angle = 0 }, unit] = [body, isShape(entry) ? session.unit : 1];
  const local = outline.map((point) => turned(minus(point, at), -angle));
  const [least, most] = extent(local.length ? local : box([-2, -2], [2, 2]));
  /** The keys that give its size, which for a trigger are those of its volume. */
  const form = body.volume ?? body;
  const isRound = "radius" in form && !form.path;
  const isCentred = isRound || ("size" in form && !form.path);
  const pivot = isCentred ? at : plus(at, turned(middle(least, most), angle));
  const [halfX, halfZ] = minus(most, least).map((side) =>
    Math.max(isShape(entry) ? 1 : 0.05, side / 2),
  );
  const [arm, corner] = [
    [0, -halfZ - 3 * unit],
    [halfX, isRound ? 0 : halfZ],
  ];
  const reach = (/** @type {Point} */ offset) => plus(pivot, turned(offset, angle));
  const sized = (/** @type {object} */ keys) =>
    body.volume ? { volume: { ...form, ...keys } } : keys;

  /** @type {Grip["keys"]} */
  const turn = (way) => {
    const [start, step] = [turned(arm, angle), session.snap ? SNAPPED_TURN : 1];
    const by =
      Math.round((angle + angleOf(plus(start, way)) - angleOf(start)) / step) * step - angle;
    const moved = plus(pivot, turned(minus(at, pivot), by));
    return { angle: tidy(((angle + by + 900) % 360) - 180), at: moved.map(tidy) };
  };
  /** @type {Grip["keys"]} */
  const resize = (way) => {
    const to = plus(corner, turned(way, -angle));
    const factor = Math.max(0.05, distance(to, [0, 0]) / distance(corner, [0, 0]));
    const grown = (/** @type {number | number[]} */ size) =>
      Array.isArray(size) ? size.map((side) => tidy(side * factor)) : tidy(size * factor);
    if (isRound) return sized({ radius: grown(form.radius) });
    if (isCentred) {
      /** @type {(old: number, axis: number) => number} */
      const side = (old, axis) => Math.max(0.1 * unit, tidy((old * to[axis]) / corner[axis]));
      return sized({
        size: form.size.with(0, side(form.size[0], 0)).with(-1, side(form.size.at(-1), 1)),
      });
    }
    return { scale: grown(body.scale ?? 1), at: plus(pivot, minus(at, pivot), factor).map(tidy) };
  };
  const top = list === "solids" || body.volume ? topOf(form) : undefined;
  /** @type {Grip["keys"]} */
  const lengthen = (_, rise) => {
    const height = Math.max(0.1, tidy((top ?? 0) + rise));
    return sized("height" in form ? { height } : { size: form.size.with(1, height) });
  };
  const heightKey = isShape(entry) ? "height" : "y";
  const height = list === "solids" ? elevationOfSolid(body) : body[heightKey];
  /** @type {Grip["keys"]} */
  const raise = (_, rise) => ({ [heightKey]: dragged(height, rise) });

  // Without a height of its own, a route or a building follows the ground.
  const followsGround = (body.path && !body.heights) || list === "buildings" || list === "objects";
  const isOnGround = followsGround && height === undefined;
  const isResizable = isShape(entry) || list === "objects" || isCentred;
  /** @type {(Grip | false)[]} */
  const grips = [
    {
      name: "Move",
      at: pivot,
      snapped: at,
      isOnGround,
      keys: (way) => ({ at: plus(at, way).map(tidy) }),
    },
    { name: "Turn", at: reach(arm), keys: turn },
    !isOnGround && { name: "Raise", at: pivot, keys: raise },
    isResizable && { name: "Resize", at: reach(corner), keys: resize },
    top !== undefined && { name: "Top", at: reach([-halfX, 0]), lift: top, keys: lengthen },
  ];
  return grips.filter((grip) => grip !== false);
}
