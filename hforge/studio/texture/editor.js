// The texture editor: the recipe's settings, its preview and its layers.

import { call, coalesced } from "../api.js";
import { OpenFile } from "../file.js";
import { filesFrom } from "../folder.js";
import { outputButton } from "../output.js";
import { fill, h } from "../ui/dom.js";
import { keyAt } from "../ui/form.js";
import { placeOf, Problems } from "../ui/problems.js";
import { valueAt } from "../ui/schema.js";
import { LayerKeys } from "./layer-keys.js";
import { LayerPanel } from "./layers.js";
import { PaletteEditors } from "./palette.js";
import { Preview } from "./preview.js";
import { settingsPanel, tileCounts } from "./settings.js";

/** @typedef {import("../ui/problems.js").Path} Path */

const ORDER = `type opacity blend_mode preset style size seed shades image decal pattern count cells
  rows columns density length width scale params palette tint saturation value`.split(/\s+/);

/** @type {Record<string, RegExp>} The files that a key can name. */
const FILES = { decal: /\.png$/, image: /\.png$/, file: /\.(gpl|hex)$/ };

/** The modes that have colours of their own, which a preset would override. */
const BUILT_MODES = ["road", "wall", "roof"];

const EXPORT = {
  label: "Export",
  title: "Save, and write the tile or atlas, its maps and a Tiled set to the folder baked",
  route: "texture/export",
};

/**
 * @param {string} path
 * @param {AbortSignal} signal
 * @returns {Promise<import("../main.js").Editor>}
 */
export async function openTexture(path, signal) {
  const [root, file] = await Promise.all([call("texture/schema"), new OpenFile(path).open()]);
  const problems = new Problems(file);
  const layerKeys = new LayerKeys(file);
  const palettes = new PaletteEditors(file, problems);

  /** @type {import("../ui/form.js").Form} */
  const form = {
    root,
    order: ORDER,
    keyOf: (keys) => JSON.stringify([path, layerKeys.keyed(keys)]),
    get: (keys) => valueAt(file.content, keys),
    target(keys) {
      const isCounted = keys.some((key) => typeof key === "number");
      const keyed = layerKeys.keyed(keys);
      const editOf = (/** @type {unknown} */ value) => ({
        set: keysFor(file.content, layerKeys.current(keyed), value),
      });
      return file.target(editOf, placeOf(keys), { isCounted });
    },
    choices: (key) => FILES[key] && filesFrom(path, FILES[key]),
    custom(keys) {
      const key = keys.at(-1);
      if (key === "palette") return palettes.draw(keys.slice(0, -1));
      if (key === "tiles") return tileCounts(form, keys);
      if (placeOf(keys) === "wall.courses.pattern") return null;
      return key === "palette_ref" || key === "layer_stack" ? null : undefined;
    },
  };

  let rendered = "";
  const render = coalesced(async () => {
    const request = { path, recipe: layers.forPreview(file.content), map: preview.map };
    if (rendered === JSON.stringify(request)) return;
    rendered = JSON.stringify(request);
    try {
      preview.show(await call("texture/render", request), layers.solo);
    } catch (error) {
      rendered = "";
      preview.markStale();
      if (!file.problem) problems.refuse(error);
    }
  });

  const settings = h("aside", "panel");
  const preview = new Preview(render, problems.banner, signal);
  const layers = new LayerPanel(form, file, layerKeys, problems, render);
  const element = h("div", "workspace", settings, preview.element, layers.element);
  const draw = () =>
    problems.draw(element, () => {
      fill(settings, settingsPanel(form));
      layers.draw();
    });
  const onReturn = () => {
    rendered = "";
    render();
  };
  file.addEventListener("change", render, { signal });
  render();
  return { element, file, draw, actions: outputButton(file, EXPORT), onReturn };
}

/**
 * The key that a control changes, with any other that its new value leaves without sense.
 * @param {any} recipe
 * @param {Path} path
 * @param {any} value
 */
function keysFor(recipe, path, value) {
  const keys = [keyAt(path, value)];
  if (path.at(-1) === "type") keys.push(keyAt([...path.slice(0, -1), "params"], undefined));
  // Grass is what a plain terrain has anyway, and nobody means it for a road or a wall.
  if (placeOf(path) === "mode" && BUILT_MODES.includes(value) && recipe.preset === "grass") {
    keys.push(keyAt(["preset"], undefined));
  }
  return keys;
}
