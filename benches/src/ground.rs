use hf_grid::{CellRect, Heightfield};

/// Bounded, stored ground of 3-octave hills with a period of 64, from 0 to `height` metres.
pub fn hills_ground(side: i32, height: f32) -> Heightfield {
    let samples = CellRect::new([0, 0], [side - 1; 2]);
    let heights: Vec<f32> = samples.cells().map(|at| crate::hills(at, 64, 3) * height).collect();
    let mut ground = Heightfield::default().with_bounds(samples);
    ground.write(samples, &heights).unwrap();
    ground
}
