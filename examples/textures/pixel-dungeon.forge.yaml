mode: wall
style: pixel
size: 32
variants: 3
shades: 3
palette: {colors: ["433f55", "625d73", "8a8496"]}
wall: {pattern: ashlar, mortar: "2a2838", courses: {rows: 4, columns: 3, grain: 0.25, tone_jitter: 0.12}}
snap: {file: dungeon.hex}
layer_stack:
  - {id: moss, type: organic_blob, palette: {colors: ["24382e", "3f5c38", "6d8a44"]}, below: 0.5, params: {count: 5, size: 0.4}}
