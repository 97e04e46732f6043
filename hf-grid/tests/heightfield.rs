//! Heightfields against a plain map of samples.

use std::collections::BTreeMap;

use hf_grid::*;
use proptest::collection::vec;
use proptest::prelude::*;

fn rect() -> impl Strategy<Value = CellRect> {
    ([-70..70, -70..70], [-70..70, -70..70]).prop_map(|(a, b)| CellRect::new(a, b))
}

fn slope([x, z]: Cell) -> f32 {
    (x + 1000 * z) as f32
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn reads_give_what_was_written_across_tiles(bounds in rect(), writes in vec(rect(), 0..4), window in rect()) {
        let (mut field, mut model) = (Heightfield::from_pattern(slope).with_bounds(bounds), BTreeMap::new());
        for (pass, area) in writes.iter().enumerate() {
            let heights: Vec<f32> = (0..area.area()).map(|i| i as f32 + pass as f32 / 4.0).collect();
            field.write(*area, &heights).unwrap();
            model.extend(area.cells().zip(heights));
        }
        let inside = window.cells().map(|sample| bounds.clamp_cell(sample));
        let expected: Vec<f32> = inside.map(|s| model.get(&s).copied().unwrap_or(slope(s))).collect();
        let mut heights = vec![-1.0; 7];
        field.read(window, &mut heights);
        prop_assert_eq!(&heights, &expected);
        prop_assert_eq!(window.cells().map(|s| field.height(s)).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_slice_repeats_its_edge(width in 1..9i32, depth in 1..9i32, window in rect()) {
        let bounds = CellRect::new([0, 0], [width - 1, depth - 1]);
        let samples: Vec<f32> = bounds.cells().map(slope).collect();
        let mut heights = Vec::new();
        HeightSlice::new(&samples, width as usize, SampleGrid::default()).unwrap().read(window, &mut heights);
        prop_assert_eq!(heights, window.cells().map(|s| slope(bounds.clamp_cell(s))).collect::<Vec<_>>());
    }
}

#[test]
fn a_bad_write_changes_nothing() {
    let mut field = Heightfield::default();
    let area = CellRect::new([63, 0], [64, 0]);
    assert!(field.write(area, &[1.0, f32::NAN]).is_err());
    assert!(field.write(area, &[1.0]).is_err());
    assert_eq!(field, Heightfield::default());
}

#[test]
fn an_edit_cannot_store_nan_in_place_or_through_a_copy() {
    let (mut field, area) = (Heightfield::default(), CellRect::new([1, 1], [1, 2]));
    for sign in [1.0, -1.0] {
        let mut spoil = |heights: &mut [f32], stride: usize| {
            (heights[0], heights[stride]) = (f32::NAN, sign * f32::INFINITY);
            true
        };
        field.edit(area, &mut Vec::new(), &mut spoil).unwrap();
        assert_eq!([1, 2].map(|z| field.height([1, z])), [0.0, sign * WORLD_LIMIT]);
    }
}
