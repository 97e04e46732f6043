terrain:
  bounds: [-20, -20, 20, 20]
  spacing: 0.25
  edits:
    - noise: {amplitude: 1.6, wavelength: 3, seed: 2}
    - smooth: {path: [[-12, 4], [12, 4], [-12, 4], [12, 4]], brush: {radius: 9, spacing: 0.02}}
