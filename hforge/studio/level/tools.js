// The tools. Each one's options are the keys of the edit that it makes, with these first values,
// which suit a level with a sample every metre.

import { paintHouse } from "./house.js";
import * as solids from "./solid-strokes.js";
import * as strokes from "./strokes.js";

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} icon
 * @property {string} hint
 * @property {string} [key] Its shortcut.
 * @property {string} list
 * @property {string} kind
 * @property {string} [mark] The key that tells what it makes from others of that kind.
 * @property {string} [reverse] The kind that it makes with Shift. Those that can, erase instead.
 * @property {import("./strokes.js").Stroke} [stroke]
 * @property {"cell" | "corner"} [snap] It works on a layer's grid.
 * @property {Record<string, unknown>} settings
 */

/**
 * @param {Pick<Tool, "list"> & Partial<Tool>} shared
 * @param {(Pick<Tool, "name" | "hint"> & Partial<Tool>)[]} tools
 * @returns {Tool[]}
 */
function family(shared, tools) {
  return tools.map((tool) => {
    const icon = tool.name.toLowerCase();
    return { icon, kind: icon, settings: {}, ...shared, ...tool };
  });
}

const ERASES = "Shift erases.";

export const SELECT = family({ list: "" }, [
  {
    name: "Select",
    key: "v",
    hint: "Click anything, and with Shift some more. Then drag it, or one of its handles.",
  },
])[0];

const PLACE = family({ list: "terrain" }, [
  {
    name: "Hill",
    icon: "circle",
    kind: "circle",
    hint: "Drag outwards from its middle.",
    stroke: strokes.hill,
    settings: { height: 8, skirt: 14, mode: undefined, material: undefined },
  },
  {
    name: "Plateau",
    icon: "rect",
    kind: "rect",
    hint: "Drag from corner to corner.",
    stroke: strokes.plateau,
    settings: { height: 2, skirt: 5, roundness: 0.3, mode: "set", material: undefined },
  },
  {
    name: "Polygon",
    hint: "Draw round a piece of land to raise it, or to sink it under water.",
    stroke: solids.outline,
    settings: {
      height: 2,
      skirt: 4,
      relative: true,
      mode: "set",
      water: undefined,
      material: undefined,
    },
  },
  {
    name: "Road",
    hint: "Drag along its way. Select it later to move its points.",
    stroke: strokes.route,
    settings: { width: 4, material: "trail", crossing: undefined, tunnel: undefined },
  },
  {
    name: "River",
    hint: "Drag from its source to its mouth.",
    stroke: strokes.route,
    settings: { width: 3, depth: 1, material: "beach" },
  },
  {
    name: "House",
    icon: "building",
    list: "buildings",
    kind: "buildings",
    key: "h",
    hint: `Paint its plan in 3 m squares. Start beside a house to add to it. ${ERASES}`,
    stroke: paintHouse,
    settings: { style: "timber", storeys: 1, roof: undefined, room: "#", erase: false },
  },
  {
    name: "Object",
    list: "objects",
    kind: "objects",
    hint: "Click the ground or a floor to place a model, or a marker if it has none.",
    stroke: strokes.object,
    settings: { model: undefined },
  },
  {
    name: "Row",
    list: "objects",
    kind: "objects",
    mark: "along",
    hint: "Drag a line to lay models end to end. A road's own form can put a row along it.",
    stroke: solids.alongPath,
    settings: { model: "fence" },
  },
  {
    name: "Volume",
    list: "objects",
    kind: "objects",
    mark: "volume",
    hint: "Drag from corner to corner, for a trigger.",
    stroke: solids.volume,
  },
]);

const BRUSHES = family({ list: "terrain", stroke: strokes.brushing }, [
  { name: "Raise", key: "r", reverse: "lower", hint: "Shift lowers.", settings: { by: 0.4 } },
  { name: "Lower", key: "l", reverse: "raise", hint: "Shift raises.", settings: { by: 0.4 } },
  { name: "Smooth", key: "s", hint: "Evens out bumps and creases." },
  { name: "Flatten", key: "t", hint: "Levels the ground to where the drag starts." },
  { name: "Terrace", hint: "Cuts a slope into steps.", settings: { step: 2 } },
  { name: "Noise", hint: "Roughens the ground.", settings: { amplitude: 1.5, wavelength: 12 } },
  {
    name: "Erode",
    kind: "thermal",
    hint: "Slides slopes that are steeper than the talus into scree.",
    settings: { talus: 30 },
  },
  { name: "Rain", kind: "hydraulic", hint: "Washes gullies into a slope." },
  { name: "Hole", hint: "Cuts through the ground. Shift mends it.", settings: { erase: false } },
  {
    name: "Paint",
    icon: "brush",
    key: "p",
    hint: "Paints a preset or one of your textures. Shift takes all paint off.",
    stroke: strokes.painting,
    settings: { material: "dirt", erase: false, filter: undefined },
  },
  {
    name: "Scatter",
    list: "scatter",
    key: "c",
    hint: "Strews a model. It keeps off roads, water and buildings. Shift clears all models.",
    stroke: strokes.scattering,
    settings: { model: "pine", density: 0.06, min_distance: 2, scale: [0.7, 1.2], erase: false },
  },
]);

/** The cell tools share these, so that a material stays chosen from one to the next. */
const cells = { material: undefined, erase: false };

const FLOORS = family({ list: "floor", snap: "cell", settings: cells }, [
  {
    name: "Room",
    icon: "rect",
    kind: "rect",
    key: "m",
    hint: `Drag from corner to corner. ${ERASES}`,
    stroke: strokes.cellSpan,
  },
  {
    name: "Draw",
    kind: "brush",
    icon: "pencil",
    key: "b",
    hint: `Paints cells. ${ERASES}`,
    stroke: strokes.brushing,
  },
  { name: "Line", hint: `Drag from end to end. ${ERASES}`, stroke: strokes.cellSpan },
  {
    name: "Fill",
    icon: "bucket",
    kind: "bucket",
    hint: `Fills a closed area, or repaints a floor. ${ERASES}`,
    stroke: strokes.bucket,
  },
  {
    name: "Wall",
    snap: "corner",
    hint: `Drag along a grid line to divide a room. ${ERASES}`,
    stroke: strokes.gridLine,
    settings: { erase: false },
  },
  {
    name: "Opening",
    snap: "corner",
    hint: "Drag along a wall's foot for a door. A sill makes it a window.",
    stroke: strokes.gridLine,
    settings: { height: 2.1, sill: 0, erase: false },
  },
  {
    name: "Stairs",
    icon: "terrace",
    list: "connectors",
    kind: "connectors",
    hint: "Drag from a cell of this layer to one of the floor above.",
    stroke: strokes.stairs,
    settings: { kind: "stairs", width: 1 },
  },
]);

const CARVES = "Shift carves.";
const [ACROSS, OUTWARDS] = [
  `Drag from corner to corner. ${CARVES}`,
  `Drag outwards from its middle. ${CARVES}`,
];
const stone = { material: "stone", mode: undefined };
const tall = { ...stone, height: 6 };

const SOLIDS = family({ list: "solids", settings: stone }, [
  { name: "Box", icon: "bake", kind: "box", hint: ACROSS, stroke: solids.block },
  { name: "Wedge", hint: ACROSS, stroke: solids.block },
  { name: "Arch", hint: ACROSS, stroke: solids.block },
  { name: "Cylinder", hint: OUTWARDS, stroke: solids.round, settings: tall },
  { name: "Cone", hint: OUTWARDS, stroke: solids.round, settings: tall },
  { name: "Sphere", hint: OUTWARDS, stroke: solids.round },
  {
    name: "Spiral",
    kind: "spiral_stairs",
    hint: "Drag outwards from the middle of the stairs.",
    stroke: solids.round,
    settings: tall,
  },
  { name: "Extrude", hint: `Draw its outline. ${CARVES}`, stroke: solids.outline, settings: tall },
  {
    name: "Sweep",
    hint: "Drag along its way, for a wall that follows the ground.",
    stroke: solids.alongPath,
    settings: { ...stone, size: [0.6, 2] },
  },
  {
    name: "Cave",
    hint: "Drag from its mouth over the hill that it leads into.",
    stroke: solids.cave,
    settings: { radius: 2.4, floor: 1.5, roughness: 0.3 },
  },
]);

export const FAMILIES = {
  Place: [SELECT, ...PLACE],
  "Sculpt and paint": BRUSHES,
  Floors: FLOORS,
  Solids: SOLIDS,
};
export const TOOLS = Object.values(FAMILIES).flat();

/** One brush serves every tool. On a floor it counts in cells, and has a hard edge. */
const BRUSH = {
  ground: {
    radius: 8,
    strength: 1,
    falloff: 0.7,
    curve: undefined,
    spacing: 0.25,
    shape: undefined,
  },
  floor: { radius: 1, shape: "square" },
};

/**
 * @param {Tool} tool
 * @returns {Record<string, any> | undefined}
 */
export function brushOf(tool) {
  if (BRUSHES.includes(tool)) return BRUSH.ground;
  return tool.stroke === strokes.brushing ? BRUSH.floor : undefined;
}
