// The rows of a list of layers or edits.

import { button, h, iconButton } from "./dom.js";

/**
 * @typedef {object} Row
 * @property {string} list Rows can be dragged among those of the same list.
 * @property {string} key
 * @property {string} place
 * @property {string} name
 * @property {string} note
 * @property {boolean} isSelected
 * @property {boolean} isHidden
 * @property {number} [depth]
 * @property {HTMLElement} [extra]
 * @property {string[]} [warnings]
 * @property {(event: MouseEvent) => void} select
 * @property {() => void} hide
 * @property {() => void} remove
 * @property {(key: string, isAbove: boolean) => void} receive Takes a row that is dropped on it.
 */

/** @type {Row | undefined} */
let dragged;

/** @type {WeakMap<Function, Row>} By their handlers of keys, which a kept element takes over. */
const rows = new WeakMap();

/** @param {Row} row */
export function listRow(row) {
  const { name, isHidden } = row;
  const eye = iconButton(isHidden ? "hidden" : "eye", isHidden ? "Show" : "Hide", row.hide);
  const label = button("", row.select, { className: "name", "aria-label": name });
  label.append(h("span", {}, name), h("small", {}, row.note));
  const line = h("div", "line", eye, label, row.extra, iconButton("remove", "Delete", row.remove));
  const item = h("li", { draggable: true, "data-place": row.place, "data-key": row.key }, line);
  item.append(...(row.warnings ?? []).map(warningLine));
  item.classList.toggle("selected", row.isSelected);
  item.classList.toggle("off", isHidden);
  item.style.setProperty("--depth", String(row.depth ?? 0));

  const itemOf = (/** @type {Event} */ event) => /** @type {HTMLElement} */ (event.currentTarget);
  const isAbove = (/** @type {DragEvent} */ event) => {
    const { top, bottom } = itemOf(event).children[0].getBoundingClientRect();
    return event.clientY < (top + bottom) / 2;
  };
  item.ondragstart = (event) => {
    dragged = row;
    event.dataTransfer?.setData("text/plain", name);
  };
  item.ondragend = () => (dragged = undefined);
  item.ondragleave = (event) => delete itemOf(event).dataset.drop;
  item.ondragover = (event) => {
    if (dragged?.list !== row.list || dragged.key === row.key) return;
    event.preventDefault();
    itemOf(event).dataset.drop = isAbove(event) ? "above" : "below";
  };
  item.ondrop = (event) => {
    event.preventDefault();
    delete itemOf(event).dataset.drop;
    if (dragged) row.receive(dragged.key, isAbove(event));
  };
  item.onkeydown = (event) => moveByKey(event, row);
  rows.set(item.onkeydown, row);
  return item;
}

/**
 * Alt and an arrow drop a row on its neighbour.
 * @param {KeyboardEvent} event
 * @param {Row} row
 */
function moveByKey(event, row) {
  const isUp = event.key === "ArrowUp";
  if (!event.altKey || (!isUp && event.key !== "ArrowDown")) return;
  event.preventDefault();
  const item = /** @type {HTMLElement} */ (event.currentTarget);
  const all = [...(item.parentElement?.querySelectorAll("li") ?? [])];
  const beyond = isUp
    ? all.slice(0, all.indexOf(/** @type {HTMLLIElement} */ (item))).reverse()
    : all.slice(all.indexOf(/** @type {HTMLLIElement} */ (item)) + 1);
  const neighbour = beyond
    .map(({ onkeydown }) => onkeydown && rows.get(onkeydown))
    .find((other) => other?.list === row.list);
  neighbour?.receive(row.key, isUp);
}

/** @param {string} text */
export function warningLine(text) {
  return h("p", "warning", text);
}
