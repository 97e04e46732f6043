palette: {colors: ["b7c8e2", "dbe6f4", "f4f8fd"]}
fill: {scale: 6, contrast: 0.25, grain: 0.3, height: 0.15, roughness: 0.6}
light: 0.6
shadow: 0.4
layer_stack:
  - {id: drifts, type: waves, height: 0.3, opacity: 0.6, params: {count: 5, angle: 20, wobble: 0.8, scale: 4, skew: 0.45}}
  - {id: sparkle, type: speckle, blend_mode: add, height: 0.01, roughness: 0.1, params: {count: 500, size: 0.005}}
