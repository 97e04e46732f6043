terrain:
  bounds: [-20, -20, 20, 20]
  spacing: 0.25
  edits:
    - lower: {by: 0.5, path: [[-14, 8], [-4, -4], [6, 4], [14, -8]], brush: {radius: 5}}
