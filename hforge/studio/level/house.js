// Paints a building's plan, one square at a time.

import { changeTo, insertion, setting } from "./entries.js";
import { box, distance, extent, minus, plus, tidy, turned } from "./plane.js";

/** @typedef {import("./plane.js").Point} Point */

/** The side of a square, unless a house gives its own `grid`. */
const SQUARE = 3;

/**
 * @param {{at?: Point, angle?: number, grid?: number}} house
 * @param {Point} point
 */
function squareAt({ at = [0, 0], angle = 0, grid = SQUARE }, point) {
  return turned(minus(point, at), -angle).map((metres) => Math.floor(metres / grid));
}

/**
 * @param {{at?: Point, angle?: number, grid?: number}} house
 * @param {Point} corner In squares.
 */
function placeOf({ at = [0, 0], angle = 0, grid = SQUARE }, corner) {
  return plus(at, turned(corner, angle), grid);
}

/** @param {string} plan */
function squaresOf(plan = "") {
  const marks = plan
    .split("\n")
    .flatMap((row, z) => [...row].map((mark, x) => ({ mark, at: [x, z] })));
  return marks.filter(({ mark }) => /[#\w]/.test(mark));
}

/** @param {ReturnType<typeof squaresOf>} squares */
function planOf(squares) {
  const [, [width, depth]] = extent([[0, 0], ...squares.map(({ at }) => at)]);
  const rows = Array.from({ length: depth + 1 }, () => Array(width + 1).fill("."));
  for (const { at, mark } of squares) rows[at[1]][at[0]] = mark;
  return rows.map((row) => `${row.join("")}\n`).join("");
}

/**
 * The building that has a point in it or just beside it.
 * @param {import("./session.js").Session} session
 * @param {Point} point
 */
function houseNear(session, point) {
  const houses = session.entries.filter(
    ({ list, body }) => list === "buildings" && body.plan && body.enabled !== false,
  );
  const within = (/** @type {number} */ reach) =>
    houses.findLast(({ body }) =>
      squaresOf(body.plan).some(({ at }) => distance(at, squareAt(body, point)) <= reach),
    );
  return within(0) ?? within(1);
}

/**
 * The outline of each square of a building's plan.
 * @param {any} house
 * @param {Point[]} squares
 */
export function planLines(house, squares = squaresOf(house.plan).map(({ at }) => at)) {
  return squares.map((at) => box(at, plus(at, [1, 1])).map((corner) => placeOf(house, corner)));
}

/**
 * The square that a click at a point would paint.
 * @param {import("./session.js").Session} session
 * @param {Point} point
 */
export function houseCursor(session, point) {
  const house = houseNear(session, point)?.body ?? {};
  return planLines(house, [squareAt(house, point)]);
}

/**
 * Paints or clears one square. A plan starts at its first corner, so that moves to make room.
 * @param {any} house
 * @param {Point} square
 * @param {string | undefined} mark
 */
function painted(house, square, mark) {
  const known = squaresOf(house.plan).find(({ at }) => distance(at, square) === 0);
  if (known?.mark === mark) return house;
  const shift = square.map((index) => (mark ? Math.max(0, -index) : 0));
  const shifted = (/** @type {ReturnType<typeof squaresOf>} */ squares) =>
    planOf(squares.map((one) => ({ ...one, at: plus(one.at, shift) })));
  const moved = (/** @type {any} */ part) => ({ ...part, square: plus(part.square, shift) });
  const others = squaresOf(house.plan).filter(({ at }) => distance(at, square) > 0);
  const plan = shifted(mark ? [...others, { at: square, mark }] : others);
  if (!shift.some(Boolean)) return { ...house, plan };
  return {
    ...house,
    at: placeOf(house, minus([0, 0], shift)).map(tidy),
    plan,
    upper: house.upper?.map((/** @type {string} */ plan) => shifted(squaresOf(plan))),
    openings: house.openings?.map(moved),
    stairs: house.stairs?.map(moved),
  };
}

/** @type {import("./strokes.js").Stroke} */
export function paintHouse({ session, target, settings: { room, erase, ...keys } }) {
  /** @type {any} */
  let house;
  /** @type {Point} */
  let last;
  let exists = false;
  return (hits) => {
    if (!house) {
      const near = houseNear(session, (last = hits[0].at));
      [target.id, exists] = [near?.id ?? target.id, Boolean(near)];
      house = near?.body ?? { id: target.id, ...keys, at: placeOf({}, squareAt({}, last)) };
    }
    const before = house;
    const paint = (/** @type {Point} */ point) =>
      (house = painted(house, squareAt(house, point), erase ? undefined : room));
    for (const { at } of hits) {
      // One axis at a time, so that squares always share a side.
      const steps = Math.ceil(distance(last, at)) || 1;
      const [x, z] = turned(minus(at, last), -(house.angle ?? 0));
      const halves = [turned([x, 0], house.angle ?? 0), turned([0, z], house.angle ?? 0)];
      for (let half = 0; half < 2 * steps; half++) {
        paint((last = plus(last, halves[half % 2], 1 / steps)));
      }
    }
    const [existed, isEmpty] = [exists, !squaresOf(house.plan).length];
    exists = !isEmpty;
    if (isEmpty) return existed ? changeTo(target, { remove: { id: target.id } }) : undefined;
    if (!existed) return insertion(target, house);
    const differs = (/** @type {[string, unknown]} */ [key, value]) =>
      JSON.stringify(value) !== JSON.stringify(before[key]);
    return setting(target, Object.fromEntries(Object.entries(house).filter(differs)));
  };
}
