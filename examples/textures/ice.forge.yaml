palette: {colors: ["4f8fbb", "7dbbd9", "b4e0ee"]}
fill: {scale: 6, contrast: 0.3, grain: 0.08, height: 0.01, roughness: 0.1}
layer_stack:
  - {id: floes, type: voronoi_cells, height: 0.04, params: {cells: 5, jitter: 1, gap: 0, roundness: 0, bevel: 0.05, wobble: 0.05, grain: 0.1, tilt: 1, tone_jitter: 0.35}}
  - {id: deep, type: branching_cracks, blend_mode: multiply, opacity: 0.25, height: 0, palette: {colors: ["5b9ccc", "9fd0ea"]}, params: {count: 8, width: 0.012, jaggedness: 0.3}}
  - {id: cracks, type: branching_cracks, blend_mode: screen, opacity: 0.8, height: -0.02, palette: &frost {colors: ["ffffff", "a8d4e8"]}, params: {count: 8, width: 0.005, jaggedness: 0.3}}
  - {id: bubbles, type: speckle, opacity: 0.5, height: 0, palette: *frost, params: {count: 300, size: 0.012}, mask: {type: clouds, params: {scale: 7, coverage: 0.35}}}
