# Save a change to this file while the program runs, and the level follows.
terrain:
  materials: [grass, rock]
  edits:
    - noise: {amplitude: 5}
    - paint: {id: cliffs, material: rock, filter: {slope: [35, 90], slope_fade: 8}}
scatter:
  - {model: pine, density: 0.01, slope: [0, 25], clump: {size: 40}}
