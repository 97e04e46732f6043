//! Criterion suite for hf-forge.

use criterion::Criterion;
use hf_benches::{Pebble, seven_layers};
use hf_forge::recipe::{Corner, Preset, Snap};
use hf_forge::{Color, Map, Recipe};

fn main() {
    let mut c = Criterion::default().configure_from_args();
    let mut bench = |name: &str, recipe: &Recipe| {
        c.bench_function(&format!("forge/{name}"), |b| {
            b.iter(|| recipe.render(&mut Pebble).unwrap())
        });
    };
    let (all, mut one) = (seven_layers(), seven_layers());
    bench("seven layers at 1024", &all);
    one.layer_stack = Some(Vec::new());
    bench("fill and light at 1024", &one);
    for layer in all.layer_stack.iter().flatten() {
        one.layer_stack = Some(vec![layer.clone()]);
        bench(&format!("{} at 1024", layer.pattern.name()), &one);
    }

    let mut grass = Recipe::from(Preset::Grass);
    bench("grass at 256", &grass);
    let (mut snapped, mut snap) = (grass.clone(), Snap::default());
    snap.colors = Some((0..32u8).map(|i| Color::from([i % 4 * 60, i * 8, i % 3 * 50])).collect());
    snap.dither = true;
    snapped.snap = Some(snap);
    bench("grass at 256, dithered to 32 colours", &snapped);
    let mut corner = Corner::default();
    corner.tiles = 47;
    (grass.size, grass.corner) = (Some(128), Some(corner));
    bench("47 transitions at 128", &grass);

    let texture = all.render(&mut Pebble).unwrap();
    c.bench_function("forge/normal map at 1024", |b| b.iter(|| texture.image(Map::Normal)));
    c.final_summary();
}
