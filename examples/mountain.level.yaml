# A cone with some noise, and then rain.
version: 1
materials:
  snow: {color: eef1f5}
  scree: {color: 9c917c}
terrain:
  bounds: [-1024, -1024, 1024, 1024]
  spacing: 4
  materials: [grass, hill, scree, rock, snow]
  edits:
    - raise: {by: 520, path: [[-60, -120]], brush: {radius: 900, falloff: 1, curve: gaussian}}
    - raise: {by: 170, path: [[430, -330]], brush: {radius: 480, falloff: 1, curve: linear}}
    - noise: {amplitude: 25, wavelength: 600, seed: 5}
    - noise: {amplitude: 85, wavelength: 520, octaves: 6, ridged: true, warp: 60, seed: 2, filter: {height: [300, 999], height_fade: 300}}
    - hydraulic: {iterations: 300}
    - thermal: {talus: 45, iterations: 10}
    - paint: {material: hill, filter: {height: [110, 999], height_fade: 90}}
    - paint: {material: scree, filter: {height: [260, 999], height_fade: 110}}
    - paint: {material: rock, filter: {slope: [38, 90], slope_fade: 10}}
    - paint: {material: snow, filter: {height: [420, 999], height_fade: 70, slope: [0, 42], slope_fade: 8}}
