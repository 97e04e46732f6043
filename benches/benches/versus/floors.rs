use std::collections::BTreeSet;
use std::hint::black_box;

use binary_greedy_meshing as peer;
use hf_benches::{Outcome, hills_layer, race, time};
use hf_grid::{CellRect, Layer};
use hf_synth::{ChunkBoxes, Mesh, Mesher, Surface};

const SIDE: i32 = 1024;
/// The peer's chunks are this many voxels a side, inside a border of one.
const PEER: usize = 62;

struct PeerChunk {
    voxels: Vec<u16>,
    opaque: Box<[u64]>,
    transparent: Box<[u64]>,
}

/// Cuts the layer into squares of the peer's size, and stacks them in its chunks with air between.
fn peer_chunks(layer: &Layer) -> Vec<PeerChunk> {
    const PADDED: usize = PEER + 2;
    let slabs: Vec<_> = CellRect::new([0, 0], [SIDE - 1; 2]).chunks(PEER as u32).cells().collect();
    let stack = |slabs: &[[i32; 2]]| {
        let mut voxels = vec![0; PADDED.pow(3)];
        for (level, &slab) in slabs.iter().enumerate() {
            let cells = CellRect::of_chunk(slab, PEER as u32).grown(1);
            for [x, z] in cells.cells().filter(|&cell| layer.cells().contains(cell)) {
                let [x, z] = [x - cells.min()[0], z - cells.min()[1]].map(|c| c as usize);
                voxels[z + x * PADDED + (2 * level + 1) * PADDED * PADDED] = 1;
            }
        }
        let none = BTreeSet::new();
        let opaque = peer::compute_opaque_mask::<PEER>(&voxels, &none);
        let transparent = peer::compute_transparent_mask::<PEER>(&voxels, &none);
        PeerChunk { voxels, opaque, transparent }
    };
    slabs.chunks(PEER / 2).map(stack).collect()
}

pub fn boxes() -> Outcome {
    let layer = hills_layer(SIDE);
    let (chunks, mut boxes) = (layer.chunks(), ChunkBoxes::new());
    let mut ours = |look: &mut dyn FnMut(&ChunkBoxes)| {
        for &chunk in &chunks {
            boxes.build(&layer, chunk);
            look(&boxes);
        }
    };
    let (peer_chunks, mut mesher) = (peer_chunks(&layer), peer::Mesher::<PEER>::new());
    let mut theirs = |look: &mut dyn FnMut(&[Vec<peer::Quad>; 6])| {
        for chunk in &peer_chunks {
            mesher.clear();
            mesher.fast_mesh(&chunk.voxels, &chunk.opaque, &chunk.transparent);
            look(&mesher.quads);
        }
    };

    let (mut our_sums, mut their_sums) = ([0; 2], [0; 2]);
    ours(&mut |boxes| {
        our_sums[0] += boxes.floors().iter().map(|rect| rect.cells().area()).sum::<u64>();
        our_sums[1] += boxes.walls().iter().map(|run| run.cells().area()).sum::<u64>();
    });
    theirs(&mut |faces| {
        let area = |quad: &peer::Quad| quad.width() * quad.height();
        their_sums[0] += faces[0].iter().map(area).sum::<u64>();
        their_sums[1] += faces[2..].iter().flatten().map(area).sum::<u64>();
    });
    assert_eq!(our_sums, their_sums, "floor area and wall length");

    race(
        "floors",
        || time(|| ours(&mut |boxes| _ = black_box(boxes))),
        "binary-greedy-meshing 0.5.2",
        || time(|| theirs(&mut |faces| _ = black_box(faces))),
    )
}

/// Ours has walls with a thickness, and no T-junctions. The peer has a slab's top, bottom and rim.
pub fn shells() -> Outcome {
    let layer = hills_layer(SIDE);
    let (chunks, mut mesher, mut mesh) = (layer.chunks(), Mesher::new(), Mesh::default());
    let mut ours = |look: &mut dyn FnMut(&Mesh)| {
        for &chunk in &chunks {
            mesher.shell(&layer, chunk, &mut mesh);
            look(&mesh);
        }
    };
    let (peer_chunks, mut peer_mesher) = (peer_chunks(&layer), peer::Mesher::<PEER>::new());
    let mut peer_mesh = Mesh::default();
    let mut theirs = |look: &mut dyn FnMut(&Mesh)| {
        for chunk in &peer_chunks {
            peer_mesher.clear();
            peer_mesher.fast_mesh(&chunk.voxels, &chunk.opaque, &chunk.transparent);
            expand(&peer_mesher.quads, &mut peer_mesh);
            look(&peer_mesh);
        }
    };

    let mut areas = [0.0; 2];
    ours(&mut |mesh| {
        let floors = mesh.ranges.iter().filter(|range| matches!(range.surface, Surface::Floor(_)));
        areas[0] += floors.map(|range| level_area(mesh, range.indices.clone())).sum::<f64>();
    });
    theirs(&mut |mesh| areas[1] += level_area(mesh, 0..mesh.indices.len() as u32));
    let tops_and_bottoms = 2.0 * layer.cells().len() as f64;
    assert!(areas.iter().all(|area| (area - tops_and_bottoms).abs() < 0.01), "{areas:?}");

    race(
        "shells",
        || time(|| ours(&mut |mesh| _ = black_box(mesh))),
        "binary-greedy-meshing 0.5.2",
        || time(|| theirs(&mut |mesh| _ = black_box(mesh))),
    )
}

/// Replaces `out` with the positions, normals, UVs and indices of the peer's quads.
fn expand(faces: &[Vec<peer::Quad>; 6], out: &mut Mesh) {
    out.clear();
    for (face, quads) in (0..6).map(peer::Face::from).zip(faces) {
        let normal = face.n().map(|part| part as f32);
        for &quad in quads {
            let (first, corners) = (out.positions.len() as u32, face.vertices_packed(quad));
            out.positions.extend(corners.map(|corner| corner.xyz().map(|part| part as f32)));
            out.uvs.extend(corners.map(|corner| [corner.u() as f32, corner.v() as f32]));
            out.normals.extend([normal; 4]);
            out.indices.extend([2, 0, 1, 1, 3, 2].map(|corner| first + corner));
        }
    }
}

/// The area of some triangles, seen from above.
fn level_area(mesh: &Mesh, indices: std::ops::Range<u32>) -> f64 {
    let triangles =
        mesh.triangles().take(indices.end as usize / 3).skip(indices.start as usize / 3);
    let twice =
        |[a, b, c]: [[f32; 3]; 3]| (b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0]);
    triangles.map(|corners| f64::from(twice(corners).abs()) / 2.0).sum()
}
