use hf_grid::{CellRect, Heightfield};
use hf_io::heightmap::{Engine, Heights, Setting};

fn unreal(size: [i32; 2]) -> [Vec<f64>; 3] {
    let ground =
        Heightfield::default().with_bounds(CellRect::new([0, 0], size.map(|side| side - 1)));
    let settings =
        Engine::Unreal.settings(&Engine::Unreal.fit(&Heights::of(&ground).unwrap()).unwrap());
    ["resolution", "section_size_quads", "components"].map(|name| {
        match settings.iter().find(|field| field.0 == name) {
            Some((_, Setting::Numbers(numbers))) => numbers.clone(),
            other => panic!("{name}: {other:?}"),
        }
    })
}

#[test]
fn unreal_gets_sections_of_127_past_its_sizes_for_63() {
    assert_eq!(unreal([2, 505]), [[127.0, 505.0], [63.0; 2], [1.0, 4.0]]);
    assert_eq!(unreal([5000, 2]), [[5081.0, 255.0], [127.0; 2], [20.0, 1.0]]);
}
