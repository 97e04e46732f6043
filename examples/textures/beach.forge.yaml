{preset: beach, size: 256, seed: 1}
