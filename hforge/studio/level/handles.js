// Shows the selection in the view, with handles to drag.

import { coalesced } from "../api.js";
import { drag, iconButton } from "../ui/dom.js";
import { placeOf } from "../ui/problems.js";
import { keyOf, setting } from "./entries.js";
import { gripsOf, isShape, linesOf } from "./grips.js";
import { box, distance, flat, minus } from "./plane.js";

/** @typedef {import("./grips.js").Grip} Grip */

const ICONS = { Move: "move", Turn: "turn", Raise: "lift", Resize: "resize", Point: "circle" };
/** How near to an object's foot a click selects it, in pixels. */
const OBJECT_REACH = 18;

export class Handles {
  /** @type {Grip[]} */
  #grips = [];
  /** @type {import("./entries.js").Entry | undefined} The selection as a drag has it so far. */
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

  refresh = coalesced(async () => {
    const { session, viewport } = this;
    const entry = this.areWanted() ? (this.#dragged ?? session.selected) : undefined;
    /** @type {(request: object) => Promise<number[][][]>} */
    const lay = async (request) => {
      /** @type {{lines: number[][][]}} */
      const { lines } = await session.file.ask("outline", request);
      // Layers and objects are placed in metres, like what stands on the ground, but at their own heights.
      const stand =
        entry?.list === "objects" ? viewport.scene.items.get(`object ${entry.id}`) : undefined;
      const y = entry?.list === "floors" ? (entry.body.y ?? 0) : stand?.origin[1];
      return lines.map((line) => line.map((point) => point.with(1, y ?? point[1])));
    };
    const shape = entry && isShape(entry) ? entry.id : undefined;
    const lines = entry
      ? await lay({ shape, layer: entry.layer, lines: this.#linesOf(entry) })
      : [];
    this.outline = lines.flat();
    const grips =
      entry && !this.#dragged ? gripsOf(entry, this.outline.map(flat), session.unit) : [];
    const [points] = grips.length ? await lay({ lines: [grips.map(({ at }) => at)] }) : [[]];
    viewport.overlay.show("selection", lines);
    if (this.#dragged) return;
    this.#grips = grips;
    viewport.overlay.pin(grips.map((grip, index) => this.#handle(grip, index, points[index])));
  });

  /** @param {import("./entries.js").Entry} entry */
  #linesOf(entry) {
    if (entry.list !== "floors") return linesOf(entry);
    const corners = this.viewport.scene.extentOf(`floor:${entry.id}`);
    return corners ? [box(corners[0], corners[1])] : [];
  }

  /**
   * @param {Grip} grip
   * @param {number} index
   * @param {number[]} point
   */
  #handle(grip, index, point) {
    const className = `handle ${grip.name.toLowerCase()}`;
    const element = iconButton(ICONS[grip.name], grip.name, () => {}, { className, tabIndex: -1 });
    element.onpointerdown = (down) => {
      const mover = this.grab(down, point, index);
      if (mover) drag(down, mover.move, mover.end);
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
    const [key, name] = [session.selection, this.#grips[index]?.name];
    if (!session.selected || !name) return undefined;
    const place = placeOf(session.selected.path);
    /** @type {PointerEvent | undefined} */
    let latest;
    /** @type {Awaited<ReturnType<Handles["follower"]>>} */
    let follow;
    const gesture = session.file.drag(async (send) => {
      // The item is read only now, so that it has a value that was typed just before the press.
      follow ??= await this.follower(key, { name, index }, down, point);
      const moved = latest && (await follow?.(latest));
      if (!moved) return;
      viewport.element.classList.add("dragging");
      await send(setting(moved.entry, moved.values), { typedAt: place });
      this.#dragged = { ...moved.entry, body: { ...moved.entry.body, ...moved.values } };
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
   * Gives a function from the pointer to the keys that a grip then sets.
   * @param {string} key
   * @param {{name: string, index: number}} which
   * @param {PointerEvent} down
   * @param {number[]} point
   */
  async follower(key, { name, index }, down, point) {
    const { session, viewport } = this;
    await this.refresh();
    const [entry, grips] = [session.find(key), this.#grips];
    // A grip may have come before it, as Raise does once a height has been typed.
    const later = grips.slice(index).find((grip) => grip.name === name);
    const grip =
      (name === "Point" ? grips[index] : later) ?? grips.find((one) => one.name === name);
    if (!entry || !grip) return undefined;
    const target = entry.list === "objects" ? "standing" : "ground";
    /** @type {(event: PointerEvent, moment: string) => Promise<{at?: number[], layer?: unknown}>} */
    const locate = async (event, moment) =>
      grip.isOnGround
        ? ((await viewport.probe([viewport.ray(event)], { target, moment })).hits[0] ?? {})
        : { at: viewport.atHeight(event, point[1]) };
    const start = (await locate(down, "press")).at ?? flat(point);
    return async (/** @type {PointerEvent} */ event) => {
      const { at, layer } = await locate(event, "drag");
      if (!at && name !== "Raise") return undefined;
      const rise = (down.clientY - event.clientY) * viewport.camera.metresPerPixel(point);
      const values = grip.keys(minus(at ?? start, start), rise);
      const changesFloor = grip.isOnGround && entry.list === "objects";
      return { entry, values: changesFloor ? { ...values, layer } : values };
    };
  }

  /**
   * The key of the object that stands under the pointer, if one does.
   * @param {PointerEvent} event
   */
  objectAt({ offsetX, offsetY }) {
    const isUnder = (/** @type {{id: string, list: string}} */ { id, list }) => {
      const place = list === "objects" && this.viewport.scene.items.get(`object ${id}`)?.origin;
      const pixel = place && this.viewport.camera.project(place);
      return pixel && distance(pixel, [offsetX, offsetY]) < OBJECT_REACH;
    };
    const found = this.session.entries.find(isUnder);
    return found && keyOf("objects", found.id);
  }
}
