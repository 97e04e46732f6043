# Bare walls in flat greys, for blocking out a level. Every measurement is the default.
version: 1
palette:
  wall: {color: "#b9bcc0"}
  inside: {color: "#dcdee0"}
  floor: {color: "#8d9298", courses: 3}
  base: {color: "#7d8288"}
  roof: {color: "#666d76"}
  marker: {color: "#e08a3c"}
  dark: {color: "#2c3036"}
surfaces: {core: wall, lining: inside, floor: floor, footing: base, roof: roof, eaves: base, shadow: dark}
openings:
  window: {width: 1.2, sill: 1.1, height: 1.8, at: [0]}
  upper_window: {width: 1.2, sill: 0.9, height: 1.4, at: [0]}
parts:
  - {name: door marker, row: marker, around: doors, up: top, v: [0, 0.1], w: [0, 0.03]}
  - {name: storey line, row: base, on: [course], v: [-0.1, 0.05], w: [0, 0.03]}
