// The panel that chooses the colour to paint with.

import { call } from "../api.js";
import { filesOf, nameOf } from "../folder.js";
import { row } from "../ui/controls.js";
import { button, fill, h, section, words } from "../ui/dom.js";
import { namesOf } from "../ui/schema.js";

/** Every fourth colour of a ramp makes nine swatches. */
const RAMP_STRIDE = 4;

/**
 * @param {(color: string) => void} onChoose
 */
export async function swatchPanel(onChoose) {
  const presets = namesOf((await call("texture/schema")).$defs.Preset) ?? [];
  const option = (/** @type {unknown} */ source, /** @type {string} */ label) =>
    h("option", { value: JSON.stringify(source) }, label);
  const files = (/** @type {import("../folder.js").Kind} */ kind) =>
    filesOf(kind).map((file) => option({ file }, nameOf(file)));
  const ofPresets = presets.map((name) => option({ preset: name.const }, words(name.const)));
  const source = h(
    "select",
    { "aria-label": "Palette" },
    h("optgroup", { label: "Saved palettes" }, files("palette")),
    h("optgroup", { label: "Presets" }, ofPresets),
    h("optgroup", { label: "Recipes" }, files("texture")),
  );
  const [ramp, used] = [h("div", "swatches"), h("div", "swatches")];
  const free = h("input", { type: "color", "aria-label": "Colour" });
  free.oninput = () => choose(free.value.slice(1));

  /** @param {string} color */
  function choose(color) {
    free.value = `#${color}`;
    mark();
    onChoose(color);
  }
  function mark() {
    for (const one of [...ramp.children, ...used.children]) {
      one.ariaPressed = String(one.ariaLabel === free.value);
    }
  }
  /** @param {string} color */
  function swatch(color) {
    const element = button("", () => choose(color), { "aria-label": `#${color}` });
    element.style.background = element.title = `#${color}`;
    return element;
  }
  async function load() {
    try {
      /** @type {{ramp: string[]}} */
      const palette = await call("palette/resolve", JSON.parse(source.value));
      const colors = palette.ramp.filter((_, index) => index % RAMP_STRIDE === 0);
      fill(ramp, colors.map(swatch));
      choose(colors[colors.length >> 1]);
    } catch (error) {
      fill(ramp, h("p", "problem", /** @type {Error} */ (error).message));
    }
  }
  source.onchange = load;
  await load();
  return {
    element: section("Colour", [], row("Palette", source), ramp, row("Any colour", free), used),
    choose,
    /** @param {string[]} colors Those in the picture. */
    showUsed(colors) {
      fill(used, colors.map(swatch));
      mark();
    },
  };
}
