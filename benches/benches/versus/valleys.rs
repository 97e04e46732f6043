use std::time::Duration;

use hf_benches::{Outcome, hills, python, race, time_on_copy};
use hf_brush::{Drainage, Lattice, StreamPower};
use hf_grid::CellRect;

const SIDE: usize = 1025;
const STEPS: u32 = 20;
const RATE: f32 = 0.02;
const EXPONENT: f32 = 0.45;

pub fn run() -> Outcome {
    let samples = CellRect::new([0, 0], [SIDE as i32 - 1; 2]);
    let before: Vec<f32> = samples.cells().map(|sample| hills(sample, 256, 6) * 200.0).collect();
    let mut drainage = Drainage::new(Lattice::new([SIDE; 2], [1.0; 2]).unwrap());
    let mut law = StreamPower::new(RATE, EXPONENT).unwrap();
    let mut ours = |heights: &mut Vec<f32>| {
        for _ in 0..STEPS {
            drainage.route(heights).unwrap();
            law.erode(&drainage, heights, None).unwrap();
        }
    };
    let arguments = [SIDE as f32, STEPS as f32, RATE, EXPONENT].map(|value| value.to_string());
    let theirs = || python("stream_power.py", &arguments, &before);

    // A stream that takes another way at a tie cuts elsewhere, so they cannot agree everywhere.
    let mut after = before.clone();
    ours(&mut after);
    let gap =
        |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| f64::from(a - b).abs()).sum::<f64>();
    let share = gap(&after, &theirs()[1..]) / gap(&after, &before);
    assert!(share < 0.05, "the results differ by {share} of what was eroded");
    let their_time = || Duration::from_secs_f32(theirs()[0]);
    race("valleys", || time_on_copy(&before, &mut ours), "fastscapelib 0.3.0", their_time)
}
