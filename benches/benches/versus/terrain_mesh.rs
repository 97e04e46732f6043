use std::hint::black_box;

use hf_benches::{Outcome, hills, race, time};
use hf_grid::{CellRect, Heightfield};
use hf_synth::{Mesh, Mesher};
use jackdaw_terrain::{Heightmap, build_chunk_mesh_data};

const QUADS: i32 = 1024;
const CHUNK: u32 = 64;

pub fn run() -> Outcome {
    let samples = CellRect::new([0, 0], [QUADS; 2]);
    let mut map = Heightmap::new(QUADS as u32 + 1, [QUADS as f32; 2].into(), 200.0);
    map.heights = samples.cells().map(|sample| hills(sample, 256, 6) * 200.0).collect();
    let mut field = Heightfield::default().with_bounds(samples);
    field.write(samples, &map.heights).unwrap();
    let chunks = CellRect::new([0, 0], [QUADS / CHUNK as i32 - 1; 2]);
    let (mut mesher, mut mesh) = (Mesher::new(), Mesh::default());
    let theirs = |[x, z]: [i32; 2]| build_chunk_mesh_data(&map, x as u32, z as u32, CHUNK);

    for chunk in chunks.cells() {
        let place = mesher.terrain(&field, CellRect::of_chunk(chunk, CHUNK), &mut mesh);
        let peer = theirs(chunk);
        assert_eq!(
            (mesh.positions.len(), mesh.indices.len()),
            (peer.positions.len(), peer.indices.len())
        );
        for (vertex, &position) in mesh.positions.iter().enumerate() {
            let [x, y, z] = place.to_world(position).map(|v| v as f32);
            assert_eq!([x - 512.0, y, z - 512.0], peer.positions[vertex]);
            // The peer halves the slope on the rim.
            let on_rim = [x, z].iter().any(|v| v % 1024.0 == 0.0);
            assert!(
                on_rim
                    || (0..3)
                        .all(|i| (mesh.normals[vertex][i] - peer.normals[vertex][i]).abs() < 1e-5)
            );
        }
    }
    let mut ours = |chunk| {
        mesher.terrain(&field, CellRect::of_chunk(chunk, CHUNK), &mut mesh);
        black_box(&mesh);
    };
    race(
        "terrain-mesh",
        || time(|| chunks.cells().for_each(&mut ours)),
        "jackdaw_terrain 0.4.1",
        || time(|| chunks.cells().for_each(|chunk| _ = black_box(theirs(chunk)))),
    )
}
