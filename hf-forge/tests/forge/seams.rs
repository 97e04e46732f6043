use hf_forge::recipe::Preset;
use hf_forge::{Map, SetKind};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

fn styles() -> impl Strategy<Value = &'static str> {
    prop::sample::select(&["smooth", "pixel"][..])
}

fn sets() -> impl Strategy<Value = Value> {
    prop::sample::select(vec![
        json!({"mode": "road", "preset": "trail"}),
        json!({"road": {"width": 0.7}, "edge": {"wobble": 1, "ragged": 1, "softness": 1}}),
        json!({"mode": "corner", "edge": {"rim": "ffffff"}, "ground": {"preset": "deep_water"}}),
        json!({"corner": {"tiles": 47}}),
        json!({"corner": {"tiles": 47}, "transparent": true}),
        json!({"wall": {"tiles": 16, "width": 0.3}}),
        json!({"roof": {"tiles": 16, "pattern": "slate"}}),
    ])
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn every_pattern_steps_across_the_wrap_as_it_does_inside(size in 24..140u32, count in 1..10u32, seed: u32, style in styles()) {
        for kind in TYPES {
            let texture = render(&json!({"size": size, "seed": seed, "style": style, "light": 0, "shadow": 0, "layer_stack": [layer(kind, count)]}));
            for map in MAPS {
                prop_assert!(!has_seam(&texture.image(map)), "{kind} {map:?}");
            }
        }
    }

    #[test]
    fn presets_and_roofs_have_no_seam_when_lit(size in 24..100u32, seed: u32, rows in 2..8u32) {
        let presets = Preset::ALL.iter().map(|preset| json!({"preset": preset}));
        let roofs = ["shingle", "tile", "slate", "thatch"].map(|kind| json!({"roof": {"pattern": kind, "rows": rows}}));
        for recipe in presets.chain(roofs) {
            prop_assert!(!has_seam(&color(&with(recipe.clone(), json!({"size": size, "seed": seed})))), "{recipe}");
        }
    }

    #[test]
    fn variants_share_their_edges_and_differ_inside(size in 40..100u32, seed: u32, style in styles()) {
        for kind in TYPES {
            let recipe = json!({"size": size, "seed": seed, "style": style, "layer_stack": [layer(kind, 6)]});
            let (lone, three) = (render(&recipe), render(&with(recipe, json!({"variants": 3}))));
            prop_assert!(three.tiles()[0] == lone.tiles()[0]);
            for (map, variant) in MAPS.into_iter().flat_map(|map| [(map, 1), (map, 2)]) {
                let [first, other] = [0, variant].map(|index| three.tiles()[index].image(map));
                prop_assert!((0..4).all(|side| edge(&first, side) == edge(&other, side)), "{kind} {map:?}");
                prop_assert!(first != other, "{kind} {map:?}");
            }
        }
    }

    /// Every tile's edge is that of a tile which can lie beside itself, and those have no seam.
    #[test]
    fn tiles_that_may_be_neighbours_match(set in sets(), size in 24..70u32, seed: u32, style in styles()) {
        let texture = render(&with(set, json!({"size": size, "seed": seed, "style": style, "variants": 2})));
        for map in [Map::Color, Map::Normal] {
            let tiles: Vec<_> = texture.tiles().iter().map(|tile| (tile.wang().unwrap(), tile.image(map))).collect();
            for side in 0..4 {
                let along = |wang: &[bool; 8], side: usize| [7, 0, 1].map(|i| wang[(2 * side + i) % 8]);
                let facing = |wang| { let [a, b, c] = along(wang, (side + 2) % 4); [c, b, a] };
                for (wang, image) in &tiles {
                    let repeats = tiles.iter().find(|(other, _)| along(other, side) == along(wang, side) && facing(other) == along(wang, side));
                    let (_, repeats) = repeats.unwrap();
                    prop_assert!(edge(image, side) == edge(repeats, side), "{wang:?}, side {side}, {map:?}");
                    let steps = steps(repeats, 1 - side % 2);
                    let (wrap, inside) = steps.split_last().unwrap();
                    prop_assert!(inside.iter().any(|inside| *wrap <= 1.6 * inside + 2.0));
                }
            }
        }
    }
}

#[test]
fn the_check_for_seams_fails_on_a_cropped_field() {
    for kind in TYPES {
        let whole = color(
            &json!({"size": 400, "light": 0, "shadow": 0, "layer_stack": [with(layer(kind, 5), json!({"params": match kind {
                // A joint that runs the tile's whole way is a greater step than any cut.
                "course_grid" => json!({"pattern": "cobble", "rows": 5, "wobble": 1}),
                _ => pattern(kind, 5)["params"].clone(),
            }}))]}),
        );
        let cropped = image(290, 290, |x, y| whole.pixels()[(y + 30) * 400 + x + 30]);
        assert!(!has_seam(&whole) && has_seam(&cropped), "{kind}");
    }
}

#[test]
fn a_set_shows_its_upper_terrain_where_its_wang_data_says() {
    let flat = |color: &str| json!({"palette": {"colors": [color, color]}, "layer_stack": []});
    let both = with(
        flat("ff0000"),
        json!({"size": 40, "light": 0, "shadow": 0, "ground": flat("0000ff")}),
    );
    let places = [[20, 0], [39, 0], [39, 20], [39, 39], [20, 39], [0, 39], [0, 20], [0, 0]];
    for (set, kind, count) in [
        (json!({"mode": "road"}), SetKind::Edge, 16),
        (json!({"mode": "corner"}), SetKind::Corner, 16),
        (json!({"corner": {"tiles": 47}}), SetKind::Mixed, 48),
    ] {
        let texture = render(&with(both.clone(), set));
        let images: std::collections::HashSet<_> =
            texture.tiles().iter().map(|tile| tile.image(Map::Color)).collect();
        assert_eq!(
            (texture.set_kind(), texture.tiles().len(), images.len()),
            (Some(kind), count, count)
        );
        let (atlas, columns) = (texture.image(Map::Color), texture.grid()[0]);
        for (index, tile) in texture.tiles().iter().enumerate() {
            for (i, [x, y]) in places
                .into_iter()
                .enumerate()
                .filter(|(i, _)| kind != SetKind::Corner || i % 2 == 1)
            {
                let pixel = atlas.pixels()
                    [(index / columns * 40 + y) * columns * 40 + index % columns * 40 + x];
                assert_eq!(
                    pixel,
                    if tile.wang().unwrap()[i] { [255, 0, 0, 255] } else { [0, 0, 255, 255] }
                );
            }
        }
        // The preview's tiles fit: neither terrain is cut off at a tile's border.
        let preview = texture.tiled(Map::Color, 4).unwrap();
        for steps in [0, 1].map(|axis| steps(&preview, axis)) {
            assert!(steps.iter().skip(39).step_by(40).all(|&step| step < 15.0), "{kind:?}");
        }
    }
}
