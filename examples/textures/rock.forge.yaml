{preset: rock, size: 256, seed: 1}
