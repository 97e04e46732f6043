mode: wall
seed: 3
wall: {pattern: plank, courses: {rows: 7, grain: 0.55, tone_jitter: 0.45}}
layer_stack:
  - {id: scuffs, type: streaks, height: -0.01, opacity: 0.35, params: {count: 90, angle: 0, angle_jitter: 2, bend: 3, length: 0.25, width: 0.004, belly: 0.5}}
