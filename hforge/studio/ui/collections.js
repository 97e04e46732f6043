// The controls for keys that hold several values, or one of several kinds of value.

import * as controls from "./controls.js";
import { askName } from "./dialog.js";
import { h, iconButton } from "./dom.js";
import { fold, isUnfolded, unfold } from "./fold.js";
import { bind, field, fields, labelOf, startOf } from "./form.js";
import { inputs } from "./inputs.js";
import { placeOf } from "./problems.js";
import { resolve, variantsOf } from "./schema.js";

/** @typedef {import("./form.js").Form} Form */
/** @typedef {import("./schema.js").Schema} Schema */
/** @typedef {import("./problems.js").Path} Path */

/** A stroke can have thousands of points, which nobody types. */
const MOST_ROWS = 200;

/** @type {Record<string, {type: string, first: unknown}>} What a value of the user's own can be. */
const OWN_KINDS = {
  Text: { type: "string", first: "" },
  Number: { type: "number", first: 0 },
  "Yes or no": { type: "boolean", first: true },
  List: { type: "array", first: [] },
  Keys: { type: "object", first: {} },
};

/**
 * Changes a value as it is once all that has been typed is in it.
 * @param {Form} form
 * @param {Path} path
 * @param {(old: any) => unknown} changed
 */
async function update(form, path, changed) {
  await inputs.commit();
  await form.target(path).set(changed(form.get(path)), false);
}

/**
 * Puts a control at the end of a field's first line.
 * @param {HTMLElement} element
 * @param {HTMLElement} control
 */
function withControl(element, control) {
  element.querySelector("summary, .controls")?.append(control);
  return element;
}

/**
 * @param {string} label
 * @param {number} count
 * @param {() => HTMLElement[]} rows They are made only while they show.
 * @param {() => unknown} add
 */
function collection(label, count, rows, add) {
  const onAdd = () => [unfold(label), add()];
  const tail = h("div", "tail", h("small", {}, String(count || "")));
  tail.append(iconButton("add", `Add to ${label}`, onAdd));
  return fold(label, isUnfolded(label) ? rows() : [], tail);
}

/** @type {(form: Form, schema: Schema, path: Path) => HTMLElement} */
export function listControl(form, schema, path) {
  /** @type {unknown[]} */
  const items = form.get(path) ?? [];
  const [label, type] = [labelOf(schema, path), resolve(form.root, schema.items)];
  const without = (/** @type {number} */ index) => (/** @type {unknown[]} */ old) =>
    old.length > (schema.minItems ?? 1) || schema.isRequired ? old.toSpliced(index, 1) : undefined;
  const row = (/** @type {unknown} */ _, /** @type {number} */ index) => {
    const own = { ...type, label: `${label} ${index + 1}`, isRequired: !type.isOptional };
    const remove = () => update(form, path, without(index));
    return field(form, own, [...path, index]).map((element) =>
      withControl(element, iconButton("close", `Remove ${own.label}`, remove)),
    );
  };
  const rest = items.length > MOST_ROWS && `${items.length - MOST_ROWS} more are not listed.`;
  const rows = () => [...items.slice(0, MOST_ROWS).flatMap(row), h("p", "hint", rest)];
  const longer = (/** @type {any[]} */ old = []) => {
    unfold(`${label} ${old.length + 1}`);
    const whole = old.length ? [] : startOf(form, schema, path);
    return whole.length ? whole : [...old, beyond(old) ?? startOf(form, type, [...path, 0])];
  };
  return collection(label, items.length, rows, () => update(form, path, longer));
}

/**
 * The point that would continue a line of points.
 * @param {any[]} items
 */
function beyond(items) {
  const [last, before = last] = items.toReversed();
  if (!Array.isArray(last) || !last.every(Number.isFinite)) return undefined;
  return last.map((value, axis) => Number((2 * value - (before[axis] ?? value)).toFixed(2)));
}

/** @type {(form: Form, schema: Schema, path: Path) => HTMLElement} */
export function mapControl(form, schema, path) {
  const names = Object.keys(form.get(path) ?? {});
  const [label, type] = [labelOf(schema, path), resolve(form.root, schema.additionalProperties)];
  const row = (/** @type {string} */ name) => {
    const remove = () => update(form, [...path, name], () => undefined);
    return field(form, { ...type, label: name }, [...path, name]).map((element) =>
      withControl(element, iconButton("close", `Remove ${name}`, remove)),
    );
  };
  const add = async () => {
    let added = "";
    await askName({ title: `Add to ${label}`, verb: "Add" }, (name) => {
      if (!name) throw new Error("Give it a name.");
      if (names.includes(name)) throw new Error(`There is a ${name} already.`);
      unfold((added = name));
      return update(form, [...path, name], () => startOf(form, type, [...path, name]));
    });
    // What is typed next is meant for the new value.
    const place = CSS.escape(placeOf([...path, added]));
    /** @type {HTMLElement | null} */ (
      document.querySelector(`[data-place="${place}"] input`)
    )?.focus();
  };
  return collection(label, names.length, () => names.flatMap(row), add);
}

/** @type {(form: Form, schema: Schema, path: Path) => HTMLElement} For an object whose one key is its kind. */
export function variantControl(form, schema, path) {
  const [variants, label] = [variantsOf(schema), labelOf(schema, path)];
  const [kind] = Object.keys(form.get(path) ?? {});
  const made = (/** @type {string} */ name) =>
    name ? { [name]: startOf(form, variants[name], [...path, name]) } : undefined;
  const binding = bind(form, path, kind, made, label);
  const names = Object.keys(variants).map((name) => ({ const: name }));
  const none = schema.isOptional ? "None" : undefined;
  const head = controls.field(binding, controls.selectControl(binding, names, none));
  const own = kind && { ...resolve(form.root, variants[kind]), isRequired: true };
  const inner = own && ("properties" in own ? fields : field)(form, own, [...path, kind]);
  return h("div", "nested", head, inner);
}

/** @type {(form: Form, schema: Schema, path: Path) => HTMLElement} For a number that has a longer form. */
export function numberOrMore(form, schema, path) {
  const { anyOf, ...shared } = schema;
  const [value, label] = [form.get(path), labelOf(schema, path)];
  const [plain, long] = anyOf.map((/** @type {Schema} */ one) => ({
    ...resolve(form.root, one),
    ...shared,
    isOptional: true,
  }));
  const isLong = typeof value === "object";
  const switched = (/** @type {any} */ old) => {
    if (typeof old === "object") return old[long.required?.[0] ?? 0];
    return long.required ? { [long.required[0]]: 0 } : Array(long.maxItems).fill(old ?? 1);
  };
  const [name, meaning] = long.required
    ? ["flatten", "from the ground"]
    : ["move", "for each axis"];
  const toggle = iconButton(name, `${label} ${meaning}`, () => update(form, path, switched), {
    "aria-pressed": isLong,
  });
  if (!isLong || !long.required)
    return withControl(field(form, isLong ? long : plain, path)[0], toggle);
  const head = controls.row(label, h("span", "hint wide", meaning), toggle);
  return h("div", "nested", head, fields(form, long, path));
}

/** @type {(form: Form, schema: Schema, path: Path) => HTMLElement} For a value of any kind. */
export function ownValueControl(form, schema, path) {
  const value = form.get(path) ?? "";
  const type = Array.isArray(value) ? "array" : typeof value;
  const { anyOf, label, isRequired } = schema;
  const own = anyOf.find((/** @type {Schema} */ one) => one.type === type);
  const [element] = field(form, { ...own, label, isRequired, isOwn: true }, path);
  const kinds = Object.keys(OWN_KINDS);
  const kind = kinds.find((name) => OWN_KINDS[name].type === type);
  const binding = inputs.bind({
    key: `${form.keyOf(path)} kind`,
    label: `Kind of ${label}`,
    stored: kind,
    parse: (name) => OWN_KINDS[name].first,
    target: form.target(path),
  });
  return withControl(element, controls.selectControl(binding, controls.verbatim(kinds)));
}
