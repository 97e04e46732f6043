// An agent who goes to and fro between two places, by the cheapest way that there is.

/** @import { Level } from "heightforge" */

import * as THREE from "three";

const SPEED = 3;
/** The metres between the dots that show the way. */
const DOT_STEP = 0.8;
const MOST_DOTS = 1000;

export class Courier {
  report = "";
  body = new THREE.Mesh(
    new THREE.CapsuleGeometry(0.3, 1.2).translate(0, 0.9, 0),
    new THREE.MeshStandardMaterial({ color: "orangered" }),
  );
  trail = new THREE.InstancedMesh(
    new THREE.SphereGeometry(0.08, 8, 6).translate(0, 0.2, 0),
    new THREE.MeshBasicMaterial({ color: "gold" }),
    MOST_DOTS,
  );
  /** @type {THREE.Vector3[]} The points of the way that are still ahead. */
  #way = [];

  /**
   * @param {Level} level
   * @param {THREE.Vector3} home
   * @param {THREE.Vector3} goal
   */
  constructor(level, home, goal) {
    this.level = level;
    this.ends = [goal, home];
    this.body.position.copy(home);
    this.body.castShadow = true;
    this.trail.frustumCulled = false;
    this.plan();
    // It starts in sight of the player.
    this.#way.splice(0, 8).forEach((point) => this.body.position.copy(point));
  }

  plan() {
    const [start, ...corners] = this.level.findPath(this.body.position, this.ends[0]);
    const at = new THREE.Vector3().fromArray(start ?? this.body.position.toArray());
    this.#way = [];
    // Corners can be far apart, so the points between them are put on the ground one by one.
    for (const [x, , z] of corners) {
      for (let left = Math.hypot(x - at.x, z - at.z); left > 0; left -= DOT_STEP) {
        at.lerp(new THREE.Vector3(x, at.y, z), Math.min(1, DOT_STEP / left));
        this.#way.push(at.fromArray(this.level.nearestWalkable(at) ?? at.toArray()).clone());
      }
    }
    const dots = this.#way.slice(0, MOST_DOTS);
    dots.forEach((point, index) =>
      this.trail.setMatrixAt(index, new THREE.Matrix4().setPosition(point)),
    );
    this.trail.count = dots.length;
    this.trail.instanceMatrix.needsUpdate = true;
    this.report = start
      ? `The courier's way has ${corners.length} legs.`
      : "The courier has no way through.";
  }

  /** @param {number} seconds */
  walk(seconds) {
    const [next] = this.#way;
    if (!next) return;
    const { position } = this.body;
    position.add(
      next
        .clone()
        .sub(position)
        .clampLength(0, SPEED * seconds),
    );
    if (position.distanceTo(next) > 0.01) return;
    this.#way.shift();
    if (this.#way.length) return;
    this.ends.reverse();
    this.plan();
  }
}
