use hf_grid::{CellRect, Layer, LayerStack, SampleGrid, Transform};
use hf_solid::Solids;
use hf_synth::{Mesh, Part, Reconciler};
use proptest::prelude::*;

use crate::support::*;

/// A walled room of several chunks.
fn room() -> Vec<Part> {
    let (mut stack, mut floors) = (LayerStack::new(), Reconciler::new());
    let id = stack.add(Layer::new("room")).unwrap();
    stack[id].set_chunk_size(4).unwrap();
    stack[id].fill_rect(CellRect::new([-5, -3], [4, 5]), true).unwrap();
    floors.update(&mut stack, &[]);
    floors.parts().map(|(_, part)| part.clone()).collect()
}

fn colliders(parts: &[Part]) -> Vec<(Transform, Mesh)> {
    let mut meshes = Vec::new();
    for (part, collider) in
        parts.iter().flat_map(|part| part.colliders.iter().map(move |one| (part, one)))
    {
        let (mut mesh, (points, triangles)) = (Mesh::default(), collider.to_triangles());
        (mesh.positions, mesh.indices) = (points, triangles.into_flattened());
        meshes.push((part.transform, mesh));
    }
    meshes
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_floor_that_is_carved_chunk_by_chunk_is_closed_and_agrees_with_its_colliders(samples in samples()) {
        let (mut carvers, uncut, grid) = (Solids::new(), room(), SampleGrid::default());
        samples.iter().for_each(|sample| _ = carvers.carve(sample.solid()));
        let whole: Vec<_> = uncut.iter().map(|part| (part.transform, &part.mesh)).collect();
        let mut meshes = Vec::new();
        for quads in CellRect::new([-1, -1], [0, 0]).cells().map(|chunk| CellRect::of_chunk(chunk, 8)) {
            let place = at([quads.min()[0] as f32, 0.0, quads.min()[1] as f32], 0.0);
            meshes.extend(carvers.linings(&whole, grid, quads).into_iter().map(|lining| (place, lining.mesh)));
        }
        let mut parts = room();
        for (at, part) in parts.iter_mut().enumerate() {
            carvers.carve_open_part(part, &[&whole[..at], &whole[at + 1..]].concat(), (grid, 8));
        }
        meshes.extend(parts.iter().map(|part| (part.transform, part.mesh.clone())));

        prop_assert_eq!(cracks(&meshes, 99.0), []);
        let [drawn, solid] = [volume(&meshes, 0.0), volume(&colliders(&parts), 0.0)];
        // What is drawn is carved by solids that are 0.3 mm larger all round, over up to 100 m² of cut.
        prop_assert!((drawn - solid).abs() < 0.03, "{drawn} is drawn, and {solid} collides");
    }
}
