mode: wall
wall: {pattern: brick, courses: {rows: 10, columns: 4, gap: 0.012}}
layer_stack:
  - {id: soot, type: clouds, blend_mode: multiply, opacity: 0.35, palette: {colors: ["b9aaa5", "6d6060"]}, params: {scale: 9, stretch: 0.4, coverage: 0.35, softness: 0.9}}
  - {id: pits, type: speckle, height: -0.04, above: 0.55, opacity: 0.6, params: {count: 500, size: 0.009}}
