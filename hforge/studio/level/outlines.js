// Where an item's lines and grips are in space.

import { heightOfLayer } from "./elevation.js";
import { isShape } from "./entries.js";
import { linesOf } from "./grips.js";
import { box } from "./plane.js";
import { elevationOfSolid, solidLines } from "./solids.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("./entries.js").Entry} Entry */

/**
 * @param {Session} session
 * @param {Entry} entry
 */
export function outlineOf(session, entry) {
  const corners = entry.list === "floors" && session.scene.extentOf(`floor:${entry.id}`);
  const lines = corners ? [box(corners[0], corners[1])] : linesOf(entry);
  return inSpace(session, entry, lines, isShape(entry) ? entry.id : undefined);
}

/**
 * The outlines of all triggers, which have no meshes to show them.
 * @param {Session} session
 */
export function volumeLines({ entries, scene }) {
  return entries.flatMap(({ id, body }) => {
    const foot = body.volume && scene.items.get(`object ${id}`)?.origin[1];
    const lines = foot === undefined ? [] : solidLines(body, body.volume);
    return lines.map((line) => line.map(([x, z, lift]) => [x, foot + lift, z]));
  });
}

/**
 * Lays lines at the item's own height, or on the ground if it has none.
 * @param {Session} session
 * @param {Entry} entry
 * @param {number[][][]} lines Each point is an x, a z, and perhaps a height over that.
 * @param {string} [shape] The ID of a shape whose outline is wanted too.
 * @returns {Promise<number[][][]>}
 */
export async function inSpace({ file, scene }, entry, lines, shape) {
  const { list, layer, id, body } = entry;
  const elevation = list === "solids" && !body.along ? elevationOfSolid(body) : undefined;
  const measuredAt = (typeof elevation === "object" && elevation.at) || body.at || [0, 0];
  const flatLines = [[measuredAt], ...lines].map((line) => line.map(([x, z]) => [x, z]));
  /** @type {{lines: number[][][]}} */
  const reply = await file.ask("outline", { shape, layer, lines: flatLines });
  const [[[, ground]], ...laid] = reply.lines;

  let own = typeof elevation === "object" ? ground + elevation.ground : elevation;
  if (list === "floors") own = heightOfLayer(scene, entry);
  if (list === "objects") own = scene.items.get(`object ${id}`)?.origin[1];
  return laid.map((line, index) =>
    line.map((point, at) => point.with(1, (own ?? point[1]) + (lines[index]?.[at][2] ?? 0))),
  );
}
