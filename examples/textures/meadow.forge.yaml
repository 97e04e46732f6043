# Four tiles that can lie in any order.
preset: grass
variants: 4
motif:
  brush: {decal: daisy.png, size: 0.055, density: 0.07, scale_jitter: 0.35, rotation_jitter: 180, evenness: 0.1}
