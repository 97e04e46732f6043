terrain:
  bounds: [-160, -160, 160, 160]
  materials: [grass, rock]
  edits:
    - heightmap: {file: survey.png, range: [0, 95]}
    - paint: {material: rock, filter: {slope: [33, 90], slope_fade: 4}}
