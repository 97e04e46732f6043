// The level editor: joins the tools, the view, the list of edits and the inspector.

import { call, coalesced } from "../api.js";
import { connect } from "../socket.js";
import { fill, h } from "../ui/dom.js";
import { Problems } from "../ui/problems.js";
import { bakeButton } from "./bake.js";
import { heightOfLayer } from "./elevation.js";
import { LevelFile } from "./file.js";
import { Handles } from "./handles.js";
import { acceptDrops } from "./importing.js";
import { Inspector } from "./inspector.js";
import { onKey, useClipboard } from "./keyboard.js";
import { Lenses } from "./lenses.js";
import { EditList } from "./list.js";
import { volumeLines } from "./outlines.js";
import { Pointer } from "./pointer.js";
import { Session } from "./session.js";
import { ToolPanel } from "./tool-panel.js";
import { Toolbar } from "./toolbar.js";
import { SELECT } from "./tools.js";
import { Viewport } from "./viewport.js";
import { Walk, WALK_HELP } from "./walk.js";
import { Warnings } from "./warnings.js";

const HELP = "Right drag orbits · Middle or Shift + right drag pans · Wheel zooms · G walks";

/**
 * @param {string} path
 * @param {AbortSignal} signal
 * @returns {Promise<import("../main.js").Editor>}
 */
export async function openLevel(path, signal) {
  const resources = await call("level/resources");
  connect();
  /** @type {LevelFile} */
  const file = new LevelFile(path, (patch) => viewport.patch(patch));
  const viewport = new Viewport(resources.shaders, file, signal);
  const problems = new Problems(file);
  const session = new Session(file, resources, problems, viewport);
  const [panel, inspector] = [new ToolPanel(session), new Inspector(session)];
  const list = new EditList(session, new Warnings(session, signal), (entry, isAdded) => {
    // A click on a layer while painting floors means to paint that one.
    if (!(panel.tool.snap && entry.list === "floors")) panel.choose(SELECT);
    if (isAdded) session.toggle(entry.key);
    else session.select(entry.key);
  });
  const handles = new Handles(session, viewport, () => !panel.tool.stroke);
  const pointer = new Pointer(session, viewport, panel, handles);
  const [lenses, walk] = [new Lenses(session, viewport), new Walk(file, viewport, signal)];
  const toolbar = new Toolbar(session, viewport, { handles, lenses, walk });
  const parts = { session, viewport, panel, inspector, handles, toolbar, walk };
  signal.addEventListener("abort", () => file.leave());
  addEventListener("pagehide", () => file.leave(), { signal });
  await file.open();

  /** While a floor is painted, its grid shows, and nothing above it is in the way. */
  const dressView = coalesced(async () => {
    const [{ tool }, { layer }, { renderer }] = [panel, session, viewport];
    const gridded = tool.snap ? layer : !file.content.terrain && session.layers[0];
    const outline = gridded && (await file.ask("outline", { layer: gridded.id, lines: [] }));
    const look = {
      layerGrid: (outline && outline.grid) || undefined,
      hidden: layersInTheWay(session, tool, layer).map(({ id }) => `floor:${id}`),
      seesThroughCeilings: Boolean(tool.snap) || tool.list === "objects",
      hasContours: tool.list === "terrain",
      groundGrid: tool.list === "buildings" ? 3 : Number(Boolean(tool.snap && !layer)),
    };
    if (JSON.stringify(look) === JSON.stringify(renderer.look)) return;
    renderer.look = look;
    viewport.redraw();
  });

  const [help, working] = [
    h("span"),
    h("span", "working", "Working…", h("progress", { "aria-label": "Working" })),
  ];
  const status = h("div", "status", help, walk.place, working);
  const over = [toolbar.element, lenses.element, problems.banner, status];
  const stage = h("div", "stage level", viewport.element, over);
  const sidebar = h("aside", "panel split", list.head, list.element, inspector.element);
  const element = h("div", "workspace", panel.element, stage, sidebar);

  function draw() {
    // A player sees the level whole, and not as a tool dresses it.
    if (walk.isOn && panel.tool !== SELECT) panel.choose(SELECT);
    problems.draw(element, () =>
      [inspector, list, panel, toolbar, lenses].forEach((part) => part.draw()),
    );
    fill(help, walk.isOn ? WALK_HELP : HELP);
    stage.classList.toggle("stale", Boolean(file.problem));
    stage.classList.toggle("walking", walk.isOn);
  }

  const showInView = () => [dressView(), handles.refresh()];
  const showVolumes = () => viewport.overlay.show("volumes", volumeLines(session));
  file.addEventListener("change", () => [showInView(), showVolumes()], { signal });
  session.addEventListener("select", showInView);
  session.addEventListener("add", () => panel.choose(SELECT));
  panel.addEventListener("change", () => [showInView(), pointer.hover()]);
  useClipboard(parts, signal);
  acceptDrops(session, viewport, signal);
  showInView();
  showVolumes();
  return { element, file, draw, onKey: (event) => onKey(parts, event), actions: bakeButton(file) };
}

/**
 * A floor tool hides the layers over its own. Stairs need to see the next one up, and hide only
 * those that cover that.
 * @param {Session} session
 * @param {import("./tools.js").Tool} tool
 * @param {import("./entries.js").Entry | undefined} own
 */
function layersInTheWay({ layers, scene }, tool, own) {
  const height = (/** @type {typeof own} */ layer) => heightOfLayer(scene, layer);
  const above = layers.filter((other) => tool.snap && height(other) > height(own));
  if (tool.list !== "connectors") return above;
  const extents = above.map(({ id }) => scene.extentOf(`floor:${id}`));
  /** @type {(a: number[][] | undefined, b: number[][] | undefined) => unknown} */
  const overlap = (a, b) => a && b && [0, 1].every((i) => a[0][i] < b[1][i] && b[0][i] < a[1][i]);
  return above.filter((layer, at) =>
    above.some((lower, to) => height(lower) < height(layer) && overlap(extents[at], extents[to])),
  );
}
