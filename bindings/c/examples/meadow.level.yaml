# A meadow to dig in.
terrain:
  bounds: [-32, -32, 32, 32]
  materials: [grass]
  edits:
    - circle: {id: knoll, at: [0, 20], radius: 2, height: 3, skirt: 9}
scatter:
  - {id: firs, model: pine, density: 0.02, height: [0.5, 9]}
navigation: {}
