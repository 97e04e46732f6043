# A valley to walk through. The highway bridges the river and tunnels through a spur. A fenced lane leads
# up to a fort, a track leads to a mine, and stairs go down to the inn's cellar.
version: 1
terrain:
  bounds: [-128, -112, 128, 112]
  materials: [grass, rock, trail, dirt]
  edits:
    - circle: {id: mountain, at: [-100, -76], radius: 4, height: 52, skirt: 66, curve: linear, outline_noise: {amplitude: 7, wavelength: 34}}
    - raise: {id: north_ridge, by: 9, path: [[-80, -104], [-44, -112]], brush: {radius: 40, falloff: 1}}
    - raise: {id: east_hills, by: 8, path: [[62, -90], [118, -96]], brush: {radius: 52, falloff: 1}}
    - raise: {id: south_hills, by: 4, path: [[60, 104], [124, 84]], brush: {radius: 46, falloff: 1}}
    - rect: {id: spur, at: [60, -26], size: [3, 104], roundness: 1, height: 19, skirt: 27, outline_noise: {amplitude: 5, wavelength: 26}}
    - noise: {amplitude: 1.2, wavelength: 45, seed: 7}
    - noise: {id: crags, amplitude: 3, wavelength: 16, seed: 2, filter: {height: [9, 99], height_fade: 7}}
    - valleys: {size: 45, strength: 0.5, talus: 50, seed: 4, filter: {height: [6, 99], height_fade: 5}}
    - circle: {id: mound, at: [-52, 62], radius: 19, height: 5, skirt: 24, mode: set}
    - river: {id: river, path: [[-2, -112], [8, -76], [10, -40], [0, 4], [-6, 48], [12, 112]], width: 8, depth: 1.8, skirt: 6, material: dirt}
    - paint: {material: rock, filter: {slope: [39, 90], slope_fade: 7}}
    - road: {id: highway, path: [[-128, 18], [-52, 10], [-20, 5], [20, 5], [58, 9], [128, 23]], width: 5, material: trail, crossing: bridge, tunnel: 6}
    - road: {id: lane, path: [[-44, 9], [-46, 26], [-52, 40], [-52, 50]], width: 3, material: trail, grade: 0.2}
    - road: {id: track, path: [[-62, 11], [-58, -10], [-68, -31]], heights: [0, 0.6, 2], width: 3, material: trail}

floors:
  - {id: yard, at: [-36, -12], y: {ground: -0.1, at: [-31, -9]}, wall_height: 0, material: textures/flagstones.forge.yaml, edits: [{rect: {from: [0, 0], to: [9, 5]}}]}
  - id: cellar
    at: [-36, -20]
    y: {ground: -3.7, at: [-31, -9]}
    wall_height: 2.9
    ceiling: true
    material: textures/flagstones.forge.yaml
    wall_material: stone
    ceiling_material: stone
    edits: [{rect: {from: [0, 0], to: [9, 13]}}]

connectors:
  - {id: cellar_stairs, from: {layer: cellar, cell: [1, 10]}, to: {layer: yard, cell: [7, 2]}, kind: stairs, width: 2, material: stone}

buildings:
  - {id: inn, at: [-36, -21], style: timber, storeys: 2, plan: "###\n###", openings: [{square: [2, 1], side: south, kind: door}]}

solids:
  # The fort. Its parts share one height, which counts from the ground in its middle.
  - sweep: {id: curtain, at: [-52, 62], y: &fort {ground: 0, at: [-52, 62]}, size: [1.6, 5], material: stone,
            path: [[-12, 0, -11], [12, 0, -11], [12, 0, 11], [-12, 0, 11], [-12, 0, -11]]}
  - box: {id: gatehouse, at: [-52, 51], y: *fort, size: [8, 7.5, 4], material: stone}
  - arch: {id: gate, at: [-52, 51], y: *fort, size: [3.4, 4.4, 5], mode: carve}
  - cylinder: {id: tower, at: [-40, 73], y: *fort, radius: 5, height: 11.2, material: stone}
  - cylinder: {id: tower_room, at: [-40, 73], y: *fort, radius: 4.2, height: 12, mode: carve}
  - arch: {id: tower_door, at: [-43.3, 69.7], y: *fort, size: [1.8, 2.8, 3], angle: 45, mode: carve}
  - cylinder: {id: newel, at: [-40, 73], y: *fort, radius: 2.2, height: 10, material: stone}
  - spiral_stairs: {id: tower_stairs, at: [-40, 73], y: *fort, radius: 4.4, inner_radius: 2, height: 10, turns: 1, angle: 190, material: stone}

  # The mine starts where the track ends.
  - cave: {id: mine, at: [-68, -31], y: {ground: 1.5}, radius: 2.4, roughness: 0.35, floor: 1.5,
           path: [[1, 0, 2], [-4, 0, -8], [-9, -1, -18], [-20, -3, -27]], chambers: [{at: [-22, -3, -29], radius: 6}]}

  - sweep: {id: field_wall, along: {shape: highway, offset: -4, from: 22, to: 108}, size: [0.5, 0.7], material: stone}

objects:
  - {id: spawn, at: [-70, 12], angle: 90}
  - {id: fence, model: fence, along: {shape: lane, offset: 2.4, both_sides: true, to: 38}}
  - {id: innkeeper, at: [-34, -19]}
  - {id: barrel, at: [-34, -18], layer: cellar}
  - {id: lookout, at: [-43, 74.2], y: {ground: 10, at: [-52, 62]}}
  - {id: far_side, at: [100, 17.5], volume: {size: [6, 4, 8]}}
  - {id: ore, model: rock, at: [-92, -61], y: {ground: -3, at: [-68, -31]}, scale: [2, 1.2, 1.4], roll: 15}

scatter:
  - {id: pines, model: pine, density: 0.035, min_distance: 3, slope: [0, 40], height: [5, 42], scale: [0.9, 1.7], clump: {size: 30}, exclude: &fort_grounds [{circle: {at: [-52, 62], radius: 26}}]}
  - {id: trees, model: tree, density: 0.008, min_distance: 6, slope: [0, 20], height: [-2, 5], scale: [0.9, 1.6], clump: {size: 40}, exclude: *fort_grounds,
     distance: [{from: roads, range: [4, 999]}]}
  - {id: bushes, model: bush, density: 0.03, scale: [0.6, 1.3], distance: [{from: river, range: [4, 9]}]}
  - {id: rocks, model: rock, density: 0.003, scale: [0.5, 1.6], slope: [0, 35], exclude: *fort_grounds}
  - {id: verges, model: grass, density: 0.5, distance: [{from: roads, range: [0.5, 3], fade: 3}], slope: [0, 30]}

navigation: {start: spawn}
