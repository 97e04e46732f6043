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
 * @property {() => void} select
 * @property {() => void} hide
 * @property {() => void} remove
 * @property {(key: string, isAbove: boolean) => void} receive Takes a row that is dropped on it.
 */

/** @type {Row | undefined} */
let dragged;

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
  return item;
}

/** @param {string} text */
export function warningLine(text) {
  return h("p", "warning", text);
}
