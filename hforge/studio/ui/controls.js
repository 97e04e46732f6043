// The controls for single values. Each shows what its binding says, and keeps nothing itself.

import { h, iconButton, words } from "./dom.js";

/** @typedef {import("./inputs.js").Binding} Binding */
/** @typedef {import("./dom.js").Child} Child */
/** @typedef {{range: number[]} | {stops: number[], usual: number}} Slider Its ends, or all its values. */

const SLIDER_STEPS = 1000;

const inputOf = (/** @type {Event} */ event) =>
  /** @type {HTMLInputElement} */ (event.currentTarget);

/**
 * @param {string} label
 * @param {Child[]} controls
 */
export function row(label, ...controls) {
  const settings = { className: "field", "data-key": label };
  return h("div", settings, h("span", {}, label), h("div", "controls", controls));
}

/**
 * A row that says why its value was refused.
 * @param {Binding} binding
 * @param {Child[]} controls
 */
export function field(binding, ...controls) {
  const element = row(binding.label, ...controls);
  if (binding.error) element.append(refusal(binding));
  return element;
}

/** @param {Binding} binding */
export function refusal({ error }) {
  return h("p", { className: "problem", role: "alert" }, error);
}

/**
 * An empty text stands for no value.
 * @param {string} text
 * @param {boolean} [isWhole]
 */
export function parseNumber(text, isWhole) {
  if (!text.trim()) return undefined;
  const number = Number(text);
  // A file's numbers have 32 bits.
  if (!Number.isFinite(Math.fround(number))) throw new Error(`expected a number, got ${text}`);
  if (isWhole && !Number.isInteger(number)) throw new Error(`expected a whole number, got ${text}`);
  return number;
}

/**
 * A box whose text counts on Enter or once it is left. Escape takes the text back.
 * @param {Binding} binding
 * @param {"input" | "textarea"} tag
 * @param {Record<string, unknown>} settings
 */
function box(binding, tag, settings) {
  return h(tag, {
    value: binding.shown,
    spellcheck: false,
    autocomplete: "off",
    "aria-label": binding.label,
    "aria-invalid": binding.error ? true : undefined,
    oninput: (/** @type {Event} */ event) => binding.type(inputOf(event).value),
    onblur: () => binding.commit(),
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      if (event.key === "Escape") binding.revert();
      else if (event.key === "Enter" && !event.isComposing && tag === "input") binding.commit(true);
      else if (event.key === "ArrowUp" || event.key === "ArrowDown") nudge(event, binding);
    },
    ...settings,
  });
}

/**
 * The arrow keys step a number by its last digit.
 * @param {KeyboardEvent} event
 * @param {Binding} binding
 */
function nudge(event, binding) {
  const input = inputOf(event);
  const text = input.value || input.placeholder;
  if (input.inputMode !== "decimal" || !Number.isFinite(Number(text))) return;
  event.preventDefault();
  const decimals = /\.(\d+)/.exec(text)?.[1].length ?? 0;
  const step = (event.key === "ArrowUp" ? 1 : -1) / 10 ** decimals;
  input.value = (Number(text) + step).toFixed(Math.min(decimals, 20));
  input.dispatchEvent(new Event("input"));
  binding.commit();
}

/**
 * A number as text, with a slider if it has one. An empty box stands for the default.
 * @param {Binding} binding
 * @param {{slider?: Slider, isWhole?: boolean, usual?: number}} limits
 */
export function numberControl(binding, { slider, isWhole, usual }) {
  if (slider && "usual" in slider) usual ??= slider.usual;
  const text = box(binding, "input", { inputMode: "decimal", placeholder: usual ?? "auto" });
  if (!slider) return [text];
  const scale =
    "stops" in slider ? stopScale(slider.stops) : rangeScale(slider.range, usual, isWhole);
  const value = binding.shown === "" ? usual : Number(binding.shown);
  const end = () => binding.release();
  const thumb = h("input", {
    type: "range",
    max: scale.steps,
    value: Math.round(scale.positionOf(value ?? -Infinity)) || 0,
    className: value === undefined ? "unset" : "",
    "aria-label": `${binding.label} slider`,
    oninput: (/** @type {Event} */ event) =>
      binding.slide(String(scale.valueAt(inputOf(event).valueAsNumber))),
    // A drag that ends where it began sends no `change`.
    onchange: end,
    onpointerup: end,
    onpointercancel: end,
    onblur: end,
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      const sign = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key];
      if (!sign) return;
      // One position is often too little to change the rounded value, and the thumb would spring back.
      event.preventDefault();
      let position = inputOf(event).valueAsNumber;
      const start = scale.valueAt(position);
      do
        position = Math.min(
          scale.steps,
          Math.max(0, position + sign * Math.ceil(scale.steps / 100)),
        );
      while (scale.valueAt(position) === start && position % scale.steps);
      binding.slide(String(scale.valueAt(position)));
      end();
    },
  });
  return [thumb, text];
}

/**
 * @param {number[]} range
 * @param {number | undefined} usual
 * @param {boolean | undefined} isWhole
 */
function rangeScale([least, most], usual, isWhole) {
  // Most of a wide range is seldom wanted, so its low end gets most of the slider.
  const power = least >= 0 && most > 20 * Math.max(least, usual || 1) ? 3 : 1;
  return {
    steps: SLIDER_STEPS,
    positionOf: (/** @type {number} */ value) =>
      SLIDER_STEPS * Math.max(0, (value - least) / (most - least)) ** (1 / power),
    valueAt(/** @type {number} */ position) {
      const exact = least + (most - least) * (position / SLIDER_STEPS) ** power;
      return Math.min(most, isWhole ? Math.round(exact) : Number(exact.toPrecision(3)));
    },
  };
}

/** @param {number[]} stops In order. */
function stopScale(stops) {
  return {
    steps: stops.length - 1,
    positionOf: (/** @type {number} */ value) => stops.filter((stop) => stop < value).length,
    valueAt: (/** @type {number} */ position) => stops[position],
  };
}

/**
 * A point, a size or a range, as a list of texts.
 * @param {Binding} binding
 * @param {number | undefined} usual
 */
export function tupleControl(binding, usual) {
  const boxesOf = (/** @type {Event} */ event) => [
    ...(inputOf(event).parentElement?.querySelectorAll("input") ?? []),
  ];
  /** @type {string[]} */
  const texts = binding.shown;
  return texts.map((value, index) =>
    box(binding, "input", {
      value,
      inputMode: "decimal",
      placeholder: usual ?? "auto",
      "aria-label": `${binding.label} ${index + 1}`,
      oninput: (/** @type {Event} */ event) => binding.type(boxesOf(event).map((one) => one.value)),
      onblur: (/** @type {FocusEvent} */ event) => {
        // The user is on the way to filling in the rest.
        const boxes = boxesOf(event);
        const isStaying = boxes.some((one) => one === event.relatedTarget);
        if (!isStaying || boxes.every((one) => one.value)) binding.commit();
      },
    }),
  );
}

/**
 * Its value is a name, or `undefined` for none.
 * @param {Binding} binding
 * @param {{const: string, description?: string, label?: string}[]} names
 * @param {string} [none] The label for no value, if that is allowed.
 */
export function selectControl(binding, names, none) {
  const value = binding.shown;
  const isListed = !value || names.some((name) => name.const === value);
  const options = [...names, ...(isListed ? [] : verbatim([value]))].map((name) =>
    h("option", { value: name.const }, name.label ?? words(name.const)),
  );
  names.forEach(({ description }, index) => (options[index].title = description ?? ""));
  const empty = none !== undefined && h("option", { value: "" }, none);
  const select = h("select", { "aria-label": binding.label }, empty, options);
  if (value) select.value = value;
  select.onchange = (event) => binding.choose(inputOf(event).value || undefined);
  return select;
}

/**
 * Names that are the user's own, and so are shown as they are.
 * @param {string[]} names
 */
export function verbatim(names) {
  return names.map((name) => ({ const: name, label: name }));
}

/** @param {Binding} binding */
export function checkbox(binding) {
  const onchange = (/** @type {Event} */ event) => binding.choose(inputOf(event).checked);
  return h("input", {
    type: "checkbox",
    checked: binding.shown,
    "aria-label": binding.label,
    onchange,
  });
}

/**
 * Its value is `rrggbb`.
 * @param {Binding} binding
 */
export function colorControl(binding) {
  return h("input", {
    type: "color",
    value: `#${binding.shown ?? "808080"}`,
    "aria-label": binding.label,
    oninput: (/** @type {Event} */ event) => binding.slide(inputOf(event).value.slice(1)),
    onchange: () => binding.release(),
    onblur: () => binding.release(),
  });
}

/** @param {Binding} binding */
export function optionalColor(binding) {
  const clear = iconButton("close", `Clear ${binding.label}`, () => binding.choose(undefined));
  return [colorControl(binding), binding.shown ? clear : h("span", "hint", "auto")];
}

/**
 * @param {Binding} binding
 * @param {{isLong?: boolean}} form It must not follow the text, since another kind of box would lose the focus.
 */
export function textControl(binding, { isLong } = {}) {
  /** @type {string} */
  const text = binding.shown;
  const lines = Math.max(text.split("\n").length, Math.ceil(text.length / 28));
  return isLong
    ? box(binding, "textarea", { rows: Math.min(8, lines) })
    : box(binding, "input", {});
}
