terrain:
  bounds: [-20, -20, 20, 20]
  spacing: 0.25
  edits:
    - raise: {by: 12, path: [[0, 0]], brush: {radius: 14, falloff: 1, curve: gaussian}}
