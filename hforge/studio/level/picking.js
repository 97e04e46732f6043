// Finds the item that a click is on.

import { keyOf } from "./entries.js";
import { distance, flat } from "./plane.js";

/** @typedef {import("./session.js").Session} Session */

/** How near to an object's foot a click selects it, in pixels. */
const OBJECT_REACH = 18;
/** That of a brush which gives none. */
const USUAL_RADIUS = 8;

/**
 * @param {Session} session
 * @param {import("./viewport.js").Viewport} viewport
 * @param {PointerEvent} event
 * @returns {Promise<{key: string, point?: number[], instance?: import("./session.js").Instance}>}
 */
export async function pick(session, viewport, event) {
  const marked = objectAt(session, viewport, [event.offsetX, event.offsetY]);
  const { item, point, instance } = await session.file.ask("pick", viewport.ray(event));
  if (marked) return { key: marked.key, point };
  const key =
    (item && keyOfPicked(session, item[0], item[1])) || (point && strokeAt(session, flat(point)));
  return {
    key: key || "",
    point,
    instance: key === keyOf("scatter", item?.[1]) ? instance : undefined,
  };
}

/**
 * A marker has no model to click, so the foot of an object counts.
 * @param {Session} session
 * @param {import("./viewport.js").Viewport} viewport
 * @param {number[]} pixel
 */
function objectAt({ entries, scene }, { camera }, pixel) {
  return entries.find(({ id, list }) => {
    const place = list === "objects" && scene.items.get(`object ${id}`)?.origin;
    const seen = place && camera.project(place);
    return seen && distance(seen, pixel) < OBJECT_REACH;
  });
}

/**
 * A bridge stands for its road, a pad for its building, one of a row for the row, and what is in an included
 * level for the include.
 * @param {Session} session
 * @param {string} list
 * @param {string} id
 */
function keyOfPicked({ entries }, list, id) {
  const end = (/** @type {any} */ { layer, cell }) => `${layer}:${cell}`;
  if (list === "connectors") {
    const isMeant = (/** @type {any} */ { from, to }) =>
      id.includes(end(from)) && id.includes(end(to));
    return entries.find((entry) => entry.list === list && isMeant(entry.body))?.key;
  }
  const keys = [
    keyOf(list, id),
    keyOf(list, id.replace(/:\d+$/, "")),
    keyOf("terrain", id),
    keyOf("buildings", id.replace(/^pad:/, "")),
    keyOf("include", id.replace(/^pad:/, "").split("/")[0]),
  ];
  return keys.find((key) => entries.some((entry) => entry.key === key));
}

/**
 * The key of the latest stroke whose brush has passed over a point.
 * @param {Session} session
 * @param {number[]} point
 */
function strokeAt({ entries }, point) {
  const covers = (/** @type {any} */ { path, brush, enabled }) =>
    enabled !== false &&
    path?.some(
      (/** @type {number[]} */ at) => distance(point, at) < (brush?.radius ?? USUAL_RADIUS),
    );
  const isStroke = (/** @type {import("./entries.js").Entry} */ { list, body }) =>
    list === "terrain" && !("width" in body);
  return entries.findLast((entry) => isStroke(entry) && covers(entry.body))?.key;
}
