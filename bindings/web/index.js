// The package's front. types.d.ts says what each function does.

/** @import * as Types from "./types.js" */

import { HeightforgeError, Instance } from "./instance.js";

export { HeightforgeError };

const UNNAMED = "level.yaml";

/** @type {typeof Types.bake} */
export async function bake(text, files = {}, { name, ...options } = {}) {
  const level = await open(text, files, { name });
  try {
    return level.bake(options);
  } finally {
    level.close();
  }
}

/** @type {typeof Types.open} */
export async function open(text, files = {}, { name = UNNAMED, ...contents } = {}) {
  if (typeof text === "string" && /^[^\n:{]*\.(yaml|json)$/.test(text)) {
    throw invalid(`pass the text of ${text}, and not its path`);
  }
  const named = toMap(files);
  const instance = await Instance.start();
  const request = { name, files: [...named.keys()], contents: JSON.stringify(contents) };
  instance.call({ open: request }, [text, ...named.values()]);
  return new Level(instance);
}

/** @implements {Types.Level} */
class Level {
  #instance;

  /** @param {Instance} instance */
  constructor(instance) {
    this.#instance = instance;
  }

  /**
   * @param {unknown} request
   * @param {Types.Bytes[]} [files]
   */
  #call(request, files) {
    return this.#instance.call({ level: request }, files);
  }

  /** @type {Types.Level["update"]} */
  update(options = {}) {
    const { milliseconds = Infinity, ...others } = options;
    if (typeof options !== "object" || Object.keys(others).length) {
      throw invalid("the one option of an update is {milliseconds}");
    }
    /** @type {Types.Patch} JSON has null for Infinity, which stands for no limit. */
    const patch = this.#call({ update: { milliseconds } });
    // These come as text, so that none of the user's values is taken for an array.
    for (const item of patch.items) item.props = JSON.parse(String(item.props) || "{}");
    return patch;
  }

  /** @type {Types.Level["apply"]} */
  apply(change, { step = "new" } = {}) {
    const json = typeof change === "string" ? change : JSON.stringify(change, onlyFinite);
    this.#call({ apply: { change: json, step } });
  }

  undo() {
    return JSON.parse(this.#call("undo"));
  }

  redo() {
    return JSON.parse(this.#call("redo"));
  }

  /** @type {Types.Level["setView"]} */
  setView(point, radius) {
    this.#call({ setView: { point: numbers(point, 2), radius } });
  }

  clearView() {
    this.#call("clearView");
  }

  /** @type {Types.Level["groundAt"]} */
  groundAt(point) {
    return this.#call({ groundAt: numbers(point, 2) });
  }

  /** @type {Types.Level["castRay"]} */
  castRay(origin, direction) {
    return this.#call({
      castRay: { origin: numbers(origin, 3), direction: numbers(direction, 3) },
    });
  }

  /** @type {Types.Level["nearestWalkable"]} */
  nearestWalkable(point, agent = "") {
    return this.#call({ nearestWalkable: { point: numbers(point, 3), agent } });
  }

  /** @type {Types.Level["findPath"]} */
  findPath(from, to, agent = "") {
    return this.#call({ findPath: { from: numbers(from, 3), to: numbers(to, 3), agent } });
  }

  warnings() {
    return this.#call("warnings");
  }

  text() {
    return this.#call("text");
  }

  /** @type {Types.Level["reload"]} */
  reload(text, files = {}) {
    const named = toMap(files);
    this.#call({ reload: { files: [...named.keys()] } }, [text, ...named.values()]);
  }

  /** @type {Types.Level["bake"]} */
  bake(options = {}) {
    const keys = Object.entries(options).map(([key, value]) => [
      key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      value,
    ]);
    const { files, warnings } = this.#call({
      bake: JSON.stringify(Object.fromEntries(keys), onlyFinite),
    });
    return Object.assign(new Map(files), { warnings });
  }

  terrainShader() {
    return this.#instance.call("shader");
  }

  close() {
    this.#instance.close();
  }
}

/** @param {Types.Files} files */
function toMap(files) {
  const named = files instanceof Map ? files : new Map(Object.entries(files));
  const option = [...named.keys()].find((name) => !name.includes("."));
  if (option)
    throw invalid(`"${option}" is no file's name; options come after the files, which may be {}`);
  return named;
}

/**
 * A point in space also serves for an x and a z.
 * @param {Types.Point} point
 * @param {2 | 3} count
 */
function numbers(point, count) {
  const all = Array.from(point ?? []);
  const own = count === 2 && all.length === 3 ? [all[0], all[2]] : all;
  if (own.length === count && own.every(Number.isFinite)) return own;
  throw invalid(
    `expected a point as ${count === 2 ? "[x, z]" : "[x, y, z]"}, got ${JSON.stringify(point)}`,
  );
}

/** @param {string} message */
function invalid(message) {
  return new HeightforgeError({ kind: "invalid", message });
}

/**
 * JSON would write NaN as null, which a level takes for a key that is not there.
 * @param {string} key
 * @param {unknown} value
 */
function onlyFinite(key, value) {
  if (value instanceof Float32Array || value instanceof Float64Array) return [...value];
  const isWrong = (/** @type {unknown} */ one) => typeof one === "number" && !Number.isFinite(one);
  if ([value].flat(2).some(isWrong)) throw invalid(`${key}: expected a finite number`);
  return value;
}
