mode: motif
style: pixel
size: 48
preset: grass
motif:
  brush: {decal: flower.png, density: 0.09, flip: true, evenness: 1}
  frames: 4
  fps: 4
  animation: sway
