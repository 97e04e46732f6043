// The shell: shows the file that the address names, and hands it the keyboard.

import { call, coalesced, Failure, whileBusy } from "./api.js";
import { drawBar, tabs } from "./bar.js";
import { redo, save, undo } from "./commands.js";
import { folder, kindOf, listFolder } from "./folder.js";
import { home } from "./home.js";
import { drawNotices, notify } from "./notice.js";
import { choose } from "./ui/dialog.js";
import { button, h } from "./ui/dom.js";
import { drawWith, requestDraw } from "./ui/drawing.js";
import { inputs } from "./ui/inputs.js";
import { connection, watch } from "./watch.js";

/**
 * @typedef {object} Editor
 * @property {HTMLElement} element
 * @property {import("./file.js").OpenFile} [file]
 * @property {() => void} [draw] Brings all its controls up to date.
 * @property {() => import("./ui/dom.js").Child[]} [actions] For the top bar.
 * @property {(event: KeyboardEvent) => boolean} [onKey] Gives whether the key is one of its own.
 * @property {() => void} [onReturn] The user is back from elsewhere, and files may have changed.
 */

/**
 * Each editor is loaded when it is first needed.
 * @type {Map<unknown, () => Promise<(path: string, signal: AbortSignal) => Promise<Editor>>>}
 */
const OPENERS = new Map([
  ["texture", async () => (await import("./texture/editor.js")).openTexture],
  ["brush", async () => (await import("./brush/editor.js")).openBrush],
  ["level", async () => (await import("./level/editor.js")).openLevel],
]);
const TEXT_BOXES = "textarea, input:not([type=range], [type=checkbox], [type=color], [type=file])";

const stage = /** @type {HTMLElement} */ (document.getElementById("editor"));
/** @type {Editor | undefined} */
let editor;
let leaving = new AbortController();
/** Whether Ctrl+S was pressed while the file was opening. */
let isSaveDue = false;

const shownPath = () => new URLSearchParams(location.hash.slice(1)).get("file") ?? "";
const show = coalesced(() => whileBusy(openShown()));

async function openShown() {
  const [path, left] = [shownPath(), editor?.file];
  notify("");
  editor = undefined;
  stage.replaceChildren(h("p", "waiting", "Opening…"));
  // What was done in the last file reaches the server before its view goes.
  await inputs.commit();
  await left?.run(undefined);
  leaving.abort();
  leaving = new AbortController();
  try {
    await listFolder();
    const open = await OPENERS.get(kindOf(path))?.();
    if (open) tabs.add(path);
    requestDraw();
    editor = open ? await open(path, leaving.signal) : home(show);
  } catch (error) {
    const problem = h("p", "problem", /** @type {Error} */ (error).message);
    const title = h("h1", {}, `Cannot open ${path || "the folder"}`);
    const element = h("div", "failed", title, problem, button("Try again", show));
    editor = { element, onReturn: show };
  }
  stage.replaceChildren(editor.element);
  editor.file?.addEventListener("change", requestDraw, leaving);
  if (isSaveDue) saveShown();
  isSaveDue = false;
  requestDraw();
}

drawWith(() => {
  const lost = inputs.drawing(() => editor?.draw?.());
  if (lost.length) notify(lost.join(" · "));
  drawBar(shownPath(), editor, { save: saveShown, close });
  drawNotices(standingNotices());
});

/** @returns {import("./notice.js").Notice[]} */
function standingNotices() {
  if (connection.error) return [{ text: connection.error }];
  if (!editor?.file) return [];
  const { path, disk, isUnsaved, journalError, recoveryNote } = editor.file;
  const unreadable = disk.why && `${path} has changed on disk, and cannot be read: ${disk.why}`;
  const changed = `${path} has changed on disk. Saving will ask before it replaces that.`;
  const texts = [
    disk.is === "deleted" && `${path} has been deleted on disk. Saving will write it again.`,
    journalError && `Save soon: unsaved changes cannot be kept on disk (${journalError}).`,
    recoveryNote,
  ];
  const load = isUnsaved ? button("Discard my changes", () => askToRevert(path)) : undefined;
  return [
    ...(disk.is === "changed" ? [{ text: unreadable || changed, action: load }] : []),
    ...texts.flatMap((text) => (text ? [{ text }] : [])),
  ];
}

function saveShown() {
  const file = editor?.file;
  if (file) save(file, () => revert(file.path));
}

/**
 * Drops a file's unsaved changes and its history, in every window.
 * @param {string} path
 */
async function discard(path) {
  if (path === editor?.file?.path) {
    const { file } = editor;
    editor = undefined;
    inputs.drop("typed");
    inputs.drop("refused");
    await file.run(undefined);
    leaving.abort();
  }
  await call("file/discard", { path });
  folder.unsaved = folder.unsaved.filter((other) => other !== path);
}

/** @param {string} path */
function revert(path) {
  return discard(path).finally(show);
}

/** @param {string} path */
async function askToRevert(path) {
  const question = `${path} will be as it is on disk. This cannot be undone.`;
  if (await choose("Discard your changes?", question, ["Discard them"])) await revert(path);
}

/** @param {string} path */
async function close(path) {
  await inputs.commit();
  if (folder.unsaved.includes(path)) {
    const question = `${path} has changes that are not saved.`;
    if (!(await choose("Close this file?", question, ["Discard them"]))) return;
    await discard(path).catch((error) => show().then(() => Promise.reject(error)));
  }
  tabs.remove(path);
  if (path === shownPath()) location.hash = "";
  requestDraw();
}

/**
 * Gives whether the key has been dealt with.
 * @param {KeyboardEvent} event
 */
function onKey(event) {
  const [key, target] = [event.key.toLowerCase(), /** @type {Element} */ (event.target)];
  const file = editor?.file;
  if (!editor && key === "s" && (event.ctrlKey || event.metaKey)) {
    isSaveDue = true;
    return true;
  }
  if (!file || target.closest("dialog")) return false;
  if (event.ctrlKey || event.metaKey) {
    if (key === "s") saveShown();
    else if (key === "z" && !event.shiftKey) undo(file);
    else if (key === "z" || key === "y") redo(file);
    if (["s", "z", "y"].includes(key)) return true;
    // Only the level editor has further commands.
    return (
      ["d", "g"].includes(key) && kindOf(file.path) === "level" && Boolean(editor?.onKey?.(event))
    );
  }
  if (key === "escape" && file.cancelDrag()) return true;
  // Alt and a letter opens a browser's menu, but some keyboards need Alt for a bracket.
  const isMenu = event.altKey && /^[a-z]$/.test(key);
  return !isMenu && !target.matches(TEXT_BOXES) && Boolean(editor?.onKey?.(event));
}

// A dropdown that has the focus would take a tool's letter as its own.
addEventListener("keydown", (event) => onKey(event) && event.preventDefault());
// The browser leaves a box only after the press, which is too late for a drag that reads its value.
addEventListener(
  "pointerdown",
  ({ target }) => {
    const isSameRow =
      target instanceof HTMLInputElement &&
      target.matches(TEXT_BOXES) &&
      target.parentElement?.contains(document.activeElement);
    if (!isSameRow && target !== document.activeElement) inputs.commit();
  },
  { capture: true },
);
addEventListener("beforeunload", (event) => {
  const file = editor?.file;
  if (inputs.isAhead || file?.isWaiting || file?.journalError) event.preventDefault();
});
addEventListener("focus", async () => {
  await listFolder();
  await editor?.file?.run("refresh");
  editor?.onReturn?.();
  requestDraw();
});
addEventListener("unhandledrejection", (event) => {
  const { reason } = event;
  if (reason instanceof Failure) event.preventDefault();
  notify(reason?.message ?? String(reason));
});
addEventListener("hashchange", show);
show();
watch(() => editor?.file, show);
