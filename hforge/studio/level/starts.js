// First values for whatever is added without a drag. They go by the names of keys, so a new kind of
// item needs no code here.

import { blank, resolve, valueAt } from "../ui/schema.js";
import { choicesFor } from "./choices.js";
import { schemaOf } from "./entries.js";
import { flat, plus, tidy } from "./plane.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("../ui/schema.js").Schema} Schema */
/** @typedef {import("../ui/problems.js").Path} Path */

const LINE = [
  [-2, 0],
  [2, 0],
];
const SQUARE = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];
const STANDING = { height: 4, skirt: 4, relative: true };

/** @type {Record<string, object>} What a kind needs in order to show, besides what its schema requires. */
const EXTRAS = {
  circle: STANDING,
  rect: STANDING,
  polygon: STANDING,
  heightmap: { resample: "smooth" },
  plan: { rows: "###\n###\n" },
  buildings: { plan: "##\n##\n", style: "timber" },
  scatter: { model: "pine", density: 0.005 },
  sweep: { size: [0.5, 1.5], path: LINE.map(([x, z]) => [4 * x, 0, z]), y: { ground: 0 } },
  cave: { y: { ground: 0 } },
};
/** These would wipe out the land if they acted everywhere. */
const LOCAL_KINDS = ["hole", "flatten", "stamp", "paint"];

/**
 * A value for the key at `path` that lies in the middle of the view, or nothing if any will do.
 * @param {Session} session
 * @param {Path} path
 * @param {Schema} schema
 * @returns {unknown}
 */
export function suggestion(session, path, schema) {
  const [key, parent] = path.filter((step) => typeof step === "string").toReversed();
  const [size, focus] = [4 * session.unit, session.focus().map(Math.round)];
  if (path.includes("props")) return undefined;
  if (parent === "colors") return "808080";
  if (path.length === 2 && path[0] === "materials") return { color: "808080" };
  if (schema.type === "string") return choicesFor(session, path)?.[0];
  if (schema.type === "number" && typeof path.at(-1) === "string")
    return { by: 1, distance: 2, size: 5 * size }[key] ?? size;

  /** @type {(points: number[][], middle?: number[]) => number[][]} */
  const round = (points, middle = [0, 0]) => points.map((way) => plus(middle, way, size).map(tidy));
  const inSpace = (/** @type {number[]} */ [x, z], y = 0) => [x, y, z];
  const point = resolve(session.schema, schema.items ?? {});
  const end = LINE[Number(key === "to")];
  if (point.type === "integer") return { from: [0, 0], to: [3, 0] }[key];
  if (key === "volume") return { size: [4, 3, 4] };
  if (key === "along") return { path: round(LINE, flat(focus)) };
  if (typeof path.at(-1) === "number" || schema.type !== "array") return undefined;

  if (key === "at" && parent === "chambers")
    return valueAt(session.file.content, path.slice(0, -3))?.path.at(-1);
  if (key === "at") return schema.maxItems === 2 ? flat(focus) : undefined;
  if (key === "size") return Array(schema.maxItems).fill(size);
  if (key === "range") return [0, 2 * size];
  if (key === "bounds") return round([SQUARE[0], SQUARE[2]], flat(focus)).flat();
  if (key === "from" || key === "to")
    return inSpace(round([end], flat(focus))[0], focus[1] + end[0]);
  if (key === "corners" || key === "profile") return round(SQUARE);
  if (key === "polygon") return round(SQUARE, flat(focus));
  if (key === "path" && point.items.type === "integer")
    return [
      [0, 0],
      [3, 0],
    ];
  if (key === "path" && point.minItems === 3) return round(LINE).map((one) => inSpace(one));
  // A road's points count from its own place.
  if (key === "path") return round(LINE, ["road", "river"].includes(parent) ? [0, 0] : flat(focus));
  if (key === "maps") return [blank(session.schema, point, [...path, 0], session.suggest)];
  if (key === "materials" && parent === "maps") return choicesFor(session, path)?.slice(0, 1);
}

/**
 * The keys of a new item.
 * @param {Session} session
 * @param {{list: string, kind: string}} item
 */
export function starter(session, { list, kind }) {
  const schema = resolve(session.schema, schemaOf(session.schema, { list, kind }));
  const keys = { ...blank(session.schema, schema, [list, kind], session.suggest) };
  const at = flat(session.focus().map(Math.round));
  if (list === "floor") return { ...keys, ...(kind === "plan" && EXTRAS.plan) };
  if (list === "floors") return { at, y: { ground: 0.1 } };
  if (list === "connectors") {
    const [lower, upper = lower] = session.layers.map(({ id }) => id);
    return { from: { layer: lower, cell: [0, 0] }, to: { layer: upper, cell: [6, 0] } };
  }
  // An image covers the terrain unless it is given a place.
  const isPlaced = "at" in schema.properties && !("resample" in schema.properties);
  const area = { circle: { at, radius: 8 * session.unit } };
  return {
    ...keys,
    ...(isPlaced && { at }),
    ...(LOCAL_KINDS.includes(kind) && { area }),
    ...EXTRAS[kind],
  };
}
