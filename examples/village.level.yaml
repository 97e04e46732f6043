version: 1
terrain:
  bounds: [-32, -32, 32, 32]
floors:
  - {id: yard, edits: [{rect: {from: [0, 0], to: [11, 7]}}]}
  - {id: loft, y: 3, ceiling: true, edits: [{rect: {from: [0, 0], to: [5, 7]}}]}
connectors:
  - {from: {layer: yard, cell: [11, 6]}, to: {layer: loft, cell: [5, 6]}, kind: stairs, width: 1}
