// The level editor's shortcuts, and the clipboard.

import { duplicate, group, remove } from "./actions.js";
import { clipOf, paste, readClip } from "./copying.js";
import { flat } from "./plane.js";

/**
 * @typedef {object} Parts
 * @property {import("./session.js").Session} session
 * @property {import("./viewport.js").Viewport} viewport
 * @property {import("./tool-panel.js").ToolPanel} panel
 * @property {import("./inspector.js").Inspector} inspector
 * @property {import("./handles.js").Handles} handles
 * @property {import("./toolbar.js").Toolbar} toolbar
 * @property {import("./walk.js").Walk} walk
 */

/**
 * Gives whether the key is one of the editor's own.
 * @param {Parts} parts
 * @param {KeyboardEvent} event
 */
export function onKey({ session, viewport, panel, inspector, handles, toolbar, walk }, event) {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) {
    const act = session.selected && { d: duplicate, g: group }[key];
    act?.(session);
    return Boolean(act);
  }
  if (walk.isOn) return walk.onKey(event);
  if (key === "f") viewport.frame(handles.outline);
  else if (key === "g") walk.toggle();
  else if (key === "x") toolbar.toggleCut();
  else if (key === "escape" && !panel.tool.stroke) session.select("");
  else if (key === "delete" || key === "backspace") {
    // Among an item's controls, the key is never meant for the item itself.
    if (!session.selected || inspector.element.contains(document.activeElement)) return false;
    remove(session);
  } else return viewport.onKey(event) || panel.onKey(event);
  return true;
}

/**
 * Copies and pastes items, unless the user is working on a text.
 * @param {Parts} parts
 * @param {AbortSignal} signal
 */
export function useClipboard({ session, viewport }, signal) {
  const isForText = () =>
    document.activeElement?.matches(
      "dialog *, textarea, input:not([type=range], [type=checkbox])",
    ) || getSelection()?.isCollapsed === false;
  const onCopy = (/** @type {ClipboardEvent} */ event) => {
    if (isForText() || !session.selected) return;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", JSON.stringify(clipOf(session)));
    if (event.type === "cut" && !session.instance) remove(session);
  };
  const onPaste = async (/** @type {ClipboardEvent} */ event) => {
    const clip = !isForText() && readClip(event.clipboardData?.getData("text/plain") ?? "");
    if (!clip) return;
    event.preventDefault();
    const point = viewport.pointer && (await viewport.pointUnder(viewport.pointer));
    await paste(session, clip, point && session.snapped(flat(point)));
  };
  document.addEventListener("copy", onCopy, { signal });
  document.addEventListener("cut", onCopy, { signal });
  document.addEventListener("paste", onPaste, { signal });
}
