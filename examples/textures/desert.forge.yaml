{preset: desert, size: 256, seed: 1}
