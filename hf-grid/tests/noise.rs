//! Noise and point patterns.

use std::f64::consts::TAU;

use hf_grid::*;
use proptest::prelude::*;

fn noise() -> impl Strategy<Value = Noise> {
    let kinds = prop::sample::select(&[NoiseKind::Value, NoiseKind::Gradient, NoiseKind::Cellular]);
    let warp = prop_oneof![Just(0.0), 1.0..9.0f32];
    (any::<u64>(), kinds, 0.4..90.0f32, 1..5u32, any::<bool>(), warp).prop_map(
        |(seed, kind, wavelength, octaves, ridged, warp)| {
            let noise = Noise::new(seed, wavelength).unwrap().with_kind(kind);
            noise.with_ridges(ridged).with_octaves(octaves).unwrap().with_warp(warp).unwrap()
        },
    )
}

fn points(seed: u64, min: [f64; 2], max: [f64; 2]) -> Vec<[f64; 2]> {
    let mut points = Vec::new();
    PoissonDisc::new(seed, 1.0).unwrap().points(min, max, &mut points).unwrap();
    let mut places: Vec<_> = points.iter().map(|point| point.position).collect();
    places.sort_by(|a, b| a.partial_cmp(b).unwrap());
    places
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn a_filled_grid_equals_single_points(
        noise in noise(), period in proptest::option::of([3.0..99.0f32, 3.0..99.0f32]),
        a in [-70..70, -70..70], b in [-70..70, -70..70],
    ) {
        let noise = period.map_or(noise, |period| noise.with_period(period).unwrap());
        let (grid, samples) = (SampleGrid::new([30_000.0, -2.0], [0.5, 2.0])?, CellRect::new(a, b));
        let mut values = vec![9.0; samples.area() as usize];
        noise.fill(grid, samples, &mut values)?;
        for (sample, value) in samples.cells().zip(values) {
            prop_assert_eq!(value.to_bits(), noise.at(grid.position(sample).map(|v| v as f32)).to_bits());
            prop_assert!(value.abs() <= 1.0);
        }
    }

    #[test]
    fn periodic_noise_repeats_with_no_seam_at_any_size(noise in noise(), size in [9..200, 9..200], along in 0..200) {
        let ([width, depth], along) = (size.map(|side| side as f32), along as f32);
        let noise = noise.with_wavelength([20.0, 30.0])?.with_period([width, depth])?;
        prop_assert_eq!(noise.at([along, 1.0]), noise.at([along - width, 1.0 + 3.0 * depth]));
        prop_assert!((noise.at([-1e-3, along]) - noise.at([1e-3, along])).abs() < 0.01);
        prop_assert!((noise.at([along, -1e-3]) - noise.at([along, 1e-3])).abs() < 0.01);
    }

    #[test]
    fn points_do_not_depend_on_the_area_asked_for(seed: u64, cut in [-60.0..70.0, -20.0..20.0]) {
        let inside = |p: &[f64; 2]| p[0] >= cut[0] && p[1] < cut[1];
        let whole: Vec<_> = points(seed, [-60.0, -20.0], [70.0, 20.0]).into_iter().filter(inside).collect();
        prop_assert_eq!(points(seed, [cut[0], -20.0], [70.0, cut[1]]), whole);
    }
}

#[test]
fn every_kind_of_noise_is_continuous_and_uses_its_range() {
    for kind in [NoiseKind::Value, NoiseKind::Gradient, NoiseKind::Cellular] {
        let noise = Noise::new(Seed::new(1), 1.0).unwrap().with_kind(kind).with_octaves(1).unwrap();
        let line: Vec<f32> =
            (0..20_000).map(|i| noise.at([i as f32 * 0.01, i as f32 * 0.007])).collect();
        assert!(line.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.05), "{kind:?}");
        assert!(line.iter().any(|&v| v > 0.5) && line.iter().any(|&v| v < -0.5), "{kind:?}");
        assert_eq!(noise.at([f32::NAN, 0.0]), 0.0);
        assert!(noise.at([f32::MAX, f32::MIN]).abs() <= 1.0);
    }
}

#[test]
fn points_keep_their_distance_at_the_stated_packing() {
    let points = points(5, [-200.0; 2], [200.0; 2]);
    let packing = points.len() as f32 / (400.0 * 400.0);
    assert!((packing / PoissonDisc::PACKING - 1.0).abs() < 0.004, "{packing}");
    for (index, a) in points.iter().enumerate() {
        let mut later = points[index + 1..].iter().take_while(|b| b[0] - a[0] < 1.0);
        assert!(later.all(|b| libm::hypot(a[0] - b[0], a[1] - b[1]) >= 1.0));
    }
}

/// A lattice or a repeated tile would give peaks near the number of points. Without them the power
/// at a frequency is spread exponentially, with a mean of at most about 2.
#[test]
fn the_spectrum_of_points_has_no_peaks() {
    let power = |points: &[[f64; 2]], [u, v]: [f64; 2]| {
        let waves = points.iter().map(|[x, z]| libm::sincos(TAU * (u * x + v * z)));
        let (sin, cos) = waves.fold((0.0, 0.0), |sum, wave| (sum.0 + wave.0, sum.1 + wave.1));
        (sin * sin + cos * cos) / points.len() as f64
    };
    let (many, cell) = (points(2, [0.0; 2], [400.0; 2]), 0.5f64.sqrt() * 1.000_001);
    for harmonic in [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [2.0, 0.0], [0.5, 0.0], [0.5, 0.5]] {
        assert!(power(&many, harmonic.map(|h| h / cell)) < 20.0, "{harmonic:?}");
    }
    let strip = points(2, [0.0; 2], [400.0, 8.0]);
    assert!((1..1200).all(|step| power(&strip, [f64::from(step) / 400.0, 0.0]) < 25.0));
}

#[test]
fn a_vast_or_broken_area_is_refused() {
    let mut pattern = PoissonDisc::new(Seed::new(1), 1.0).unwrap();
    for max in [[1e6, 1e6], [f64::NAN, 1.0], [1e8, 1.0], [1e300, 1.0]] {
        assert!(pattern.points([0.0; 2], max, &mut Vec::new()).is_err());
    }
}
