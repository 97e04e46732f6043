# A few cones with some noise, and then rain.
version: 1
materials:
  snow: {color: eef1f5}
  scree: {color: 9c917c}
  forest: {color: 4d7040}
terrain:
  bounds: [-1024, -896, 1024, 896]
  spacing: 4
  materials: [grass, forest, hill, scree, rock, snow]
  edits:
    - raise: {by: 330, path: [[-100, -120]], brush: {radius: 1000, falloff: 1, curve: linear}}
    - raise: {by: 130, path: [[-160, -160]], brush: {radius: 520, falloff: 1, curve: gaussian}}
    - raise: {by: 190, path: [[520, -330]], brush: {radius: 560, falloff: 1, curve: linear}}
    - noise: {amplitude: 30, wavelength: 500, seed: 5}
    - noise: {amplitude: 125, wavelength: 700, octaves: 6, ridged: true, warp: 90, seed: 4, filter: {height: [280, 999], height_fade: 330}}
    - hydraulic: {iterations: 260, erosion: 0.6, deposition: 0.3, talus: 48}
    - paint: {material: forest, filter: {slope: [16, 90], slope_fade: 10}}
    - paint: {material: hill, filter: {height: [210, 999], height_fade: 80}}
    - paint: {material: scree, filter: {height: [320, 999], height_fade: 90}}
    - paint: {material: rock, filter: {slope: [44, 90], slope_fade: 10, height: [230, 999], height_fade: 170}}
    - paint: {material: snow, filter: {height: [400, 999], height_fade: 60, slope: [0, 45], slope_fade: 8}}
