# Moss grows only below the stones' faces, and only where a mask lets it.
mode: wall
seed: 4
palette_ref: stone
wall: {pattern: ashlar, courses: {rows: 6, columns: 4, grain: 0.7, wobble: 0.45, tone_jitter: 0.5}}
layer_stack:
  - {id: cracks, type: branching_cracks, above: 0.5, params: {count: 6, length: 0.2, width: 0.006, angle: 90, angle_jitter: 40, depth: 1}}
  - id: moss
    type: speckle
    palette_ref: moss
    below: 0.6
    height: 0.06
    params: {count: 9000, size: 0.016}
    mask: {type: clouds, params: {scale: 7, coverage: 0.45}}
