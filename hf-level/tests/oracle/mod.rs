//! Compares the evaluator with a loop that runs every edit on the whole terrain, in order. It is a
//! part of the library's unit tests, since it uses the same checks and steps.

#[path = "../level/files.rs"]
mod files;
#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "../level/mirror.rs"]
mod mirror;
mod plain_build;
#[path = "../level/random.rs"]
mod random;

use hf_grid::Seed;
use proptest::prelude::*;

use crate::{Document, ProblemKind, Scene};
use files::{OneImage, cases};
use mirror::Mirror;
use plain_build::plain_build;
use random::Dice;

fn idle_edits(scene: &Scene) -> Vec<&str> {
    let idle =
        scene.warnings.iter().filter(|one| one.kind == ProblemKind::NoEffect && one.file.is_none());
    idle.map(|one| one.place.as_str()).filter(|place| place.starts_with("terrain")).collect()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(cases(16)))]

    #[test]
    fn a_build_equals_the_plain_loop(seed: u64) {
        let mut dice = Dice(Seed::new(seed), 0);
        let mut document = Document::new(serde_json::from_value(dice.level()).unwrap()).unwrap();
        for _ in 0..dice.below(12) {
            _ = document.apply(dice.change(&document));
        }
        if dice.below(4) == 0 {
            _ = document.apply(document.collapse_terrain(3, &mut OneImage).unwrap());
        }
        let built = document.level().build(&mut OneImage).unwrap();
        let plain = plain_build(document.level(), &mut OneImage).unwrap();
        prop_assert_eq!(idle_edits(&built), idle_edits(&plain));

        let [ours, theirs] = [&built, &plain].map(|scene| scene.terrain.as_ref().unwrap());
        let [our_maps, their_maps] = [ours, theirs].map(|terrain| {
            terrain.runoff.as_ref().map(|runoff| (runoff.samples, &runoff.flow, &runoff.deposit))
        });
        prop_assert!(our_maps == their_maps);
        prop_assert_eq!(ours.earthworks.len(), theirs.earthworks.len());
        for (ours, theirs) in ours.earthworks.iter().zip(&theirs.earthworks) {
            let is_close = |a: f64, b: f64| (a - b).abs() <= 1e-3 + 1e-5 * b;
            let (a, b) = (ours.volume, theirs.volume);
            prop_assert!(ours.place == theirs.place && is_close(a.cut, b.cut) && is_close(a.fill, b.fill));
        }
        prop_assert_eq!(Mirror::of(built).difference(&Mirror::of(plain)), "");
    }
}
