{preset: hill, size: 256, seed: 1}
