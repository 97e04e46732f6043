terrain:
  bounds: [-20, -20, 20, 20]
  spacing: 0.25
  edits:
    - raise: {by: 5, path: [[-12, 10], [12, -10]], brush: {radius: 8, falloff: 0, spacing: 1.9, rotation: random, mask: peak.png}}
