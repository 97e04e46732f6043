# A village on an island. Change any edit and bake again.
version: 1
materials:
  planks: {texture: textures/planks.forge.yaml}
  slate: {texture: textures/slates.forge.yaml}
  thatch: {texture: textures/thatch.forge.yaml}
  wall: {texture: textures/plaster.forge.yaml}
  stone: {texture: textures/castle-wall.forge.yaml, size: 4}
  brick: {texture: textures/brick.forge.yaml}
  rock: {size: 12}
  road: {size: 6}
  tilled: {size: 6}
terrain:
  bounds: [-90, -76, 90, 84]
  spacing: 0.5
  base: -9
  sea_level: -1.5
  materials: [grass, hill, rock, beach, trail, road, tilled]
  edits:
    - circle: {id: island, at: [0, -6], radius: [60, 40], height: 1.2, skirt: 34, outline_noise: {amplitude: 9, wavelength: 50, seed: 2}}
    - polygon: {id: cliffs, corners: [[44, -34], [70, -28], [74, 0], [58, 6], [46, -8]], height: 6, skirt: 5, blend: 1, outline_noise: {amplitude: 4, wavelength: 14}}
    - circle: {id: lower_town, at: [8, 42], radius: [44, 18], height: 1.2, skirt: 22, blend: 1, outline_noise: {amplitude: 3, wavelength: 30}}
    - noise: {id: meadow, amplitude: 1, wavelength: 45, seed: 3}
    - raise: {id: ridge, by: 3.3, path: [[-46, -30, 0.6], [-26, -38], [0, -42, 0.7], [26, -38, 0.9], [46, -30, 0.3]], brush: {radius: 27, falloff: 1}}
    - noise: {id: crags, amplitude: 4, wavelength: 34, ridged: true, warp: 6, seed: 8, filter: {height: [14, 99], height_fade: 9}}
    - hydraulic: {iterations: 100, area: {circle: {at: [0, -36], radius: 52}}, filter: {height: [2, 99], height_fade: 2}}
    - flatten: {id: green, height: 1, path: [[-16, 6], [0, 6], [24, 4]], brush: {radius: 24, falloff: 0.25}}

    - paint: {material: hill, filter: {height: [5, 99], height_fade: 3}}
    - paint: {material: beach, filter: {height: [-99, -0.6], height_fade: 0.7}}
    - paint: {material: rock, filter: {slope: [42, 90], slope_fade: 9}}
    - paint: {material: tilled, area: {bounds: [-55, -4, -45, 3]}}
    - paint: {material: tilled, area: {bounds: [-56, 5, -46, 12]}}
    - river: {id: brook, path: [[-33, -17], [-38, -4], [-34, 12], [-39, 27], [-46, 46]], width: 2, depth: 1, skirt: 2.5, material: beach}
    - road: {id: lane, path: [[-29, 12], [-12, 10], [0, 9], [16, 11], [34, 13], [46, 4], [54, -10], [62, -18]], width: 3, grade: 0.2, material: trail}
    - road: {id: beach_path, path: [[1, 9], [3, 22], [3, 34], [3, 46]], width: 2.4, material: trail}
    - road: {id: street, path: [[-28, 47], [2, 47], [26, 47], [46, 43]], width: 7, height: 1, skirt: 3, material: road}
    - rect: {id: plaza, at: [1, 7], size: [18, 13], roundness: 0.6, height: 1, skirt: 2, mode: set, material: road}
floors:
  - id: inn
    y: 0.9
    material: planks
    edits:
      - rect: {from: [-8, -10], to: [7, -2]}
      - wall: {from: [3, -10], to: [3, -1]}
      - opening: {from: [3, -4], to: [3, -3], height: 2.1}
      - opening: {id: door, from: [-1, -1], to: [1, -1], height: 2.3}
      - opening: {from: [-6, -1], to: [-3, -1], sill: 0.9, height: 1.3}
      - opening: {from: [4, -1], to: [7, -1], sill: 0.9, height: 1.3}
      - opening: {from: [8, -7], to: [8, -4], sill: 0.9, height: 1.3}
  - id: inn_upstairs
    y: 3.9
    material: planks
    ceiling: true
    ceiling_material: slate
    edits:
      - rect: {from: [-8, -10], to: [2, -2]}
      - wall: {from: [-8, -6], to: [3, -6]}
      - opening: {from: [-3, -6], to: [-2, -6], height: 2.1}
      - opening: {from: [3, -4], to: [3, -2], height: 2.2}
      - opening: {from: [-6, -1], to: [-4, -1], sill: 0.9, height: 1.2}
      - opening: {from: [-1, -1], to: [1, -1], sill: 0.9, height: 1.2}
  - id: inn_balcony
    y: 3.9
    material: planks
    wall_height: 1.1
    edits:
      - rect: {from: [3, -10], to: [7, -2]}
      - opening: {from: [3, -10], to: [3, -1]}
  - id: keep
    y: 0.9
    at: [18, -8]
    angle: -15
    material: road
    wall_material: stone
    wall_height: 4
    wall_thickness: 0.5
    edits:
      - plan:
          rows: |
            ###......###
            ############
            ############
            .##########.
            .##########.
            .##########.
            .##########.
            .##########.
            .##########.
            ############
            ############
            ###......###
      - opening: {id: gate, from: [4, 11], to: [8, 11], height: 3}
  - id: keep_roof
    y: 4.9
    at: [18, -8]
    angle: -15
    material: planks
    wall_material: stone
    wall_height: 1.1
    wall_thickness: 0.5
    edits:
      - rect: {from: [0, 1], to: [11, 2]}
      - rect: {from: [0, 0], to: [2, 0]}
      - rect: {from: [9, 0], to: [11, 0]}
      - wall_height: {from: [0, 0], to: [2, 1], height: 2.4}
      - wall_height: {from: [9, 0], to: [11, 1], height: 2.4}
  - id: smithy
    y: 0.9
    at: [-26, -2]
    angle: 10
    material: dirt
    wall_material: brick
    edits:
      - rect: {from: [0, 0], to: [10, 5]}
      - rect: {from: [0, 6], to: [4, 8]}
      - wall: {from: [5, 0], to: [5, 6]}
      - opening: {from: [5, 2], to: [5, 3], height: 2.1}
      - opening: {from: [6, 6], to: [10, 6], height: 2.4}
      - opening: {from: [1, 9], to: [4, 9], sill: 0.9, height: 1.2}
  - id: cottages
    y: 0.9
    material: planks
    ceiling: true
    ceiling_material: thatch
    edits:
      - rect: {from: [-17, 15], to: [-10, 20]}
      - opening: {from: [-9, 17], to: [-9, 18], height: 2.1}
      - opening: {from: [-15, 21], to: [-12, 21], sill: 0.9, height: 1.1}
      - rect: {from: [9, 16], to: [14, 21]}
      - rect: {from: [15, 18], to: [19, 21]}
      - opening: {from: [11, 22], to: [12, 22], height: 2.1}
      - opening: {from: [15, 22], to: [18, 22], sill: 0.9, height: 1.1}
  - id: well
    y: 0.9
    at: [1, 7]
    cell: 0.4
    material: deep_water
    wall_material: rock
    wall_height: 0.9
    edits:
      - brush: {path: [[0, 0]], radius: 4, shape: circle}
connectors:
  - {from: {layer: inn, cell: [-1, -10]}, to: {layer: inn_upstairs, cell: [-7, -10]}, kind: stairs}
  - {from: {layer: keep, cell: [2, 9]}, to: {layer: keep_roof, cell: [2, 2]}, kind: stairs, width: 2}
buildings:
  - id: chandler
    at: [-28, 33]
    y: 1
    style: timber
    colors: {limewash: e9c98f, shutters: 8a3d30}
    storeys: 2
    windows: 1
    plan: |
      ##
      ##
      ##
  - id: tavern
    at: [-20, 33]
    y: 1
    style: timber
    windows: 1
    storeys: 2
    plan: |
      aabb
      aabb
      aa..
  - id: merchant
    at: [-6, 33]
    y: 1
    style: timber
    colors: {limewash: c9d6d8, tiles: 5f6b7a, shutters: 34527a}
    storeys: 3
    windows: 1
    plan: |
      ##
      ##
      ##
  - id: works
    at: [6.5, 33]
    y: 1
    style: steampunk
    windows: 0.9
    plan: |
      ####
      ####
      ####
    upper:
      - |
        ####
        ####
        ##..
      - |
        ##
        ##
        ##
    openings:
      - {square: [2, 2], side: south, kind: door}
  - id: bakery
    at: [21, 35.5]
    y: 1
    style: timber
    colors: {limewash: e8bfae, tiles: 94462f}
    roof: hipped
    storeys: 2
    windows: 1
    plan: |
      ###
      ###
  - id: weaver
    at: [31.5, 32]
    angle: 11
    ground: steps
    style: timber
    colors: {tiles: c9a455, shutters: 3f6f86}
    windows: 1
    plan: |
      ##..
      ####
      ####
    upper: ["##\n##\n##"]
  - id: net_shed
    at: [-14, 58]
    angle: 180
    ground: steps
    style: timber
    colors: {tiles: c9a455}
    roof: hipped
    plan: |
      ###
      ###
scatter:
  - {id: pines, model: pine, density: 0.05, min_distance: 2.6, scale: [0.6, 1.15], height: [3.5, 16], height_fade: 2, slope: [0, 38]}
  - id: oaks
    model: oak
    density: 0.014
    min_distance: 4.5
    scale: [0.8, 1.3]
    material: grass
    floor_clearance: 3
    exclude: [{circle: {at: [0, 12], radius: 24}}, {bounds: [-12, 42, 48, 56]}]
    avoid: [{scatter: pines, distance: 3}]
  - {id: bushes, model: bush, density: 0.015, scale: [0.6, 1.3], material: grass}
  - {id: boulders, model: rock, density: 0.012, scale: [0.4, 1.5], align: 1, slope: [18, 45]}
objects:
  - {id: spawn, at: [-6, 10]}
navigation: {start: spawn, ignore: [well]}
