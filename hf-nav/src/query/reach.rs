use std::collections::VecDeque;

use hf_grid::Cell;
use rustc_hash::FxHashMap;

use crate::{NavMesh, Place, Polygon, PolygonId};

/// The polygons that an agent can get to from one place. It holds until the mesh changes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reach(FxHashMap<Cell, Vec<bool>>);

impl Reach {
    /// Whether the agent can get to a polygon.
    pub fn contains(&self, polygon: PolygonId) -> bool {
        self.0.get(&polygon.tile).and_then(|tile| tile.get(polygon.index as usize)) == Some(&true)
    }

    /// Returns whether it is new.
    fn insert(&mut self, polygon: &Polygon) -> bool {
        let tile = self.0.entry(polygon.id.tile);
        let tile = tile.or_insert_with(|| vec![false; polygon.tile.polygon_count()]);
        !std::mem::replace(&mut tile[polygon.id.index as usize], true)
    }
}

impl NavMesh {
    /// Finds all that can be reached from a place, by walking, drops and ladders.
    pub fn reach(&self, from: Place) -> Reach {
        self.spread([from.polygon], |_| false).0
    }

    /// Spreads from some polygons to ever further ones, until it meets one that `is_goal`.
    pub(crate) fn spread(
        &self,
        from: impl IntoIterator<Item = PolygonId>,
        mut is_goal: impl FnMut(&Polygon) -> bool,
    ) -> (Reach, Option<(PolygonId, Polygon<'_>)>) {
        let (ladders, mut ways, mut reach) = (self.ladder_links(), Vec::new(), Reach::default());
        let seeds = from.into_iter().filter_map(|id| self.polygon(id));
        let seeds = seeds.filter(|seed| reach.insert(seed));
        // Each polygon goes with the one that the spread to it began at.
        let mut frontier: VecDeque<_> = seeds.map(|seed| (seed.id, seed)).collect();
        while let Some((seed, polygon)) = frontier.pop_front() {
            if is_goal(&polygon) {
                return (reach, Some((seed, polygon)));
            }
            self.ways_from(polygon, &ladders, &mut ways);
            let next = ways.iter().filter_map(|way| self.polygon(way.to));
            frontier.extend(next.filter(|next| reach.insert(next)).map(|next| (seed, next)));
        }
        (reach, None)
    }
}
