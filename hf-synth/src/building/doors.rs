//! Adds the fewest doors that let every room, courtyard and terrace be reached.

use std::collections::BTreeSet;

use hf_grid::{Cell, CellRect, Edge};

use super::layout::Layout;
use super::storey::Wall;
use super::{Roof, Side, WallKind};
use crate::Problem;

/// Which squares of which storeys are known to be connected: a union-find forest.
struct Regions {
    bounds: CellRect,
    parents: Vec<usize>,
}

impl Regions {
    fn root(&mut self, storey: usize, square: Cell) -> usize {
        let mut node = storey * self.bounds.area() as usize + self.bounds.index(square);
        while self.parents[node] != node {
            self.parents[node] = self.parents[self.parents[node]];
            node = self.parents[node];
        }
        node
    }

    /// Returns whether they were apart.
    fn connect(&mut self, [a, b]: [(usize, Cell); 2]) -> bool {
        let (a, b) = (self.root(a.0, a.1), self.root(b.0, b.1));
        self.parents[a] = b;
        a != b
    }

    fn is_outdoors(&mut self, storey: usize, square: Cell) -> bool {
        self.root(storey, square) == self.root(0, self.bounds.min())
    }
}

impl Layout<'_> {
    /// The squares of the ground storey that could have a door to the world outside.
    pub fn entrances(&self) -> BTreeSet<Cell> {
        let mut regions = self.open_regions();
        let may_open = |wall: &&Wall| {
            wall.is_outer
                && wall.kind.is_none_or(|kind| kind == WallKind::Door)
                && regions.is_outdoors(0, wall.beyond())
                && self.door_fault(0, wall).is_none()
        };
        self.storeys[0].walls.values().filter(may_open).map(|wall| wall.square).collect()
    }

    pub fn place_doors(&mut self) -> Result<(), Problem> {
        let mut regions = self.open_regions();
        let (mut by_hand, mut free) = (Vec::new(), Vec::new());
        for (storey, floor) in self.storeys.iter().enumerate() {
            for (&edge, wall) in &floor.walls {
                let sides = edge.cells().map(|square| (storey, square));
                if !sides.iter().all(|&(storey, square)| self.is_walkable(storey, square)) {
                    continue;
                } else if wall.kind == Some(WallKind::Door) {
                    by_hand.push(sides);
                } else if wall.kind.is_none() && self.door_fault(storey, wall).is_none() {
                    free.push((self.door_order(storey, edge, wall), storey, edge, sides));
                }
            }
        }
        let flights = self
            .stairs
            .iter()
            .map(|spot| [0, 1].map(|up| (spot.storey + up, spot.side.of(spot.square))));
        by_hand.into_iter().chain(flights).for_each(|sides| _ = regions.connect(sides));
        free.sort_unstable();
        for (_, storey, edge, sides) in free {
            if regions.connect(sides) {
                self.set(storey, edge, WallKind::Door);
            }
        }
        for (storey, floor) in self.storeys.iter().enumerate() {
            let is_cut_off =
                |&&square: &&Cell| floor.is_floor(square) && !regions.is_outdoors(storey, square);
            if let Some(&square) = floor.squares.iter().find(is_cut_off) {
                return Err(self.unreachable(storey, square));
            }
        }
        Ok(())
    }

    /// Inner doors first, so that rooms open into each other. Then the entrance with few steps,
    /// at the front.
    fn door_order(&self, storey: usize, edge: Edge, wall: &Wall) -> impl Ord + use<> {
        let steps = (storey == 0 && wall.is_outer).then(|| self.site.door_steps(wall).unwrap_or(0));
        let is_askew = wall.is_outer && (wall.side != Side::South || wall.has_inner_corner());
        (
            wall.is_outer,
            storey,
            steps.map(|steps| steps.max(4)),
            is_askew,
            self.luck("door", edge).bits(),
        )
    }

    fn is_walkable(&self, storey: usize, square: Cell) -> bool {
        match self.storeys[storey].squares.contains(&square) {
            true => self.storeys[storey].is_floor(square),
            false => {
                storey == 0 || (self.design.roof == Roof::Flat && self.is_roof(storey, square))
            }
        }
    }

    /// What is connected without any door.
    fn open_regions(&self) -> Regions {
        let squares = self.storeys.iter().flat_map(|storey| storey.squares);
        let bounds = squares.map(|&at| CellRect::new(at, at)).reduce(|all, one| all.union(one));
        let bounds = bounds.unwrap_or(CellRect::new([0; 2], [0; 2])).grown(1);
        let nodes = self.storeys.len() * bounds.area() as usize;
        let mut regions = Regions { bounds, parents: (0..nodes).collect() };
        for (storey, floor) in self.storeys.iter().enumerate() {
            for square in bounds.cells().filter(|&square| self.is_walkable(storey, square)) {
                for side in [Side::South, Side::East] {
                    let next = side.of(square);
                    if bounds.contains(next)
                        && self.is_walkable(storey, next)
                        && floor.wall(square, side).is_none()
                    {
                        regions.connect([(storey, square), (storey, next)]);
                    }
                }
            }
        }
        regions
    }

    fn unreachable(&self, storey: usize, square: Cell) -> Problem {
        let why = match storey {
            0 => {
                "no wall is free for a door that is clear of inner corners and stairs, and within 8 steps of the ground"
            }
            _ => {
                "stairs need two squares in a row that are in one room both here and on the storey below, and that block no way through"
            }
        };
        Problem::at(
            "plan",
            format!("square {square:?} of storey {storey} cannot be reached: {why}"),
        )
    }
}
