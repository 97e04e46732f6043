// The list of the level's edits, in the order in which they act.

import { button, fill, h, section } from "../ui/dom.js";
import { requestDraw } from "../ui/drawing.js";
import { listRow, warningLine } from "../ui/list.js";
import { isWithin, placeOf } from "../ui/problems.js";
import { addMenu } from "./adding.js";
import { after, changeTo, LISTS } from "./entries.js";
import { importButton } from "./importing.js";
import { Timeline } from "./timeline.js";

/** @typedef {import("./entries.js").Entry} Entry */

/** A long list shows its latest rows, and this many more on request. */
const PAGE = 200;
const NEW_TERRAIN = { bounds: [-64, -64, 64, 64], materials: ["grass"] };

export class EditList {
  head = h("div", "list-head");
  element = h("div", "edits");
  /** @type {Record<string, number>} */
  #shown = {};
  #search = "";
  #scrolledTo = "";
  /** @type {unknown[]} What the rows were drawn from. */
  #drawnFrom = [];

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./warnings.js").Warnings} warnings
   * @param {(entry: Entry, isAdded: boolean) => void} choose For a click on a row.
   */
  constructor(session, warnings, choose) {
    this.warnings = warnings;
    this.choose = choose;
    this.session = session;
    this.timeline = new Timeline(session);
  }

  draw() {
    const { session, warnings, timeline } = this;
    // A long list is slow to draw, and most drawings are for a key press in another panel.
    const { entries, selection, others } = session;
    const from = [
      entries,
      selection,
      others,
      this.#shown,
      this.#search,
      warnings.byEntry,
      timeline.count,
    ];
    if (from.every((part, index) => part === this.#drawnFrom[index])) return;
    this.#drawnFrom = from;
    this.#drawHead();

    const [found, later] = [
      entries.filter((entry) => this.#isFound(entry)),
      new Set(entries.slice(timeline.count ?? Infinity)),
    ];
    const sections = Object.entries(LISTS).map(([list, { title }]) => {
      const own = found.filter((entry) => (entry.layer ? "floors" : entry.list) === list);
      const actions = list === "terrain" ? [this.#terrainButton()] : [];
      return (
        own.length + actions.length > 0 && section(title, actions, this.#rows(list, own, later))
      );
    });
    const hint = entries.length
      ? "Nothing has this in its name."
      : "Each stroke and shape will be listed here, and can be changed at any time.";
    const general = warnings.byEntry.get("")?.map(warningLine);
    fill(
      this.element,
      general && h("section", "general", general),
      sections,
      !found.length && h("section", "hint", hint),
    );

    const row = this.element.querySelector('[aria-current="true"]');
    const isNew = this.#scrolledTo !== selection;
    this.#scrolledTo = row ? selection : "";
    if (!row || !isNew) return;
    // The list may get less room once the selection's settings are shown.
    queueMicrotask(() => row.scrollIntoView({ block: "nearest" }));
  }

  #drawHead() {
    const { session } = this;
    const oninput = (/** @type {any} */ { currentTarget }) => {
      this.#search = currentTarget.value;
      requestDraw();
    };
    const search = h("input", {
      type: "search",
      value: this.#search,
      placeholder: "Find",
      "aria-label": "Search",
      oninput,
    });
    const level = button("Level", () => session.select("level"), {
      title: "Its materials, its navigation and its automatic stairs",
      "aria-pressed": session.selection === "level",
    });
    fill(
      this.head,
      h("div", "additions", addMenu(session), importButton(session), level, search),
      this.timeline.draw(),
    );
  }

  /** @param {Entry} entry */
  #isFound({ key, kind }) {
    const { name, note } = this.session.labels.get(key) ?? {};
    const text = `${name} ${note} ${kind}`.toLowerCase();
    return this.#search
      .toLowerCase()
      .split(/\s+/)
      .every((word) => text.includes(word));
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
   * @param {Set<Entry>} later Those that the view leaves out, since it shows an earlier state.
   */
  #rows(list, entries, later) {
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
    const rows = entries.filter(isShown).map((entry) => {
      const row = this.#row(entry);
      row.classList.toggle("later", later.has(entry));
      return row;
    });
    return [first > 0 && button(`Show earlier (${first})`, showMore), h("ol", "list", rows)];
  }

  /** @param {Entry} entry */
  #row(entry) {
    const { session } = this;
    const { id, key, kind, list, body, depth } = entry;
    const [place, isHidden] = [placeOf(entry.path), body.enabled === false];
    /** @type {(actionOf: (now: Entry) => unknown) => unknown} */
    const act = (actionOf) => session.act(entry, (now) => changeTo(now, actionOf(now)));
    const row = listRow({
      list: JSON.stringify([list, entry.layer]),
      key: id,
      place,
      ...(this.session.labels.get(key) ?? { name: id, note: "" }),
      isSelected: key === session.selection || session.others.includes(key),
      isHidden,
      depth,
      warnings: this.warnings.byEntry.get(key),
      select: ({ shiftKey, ctrlKey, metaKey }) =>
        this.choose(entry, shiftKey || ctrlKey || metaKey),
      hide: () => act((now) => ({ hide: { id: now.id, hidden: now.body.enabled !== false } })),
      remove: () => act((now) => ({ remove: { id: now.id } })),
      receive(moved, isAbove) {
        const isGroup = kind === "group";
        const to = isAbove ? { before: id } : isGroup ? { in: id } : after(entry);
        if (isAbove || isGroup || entry.next !== moved) act(() => ({ move: { id: moved, to } }));
      },
    });
    row.ariaCurrent = String(key === session.selection);
    return row;
  }
}
