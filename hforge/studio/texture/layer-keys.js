// Tells a recipe's layers apart from one state to the next, though they need have no IDs, and
// another window or program may move them.

import { valueAt } from "../ui/schema.js";

/** @typedef {import("../ui/problems.js").Path} Path */
/** @typedef {{layer: any, key: number}} Known */

const STACKS = [["layer_stack"], ["ground", "layer_stack"]];

export class LayerKeys {
  /** @type {Map<string, Known[]>} By the path of their stack. */
  #stacks = new Map();
  #count = 0;

  /** @param {import("../file.js").OpenFile} file */
  constructor(file) {
    const follow = () => STACKS.forEach((path) => this.#follow(path, valueAt(file.content, path)));
    file.addEventListener("change", follow);
    follow();
  }

  /**
   * @param {Path} stack
   * @returns {number[]}
   */
  of(stack) {
    return this.#stacks.get(String(stack))?.map(({ key }) => key) ?? [];
  }

  /**
   * The path with its layer's key in place of that layer's index.
   * @param {Path} path
   */
  keyed(path) {
    const at = path.indexOf("layer_stack") + 1;
    if (!at || at === path.length) return path;
    return path.with(at, this.of(path.slice(0, at))[Number(path[at])]);
  }

  /**
   * Where a path that `keyed` gave leads now. It throws if its layer has gone.
   * @param {Path} keyed
   */
  current(keyed) {
    const at = keyed.indexOf("layer_stack") + 1;
    if (!at || at === keyed.length) return keyed;
    const index = this.of(keyed.slice(0, at)).indexOf(Number(keyed[at]));
    if (index < 0) throw new Error("its layer is no longer in the recipe");
    return keyed.with(at, index);
  }

  /**
   * @param {Path} path
   * @param {any[]} layers
   */
  #follow(path, layers = []) {
    const before = this.#stacks.get(String(path)) ?? [];
    const isEqual = (/** @type {any} */ a, /** @type {any} */ b) =>
      JSON.stringify(a) === JSON.stringify(b);
    /** @type {((old: any, layer: any, isInPlace: boolean) => boolean)[]} The surest first. */
    const signs = [
      (old, layer, isInPlace) => isInPlace && isEqual(old, layer),
      isEqual,
      (old, layer) => Boolean(old.id) && old.id === layer.id,
      (old, layer) => !old.id && !layer.id && old.type === layer.type,
      (_old, _layer, isInPlace) => isInPlace && before.length === layers.length,
    ];
    const free = new Set(before);
    /** @type {(number | undefined)[]} */
    const keys = [];
    for (const isSame of signs) {
      layers.forEach((layer, index) => {
        if (keys[index] !== undefined) return;
        const match = before.find(
          (old, at) => free.has(old) && isSame(old.layer, layer, at === index),
        );
        if (match) free.delete(match);
        keys[index] = match?.key;
      });
    }
    const known = layers.map((layer, index) => ({ layer, key: keys[index] ?? this.#count++ }));
    this.#stacks.set(String(path), known);
  }
}
