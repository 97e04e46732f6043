palette: {colors: ["2f2c2b", "57514b"]}
layer_stack:
  - {id: small, type: speckle, palette_ref: stone, opacity: 0.8, height: 0.12, params: {count: 3200, size: 0.035, angular: 0.7}}
  - {id: large, type: speckle, palette: {colors: ["5d626a", "878787", "a89680", "cfc7b8"]}, height: 0.3, params: {count: 480, size: 0.07, size_jitter: 0.5, angular: 0.6, evenness: 1, tone_jitter: 0.9}}
