// The panel of the tools, the chosen one's options and the brush. It sends `change`.

import { checkbox, row, selectControl, verbatim } from "../ui/controls.js";
import { button, fill, h, iconButton, section } from "../ui/dom.js";
import { requestDraw } from "../ui/drawing.js";
import { fields } from "../ui/form.js";
import { inputs, local } from "../ui/inputs.js";
import { valueAt, withValue } from "../ui/schema.js";
import { schemaOf } from "./entries.js";
import { scaled } from "./scale.js";
import { storeyBeside } from "./strokes.js";
import { brushOf, FAMILIES, SELECT, TOOLS } from "./tools.js";

/** @typedef {import("./tools.js").Tool} Tool */
/** @typedef {Record<string, any>} Values */

const ROOMS = [
  { const: "#", label: "Main" },
  ...["a", "b", "c", "d"].map((mark) => ({ const: mark })),
];
const NO_TERRAIN = "The dimmed tools need a terrain. Add one at the top right.";

/** @type {Map<string, Map<Values, Values>>} What the user has set, by level and by first values. */
const chosenByLevel = new Map();

export class ToolPanel extends EventTarget {
  element = h("aside", "panel");
  #tool = SELECT;
  /** @type {Map<Values, Values>} */
  #chosen;

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    super();
    this.session = session;
    this.#chosen = chosenByLevel.get(session.file.path) ?? new Map();
    chosenByLevel.set(session.file.path, this.#chosen);
  }

  get tool() {
    return this.#isUsable(this.#tool) ? this.#tool : SELECT;
  }

  /** The tool's options. */
  get settings() {
    return this.#valuesOf(this.tool.settings);
  }

  get brush() {
    const first = brushOf(this.tool);
    return first && this.#valuesOf(first);
  }

  /** @param {Tool} tool */
  choose(tool) {
    this.#tool = tool;
    this.#announce();
  }

  /**
   * Gives whether the key is a tool's.
   * @param {KeyboardEvent} event
   */
  onKey(event) {
    const [key, first] = [event.key.toLowerCase(), brushOf(this.tool)];
    const tool = TOOLS.find((one) => one.key === key);
    if (tool || key === "escape") {
      if (!tool || this.#isUsable(tool)) this.choose(tool ?? SELECT);
      return true;
    } else if (!first || !["[", "]"].includes(key)) {
      return false;
    }
    const [sign, old] = [key === "]" ? 1 : -1, this.#valuesOf(first).radius];
    const [radius, least] = this.tool.snap
      ? [old + sign, 1]
      : [old * 1.2 ** sign, this.session.unit];
    this.#set(first, "radius", Math.max(least, Number(radius.toPrecision(3))));
    return true;
  }

  /** @param {Tool} tool */
  #isUsable({ list }) {
    return Boolean(this.session.file.content.terrain) || !["terrain", "scatter"].includes(list);
  }

  /**
   * Those that the user has not set follow the level's scale.
   * @param {Values} first
   * @returns {Values}
   */
  #valuesOf(first) {
    const use = { list: this.tool.list, unit: this.session.unit };
    const usual = Object.entries(first).map(([key, value]) => [
      key,
      scaled(value, { ...use, key }),
    ]);
    return { ...Object.fromEntries(usual), ...this.#chosen.get(first) };
  }

  /**
   * @param {Values} first
   * @param {string} key
   * @param {unknown} value
   * @param {boolean} isDefault
   */
  #set(first, key, value, isDefault = false) {
    const chosen = { ...this.#chosen.get(first), [key]: value };
    if (isDefault) delete chosen[key];
    this.#chosen.set(first, chosen);
    this.#announce();
  }

  #announce() {
    this.session.problems.dismiss();
    this.dispatchEvent(new Event("change"));
    requestDraw();
  }

  draw() {
    const { tool, session } = this;
    const toolButton = (/** @type {Tool} */ one) =>
      button(one.name, () => this.choose(one), {
        icon: one.icon,
        title: one.key ? `${one.name} (${one.key.toUpperCase()})` : one.name,
        disabled: !this.#isUsable(one),
        "aria-pressed": one === tool,
      });
    const families = Object.entries(FAMILIES).flatMap(([title, tools]) => [
      h("h3", {}, title),
      h("div", "tools five", tools.map(toolButton)),
    ]);
    const [brush, type] = [brushOf(tool), tool.stroke && schemaOf(session.schema, tool)];
    const brushType = tool.snap ? type : session.schema.$defs.BrushDef;
    const brushPath = tool.snap ? ["tool"] : ["tool", "brush"];
    fill(
      this.element,
      h("section", {}, families, !session.file.content.terrain && h("p", "hint", NO_TERRAIN)),
      section(tool.name, [], h("p", "hint", tool.hint), [
        tool.snap && this.#layerRow(),
        ...(type ? this.#options(type, tool.settings, ["tool"]) : []),
        "room" in tool.settings && this.#roomRow(),
        "erase" in tool.settings && this.#eraseRow(),
      ]),
      brush && brushType && section("Brush", [], this.#options(brushType, brush, brushPath)),
    );
  }

  /**
   * @param {import("../ui/schema.js").Schema} type
   * @param {Values} first Those of the type's keys that are here get a control.
   * @param {string[]} start
   */
  #options(type, first, start) {
    const { tool } = this;
    const values = this.#valuesOf(first);
    const form = this.session.form(tool.list, {
      keyOf: (path) => JSON.stringify([tool.name, path]),
      get: (path) => valueAt(values, path.slice(start.length)),
      target: (path) => ({
        isLocal: true,
        set: (value, isTyped) => {
          const [key, ...inner] = path.slice(start.length);
          const isEmptied = isTyped && value === undefined && !inner.length;
          const whole = withValue(this.#chosen.get(first)?.[key] ?? values[key], inner, value);
          this.#set(first, String(key), whole, isEmptied);
        },
      }),
    });
    return fields(form, type, start, (key) => key in first && key !== "erase");
  }

  #roomRow() {
    const { settings } = this.tool;
    const room = local("Room", this.settings.room, (mark) => this.#set(settings, "room", mark));
    return row("Room", selectControl(room, ROOMS));
  }

  #eraseRow() {
    const { settings } = this.tool;
    const erase = local("Erase", this.settings.erase, (isOn) => this.#set(settings, "erase", isOn));
    return row("Erase", checkbox(erase));
  }

  #layerRow() {
    const { session } = this;
    const { layer } = session;
    if (!layer) return row("Layer", h("span", "hint", "A new one, on the ground"));
    const choose = (/** @type {string} */ id) => {
      session.select("");
      session.useLayer(id);
      this.#announce();
    };
    const addStorey = async (/** @type {boolean} */ isAbove) => {
      let id = "";
      await session.act(layer, ({ body }) => {
        const storey = storeyBeside(body, isAbove);
        id = storey.id;
        return storey.edit;
      });
      choose(id);
    };
    const names = verbatim(session.shownLayers.map(({ id }) => id));
    const select = selectControl(local("Layer", layer.id, choose), names);
    return row(
      "Layer",
      select,
      iconButton("add", "Add a layer above", () => addStorey(true)),
      iconButton("lower", "Add a cellar below", () => addStorey(false)),
    );
  }

  /** Gives whether an option has an error, so that a stroke would not be what the panel shows. */
  revealFault() {
    this.element.querySelector("[aria-invalid]")?.scrollIntoView({ block: "center" });
    return Boolean(inputs.refusedLabel(true));
  }
}
