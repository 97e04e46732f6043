// Reads the JSON Schemas that the crates derive from their own types.

/** @typedef {Record<string, any>} Schema */

/**
 * Follows references, and takes `null` out of the alternatives.
 * @param {Schema} root
 * @param {Schema} schema
 * @returns {Schema} With `isOptional` set if it allowed `null`.
 */
export function resolve(root, schema) {
  const { $ref, anyOf, ...own } = schema;
  if ($ref) return { ...resolve(root, root.$defs[$ref.split("/").at(-1)]), ...own };
  if (anyOf?.length === 2 && anyOf[1].type === "null") {
    return { ...resolve(root, anyOf[0]), ...own, isOptional: true };
  }
  if (Array.isArray(schema.type)) return { ...schema, type: schema.type[0], isOptional: true };
  return schema;
}

/**
 * The names that a key can take, each with its description, if it is such a key.
 * @param {Schema} schema
 * @returns {{const: string, description?: string}[] | undefined}
 */
export function namesOf(schema) {
  if (schema.enum) return schema.enum.map((/** @type {string} */ name) => ({ const: name }));
  if (schema.oneOf?.every((/** @type {Schema} */ one) => "const" in one)) return schema.oneOf;
}

/**
 * An object's keys, with those of the alternative that its `type` picks.
 * @param {Schema} schema
 * @param {any} value
 * @returns {Record<string, Schema>}
 */
export function propertiesOf(schema, value) {
  const kinds = typesOf(schema);
  if (!kinds.length) return schema.properties;
  const chosen = kinds.find((kind) => kind.const === value?.type) ?? kinds[0];
  return { type: { oneOf: kinds }, params: chosen.params, ...schema.properties };
}

/**
 * The patterns that a layer or a mask can have.
 * @param {Schema} schema
 * @returns {{const: string, description: string, params: Schema}[]}
 */
export function typesOf(schema) {
  return (schema.oneOf ?? []).map((/** @type {Schema} */ { description, properties }) => ({
    const: properties.type.const,
    description,
    params: properties.params,
  }));
}

/**
 * The types of an object's one key by its names, if it is such an object.
 * @param {Schema} schema
 * @returns {Record<string, Schema>}
 */
export function variantsOf(schema) {
  const all = schema.properties ? [] : (schema.oneOf ?? []);
  return Object.assign({}, ...all.map((/** @type {Schema} */ one) => one.properties));
}

/**
 * The least that a value has to say.
 * @param {Schema} root
 * @param {Schema} type
 * @param {import("./problems.js").Path} path Where it goes.
 * @param {(path: import("./problems.js").Path, schema: Schema) => unknown} [suggest] Gives a better value for a key.
 * @returns {any}
 */
export function blank(root, type, path, suggest) {
  const schema = resolve(root, type);
  /** @type {(key: string | number, own: Schema) => unknown} */
  const inner = (key, own) => blank(root, own, [...path, key], suggest);
  const [[name], [variant]] = [namesOf(schema) ?? [], Object.entries(variantsOf(schema))];
  if (name) return name.const;
  if (schema.anyOf)
    return schema.anyOf.length > 2 ? "" : blank(root, schema.anyOf[0], path, suggest);
  const suggested = suggest?.(path, schema);
  if (suggested !== undefined) return suggested;
  if (variant) return { [variant[0]]: inner(...variant) };
  if (schema.oneOf) return { type: typesOf(schema)[0].const };
  if (schema.type === "string") return schema.pattern ? "808080" : "";
  if (schema.type === "array")
    return Array.from({ length: schema.minItems ?? 0 }, (_, at) => inner(at, schema.items));
  if (schema.type !== "object") return typeof path.at(-1) === "number" ? 0 : 1;
  /** @type {string[]} */
  const keys = schema.required ?? [];
  return Object.fromEntries(keys.map((key) => [key, inner(key, schema.properties[key])]));
}

/**
 * A copy of a value with one place in it changed. `undefined` takes the key away.
 * @param {any} whole
 * @param {import("./problems.js").Path} path
 * @param {unknown} value
 * @returns {any}
 */
export function withValue(whole, [key, ...rest], value) {
  if (key === undefined) return value;
  const copy = Array.isArray(whole) ? [...whole] : { ...whole };
  copy[key] = withValue(copy[key], rest, value);
  if (copy[key] === undefined) delete copy[key];
  return copy;
}

/**
 * @param {any} whole
 * @param {import("./problems.js").Path} path
 */
export function valueAt(whole, path) {
  return path.reduce((value, key) => value?.[key], whole);
}
