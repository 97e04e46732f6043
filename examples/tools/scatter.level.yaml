terrain:
  bounds: [-20, -20, 20, 20]
  spacing: 0.25
  edits:
    - raise: {by: 9, path: [[0, 0]], brush: {radius: 18, falloff: 1}}
scatter:
  - {model: pine, density: 0.1, min_distance: 2, scale: [0.6, 1], path: [[-14, 10], [-8, -12], [12, -12]], brush: {radius: 9}}
  - {model: rock, density: 0.05, align: 1, slope: [20, 90]}
