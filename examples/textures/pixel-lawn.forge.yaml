mode: corner
style: pixel
size: 32
preset: grass
corner: {tiles: 47}
ground: {preset: dirt}
edge: {rim: "4a3328"}
