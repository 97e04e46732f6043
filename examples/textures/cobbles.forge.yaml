mode: wall
seed: 2
wall: {pattern: cobble, mortar: "54483a", courses: {rows: 10, columns: 8, tone_jitter: 0.75}}
layer_stack:
  - {id: grit, type: speckle, below: 0.47, palette: {colors: ["5d5040", "9c8d74"]}, params: {count: 2500, size: 0.01}}
