use std::collections::BTreeMap;

use hf_grid::*;
use hf_synth::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::*;

fn bumps([x, z]: Cell) -> f32 {
    ((x * 7 + z * z * 3).rem_euclid(11)) as f32 / 4.0
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn terrain_and_its_collider_match_a_quad_by_quad_mesh(first in [-70..70, -70..70], size in [0..20, 0..20], holes in vec([0..20, 0..20], 0..9)) {
        let mut field = Heightfield::from_pattern(bumps).with_grid(SampleGrid::new([8.0, -4.0], [2.0, 0.5]).unwrap());
        holes.iter().for_each(|[x, z]| _ = field.set_hole([first[0] + x, first[1] + z], true));
        let quads = CellRect::new(first, [first[0] + size[0], first[1] + size[1]]);
        let (mut mesher, mut mesh) = (Mesher::new(), Mesh::default());
        mesher.terrain(&field, CellRect::new([0, 0], [9, 9]), &mut mesh);
        let place = mesher.terrain(&field, quads, &mut mesh);

        let point = |[x, z]: Cell| [8.0 + 2.0 * f64::from(x), bumps([x, z]).into(), -4.0 + 0.5 * f64::from(z)];
        let halves = |[x, z]: Cell| QUAD_TRIANGLES.map(|half| half.map(|[dx, dz]| point([x + dx, z + dz])));
        let expected: Vec<_> = quads.cells().filter(|&quad| !field.is_hole(quad)).flat_map(halves).collect();
        prop_assert_eq!(&mesh.triangles().map(|t| t.map(|p| place.to_world(p))).collect::<Vec<_>>(), &expected);
        let (points, faces) = Collider::from_terrain(&field, quads).unwrap().to_triangles();
        prop_assert_eq!(faces.iter().map(|f| f.map(|i| place.to_world(points[i as usize]))).collect::<Vec<_>>(), expected);

        for (&position, normal) in mesh.positions.iter().zip(&mesh.normals) {
            let [x, z] = [first[0] + (position[0] / 2.0) as i32, first[1] + (position[2] * 2.0) as i32];
            let slopes = [(bumps([x + 1, z]) - bumps([x - 1, z])) / 4.0, bumps([x, z + 1]) - bumps([x, z - 1])];
            prop_assert!((normal[0] / normal[1] + slopes[0]).abs() + (normal[2] / normal[1] + slopes[1]).abs() < 1e-5);
            prop_assert!((normal.iter().map(|v| v * v).sum::<f32>() - 1.0).abs() < 1e-6);
        }
    }
}

#[test]
fn a_slope_keeps_its_normal_to_the_rim() {
    let heights: Vec<f32> =
        CellRect::new([0, 0], [3, 2]).cells().map(|[x, z]| (2 * x - z) as f32).collect();
    let slice = HeightSlice::new(&heights, 4, SampleGrid::default()).unwrap();
    let mut mesh = Mesh::default();
    Mesher::new().terrain(&slice, CellRect::of_chunk([0, 0], 64), &mut mesh);
    assert_eq!(mesh.triangle_count(), 12);
    assert!(mesh.normals.iter().all(|normal| *normal == mesh.normals[5]));
}

#[test]
fn heightmap_floors_agree_across_chunks() {
    let mut layer = room("a", 2.0, [-3, -3], [2, 2]);
    layer.set_chunk_size(4).unwrap();
    layer.set_heightmap(Some(Heightfield::from_pattern(bumps)));
    layer.set_height_scale(2.0).unwrap();
    layer.set_paint([1, 2], CellPaint { material: 1, blend: [10, 20, 30] });
    let (scene, mut normals) = (build_one(&layer), BTreeMap::new());
    let floors: Vec<_> = scene.parts().filter(|(id, _)| matches!(id, ItemId::Ground(..))).collect();
    for (_, Part { transform, mesh, .. }) in &floors {
        assert_eq!((mesh.positions.len(), mesh.triangle_count()), (16, 18));
        for (i, &[x, _, z]) in mesh.positions.iter().enumerate() {
            let world = transform.to_world(mesh.positions[i]);
            let corner = [world[0] as i32, world[2] as i32];
            assert_eq!(world[1], 2.0 + 2.0 * f64::from(bumps(corner)));
            assert_eq!(*normals.entry(corner).or_insert(mesh.normals[i]), mesh.normals[i]);
            assert_eq!((mesh.uvs[i], mesh.uvs2[i]), ([x, z], [x / 4.0, z / 4.0]));
        }
    }
    assert_eq!(normals.len(), 49);
    assert_eq!(floors[3].1.blend[2 * 4 + 1], [10, 20, 30, 255]);
}
