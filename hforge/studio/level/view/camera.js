// A camera that orbits a point. Pixels count from the view's top left corner.

import { distance, extent, middle, minus, plus } from "../plane.js";

/** @typedef {number[]} Vector */

/** The tangent of half the view's height, and the same for a player. */
const [HALF_VIEW, PLAYER_HALF_VIEW] = [0.36, 0.65];
/** How far a player's target is, which sets the near plane, and the metres round it that have shadows. */
const [PLAYER_DISTANCE, PLAYER_REACH] = [3, 45];

/** @type {(a: Vector, b: Vector) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

/**
 * The ways to the right, up and back for a viewer, in radians from the south and above level.
 * @param {number} yaw
 * @param {number} pitch
 */
export function axesOf(yaw, pitch) {
  const [sin, cos, rise, run] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
  return [
    [cos, 0, -sin],
    [-sin * rise, run, -cos * rise],
    [sin * run, rise, cos * run],
  ];
}

/**
 * From the world into the space of a viewer.
 * @param {Vector[]} axes
 * @param {Vector} eye
 */
export function viewMatrix(axes, eye) {
  const columns = [0, 1, 2].flatMap((column) => [...axes.map((axis) => axis[column]), 0]);
  return new DOMMatrix([...columns, ...axes.map((axis) => -dot(axis, eye)), 1]);
}

export class Camera {
  target = [0, 0, 0];
  yaw = 0.35;
  pitch = 0.75;
  distance = 40;
  size = [1, 1];
  isFirstPerson = false;
  /** The greatest distance that it zooms out to. */
  #farthest = Infinity;

  get axes() {
    return axesOf(this.yaw, this.pitch);
  }

  get eye() {
    return plus(this.target, this.axes[2], this.distance);
  }

  /** The pixels that a metre covers from a metre away. */
  get #focal() {
    return this.size[1] / 2 / (this.isFirstPerson ? PLAYER_HALF_VIEW : HALF_VIEW);
  }

  /** The metres round the target that matter. */
  get reach() {
    return this.isFirstPerson ? PLAYER_REACH : 0.9 * this.distance;
  }

  /** @param {Vector} eye */
  standAt(eye) {
    this.distance = PLAYER_DISTANCE;
    this.target = plus(eye, this.axes[2], -this.distance);
  }

  /** From the world into clip space, with no far plane. */
  get matrix() {
    const [x, y] = this.size.map((side) => (2 * this.#focal) / side);
    const near = this.distance / 30;
    const lens = new DOMMatrix([x, 0, 0, 0, 0, y, 0, 0, 0, 0, -1, -1, 0, 0, -2 * near, 0]);
    return lens.multiply(viewMatrix(this.axes, this.eye));
  }

  /** @param {Vector} pixel */
  ray(pixel) {
    const [right, up, back] = this.axes;
    const [x, y] = plus(pixel, this.size, -0.5).map((offset) => offset / this.#focal);
    return { origin: this.eye, direction: minus(plus(plus([0, 0, 0], right, x), up, -y), back) };
  }

  /**
   * The pixel of a point, unless that is behind the camera.
   * @param {Vector} point
   */
  project(point) {
    const way = minus(point, this.eye);
    const [x, y, z] = this.axes.map((axis) => dot(axis, way));
    return z < 0 ? plus(middle([0, 0], this.size), [-x, y], this.#focal / z) : undefined;
  }

  /** @param {Vector} point */
  metresPerPixel(point) {
    return distance(point, this.eye) / this.#focal;
  }

  /** @param {Vector} pixels */
  orbit([x, y]) {
    this.yaw -= x / 180;
    this.pitch = clamp(this.pitch + y / 180, 0.03, Math.PI / 2);
  }

  /**
   * Slides over the ground.
   * @param {Vector} pixels
   */
  pan([x, y]) {
    const [right, , back] = axesOf(this.yaw, 0);
    const metres = this.metresPerPixel(this.target);
    const ahead = (y * metres) / Math.max(0.3, Math.sin(this.pitch));
    this.target = plus(plus(this.target, right, -x * metres), back, -ahead);
  }

  /**
   * @param {number} factor
   * @param {Vector} [towards] An `[x, z]` that stays under the pointer.
   */
  zoom(factor, towards) {
    const before = this.distance;
    this.distance = clamp(before * factor, 1, Math.max(before, this.#farthest));
    const fixed = towards ? [towards[0], this.target[1], towards[1]] : this.target;
    this.target = plus(fixed, minus(this.target, fixed), this.distance / before);
  }

  /**
   * Takes another target on the line of sight, unless that is at the lens or far beyond the last.
   * @param {Vector} point
   */
  refocus(point) {
    const far = distance(point, this.eye);
    if (far > 1 && far < 3 * this.distance) [this.target, this.distance] = [point, far];
  }

  /** @param {Vector[]} points Round the whole level, which then never shrinks out of sight. */
  fitTo(points) {
    const [least, most] = extent(points);
    this.#farthest = Math.max(500, 10 * distance(least, most));
  }

  /** @param {Vector[]} points */
  frame(points) {
    const [least, most] = extent(points);
    this.target = middle(least, most);
    this.distance = Math.max(24, (0.55 * distance(least, most)) / HALF_VIEW);
  }
}
