# Two storeys with rooms, doors, windows, a stairwell, a balcony and a ceiling.
version: 1
materials:
  planks: {texture: textures/planks.forge.yaml, size: 2}
  tiles: {texture: textures/flagstones.forge.yaml}
  brick: {texture: textures/brick.forge.yaml, size: 2}
  plaster: {texture: textures/plaster.forge.yaml}
  stairs: {texture: textures/planks.forge.yaml, size: 2, color: e8d0c0}
floors:
  - id: ground
    material: planks
    wall_material: brick
    edits:
      - rect: {from: [0, 0], to: [13, 8]}
      - rect: {id: kitchen, from: [9, 0], to: [13, 4], material: tiles}
      - rect: {id: wing, from: [0, 9], to: [5, 13]}
      # Walls and openings run between grid corners. The far side of cell 8 is line 9.
      - wall: {from: [9, 0], to: [9, 5]}
      - wall: {from: [9, 5], to: [14, 5]}
      - wall: {from: [0, 9], to: [6, 9]}
      - opening: {from: [9, 2], to: [9, 3], height: 2.1}
      - opening: {from: [2, 9], to: [4, 9], height: 2.2}
      - opening: {id: front_door, from: [8, 9], to: [10, 9], height: 2.3}
      - opening: {from: [11, 9], to: [13, 9], sill: 0.9, height: 1.3}
      - opening: {from: [14, 1], to: [14, 4], sill: 0.9, height: 1.3}
      - opening: {from: [14, 6], to: [14, 8], sill: 0.9, height: 1.3}
      - opening: {from: [1, 14], to: [5, 14], sill: 0.9, height: 1.3}
      - opening: {from: [6, 11], to: [6, 13], sill: 0.9, height: 1.3}
  - id: upstairs
    y: 3
    material: planks
    wall_material: plaster
    ceiling: true
    edits:
      - rect: {from: [0, 0], to: [8, 8]}
      - wall: {from: [0, 4], to: [9, 4]}
      - wall: {from: [5, 4], to: [5, 9]}
      - opening: {from: [2, 4], to: [3, 4], height: 2.1}
      - opening: {from: [7, 4], to: [8, 4], height: 2.1}
      - opening: {id: balcony_door, from: [2, 9], to: [4, 9], height: 2.2}
      - opening: {from: [6, 9], to: [8, 9], sill: 0.9, height: 1.2}
      - opening: {from: [9, 1], to: [9, 3], sill: 0.9, height: 1.2}
      - opening: {from: [9, 6], to: [9, 8], sill: 0.9, height: 1.2}
  - id: balcony
    y: 3
    material: road
    wall_material: plaster
    wall_height: 1.1
    edits:
      - rect: {from: [0, 9], to: [5, 13]}
      - opening: {from: [0, 9], to: [6, 9]}   # no wall against the house
connectors:
  - {id: stairs, from: {layer: ground, cell: [7, 0]}, to: {layer: upstairs, cell: [1, 0]}, kind: stairs, width: 2}
objects:
  - {id: spawn, at: [9, 8], layer: ground}
navigation: {start: spawn}
