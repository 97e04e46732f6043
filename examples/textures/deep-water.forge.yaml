{preset: deep_water, size: 256, seed: 1}
