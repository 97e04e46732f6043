terrain:
  bounds: [-20, -20, 20, 20]
  spacing: 0.25
  edits:
    - raise: {by: 9, path: [[0, 0]], brush: {radius: 18, falloff: 1}}
    - hole: {path: [[3, 8]], brush: {radius: 4, shape: square, falloff: 0}}
