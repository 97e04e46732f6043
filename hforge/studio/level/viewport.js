// The level's view: its canvas, its camera's controls, and when to draw.

import { coalesced, whileBusy } from "../api.js";
import { notify } from "../notice.js";
import { drag, h } from "../ui/dom.js";
import { Overlay } from "./overlay.js";
import { distance, flat, plus } from "./plane.js";
import { Camera } from "./view/camera.js";
import { Renderer } from "./view/renderer.js";
import { Scene } from "./view/scene.js";

/** How far away a level plane can be pointed at, in distances from the camera to its target. */
const REACH = 4;
/** The pixels of dragging that an arrow key stands for. */
const KEY_STEP = 24;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class Viewport {
  canvas = h("canvas", { "aria-label": "Level", tabIndex: 0 });
  camera = new Camera();
  overlay = new Overlay(this.camera);
  element = h("div", "viewport", this.canvas, this.overlay.element);
  /** @type {(down: PointerEvent) => void} For the left button. */
  onPress = () => {};
  /** @type {((down: PointerEvent) => void) | undefined} While it is set, it takes every button, and the wheel does nothing. */
  onLook;
  /** @type {PointerEvent | undefined} The pointer's last move, while it is over the view. */
  pointer;
  /** Whether the level has got bounds that neither the camera has been fitted to, nor the user has moved in. */
  #isUnframed = true;

  /**
   * @param {Record<string, string>} shaders
   * @param {import("./file.js").LevelFile} file
   * @param {AbortSignal} signal
   */
  constructor(shaders, file, signal) {
    const gl = this.canvas.getContext("webgl2", { alpha: false });
    if (!gl) throw new Error("The level view needs WebGL2, which this browser does not offer.");
    this.file = file;
    this.scene = new Scene(gl);
    this.renderer = new Renderer(gl, shaders, this.scene);
    this.followViewer = coalesced(async () => {
      const { ground } = this.scene;
      if (!ground?.ringMeshes.length) return;
      const { rings, isBehind } = await file.ask("rings", flat(this.camera.target));
      ground.rings = rings;
      this.redraw();
      if (isBehind) file.catchUp();
    });
    // The camera turns about what is in the middle of the view, and so never zooms through a hill.
    this.settle = coalesced(async () => {
      const { camera } = this;
      const [before, rays] = [String(camera.eye), [camera.ray(plus([0, 0], camera.size, 0.5))]];
      const [hit] = (await this.probe(rays, { target: "ground", moment: "hover" })).hits;
      if (!hit || !this.scene.ground || before !== String(camera.eye)) return;
      camera.refocus(hit.point);
      this.cameraMoved();
    });
    this.canvas.onpointerdown = (down) => {
      if (this.onLook) return this.onLook(down);
      if (down.button === 0 && !down.altKey) return this.onPress(down);
      down.preventDefault();
      drag(down, this.orbiter(down, down.button === 1 || down.shiftKey), this.settle);
    };
    this.canvas.oncontextmenu = (event) => event.preventDefault();
    this.element.addEventListener("wheel", (event) => this.#zoom(event), { passive: false });
    const onLost = () =>
      notify("The browser has stopped this view. Reload the page: your work is kept.");
    this.canvas.addEventListener("webglcontextlost", onLost, { signal });
    const watcher = new ResizeObserver(() => this.#resize());
    watcher.observe(this.canvas);
    signal.addEventListener("abort", () => {
      watcher.disconnect();
      gl.getExtension("WEBGL_lose_context")?.loseContext();
    });
  }

  /** @param {any} patch */
  async patch(patch) {
    const before = this.scene.ground?.extent;
    await this.scene.patch(patch);
    this.#isUnframed ||=
      Boolean(patch.ground?.layout) && !isAlike(before, this.scene.ground?.extent);
    const isNews =
      patch.isFirst ||
      patch.items.length ||
      patch.removed.length ||
      patch.layers ||
      patch.ground?.heights.length ||
      patch.ground?.paint.length;
    if (patch.ground?.layout) this.followViewer();
    if (this.#isUnframed && !this.onLook && (isNews || !patch.isBehind)) {
      this.frame();
      this.#isUnframed = patch.hasMore || patch.isBehind;
    }
    // A long step comes in many patches, and most of those have nothing to show yet.
    if (isNews || !patch.isBehind) this.redraw();
  }

  /**
   * What rays meet.
   * @param {unknown[]} rays
   * @param {{target: unknown, moment: string, snap?: string, cursor?: number[][][]}} aim
   * @returns {Promise<{hits: import("./strokes.js").Hit[], cursor: number[][][]}>}
   */
  probe(rays, aim) {
    const { camera } = this;
    const level = this.scene.ground ? camera.target[1] : 0;
    const request = { rays, cursor: [], level, reach: REACH * camera.distance, ...aim };
    return aim.moment === "hover"
      ? this.file.ask("probe", request)
      : whileBusy(this.file.askAtOnce("probe", request));
  }

  /**
   * The point of the level under the pointer, or with none in the middle of the view.
   * @param {MouseEvent | undefined} event
   * @returns {Promise<number[]>}
   */
  async pointUnder(event) {
    const { camera } = this;
    const { point } = await this.file.ask(
      "pick",
      event ? this.ray(event) : this.#rayAt(plus([0, 0], camera.size, 0.5)),
    );
    const [x, z] = (event && this.atHeight(event, camera.target[1])) ?? flat(camera.target);
    return point ?? [x, camera.target[1], z];
  }

  /**
   * While the view has the focus, the arrows turn it, or with Shift slide it, and + and - zoom.
   * @param {KeyboardEvent} event
   */
  onKey({ key, shiftKey, target }) {
    const [way, factor] = [
      ARROWS[key]?.map((sign) => sign * KEY_STEP),
      { "+": 0.8, "=": 0.8, "-": 1.25 }[key],
    ];
    if (target !== this.canvas || !(way || factor)) return false;
    if (factor) this.camera.zoom(factor);
    else this.camera[shiftKey ? "pan" : "orbit"](way);
    this.#moveByHand();
    return true;
  }

  #moveByHand() {
    this.#isUnframed = false;
    this.cameraMoved();
  }

  /** A frame waits for the one before it, so that a slow GPU skips some and never lags behind. */
  redraw() {
    if (this.element.ariaBusy === "true") return;
    this.element.ariaBusy = "true";
    const draw = () => {
      if (this.renderer.isBusy) return requestAnimationFrame(draw);
      this.element.ariaBusy = "false";
      this.renderer.draw(this.camera);
    };
    requestAnimationFrame(draw);
  }

  /** @param {number[][]} points All of the level, if there are none. */
  frame(points = []) {
    this.#isUnframed = false;
    this.camera.frame(points.length ? points : this.scene.corners());
    this.cameraMoved();
  }

  cameraMoved() {
    this.overlay.follow();
    this.followViewer();
    this.redraw();
  }

  /**
   * What a drag that turns or slides the view does with each move.
   * @param {PointerEvent} last
   */
  orbiter(last, isPanning = last.shiftKey) {
    return (/** @type {PointerEvent} */ event) => {
      const way = [event.clientX - last.clientX, event.clientY - last.clientY];
      last = event;
      if (isPanning) this.camera.pan(way);
      else this.camera.orbit(way);
      this.#moveByHand();
    };
  }

  /** @param {MouseEvent} event */
  ray(event) {
    return this.#rayAt(this.#pixelUnder(event));
  }

  /** @param {MouseEvent} event */
  #pixelUnder({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /**
   * It starts below all that has been cut away.
   * @param {number[]} pixel
   */
  #rayAt(pixel) {
    const { origin, direction } = this.camera.ray(pixel);
    const skipped = ((this.renderer.cutHeight ?? Infinity) - origin[1]) / direction[1];
    return {
      origin: direction[1] < 0 && skipped > 0 ? plus(origin, direction, skipped) : origin,
      direction,
    };
  }

  /**
   * Where the pointer is on a level plane, as `[x, z]`, unless it is above the horizon.
   * @param {MouseEvent} event
   * @param {number} y
   */
  atHeight(event, y) {
    const { origin, direction } = this.camera.ray(this.#pixelUnder(event));
    const far = (y - origin[1]) / direction[1];
    return far > 0 && far < REACH * this.camera.distance
      ? flat(plus(origin, direction, far))
      : undefined;
  }

  /** @param {WheelEvent} event */
  #zoom(event) {
    event.preventDefault();
    if (this.onLook) return;
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    this.camera.fitTo(this.scene.corners());
    this.camera.zoom(Math.exp(pixels / 700), this.atHeight(event, this.camera.target[1]));
    this.#moveByHand();
    this.settle();
  }

  #resize() {
    const { canvas, camera } = this;
    camera.size = [canvas.clientWidth || 1, canvas.clientHeight || 1];
    [canvas.width, canvas.height] = camera.size.map((side) => Math.round(side * devicePixelRatio));
    this.cameraMoved();
  }
}

/**
 * Whether a camera that showed one terrain well shows another too.
 * @param {number[][] | undefined} before
 * @param {number[][] | undefined} after
 */
function isAlike(before, after) {
  if (!before || !after) return false;
  const size = distance(before[0], before[1]);
  return before.every((corner, end) => distance(corner, after[end]) < size / 2);
}
