{preset: bog, size: 256, seed: 1}
