include: [file: traps.yaml]
terrain:
  bounds: [-32, -32, 32, 32]
  materials: [grass]
  edits:
    - heightmap: {file: peak.png, range: [0, 0.5]}
objects:
  - {id: gatepost, at: [10, -10], model: "res://post.tscn"}
  - {id: wall, at: [-10, -10], model: wall.glb}
scatter:
  - {id: posts, model: "res://post.tscn", density: 0.05, area: {bounds: [12, 12, 28, 28]}}
navigation: {}
