//! Levels of detail and adaptive meshes.

use std::collections::BTreeSet;

use hf_grid::*;
use hf_synth::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::sheet::Sheet;

const SPACING: [f32; 2] = [2.0, 0.5];

/// Hills, with a cliff through them, or in terraces so that many errors tie.
fn ground(seed: u64, bounds: CellRect, holes: &[CellRect]) -> Heightfield {
    let noise = Noise::new(Seed::new(seed), 30.0).unwrap();
    let height = move |[x, z]: Cell| match noise.at([x as f32, z as f32]) * 20.0 {
        hill if seed.is_multiple_of(3) => hill.round(),
        hill if seed % 3 == 1 && 2 * x > 3 * z => hill + 1000.0,
        hill => hill,
    };
    let grid = SampleGrid::new([8.0, -4.0], SPACING).unwrap();
    let mut field = Heightfield::from_pattern(height).with_grid(grid).with_bounds(bounds);
    holes.iter().flat_map(CellRect::cells).for_each(|quad| _ = field.set_hole(quad, true));
    field
}

fn any_ground() -> impl Strategy<Value = Heightfield> {
    let rect = |most: i32| {
        ([-30..10, -30..10], [1..most, 1..most])
            .prop_map(|([x, z], [width, depth])| CellRect::new([x, z], [x + width, z + depth]))
    };
    let hole = prop_oneof![rect(12), rect(2).prop_map(|rect| rect.min().into())];
    (0..99u64, rect(60), vec(hole, 0..6)).prop_map(|(seed, at, holes)| ground(seed, at, &holes))
}

fn quads_of(field: &Heightfield) -> CellRect {
    CellRect::new(field.bounds().min(), field.bounds().max().map(|c| c - 1))
}

/// Joins the meshes of all chunks. Panics on a crack, or on a vertex that the full mesh lacks.
fn joined(
    field: &Heightfield,
    size: u32,
    mut make: impl FnMut(&mut Mesher, Cell, CellRect, &mut Mesh) -> Transform,
) -> Sheet {
    let (mut mesher, mut mesh, mut full) = (Mesher::new(), Mesh::default(), Mesh::default());
    let mut sheet = Sheet::default();
    for (chunk, quads) in quads_of(field).split(size) {
        let place = make(&mut mesher, chunk, CellRect::of_chunk(chunk, size), &mut mesh);
        assert_eq!(place, mesher.terrain(field, quads, &mut full));
        let vertex = |m: &Mesh, i: usize| (m.positions[i], m.normals[i], m.uvs[i], m.uvs2[i]);
        for (i, position) in mesh.positions.iter().enumerate() {
            let same = full.positions.iter().position(|other| other == position).unwrap();
            assert_eq!(vertex(&mesh, i), vertex(&full, same));
        }
        let sample = |[x, y, z]: [f32; 3]| {
            let [left, top] = quads.min();
            ([left + (x / SPACING[0]) as i32, top + (z / SPACING[1]) as i32], y)
        };
        mesh.triangles().for_each(|triangle| sheet.add(triangle.map(sample)));
    }
    sheet
}

fn whole(field: &Heightfield) -> Sheet {
    joined(field, 16, |mesher, _, quads, mesh| mesher.terrain(field, quads, mesh))
}

fn rim(field: &Heightfield, sheet: &Sheet) -> BTreeSet<[Cell; 2]> {
    let holes = quads_of(field).cells().filter(|&quad| field.is_hole(quad)).count();
    sheet.inner_rim(field.bounds(), holes)
}

/// What a machine that bakes one chunk has: its samples, and one more all round.
fn with_halo_only(field: &Heightfield, quads: CellRect) -> Heightfield {
    let known = CellRect::new(quads.min(), quads.max().map(|c| c + 1)).grown(1);
    let known = known.intersection(field.bounds()).unwrap();
    let mut part = Heightfield::flat(-77.0).unwrap().with_grid(field.grid()).with_bounds(known);
    for sample in known.cells() {
        part.set(sample, field.height(sample)).unwrap();
        part.set_hole(sample, field.is_hole(sample));
    }
    part
}

fn greatest_error(field: &impl HeightSource, sheet: &Sheet) -> f64 {
    let error = |(sample, height): (Cell, f64)| (height - f64::from(field.height(sample))).abs();
    sheet.rasterized().into_iter().map(error).fold(0.0, f64::max)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn adaptive_chunks_made_apart_join_within_the_bound(field in any_ground(), size in 1..40u32, bound in select(&[0.0f32, 0.1, 1.0, 4.0, 1e6][..])) {
        let sheet = joined(&field, size, |mesher, _, quads, mesh| {
            mesher.adaptive_terrain(&with_halo_only(&field, quads), quads, bound, mesh).unwrap()
        });
        prop_assert_eq!(rim(&field, &sheet), rim(&field, &whole(&field)));
        prop_assert!(greatest_error(&field, &sheet) <= f64::from(bound) + 1e-9);
        let fresh = joined(&field, size, |_, _, quads, mesh| {
            Mesher::new().adaptive_terrain(&field, quads, bound, mesh).unwrap()
        });
        prop_assert_eq!(sheet, fresh);
    }

    #[test]
    fn painted_chunks_join_and_keep_their_paint(field in any_ground(), size in 1..40u32, bound in select(&[0.0f32, 1.0, 1e6][..]), seed: u64) {
        let (mut paint, samples) = (MaterialWeights::new(0), field.bounds());
        for (material, sharpness) in [(1, 1.0), (7, 50.0)] {
            let noise = Noise::new(Seed::new(seed).mix(material.into()), 25.0).unwrap();
            let amount = |[x, z]: Cell| ((noise.at([x as f32, z as f32]) - 0.5) * sharpness + 0.5).clamp(0.0, 1.0);
            paint.paint(samples, material, &samples.cells().map(amount).collect::<Vec<_>>()).unwrap();
        }
        let sheet = joined(&field, size, |mesher, _, quads, mesh| {
            mesher.adaptive_painted_terrain(&field, &paint, quads, bound, mesh).unwrap()
        });
        prop_assert_eq!(rim(&field, &sheet), rim(&field, &whole(&field)));
        prop_assert!(greatest_error(&field, &sheet) <= f64::from(bound) + 1e-9);
        for material in [0, 1, 7] {
            let (share, mut shares) = (|at| f32::from(paint.weight(at, material)) / 255.0, Sheet::default());
            sheet.triangles.iter().for_each(|corners| shares.add(corners.map(|at| (at, share(at)))));
            prop_assert!(greatest_error(&share, &shares) <= 0.125 + 1e-6);
        }
    }

    #[test]
    fn chunks_are_stitched_to_any_neighbours_level(field in any_ground(), size in prop_oneof![Just(16u32), 1..40u32], seed: u64) {
        let level = |chunk| [0, 1, 1, 2, 3, 4, 6, 255][Seed::new(seed).at(chunk).bits() as usize % 8];
        let sheet = joined(&field, size, |mesher, [x, z], quads, mesh| {
            let neighbours = [[x - 1, z], [x + 1, z], [x, z - 1], [x, z + 1]].map(level);
            mesher.terrain_lod(&field, quads, level([x, z]), neighbours, mesh)
        });
        prop_assert_eq!(rim(&field, &sheet), rim(&field, &whole(&field)));
    }
}

#[test]
fn a_level_is_the_full_mesh_of_every_so_many_samples() {
    let field = ground(2, CellRect::new([-32, -16], [16, 16]), &[]);
    let sheet = joined(&field, 16, |mesher, _, quads, mesh| {
        mesher.terrain_lod(&field, quads, 2, [2, 3, 2, 9], mesh)
    });
    let halves = |[x, z]: Cell| QUAD_TRIANGLES.map(|t| t.map(|[i, j]| [4 * (x + i), 4 * (z + j)]));
    let expected: BTreeSet<_> = CellRect::new([-8, -4], [3, 3]).cells().flat_map(halves).collect();
    assert_eq!(BTreeSet::from_iter(sheet.triangles), expected);
}

#[test]
fn a_hole_off_the_coarse_grid_has_the_same_rim_at_every_level() {
    let holes = [CellRect::new([5, 3], [10, 8]), CellRect::new([-3, -7], [-1, -7])];
    let field = ground(2, CellRect::new([-32; 2], [32; 2]), &holes);
    let expected = rim(&field, &whole(&field));
    assert_eq!(expected.len(), 24 + 8);
    for level in 1..=6 {
        let sheet = joined(&field, 32, |mesher, _, quads, mesh| {
            mesher.terrain_lod(&field, quads, level, [level; 4], mesh)
        });
        assert_eq!(rim(&field, &sheet), expected);
        assert!(sheet.triangles.len() <= (8192 >> (2 * level)) + 90);
    }
}

#[test]
fn a_region_set_to_minus_400_has_all_four_edges_there() {
    let (samples, quads) = (CellRect::new([-64, 0], [0, 64]), CellRect::of_chunk([-1, 0], 64));
    for bounds in [samples, CellRect::WORLD] {
        let mut field = Heightfield::default().with_bounds(bounds);
        field.write(samples, &[-400.0; 65 * 65]).unwrap();
        let (mut mesher, mut meshes) = (Mesher::new(), [(); 3].map(|()| Mesh::default()));
        mesher.terrain(&field, quads, &mut meshes[0]);
        mesher.terrain_lod(&field, quads, 3, [0, 1, 3, 5], &mut meshes[1]);
        mesher.adaptive_terrain(&field, quads, 0.0, &mut meshes[2]).unwrap();
        assert_eq!(meshes[2].triangle_count(), 2);
        let collider = Collider::from_terrain(&field, quads).unwrap().to_triangles().0;
        for points in meshes.iter().map(|mesh| &mesh.positions).chain([&collider]) {
            assert!(points.iter().all(|point| point[1] == -400.0));
            assert!(points.contains(&[0.0, -400.0, 0.0]) && points.contains(&[64.0, -400.0, 64.0]));
        }
        for along in (0..=128).map(|i| i as f32 / 2.0) {
            for point in [[-64.0, along], [0.0, along], [-along, 0.0], [-along, 64.0]] {
                assert_eq!(
                    field.surface_at(point).map(|ground| ground.position[1]),
                    Some(-400.0),
                    "at {point:?}"
                );
            }
        }
    }
}

fn adaptive(source: &impl HeightSource, side: u32, bound: f32) -> Sheet {
    let (mut sheet, mut mesh) = (Sheet::default(), Mesh::default());
    let quads = CellRect::of_chunk([0, 0], side);
    Mesher::new().adaptive_terrain(source, quads, bound, &mut mesh).unwrap();
    mesh.triangles().for_each(|t| sheet.add(t.map(|[x, y, z]| ([x as i32, z as i32], y))));
    sheet
}

#[test]
fn one_spike_or_a_chequerboard_is_held_to_the_bound() {
    for spike in [[1, 1], [77, 130], [199, 3], [0, 50]] {
        let source = |sample| if sample == spike { 0.51 } else { 0.0 };
        let sheet = adaptive(&source, 200, 0.5);
        assert!(greatest_error(&source, &sheet) <= 0.5 && sheet.triangles.len() < 100);
    }
    let growing = |[x, z]: Cell| (((x + z) & 1) * (x + 200 * z)) as f32;
    assert!(greatest_error(&growing, &adaptive(&growing, 200, 0.5)) <= 0.5);
}

#[test]
fn bad_bounds_are_refused_and_bad_heights_mended() {
    let wild = |[x, z]: Cell| [f32::NAN, f32::INFINITY, -3e38, 1e-30][(x + z * z) as usize % 4];
    let (mut mesher, mut meshes) = (Mesher::new(), [(); 3].map(|()| Mesh::default()));
    let quads = CellRect::new([1, 1], [9, 9]);
    mesher.terrain(&wild, quads, &mut meshes[0]);
    mesher.terrain_lod(&wild, quads, 1, [0; 4], &mut meshes[1]);
    mesher.adaptive_terrain(&wild, quads, 0.0, &mut meshes[2]).unwrap();
    for bound in [-1.0, f32::NAN, f32::INFINITY] {
        assert!(mesher.adaptive_terrain(&wild, quads, bound, &mut meshes[2]).is_err());
    }
    for mesh in meshes {
        let numbers = mesh.positions.iter().chain(&mesh.normals).flatten();
        assert!(!mesh.is_empty() && numbers.into_iter().all(|v| v.is_finite()));
    }
}
