mode: road
preset: trail
size: 128
road: {width: 0.5}
ground: {preset: grass}
