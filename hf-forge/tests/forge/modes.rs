use std::ops::ControlFlow;

use hf_forge::{Map, Recipe, Resolver};
use serde_json::json;

use crate::support::*;

#[test]
fn every_mode_takes_the_stack() {
    for mode in [
        json!({"mode": "base"}),
        json!({"from_existing": {"image": "slope"}}),
        json!({"motif": {"brush": {"decal": "disc"}}}),
        json!({"mode": "road"}),
        json!({"mode": "corner"}),
        json!({"mode": "wall"}),
        json!({"mode": "roof"}),
    ] {
        let stacked =
            |layers| color(&with(mode.clone(), json!({"size": 24, "layer_stack": layers})));
        assert_ne!(stacked(json!([])), stacked(json!([layer("speckle", 5)])), "{mode}");
    }
}

#[test]
fn an_image_is_healed_only_if_it_has_a_seam() {
    let existing = |section| color(&json!({"from_existing": section, "light": 0, "shadow": 0}));
    let [slope, bricks] = ["slope", "bricks"].map(|name| Drawn.image(name).unwrap());
    assert_eq!(color(&json!({"from_existing": {"image": "bricks"}})), *bricks);
    assert_eq!(existing(json!({"image": "slope", "heal": 0})), *slope);
    let healed = existing(json!({"image": "slope"}));
    assert!(has_seam(&slope) && !has_seam(&healed));
    assert_eq!(healed.pixels()[25 * 60 + 35], slope.pixels()[25 * 60 + 35]);
    assert!(!has_seam(&color(&json!({"from_existing": {"image": "slope"}, "size": 37}))));
}

#[test]
fn a_decal_is_stamped_whole_and_the_right_way_round_even_across_the_wrap() {
    let (flag, mut wrapped) = (Drawn.image("flag").unwrap(), 0);
    for seed in 0..12 {
        let brush = json!({"decal": "flag", "density": 0.01});
        let image = color(
            &json!({"size": 13, "seed": seed, "style": "pixel", "light": 0, "shadow": 0, "transparent": true, "motif": {"brush": brush}}),
        );
        let first = image.pixels().iter().position(|&pixel| pixel == flag.pixels()[0]).unwrap();
        let copy = crate::support::image(6, 4, |x, y| {
            image.pixels()[(first / 13 + y) % 13 * 13 + (first + x) % 13]
        });
        assert_eq!(copy, *flag);
        assert_eq!(image.pixels().iter().filter(|pixel| pixel[3] > 0).count(), 24);
        wrapped += usize::from(first % 13 > 7 || first / 13 > 9);
    }
    assert!(wrapped > 0);
}

#[test]
fn a_motif_moves_in_a_loop_over_ground_that_stays() {
    for animation in ["sway", "bob", "twinkle"] {
        let brush = json!({"decal": "disc", "density": 0.2});
        let texture = render(
            &json!({"size": 64, "variants": 2, "motif": {"brush": brush, "frames": 4, "fps": 6, "animation": animation}}),
        );
        assert_eq!((texture.grid(), texture.fps()), ([4, 2], Some(6.0)));
        let frames: Vec<_> = texture.tiles().iter().map(|tile| tile.image(Map::Color)).collect();
        for (frame, tile) in texture.tiles()[4..].iter().enumerate() {
            assert_eq!((tile.variant(), tile.frame()), (1, frame as u32));
            let pairs = frames[frame].pixels().iter().zip(frames[(frame + 1) % 4].pixels());
            assert!((20..2000).contains(&pairs.filter(|(a, b)| a != b).count()), "{animation}");
            assert!(
                (0..4).all(|side| edge(&frames[frame], side) == edge(&frames[frame + 4], side))
            );
        }
    }
}

#[test]
fn a_strip_gives_each_frame_its_own_picture() {
    let motif =
        json!({"brush": {"decal": "strip", "density": 0.01}, "frames": 3, "animation": "strip"});
    let texture = render(
        &json!({"size": 8, "style": "pixel", "light": 0, "shadow": 0, "transparent": true, "motif": motif}),
    );
    let red = |tile: &hf_forge::Tile| {
        tile.image(Map::Color).pixels().iter().find(|pixel| pixel[3] > 0).unwrap()[0]
    };
    let reds: Vec<_> = texture.tiles().iter().map(red).collect();
    assert!(
        [[0, 100, 200], [100, 200, 0], [200, 0, 100]].iter().any(|order| *order == *reds),
        "{reds:?}"
    );
}

#[test]
fn progress_rises_to_one_and_can_cancel() {
    let recipe: Recipe =
        serde_json::from_value(json!({"mode": "road", "size": 16, "variants": 2})).unwrap();
    let mut seen = Vec::new();
    let watch = |done| {
        seen.push(done);
        ControlFlow::Continue(())
    };
    assert!(recipe.render_watched(&mut Drawn, watch).is_ok());
    assert_eq!(seen, [0.25, 0.5, 0.75, 1.0]);
    assert!(recipe.render_watched(&mut Drawn, |_| ControlFlow::Break(())).is_err());
}

#[test]
fn details_as_layers_draw_the_same_under_any_palette_and_stay_below_a_motif() {
    let reds = json!({"palette": {"colors": ["400000", "ff8080"]}});
    for preset in hf_forge::recipe::Preset::ALL {
        let motif = json!({"brush": {"decal": "disc"}, "on_top": true});
        let plain = json!({"preset": preset, "size": 24, "layers": {"hue_mul": 2}, "motif": motif});
        let recipe: Recipe = serde_json::from_value(plain.clone()).unwrap();
        let (_, details) = recipe.palette_and_details(&mut Drawn).unwrap();
        let stacked = with(plain.clone(), json!({"layer_stack": details}));
        assert_eq!(color(&stacked), color(&plain), "{preset:?}");
        // Stones take some of their brightness from the palette, once.
        if details.iter().all(|layer| layer.palette.is_none()) {
            let [stacked, plain] = [stacked, plain].map(|keys| with(keys, reds.clone()));
            assert_eq!(color(&stacked), color(&plain), "{preset:?}");
        }
    }
}
