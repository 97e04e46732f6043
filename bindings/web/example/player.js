// A player who is kept to the navigation mesh, and so needs no physics.

/** @import { Level } from "heightforge" */

import * as THREE from "three";

const EYE_HEIGHT = 1.7;
const SPEED = 5;
/** The radians that a pixel of dragging turns the view. */
const TURN = 0.004;
/** A press that moves fewer pixels than this is a click. */
const CLICK = 4;

export class Player {
  /** @type {Set<string>} */
  #keys = new Set();

  /**
   * @param {Level} level
   * @param {THREE.Camera} camera
   * @param {THREE.Vector3} feet
   * @param {THREE.Vector3} facing
   */
  constructor(level, camera, feet, facing) {
    this.level = level;
    this.camera = camera;
    this.feet = feet;
    camera.rotation.order = "YXZ";
    camera.position.copy(feet).y += EYE_HEIGHT;
    camera.lookAt(facing);
  }

  /**
   * @param {HTMLElement} canvas
   * @param {(ray: THREE.Ray) => void} onClick
   */
  steerBy(canvas, onClick) {
    const { rotation } = this.camera;
    let dragged = 0;
    addEventListener("keydown", ({ code }) => this.#keys.add(code));
    addEventListener("keyup", ({ code }) => this.#keys.delete(code));
    addEventListener("blur", () => this.#keys.clear());
    canvas.addEventListener("pointerdown", () => (dragged = 0));
    canvas.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
      if (!buttons) return;
      dragged += Math.hypot(movementX, movementY);
      rotation.y -= TURN * movementX;
      rotation.x = THREE.MathUtils.clamp(rotation.x - TURN * movementY, -1.5, 1.5);
    });
    canvas.addEventListener("click", ({ clientX, clientY }) => {
      const caster = new THREE.Raycaster();
      const at = new THREE.Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight);
      caster.setFromCamera(at, this.camera);
      if (dragged < CLICK) onClick(caster.ray);
    });
  }

  /** @param {number} seconds */
  walk(seconds) {
    const held = (/** @type {string} */ code) => Number(this.#keys.has(code));
    const step = new THREE.Vector3(held("KeyD") - held("KeyA"), 0, held("KeyS") - held("KeyW"));
    step
      .setLength(SPEED * seconds)
      .applyAxisAngle(THREE.Object3D.DEFAULT_UP, this.camera.rotation.y);
    const place = this.level.nearestWalkable(step.add(this.feet));
    if (place) this.feet.fromArray(place);
    // The eyes follow a step smoothly.
    const { position } = this.camera;
    const height = THREE.MathUtils.damp(position.y, this.feet.y + EYE_HEIGHT, 14, seconds);
    position.copy(this.feet).setY(height);
  }
}
