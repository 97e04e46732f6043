terrain:
  bounds: [-20, -20, 20, 20]
  spacing: 0.25
  edits:
    - raise: {by: 9, path: [[0, 0]], brush: {radius: 18, falloff: 1}}
    - noise: {amplitude: 2.5, wavelength: 9, seed: 2}
    - flatten: {path: [[2, 7], [-8, 6]], brush: {radius: 7, falloff: 0.3}}
