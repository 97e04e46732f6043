use hf_grid::Seed;

/// Rough ground with a pond, a hall of two storeys, a house, trees and boulders.
pub fn level(seed: u64) -> String {
    let mut count = 0;
    let mut roll = |least: f32, most: f32| {
        count += 1;
        least + (most - least) * Seed::new(seed).at([count, 0]).unit()
    };
    let (amplitude, wavelength, spacing) =
        (roll(0.5, 4.0), roll(9.0, 25.0), [0.5, 1.0][seed as usize % 2]);
    let (angle, cell, turn) = (roll(-40.0, 40.0), roll(0.9, 1.3), roll(-30.0, 30.0));
    let (floor, door, kind) =
        (roll(-0.1, 0.15), roll(0.0, 6.0) as u8, ["stairs", "ramp"][seed as usize / 2 % 2]);
    let (loft, style) = (floor + 3.0, ["timber", "steampunk", "greybox"][seed as usize % 3]);
    let (door_end, sea) = (door + 1, roll(-2.0, -0.5));
    format!(
        "
terrain:
  bounds: [-24, -20, 24, 20]
  spacing: {spacing}
  sea_level: {sea}
  edits:
    - noise: {{amplitude: {amplitude}, wavelength: {wavelength}, seed: {seed}}}
    - circle: {{at: [0, 0], radius: 13, height: 0, skirt: 6, mode: set}}
floors:
  - id: hall
    y: {floor}
    angle: {angle}
    cell: {cell}
    edits:
      - rect: {{from: [0, -3], to: [7, 3]}}
      - wall: {{from: [0, 0], to: [8, 0]}}
      - opening: {{from: [{door}, 0], to: [{door_end}, 0], height: 2.1}}
      - opening: {{from: [0, 1], to: [0, 2], height: 2.1}}
  - id: loft
    y: {loft}
    angle: {angle}
    cell: {cell}
    edits: [{{rect: {{from: [0, -3], to: [7, 3]}}}}]
connectors:
  - {{from: {{layer: hall, cell: [1, -3]}}, to: {{layer: loft, cell: [7, -3]}}, kind: {kind}}}
buildings:
  - {{at: [-14, -8], angle: {turn}, style: {style}, storeys: 2, plan: \"ab\\naa\"}}
objects:
  - {{id: spawn, at: [-2, 2]}}
scatter:
  - {{model: oak, density: 0.04, seed: {seed}, scale: [0.7, 1.4], exclude: [{{circle: {{at: [-2, 2], radius: 2}}}}]}}
  - {{model: rock, density: 0.05, seed: {seed}, scale: [0.3, 1.8], align: 1, exclude: [{{circle: {{at: [-2, 2], radius: 3}}}}]}}
navigation: {{start: spawn}}
"
    )
}
