preset: dirt
seed: 5
layer_stack:
  - {id: moss, type: clouds, palette_ref: moss, height: 0.04, params: {scale: 8, coverage: 0.6, detail: 0.9}}
  - id: slabs
    type: voronoi_cells
    palette: {colors: ["6f6a66", "979083", "b7ab96", "d2c5a8"]}
    height: 0.26
    params: {cells: 5, gap: 0.02, roundness: 0.3, bevel: 0.16, grain: 0.55, tone_jitter: 0.5}
  - {id: grass, type: streaks, palette_ref: moss, below: 0.5, params: {count: 700, tuft: 3, length: 0.035, width: 0.006, angle_jitter: 60}}
