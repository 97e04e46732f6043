mode: roof
roof: {pattern: slate}
layer_stack:
  - {id: lichen, type: organic_blob, palette: {colors: ["6f7a62", "a9ad7f"]}, opacity: 0.55, params: {count: 40, size: 0.03, grain: 1}}
