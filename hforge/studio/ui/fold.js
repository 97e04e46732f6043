// The parts of a form that fold away.

import { h } from "./dom.js";
import { requestDraw } from "./drawing.js";

/** @type {Set<string>} By their labels, so that one stays open from item to item. */
const unfolded = new Set(["Brush", "Materials", "Props"]);

/** @type {(label: string) => boolean} */
export const isUnfolded = (label) => unfolded.has(label);

/** @type {(label: string) => void} */
export const unfold = (label) => void unfolded.add(label);

/**
 * @param {string} label
 * @param {import("./dom.js").Child[]} children
 * @param {HTMLElement} [control] It goes beside the label.
 */
export function fold(label, children, control) {
  const onclick = (/** @type {Event} */ event) => {
    if (/** @type {Element} */ (event.target).closest("input, button, select")) return;
    // The event `toggle` comes later, and a drawing before it would undo the click.
    event.preventDefault();
    const details = /** @type {any} */ (event.currentTarget).parentElement;
    details.open = !details.open;
    unfolded[details.open ? "add" : "delete"](label);
    requestDraw();
  };
  const summary = h("summary", { onclick }, h("span", {}, label), control);
  return h("details", { open: unfolded.has(label), "data-key": label }, summary, children);
}
