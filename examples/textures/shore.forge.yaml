mode: corner
preset: beach
size: 128
corner: {tiles: 16}
ground: {preset: shallow_water}
edge: {rim: "f2fbf6", ragged: 0.2, lift: 0.05}
