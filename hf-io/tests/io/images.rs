use hf_io::{exr, png};
use proptest::collection::vec;
use proptest::prelude::*;

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn heights_survive_png_and_exr(width in 1..20usize, rows in 1..20usize, levels in vec(any::<u16>(), 400)) {
        let levels = &levels[..width * rows];
        let image = png::decode_heightmap(&png::encode_gray16(width, levels).unwrap()).unwrap();
        prop_assert_eq!(image.size(), [width, rows]);
        prop_assert!(image.values().iter().copied().eq(levels.iter().map(|&level| f32::from(level))));
        let metres: Vec<f32> = levels.iter().map(|&level| f32::from(level) / 7.0 - 400.0).collect();
        let image = exr::decode(&exr::encode(width, &metres).unwrap()).unwrap();
        prop_assert_eq!((image.size(), image.values()), ([width, rows], &metres[..]));
    }
}

#[test]
fn an_exr_is_compressed_only_if_that_pays() {
    let rough = |sample: u64| hf_grid::Seed::new(sample).unit() * 100.0;
    let island = |sample: u64| if sample / 256 < 128 { rough(sample) } else { -5.0 };
    let share_of_raw = |height: &dyn Fn(u64) -> f32| {
        let heights: Vec<_> = (0..256 * 256).map(height).collect();
        let file = exr::encode(256, &heights).unwrap();
        assert_eq!(exr::decode(&file).unwrap().values(), heights);
        file.len() as f32 / size_of_val(&heights[..]) as f32
    };
    assert!((1.0..1.03).contains(&share_of_raw(&rough)));
    assert!(share_of_raw(&island) < 0.55);
}

#[test]
fn every_truncation_is_refused() {
    let file = png::encode_gray16(3, &[1, 2, 3, 4, 5, 6]).unwrap();
    for length in 0..file.len() {
        let error = png::decode_heightmap(&file[..length]).unwrap_err();
        assert_eq!(error.to_string(), format!("byte {length}: the PNG is cut short"));
    }
    let file = exr::encode(3, &[1.0; 6]).unwrap();
    (0..file.len()).for_each(|length| assert!(exr::decode(&file[..length]).is_err()));
}

#[test]
fn a_huge_png_is_refused_by_its_header() {
    let mut file = Vec::new();
    drop(::png::Encoder::new(&mut file, 100_000, 100_000).write_header());
    assert!(
        png::decode_heightmap(&file)
            .unwrap_err()
            .to_string()
            .contains("100000 by 100000 pixels are past the limit")
    );
}

#[test]
fn transparency_is_a_masks_weight_and_a_plans_paper() {
    let file = png::encode_rgba(3, &[[0, 0, 0, 255], [0, 0, 0, 0], [255, 255, 255, 51]]).unwrap();
    assert_eq!(png::decode_mask(&file).unwrap().values(), [255.0, 0.0, 51.0]);
    assert_eq!(png::decode_plan(&file).unwrap().values(), [0.0, 255.0, 255.0]);
    let opaque = png::encode_rgba(2, &[[9, 9, 9, 255], [200, 200, 200, 255]]).unwrap();
    assert_eq!(png::decode_mask(&opaque).unwrap().values(), [9.0, 200.0]);
}
