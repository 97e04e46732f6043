# Brick between iron pilasters, with pipes in front and slate on top.
version: 1
palette:
  brick: {color: "#9c5038", courses: 20, texture: brick}
  plaster: {color: "#cfc2a6", texture: plaster}
  timber: {color: "#7a5536", courses: 15, texture: boards}
  stone: {color: "#a39c8e", texture: masonry}
  dark: {color: "#33363a"}
  iron: {color: "#575d63"}
  copper: {color: "#d08a4a"}
  slate: {color: "#4c6a6c", courses: 16, texture: slates}
  soot: {color: "#1d1c1e"}
surfaces:
  core: brick
  lining: plaster
  floor: timber
  footing: stone
  roof: slate
  eaves: dark
  chimney: brick
  shadow: soot
walls: {thickness: 0.3, lining: 0.02, ground_height: 4, upper_height: 3, slab: 0.15, bays: 2}
openings:
  door: {width: 2.5, height: 3.75}
  upper_door: {width: 2.5, height: 2.5}
  window: {width: 1.2, sill: 1.1, height: 1.8, at: [-0.75]}
  windows: {width: 1.2, sill: 1.1, height: 1.8, at: [-0.75, 0.75]}
  upper_window: {width: 1.2, sill: 0.9, height: 1.4, at: [-0.75, 0.75]}
roof: {pitch: 32, overhang: 0.45}
parts:
  - {name: sill, row: stone, around: windows, up: bottom, v: [-0.12, 0], w: [0, 0.08], until: near}
  - {name: lintel, row: iron, around: openings, up: top, v: [0, 0.2], w: [0, 0.04]}
  - {name: plinth, row: stone, on: [ground], up: bottom, v: [0, 0.45], w: [0, 0.12], chamfer: 0.04}
  - {name: skirting, row: timber, face: inside, up: bottom, v: [0, 0.15], w: [0, 0.02], until: near}
  - {name: pilaster, row: dark, on: [ground, upper, gable], across: bays, u: [-0.12, 0.12], w: [0, 0.18], shape: i_beam}
  - {name: ground pipe, row: copper, on: [ground], up: bottom, v: [3.32, 3.48], w: [0.2, 0.36], shape: pipe}
  - {name: ground bracket, row: dark, on: [ground], across: bays, up: bottom, u: [-0.05, 0.05], v: [3.29, 3.51], w: [0.18, 0.39], until: near}
  - {name: upper pipe, row: copper, on: [upper], up: bottom, v: [2.69, 2.81], w: [0.2, 0.32], shape: pipe}
  - {name: upper bracket, row: dark, on: [upper], across: bays, up: bottom, u: [-0.05, 0.05], v: [2.66, 2.84], w: [0.18, 0.35], until: near}
  - {name: string course, row: stone, on: [course], v: [-0.14, 0.08], w: [0, 0.21], chamfer: 0.05}
  - {name: footing, row: stone, on: [footing], w: [0, 0.2], chamfer: 0.02}
  - {name: coping, row: stone, on: [parapet], up: top, v: [-0.12, 0], w: [-0.35, 0.08]}
