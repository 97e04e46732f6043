// The keys by which one item names another.

/** @type {Record<string, string>} With the list that the other is in. */
const REFERENCES = {
  layer: "floors",
  shape: "terrain",
  from: "terrain",
  scatter: "scatter",
  start: "objects",
};

/**
 * A copy of an item's keys, in which it names others by their new IDs.
 * @param {any} body
 * @param {(list: string, id: string) => string | undefined} newId Gives nothing for an ID that stays.
 */
export function withReferences({ props, ...keys }, newId) {
  /** @type {(key: string, value: any) => unknown} */
  const follow = (key, value) =>
    (typeof value === "string" &&
      Object.hasOwn(REFERENCES, key) &&
      newId(REFERENCES[key], value)) ||
    value;
  return { ...JSON.parse(JSON.stringify(keys), follow), ...(props && { props }) };
}
