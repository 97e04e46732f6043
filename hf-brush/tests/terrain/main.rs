//! The tools that work on terrain.

mod erosion;
mod finding;
mod land;
mod paint;
mod rules;
mod scatter;
mod sculpt;

use hf_brush::*;
use hf_grid::*;
use proptest::prelude::*;

fn square(reach: i32) -> CellRect {
    CellRect::new([-reach; 2], [reach; 2])
}

fn heights(ground: &impl HeightSource, samples: CellRect) -> Vec<f32> {
    samples.cells().map(|sample| ground.height(sample)).collect()
}

fn cone(height: f32, slope: f32) -> Heightfield {
    Heightfield::from_pattern(move |[x, z]| {
        (height - slope * ((x * x + z * z) as f32).sqrt()).max(0.0)
    })
}

fn rough(seed: u64) -> Heightfield {
    Heightfield::from_pattern(move |at| Seed::new(seed).at(at).unit() * 4.0)
}

fn click(at: [f32; 2]) -> [Stamp; 1] {
    [Stamp::new(at).unwrap()]
}

fn brushes() -> impl Strategy<Value = Brush> {
    let curves = [Curve::Smooth, Curve::Linear, Curve::Spherical, Curve::Tip, Curve::Gaussian];
    let falloff = prop_oneof![Just(0.0), 0.0..=1.0f32];
    (0.5..40.0f32, 0.0..=1.0f32, falloff, prop::sample::select(curves.to_vec()), 0..4).prop_map(
        |(radius, strength, falloff, curve, kind)| {
            let brush = Brush::new(radius).unwrap().with_curve(curve).with_spacing(1.0).unwrap();
            let brush = brush.with_strength(strength).unwrap().with_falloff(falloff).unwrap();
            let brush = brush.with_rotation(Rotation::Random(Seed::new(1)));
            match kind {
                0 => brush,
                1 => brush.with_shape(BrushShape::Square),
                2 => brush.with_mask(|[u, v]: [f32; 2]| u * v),
                _ => brush.with_pattern(|[u, _]: [f32; 2]| u, 7.3).unwrap(),
            }
        },
    )
}

#[test]
fn a_soft_edge_has_one_shape_in_sculpting_painting_and_scatter() {
    let brush = Brush::new(100.0).unwrap().with_strength(0.3).unwrap().with_falloff(0.8).unwrap();
    let (flat, stamp) = (Heightfield::default(), click([0.0, 0.0]));
    let area = Area::stroke(&brush, &stamp);
    let (mut ground, mut materials) = (flat.clone(), MaterialWeights::new(0));
    Sculpt::raise(1.0).unwrap().apply(&mut ground, area).unwrap();
    Paint::material(1).apply(&mut materials, &flat, area).unwrap();
    let plants = Scatter::new(Seed::new(1), 20.0).unwrap().place(&flat, area, ()).unwrap();

    let ring = |x: f32, z: f32| ((x * x + z * z).sqrt() / 10.0) as usize;
    let (mut expected, mut found) = ([0.0; 15], [0.0; 15]);
    for at in square(101).cells() {
        let [x, z] = at.map(|c| c as f32);
        let weight = brush.weight(&stamp[0], [x, z]);
        assert_eq!(ground.height(at), weight);
        assert_eq!(f32::from(materials.weight(at, 1)), (weight * 255.0).round_ties_even());
        expected[ring(x, z)] += weight * 20.0;
    }
    plants.iter().for_each(|plant| found[ring(plant.position()[0], plant.position()[2])] += 1.0);
    for (found, expected) in found.into_iter().zip(expected) {
        assert!((found - expected).abs() <= 4.0 * f32::sqrt(expected), "{found} for {expected}");
    }
}

#[test]
fn outlines_weigh_what_is_inside_them() {
    let (ground, corners) = (Heightfield::default(), [[-0.5, -0.5], [4.0, -0.5], [-0.5, 4.0]]);
    let total = |area: Result<Area, InvalidValue>| {
        let mut weights = vec![9.0; square(9).area() as usize];
        area.unwrap().weights(&ground, square(9), &mut weights).unwrap();
        weights.iter().sum::<f32>()
    };
    assert_eq!(total(Area::rect([2.0, 1.0], [0.0, 0.0])), 6.0);
    assert_eq!(total(Area::circle([1.0, 1.0], 2.0)), 9.0);
    assert_eq!(total(Area::polygon(&corners)), 10.0);
    assert_eq!(total(Area::masked([0.0, 0.0], [4.0, 1.0], &|[u, _]: [f32; 2]| u)), 5.0);
    assert_eq!(total(Area::everywhere().within([0.0, 0.0], [2.0, 3.0])), 6.0);
    assert_eq!(total(Ok(Area::stroke(&Brush::default(), &[]))), 0.0);
}

#[test]
fn work_past_the_limits_is_refused_with_nothing_changed() {
    let (mut ground, mut materials) = (Heightfield::default(), MaterialWeights::new(0));
    let (brush, stamps) = (Brush::new(4000.0).unwrap(), [click([0.0, 0.0])[0]; 100]);
    let on_rock = Filter::default().with_material(1);
    let areas = [
        Area::everywhere(),
        Area::stroke(&brush, &stamps),
        Area::rect([-1e7, 0.0], [1e7, 1.0]).unwrap(),
    ];
    for area in areas {
        assert!(Sculpt::smooth().apply(&mut ground, area).is_err());
        assert!(Paint::material(1).apply(&mut materials, &ground, area).is_err());
        assert!(Thermal::default().apply(&mut ground, area, ()).is_err());
        assert!(Hydraulic::default().apply(&mut ground, area, ()).is_err());
        assert!(Scatter::new(Seed::new(1), 9.0).unwrap().place(&ground, area, ()).is_err());
    }
    assert!(
        Sculpt::holes(true)
            .apply(&mut ground, Area::rect([-1e7, 0.2], [1e7, 0.8]).unwrap())
            .is_err()
    );
    let spot = Area::circle([0.0, 0.0], 3.0).unwrap().with_filter(on_rock);
    assert_eq!(Sculpt::smooth().apply(&mut ground, spot), Err(BrushError::NoMaterials));
    assert_eq!((ground, materials), (Heightfield::default(), MaterialWeights::new(0)));
}
