// The lines under the top bar, which concern a whole file.

import { fill, h, iconButton } from "./ui/dom.js";
import { requestDraw } from "./ui/drawing.js";

/** @typedef {{text: string, action?: HTMLElement}} Notice */

let message = "";

/**
 * Shows a line until it is dismissed. An empty text takes it away.
 * @param {string} text
 */
export function notify(text) {
  message = text;
  requestDraw();
}

/** @param {Notice[]} standing Those that show for as long as they are true. */
export function drawNotices(standing) {
  const isNews = message && !standing.some(({ text }) => text === message);
  const dismiss = iconButton("close", "Dismiss", () => notify(""));
  const lines = [...standing, ...(isNews ? [{ text: message, action: dismiss }] : [])];
  fill(
    /** @type {HTMLElement} */ (document.getElementById("notice")),
    lines.map(({ text, action }) => h("div", {}, h("span", {}, text), action)),
  );
}
