mode: roof
roof: {pattern: shingle}
layer_stack:
  - {id: moss, type: clouds, palette_ref: moss, opacity: 0.7, below: 0.66, height: 0.03, params: {scale: 10, coverage: 0.3, detail: 0.95}}
