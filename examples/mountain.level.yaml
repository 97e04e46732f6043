# A few broad strokes say where the range is high. The valleys, the rivers and the road follow from them.
version: 1
materials:
  snow: {texture: textures/snow.forge.yaml, size: 8}
  scree: {texture: textures/gravel.forge.yaml, size: 8}
  forest: {texture: grass, color: b0b8c8}
  gravel: {texture: textures/gravel.forge.yaml}
  rock: {size: 16}
terrain:
  bounds: [-3072, -2304, 3072, 2304]
  spacing: 6
  base: -25
  sea_level: 0
  materials: [grass, forest, hill, scree, rock, snow, gravel, beach, road]
  edits:
    - ramp: {id: coast, from: [0, -25, 2304], to: [0, 150, -2304], width: 7000}
    - raise: {id: range, by: 150, path: [[-2300, -500], [-1100, -1150], [400, -1250], [1900, -700]], brush: {radius: 1500, falloff: 1}}
    - raise: {id: spur, by: 85, path: [[1900, -500], [1800, 700]], brush: {radius: 1100, falloff: 1}}
    - raise: {id: headland, by: 70, path: [[-2100, 0], [-1700, 1000]], brush: {radius: 950, falloff: 1}}
    - noise: {amplitude: 70, wavelength: 1500, octaves: 3, seed: 5}
    - valleys: {id: valleys, size: 1500, seed: 3}
    - rivers: {id: rivers, flow: 600000}
    - paint: {material: forest, filter: {slope: [12, 90], slope_fade: 8}}
    - paint: {material: hill, filter: {height: [400, 9999], height_fade: 120}}
    - paint: {material: forest, filter: {height: [0, 480], height_fade: 80, facing: [300, 60], facing_fade: 40, slope: [15, 90], slope_fade: 8}}
    - paint: {material: scree, filter: {height: [520, 9999], height_fade: 100}}
    - paint: {material: rock, filter: {height: [450, 9999], height_fade: 200, curvature: [0.02, 9], curvature_fade: 0.03}}
    - paint: {material: snow, filter: {height: [650, 9999], height_fade: 70, slope: [0, 42], slope_fade: 8}}
    - paint: {material: grass, filter: {height: [0, 420], height_fade: 60, deposit: [0.6, 1], deposit_fade: 0.4}}
    - paint: {material: gravel, filter: {flow: [120000, 1e12], flow_fade: 80000, height: [150, 9999], height_fade: 60}}
    - paint: {material: beach, filter: {height: [-999, 2], height_fade: 2}}
    - road: {id: pass, path: [[-300, 1200], [-300, -2100]], width: 9, material: road, find: {}}
objects:
  - {id: spawn, at: [-300, 1200]}
navigation: {start: spawn, bounds: [-360, 1100, -240, 1240]}
