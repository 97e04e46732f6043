{preset: dirt, size: 256, seed: 1}
