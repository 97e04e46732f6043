// Makes controls from a schema, so that they cannot drift from the file formats. Each shows one key
// of the document, and sends a change of that key alone.

import * as collections from "./collections.js";
import * as controls from "./controls.js";
import { h, words } from "./dom.js";
import { fold, unfold } from "./fold.js";
import { inputs } from "./inputs.js";
import { placeOf } from "./problems.js";
import { blank, namesOf, propertiesOf, resolve, variantsOf } from "./schema.js";

/** @typedef {import("./schema.js").Schema} Schema */
/** @typedef {import("./problems.js").Path} Path */

/**
 * @typedef {object} Form
 * @property {Schema} root
 * @property {(path: Path) => string} keyOf Tells a control from that of another item in its place.
 * @property {(path: Path) => any} get
 * @property {(path: Path) => import("./inputs.js").Target} target
 * @property {string[]} order Keys that come first, since a schema has them by the alphabet.
 * @property {(key: string, path: Path) => string[] | undefined} [choices] The names that a text can take.
 * @property {(key: string, names: string[], binding: import("./inputs.js").Binding) => HTMLElement | undefined} [browser] Another way to choose among them.
 * @property {(choice: string) => string | undefined} [nameOf] What to call one, if not by its text.
 * @property {(path: Path) => boolean} [isColor] For a text whose schema does not say so.
 * @property {(path: Path, schema: Schema) => unknown} [suggest] The first value of a key that is switched on.
 * @property {(path: Path) => HTMLElement | null | undefined} [custom] `null` hides the key.
 * @property {(key: string) => controls.Slider | undefined} [slider] Where the schema gives no ends.
 */

/** The keys whose texts have several lines. */
const LONG_TEXTS = ["plan", "rows"];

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
export function field(form, schema, path) {
  let element = form.custom?.(path);
  if (element === null) return [];
  element ??= makerOf(schema)(form, schema, path);
  element.dataset.place = placeOf(path);
  element.firstElementChild?.setAttribute("title", schema.description ?? "");
  return [element];
}

/** @param {Schema} schema */
function makerOf(schema) {
  const isTuple = schema.maxItems && ["number", "integer"].includes(schema.items.type);
  if (schema.properties) return group;
  if (schema.anyOf)
    return schema.anyOf[0].type === "number"
      ? collections.numberOrMore
      : collections.ownValueControl;
  if (schema.type === "object") return collections.mapControl;
  if (schema.type === "array" && !isTuple) return collections.listControl;
  return Object.keys(variantsOf(schema)).length ? collections.variantControl : control;
}

/** @type {(schema: Schema, path: Path) => string} */
export const labelOf = (schema, path) => schema.label ?? words(String(path.at(-1)));

/** @type {(form: Form, schema: Schema, path: Path) => any} The value that a key starts with. */
export const startOf = (form, schema, path) => blank(form.root, schema, path, form.suggest);

/**
 * Joins a control to the key at `path`.
 * @param {Form} form
 * @param {Path} path
 * @param {unknown} stored The key's value, in the form that the control shows.
 * @param {(shown: any) => unknown} [parse]
 */
export function bind(form, path, stored, parse, label = labelOf({}, path)) {
  return inputs.bind({ key: form.keyOf(path), label, stored, parse, target: form.target(path) });
}

/**
 * @param {Form} form
 * @param {Schema} schema
 * @param {Path} path
 */
function group(form, schema, path) {
  const label = labelOf(schema, path);
  if (!schema.isOptional) return fold(label, fields(form, schema, path));
  const isOn = form.get(path) !== undefined;
  const parse = (/** @type {boolean} */ isChecked) => {
    unfold(label);
    return isChecked ? startOf(form, schema, path) : undefined;
  };
  const binding = bind(form, path, isOn, parse, label);
  const inner = isOn ? fields(form, schema, path) : [h("p", "hint", schema.description)];
  return fold(
    label,
    [binding.error && controls.refusal(binding), ...inner],
    controls.checkbox(binding),
  );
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
    const checked = (/** @type {unknown} */ shown) => {
      const parsed = parse(shown);
      const isNeeded = schema.isRequired && !form.target(path).isLocal;
      if (parsed === undefined && isNeeded) throw new Error("this needs a value");
      return parsed;
    };
    const binding = bind(form, path, stored, checked, labelOf(schema, path));
    return controls.field(binding, ...[draw(binding)].flat());
  };
  const same = (/** @type {unknown} */ shown) => shown;
  const [names, choices] = [
    namesOf(schema),
    schema.type === "string" && !schema.isOwn && form.choices?.(key, path),
  ];
  const isNumber = ["number", "integer"].includes(schema.type);

  if (names) {
    const none = schema.isOptional ? "Auto" : undefined;
    return bound(value ?? schema.default, same, (one) => controls.selectControl(one, names, none));
  } else if (choices) {
    const [all, none] = [
      choices.map((name) => ({ const: name, label: form.nameOf?.(name) ?? name })),
      schema.isRequired && value ? undefined : "None",
    ];
    return bound(value ?? undefined, same, (one) =>
      [controls.selectControl(one, all, none), form.browser?.(key, choices, one)].filter(
        (part) => !!part,
      ),
    );
  } else if (schema.type === "string") {
    if (schema.pattern || form.isColor?.(path))
      return bound(value?.replace("#", ""), same, controls.optionalColor);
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
  } else if (isNumber) {
    const slider =
      "maximum" in schema
        ? { range: [schema.minimum, schema.maximum] }
        : schema.isOwn
          ? undefined
          : form.slider?.(key);
    const isZero = !schema.isOptional && !schema.isRequired;
    const usual = schema.default ?? (isZero ? 0 : undefined);
    const isWhole = schema.type === "integer";
    const parse = (/** @type {string} */ text) => controls.parseNumber(text, isWhole);
    const draw = (/** @type {import("./inputs.js").Binding} */ one) =>
      controls.numberControl(one, { slider, isWhole, usual });
    return bound(String(value ?? ""), parse, draw);
  }
  const usual = schema.isOptional || schema.isRequired ? undefined : 0;
  const texts = Array.from({ length: value?.length ?? schema.minItems }, (_, index) =>
    String(value?.[index] ?? ""),
  );
  const parse = (/** @type {string[]} */ shown) => parseTuple(shown, schema.items.type, usual);
  return bound(texts, parse, (one) => controls.tupleControl(one, usual));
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
