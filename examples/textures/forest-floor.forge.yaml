palette: {colors: ["2b1f18", "4a3524", "62492e"]}
layer_stack:
  - {id: moss, type: organic_blob, palette_ref: moss, height: 0.05, params: {count: 16, grain: 1}}
  - {id: needles, type: streaks, palette: {colors: ["4d3521", "8d6a3c"]}, params: {count: 900, angle_jitter: 180, length: 0.07, width: 0.005, taper: 0.3, bend: 15}}
  - id: leaves
    type: pixel_brush
    palette: {colors: ["3d1d12", "8f3d1a", "cf7a26", "ecc04e"]}
    params: {decal: leaf.png, size: 0.12, density: 2, scale_jitter: 0.3, rotation_jitter: 180, tone_jitter: 0.5}
