{preset: tilled, size: 256, seed: 1}
