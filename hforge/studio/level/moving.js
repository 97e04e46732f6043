// Where any kind of item is, and the keys that move it.

import { resolve } from "../ui/schema.js";
import { schemaOf } from "./entries.js";
import { flat, centreOfBox, minus, plus, tidy, turned } from "./plane.js";

/** @typedef {import("./plane.js").Point} Point */
/** @typedef {{list: string, kind: string, body: any}} Item */

/**
 * The point of an item that follows the pointer, if it has a place in metres.
 * @param {Item} item
 * @returns {Point | undefined}
 */
export function anchorOf({ list, kind, body }) {
  if (list === "floor" || list === "connectors") return undefined;
  if (kind === "group") return body.edits?.map(itemOfEdit).map(anchorOf).find(Boolean);
  if (kind === "ramp") return flat(body.from);
  const { bounds, circle, polygon } = body.area ?? {};
  const corners = bounds ? [bounds.slice(0, 2), bounds.slice(2)] : polygon;
  const [first] = body.along?.path ?? body.path ?? [];
  if (first) return plus(body.at ?? [0, 0], list === "solids" && body.path ? flat(first) : first);
  if (corners) return centreOfBox(corners);
  const isPlaced =
    !body.along &&
    (["circle", "rect", "polygon"].includes(kind) || !["terrain", "scatter"].includes(list));
  return circle?.at ?? body.at ?? (isPlaced ? [0, 0] : undefined);
}

/**
 * The middle of some items, which takes in the whole of each path.
 * @param {Item[]} items
 */
export function middleOf(items) {
  const points = items.flatMap((item) => {
    const [{ path, along, angle = 0 }, anchor] = [item.body, anchorOf(item)];
    /** @type {Point[]} */
    const line = along?.path ?? (item.list === "solids" ? path?.map(flat) : path) ?? [[0, 0]];
    return anchor
      ? line.map((point) => plus(anchor, turned(minus(point, line[0]), along ? 0 : angle)))
      : [];
  });
  return points.length ? centreOfBox(points) : undefined;
}

/** @type {(edit: any) => Item} */
const itemOfEdit = (edit) => ({
  list: "terrain",
  kind: Object.keys(edit)[0],
  body: Object.values(edit)[0],
});

/**
 * The keys that change when an item moves. The cells of a floor and the ends of stairs stay.
 * @param {import("../ui/schema.js").Schema} root
 * @param {Item} item
 * @param {Point} way
 * @returns {Record<string, unknown>}
 */
export function movedKeys(root, item, [x, z]) {
  const { list, kind, body } = item;
  if (list === "floor" || list === "connectors") return {};
  const point = (/** @type {Point} */ at) => plus(at, [x, z, 0]).map(tidy);
  const bounds = (/** @type {number[]} */ sides) => plus(sides, [x, z, x, z]).map(tidy);
  const inSpace = (/** @type {number[]} */ at) => plus(at, [x, 0, z]).map(tidy);
  /** @type {Record<string, (value: any) => unknown>} */
  const areas = {
    bounds,
    circle: (keys) => ({ ...keys, at: point(keys.at) }),
    polygon: (corners) => corners.map(point),
    mask: (keys) => ({ ...keys, bounds: bounds(keys.bounds) }),
  };
  const area = (/** @type {object} */ old) =>
    Object.fromEntries(Object.entries(old).map(([form, keys]) => [form, areas[form](keys)]));
  const edit = (/** @type {any} */ old) => {
    const inner = itemOfEdit(old);
    return { [inner.kind]: { ...inner.body, ...movedKeys(root, inner, [x, z]) } };
  };

  // The points of an item that has a place of its own count from that.
  const hasPlace = "at" in resolve(root, schemaOf(root, item)).properties;
  const at = body.at ?? (hasPlace && !body.along && anchorOf(item) && [0, 0]);
  const keys = {
    at: at && point(at),
    y: body.y?.at && { ...body.y, at: point(body.y.at) },
    along: body.along?.path && { ...body.along, path: body.along.path.map(point) },
    path: !hasPlace && body.path?.map(point),
    area: body.area && area(body.area),
    exclude: body.exclude?.map(area),
    bounds: kind === "rivers" && body.bounds && bounds(body.bounds),
    from: kind === "ramp" && inSpace(body.from),
    to: kind === "ramp" && inSpace(body.to),
    edits: kind === "group" && body.edits?.map(edit),
  };
  return Object.fromEntries(Object.entries(keys).filter(([, value]) => value));
}
