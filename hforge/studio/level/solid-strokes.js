// What a drag with each tool for solids, outlines and rows does.

import { distance, middle, minus, tidy } from "./plane.js";
import { spanning, tracing } from "./strokes.js";

/** @typedef {import("./strokes.js").Stroke} Stroke */
/** @typedef {import("./plane.js").Point} Point */

/** The metres of a block that is made with a click, and the height that one starts with. */
const [USUAL_SIDE, USUAL_HEIGHT] = [4, 3];
/** A shorter drag than this is a click. */
const CLICK = 0.3;

/** @type {(from: Point, to: Point) => {at: Point, size: number[]}} From corner to corner. */
function spanOf(from, to) {
  const isClick = distance(from, to) < CLICK;
  const [width, depth] = minus(to, from).map((side) =>
    isClick ? USUAL_SIDE : Math.max(0.2, tidy(Math.abs(side))),
  );
  return { at: middle(from, to).map(tidy), size: [width, USUAL_HEIGHT, depth] };
}

export const block = spanning((from, to) => spanOf(from.at, to.at));

export const volume = spanning((from, to) => {
  const { at, size } = spanOf(from.at, to.at);
  return { at, layer: from.layer ?? undefined, volume: { size } };
});

export const round = spanning(({ at }, to) => {
  const radius = distance(at, to.at);
  return { at: at.map(tidy), radius: radius < CLICK ? USUAL_SIDE / 2 : tidy(radius) };
});

/** The first corner is its place, so that it stands on the ground there. */
export const outline = tracing(
  ({ session }) => 3 * session.unit,
  (points) => {
    const [at, corners] = [
      points[0].map(tidy),
      points.map((point) => minus(point, points[0]).map(tidy)),
    ];
    return corners.length > 2 ? { at, corners } : undefined;
  },
);

/** A wall keeps its corners, and a row curves. */
export const alongPath = tracing(
  () => 5,
  (points, { target }) => {
    const along = {
      path: points.map((point) => point.map(tidy)),
      smooth: target.list === "objects",
    };
    return points.length > 1 ? { along } : undefined;
  },
);

/** It keeps to the height at which the drag starts, and so leads into a hill. */
export const cave = tracing(
  ({ settings }) => 3 * (settings.radius ?? 2),
  (points, { settings }) => {
    const path = points
      .map((point) => minus(point, points[0]).map(tidy))
      .map(([x, z]) => [x, 0, z]);
    const y = { ground: settings.floor ?? 0 };
    return path.length > 1 ? { at: points[0].map(tidy), y, path } : undefined;
  },
);
