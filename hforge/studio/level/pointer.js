// Turns the left button into strokes and selections, and keeps the cursor on the ground.

import { coalesced } from "../api.js";
import { drag } from "../ui/dom.js";
import { freshId, keyOf } from "./entries.js";
import { houseCursor } from "./house.js";
import { pick } from "./picking.js";
import { box, ring } from "./plane.js";
import { groundLayer } from "./strokes.js";

/** @typedef {import("./strokes.js").Hit} Hit */
/** @typedef {import("./tools.js").Tool} Tool */
/** @typedef {{tool: Tool, settings: Record<string, any>, brush?: Record<string, any>}} Choice */

/** The start of a place that leads to an item. What follows it is one of the tool's options. */
const ITEM_PLACE = /^(.*edits\[\d+\]\.\w+|\w+\[\d+\])/;
const NO_STAIRS = "Drag from this layer to a painted cell of a higher one, a few cells away.";

export class Pointer {
  /** @type {PointerEvent | undefined} The one that the cursor has been laid for. */
  #laidFor;
  #isStroking = false;

  /**
   * @param {import("./session.js").Session} session
   * @param {import("./viewport.js").Viewport} viewport
   * @param {import("./tool-panel.js").ToolPanel} panel
   * @param {import("./handles.js").Handles} handles
   */
  constructor(session, viewport, panel, handles) {
    this.session = session;
    this.viewport = viewport;
    this.panel = panel;
    this.handles = handles;
    viewport.onPress = (down) => (panel.tool.stroke ? this.#stroke(down) : this.#select(down));
    const follow = (/** @type {PointerEvent | undefined} */ event) => {
      viewport.pointer = event;
      this.#leadCursor();
      if (!this.#isStroking) this.hover();
    };
    viewport.canvas.addEventListener("pointermove", follow);
    viewport.canvas.addEventListener("pointerleave", () => follow(undefined));
  }

  hover = coalesced(async () => {
    const [event, { tool, brush }, { layer }] = [this.viewport.pointer, this.panel, this.session];
    const isWanted = event && tool.stroke && !event.buttons;
    const aim = { target: targetOf(tool, layer?.id), moment: "hover" };
    const hits = isWanted ? await this.#probe([event], { tool, brush }, aim).catch(() => []) : [];
    if (!hits.length) this.viewport.overlay.show("cursor", []);
  });

  /** Until the server has answered, which a long step can delay, the cursor slides over the screen. */
  #leadCursor() {
    const [{ pointer, overlay }, laid] = [this.viewport, this.#laidFor];
    if (pointer && laid)
      overlay.shift("cursor", [pointer.clientX - laid.clientX, pointer.clientY - laid.clientY]);
  }

  /**
   * Finds what the pointer was over at each event, and moves the cursor to the last.
   * @param {PointerEvent[]} events
   * @param {Omit<Choice, "settings">} choice
   * @param {{target: unknown, moment: string}} aim
   * @returns {Promise<Hit[]>}
   */
  async #probe(events, { tool, brush }, aim) {
    const { session, viewport } = this;
    const rays = events.map((event) => viewport.ray(event));
    const lines = cursorOf(tool, brush, tool.list === "terrain" ? session.unit : 1);
    const { hits, cursor } = await viewport.probe(rays, { ...aim, snap: tool.snap, cursor: lines });
    const last = hits.at(-1);
    const squares = last && tool.list === "buildings" && houseCursor(session, last.at);
    const lifted = squares && squares.map((line) => line.map(([x, z]) => [x, last.point[1], z]));
    viewport.overlay.show("cursor", lifted || cursor);
    const { pointerType, pressure } = (this.#laidFor = events[events.length - 1]);
    this.#leadCursor();
    return pointerType === "pen" ? hits.map((hit) => ({ ...hit, pressure })) : hits;
  }

  /** @param {PointerEvent} down */
  #stroke(down) {
    const { session, panel } = this;
    if (panel.revealFault()) return;
    const choice = { tool: panel.tool, settings: panel.settings, brush: panel.brush };
    /** @type {PointerEvent[]} */
    const waiting = [];
    /** @type {{target: import("./strokes.js").Drag["target"], next: (hits: Hit[]) => unknown}} */
    let begun;
    let hasPressed = false;
    const gesture = session.file.drag(async (send) => {
      const start = performance.now();
      begun ??= await this.#begin(down, choice, send);
      const { target, next } = begun;
      const own = targetOf(choice.tool, target.layer);
      /** @type {Hit[]} */
      const hits = [];
      if (!hasPressed) {
        hasPressed = true;
        hits.push(...(await this.#probe([down], choice, { target: own, moment: "press" })));
      }
      if (waiting.length) {
        const isStairs = target.list === "connectors";
        const aim = { target: isStairs ? { above: target.layer } : own, moment: "drag" };
        hits.push(...(await this.#probe(waiting.splice(0), choice, aim)));
      }
      const edit = hits.length > 0 && next(hits);
      if (!edit) return;
      await send(edit);
      // The benchmark reads this, and so can a browser's own profiler.
      performance.clearMeasures("move to patch");
      performance.measure("move to patch", { start });
    }, true);
    gesture.done.then(
      () => !gesture.isCancelled && this.#selectMade(begun.target),
      (error) => session.problems.refuse(error, (error.place ?? "").replace(ITEM_PLACE, "tool")),
    );
    const move = (/** @type {PointerEvent} */ event) => {
      waiting.push(event);
      gesture.advance();
    };
    this.#isStroking = true;
    drag(down, move, () => {
      this.#isStroking = false;
      gesture.release();
    });
  }

  /** @param {import("./strokes.js").Drag["target"]} target */
  #selectMade({ list, id, layer }) {
    const { session } = this;
    const made = session.find(keyOf(list, id, list === "floor" ? layer : undefined));
    if (!made && list === "connectors") session.problems.refuse(new Error(NO_STAIRS));
    session.select(made?.key ?? "");
  }

  /**
   * @param {PointerEvent} down
   * @param {Choice} choice
   * @param {import("../file.js").Send} send
   */
  async #begin(down, choice, send) {
    const [{ session }, { tool, settings, brush }] = [this, choice];
    let layer = tool.snap && session.layer?.id;
    if (tool.list === "connectors" && !layer) throw new Error(NO_STAIRS);
    if (tool.list === "floor" && !layer) {
      const [hit] = await this.#probe([down], choice, { target: "ground", moment: "hover" });
      const made = groundLayer(session, hit?.point[1] ?? 0);
      await send(made.edit);
      layer = made.id;
    }
    if (down.shiftKey && "erase" in settings) settings.erase = !settings.erase;
    if (down.shiftKey && tool.list === "solids")
      [settings.mode, settings.material] = ["carve", undefined];
    const kind = (down.shiftKey && tool.reverse) || tool.kind;
    const id = freshId(kind === tool.kind ? tool.name : kind);
    const target = { list: tool.list, kind, layer, id };
    const stroke = /** @type {import("./strokes.js").Stroke} */ (tool.stroke);
    return { target, next: stroke({ session, target, settings, brush }) };
  }

  /**
   * A click selects, and with Shift adds to the selection. A drag moves what is selected, and anywhere else it turns the view.
   * @param {PointerEvent} down
   */
  #select(down) {
    const { session, viewport, handles } = this;
    const picked = pick(session, viewport, down).then((found) => {
      const isSelected = found.key === session.selection || session.others.includes(found.key);
      return { ...found, held: found.key && isSelected && found.point };
    });
    /** @type {Promise<{move(event: PointerEvent): void, end?(): void}> | undefined} */
    let mover;
    const move = (/** @type {PointerEvent} */ event) => {
      if (!mover && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) <= 3)
        return;
      mover ??= picked.then(
        ({ held }) => (held && handles.grab(down, held)) || { move: viewport.orbiter(down) },
      );
      mover.then((one) => one.move(event));
    };
    drag(down, move, () => {
      if (mover) mover.then((one) => one.end?.());
      else
        picked.then(({ key, instance }) =>
          down.shiftKey ? key && session.toggle(key) : session.select(key, { instance }),
        );
    });
  }
}

/**
 * What a tool points at.
 * @param {Tool} tool
 * @param {string | undefined} layer
 */
function targetOf(tool, layer) {
  if (tool.snap && layer) return { layer };
  return tool.list === "objects" && tool.mark !== "along" ? "standing" : "ground";
}

/**
 * The lines of a tool's cursor, round the point or the cell's corner that it is at.
 * @param {Tool} tool
 * @param {Choice["brush"]} brush
 * @param {number} unit
 */
function cursorOf(tool, brush, unit) {
  /** @type {(radius: number, centre?: number) => number[][]} */
  const outline = (radius, centre = 0) =>
    brush?.shape === "square" || (tool.snap === "cell" && radius < 1)
      ? box([centre - radius, centre - radius], [centre + radius, centre + radius])
      : ring(radius, [centre, centre]);
  if (tool.snap === "cell") return [outline((brush?.radius ?? 1) - 0.5, 0.5)];
  if (!brush) return [ring(tool.snap ? 0.2 : 0.7 * unit)];
  return [outline(brush.radius), outline(brush.radius * (1 - (brush.falloff ?? 0.5)))];
}
