palette: {colors: ["c2290a", "f4740f", "ffd84a"]}
fill: {contrast: 0.7, scale: 7, roughness: 0.4}
shadow: 0.3
layer_stack:
  - {id: glow, type: voronoi_cells, seed: 1, palette: {colors: ["a51c08", "701208"]}, height: 0, params: {cells: 5, jitter: 1, gap: 0.004, wobble: 0.7, softness: 0.22}}
  - {id: crust, type: voronoi_cells, seed: 1, palette: {colors: ["1d1519", "352629", "51403e"]}, roughness: 0.95, height: 0.35, params: {cells: 5, jitter: 1, gap: 0.032, wobble: 0.7, grain: 1, bevel: 0.5, tilt: 0.7}}
  - {id: fissures, type: branching_cracks, blend_mode: screen, palette: {colors: ["ff8a1a", "a01c06"]}, height: -0.05, params: {count: 10, length: 0.25, width: 0.007}}
