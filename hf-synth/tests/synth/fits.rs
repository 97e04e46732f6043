use glam::Vec3;
use hf_grid::Seed;
use hf_synth::{Collider, Fit, Material, Model};
use proptest::prelude::*;

fn model(name: &str, boxes: &[([f32; 3], [f32; 3])]) -> Model {
    let mut model = Model::default();
    model.name = name.to_owned();
    for &(centre, size) in boxes {
        let (points, triangles) = Collider::Box { centre, size }.to_triangles();
        let first = model.mesh.positions.len() as u32;
        model.mesh.indices.extend(triangles.as_flattened().iter().map(|index| first + index));
        model.mesh.positions.extend(points);
    }
    model.close_range(Material::new("wood", [99; 3]));
    model
}

#[test]
fn a_gate_stays_open_a_fence_is_one_hull_and_a_lamp_is_its_post() {
    let post = |x: f32, height: f32| ([x, height / 2.0, 0.0], [0.2, height, 0.2]);
    let gate =
        model("a.glb", &[post(-1.0, 2.4), post(1.0, 2.4), ([0.0, 2.5, 0.0], [2.2, 0.2, 0.2])]);
    assert!(matches!(gate.fitted_colliders(Fit::Auto)[..], [Collider::TriangleMesh { .. }]));
    let fence =
        model("b.glb", &[post(-1.0, 1.1), post(1.0, 1.1), ([0.0, 0.9, 0.0], [2.0, 0.1, 0.1])]);
    assert!(matches!(fence.fitted_colliders(Fit::Auto)[..], [Collider::Convex { .. }]));
    let lamp = model("c.glb", &[post(3.0, 4.0), ([3.0, 4.0, 0.0], [2.0, 0.5, 2.0])]);
    let fitted = lamp.fitted_colliders(Fit::Auto);
    assert!(
        matches!(fitted[..], [Collider::Capsule { centre: [3.0, _, 0.0], radius: 0.14..0.15, .. }]),
        "{fitted:?}"
    );
    assert_eq!(model("grass/wall.glb", &[post(0.0, 1.0)]).fitted_colliders(Fit::Auto).len(), 1);
    assert_eq!(model("props/tall_grass.glb", &[post(0.0, 1.0)]).fitted_colliders(Fit::Auto), []);
}

#[test]
fn a_fit_overrides_the_models_own_colliders_and_auto_keeps_them() {
    let (mut block, own) = (
        model("a", &[([0.0, 1.0, 0.0], [1.0, 2.0, 3.0])]),
        Collider::Sphere { centre: [0.0; 3], radius: 1.0 },
    );
    block.colliders.push(own.clone());
    assert_eq!(block.fitted_colliders(Fit::Auto), [own]);
    assert_eq!(block.fitted_colliders(Fit::None), []);
    assert_eq!(
        block.fitted_colliders(Fit::Box),
        [Collider::Box { centre: [0.0, 1.0, 0.0], size: [1.0, 2.0, 3.0] }]
    );
}

/// How far the furthest point is outside any face.
fn furthest_outside(collider: &Collider, points: &[[f32; 3]]) -> f32 {
    let (corners, faces) = collider.to_triangles();
    assert_eq!(faces.len(), 2 * corners.len() - 4, "it is closed");
    let planes = faces.iter().map(|face| face.map(|at| Vec3::from(corners[at as usize])));
    let outside = |[a, b, c]: [Vec3; 3]| {
        points.iter().map(move |&point| (b - a).cross(c - a).normalize().dot(Vec3::from(point) - a))
    };
    planes.flat_map(outside).fold(f32::MIN, f32::max)
}

#[test]
fn a_capsule_and_a_sphere_become_closed_convex_meshes() {
    let capsule = Collider::Capsule { centre: [1.0, 2.0, 3.0], radius: 0.5, height: 4.0 };
    for (round, top) in
        [(capsule, 4.0), (Collider::Sphere { centre: [1.0, 2.0, 3.0], radius: 0.5 }, 2.5)]
    {
        let (points, _) = round.to_triangles();
        assert!(furthest_outside(&round, &points) < 1e-5);
        assert_eq!(points.iter().map(|point| point[1]).fold(0.0, f32::max), top);
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(200))]

    #[test]
    fn a_hull_holds_its_points_even_if_they_are_flat_or_on_a_lattice(seed: u64, count in 1..40, axes in 0..4, steps in 1..30u8) {
        let roll = |at| (Seed::new(seed).at(at).unit() * f32::from(steps)).round() / f32::from(steps);
        let point = |n| [0, 1, 2].map(|axis| if axis < axes { roll([n, axis]) } else { 0.0 });
        let points: Vec<_> = (0..count).map(point).collect();
        prop_assert!(furthest_outside(&Collider::hull(&points).unwrap(), &points) < 0.01);
    }
}
