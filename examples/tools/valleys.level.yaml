terrain:
  bounds: [-160, -160, 160, 160]
  materials: [grass, rock]
  edits:
    - heightmap: {file: survey.png, range: [0, 95], resample: smooth}
    - valleys: {size: 50, strength: 0.5, diffusion: 0.5}
    - paint: {material: rock, filter: {slope: [33, 90], slope_fade: 4}}
