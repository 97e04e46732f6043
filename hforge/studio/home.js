// The folder's files as cards, and the ways to make new ones.

import { call, imageOf } from "./api.js";
import { linkTo } from "./bar.js";
import { blankPixels, MAX_SIDE, pixelsImage } from "./brush/pixels.js";
import { filesOf, folder, folderOf, kindOf, nameOf } from "./folder.js";
import { row } from "./ui/controls.js";
import { askName } from "./ui/dialog.js";
import { button, canvasOf, h, section, segments } from "./ui/dom.js";
import { icon } from "./ui/icons.js";

/** @typedef {import("./folder.js").Kind} Kind */

/** @type {Record<string, unknown>} */
const NEW_LEVELS = {
  terrain: { version: 1, terrain: { bounds: [-64, -64, 64, 64], materials: ["grass"] } },
  floors: { version: 1, floors: [{ id: "ground" }] },
};

/** Pictures are made one at a time, so that opening a file never waits behind them all. */
let pictures = Promise.resolve();

/**
 * @param {() => void} refresh
 * @returns {import("./main.js").Editor}
 */
export function home(refresh) {
  const all = [...new Set([...folder.unsaved, ...folder.files])].filter(kindOf).sort();
  /**
   * @param {Kind} kind
   * @param {string} title
   * @param {() => void} create
   */
  const shelf = (kind, title, create) => {
    const add = button(`New ${kind}`, create, { icon: "add", className: "card new" });
    const cards = all.filter((path) => kindOf(path) === kind).map(card);
    return section(title, [], h("div", "cards", add, cards));
  };
  const addExamples = () => call("folder/add-examples").then(refresh);
  const welcome = h(
    "div",
    "welcome",
    h("h1", {}, "There is nothing to edit here yet"),
    h("p", {}, "Start a file below, or copy in the example levels and texture recipes."),
    button("Add the examples", addExamples, { className: "primary" }),
  );
  const content = [
    h("p", "hint", folder.root),
    !all.length && welcome,
    shelf("level", "Levels", newLevel),
    shelf("brush", "Pixel brushes", newBrush),
    shelf("texture", "Textures", newTexture),
  ];
  const listing = () => JSON.stringify([folder.files, folder.unsaved]);
  const listed = listing();
  return { element: h("div", "home", content), draw: () => listed !== listing() && refresh() };
}

/** @param {string} path */
function card(path) {
  const kind = kindOf(path);
  const picture = h("div", `picture ${kind}`, icon(kind ?? ""));
  const note = folder.unsaved.includes(path) ? "not saved" : folderOf(path).slice(0, -1);
  const caption = [h("b", {}, nameOf(path)), h("small", {}, note)];
  const link = h("a", { className: "card", href: linkTo(path), title: path }, picture, caption);
  const paint = async () => {
    if (!link.isConnected || kind === "level" || !folder.files.includes(path)) return;
    const reply = await call(kind === "brush" ? "file/state" : "texture/thumbnail", { path });
    const image = kind === "brush" ? pixelsImage(reply.content) : imageOf(reply, reply);
    picture.replaceChildren(canvasOf(image));
    picture.classList.toggle("pixelated", image.width <= 64);
  };
  const watcher = new IntersectionObserver(([{ isIntersecting }]) => {
    if (!isIntersecting) return;
    watcher.disconnect();
    pictures = pictures.then(paint).catch((error) => {
      picture.replaceChildren(h("p", { className: "problem", title: error.message }, "Has errors"));
    });
  });
  watcher.observe(link);
  return link;
}

/**
 * A new file is unsaved work until it is first saved.
 * @param {Kind} kind
 * @param {() => unknown} content
 * @param {HTMLElement[]} extra
 */
function create(kind, content, extra = []) {
  const start = async (/** @type {string} */ name) => {
    const { path } = await call("file/create", { kind, name, content: content() });
    location.hash = linkTo(path);
  };
  const beside = filesOf(kind === "level" ? kind : "texture")[0] ?? "";
  askName(
    { title: `New ${kind}`, verb: "Create", value: `${folderOf(beside)}my_${kind}` },
    start,
    extra,
  );
}

function newLevel() {
  const start = h(
    "select",
    { "aria-label": "Start with" },
    h("option", { value: "terrain" }, "Terrain, 128 m square"),
    h("option", { value: "floors" }, "Floors only"),
  );
  create("level", () => NEW_LEVELS[start.value], [row("Start with", start)]);
}

/** It names no preset, so that each mode starts in its own colours. */
function newTexture() {
  create("texture", () => ({}));
}

function newBrush() {
  const limits = { type: "number", min: 1, max: MAX_SIDE, required: true, value: 16 };
  const boxes = ["Width", "Height"].map((label) => h("input", { ...limits, "aria-label": label }));
  const usual = segments({ 8: "8", 16: "16", 32: "32" }, "16", (side) => {
    for (const box of boxes) box.value = side;
  });
  const content = () => blankPixels(boxes.map((box) => box.valueAsNumber));
  create("brush", content, [
    row("Size", usual),
    row(`Or, up to ${MAX_SIDE}`, boxes[0], "×", boxes[1]),
  ]);
}
