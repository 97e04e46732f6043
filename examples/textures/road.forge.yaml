{preset: road, size: 256, seed: 1}
