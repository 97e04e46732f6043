terrain:
  bounds: [-20, -20, 20, 20]
  spacing: 0.25
  materials: [grass, rock, beach]
  edits:
    - paint: {material: beach, area: {bounds: [-14, -3, 14, 3]}}
    - smooth_paint: {path: [[8, -4], [8, 4], [8, -4], [8, 4]], brush: {radius: 10, spacing: 0.01}}
