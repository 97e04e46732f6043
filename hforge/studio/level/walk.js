// Walks through the level at a player's height. The server moves the player among the level's colliders.

import { requestDraw } from "../ui/drawing.js";
import { drag, h } from "../ui/dom.js";
import { plus } from "./plane.js";
import { axesOf } from "./view/camera.js";

/** In metres and seconds. */
const [SPEED, JUMP, GRAVITY, FASTEST_FALL] = [4, 4.5, 14, 12];
/** A player who stands is pressed down this fast, which keeps them on a slope. */
const PRESS = 0.3;
/** The radians that a second of an arrow key turns the view, and a pixel of dragging. */
const [KEY_TURN, DRAG_TURN] = [2, 0.004];
/** A slow frame counts as this many seconds at most. */
const LONGEST_FRAME = 0.25;
/** A player who has fallen this long has left the level. */
const LOST_SECONDS = 6;
const EYE_SHARE = 0.93;

export const WALK_HELP =
  "Escape goes back · W A S D walk · Drag or the arrows look · Shift runs · Space jumps";

export class Walk {
  /** Says where the feet are. */
  place = h("output", { "aria-label": "Place", "aria-live": "off" });
  /** @type {Set<string>} */
  #keys = new Set();
  /** @type {AbortController | undefined} While there is a player. */
  #outing;

  /**
   * @param {import("./file.js").LevelFile} file
   * @param {import("./viewport.js").Viewport} viewport
   * @param {AbortSignal} signal
   */
  constructor(file, viewport, signal) {
    this.file = file;
    this.viewport = viewport;
    addEventListener("keyup", ({ code }) => this.#keys.delete(code), { signal });
    addEventListener("blur", () => this.#keys.clear(), { signal });
    signal.addEventListener("abort", () => this.#outing?.abort());
  }

  get isOn() {
    return Boolean(this.#outing);
  }

  /** Drops a player under the pointer, or brings the view back to where it was. */
  async toggle() {
    if (this.#outing) return this.#outing.abort();
    const { viewport } = this;
    const [{ camera }, { signal }] = [viewport, (this.#outing = new AbortController())];
    const { target, yaw, pitch, distance } = camera;
    viewport.canvas.focus();
    requestDraw();
    try {
      const start = await viewport.pointUnder(viewport.pointer);
      Object.assign(camera, { pitch: 0, isFirstPerson: true });
      viewport.onLook = (down) => this.#look(down);
      await this.#play(plus(start, [0, 0.5, 0]), signal);
    } finally {
      Object.assign(camera, { target, yaw, pitch, distance, isFirstPerson: false });
      [this.#outing, viewport.onLook] = [undefined, undefined];
      this.#keys.clear();
      if (viewport.element.isConnected) viewport.cameraMoved();
      requestDraw();
    }
  }

  /**
   * Gives whether the key is for walking.
   * @param {KeyboardEvent} event
   */
  onKey({ key, code }) {
    if (key === "Escape" || key.toLowerCase() === "g") this.toggle();
    else this.#keys.add(code);
    return /^(Key|Arrow|Space|Escape)/.test(code);
  }

  /** @param {PointerEvent} last */
  #look(last) {
    drag(last, (event) => {
      this.#turn(
        DRAG_TURN * (event.clientX - last.clientX),
        DRAG_TURN * (event.clientY - last.clientY),
      );
      last = event;
    });
  }

  /** @type {(right: number, down: number) => void} In radians. */
  #turn(right, down) {
    const { camera } = this.viewport;
    const { eye } = camera;
    camera.yaw -= right;
    camera.pitch = Math.min(1.5, Math.max(-1.5, camera.pitch + down));
    camera.standAt(eye);
    this.viewport.cameraMoved();
  }

  /** @type {(more: string, less: string) => number} */
  #held(more, less) {
    return Number(this.#keys.has(more)) - Number(this.#keys.has(less));
  }

  /**
   * @param {number[]} feet
   * @param {AbortSignal} signal
   */
  async #play(feet, signal) {
    const { viewport } = this;
    let [time, rising, airborne] = [performance.now(), 0, Number.MIN_VALUE];
    while (!signal.aborted && airborne < LOST_SECONDS) {
      await new Promise(requestAnimationFrame);
      const seconds = Math.min(LONGEST_FRAME, (performance.now() - time) / 1000);
      time = performance.now();
      const turn = [this.#held("ArrowRight", "ArrowLeft"), this.#held("ArrowDown", "ArrowUp")];
      if (turn.some(Boolean))
        this.#turn(turn[0] * KEY_TURN * seconds, turn[1] * KEY_TURN * seconds);

      const [right, , back] = axesOf(viewport.camera.yaw, 0);
      const way = plus(
        plus([0, 0, 0], right, this.#held("KeyD", "KeyA")),
        back,
        this.#held("KeyS", "KeyW"),
      );
      const [length, jumps] = [Math.hypot(...way), !airborne && this.#keys.has("Space")];
      if (!length && !jumps && !airborne) continue;
      const speed = SPEED * (this.#keys.has("ShiftLeft") || this.#keys.has("ShiftRight") ? 2.5 : 1);
      rising = jumps
        ? JUMP
        : airborne
          ? Math.max(-FASTEST_FALL, rising - GRAVITY * seconds)
          : -PRESS;
      const by = plus([0, rising * seconds, 0], way, length && (speed * seconds) / length);

      const moved = await this.file.askAtOnce("walk", { feet, by });
      [feet, airborne] = [moved.feet, moved.stands && rising <= 0 ? 0 : airborne + seconds];
      viewport.camera.standAt(plus(feet, [0, EYE_SHARE * moved.height, 0]));
      this.place.textContent = feet.map((metres) => metres.toFixed(1)).join(", ");
      viewport.cameraMoved();
    }
  }
}
