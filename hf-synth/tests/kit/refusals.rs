use hf_grid::Seed;
use hf_synth::{Design, Lod, Side, StoreyPlan, WallKind};

use crate::support::{design, faults, kit, kit_of};

#[test]
fn a_style_that_does_not_fit_names_the_part_and_the_numbers() {
    let studs = "{name: stud, row: a, across: bays, u: [-0.1, 0.1], w: [0, 0.1], shape: i_beam, until: far}";
    let cases = [
        (
            "openings: {door: {width: 2.9, height: 3}}",
            "openings.door: it reaches 1.45 m from the middle of the wall, and the corner starts at 1.35 m",
        ),
        (
            "openings: {door: {width: 1, height: 3}}",
            "openings.door.width: a width of 1 m could wedge a player; the least is 2.4 m",
        ),
        (
            "walls: {ground_height: 3}",
            "openings.door: its top is at 3.75 m, and the ceiling at 2.85 m",
        ),
        (
            "openings: {windows: {width: 1.2, sill: 1, height: 1, at: [0, 0.5]}}",
            "openings.windows.at: windows at 0 and 0.5 m must go from left to right, at least 1.25 m apart",
        ),
        ("stairs: {riser: 0.25}", "stairs.riser: it must be from 0.1 to 0.2 m, got 0.25"),
        ("stairs: {tread: 0.2}", "stairs.tread: it must be from 0.25 to 0.5 m, got 0.2"),
        (
            "walls: {ground_height: 7}",
            "stairs: 35 risers need flights of 4.25 m and a landing of 0.90 m, which is 5.15 m in all, but two squares have room for only 4.46 m",
        ),
        (
            "{walls: {upper_height: 2.6}, openings: {upper_door: {width: 2.4, height: 2.4}}}",
            "stairs: a storey of 2.60 m leaves 2.08 m of headroom, and the least is 2.1 m",
        ),
        (
            "{palette: {brick: {color: a04030}}, surfaces: {core: brik}}",
            "surfaces.core: the palette has no row \"brik\"; the nearest is `brick`",
        ),
        (
            "palette: {a: {color: red}}",
            "palette.a.color: expected six hexadecimal digits, got \"red\"",
        ),
        (
            "parts: [{name: sill, row: a, w: [0.1, 0]}]",
            "parts[0].w: \"sill\": w must rise by 0.005 m or more, got [0.1, 0]",
        ),
        (
            &format!("{{palette: {{a: {{color: a04030}}}}, walls: {{bays: 6}}, parts: [{studs}]}}"),
            "parts: the piece wall_plain: 124 triangles at the far level are past the budget of 60; the part \"stud\" adds the most, 104",
        ),
    ];
    for (yaml, message) in cases {
        assert_eq!(kit_of(yaml).map(drop).map_err(|error| error.to_string()), Err(message.into()));
    }
}

#[test]
fn a_newer_style_is_refused_as_such() {
    let error = serde_saphyr::from_str::<hf_synth::Style>("{version: 2, domes: 1}").unwrap_err();
    assert!(error.to_string().contains("version 2, which is newer"), "{error}");
    assert!(kit_of("version:\nwalls:\nparts:").is_ok());
}

#[test]
fn a_design_that_does_not_fit_names_the_part_and_the_numbers() {
    let l = || design(&["##/#."]);
    let cases = [
        (
            l().with_opening(0, [0, 1], Side::East, WallKind::Door),
            "openings[0]: no door fits the east wall of square [0, 1] on storey 0: it ends in an inner corner",
        ),
        (
            l().with_opening(0, [0, 0], Side::East, WallKind::Door),
            "openings[0]: storey 0 has no wall between squares [0, 0] and [1, 0]",
        ),
        (
            l().with_opening(3, [i32::MAX; 2], Side::East, WallKind::Door),
            "openings[0]: there is no storey 3; the top one is 0",
        ),
        (
            design(&["###", "##."]).with_opening(1, [1, 0], Side::East, WallKind::Window),
            "openings[0]: no window fits the east wall of square [1, 0] on storey 1: a roof covers it",
        ),
        (
            design(&["##", "##"]).with_stairs(0, [0, 0], Side::South),
            "stairs[0]: no stairs fit square [0, 0] of storey 0 from the south: they need two squares, and storey 0 lacks [0, 1]",
        ),
        (l().with_stairs(usize::MAX, [i32::MIN; 2], Side::West), "stairs[0]: no stairs fit"),
        (
            design(&["#", "#"]),
            "plan: square [0, 0] of storey 1 cannot be reached: stairs need two squares in a row",
        ),
        (
            design(&[&vec!["#".repeat(64); 64].join("/")]),
            "plan: 4096 squares in all are past the limit of 2048",
        ),
    ];
    for (design, message) in cases {
        let error = kit("greybox").build(&design).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    let on = |design: Design, ground: fn([f32; 2]) -> f32| {
        kit("greybox").build_on(&design, ground).unwrap_err().to_string()
    };
    assert!(on(l(), |_| f32::NAN).ends_with("is NaN"));
    assert!(on(l(), |[x, _]| if x < 0.0 { -90.0 } else { 0.0 }).contains("90.2 m under the floor"));
    let downhill = l().with_opening(0, [0, 1], Side::South, WallKind::Door);
    assert!(
        on(downhill, |[_, z]| -0.5 * z)
            .ends_with("4.40 m under the floor, and 8 steps go down 1.80 m")
    );

    let plan = |text: &str| StoreyPlan::parse(text).unwrap_err().to_string();
    assert!(plan("##\n#\t#").starts_with("plan: row 2, column 2 has '\\t'"));
    assert!(plan("...").contains("no squares") && plan(&"#".repeat(65)).contains("64 by 64"));
    assert_eq!(l().with_storeys(usize::MAX).unwrap_err().place, "storeys");
}

/// Whatever a style's numbers, it is refused or it builds a clean house.
#[test]
fn random_styles_build_cleanly() {
    let mut built = 0;
    for seed in
        (0..std::env::var("PROPTEST_CASES").map_or(16, |n| n.parse().unwrap())).map(Seed::new)
    {
        let mut draws = 0..;
        let mut draw = || seed.mix(draws.next().unwrap()).unit();
        let mut between =
            |low: f32, high: f32| ((low + (high - low) * draw()) * 100.0).round() / 100.0;
        let mut yaml = format!(
            "palette: {{a: {{color: a04030}}}}\nwalls: {{thickness: {}, lining: {}, ground_height: {}, slab: {}}}\nroof: {{pitch: {}, overhang: {}, thickness: {}}}\nparts:\n",
            between(0.1, 0.3),
            between(0.0, 0.05),
            between(4.2, 5.0),
            between(0.05, 0.4),
            between(10.0, 60.0),
            between(0.05, 1.0),
            between(0.05, 0.5),
        );
        for _ in 0..3 {
            let mut pick =
                |names: &[&'static str]| names[between(0.0, names.len() as f32 - 0.01) as usize];
            let keys = format!(
                "on: [{}, {}], face: {}, across: {}, up: {}, shape: {}",
                pick(&["ground", "upper"]),
                pick(&["gable", "course", "parapet", "footing"]),
                pick(&["outside", "outside", "inside"]),
                pick(&["whole", "centre", "sides", "bays"]),
                pick(&["whole", "bottom", "centre", "top"]),
                pick(&["box", "i_beam", "pipe", "rising"]),
            );
            let [u, v, w] = [(); 3].map(|()| [between(-0.3, 0.0), between(0.02, 0.3)]);
            yaml += &format!("- {{name: p, row: a, {keys}, u: {u:?}, v: {v:?}, w: {w:?}}}\n");
        }
        if let Ok(house) = kit_of(&yaml).and_then(|kit| kit.build(&design(&["aab/aa.", "##/##"]))) {
            assert_eq!(faults(&house.mesh(Lod::Near)), [""; 0], "{yaml}");
            built += 1;
        }
    }
    assert!(built >= 8, "{built}");
}
