terrain:
  bounds: [-20, -20, 20, 20]
  spacing: 0.25
  edits:
    - raise: {by: 9, path: [[0, 0]], brush: {radius: 18, falloff: 1}}
    - noise: {amplitude: 0.8, wavelength: 10}
    - hydraulic: {iterations: 100}
