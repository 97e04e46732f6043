// Makes controls from a schema, so that they cannot drift from the file formats. Each shows one key
// of the document, and sends a change of that key alone.

import * as controls from "./controls.js";
import { h, words } from "./dom.js";
import { inputs } from "./inputs.js";
import { placeOf } from "./problems.js";
import { namesOf, propertiesOf, resolve, typesOf } from "./schema.js";

/** @typedef {import("./schema.js").Schema} Schema */
/** @typedef {import("./problems.js").Path} Path */

/**
 * @typedef {object} Form
 * @property {Schema} root
 * @property {(path: Path) => string} keyOf Tells a control from that of another item in its place.
 * @property {(path: Path) => any} get
 * @property {(path: Path) => import("./inputs.js").Target} target
 * @property {string[]} order Keys that come first, since a schema has them by the alphabet.
 * @property {(key: string) => string[] | undefined} [choices] The names that a text can take.
 * @property {(path: Path) => HTMLElement | null | undefined} [custom] `null` hides the key.
 * @property {(key: string) => controls.Slider | undefined} [slider] Where the schema gives no ends.
 */

/** The keys whose texts have several lines. */
const LONG_TEXTS = ["plan", "rows"];

/** @type {Set<string>} The groups that have been unfolded, by their labels. */
const unfolded = new Set(["Brush"]);

/**
 * The controls for the keys of the object at `path`.
 * @param {Form} form
 * @param {Schema} schema
 * @param {Path} path
 * @param {(key: string) => boolean} isWanted
 * @returns {HTMLElement[]}
 */
export function fields(form, schema, path, isWanted = () => true) {
  const object = resolve(form.root, schema);
  const properties = propertiesOf(object, form.get(path));
  const rank = (/** @type {string} */ key) =>
    form.order.includes(key) ? form.order.indexOf(key) : form.order.length;
  return Object.keys(properties)
    .filter(isWanted)
    .sort((a, b) => rank(a) - rank(b))
    .flatMap((key) => {
      const own = { ...resolve(form.root, properties[key]) };
      own.isRequired = key === "type" || object.required?.includes(key);
      return key === "params"
        ? fields(form, own, [...path, key])
        : field(form, own, [...path, key]);
    });
}

/**
 * @param {Form} form
 * @param {Schema} schema
 * @param {Path} path
 */
function field(form, schema, path) {
  let element = form.custom?.(path);
  if (element === null) return [];
  element ??= (schema.properties ? group : control)(form, schema, path);
  element.dataset.place = placeOf(path);
  element.firstElementChild?.setAttribute("title", schema.description ?? "");
  return [element];
}

/**
 * Joins a control to the key at `path`.
 * @param {Form} form
 * @param {Path} path
 * @param {unknown} stored The key's value, in the form that the control shows.
 * @param {(shown: any) => unknown} [parse]
 */
export function bind(form, path, stored, parse) {
  const label = words(String(path.at(-1)));
  return inputs.bind({ key: form.keyOf(path), label, stored, parse, target: form.target(path) });
}

/**
 * A part that folds away.
 * @param {string} label
 * @param {import("./dom.js").Child[]} children
 * @param {HTMLElement} [toggle]
 */
export function fold(label, children, toggle) {
  const onclick = (/** @type {Event} */ event) => {
    if (event.target instanceof HTMLInputElement) return;
    // The event `toggle` comes later, and a drawing before it would undo the click.
    event.preventDefault();
    const details = /** @type {any} */ (event.currentTarget).parentElement;
    details.open = !details.open;
    unfolded[details.open ? "add" : "delete"](label);
  };
  const summary = h("summary", { onclick }, h("span", {}, label), toggle);
  return h("details", { open: unfolded.has(label), "data-key": label }, summary, children);
}

/**
 * @param {Form} form
 * @param {Schema} schema
 * @param {Path} path
 */
function group(form, schema, path) {
  const label = words(String(path.at(-1)));
  if (!schema.isOptional) return fold(label, fields(form, schema, path));
  const isOn = form.get(path) !== undefined;
  const binding = bind(form, path, isOn, (checked) => {
    unfolded.add(label);
    return checked ? blank(form.root, schema) : undefined;
  });
  const inner = isOn ? fields(form, schema, path) : [h("p", "hint", schema.description)];
  return fold(
    label,
    [binding.error && controls.refusal(binding), ...inner],
    controls.checkbox(binding),
  );
}

/**
 * The least that an object has to say.
 * @param {Schema} root
 * @param {Schema} schema
 */
function blank(root, schema) {
  if (schema.oneOf) return { type: typesOf(schema)[0].const };
  const first = (/** @type {string} */ key) =>
    resolve(root, schema.properties[key]).type === "string" ? "" : 1;
  return Object.fromEntries(schema.required?.map((/** @type {string} */ k) => [k, first(k)]) ?? []);
}

/**
 * @param {Form} form
 * @param {Schema} schema
 * @param {Path} path
 */
function control(form, schema, path) {
  const [key, value] = [String(path.at(-1)), form.get(path)];
  /** @type {(stored: unknown, parse: (shown: any) => unknown, draw: (binding: import("./inputs.js").Binding) => HTMLElement | HTMLElement[]) => HTMLElement} */
  const bound = (stored, parse, draw) => {
    const binding = bind(form, path, stored, (shown) => {
      const parsed = parse(shown);
      const isNeeded = schema.isRequired && !form.target(path).isLocal;
      if (parsed === undefined && isNeeded) throw new Error("this needs a value");
      return parsed;
    });
    return controls.field(binding, ...[draw(binding)].flat());
  };
  const same = (/** @type {unknown} */ shown) => shown;
  const [names, choices] = [namesOf(schema), form.choices?.(key)];
  const isNumber = ["number", "integer"].includes(schema.type);

  if (names) {
    const none = schema.isOptional ? "Auto" : undefined;
    return bound(value ?? schema.default, same, (one) => controls.selectControl(one, names, none));
  } else if (schema.type === "string" && choices) {
    const [all, none] = [
      controls.verbatim(choices),
      schema.isRequired && value ? undefined : "None",
    ];
    return bound(value, same, (one) => controls.selectControl(one, all, none));
  } else if (schema.type === "string") {
    if (schema.pattern) return bound(value, same, controls.optionalColor);
    const isLong = LONG_TEXTS.includes(key);
    const parse = (/** @type {string} */ text) => (isLong ? text : text.trim()) || undefined;
    return bound(value ?? "", parse, (one) => controls.textControl(one, { isLong }));
  } else if (schema.type === "boolean" && schema.isOptional) {
    const answers = [{ const: "yes" }, { const: "no" }];
    const answer = value === undefined ? value : answers[value ? 0 : 1].const;
    const parse = (/** @type {unknown} */ name) => (name ? name === "yes" : undefined);
    return bound(answer, parse, (one) => controls.selectControl(one, answers, "Auto"));
  } else if (schema.type === "boolean") {
    return bound(value ?? schema.default ?? false, same, controls.checkbox);
  } else if (isNumber || (schema.anyOf?.[0].type === "number" && !Array.isArray(value))) {
    const slider =
      "maximum" in schema ? { range: [schema.minimum, schema.maximum] } : form.slider?.(key);
    const isZero = isNumber && !schema.isOptional && !schema.isRequired;
    const usual = schema.default ?? (isZero ? 0 : undefined);
    const isWhole = schema.type === "integer";
    const parse = (/** @type {string} */ text) => controls.parseNumber(text, isWhole);
    const draw = (/** @type {import("./inputs.js").Binding} */ one) =>
      controls.numberControl(one, { slider, isWhole, usual });
    return bound(String(value ?? ""), parse, draw);
  }
  const list = schema.anyOf?.at(-1) ?? schema;
  const isTuple = list.maxItems && list.maxItems === list.minItems;
  if (isTuple && ["number", "integer"].includes(list.items?.type)) {
    const usual = list.isOptional || schema.isRequired || schema.anyOf ? undefined : 0;
    const texts = Array.from({ length: list.maxItems }, (_, index) => String(value?.[index] ?? ""));
    const parse = (/** @type {string[]} */ shown) => parseTuple(shown, list.items.type, usual);
    return bound(texts, parse, (one) => controls.tupleControl(one, usual));
  }
  const parse = (/** @type {string} */ text) => (text.trim() ? JSON.parse(text) : undefined);
  const draw = (/** @type {import("./inputs.js").Binding} */ one) =>
    controls.textControl(one, { isJson: true });
  return bound(JSON.stringify(value) ?? "", parse, draw);
}

/**
 * Emptying all of its boxes gives the default.
 * @param {string[]} texts
 * @param {string} type
 * @param {number | undefined} usual What one empty box stands for.
 */
function parseTuple(texts, type, usual) {
  const numbers = texts.map((text) => controls.parseNumber(text, type === "integer"));
  if (numbers.every((number) => number === undefined)) return undefined;
  if (usual === undefined && numbers.includes(undefined)) {
    throw new Error(`this needs ${texts.length} numbers`);
  }
  return numbers.map((number) => number ?? usual);
}

/**
 * A key as the server takes it.
 * @param {Path} path
 * @param {unknown} value
 */
export function keyAt(path, value) {
  return { path, value: value ?? null };
}
