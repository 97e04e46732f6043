// The layer panel. The list shows the top layer first, as a paint program does.

import { selectControl } from "../ui/controls.js";
import { button, fill, h, iconButton, section, segments, words } from "../ui/dom.js";
import { requestDraw } from "../ui/drawing.js";
import { fold } from "../ui/fold.js";
import { fields } from "../ui/form.js";
import { local } from "../ui/inputs.js";
import { listRow } from "../ui/list.js";
import { placeOf } from "../ui/problems.js";
import { typesOf, withValue } from "../ui/schema.js";
import { isSet } from "./settings.js";

const MAIN_KEYS = ["type", "params", "opacity", "blend_mode", "palette", "tint", "mask"];

/** @param {{id?: string, type: string}} layer */
const nameOf = ({ type, id = type }) => (id.startsWith(type) ? words(id) : id);

export class LayerPanel {
  element = h("aside", "panel");
  #wantsGround = false;
  #selected = Infinity;
  /** @type {number | undefined} That of the selected layer, which the selection follows. */
  #selectedKey;
  /** @type {{index: number, names: string} | undefined} It ends when the layers come or go. */
  #solo;

  /**
   * @param {import("../ui/form.js").Form} form
   * @param {import("../file.js").OpenFile} file
   * @param {import("./layer-keys.js").LayerKeys} layerKeys
   * @param {import("../ui/problems.js").Problems} problems
   * @param {() => void} render
   */
  constructor(form, file, layerKeys, problems, render) {
    this.form = form;
    this.file = file;
    this.problems = problems;
    this.render = render;
    this.layerKeys = layerKeys;
    file.addEventListener("change", () => {
      const index = layerKeys.of(this.#stackPath).indexOf(this.#selectedKey ?? -1);
      this.#select(index >= 0 ? index : this.#selected);
    });
    this.#select(Infinity);
  }

  /** The keys of what has the stack: the recipe, or a set's ground. */
  get #owner() {
    return this.#wantsGround && isSet(this.form) ? ["ground"] : [];
  }

  get #stackPath() {
    return [...this.#owner, "layer_stack"];
  }

  /** @returns {any[] | undefined} */
  get #stack() {
    return this.form.get(this.#stackPath);
  }

  get #names() {
    return JSON.stringify([this.#owner, this.#stack?.map(nameOf)]);
  }

  get #soloIndex() {
    return this.#solo?.names === this.#names ? this.#solo.index : -1;
  }

  get #selectedIndex() {
    return Math.min(Math.max(this.#selected, 0), (this.#stack?.length ?? 0) - 1);
  }

  /** The name of the only layer on show, if there is one. */
  get solo() {
    const layer = this.#stack?.[this.#soloIndex];
    return layer && nameOf(layer);
  }

  /**
   * Solo changes what is shown, and not the recipe.
   * @param {unknown} recipe
   */
  forPreview(recipe) {
    const solo = this.#soloIndex;
    const alone = this.#stack?.map((layer, index) => ({ ...layer, enabled: index === solo }));
    return this.solo ? withValue(recipe, this.#stackPath, alone) : recipe;
  }

  draw() {
    const { form } = this;
    const owners = segments({ "": "Terrain", ground: "Ground" }, this.#owner[0] ?? "", (key) => {
      this.#wantsGround = Boolean(key);
      this.#select(this.#selected);
      this.#refresh();
    });
    const adding = local("Add layer", undefined, (type) => void this.#add(type));
    const add = selectControl(adding, typesOf(form.root.$defs.Layer), "Add layer");
    add.className = "menu";
    const stack = this.#stack;
    const rows = stack?.map((layer, index) => this.#row(layer, index)).reverse();
    const list = h("ol", { className: "list", "data-place": placeOf(this.#stackPath) }, rows);
    const isWater = form.get([...this.#owner, "preset"])?.endsWith("water");
    const empty = stack?.length === 0 && h("p", "hint", "With no layers, the bare fill shows.");
    fill(
      this.element,
      section("Layers", [add], isSet(form) && owners, stack ? [list, empty] : this.#presetNote()),
      stack?.length ? this.#layerSettings() : undefined,
      !stack && section("Preset details", [], this.#knobs()),
      stack &&
        isWater &&
        h("section", {}, fold("Water details", this.#knobs(/^(ripple|specular)/))),
    );
  }

  /** @param {number} index */
  #select(index) {
    this.#selected = index;
    this.#selectedKey = this.layerKeys.of(this.#stackPath)[this.#selectedIndex];
  }

  #refresh() {
    requestDraw();
    this.render();
  }

  #presetNote() {
    const text = "The preset draws its own details. Turn them into layers to change each one.";
    return [h("p", "hint", text), button("Turn into layers", () => this.#edit("unfold", Infinity))];
  }

  #knobs(pattern = /./) {
    const { root } = this.form;
    return fields(this.form, root.$defs.Knobs, [...this.#owner, "layers"], (k) => pattern.test(k));
  }

  #layerSettings() {
    const path = [...this.#stackPath, this.#selectedIndex];
    const keys = (/** @type {(key: string) => boolean} */ isWanted) =>
      fields(this.form, this.form.root.$defs.Layer, path, isWanted);
    const layer = this.form.get(path);
    const more = keys((key) => !MAIN_KEYS.includes(key) && key !== "enabled");
    const main = keys((key) => MAIN_KEYS.includes(key));
    return section(nameOf(layer), [], main, fold("Name, seed and height", more));
  }

  /**
   * @param {any} layer
   * @param {number} index
   */
  #row(layer, index) {
    const [isHidden, selected] = [layer.enabled === false, this.#selectedIndex];
    const path = [...this.#stackPath, index];
    const toggleSolo = () => {
      this.#solo = this.#soloIndex === index ? undefined : { index, names: this.#names };
      this.#refresh();
    };
    return listRow({
      list: "layers",
      key: String(index),
      place: placeOf(path),
      name: nameOf(layer),
      note: nameOf(layer).startsWith(words(layer.type)) ? "" : words(layer.type),
      isSelected: index === selected,
      isHidden,
      extra: iconButton("solo", "Solo", toggleSolo, { "aria-pressed": this.#soloIndex === index }),
      select: () => {
        this.#select(index);
        requestDraw();
      },
      hide: () => this.form.target([...path, "enabled"]).set(isHidden, false),
      remove: () => this.#edit({ remove: index }, selected - Number(index <= selected)),
      receive: (key, isAbove) => {
        const from = Number(key);
        const to = index - Number(from < index) + Number(isAbove);
        this.#edit({ move: { from, to } }, to);
      },
    });
  }

  /** @param {string} type */
  #add(type) {
    const pictures = this.form.choices?.("decal", []) ?? [];
    const decal = pictures.find((name) => /(^|\/)brush_/.test(name)) ?? pictures[0];
    const params = type === "pixel_brush" ? { decal } : undefined;
    return this.#edit({ add: { type, params } }, Infinity);
  }

  /**
   * @param {unknown} edit
   * @param {number} selected The layer to select afterwards.
   */
  async #edit(edit, selected) {
    const [ground, place] = [this.#owner.length > 0, placeOf(this.#stackPath)];
    const before = this.#selected;
    const selectWithIt = () => {
      // The selection moves with the new state, so that no other layer's controls show in between.
      this.file.addEventListener("change", () => this.#select(selected), { once: true });
      return { stack: { ground, edit } };
    };
    await this.file.edit(selectWithIt, { isCounted: true }).catch((error) => {
      this.#select(before);
      this.problems.refuse(error, place);
    });
  }
}
