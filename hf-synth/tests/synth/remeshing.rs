//! Meshing again only what a heightfield says has changed.

use std::collections::BTreeMap;

use hf_brush::{Area, Brush, Sculpt, Stroke};
use hf_grid::{Cell, CellRect, Heightfield};
use hf_synth::{Mesh, Mesher};
use proptest::prelude::*;

const CHUNK: u32 = 8;

fn mesh(ground: &Heightfield, chunk: Cell) -> (Cell, Mesh) {
    let mut mesh = Mesh::default();
    Mesher::new().terrain(ground, CellRect::of_chunk(chunk, CHUNK), &mut mesh);
    (chunk, mesh)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn the_chunks_of_the_changes_are_all_that_need_a_new_mesh(
        edits in prop::collection::vec((0..3u8, [-20..20, -20..20], 0.6f32..5.0), 6),
    ) {
        let samples = CellRect::new([-16, -16], [16, 16]);
        let (mut ground, mut changes) = (Heightfield::default().with_bounds(samples), Vec::new());
        let all = |ground: &Heightfield| BTreeMap::from_iter(samples.chunks(CHUNK).cells().map(|chunk| mesh(ground, chunk)));
        let mut shown = all(&ground);
        for (kind, at, radius) in edits {
            let brush = Brush::new(radius)?;
            let blast = Stroke::along(&brush, &[at.map(|c| c as f32)])?;
            match kind {
                0 => ground.set(at, radius)?,
                1 => _ = ground.set_hole(at, true),
                _ => _ = Sculpt::lower(2.0)?.apply(&mut ground, Area::stroke(&brush, &blast))?,
            }
            ground.take_changes(&mut changes);
            shown.extend(changes.iter().flat_map(|quads| quads.chunks(CHUNK).cells()).map(|chunk| mesh(&ground, chunk)));
            prop_assert!(shown == all(&ground));
        }
    }
}
