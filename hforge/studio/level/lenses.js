// Shows what the level knows, as colours over the view.

import { coalesced } from "../api.js";
import { selectControl } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { requestDraw } from "../ui/drawing.js";
import { local } from "../ui/inputs.js";
import { resolve } from "../ui/schema.js";

/** @typedef {{color?: string, text: string}[]} Legend */

const NAMES = ["slope", "flow", "filter", "navigation", "out_of_reach", "triangles"];
/** In the order of the server's `Footing`. */
const FOOTINGS = [
  { color: "#f03830", text: "Out of reach" },
  { color: "#f8e040", text: "Door" },
  { color: "#c0f0f8", text: "Road" },
  { color: "#3898e8", text: "Walkable" },
  { color: "#a058d8", text: "Costly" },
];
const SLOPES = [
  { color: "#58b868", text: "Under 15°" },
  { color: "#e8d858", text: "Under 30°" },
  { color: "#f09040", text: "Under 45°" },
  { color: "#e04038", text: "Steeper" },
];
const [FLOW_COLOR, FILTER_COLOR] = ["#2080ff", "#ff40d0"];
/** The samples that drain through one at which its flow shows in full. */
const STREAM_SAMPLES = 400;
const MOST_GROUPS = 7;

/** @type {(color: string) => number[]} From 0 to 255. */
const channels = (color) => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));

export class Lenses {
  element = h("div", "legend");
  /** @type {string | undefined} */
  #name;
  /** @type {Legend} */
  #legend = [];

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./viewport.js").Viewport} viewport
   */
  constructor(session, viewport) {
    this.session = session;
    this.viewport = viewport;
    session.file.addEventListener(
      "change",
      () => this.#name && !session.file.isBehind && this.#refresh(),
    );
    session.addEventListener("select", () => this.#name === "filter" && this.#refresh());
  }

  menu() {
    const choose = (/** @type {string | undefined} */ name) => {
      this.#name = name;
      return void this.#refresh();
    };
    return selectControl(
      local("Show", this.#name, choose),
      NAMES.map((name) => ({ const: name })),
      "Show…",
    );
  }

  draw() {
    const line = (/** @type {Legend[0]} */ { color, text }) => {
      const swatch = color && h("i");
      if (swatch) swatch.style.background = color;
      return h("p", {}, swatch, text);
    };
    fill(this.element, this.#legend.map(line));
  }

  #refresh = coalesced(async () => {
    const found = await this.#find().catch(({ message }) => ({ legend: [{ text: message }] }));
    const { legend, ...lens } = found;
    this.#legend = legend;
    this.viewport.renderer.setLens(lens);
    this.viewport.redraw();
    requestDraw();
  });

  /** @returns {Promise<import("./view/lens.js").Lens & {legend: Legend}>} */
  async #find() {
    const name = this.#name;
    if (name === "slope")
      return { slopes: SLOPES.map(({ color }) => channels(color)), legend: SLOPES };
    if (name === "flow") return this.#flow();
    if (name === "filter") return this.#filter();
    if (name === "triangles") return { isHeatShown: true, legend: this.#triangles() };
    return name ? this.#navigation(name === "out_of_reach") : { legend: [] };
  }

  #flow() {
    const [x, z] = this.session.scene.ground?.spacing ?? [1, 1];
    const area = Math.round(STREAM_SAMPLES * x * z);
    const filter = { flow: [area, 1e12], flow_fade: area };
    return this.#mask({ keys: { filter } }, FLOW_COLOR, `${area} m² or more drain through here`);
  }

  /** A terrain edit keeps its filter under one key, and a scatter has those keys among its own. */
  async #filter() {
    const { selected, schema } = this.session;
    if (selected?.list !== "terrain" && selected?.list !== "scatter") {
      return {
        legend: [{ text: "Select a stroke, a paint or a scatter to see where it may act." }],
      };
    }
    const { list, path, body } = selected;
    const own = Object.keys(resolve(schema, schema.$defs.FilterDef).properties);
    const filter =
      list === "terrain" ? body.filter : Object.fromEntries(own.map((key) => [key, body[key]]));
    const request = {
      before: list === "terrain" ? path : undefined,
      keys: { filter, area: body.area },
    };
    return this.#mask(request, FILTER_COLOR, "Where the selection's filter lets it act");
  }

  /**
   * @param {object} request
   * @param {string} color
   * @param {string} text
   */
  async #mask(request, color, text) {
    const { weights, size, corner, buffer } = await this.session.file.ask("mask", request);
    const mask = {
      weights: new Uint8Array(buffer, weights[0], weights[1]),
      size,
      corner,
      color: channels(color),
    };
    return { mask, legend: [{ color, text }] };
  }

  /** @param {boolean} isOnlyUnreached */
  async #navigation(isOnlyUnreached) {
    const { file } = this.session;
    const { navigation } = file.content;
    if (!navigation) return { legend: [{ text: "Switch on Navigation, under Level." }] };
    if (isOnlyUnreached && !navigation.start)
      return { legend: [{ text: "Give Navigation a Start, under Level." }] };
    const { positions, kinds, buffer } = await file.ask("navigation", null);
    const looks = FOOTINGS.map(({ color }, kind) => [
      ...channels(color),
      isOnlyUnreached && kind ? 0 : 150,
    ]);
    const footings = new Uint8Array(buffer, kinds[0], kinds[1]);
    const colors = new Uint8Array(12 * footings.length).map(
      (_, at) => looks[footings[Math.floor(at / 12)]][at % 4],
    );
    const plates = { positions: new Float32Array(buffer, positions[0], positions[1] / 4), colors };
    const present = FOOTINGS.filter((_, kind) => footings.includes(kind) && looks[kind][3]);
    return { plates, legend: present.length ? present : [{ text: "Nothing is out of reach." }] };
  }

  /** @returns {Legend} */
  #triangles() {
    const counts = [...this.session.scene.triangleCounts()].sort((a, b) => b[1] - a[1]);
    const total = counts.reduce((sum, [, count]) => sum + count, 0);
    const line = (/** @type {[string, number]} */ [name, count]) => ({
      text: `${count.toLocaleString("en")} ${name}`,
    });
    const note = { text: "Red parts have the most. A bake simplifies the terrain." };
    return [line(["triangles in all", total]), ...counts.slice(0, MOST_GROUPS).map(line), note];
  }
}
