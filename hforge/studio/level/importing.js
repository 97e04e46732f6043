// Brings files into the level, when they are dropped on the page or chosen.

import { upload } from "../api.js";
import { listFolder } from "../folder.js";
import { notify } from "../notice.js";
import { choose } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { keyAt } from "../ui/form.js";
import { add } from "./adding.js";
import { FILES } from "./choices.js";
import { freeName, freshId } from "./entries.js";
import { shortName } from "./materials.js";
import { flat, middle, minus, tidy } from "./plane.js";

/** @typedef {import("./session.js").Session} Session */
/**
 * @typedef {(session: Session, file: string, at: number[], extremes?: number[]) => Promise<void>} Use
 * `extremes` are the least and the greatest height of a heightmap that is in metres.
 */

/** @type {Record<string, {endings: RegExp, use: Use}>} */
const USES = {
  Heightmap: { endings: FILES.heightmap, use: addHeightmap },
  Material: {
    endings: new RegExp(`${FILES.image.source}|${FILES.recipe.source}`, "i"),
    use: addMaterial,
  },
  "Floor plan": { endings: FILES.plan, use: addPlan },
  Model: {
    endings: FILES.model,
    use: (session, model, at) => add(session, { list: "objects", kind: "objects" }, { model, at }),
  },
  Prefab: {
    endings: FILES.level,
    use: (session, file, at) => add(session, { list: "include", kind: "include" }, { file, at }),
  },
};

/** @type {Use} It is fitted to the terrain that there is, and goes under the edits so far. */
async function addHeightmap(session, file, _at, [low, high] = [0, 1]) {
  const { terrain } = session.file.content;
  const [least, most] = session.scene.ground?.extent ?? [
    [-64, -64],
    [64, 64],
  ];
  const size = minus(most, least);
  const relief = Math.round(Math.min(...size) / 6);
  const gain = Number((relief / (high - low || relief)).toPrecision(3));
  const heights = { range: [0, gain], offset: tidy(-low * gain) };
  const body = { file, size, ...heights, resample: "smooth", at: middle(least, most) };
  const first = session.entries.find(({ list }) => list === "terrain");
  const ground = terrain
    ? []
    : [{ change: { terrain_settings: { bounds: [...least, ...most], materials: ["grass"] } } }];
  const item = { list: "terrain", kind: "heightmap", id: freshId("heightmap"), body };
  await session.insert([{ ...item, at: first && { before: first.id } }], ground);
}

/** @type {Use} */
async function addMaterial(session, texture) {
  const taken = [...Object.keys(session.file.content.materials ?? {}), ...session.presets];
  const name = freeName(shortName(texture), taken, true);
  await session.apply({ set: { item: { list: "materials" }, keys: [keyAt([name], { texture })] } });
  session.select("level");
  notify(`The level has a new material, ${name}, which every tool offers.`);
}

/** @type {Use} */
function addPlan(session, file, at) {
  const keys = {
    at,
    y: session.file.content.terrain ? { ground: 0.1 } : 0,
    edits: [{ plan: { file } }],
  };
  return add(session, { list: "floors", kind: "floors" }, keys);
}

/**
 * @param {Session} session
 * @param {File[]} files
 * @param {number[]} point Where models and plans go.
 */
async function bringIn(session, files, point) {
  /** @type {Map<string, number[] | undefined>} */
  const extremes = new Map();
  for (const file of files) {
    const about = { path: session.file.path, name: file.name, mayRename: files.length === 1 };
    const received = await upload("folder/receive", file, about);
    extremes.set(received.name, received.extremes ?? undefined);
  }
  const names = [...extremes.keys()];
  await listFolder();
  // The images beside a model, a level or a map are that file's own.
  const owners = names.filter((name) => /\.(gltf|tmx|tmj|ldtk|level\.\w+)$/i.test(name));
  const usable = (owners.length ? owners : names).flatMap((name) => {
    const uses = Object.keys(USES).filter((label) => USES[label].endings.test(name));
    return uses.length ? [{ name, uses }] : [];
  });
  if (!usable.length) notify(`Copied beside the level: ${names.join(", ")}.`);
  for (const { name, uses } of usable) {
    const label = uses.length > 1 ? await choose("Bring it in as", name, uses) : uses[0];
    await USES[label]?.use(session, name, flat(point).map(tidy), extremes.get(name));
  }
}

/**
 * @param {Session} session
 * @param {import("./viewport.js").Viewport} viewport
 * @param {AbortSignal} signal
 */
export function acceptDrops(session, viewport, signal) {
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault(), { signal });
  const onDrop = async (/** @type {DragEvent} */ event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    const files = [...(event.dataTransfer?.files ?? [])];
    const isOnView = event.target === viewport.canvas;
    await bringIn(session, files, await viewport.pointUnder(isOnView ? event : undefined));
  };
  addEventListener("drop", onDrop, { signal });
}

/** @param {Session} session */
export function importButton(session) {
  const onchange = (/** @type {Event} */ { currentTarget }) => {
    const input = /** @type {HTMLInputElement} */ (currentTarget);
    const files = [...(input.files ?? [])];
    input.value = "";
    bringIn(session, files, session.focus());
  };
  const title =
    "Bring in a heightmap, a model, an image or a plan. You can also drop it on the page";
  return h(
    "label",
    { className: "button", title },
    "Import",
    h("input", { type: "file", multiple: true, onchange }),
  );
}
