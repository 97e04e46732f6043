use hf_benches::{EditedLevel, Outcome, race, time};
use hf_level::NoFiles;

/// Strokes among the first tenth of the list. The time is their mean.
const STROKES: u32 = 12;

pub fn run() -> Outcome {
    let [mut large, mut small] = [4, 1].map(EditedLevel::new);
    for level in [&mut large, &mut small] {
        assert!(!level.move_stroke(0, 5.0).meshes.is_empty());
        let fresh = level.document.level().build(&mut NoFiles).unwrap().nodes();
        assert!(fresh.iter().all(|node| level.live.node(&node.name) == Some(node)));
    }
    let turn = |mut level: EditedLevel| {
        let mut shift = 0.0;
        move || {
            shift = 3.0 - shift;
            time(|| (0..STROKES).for_each(|n| _ = level.move_stroke(n.into(), shift))) / STROKES
        }
    };
    race("edit", turn(large), "our 1,024² level", turn(small))
}
