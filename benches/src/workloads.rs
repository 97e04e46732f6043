use hf_grid::{Cell, CellRect, Layer};

/// A hash of three numbers, in `0..1`. It is separate from the libraries' so that inputs never move.
pub fn random(a: i32, b: i32, c: i32) -> f32 {
    let mut bits = 0u64;
    for part in [a, b, c] {
        bits = (bits ^ u64::from(part as u32)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ bits >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits ^= bits >> 32;
    }
    (bits >> 40) as f32 / (1 << 24) as f32
}

/// Smoothstep value noise in `0..1`, each octave at half the period and half the amplitude.
pub fn hills(cell: Cell, period: i32, octaves: i32) -> f32 {
    let (mut sum, mut total) = (0.0, 0.0);
    for octave in 0..octaves {
        let period = period >> octave;
        let [x, z] = cell.map(|c| c.div_euclid(period));
        let [u, v] = cell.map(|c| c.rem_euclid(period) as f32 / period as f32);
        let mix = |a: f32, b: f32, t: f32| a + (b - a) * t * t * (3.0 - 2.0 * t);
        let row = |z| mix(random(x, z, octave), random(x + 1, z, octave), u);
        let amplitude = 1.0 / (1 << octave) as f32;
        sum += amplitude * mix(row(z), row(z + 1), v);
        total += amplitude;
    }
    sum / total
}

/// A square layer, filled where 3-octave hills of period 64 exceed 0.5.
pub fn hills_layer(side: i32) -> Layer {
    let mut layer = Layer::new("hills");
    for cell in CellRect::new([0, 0], [side - 1; 2]).cells() {
        layer.fill(cell, hills(cell, 64, 3) > 0.5);
    }
    layer
}
