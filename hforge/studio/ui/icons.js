/** @type {Record<string, string>} Strokes in a square of 20. */
const PATHS = {
  add: "M10 4v12M4 10h12",
  arch: "M4 17V9a6 6 0 0112 0v8h-3.5V9.5a2.5 2.5 0 00-5 0V17z",
  bake: "M10 2.5l6.5 3.7v7.6L10 17.5l-6.5-3.7V6.2zM3.5 6.2L10 10l6.5-3.8M10 10v7.5",
  brush: "M16.5 3.5L9 11M8 12c-3-1-2 4-5 4 4 2 7-1 5-4z",
  bucket: "M8 3l7 7-5.5 5.5L3.5 10 9 4.5M3.5 10H15M16.5 13c2 3-2 3 0 0",
  building: "M3 10l7-6.5 7 6.5M5 8.5v8h10v-8M8.5 16.5v-4h3v4",
  cave: "M2 17L8 4l4 5 2-2 4 10zM7.5 17c0-6 5-6 5 0",
  circle: "M10 3.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13",
  close: "M5.5 5.5l9 9M14.5 5.5l-9 9",
  cone: "M4 14.5L10 3l6 11.5c0 3.3-12 3.3-12 0",
  cut: "M2 9h16M5 9v7h10V9M5 6V4h2M9 4h2M13 4h2v2",
  cylinder: "M5 5.5c0-3 10-3 10 0s-10 3-10 0v9c0 3 10 3 10 0v-9",
  eraser: "M8 16l-4.5-4.5 8-8 5.5 5.5-7 7zM7 8l5.5 5.5M8 16h9",
  erode: "M2 16l5-9 3 4 2-2 6 7M12 3l-1 3M15.5 4l-1 3",
  extrude: "M3 6l7-3 7 3-3 3H7zM3 6v8l4 3h7l3-3V6M7 9v8M14 9v8",
  eye: "M2 10c4-7 12-7 16 0-4 7-12 7-16 0M10 8a2 2 0 100 4 2 2 0 000-4",
  eyedropper: "M11 5l4 4M12 6l2-2c2-2 4 0 2 2l-2 2M12 6l-8 8v2h2l8-8",
  flatten: "M2 16l4-6h8l4 6M5 5.5h10",
  frame: "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4",
  grid: "M3.5 3.5h13v13h-13zM3.5 10h13M10 3.5v13",
  hidden: "M2 8c4 7 12 7 16 0M5 11.5L3.5 14M10 13.5v2.5M15 11.5l1.5 2.5",
  hole: "M2 14h4M14 14h4M10 11.5a4 2.5 0 100 5 4 2.5 0 000-5M10 3v6",
  level: "M2 16l5.5-11 4 7.5 2-3.5 4.5 7z",
  line: "M4 16L16 4M3 15h2v2H3zM15 3h2v2h-2z",
  lower: "M2 11c4 0 4 6 8 6s4-6 8-6M10 3v8M7.5 8.5L10 11l2.5-2.5",
  lift: "M10 3v14M7 6l3-3 3 3M7 14l3 3 3-3",
  move: "M10 3v14M3 10h14M8 5l2-2 2 2M8 15l2 2 2-2M5 8l-2 2 2 2M15 8l2 2-2 2",
  resize: "M5 5l10 10M5 10V5h5M15 10v5h-5",
  turn: "M15.5 11a5.6 5.6 0 11-1.5-5M14.5 2.5v4h-4",
  noise: "M2 13l3-5 2.5 6L10 5l3 10 2-6 3 3",
  object: "M6 17V3l9 3.5L6 10",
  opening: "M2 16.5h16M6 16.5V4h8v12.5M11.5 10.5v.5",
  pencil: "M4 16l.8-3.5 9-9 2.7 2.7-9 9zM12 5.3L14.7 8",
  polygon: "M3.5 8L9 3.5l7.5 3L14 16l-8-1.5z",
  rain: "M5 11a3 3 0 01.5-6 4.5 4.5 0 018.7.5A2.8 2.8 0 0115 11zM7 13.5L6 17M10.5 13.5l-1 3.5M14 13.5L13 17",
  raise: "M2 17c4 0 4-6 8-6s4 6 8 6M10 8V2.5M7.5 5L10 2.5 12.5 5",
  rect: "M3.5 5h13v10h-13z",
  redo: "M12.5 4L16 7.5 12.5 11M16 7.5H8a4.2 4.2 0 000 8.5h3",
  remove: "M4 6h12M8 6V4h4v2M5.5 6l.7 10h7.6l.7-10",
  river: "M2 7c3-3 5 3 8 0s5 3 8 0M2 13c3-3 5 3 8 0s5 3 8 0",
  road: "M7 3L3.5 17M13 3l3.5 14M10 3.5v2M10 8.5v3M10 14.5v2.5",
  row: "M4 5v11M10 5v11M16 5v11M2 8.5h16M2 13h16",
  scatter: "M7 3l4 9H3zM7 12v4M14 7l3.5 7h-6M14 7l-1.8 3.5M14 14v3",
  select: "M5 3l10 7.5-4.8.9L8 16z",
  smooth: "M2 13c4 0 4-6 8-6s4 6 8 6",
  solo: "M10 4a6 6 0 100 12 6 6 0 000-12M10 9a1 1 0 100 2 1 1 0 000-2",
  sphere: "M10 3.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13M3.5 10c1.5 3.3 11.5 3.3 13 0",
  spiral: "M10 2.5v15M10 16l6-1.5M10 13l5-3M10 10L5 8M10 7L4.5 4",
  sweep: "M2.5 16v-6c6 0 8-6 15-6v6c-7 0-9 6-15 6",
  terrace: "M2 16h5v-4h5V8h5V4",
  texture: "M3 4h14v12H3zM3 8h14M3 12h14M8 4v4M12.5 8v4M8 12v4",
  undo: "M7.5 4L4 7.5 7.5 11M4 7.5h8a4.2 4.2 0 010 8.5H9",
  volume: "M3 6V4h2M8.5 4h3M15 4h2v2M17 8.5v3M17 14v2h-2M11.5 16h-3M5 16H3v-2M3 11.5v-3",
  walk: "M11 2.5a1.3 1.3 0 100 2.6 1.3 1.3 0 000-2.6M6 10l1.5-3h3l1.5 3 2.5 1M10 7l-1 5 3 2v3.5M9 12l-3 5.5",
  wedge: "M3 16L17 5v11z",
  wall: "M3.5 4h13v12h-13zM10 4v12",
};

/** @param {string} name */
export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", "0 0 20 20");
  svg.ariaHidden = "true";
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}
