# An image, a palette drawn from it, and layers over it.
from_existing: {image: bricks.png, height: 0.1}
style: pixel
layer_stack:
  - {id: chips, type: speckle, palette: {from_image: bricks.png, count: 4}, height: -0.1, params: {count: 14, size: 0.05}}
  - {id: ivy, type: streaks, palette_ref: moss, height: 0.3, params: {count: 7, tuft: 3, angle: 270, angle_jitter: 35, length: 0.22, width: 0.04, evenness: 1}}
