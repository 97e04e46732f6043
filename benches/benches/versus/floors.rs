use std::collections::BTreeSet;
use std::hint::black_box;

use binary_greedy_meshing as peer;
use hf_benches::{Outcome, hills_layer, race, time};
use hf_grid::{CellRect, Layer};
use hf_synth::ChunkBoxes;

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

pub fn run() -> Outcome {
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
