// Lines and handles over the view. They are elements, so moving the cursor draws no frame.

import { h } from "../ui/dom.js";

const SVG = "http://www.w3.org/2000/svg";

export class Overlay {
  #svg = document.createElementNS(SVG, "svg");
  #handles = h("div");
  element = h("div", "overlay", this.#svg, this.#handles);
  /** @type {Map<string, {path: SVGElement, lines: number[][][]}>} */
  #drawings = new Map();
  /** @type {{element: HTMLElement, point: number[]}[]} */
  #pins = [];

  /** @param {import("./view/camera.js").Camera} camera */
  constructor(camera) {
    this.camera = camera;
  }

  /**
   * @param {string} name Its class. It replaces the lines of that name.
   * @param {number[][][]} lines In the world.
   */
  show(name, lines) {
    const path = this.#drawings.get(name)?.path ?? document.createElementNS(SVG, "path");
    path.classList.add(name);
    if (!path.isConnected) this.#svg.append(path);
    this.#drawings.set(name, { path, lines });
    this.#trace({ path, lines });
  }

  /**
   * Draws some lines this many pixels from where they are.
   * @param {string} name
   * @param {number[]} pixels
   */
  shift(name, pixels) {
    this.#drawings.get(name)?.path.setAttribute("transform", `translate(${pixels})`);
  }

  /** @param {{element: HTMLElement, point: number[]}[]} pins Elements, and their places in the world. */
  pin(pins) {
    this.#pins = pins;
    this.#handles.replaceChildren(...pins.map(({ element }) => element));
    this.follow();
  }

  /** To be called when the camera has moved. */
  follow() {
    this.#drawings.forEach((drawing) => this.#trace(drawing));
    for (const { element, point } of this.#pins) {
      const pixel = this.camera.project(point);
      element.style.display = pixel ? "" : "none";
      if (pixel) Object.assign(element.style, { left: `${pixel[0]}px`, top: `${pixel[1]}px` });
    }
  }

  /** @param {{path: SVGElement, lines: number[][][]}} drawing */
  #trace({ path, lines }) {
    const seen = lines.map((line) =>
      line.map((point) => this.camera.project(point)).filter(Boolean),
    );
    // The repeated first point makes a line of one point show as a dot.
    const strokes = seen
      .filter((line) => line.length)
      .map((line) => `M${line[0]}L${line.join("L")}`);
    path.setAttribute("d", strokes.join(""));
  }
}
