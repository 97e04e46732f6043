terrain:
  bounds: [-20, -20, 20, 20]
  spacing: 0.25
  edits:
    - raise: {by: 6, path: [[9, -8]], brush: {radius: 10, falloff: 0.3}}
    - ramp: {from: [-12, 0, 14], to: [5, 6, -4], width: 5, skirt: 2}
