terrain:
  bounds: [-20, -20, 20, 20]
  spacing: 0.25
  edits:
    - raise: {by: 0.7, path: [[-14, 8], [-4, -4], [6, 4], [14, -8]], brush: {radius: 6, falloff: 0.8}}
