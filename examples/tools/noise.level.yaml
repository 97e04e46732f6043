terrain:
  bounds: [-20, -20, 20, 20]
  spacing: 0.25
  edits:
    - noise: {amplitude: 4, wavelength: 22, ridged: true, seed: 4}
