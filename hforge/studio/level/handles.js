// Shows the selection in the view, with handles to drag.

import { coalesced } from "../api.js";
import { drag, iconButton } from "../ui/dom.js";
import { placeOf } from "../ui/problems.js";
import { setting } from "./entries.js";
import { gripsOf } from "./grips.js";
import { movedKeys } from "./moving.js";
import { inSpace, outlineOf } from "./outlines.js";
import { flat, minus, plus, ring } from "./plane.js";

/** @typedef {import("./grips.js").Grip} Grip */
/** @typedef {import("./entries.js").Entry} Entry */

const LOOKS = {
  Move: { icon: "move" },
  Turn: { icon: "turn" },
  Raise: { icon: "lift" },
  Resize: { icon: "resize" },
  Top: { icon: "lift", title: "Height" },
  Point: {
    icon: "circle",
    title: "Drag it, or right-click to delete it. Shift lifts a cave's point",
  },
  "Add point": { icon: "add" },
};
/** Of a larger selection, only this many show their outlines. */
const MOST_OUTLINES = 40;

export class Handles {
  /** @type {Grip[]} */
  #grips = [];
  /** @type {Entry[] | undefined} The selection as a drag has it so far. */
  #dragged;
  /** @type {number[][]} */
  outline = [];

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./viewport.js").Viewport} viewport
   * @param {() => boolean} areWanted
   */
  constructor(session, viewport, areWanted) {
    this.session = session;
    this.viewport = viewport;
    this.areWanted = areWanted;
  }

  /** The one that has the handles comes first. */
  get #entries() {
    const { selected, outermost } = this.session;
    return selected ? [selected, ...outermost.filter((entry) => entry !== selected)] : [];
  }

  refresh = coalesced(async () => {
    const { session, viewport } = this;
    const entries = this.areWanted() ? (this.#dragged ?? this.#entries) : [];
    const outlines = await Promise.all(
      entries.slice(0, MOST_OUTLINES).map((one) => outlineOf(session, one)),
    );
    const lines = [...outlines.flat(), ...this.#instanceRing()];
    this.outline = lines.flat();

    const [first] = this.#dragged || session.instance ? [] : entries;
    const all = first ? gripsOf(first, outlines[0].flat().map(flat), session) : [];
    const grips = entries.length > 1 ? all.slice(0, 1) : all;
    const places = grips.map(({ at, lift = 0 }) => [...at, lift]);
    const [points] = grips.length ? await inSpace(session, first, [places]) : [[]];
    viewport.overlay.show("selection", lines);
    if (this.#dragged) return;
    this.#grips = grips;
    viewport.overlay.pin(grips.map((grip, index) => this.#handle(grip, index, points[index])));
  });

  #instanceRing() {
    const { instance } = this.session;
    if (!instance) return [];
    const { position, scale } = instance;
    return [ring(1.5 * scale, flat(position)).map(([x, z]) => [x, position[1], z])];
  }

  /**
   * @param {Grip} grip
   * @param {number} index
   * @param {number[]} point
   */
  #handle({ name, removal }, index, point) {
    const className = `handle ${name.toLowerCase()}`;
    const { icon, ...look } = LOOKS[name];
    const element = iconButton(icon, name, () => {}, { className, tabIndex: -1, ...look });
    element.onpointerdown = (down) => {
      const mover = down.button === 0 && this.grab(down, point, index);
      if (mover) drag(down, mover.move, mover.end);
    };
    element.oncontextmenu = (event) => {
      event.preventDefault();
      const { selected } = this.session;
      if (selected && removal) this.session.act(selected, (now) => setting(now, removal));
    };
    return { element, point };
  }

  /**
   * Starts to drag the selection by a point.
   * @param {PointerEvent} down
   * @param {number[]} point
   * @param {number} index That of the grip. The first moves it.
   */
  grab(down, point, index = 0) {
    const { session, viewport } = this;
    const name = this.#grips[index]?.name;
    if (!session.selected || !name) return undefined;
    const [keys, place] = [this.#entries.map(({ key }) => key), placeOf(session.selected.path)];
    /** @type {PointerEvent | undefined} */
    let latest = name === "Add point" ? down : undefined;
    /** @type {Awaited<ReturnType<Handles["follower"]>>} */
    let follow;
    const gesture = session.file.drag(async (send) => {
      // The items are read only now, so that they have a value that was typed just before the press.
      follow ??= await this.follower(keys, { name, index }, down, point);
      const moves = latest && (await follow?.(latest));
      if (!moves) return;
      viewport.element.classList.add("dragging");
      await send(
        { all: moves.map(({ entry, values }) => setting(entry, values)) },
        { typedAt: place },
      );
      this.#dragged = moves.map(({ entry, values }) => ({
        ...entry,
        body: { ...entry.body, ...values },
      }));
      this.refresh();
    });
    gesture.done
      .catch((error) => session.problems.refuse(error, place))
      .then(() => {
        this.#dragged = undefined;
        return this.refresh().finally(() => viewport.element.classList.remove("dragging"));
      });
    const move = (/** @type {PointerEvent} */ event) => {
      latest = event;
      gesture.advance();
    };
    return { move, end: () => gesture.release() };
  }

  /**
   * Gives a function from the pointer to the keys that a grip then sets on each item.
   * @param {string[]} keys Those of the items. The first has the grip, and the others move with it.
   * @param {{name: string, index: number}} which
   * @param {PointerEvent} down
   * @param {number[]} point
   */
  async follower(keys, { name, index }, down, point) {
    const { session, viewport } = this;
    await this.refresh();
    const [[entry, ...others], grips] = [keys.map((key) => session.find(key)), this.#grips];
    // A grip may have come before it, as Raise does once a height has been typed.
    const grip =
      grips.slice(index).find((one) => one.name === name) ?? grips.find((one) => one.name === name);
    if (!entry || !grip) return undefined;
    const isLifting =
      name === "Raise" || name === "Top" || (down.shiftKey && grip.lift !== undefined);
    const changesFloor =
      name === "Move" && grip.isOnGround && entry.list === "objects" && !entry.body.along;
    const target = changesFloor ? "standing" : "ground";
    /** @type {(event: PointerEvent, moment: string) => Promise<{at?: number[], layer?: unknown}>} */
    const locate = async (event, moment) =>
      grip.isOnGround
        ? ((await viewport.probe([viewport.ray(event)], { target, moment })).hits[0] ?? {})
        : { at: viewport.atHeight(event, point[1]) };
    const start = (await locate(down, "press")).at ?? flat(point);
    const onGrid = grip.snapped ?? grip.at;

    return async (/** @type {PointerEvent} */ event) => {
      const { at, layer } = isLifting
        ? { at: start, layer: undefined }
        : await locate(event, "drag");
      if (!at) return undefined;
      const [rise] = session.snapped([
        (down.clientY - event.clientY) * viewport.camera.metresPerPixel(point),
      ]);
      const isFree = isLifting || name === "Turn";
      const way = isFree
        ? minus(at, start)
        : minus(session.snapped(plus(onGrid, minus(at, start))), onGrid);
      const own = grip.keys(way, isLifting ? rise : 0);
      const followers = others.flatMap((other) =>
        other ? [{ entry: other, values: movedKeys(session.schema, other, way) }] : [],
      );
      return [{ entry, values: changesFloor ? { ...own, layer } : own }, ...followers];
    };
  }
}
