terrain:
  bounds: [-20, -20, 20, 20]
  spacing: 0.25
  edits:
    - raise: {by: 9, path: [[0, 0]], brush: {radius: 11, falloff: 0.1, shape: square}}
    - thermal: {talus: 38, iterations: 90}
