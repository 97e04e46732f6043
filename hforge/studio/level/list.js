// The list of the level's edits, in the order in which they act.

import { button, fill, h, section, words } from "../ui/dom.js";
import { requestDraw } from "../ui/drawing.js";
import { listRow, warningLine } from "../ui/list.js";
import { isWithin, placeOf } from "../ui/problems.js";
import { after, changeTo } from "./entries.js";
import { shortName } from "./materials.js";

/** @typedef {import("./entries.js").Entry} Entry */

const TITLES = {
  terrain: "Terrain",
  floors: "Floors",
  connectors: "Stairs and ramps",
  buildings: "Buildings",
  objects: "Objects",
  scatter: "Scatter",
  include: "Included levels",
};
/** A long list shows its latest rows, and this many more on request. */
const PAGE = 200;
const NEW_TERRAIN = { bounds: [-64, -64, 64, 64], materials: ["grass"] };

export class EditList {
  element = h("div", "edits");
  /** @type {Record<string, number>} */
  #shown = {};
  #scrolledTo = "";
  /** @type {unknown[]} What the rows were drawn from. */
  #drawnFrom = [];

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./warnings.js").Warnings} warnings
   * @param {(entry: Entry) => void} choose For a click on a row.
   */
  constructor(session, warnings, choose) {
    this.warnings = warnings;
    this.choose = choose;
    this.session = session;
  }

  draw() {
    const { session } = this;
    // A long list is slow to draw, and most drawings are for a key press in another panel.
    const from = [session.entries, session.selection, this.#shown, this.warnings.byEntry];
    if (from.every((part, index) => part === this.#drawnFrom[index])) return;
    this.#drawnFrom = from;
    const sections = Object.entries(TITLES).map(([list, title]) => {
      const entries = session.entries.filter((e) => (e.layer ? "floors" : e.list) === list);
      if (list === "terrain")
        return section(title, [this.#terrainButton()], this.#rows(list, entries));
      return entries.length > 0 && section(title, [], this.#rows(list, entries));
    });
    const hint = "Each stroke and shape will be listed here, and can be changed at any time.";
    const general = this.warnings.byEntry.get("")?.map(warningLine);
    fill(
      this.element,
      general && h("section", "general", general),
      sections,
      !session.entries.length && h("section", "hint", hint),
    );
    const row = this.element.querySelector(".selected");
    if (!row || this.#scrolledTo === session.selection) return;
    this.#scrolledTo = session.selection;
    // The list may get less room once the selection's settings are shown.
    queueMicrotask(() => row.scrollIntoView({ block: "nearest" }));
  }

  #terrainButton() {
    const { session } = this;
    if (!session.file.content.terrain) {
      return button("Add terrain", () =>
        session.apply({ change: { terrain_settings: NEW_TERRAIN } }),
      );
    }
    const isSelected = session.selection === "terrain";
    return button("Size and sea", () => session.select("terrain"), { "aria-pressed": isSelected });
  }

  /**
   * @param {string} list
   * @param {Entry[]} entries
   */
  #rows(list, entries) {
    const { selection, file } = this.session;
    const first = entries.length - (this.#shown[list] ?? PAGE);
    const isShown = (/** @type {Entry} */ { key, path, list }, /** @type {number} */ index) =>
      index >= first ||
      list === "floors" ||
      key === selection ||
      this.warnings.byEntry.has(key) ||
      (file.problem && isWithin(file.problem.place, placeOf(path)));
    const showMore = () => {
      this.#shown = { ...this.#shown, [list]: (this.#shown[list] ?? PAGE) + PAGE };
      requestDraw();
    };
    const rows = entries.filter(isShown).map((entry) => this.#row(entry));
    return [first > 0 && button(`Show earlier (${first})`, showMore), h("ol", "list", rows)];
  }

  /** @param {Entry} entry */
  #row(entry) {
    const { session } = this;
    const { id, key, kind, list, body, depth } = entry;
    const [place, isHidden] = [placeOf(entry.path), body.enabled === false];
    /** @type {(actionOf: (now: Entry) => unknown) => unknown} */
    const act = (actionOf) => session.act(entry, (now) => changeTo(now, actionOf(now)));
    return listRow({
      list: JSON.stringify([list, entry.layer]),
      key: id,
      place,
      ...labelsOf(entry),
      isSelected: key === session.selection,
      isHidden,
      depth,
      warnings: this.warnings.byEntry.get(key),
      select: () => this.choose(entry),
      hide: () => act((now) => ({ hide: { id: now.id, hidden: now.body.enabled !== false } })),
      remove: () => act((now) => ({ remove: { id: now.id } })),
      receive(moved, isAbove) {
        const isGroup = kind === "group";
        const to = isAbove ? { before: id } : isGroup ? { in: id } : after(entry);
        if (isAbove || isGroup || entry.next !== moved) act(() => ({ move: { id: moved, to } }));
      },
    });
  }
}

/**
 * An ID that was made up says less than its stem, and the kind of edit.
 * @param {Entry} entry
 */
function labelsOf({ id, kind, list, body }) {
  const stem = /^(.+)(_\d[0-9a-z]{5}|-[0-9a-f]{10}.*)$/.exec(id)?.[1];
  const detail = body.model ?? (body.material && shortName(body.material)) ?? body.style;
  const note =
    body.erase === true || body.clear ? "erase" : stem || kind === list ? detail : words(kind);
  return { name: stem ? words(stem) : id, note: note ?? "" };
}
