use hf_forge::Map;
use hf_forge::recipe::Preset;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

proptest! {
    #![proptest_config(ProptestConfig::with_cases(12))]

    #[test]
    fn a_layer_that_does_not_show_changes_nothing(
        size in 8..80u32,
        seed: u32,
        blend in prop::sample::select(&["normal", "multiply", "screen", "overlay", "add"][..]),
        transparent: bool,
    ) {
        let stacked = |extra: &[Value]| {
            let layers = [&[layer("voronoi_cells", 3)], extra, &[layer("speckle", 3)]].concat();
            render(&json!({"size": size, "seed": seed, "transparent": transparent, "layer_stack": layers}))
        };
        let (without, nowhere) = (stacked(&[]), json!({"type": "clouds", "params": {"coverage": 0}}));
        let clear = json!({"type": "pixel_brush", "params": {"decal": "clear"}});
        prop_assert!(stacked(&[clear]) == without);
        for kind in TYPES {
            let shown = with(layer(kind, 4), json!({"blend_mode": blend, "seed": 7}));
            prop_assert!(stacked(std::slice::from_ref(&shown)) != without, "{kind}");
            for hidden in [json!({"enabled": false}), json!({"opacity": 0}), json!({"mask": nowhere})] {
                prop_assert!(stacked(&[with(shown.clone(), hidden)]) == without, "{kind}");
            }
        }
    }
}

fn flat(color: &str) -> Value {
    json!({"colors": [color, color]})
}

fn unlit(layers: Value) -> Value {
    json!({"size": 48, "light": 0, "shadow": 0, "palette": flat("33cc80"), "layer_stack": layers})
}

fn wash(color: &str) -> Value {
    json!({"type": "clouds", "params": {"coverage": 1}, "palette": flat(color)})
}

#[test]
fn blend_modes_have_their_usual_values() {
    for (mode, opacity, wanted) in [
        ("normal", 1.0, [102, 102, 255]),
        ("normal", 0.25, [64, 178, 160]),
        ("multiply", 1.0, [20, 82, 128]),
        ("screen", 1.0, [133, 224, 255]),
        ("overlay", 1.0, [41, 194, 255]),
        ("add", 1.0, [153, 255, 255]),
    ] {
        let image = color(&unlit(json!([with(
            wash("6666ff"),
            json!({"blend_mode": mode, "opacity": opacity})
        )])));
        let is_near = |pixel: &[u8; 4]| {
            pixel.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= u8::from(opacity < 1.0))
        };
        assert!(image.pixels().iter().all(is_near), "{mode}: {:?}", image.pixels()[0]);
    }
}

#[test]
fn any_pattern_masks_a_layer_to_where_it_would_paint() {
    for kind in TYPES {
        let seeded = with(pattern(kind, 4), json!({"seed": 5}));
        let [painted, masked, inverse] = [
            with(seeded.clone(), json!({"palette": flat("ffffff")})),
            with(wash("ffffff"), json!({"mask": seeded})),
            with(wash("ffffff"), json!({"mask": with(seeded.clone(), json!({"invert": true}))})),
        ]
        .map(|layer| color(&with(unlit(json!([layer])), json!({"transparent": true}))));
        let alphas =
            |image: &hf_forge::Image| Vec::from_iter(image.pixels().iter().map(|pixel| pixel[3]));
        assert_eq!(alphas(&painted), alphas(&masked), "{kind}");
        assert!(
            alphas(&masked).iter().zip(alphas(&inverse)).all(|(&a, b)| a.abs_diff(255 - b) <= 1)
        );
        assert!(
            alphas(&masked).iter().any(|&a| a < 100) && alphas(&masked).iter().any(|&a| a > 150)
        );
    }
}

#[test]
fn below_and_above_go_by_the_height_so_far() {
    let stones =
        json!({"type": "voronoi_cells", "height": 0.5, "params": {"gap": 0.08, "cells": 3}});
    let heights = render(&unlit(json!([stones]))).heights();
    for key in ["below", "above"] {
        let image = color(&unlit(json!([stones, with(wash("ff0000"), json!({key: 0.6}))])));
        let clear_cases =
            image.pixels().iter().zip(&heights).filter(|(_, height)| height.abs_diff(39321) > 2700);
        let painted: Vec<_> =
            clear_cases.map(|(pixel, &height)| (pixel[0] == 255, height < 39321)).collect();
        assert!(painted.iter().all(|&(is_red, is_low)| is_red == (is_low == (key == "below"))));
        assert!(painted.iter().any(|case| case.0) && painted.iter().any(|case| !case.0));
    }
}

#[test]
fn knobs_change_the_details_and_a_stack_replaces_them() {
    let knobs = [
        json!({"density_mul": 2}),
        json!({"hue_mul": 3}),
        json!({"val_mul": 0}),
        json!({"stones": false}),
        json!({"stone_density": 3}),
        json!({"veins": true}),
    ];
    let (dirt, stacked) = (
        json!({"preset": "dirt", "size": 64}),
        json!({"preset": "dirt", "size": 64, "layer_stack": []}),
    );
    assert_ne!(color(&dirt), color(&stacked));
    for knob in knobs.map(|knob| json!({"layers": knob})) {
        assert_ne!(color(&with(dirt.clone(), knob.clone())), color(&dirt), "{knob}");
        assert_eq!(color(&with(stacked.clone(), knob.clone())), color(&stacked), "{knob}");
    }
    assert_eq!(
        color(&with(dirt, json!({"layers": {"density_mul": 0, "stones": false}}))),
        color(&stacked)
    );
}

#[test]
fn water_ripples_and_glints_with_a_stack_or_without() {
    for stack in [json!(null), json!([layer("speckle", 2)])] {
        let water = |knobs| {
            color(
                &json!({"preset": "deep_water", "size": 64, "layer_stack": stack, "layers": knobs}),
            )
        };
        assert_ne!(water(json!({})), water(json!({"ripple_scale": 0})));
        assert_ne!(water(json!({})), water(json!({"specular_density": 0})));
    }
}

#[test]
fn every_knob_at_its_ends_renders_every_preset() {
    let least = json!({"density_mul": 0, "hue_mul": 0, "val_mul": 0, "stone_density": 0, "vein_amount": 0, "ripple_scale": 1e-30, "specular_density": 0});
    let most = json!({"density_mul": 4, "hue_mul": 4, "val_mul": 4, "stones": true, "stone_density": 10, "veins": true, "vein_amount": 10, "ripple_scale": 4, "specular_density": 10});
    for preset in Preset::ALL {
        for (knobs, size, style) in [
            (&least, 8, "pixel"),
            (&most, 9, "smooth"),
            (&most, 33, "pixel"),
            (&most, 180, "smooth"),
        ] {
            let image =
                color(&json!({"preset": preset, "size": size, "style": style, "layers": knobs}));
            assert!(
                image.size() == [size; 2] && image.pixels().iter().all(|pixel| pixel[3] == 255)
            );
        }
    }
}

#[test]
fn normals_face_away_from_what_is_higher_with_green_up() {
    let texture = render(&unlit(
        json!([{"type": "speckle", "height": 0.5, "params": {"count": 5, "size": 0.3, "size_jitter": 0}}]),
    ));
    let (heights, normals, mut steep) = (texture.heights(), texture.image(Map::Normal), 0);
    for (index, &[red, green, blue, _]) in normals.pixels().iter().enumerate() {
        let height = |dx: usize, dy: usize| {
            f32::from(heights[(index / 48 + dy) % 48 * 48 + (index + dx) % 48]) / 65535.0 * 0.05
        };
        let [right, up] =
            [height(1, 0) - height(47, 0), height(0, 47) - height(0, 1)].map(|rise| rise * 24.0);
        let length = (right * right + up * up + 1.0).sqrt();
        for (byte, wanted) in [(red, -right), (green, -up), (blue, 1.0)] {
            assert!((f32::from(byte) / 127.5 - 1.0 - wanted / length).abs() < 0.006);
        }
        steep += usize::from(up.abs() > 0.2);
    }
    assert!(steep > 20);
}

#[test]
fn pixel_art_has_only_the_palettes_shades() {
    let layers = TYPES
        .map(|kind| pattern(kind, 3))
        .into_iter()
        .filter(|layer| layer["type"] != "pixel_brush" && layer["type"] != "branching_cracks");
    let image = color(
        &json!({"style": "pixel", "size": 40, "shades": 3, "light": 0, "shadow": 0, "palette": {"colors": ["000000", "ffffff"]}, "layer_stack": Vec::from_iter(layers)}),
    );
    let shades: std::collections::BTreeSet<_> =
        image.pixels().iter().map(|pixel| pixel[0]).collect();
    assert_eq!(Vec::from_iter(shades), [0, 128, 255]);
}

#[test]
fn each_pattern_keeps_its_bytes() {
    let checksum = |kind| {
        let textures = ["smooth", "pixel"].map(|style| {
            render(&json!({"size": 77, "seed": 1, "style": style, "layer_stack": [layer(kind, 5)]}))
        });
        let images = textures.iter().flat_map(|texture| MAPS.map(|map| texture.image(map)));
        let pixels = images.flat_map(|image| image.pixels().to_vec());
        let hash = pixels.fold(hf_grid::Seed::default(), |seed, pixel| {
            seed.mix(u32::from_le_bytes(pixel).into())
        });
        format!("{kind} {:016x}\n", hash.bits())
    };
    let found = TYPES.map(checksum).concat();
    assert!(found.lines().eq(include_str!("patterns.golden").lines()), "they are now:\n{found}");
}

#[cfg(feature = "parallel")]
#[test]
fn the_bytes_are_the_same_at_any_thread_count() {
    let recipe = json!({"size": 150, "mode": "road", "layer_stack": TYPES.map(|kind| layer(kind, 3)), "snap": {"colors": ["000000", "80c040", "ffffff"], "dither": true}});
    let [one, three] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| render(&recipe))
    });
    assert!(one == three);
}

#[test]
fn kept_details_lie_under_the_stack() {
    let grass = hf_forge::Recipe::from(Preset::Grass).size(Some(32));
    let (_, details) = grass.palette_and_details(&mut hf_forge::NoFiles).unwrap();
    let base = json!({"preset": "grass", "size": 32});
    let mut spelled_out = serde_json::to_value(details).unwrap();
    spelled_out.as_array_mut().unwrap().push(layer("speckle", 9));

    let own = with(base.clone(), json!({"layer_stack": [layer("speckle", 9)]}));
    let kept = color(&with(own.clone(), json!({"keep_details": true})));
    assert!(kept == color(&with(base, json!({"layer_stack": spelled_out}))));
    assert!(kept != color(&own));
}
