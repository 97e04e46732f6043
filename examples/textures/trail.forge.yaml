{preset: trail, size: 256, seed: 1}
