// The menu that adds any kind of item which the schema has, in the middle of the view.

import { h } from "../ui/dom.js";
import { resolve } from "../ui/schema.js";
import { freshId, kindsIn, LISTS, schemaOf } from "./entries.js";
import { paintFor } from "./materials.js";
import { kindName } from "./names.js";
import { starter } from "./starts.js";

/** @typedef {import("./session.js").Session} Session */

/**
 * @param {Session} session
 * @param {{list: string, kind: string}} item
 * @param {object} keys In place of those that it would start with.
 */
export function add(session, item, keys = {}) {
  const body = { ...starter(session, item), ...keys };
  const { name, edits } = paintFor(session.file.content, item.list === "terrain" && body.material);
  const id = freshId(kindName({ ...item, body }));
  const layer = item.list === "floor" ? session.layer?.id : undefined;
  return session.insert(
    [{ ...item, layer, id, body: { ...body, material: name || body.material } }],
    edits,
  );
}

/** @param {Session} session */
export function addMenu(session) {
  const { schema, file, layers } = session;
  const hasTerrain = Boolean(file.content.terrain);
  /** @type {Record<string, boolean>} */
  const isReady = { terrain: hasTerrain, floor: layers.length > 0, connectors: layers.length > 1 };
  const groups = Object.entries(LISTS).map(([list, { title }]) => {
    const options = kindsIn(schema, list).map((kind) => {
      const { description } = resolve(schema, schemaOf(schema, { list, kind }));
      return h(
        "option",
        { value: `${list} ${kind}`, title: description },
        kindName({ list, kind }),
      );
    });
    return h("optgroup", { label: title, disabled: isReady[list] === false }, options);
  });
  const onchange = (/** @type {Event} */ { currentTarget }) => {
    const menu = /** @type {HTMLSelectElement} */ (currentTarget);
    const [list, kind] = menu.value.split(" ");
    menu.value = "";
    add(session, { list, kind });
  };
  const settings = { className: "menu", "aria-label": "Add", onchange };
  return h("select", settings, h("option", { value: "" }, "Add…"), groups);
}
