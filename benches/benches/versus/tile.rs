use fastnoise_lite::{FastNoiseLite, FractalType, NoiseType};
use hf_benches::{Outcome, Pebble, race, seven_layers, time};
use hf_forge::Map;

const SIDE: usize = 1024;

/// Ours goes from the recipe to lit RGBA, with height and roughness. The peer fills one field, with
/// its quickest kind of noise, into a buffer that it already has.
pub fn run() -> Outcome {
    let recipe = seven_layers();
    let ours = |recipe: &hf_forge::Recipe| recipe.render(&mut Pebble).unwrap().image(Map::Color);
    let whole = ours(&recipe);
    assert_eq!(whole.size(), [SIDE; 2]);
    for index in 0..7 {
        let mut fewer = recipe.clone();
        fewer.layer_stack.as_mut().unwrap().remove(index);
        assert!(ours(&fewer) != whole, "layer {index} does not show");
    }

    let (mut noise, mut field) = (FastNoiseLite::with_seed(1), vec![0.0; SIDE * SIDE]);
    noise.set_noise_type(Some(NoiseType::Value));
    noise.set_fractal_type(Some(FractalType::FBm));
    noise.set_fractal_octaves(Some(3));
    noise.set_frequency(Some(1.0 / 128.0));
    let mut theirs = || {
        for (i, value) in field.iter_mut().enumerate() {
            *value = noise.get_noise_2d((i % SIDE) as f32, (i / SIDE) as f32);
        }
        std::hint::black_box(&field).len()
    };
    race("tile", || time(|| ours(&recipe)), "fastnoise-lite", || time(&mut theirs))
}
