// The level's view: its canvas, its camera's controls, and when to draw.

import { coalesced } from "../api.js";
import { notify } from "../notice.js";
import { drag, h } from "../ui/dom.js";
import { Overlay } from "./overlay.js";
import { distance, flat, plus } from "./plane.js";
import { Camera } from "./view/camera.js";
import { Renderer } from "./view/renderer.js";
import { Scene } from "./view/scene.js";

/** How far away a level plane can be pointed at, in distances from the camera to its target. */
const REACH = 4;

export class Viewport {
  canvas = h("canvas", { "aria-label": "Level" });
  camera = new Camera();
  overlay = new Overlay(this.camera);
  element = h("div", "viewport", this.canvas, this.overlay.element);
  /** @type {(down: PointerEvent) => void} For the left button. */
  onPress = () => {};
  /** Whether the terrain has got bounds that the camera has not been fitted to. */
  #isUnframed = false;

  /**
   * @param {Record<string, string>} shaders
   * @param {(route: string, request: unknown) => Promise<any>} ask
   * @param {AbortSignal} signal
   */
  constructor(shaders, ask, signal) {
    const gl = this.canvas.getContext("webgl2", { alpha: false });
    if (!gl) throw new Error("The level view needs WebGL2, which this browser does not offer.");
    this.ask = ask;
    this.scene = new Scene(gl);
    this.renderer = new Renderer(gl, shaders, this.scene);
    this.followViewer = coalesced(async () => {
      const { ground } = this.scene;
      if (!ground?.ringMeshes.length) return;
      ground.rings = (await ask("rings", ground.nearest(flat(this.camera.target)))).rings;
      this.redraw();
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

  /**
   * @param {any} patch
   * @param {ArrayBuffer} buffer
   */
  async patch(patch, buffer) {
    const before = this.scene.ground?.extent;
    await this.scene.patch(patch, buffer);
    this.#isUnframed ||=
      Boolean(patch.ground?.layout) && !isAlike(before, this.scene.ground?.extent);
    if (this.#isUnframed && !patch.ground?.hasMore) this.frame();
    if (patch.ground?.layout) this.followViewer();
    this.redraw();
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
    return this.ask("probe", { rays, cursor: [], level, reach: REACH * camera.distance, ...aim });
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
      this.cameraMoved();
    };
  }

  /** @param {MouseEvent} event */
  ray({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return this.camera.ray([clientX - left, clientY - top]);
  }

  /**
   * Where the pointer is on a level plane, as `[x, z]`, unless it is above the horizon.
   * @param {MouseEvent} event
   * @param {number} y
   */
  atHeight(event, y) {
    const { origin, direction } = this.ray(event);
    const far = (y - origin[1]) / direction[1];
    return far > 0 && far < REACH * this.camera.distance
      ? flat(plus(origin, direction, far))
      : undefined;
  }

  /** @param {WheelEvent} event */
  #zoom(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    this.camera.fitTo(this.scene.corners());
    this.camera.zoom(Math.exp(pixels / 700), this.atHeight(event, this.camera.target[1]));
    this.cameraMoved();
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
