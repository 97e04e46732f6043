palette: {colors: ["bfb29b", "ddd3bd", "f0e9d8"]}
fill: {contrast: 0.12, grain: 0.4, height: 0.08}
layer_stack:
  - {id: trowel, type: organic_blob, height: 0.035, opacity: 0.35, params: {count: 140, size: 0.18, stretch: 3, grain: 0.5, softness: 0.05, tone_jitter: 0.2}}
  - {id: pores, type: speckle, height: -0.02, opacity: 0.2, params: {count: 400, size: 0.008}}
  - {id: hairlines, type: branching_cracks, opacity: 0.35, params: {count: 7, length: 0.3, width: 0.004}}
