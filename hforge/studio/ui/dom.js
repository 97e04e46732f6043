// Builds elements. Text only ever becomes text nodes, so a name from a file cannot be markup.

import { icon } from "./icons.js";
import { reconcile } from "./reconcile.js";

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * A key with a dash in it is an attribute, and any other is a property.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, unknown>} settings A string is the class.
 * @param {(Child | Child[])[]} children
 */
export function h(tag, settings = {}, ...children) {
  const element = document.createElement(tag);
  const keys = typeof settings === "string" ? { className: settings } : settings;
  for (const [key, value] of Object.entries(keys)) {
    if (value === undefined) continue;
    if (key.includes("-")) element.setAttribute(key, String(value));
    else Reflect.set(element, key, value);
  }
  element.append(...present(children));
  return element;
}

/** @param {(Child | Child[])[]} children */
function present(children) {
  return /** @type {(Node | string)[]} */ (children.flat().filter(Boolean));
}

/**
 * Makes an element's children look like these. Those that are there already are kept and brought up
 * to date, so the focus, a drag and a click that is under way all survive. A handler must therefore
 * find its element through the event, and not through a variable.
 * @param {HTMLElement} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  reconcile(element, [...h("div", {}, ...children).childNodes]);
}

/**
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {{icon?: string} & Record<string, unknown>} settings
 */
export function button(label, onclick, { icon: name, ...settings } = {}) {
  return h("button", { type: "button", onclick, ...settings }, name && icon(name), label);
}

/**
 * @param {string} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Record<string, unknown>} settings
 */
export function iconButton(name, label, onclick, settings = {}) {
  const look = { icon: name, className: "icon", title: label, "aria-label": label };
  return button("", onclick, { ...look, ...settings });
}

/**
 * A row of buttons of which one is pressed.
 * @param {Record<string, string>} labels By value.
 * @param {string} chosen
 * @param {(value: string) => void} onChoose
 */
export function segments(labels, chosen, onChoose) {
  const buttons = Object.entries(labels).map(([value, label]) => {
    const choose = (/** @type {Event} */ { currentTarget }) => {
      const pressed = /** @type {Element} */ (currentTarget);
      for (const other of pressed.parentElement?.children ?? []) {
        other.ariaPressed = String(other === pressed);
      }
      onChoose(value);
    };
    return button(label, choose, { "aria-pressed": value === chosen });
  });
  return h("div", "segments", buttons);
}

/**
 * @param {string} title
 * @param {Child[]} actions
 * @param {(Child | Child[])[]} children
 */
export function section(title, actions, ...children) {
  return h("section", {}, h("header", {}, h("h2", {}, title), actions), ...children);
}

/**
 * Calls `onMove` as the pointer that has just gone down moves, and `onEnd` when it lifts.
 * @param {PointerEvent} down
 * @param {(event: PointerEvent) => void} onMove
 * @param {() => void} onEnd
 */
export function drag(down, onMove, onEnd = () => {}) {
  const stop = new AbortController();
  const end = () => {
    stop.abort();
    onEnd();
  };
  /** @type {HTMLElement} */ (down.currentTarget).setPointerCapture(down.pointerId);
  // The window listens, since what was pressed may be drawn afresh meanwhile.
  addEventListener("pointermove", onMove, stop);
  for (const type of ["pointerup", "pointercancel", "blur"]) addEventListener(type, end, stop);
}

/**
 * Where the pointer is in an element, from 0 to 1 across and down.
 * @param {MouseEvent} event
 * @param {Element} element
 */
export function fractionOf(event, element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [(event.clientX - left) / width, (event.clientY - top) / height];
}

/** @param {HTMLCanvasElement} canvas */
export function context(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * @param {ImageData} image
 * @param {HTMLCanvasElement} canvas
 */
export function canvasOf(image, canvas = h("canvas")) {
  [canvas.width, canvas.height] = [image.width, image.height];
  context(canvas).putImageData(image, 0, 0);
  return canvas;
}

/**
 * Covers a canvas with copies of a picture.
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLCanvasElement} picture
 * @param {number} scale
 * @param {number[]} origin Where a copy's corner lies.
 */
export function repeat(canvas, picture, scale = 1, [x, y] = [0, 0]) {
  const pen = context(canvas);
  const pattern = /** @type {CanvasPattern} */ (pen.createPattern(picture, "repeat"));
  pattern.setTransform(new DOMMatrix([scale, 0, 0, scale, x, y]));
  [pen.fillStyle, pen.imageSmoothingEnabled] = [pattern, scale < 1];
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.fillRect(0, 0, canvas.width, canvas.height);
}

/**
 * A key or a name from a file, as a label.
 * @param {string} key
 */
export function words(key) {
  return key.charAt(0).toUpperCase() + key.slice(1).replaceAll("_", " ");
}
