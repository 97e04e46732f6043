// What can be done with the selection, besides setting its keys.

import { button, h, section } from "../ui/dom.js";
import { add } from "./adding.js";
import { clipOf, paste } from "./copying.js";
import { changeTo, freshId, insertion, isShape, keyOf, setting } from "./entries.js";
import { anchorOf, movedKeys } from "./moving.js";
import { tidy } from "./plane.js";
import { makePrefab } from "./prefab.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("./entries.js").Entry} Entry */

/** @type {(session: Session) => unknown} */
export const duplicate = (session) => paste(session, clipOf(session));

/**
 * Deletes the selection. Of a scatter, that is only the instance which was clicked.
 * @param {Session} session
 */
export function remove(session) {
  if (session.instance) return takeInstance(session, []);
  const keys = session.outermost.map(({ key }) => key);
  const removals = () =>
    keys
      .flatMap((key) => session.find(key) ?? [])
      .map((entry) => changeTo(entry, { remove: { id: entry.id } }));
  return session.apply(() => ({ all: removals() }));
}

/**
 * @param {Session} session
 * @param {unknown[]} replacement The edits that put something in its place.
 */
async function takeInstance(session, replacement) {
  const { selected, instance } = session;
  if (!selected || !instance) return;
  const erasure = (/** @type {Entry} */ now) =>
    setting(now, { erase: [...(now.body.erase ?? []), instance.id] });
  await session.act(selected, (now) => ({ all: [erasure(now), ...replacement] }));
  session.select("");
}

/** @param {Session} session */
async function makeObject(session) {
  if (!session.instance || !session.selected) return;
  const { model, position, angle, pitch, roll, scale } = session.instance;
  const { layer, collider } = session.selected.body;
  const keys = {
    model,
    at: [position[0], position[2]].map(tidy),
    angle: tidy(angle),
    pitch: tidy(pitch),
    roll: tidy(roll),
    scale: tidy(scale),
    layer,
    collider,
  };
  const id = freshId("object");
  await takeInstance(session, [insertion({ list: "objects", kind: "objects" }, { id, ...keys })]);
  session.select(keyOf("objects", id));
}

/** @param {Entry[]} entries */
function canBeGrouped([first, ...others]) {
  const isBeside = (/** @type {Entry} */ { list, layer }) =>
    list === first.list && layer === first.layer;
  return ["terrain", "floor"].includes(first.list) && others.every(isBeside);
}

/**
 * Puts the selected edits in a new group, where the first of them was.
 * @param {Session} session
 */
export async function group(session) {
  const [entries, id] = [session.outermost, freshId("group")];
  if (!canBeGrouped(entries)) {
    const advice =
      "A group holds edits of the terrain, or of one layer. To keep other things together, make a prefab.";
    return session.problems.refuse(new Error(advice));
  }
  const [first] = entries;
  const moves = entries.map((entry) => changeTo(entry, { move: { id: entry.id, to: { in: id } } }));
  await session.apply({
    all: [insertion({ ...first, kind: "group" }, { id }, { before: first.id }), ...moves],
  });
  session.select(keyOf(first.list, id, first.layer));
}

/** @type {(session: Session, entry: Entry) => unknown} */
function ungroup(session, entry) {
  return session.act(entry, (now) => {
    const members = session.entries.filter(
      (one) => one.group === now.id && one.list === now.list && one.layer === now.layer,
    );
    const moves = members.map(({ id }) => changeTo(now, { move: { id, to: { before: now.id } } }));
    return { all: [...moves, changeTo(now, { remove: { id: now.id } })] };
  });
}

/**
 * Gives the others the x or the z of the item that was selected last.
 * @param {Session} session
 * @param {number} axis
 */
function align(session, axis) {
  const edits = () => {
    const target = session.selected && anchorOf(session.selected);
    return session.outermost.flatMap((entry) => {
      const own = anchorOf(entry);
      const way = target && own && [0, 0].with(axis, target[axis] - own[axis]);
      return way ? [setting(entry, movedKeys(session.schema, entry, way))] : [];
    });
  };
  return session.apply(() => ({ all: edits() }));
}

/** @type {(label: string, title: string, act: () => unknown) => HTMLElement} */
const action = (label, title, act) => button(label, act, { title });

/** @type {(session: Session, entry: Entry) => import("../ui/dom.js").Child[]} */
function ownActions(session, entry) {
  const { id, list, kind, body } = entry;
  const isFound = list === "terrain" && (kind === "rivers" || body.find);
  const along = { shape: id, offset: tidy((body.width ?? 0) / 2 + 1) };
  const row = () =>
    add(session, { list: "objects", kind: "objects" }, { model: "fence", at: undefined, along });
  const wallKeys = {
    at: undefined,
    y: undefined,
    path: undefined,
    along,
    size: [0.5, 0.8],
    material: "stone",
  };
  const wall = () => add(session, { list: "solids", kind: "sweep" }, wallKeys);
  const find = () =>
    session.act(entry, (now) =>
      setting(now, {
        find: {},
        heights: undefined,
        path: [now.body.path[0], now.body.path.at(-1)],
      }),
    );
  const write = () => session.act(entry, (now) => ({ write_found: now.id }));
  const isLine = isShape(entry) && !isFound;
  return [
    kind === "group" &&
      action("Ungroup", "Leaves its edits in its place", () => ungroup(session, entry)),
    isLine && action("Row along it", "Adds a fence, whose model you can change", row),
    isLine && action("Wall along it", "Adds a sweep that follows it", wall),
    isLine && kind === "road" && action("Find its own way", "Keeps only its ends", find),
    isFound &&
      action(
        "Write into the level",
        "It becomes ordinary shapes, which no longer follow the land",
        write,
      ),
  ];
}

/** @param {Session} session */
export function actions(session) {
  const { selected, selection, outermost, instance } = session;
  const row = (/** @type {import("../ui/dom.js").Child[]} */ buttons) =>
    h("div", "additions", buttons);
  if (selection === "terrain") {
    /** @type {(label: string, kind: string) => HTMLElement} */
    const whole = (label, kind) => button(label, () => add(session, { list: "terrain", kind }));
    return section(
      "Add to the whole land",
      [],
      row([whole("Valleys", "valleys"), whole("Rivers", "rivers"), whole("Rain", "hydraulic")]),
    );
  }
  if (!selected) return false;
  const lineUp = [
    action("Line up north to south", "Gives all the x of the last one selected", () =>
      align(session, 0),
    ),
    action("Line up west to east", "Gives all the z of the last one selected", () =>
      align(session, 1),
    ),
  ];
  const ofInstance = [
    action("Erase this one", "Takes away only the copy that was clicked (Delete)", () =>
      remove(session),
    ),
    action("Make it an object", "It can then be moved by itself", () => makeObject(session)),
  ];
  return h(
    "section",
    {},
    row([
      ...(instance ? ofInstance : []),
      ...(outermost.length > 1 ? lineUp : ownActions(session, selected)),
      action("Duplicate", "Ctrl+D", () => duplicate(session)),
      canBeGrouped(outermost) && action("Group", "Ctrl+G", () => group(session)),
      action(
        "Make a prefab",
        "Moves it into a level of its own, which can be placed many times",
        () => makePrefab(session),
      ),
    ]),
  );
}
