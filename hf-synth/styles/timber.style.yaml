# A dark frame over limewash, on a stone base, under steep clay tiles.
version: 1
palette:
  limewash: {color: "#efe3c8", texture: plaster}
  plaster: {color: "#e6dcc6", texture: plaster}
  oak: {color: "#54392a", texture: timber}
  boards: {color: "#a27a4e", courses: 15, texture: boards}
  stone: {color: "#9a958a", courses: 12, texture: masonry}
  tiles: {color: "#b4573a", courses: 14, texture: tiles}
  shutters: {color: "#4f7058", texture: boards}
  glass: {color: "#3a4f62"}
surfaces:
  core: limewash
  lining: plaster
  floor: boards
  footing: stone
  roof: tiles
  eaves: oak
  chimney: stone
  shadow: glass
  door: shutters
  frame: plaster
walls: {ground_height: 3.4, upper_height: 3, bays: 1}
openings:
  door: {width: 2.4, height: 2.6}
  upper_door: {width: 2.4, height: 2.4}
  window: {width: 1.2, sill: 1.2, height: 1.3, at: [0]}
  windows: {width: 0.9, sill: 1.2, height: 1.3, at: [-0.6, 0.6]}
  upper_window: {width: 1.2, sill: 1, height: 1.3, at: [0]}
roof: {pitch: 42, overhang: 0.55}
parts:
  - {name: pane, row: glass, around: windows, w: [-0.12, -0.1]}
  - {name: post, row: oak, on: [ground, upper, gable], across: bays, u: [-0.11, 0.11], w: [0, 0.05]}
  - {name: plate, row: oak, up: top, v: [-0.24, 0], w: [0, 0.05]}
  - {name: rail, row: oak, on: [upper], up: bottom, v: [0.86, 1], w: [0, 0.05]}
  - {name: left brace, row: oak, on: [upper], across: centre, up: bottom, u: [-1.39, -0.5], v: [0, 0.86], w: [0, 0.04], shape: falling}
  - {name: right brace, row: oak, on: [upper], across: centre, up: bottom, u: [0.5, 1.39], v: [0, 0.86], w: [0, 0.04], shape: rising}
  - {name: collar, row: oak, on: [gable], up: bottom, v: [1.3, 1.46], w: [0, 0.05]}
  - {name: jamb, row: oak, around: openings, across: sides, u: [0, 0.1], w: [0, 0.05], until: near}
  - {name: lintel, row: oak, around: openings, up: top, u: [-0.1, 0.1], v: [0, 0.14], w: [0, 0.05]}
  - {name: sill, row: oak, on: [ground], around: windows, up: bottom, u: [-0.1, 0.1], v: [-0.1, 0], w: [0, 0.1]}
  - {name: shutter, row: shutters, on: [upper], around: windows, across: sides, u: [0.1, 0.56], v: [0.04, 0], w: [0, 0.07]}
  - {name: base, row: stone, on: [ground], up: bottom, v: [0, 0.75], w: [0, 0.08], chamfer: 0.04}
  - {name: skirting, row: oak, face: inside, up: bottom, v: [0, 0.15], w: [0, 0.02], until: near}
  - {name: bressummer, row: oak, on: [course], v: [-0.14, 0.12], w: [0, 0.13], chamfer: 0.04}
  - {name: footing, row: stone, on: [footing], w: [0, 0.12]}
  - {name: coping, row: oak, on: [parapet], up: top, v: [-0.12, 0], w: [-0.35, 0.05]}
