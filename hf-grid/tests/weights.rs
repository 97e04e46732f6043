//! Material weights against real-valued mixes.

use hf_grid::*;
use proptest::collection::vec;
use proptest::prelude::*;

const BASE: u8 = 2;

fn bounds() -> CellRect {
    CellRect::new([-6, -6], [6, 6])
}

/// What a change should make of one weight, before rounding.
fn exact(before: &MaterialWeights, tool: u8, material: u8, amount: f32, at: Cell, id: u8) -> f32 {
    let weight = |at, id| f32::from(before.weight(at, id));
    let (own, old) = (weight(at, material), weight(at, id));
    let around = CellRect::from(at).grown(1).cells().map(|at| weight(bounds().clamp_cell(at), id));
    let new = (own + (if tool == 0 { 255.0 } else { 0.0 } - own) * amount).round_ties_even();
    match tool {
        2 => old + (around.sum::<f32>() / 9.0 - old) * amount,
        _ if own == 255.0 && material == BASE => old,
        _ if id == material => new,
        _ if own == 255.0 => f32::from(id == BASE) * (255.0 - new),
        _ => old * (255.0 - new) / (255.0 - own),
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn changes_round_the_exact_mix_and_undo_exactly(
        changes in vec((0..3u8, 0..6u8, [-6..7, -6..7], [-6..7, -6..7], any::<u64>()), 1..14),
    ) {
        let (mut weights, mut history) = (MaterialWeights::new(BASE), History::new());
        for (tool, material, a, b, seed) in changes {
            let (samples, before) = (CellRect::new(a, b), weights.clone());
            let amount = |at| f32::from(samples.contains(at)) * (Seed::new(seed).at(at).unit() * 24.0 - 4.0).round().clamp(0.0, 16.0) / 16.0;
            let amounts: Vec<f32> = samples.cells().map(amount).collect();
            let changed = history.record(&mut weights, |weights| match tool {
                0 => weights.paint(samples, material, &amounts),
                1 => weights.erase(samples, material, &amounts),
                _ => weights.smooth(samples, bounds(), &amounts),
            })?;
            prop_assert_eq!(changed, weights != before);
            for at in bounds().cells() {
                prop_assert_eq!(weights.mix(at).map(|(_, weight)| u32::from(weight)).sum::<u32>(), 255);
                for id in 0..6 {
                    let error = f32::from(weights.weight(at, id)) - exact(&before, tool, material, amount(at), at, id);
                    prop_assert!(error.abs() <= 1.001);
                }
            }
        }

        let area = bounds().area() as usize;
        let [mut rgba, mut ids, mut strongest] = [(); 3].map(|()| vec![[7; 4]; area]);
        weights.export_rgba(bounds(), &[5, BASE, 0], &mut rgba)?;
        weights.export_strongest(bounds(), &mut ids, &mut strongest)?;
        for (i, at) in bounds().cells().enumerate() {
            prop_assert_eq!(rgba[i], [5, BASE, 0, 99].map(|id| weights.weight(at, id)));
            let mut mix: Vec<_> = weights.mix(at).collect();
            mix.sort_by_key(|&(_, weight)| 255 - weight);
            prop_assert!(mix.iter().zip(ids[i]).all(|(entry, id)| entry.0 == id));
            prop_assert_eq!(strongest[i].iter().map(|&weight| u32::from(weight)).sum::<u32>(), 255);
            prop_assert_eq!(weights.material_at(SampleGrid::default(), at.map(|c| c as f32)), mix[0].0);
        }
        while history.undo(&mut weights) {}
        prop_assert_eq!(weights, MaterialWeights::new(BASE));
    }
}

#[test]
fn ground_that_is_all_base_again_takes_no_memory() {
    let mut weights = MaterialWeights::new(BASE);
    weights.paint([70, 0].into(), 255, &[1.0]).unwrap();
    assert_eq!((weights.materials(), weights.stored_areas().len()), (vec![BASE, 255], 1));
    assert_eq!(weights.share_at(SampleGrid::default(), [70.25, 0.0], 255), 0.75);
    assert!(weights.erase([70, 0].into(), 255, &[f32::NAN]).is_err());
    weights.erase([70, 0].into(), 255, &[1.0]).unwrap();
    assert!(weights.stored_areas().is_empty());
}
