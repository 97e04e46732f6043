terrain:
  bounds: [-20, -20, 20, 20]
  spacing: 0.25
  materials: [grass, rock, beach]
  edits:
    - raise: {by: 9, path: [[0, 0]], brush: {radius: 18, falloff: 1}}
    - paint: {material: rock, filter: {slope: [32, 90], slope_fade: 5}}
    - paint: {material: beach, path: [[-18, 12], [0, 17], [16, 14], [18, -12]], brush: {radius: 3}}
