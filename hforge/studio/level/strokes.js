// What a drag with each kind of tool does. A stroke turns the pointer's hits into edits.

import { raised } from "./elevation.js";
import { changeTo, freshId, insertion, replacement } from "./entries.js";
import { paintFor } from "./materials.js";
import { distance, flat, middle, minus, tidy } from "./plane.js";

/** @typedef {import("./plane.js").Point} Point */
/** @typedef {{point: Point, at: Point, layer: string | null, pressure?: number}} Hit */

/**
 * @typedef {object} Drag
 * @property {import("./session.js").Session} session
 * @property {{list: string, kind: string, layer?: string, id: string}} target The item that it makes.
 * @property {any} settings The tool's.
 * @property {any} brush
 */

/** @typedef {(drag: Drag) => (hits: Hit[]) => unknown} Stroke */

/** The keys that a new storey takes from the one below, so that their cells and walls line up. */
const STOREY_KEYS = `at angle cell floor_thickness wall_height wall_thickness material
  wall_material`.split(/\s+/);
const USUAL_WALL_HEIGHT = 3;
/** The metres between the top of a cellar's walls and the layer over it, which hold its ceiling and some earth. */
const CELLAR_COVER = 0.7;

/**
 * Inserts the stroke's item, after whatever it takes for the terrain to have its material.
 * @param {Drag} drag
 * @param {any} body It gets the name that the level has for that.
 */
function firstEdit({ session, target }, body) {
  if (target.list !== "terrain") return insertion(target, body);
  const { name, edits } = paintFor(session.file.content, body.material);
  body.material = name;
  return { all: [...edits, insertion(target, body)] };
}

/**
 * An item whose keys follow from where the drag began and where it is now.
 * @param {(from: Hit, to: Hit, unit: number) => object | undefined} keysOf
 * @returns {Stroke}
 */
export function spanning(keysOf) {
  return (drag) => {
    const { target, settings, session } = drag;
    const body = { id: target.id, ...settings };
    /** @type {Hit} */
    let first;
    let made = "";
    return (hits) => {
      const onGrid = (/** @type {Hit} */ hit) =>
        target.layer ? hit : { ...hit, at: session.snapped(hit.at) };
      first ??= onGrid(hits[0]);
      const [keys, before] = [keysOf(first, onGrid(hits[hits.length - 1]), session.unit), made];
      if (!keys || (made = JSON.stringify(keys)) === before) return undefined;
      Object.assign(body, keys);
      return before ? replacement(target, body) : firstEdit(drag, body);
    };
  };
}

/**
 * A shape ends at the terrain's edge, however far beyond it the pointer goes.
 * @param {Stroke} stroke
 * @returns {Stroke}
 */
function onTerrain(stroke) {
  return (drag) => {
    const follow = stroke(drag);
    const kept = (/** @type {Hit} */ hit) => ({
      ...hit,
      at: drag.session.scene.ground?.nearest(hit.at) ?? hit.at,
    });
    return (hits) => follow(hits.map(kept));
  };
}

/** @type {Stroke} A brush's path, which only ever grows. */
export function brushing(drag) {
  const { target, settings, brush } = drag;
  const isCells = target.list === "floor";
  const least = isCells ? 1 : brush.radius / 16;
  /** @type {Point | undefined} */
  let last;
  return (hits) => {
    const isNew = !last;
    const points = hits.flatMap(({ at, pressure }) => {
      if (last && distance(last, at) < least) return [];
      last = at;
      return [(isCells || pressure === undefined ? at : [...at, pressure]).map(tidy)];
    });
    if (!isNew) return points.length > 0 && changeTo(target, { extend: { id: target.id, points } });
    return firstEdit(drag, {
      id: target.id,
      ...settings,
      path: points,
      ...(isCells ? brush : { brush }),
    });
  };
}

/** @type {Stroke} Erasing takes off every material, by painting what unpainted ground has. */
export function painting(drag) {
  const { erase, ...settings } = drag.settings;
  if (!erase) return brushing({ ...drag, settings });
  const material = drag.session.file.content.terrain.materials?.[0];
  drag.target.id = freshId("unpaint");
  return material ? brushing({ ...drag, settings: { ...settings, material } }) : () => undefined;
}

/** @type {Stroke} Strokes are one planting. Erasing takes away every model inside the cursor. */
export function scattering(drag) {
  const { erase, ...settings } = drag.settings;
  if (!erase) return brushing({ ...drag, settings: { ...settings, merge: true } });
  drag.target.id = freshId("clearing");
  const brush = { ...drag.brush, falloff: 0, curve: undefined };
  return brushing({ ...drag, settings: { model: "any", clear: true }, brush });
}

/** A click makes one of a handy size. */
export const hill = onTerrain(
  spanning(({ at }, to, unit) => ({
    at: at.map(tidy),
    radius: tidy(distance(at, to.at) > unit / 2 ? distance(at, to.at) / 2 : 4 * unit),
    relative: true,
  })),
);

export const plateau = onTerrain(
  spanning(({ at }, to, unit) => ({
    at: middle(at, to.at).map(tidy),
    size: minus(to.at, at).map((side) => tidy(Math.max(2 * unit, Math.abs(side)))),
    relative: true,
  })),
);

export const object = spanning((_, { at, layer }) => ({
  at: at.map(tidy),
  layer: layer ?? undefined,
}));

export const cellSpan = spanning((from, to) => ({ from: from.at, to: to.at }));

export const bucket = spanning(({ at }) => ({ at }));

/** It keeps to the grid line that the drag is nearer to. */
export const gridLine = spanning(({ at: from }, { at }) => {
  const [across, down] = minus(at, from).map(Math.abs);
  const to = across >= down ? [at[0], from[1]] : [from[0], at[1]];
  return across + down ? { from, to } : undefined;
});

/**
 * An item with a point every so often along the drag, and one at the pointer.
 * @param {(drag: Drag) => number} gapOf
 * @param {(points: Point[], drag: Drag) => object | undefined} keysOf
 * @returns {Stroke}
 */
export function tracing(gapOf, keysOf) {
  return (drag) => {
    const [{ session }, gap] = [drag, gapOf(drag)];
    /** @type {Point[]} */
    const fixed = [];
    const follow = spanning((_, { at }) => {
      const isApart = distance(at, fixed[fixed.length - 1]) > gap / 3;
      return keysOf([...fixed, ...(isApart ? [at] : [])], drag);
    })(drag);
    let wasOutside = false;
    return (hits) => {
      // It ends where the pointer leaves the terrain, and does not run along the edge.
      const kept = hits.flatMap((hit) => {
        const at = session.scene.ground?.nearest(hit.at) ?? hit.at;
        const isOutside = distance(at, hit.at) > 0;
        if (isOutside && wasOutside && fixed.length === 1) fixed[0] = at;
        const isSkipped = isOutside && wasOutside;
        wasOutside = isOutside;
        return isSkipped ? [] : [{ ...hit, at }];
      });
      for (const { at } of kept) {
        if (!fixed.length || distance(at, fixed[fixed.length - 1]) >= gap)
          fixed.push(session.snapped(at));
      }
      return kept.length > 0 && follow(kept);
    };
  };
}

/** A road or a river. */
export const route = tracing(
  ({ session, settings }) => Math.max(8 * session.unit, 2.5 * settings.width),
  (points) => (points.length > 1 ? { path: points.map((point) => point.map(tidy)) } : undefined),
);

/** From a cell of the active layer, to one of the next floor that is over it there. */
export const stairs = spanning((from, to) => {
  const isApart = from.layer !== to.layer && distance(flat(from.point), flat(to.point)) > 1.5;
  const ends = { from: { layer: from.layer, cell: from.at }, to: { layer: to.layer, cell: to.at } };
  return isApart ? ends : undefined;
});

/**
 * @param {string} id
 * @param {object} keys
 */
function layerCalled(id, keys) {
  return { id, edit: insertion({ list: "floors", kind: "floors" }, { id, ...keys }) };
}

/**
 * A layer for a level that has none to paint on.
 * @param {import("./session.js").Session} session
 * @param {number} y
 */
export function groundLayer(session, y) {
  return layerCalled(session.layers.length ? freshId("ground") : "ground", { y: tidy(y) });
}

/**
 * A layer over or under another. One under it is a cellar, and so has a ceiling and walls that reach that.
 * @param {any} other A layer's keys.
 * @param {boolean} isAbove
 */
export function storeyBeside(other, isAbove) {
  const shared = Object.fromEntries(STOREY_KEYS.map((key) => [key, other[key]]));
  const height = other.wall_height || USUAL_WALL_HEIGHT;
  const own = isAbove
    ? { y: raised(other.y, height) }
    : { y: raised(other.y, -height - CELLAR_COVER), wall_height: height, ceiling: true };
  return layerCalled(freshId("storey"), { ...shared, ...own });
}
