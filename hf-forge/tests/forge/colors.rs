use hf_forge::{Color, Palette, Stop};
use proptest::prelude::*;
use serde_json::json;

use crate::support::*;

proptest! {
    #[test]
    fn a_palette_passes_through_its_colours_exactly(rgbs in prop::collection::vec(any::<[u8; 3]>(), 2..=6)) {
        let colors: Vec<_> = rgbs.into_iter().map(Color::from).collect();
        let palette = Palette::from_colors(&colors).unwrap();
        prop_assert_eq!(Palette::new(palette.stops()), Ok(palette.clone()));
        prop_assert_eq!(Vec::from_iter(palette.stops().iter().map(|stop| palette.at(stop.t))), colors);
    }
}

#[test]
fn hue_goes_the_short_way_and_a_grey_has_none() {
    let middle =
        |from, to| Palette::new(&[Stop::new(0.2, from), Stop::new(0.8, to)]).unwrap().at(0.5).rgb();
    assert_eq!(middle([300.0, 1.0, 1.0], [60.0, 1.0, 1.0]), [255, 0, 0]);
    assert_eq!(middle([60.0, 1.0, 1.0], [300.0, 1.0, 1.0]), [255, 0, 0]);
    assert_eq!(middle([60.0, 1.0, 1.0], [180.0, 1.0, 1.0]), [0, 255, 0]);
    assert_eq!(middle([0.0, 0.0, 1.0], [240.0, 0.8, 1.0]), [153, 153, 255]);
}

#[test]
fn a_palette_from_a_picture_runs_from_dark_to_light_and_skips_what_is_clear() {
    let bands = [[200, 220, 90, 255], [255, 0, 255, 0], [20, 40, 30, 255], [90, 120, 50, 255]];
    let palette = Palette::from_image(&image(4, 9, |x, _| bands[x]), 3).unwrap();
    assert_eq!(
        [0.0, 0.5, 1.0].map(|t| palette.at(t).rgb()),
        [[20, 40, 30], [90, 120, 50], [200, 220, 90]]
    );
    assert!(Palette::from_image(&image(2, 2, |_, _| bands[1]), 3).is_err());
}

#[test]
fn dithering_keeps_the_mean_and_repeats_at_odd_sizes() {
    for size in [32, 37, 50] {
        let grey = json!({"size": size, "light": 0, "shadow": 0, "layer_stack": [], "palette": {"colors": ["606060", "606060"]}});
        let snapped = |dither| {
            color(&with(
                grey.clone(),
                json!({"snap": {"colors": ["000000", "ffffff"], "dither": dither}}),
            ))
        };
        assert!(snapped(false).pixels().iter().all(|&pixel| pixel == [0, 0, 0, 255]));
        let dithered = snapped(true);
        assert!(
            dithered
                .pixels()
                .iter()
                .all(|pixel| matches!(pixel, [0, 0, 0, 255] | [255, 255, 255, 255]))
        );
        let mean = dithered.pixels().iter().map(|pixel| f32::from(pixel[0])).sum::<f32>()
            / (size * size) as f32;
        assert!((mean - 96.0).abs() < 8.0, "{mean}");
        for steps in [0, 1].map(|axis| steps(&dithered, axis)) {
            assert!(steps[..size - 1].iter().any(|inside| (inside - steps[size - 1]).abs() < 0.01));
        }
    }
}
