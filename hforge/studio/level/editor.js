// The level editor: joins the tools, the view, the list of edits and the inspector.

import { call, coalesced } from "../api.js";
import { outputButton } from "../output.js";
import { button, h } from "../ui/dom.js";
import { Problems } from "../ui/problems.js";
import { changeTo } from "./entries.js";
import { LevelFile } from "./file.js";
import { Handles } from "./handles.js";
import { Inspector } from "./inspector.js";
import { EditList } from "./list.js";
import { Pointer } from "./pointer.js";
import { Session } from "./session.js";
import { ToolPanel } from "./tool-panel.js";
import { SELECT } from "./tools.js";
import { Viewport } from "./viewport.js";
import { Warnings } from "./warnings.js";

const HELP = "Right drag orbits · Middle or Shift + right drag pans · Wheel zooms · [ ] brush size";
const BAKE = {
  label: "Bake",
  title: "Save, and write the meshes, colliders and maps to the folder baked",
  route: "level/bake",
  progressRoute: "level/bake-progress",
};

/**
 * @param {string} path
 * @param {AbortSignal} signal
 * @returns {Promise<import("../main.js").Editor>}
 */
export async function openLevel(path, signal) {
  const resources = await call("level/resources");
  const viewport = new Viewport(
    resources.shaders,
    (route, request) => file.ask(route, request),
    signal,
  );
  /** @type {LevelFile} */
  const file = new LevelFile(path, (patch, buffer) => viewport.patch(patch, buffer));
  const problems = new Problems(file);
  const session = new Session(file, resources, problems, viewport.scene);
  const [panel, inspector] = [new ToolPanel(session), new Inspector(session)];
  const list = new EditList(session, new Warnings(session, signal), (entry) => {
    // A click on a layer while painting floors means to paint that one.
    if (!(panel.tool.snap && entry.list === "floors")) panel.choose(SELECT);
    session.select(entry.key);
  });
  const handles = new Handles(session, viewport, () => !panel.tool.stroke);
  const pointer = new Pointer(session, viewport, panel, handles);
  const sidebar = h("aside", "panel split", list.element, inspector.element);
  await file.open();
  signal.addEventListener("abort", () => file.leave());
  addEventListener("pagehide", () => file.leave(), { signal });

  /** While a floor is painted, its grid shows, and nothing above it is in the way. */
  const dressView = coalesced(async () => {
    const [{ tool, layer }, { renderer }] = [panel, viewport];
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

  function draw() {
    problems.draw(element, () => {
      inspector.draw();
      list.draw();
      panel.draw();
    });
    stage.classList.toggle("stale", Boolean(file.problem));
  }

  function lookDown() {
    Object.assign(viewport.camera, { yaw: 0, pitch: Math.PI / 2 });
    viewport.cameraMoved();
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const { selected } = session;
    if (event.key.toLowerCase() === "f") viewport.frame(handles.outline);
    else if (event.key === "Escape" && !panel.tool.stroke) session.select("");
    else if (["Delete", "Backspace"].includes(event.key)) {
      // Among an item's controls, the key is never meant for the item itself.
      if (!selected || inspector.element.contains(document.activeElement)) return false;
      session.act(selected, (entry) => changeTo(entry, { remove: { id: entry.id } }));
    } else return panel.onKey(event);
    return true;
  }

  const frame = button("Frame", () => viewport.frame(handles.outline), {
    icon: "frame",
    title: "Show the selection, or else the whole level (F)",
  });
  const toolbar = h("div", "toolbar", frame, button("From above", lookDown, { icon: "grid" }));
  const status = h("div", "status", h("span", {}, HELP), h("span", "working", "Working…"));
  const stage = h("div", "stage level", viewport.element, toolbar, problems.banner, status);
  const element = h("div", "workspace", panel.element, stage, sidebar);
  const showInView = () => [dressView(), handles.refresh()];
  file.addEventListener("change", showInView, { signal });
  session.addEventListener("select", showInView);
  panel.addEventListener("change", () => [showInView(), pointer.hover()]);
  showInView();
  viewport.frame();
  return { element, file, draw, onKey, actions: outputButton(file, BAKE) };
}

/**
 * A floor tool hides the layers over its own. Stairs need to see the next one up, and hide only
 * those that cover that.
 * @param {Session} session
 * @param {import("./tools.js").Tool} tool
 * @param {import("./entries.js").Entry | undefined} own
 */
function layersInTheWay({ layers, scene }, tool, own) {
  const height = (/** @type {{body: any} | undefined} */ one) => one?.body.y ?? 0;
  const above = layers.filter((other) => tool.snap && height(other) > height(own));
  if (tool.list !== "connectors") return above;
  const extents = above.map(({ id }) => scene.extentOf(`floor:${id}`));
  /** @type {(a: number[][] | undefined, b: number[][] | undefined) => unknown} */
  const overlap = (a, b) => a && b && [0, 1].every((i) => a[0][i] < b[1][i] && b[0][i] < a[1][i]);
  return above.filter((layer, at) =>
    above.some((lower, to) => height(lower) < height(layer) && overlap(extents[at], extents[to])),
  );
}
