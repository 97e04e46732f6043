//! Spares a live scene the booleans of a tile whose solids, and the ground under them, are as they were.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use hf_grid::{Cell, CellRect, HeightSource, SampleGrid};
use hf_solid::{ChunkCut, Solids};

/// A drag keeps coming back to a few tiles.
const MOST_KEPT: usize = 16;

/// The last booleans of some tiles, on ground of one layout.
#[derive(Default)]
pub(crate) struct RecentCuts(Mutex<VecDeque<Arc<Booleans>>>);

struct Booleans {
    quads: CellRect,
    solids: Solids,
    /// Round all the ground that they read, and what that was.
    samples: Option<CellRect>,
    ground: Vec<(u32, bool)>,
    result: ChunkCut,
}

impl RecentCuts {
    /// The same as [`Solids::cut`].
    pub(super) fn cut(
        &self,
        solids: Solids,
        ground: &dyn HeightSource,
        quads: CellRect,
    ) -> ChunkCut {
        let list = || self.0.lock().expect("it is held only to be searched or changed");
        let known = list().iter().find(|known| known.quads == quads).cloned();
        let is_valid = |known: &Arc<Booleans>| {
            known.solids == solids && known.ground == state_of(ground, known.samples)
        };
        let booleans = known.filter(is_valid).unwrap_or_else(|| {
            let watched = Watched { ground, samples: None.into() };
            let (result, samples) = (solids.cut(&watched, quads), watched.samples.get());
            Arc::new(Booleans { quads, solids, samples, ground: state_of(ground, samples), result })
        });
        let (result, mut list) = (booleans.result.clone(), list());
        list.retain(|other| other.quads != quads);
        list.push_front(booleans);
        list.truncate(MOST_KEPT);
        result
    }
}

/// The bits of each sample's height, and whether its quad is a hole.
fn state_of(ground: &dyn HeightSource, samples: Option<CellRect>) -> Vec<(u32, bool)> {
    let (Some(samples), mut heights) = (samples, Vec::new()) else { return Vec::new() };
    ground.read(samples, &mut heights);
    let has_holes = ground.may_have_holes(samples);
    let holes = samples.cells().map(|quad| has_holes && ground.is_hole(quad));
    heights.into_iter().map(f32::to_bits).zip(holes).collect()
}

/// Ground that notes the rectangle round what is read of it.
struct Watched<'a> {
    ground: &'a dyn HeightSource,
    samples: std::cell::Cell<Option<CellRect>>,
}

impl Watched<'_> {
    fn reading(&self, samples: CellRect) -> &dyn HeightSource {
        self.samples.update(|known| Some(samples.union(known.unwrap_or(samples))));
        self.ground
    }
}

impl HeightSource for Watched<'_> {
    fn height(&self, sample: Cell) -> f32 {
        self.reading(sample.into()).height(sample)
    }

    fn grid(&self) -> SampleGrid {
        self.ground.grid()
    }

    fn bounds(&self) -> CellRect {
        self.ground.bounds()
    }

    fn is_hole(&self, quad: Cell) -> bool {
        self.reading(quad.into()).is_hole(quad)
    }

    fn read(&self, samples: CellRect, out: &mut Vec<f32>) {
        self.reading(samples).read(samples, out);
    }
}
