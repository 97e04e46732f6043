{preset: grass, size: 256, seed: 1}
