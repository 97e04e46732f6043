// The controls that lie over the view, and change only what it shows.

import { selectControl } from "../ui/controls.js";
import { button, fill, h } from "../ui/dom.js";
import { requestDraw } from "../ui/drawing.js";
import { local } from "../ui/inputs.js";
import { extent, tidy } from "./plane.js";

const SNAPS = [0.1, 0.25, 0.5, 1, 3].map((metres) => ({
  const: String(metres),
  label: `Snap ${metres} m`,
}));
/** A cut starts this many metres over the foot of the selection, which shows a room with its doors. */
const CUT_OVER_FLOOR = 1.5;
/** Its slider reaches this far beyond the level's meshes, since caves lie under those. */
const CUT_MARGIN = 10;

export class Toolbar {
  element = h("div", "toolbar");

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./viewport.js").Viewport} viewport
   * @param {{handles: import("./handles.js").Handles, lenses: import("./lenses.js").Lenses, walk: import("./walk.js").Walk}} parts
   */
  constructor(session, viewport, parts) {
    this.session = session;
    this.viewport = viewport;
    this.parts = parts;
  }

  /** Hides all that is above a height, or shows it again. */
  toggleCut() {
    const { viewport, parts } = this;
    const [[, foot]] = extent(
      parts.handles.outline.length ? parts.handles.outline : [viewport.camera.target],
    );
    this.#cutAt(
      viewport.renderer.cutHeight === undefined ? tidy(foot + CUT_OVER_FLOOR) : undefined,
    );
  }

  /** @param {number | undefined} height */
  #cutAt(height) {
    this.viewport.renderer.cutHeight = height;
    this.viewport.redraw();
    requestDraw();
  }

  #cutSlider() {
    const { renderer, scene } = this.viewport;
    if (renderer.cutHeight === undefined) return false;
    const [[, low], [, high]] = extent(scene.corners());
    const oninput = (/** @type {any} */ { currentTarget }) =>
      this.#cutAt(currentTarget.valueAsNumber);
    const limits = {
      min: Math.floor(low) - CUT_MARGIN,
      max: Math.ceil(high) + CUT_MARGIN,
      step: 0.1,
    };
    const slider = h("input", {
      type: "range",
      ...limits,
      value: renderer.cutHeight,
      "aria-label": "Cut height",
      oninput,
    });
    return h("div", "cut", slider, `${renderer.cutHeight.toFixed(1)} m`);
  }

  draw() {
    const { session, viewport } = this;
    const { handles, lenses, walk } = this.parts;
    const lookDown = () => {
      Object.assign(viewport.camera, { yaw: 0, pitch: Math.PI / 2 });
      viewport.cameraMoved();
    };
    const snap = local(
      "Snap",
      session.snap && String(session.snap),
      (metres) => (session.snap = Number(metres ?? 0)),
    );
    const editing = [
      button("Frame", () => viewport.frame(handles.outline), {
        icon: "frame",
        title: "Show the selection, or else the whole level (F)",
      }),
      button("From above", lookDown, { icon: "grid" }),
      button("Cut away", () => this.toggleCut(), {
        icon: "cut",
        title: "Hide all that is above a height (X)",
        "aria-pressed": viewport.renderer.cutHeight !== undefined,
      }),
      selectControl(snap, SNAPS, "No snap"),
    ];
    const walking = button("Walk", () => walk.toggle(), {
      icon: "walk",
      title: "Drop a player under the pointer (G)",
      "aria-pressed": walk.isOn,
    });
    fill(this.element, walking, lenses.menu(), walk.isOn ? [] : editing, this.#cutSlider());
  }
}
