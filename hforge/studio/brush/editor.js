// The pixel brush editor.

import { OpenFile } from "../file.js";
import { hexOf } from "../texture/eyedropper.js";
import { checkbox, field, numberControl, parseNumber, row } from "../ui/controls.js";
import {
  button,
  canvasOf,
  drag,
  fill,
  fractionOf,
  h,
  repeat,
  section,
  segments,
} from "../ui/dom.js";
import { requestDraw } from "../ui/drawing.js";
import { inputs, local } from "../ui/inputs.js";
import { MAX_SIDE, pixelsImage, sizeOf } from "./pixels.js";
import { swatchPanel } from "./swatches.js";

const TOOLS = [
  { name: "pencil", label: "Pencil", key: "b" },
  { name: "eraser", label: "Eraser", key: "e" },
  { name: "bucket", label: "Fill", key: "g" },
  { name: "eyedropper", label: "Pick", key: "i" },
];
const TILES = 4;
/** The server takes up to 1,024 points at once. */
const MOST_POINTS = 1000;
const MOST_USED_SWATCHES = 27;

/**
 * @param {string} path
 * @param {AbortSignal} signal
 * @returns {Promise<import("../main.js").Editor>}
 */
export async function openBrush(path, signal) {
  const file = await new OpenFile(path).open();
  const pen = { tool: "pencil", color: "000000", mirror: [false, false], wrap: false };
  const [tools, symmetry, sizes] = [h("div", "tools"), h("div"), h("div")];
  const canvas = h("canvas", { className: "checker pixelated", "aria-label": "Brush" });
  const sheet = h("div", "fitted sheet", canvas, h("i", "pixel-grid"));
  const tiled = h("canvas", { className: "checker pixelated wide", "aria-label": "Tiled preview" });
  const swatches = await swatchPanel((color) => {
    pen.color = color;
    chooseTool(pen.tool === "bucket" ? "bucket" : "pencil");
  });

  /** With wrap on, a rim of the neighbouring copies shows, and can be painted on. */
  const rim = () => (pen.wrap ? Math.ceil(Math.min(...sizeOf(file.content)) / 4) : 0);

  function drawPixels() {
    const [picture, [width, height]] = [canvasOf(pixelsImage(file.content)), sizeOf(file.content)];
    [canvas.width, canvas.height] = [width + 2 * rim(), height + 2 * rim()];
    [tiled.width, tiled.height] = [TILES * width, TILES * height];
    repeat(canvas, picture, 1, [rim(), rim()]);
    repeat(tiled, picture);
    const shape = {
      aspect: canvas.width / canvas.height,
      columns: width,
      rows: height,
      rim: rim(),
    };
    for (const [key, value] of Object.entries(shape))
      sheet.style.setProperty(`--${key}`, `${value}`);
    /** @type {number[][]} */
    const painted = file.content.pixels.filter((/** @type {number[]} */ pixel) => pixel[3]);
    const colors = new Set(painted.map((pixel) => hexOf(pixel.slice(0, 3))));
    swatches.showUsed([...colors].slice(0, MOST_USED_SWATCHES));
  }

  /** @param {string} name */
  function chooseTool(name) {
    pen.tool = name;
    requestDraw();
  }

  function draw() {
    const buttons = TOOLS.map((tool) =>
      button(tool.label, () => chooseTool(tool.name), {
        icon: tool.name,
        title: `${tool.label} (${tool.key.toUpperCase()})`,
        "aria-pressed": tool.name === pen.tool,
      }),
    );
    fill(tools, buttons);
    fill(
      symmetry,
      toggle("Mirror in x", pen.mirror[0], (isOn) => (pen.mirror[0] = isOn)),
      toggle("Mirror in y", pen.mirror[1], (isOn) => (pen.mirror[1] = isOn)),
      toggle("Wrap round", pen.wrap, (isOn) => (pen.wrap = isOn)),
    );
    const [width, height] = sizeOf(file.content);
    const square = (/** @type {string} */ side) => file.edit({ square: Number(side) });
    const usual = segments(
      { 8: "8", 16: "16", 32: "32" },
      width === height ? `${width}` : "",
      square,
    );
    fill(sizes, row("Size", usual), sideField("Width", width), sideField("Height", height));
  }

  /**
   * @param {string} label
   * @param {boolean} isOn
   * @param {(isOn: boolean) => void} set
   */
  function toggle(label, isOn, set) {
    const change = (/** @type {boolean} */ value) => {
      set(value);
      drawPixels();
    };
    return row(label, checkbox(local(label, isOn, change)));
  }

  /**
   * @param {string} label
   * @param {number} pixels
   */
  function sideField(label, pixels) {
    const parse = (/** @type {string} */ text) => {
      const side = parseNumber(text, true) ?? 0;
      if (side < 1 || side > MAX_SIDE) throw new Error(`Give from 1 to ${MAX_SIDE} pixels.`);
      return side;
    };
    const target = file.target((side) => ({ [label.toLowerCase()]: side }), label);
    const binding = inputs.bind({ key: label, label, stored: String(pixels), parse, target });
    return field(binding, ...numberControl(binding, { isWhole: true }));
  }

  /** @param {PointerEvent} event */
  function pixelAt(event) {
    const [across, down] = fractionOf(event, canvas);
    return [across * canvas.width, down * canvas.height].map((at) => Math.floor(at) - rim());
  }

  /** @param {PointerEvent} down */
  function pick(down) {
    const size = sizeOf(file.content);
    const [x, y] = pixelAt(down).map((at, axis) => (at + size[axis]) % size[axis]);
    const pixel = file.content.pixels[y * size[0] + x];
    if (pixel[3]) swatches.choose(hexOf(pixel.slice(0, 3)));
  }

  /** @param {PointerEvent} down */
  function paint(down) {
    const rgb = [0, 2, 4].map((at) => parseInt(pen.color.slice(at, at + 2), 16));
    const color = pen.tool === "eraser" || down.button === 2 ? [0, 0, 0, 0] : [...rgb, 255];
    const style = { mirror: [...pen.mirror], wrap: pen.wrap, fill: pen.tool === "bucket", color };
    const waiting = [pixelAt(down)];
    const stroke = file.drag(async (send) => {
      do {
        // Each line goes on from the end of the one before it.
        const points = waiting.splice(0, MOST_POINTS);
        waiting.unshift(points[points.length - 1]);
        await send({ paint: { points, ...style } });
      } while (waiting.length > 1);
    });
    const move = (/** @type {PointerEvent} */ event) => {
      if (style.fill || String(pixelAt(event)) === String(waiting.at(-1))) return;
      waiting.push(pixelAt(event));
      stroke.advance();
    };
    drag(down, move, () => stroke.release());
  }

  canvas.onpointerdown = (down) => (pen.tool === "eyedropper" || down.altKey ? pick : paint)(down);
  canvas.oncontextmenu = (event) => event.preventDefault();
  file.addEventListener("change", drawPixels, { signal });

  const use = "Once saved, it is a Decal for a Pixel brush layer, or for a recipe in Motif mode.";
  const element = h(
    "div",
    "workspace",
    h("aside", "panel", [
      section("Tools", [], tools, h("p", "hint", "The right button erases, and Alt picks.")),
      swatches.element,
      section("Symmetry", [], symmetry),
      section("Canvas", [], sizes),
    ]),
    h("div", "stage", h("div", "canvas-area", sheet)),
    h("aside", "panel", section("Tiled", [], tiled, h("p", "hint", use))),
  );
  drawPixels();
  const onKey = (/** @type {KeyboardEvent} */ { key }) => {
    const tool = TOOLS.find((one) => one.key === key.toLowerCase());
    if (tool) chooseTool(tool.name);
    return Boolean(tool);
  };
  return { element, file, draw, onKey };
}
