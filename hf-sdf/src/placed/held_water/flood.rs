//! Finds where water leaks, by a flood that comes in from where it would be lost.
//!
//! If that gets to the outline over ground that is lower than the water, the water would run out the
//! same way, and so has to sink to the highest point of that way.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use hf_grid::Cell;
use rustc_hash::FxHashSet;

use super::basin::{BRIMFUL, Basin};
use super::beyond::{Beyond, Lip};
use crate::PlacedShape;

pub(super) struct Flood {
    /// The nodes outside the outline from which water would run away.
    pub drained: FxHashSet<Cell>,
    /// The ways by which it got to the outline, from the deepest on.
    pub leaks: Vec<Front>,
}

/// Where a flood may go.
#[derive(Clone, Copy)]
pub(super) enum Ways {
    Any,
    Inwards,
}

/// A node that the flood has got to, and the shallowest place on its way there.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Front {
    pub lip: Lip,
    node: Cell,
}

impl Eq for Front {}

impl Ord for Front {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_place = (self.node, self.lip.node).cmp(&(other.node, other.lip.node));
        self.lip.depth.total_cmp(&other.lip.depth).then(by_place)
    }
}

impl PartialOrd for Front {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Basin<'_> {
    /// From all of the ring but `pools`, as if water were lost as soon as it got there.
    pub fn flood_from_ring(&self, shape: &PlacedShape, pools: &FxHashSet<Cell>) -> Flood {
        let starts = self.ring.iter().filter(|node| !pools.contains(*node));
        let fronts = starts.map(|&node| self.front(shape, node));
        self.flood(shape, fronts.collect(), &FxHashSet::default(), Ways::Any)
    }

    /// From the nodes of the ring at which water really is lost.
    pub fn flood_from_exits(&self, shape: &PlacedShape, beyond: &Beyond, ways: Ways) -> Flood {
        let front = |&node: &Cell| Some(Front { lip: *beyond.exits.get(&node)?, node });
        self.flood(shape, self.ring.iter().filter_map(front).collect(), &beyond.hollows, ways)
    }

    /// The nodes of the skirt, its ring and the `hollows` that water gets to by the leaks of a flood
    /// from the ring.
    pub fn joined_to_outline(&self, flood: &Flood, hollows: &FxHashSet<Cell>) -> FxHashSet<Cell> {
        let mut joined = FxHashSet::default();
        let mut to_visit: Vec<_> = flood.leaks.iter().map(|leak| leak.node).collect();
        while let Some(node) = to_visit.pop() {
            let is_wet = |next: &Cell| flood.drained.contains(next) || hollows.contains(next);
            let new = self.neighbours(node).filter(is_wet).filter(|&next| joined.insert(next));
            to_visit.extend(new.filter(|next| self.is_in_skirt(*next) || hollows.contains(next)));
        }
        joined
    }

    fn front(&self, shape: &PlacedShape, node: Cell) -> Front {
        Front { lip: Lip { depth: self.depth(shape, node), node, leads_to_lake: false }, node }
    }

    /// Takes the deepest ways first, so that each node is reached by the one that drains it lowest.
    fn flood(
        &self,
        shape: &PlacedShape,
        mut fronts: BinaryHeap<Front>,
        hollows: &FxHashSet<Cell>,
        ways: Ways,
    ) -> Flood {
        let mut seen = FxHashSet::default();
        let mut flood = Flood { drained: FxHashSet::default(), leaks: Vec::new() };
        while let Some(front) = fronts.pop().filter(|front| front.lip.depth > BRIMFUL) {
            let distance = self.distance(front.node);
            if distance < self.outline {
                flood.leaks.push(front);
                continue;
            }
            flood.drained.insert(front.node);
            let nearer = self.skirt.min(distance - self.step / 2.0).max(self.outline);
            let is_open = |next: &Cell| match ways {
                Ways::Any => self.is_in_skirt(*next) || hollows.contains(next),
                Ways::Inwards => self.distance(*next) < nearer,
            };
            for node in self.neighbours(front.node).filter(is_open).filter(|&one| seen.insert(one))
            {
                let own = Lip { depth: self.depth(shape, node), node, ..front.lip };
                let lip = if own.depth < front.lip.depth { own } else { front.lip };
                fronts.push(Front { lip, node });
            }
        }
        flood
    }
}
