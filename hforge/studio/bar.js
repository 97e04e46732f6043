// The top bar: a tab for each open file, and the commands that every editor has.

import { redo, undo } from "./commands.js";
import { folder, kindOf, nameOf } from "./folder.js";
import { button, fill, h, iconButton } from "./ui/dom.js";
import { icon } from "./ui/icons.js";
import { inputs } from "./ui/inputs.js";

const bar = /** @type {HTMLElement} */ (document.getElementById("bar"));
const key = () => `tabs:${folder.root}`;

export const tabs = {
  /** @returns {string[]} */
  all: () => JSON.parse(sessionStorage.getItem(key()) ?? "[]"),
  /** @param {string} path */
  add: (path) => sessionStorage.setItem(key(), JSON.stringify([...new Set([...tabs.all(), path])])),
  /** @param {string} path */
  remove: (path) =>
    sessionStorage.setItem(key(), JSON.stringify(tabs.all().filter((other) => other !== path))),
};

/** @param {string} file */
export function linkTo(file) {
  return `#${new URLSearchParams({ file })}`;
}

/** What the tabs were when the current one was last brought into sight. */
let revealed = "";

function revealCurrentTab() {
  bar.querySelector('nav [aria-current="true"]')?.scrollIntoView({ inline: "nearest" });
}

addEventListener("resize", revealCurrentTab);
// Few mice can scroll sideways.
bar.addEventListener("wheel", ({ deltaY }) => bar.querySelector("nav")?.scrollBy(deltaY, 0), {
  passive: true,
});

/**
 * @param {string} shown
 * @param {import("./main.js").Editor | undefined} editor
 * @param {{save(): void, close(path: string): void}} commands
 */
export function drawBar(shown, editor, { save, close }) {
  const paths = [...new Set([...tabs.all(), ...folder.unsaved])];
  const tab = (/** @type {string} */ path) => {
    const name = h("span", {}, nameOf(path));
    const link = h("a", { href: linkTo(path), title: path }, icon(kindOf(path) ?? ""), name);
    const dot =
      folder.unsaved.includes(path) && h("i", { className: "unsaved", title: "Not saved" });
    const closer = iconButton("close", `Close ${path}`, () => close(path));
    const settings = { className: "tab", "aria-current": path === shown, "data-key": path };
    return h("div", settings, link, dot, closer);
  };
  const logo = h("img", { src: "icon.svg", alt: "" });
  const files = h("a", { href: "#", title: "All files" }, logo, h("b", {}, "Heightforge"), "Files");
  fill(
    bar,
    h("div", { className: "tab", "aria-current": !shown }, files),
    h("nav", {}, paths.map(tab)),
    editor?.file && fileButtons(editor.file, editor.actions?.() ?? [], save),
  );
  document.title = `${shown ? `${nameOf(shown)} · ` : ""}Heightforge studio`;
  const layout = JSON.stringify([shown, paths, folder.unsaved, Boolean(editor)]);
  if (layout !== revealed) revealCurrentTab();
  revealed = layout;
}

/**
 * @param {import("./file.js").OpenFile} file
 * @param {import("./ui/dom.js").Child[]} actions
 * @param {() => void} save
 */
function fileButtons(file, actions, save) {
  const [canUndo, canRedo] = [file.steps[0] > 0 || inputs.isAhead, file.steps[1] > 0];
  const isBehind = file.isUnsaved || file.disk.is !== "same" || inputs.isAhead;
  const label = isBehind ? "Save" : file.problem ? "Has errors" : "Saved";
  const look = isBehind ? "primary save" : "quiet save";
  return [
    iconButton("undo", "Undo (Ctrl+Z)", () => undo(file), { disabled: !canUndo }),
    iconButton("redo", "Redo (Ctrl+Shift+Z)", () => redo(file), { disabled: !canRedo }),
    ...actions,
    button(label, save, { className: look, title: "Ctrl+S", "data-key": "save" }),
  ];
}
