palette: {colors: ["2f2019", "4d3626"]}
seed: 2
layer_stack:
  - id: plates
    type: voronoi_cells
    palette: &clay {colors: ["8f6a45", "b58e5f", "d2b183"]}
    height: 0.22
    params: {cells: 6, jitter: 1, gap: 0.011, roundness: 0.12, bevel: 0.12, wobble: 0.5, grain: 0.6, tone_jitter: 0.25}
  - {id: fine, type: branching_cracks, palette: {colors: ["5a4029", "86633f"]}, above: 0.5, params: {count: 22, length: 0.2, width: 0.005, depth: 1}}
  - {id: dust, type: speckle, palette: *clay, params: {count: 500, size: 0.01}}
