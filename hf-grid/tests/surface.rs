//! Queries against the triangles that a mesh would have.

use glam::DVec3;
use hf_grid::*;
use proptest::prelude::*;

const BOUNDS: [Cell; 2] = [[-4, -3], [5, 4]];

fn rough_ground(seed: u64) -> Heightfield {
    let grid = SampleGrid::new([1.0, -2.0], [2.0, 0.5]).unwrap();
    let mut ground = Heightfield::from_pattern(move |at| Seed::new(seed).at(at).unit() * 3.0)
        .with_grid(grid)
        .with_bounds(CellRect::new(BOUNDS[0], BOUNDS[1]));
    for quad in ground.bounds().cells().filter(|&at| Seed::new(!seed).at(at).unit() < 0.2) {
        ground.set_hole(quad, true);
    }
    ground
}

/// The nearest hit and its normal, from every triangle in turn.
fn slow_ray(ground: &Heightfield, origin: DVec3, direction: DVec3) -> Option<(DVec3, DVec3)> {
    let quads = CellRect::new(BOUNDS[0], BOUNDS[1].map(|c| c - 1)).cells();
    let triangles = quads.filter(|&quad| !ground.is_hole(quad)).flat_map(|[x, z]| {
        QUAD_TRIANGLES.map(|corners| {
            corners.map(|[i, j]| {
                let [px, pz] = ground.grid().position([x + i, z + j]);
                DVec3::new(px, ground.height([x + i, z + j]).into(), pz)
            })
        })
    });
    let hits = triangles.filter_map(|[a, b, c]| {
        let normal = (b - a).cross(c - a).normalize();
        let t = (a - origin).dot(normal) / direction.dot(normal);
        let at = origin + direction * t;
        let inside = [(a, b), (b, c), (c, a)]
            .iter()
            .all(|&(p, q)| (q - p).cross(at - p).dot(normal) > -1e-9);
        (t >= 0.0 && inside).then_some((t, at, normal))
    });
    hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at, normal)| (at, normal))
}

fn wide(v: [f32; 3]) -> DVec3 {
    v.map(f64::from).into()
}

proptest! {
    #[test]
    fn rays_and_points_agree_with_the_triangles(
        seed: u64, origin in [-15.0..15.0f32, -1.0..6.0f32, -6.0..3.0f32], aim in [-8.0..12.0f32, 0.0..3.0f32, -4.0..0.5f32],
    ) {
        let (ground, direction) = (rough_ground(seed), [0, 1, 2].map(|i| aim[i] - origin[i]));
        let slanted = (ground.cast_ray(origin, direction, 1e3)?, slow_ray(&ground, wide(origin), wide(direction)));
        let below = (ground.surface_at([aim[0], aim[2]]), slow_ray(&ground, wide([aim[0], 9.0, aim[2]]), -DVec3::Y));
        for (found, expected) in [slanted, below] {
            prop_assert_eq!(found.is_some(), expected.is_some());
            if let Some((found, (at, normal))) = found.zip(expected) {
                prop_assert!(wide(found.position).distance(at) < 1e-4 && wide(found.normal).distance(normal) < 1e-5);
            }
        }
    }

    #[test]
    fn rays_along_grid_lines_and_diagonals_hit(seed: u64, start in [-5..7, -4..6], step in [-1..2, -1..2]) {
        let mut ground = rough_ground(seed);
        if step[0] * step[1] != 0 {
            ground.bounds().cells().for_each(|quad| _ = ground.set_hole(quad, false));
        }
        let [x, z] = ground.grid().position(start).map(|v| v as f32);
        let (origin, direction) = ([x, 4.0, z], [step[0] as f32 * 2.0, -1.0, step[1] as f32 * 0.5]);
        let found = ground.cast_ray(origin, direction, f32::INFINITY)?.map(|hit| wide(hit.position));
        let expected = slow_ray(&ground, wide(origin), wide(direction)).map(|hit| hit.0);
        prop_assert_eq!(found.is_some(), expected.is_some());
        prop_assert!(found.zip(expected).is_none_or(|(a, b)| a.distance(b) < 1e-4));
    }
}

#[test]
fn rays_hit_flat_ground_even_from_a_thousand_kilometres_up() {
    let ground = Heightfield::flat(2.5).unwrap();
    let hit = ground.cast_ray([3.0, 1e6, 0.25], [0.0, -1.0, 0.0], f32::INFINITY).unwrap();
    assert_eq!(hit.map(|hit| hit.position), Some([3.0, 2.5, 0.25]));
    assert_eq!(hit, ground.surface_at([3.0, 0.25]));
    let slanted = |length| ground.cast_ray([0.0, 5.5, 0.0], [-4.0, -3.0, 0.0], length).unwrap();
    assert_eq!((slanted(4.9), slanted(5.1).unwrap().position), (None, [-4.0, 2.5, 0.0]));
}

#[test]
fn a_region_set_far_down_is_there_on_all_four_edges() {
    let samples = CellRect::new([0, 0], [64, 64]);
    let mut ground = Heightfield::default().with_bounds(samples);
    ground.write(samples, &[-400.0; 65 * 65]).unwrap();
    for point in [[0.0, 9.5], [64.0, 9.5], [9.5, 0.0], [9.5, 64.0], [64.0, 64.0]] {
        assert_eq!(ground.surface_at(point).map(|point| point.height()), Some(-400.0));
    }
}

#[test]
fn reading_outside_the_terrain_stores_nothing() {
    let ground = Heightfield::default().with_bounds(CellRect::new([0, 0], [9, 9]));
    for point in [[-0.1, 3.0], [1e30, 0.0], [f32::NAN, 0.0]] {
        assert_eq!(ground.surface_at(point), None);
    }
    assert_eq!(ground.cast_ray([50.0, 1.0, 0.0], [0.0, -1.0, 0.1], 99.0), Ok(None));
    assert!(ground.stored_areas().is_empty());
}

#[test]
fn broken_and_endless_rays_are_errors() {
    let ground = |_: Cell| 0.0;
    assert!(ground.cast_ray([0.0, 1.0, 0.0], [0.0; 3], 9.0).is_err());
    assert!(ground.cast_ray([0.0, 1.0, 0.0], [f32::NAN; 3], 9.0).is_err());
    assert!(ground.cast_ray([0.0, 1.0, 0.0], [1.0, 0.0, 0.0], f32::INFINITY).is_err());
}
