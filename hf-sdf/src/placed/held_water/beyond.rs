//! Follows water outwards from the skirt, to tell whether it is lost or fills a hollow.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use hf_grid::Cell;
use rustc_hash::{FxHashMap, FxHashSet};

use super::basin::{BRIMFUL, Basin};
use crate::PlacedShape;

/// A lip is put nearer to the shape if the water is at most this many metres deeper there. A level cut
/// then spills where it leaves the shape, and a river sinks only round that place.
const ABOUT_AS_SHALLOW: f32 = 0.05;

/// The shallowest place on some water's way.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Lip {
    pub depth: f32,
    pub node: Cell,
    /// Whether the way ends in the sea or other still water.
    pub leads_to_lake: bool,
}

/// What becomes of water at the nodes that have been searched.
#[derive(Default)]
pub(super) struct Beyond {
    /// Where it is lost, each with the lip of the deepest way out.
    pub exits: FxHashMap<Cell, Lip>,
    /// Where it has no way out.
    pub hollows: FxHashSet<Cell>,
}

/// A node that water may go to next. The deepest comes first, and then the one with the least room.
#[derive(PartialEq)]
struct Candidate {
    depth: f32,
    room: f32,
    node: Cell,
}

impl Eq for Candidate {}

impl Ord for Candidate {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_room = other.room.total_cmp(&self.room);
        self.depth.total_cmp(&other.depth).then(by_room).then(self.node.cmp(&other.node))
    }
}

impl PartialOrd for Candidate {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Beyond {
    /// Searches from all the nodes of the ring that are lower than the water.
    pub fn of(basin: &Basin, shape: &PlacedShape) -> Self {
        let mut beyond = Self::default();
        for &node in &basin.ring {
            if !beyond.exits.contains_key(&node) && !beyond.hollows.contains(&node) {
                beyond.search(basin, shape, node);
            }
        }
        beyond
    }

    /// Goes as water would: downhill, and through a dip only once that is full. So it reads little
    /// more of open ground than a line.
    fn search(&mut self, basin: &Basin, shape: &PlacedShape, start: Cell) {
        let candidate = |node: Cell| {
            if let Some(lip) = self.exits.get(&node) {
                return Some(Candidate { depth: lip.depth, room: 0.0, node });
            }
            let depth = Some(basin.depth(shape, node)).filter(|&depth| depth > BRIMFUL)?;
            Some(Candidate { depth, room: basin.room(shape, node), node })
        };
        let mut candidates = BinaryHeap::from_iter(candidate(start));
        let (mut seen, mut flooded) = (FxHashSet::from_iter([start]), Vec::new());
        while let Some(Candidate { depth, room, node }) = candidates.pop() {
            let is_lost = room <= 0.0;
            flooded.push(Lip { depth, node, leads_to_lake: is_lost && basin.is_in_lake(node) });
            if is_lost {
                return self.note_way_out(&flooded);
            }
            let outside = basin.neighbours(node).filter(|&next| !basin.is_in_skirt(next));
            candidates.extend(outside.filter(|&next| seen.insert(next)).filter_map(candidate));
        }
        self.hollows.extend(flooded.iter().map(|place| place.node));
    }

    /// Each of the places that were flooded drains over the shallowest of those that came after it.
    fn note_way_out(&mut self, flooded: &[Lip]) {
        let mut lip = None;
        for &own in flooded.iter().rev() {
            let on_the_way = match lip {
                None => self.exits.get(&own.node).copied().unwrap_or(own),
                Some(later @ Lip { depth, .. }) if own.depth <= depth + ABOUT_AS_SHALLOW => {
                    Lip { depth: own.depth.min(depth), node: own.node, ..later }
                }
                Some(later) => later,
            };
            self.exits.insert(own.node, on_the_way);
            lip = Some(on_the_way);
        }
    }
}
