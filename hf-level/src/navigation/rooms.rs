//! Groups cells into rooms, which walls and doors part from each other.

use hf_grid::{Axis, Cell, CellRect, Edge};
use rustc_hash::FxHashSet;

pub(super) struct Room {
    pub cells: FxHashSet<Cell>,
    pub bounds: CellRect,
    /// Its cell that is nearest to the middle of its bounds.
    pub middle: Cell,
}

/// The rooms are in the order of their least cells.
pub(super) fn rooms(
    cells: impl Iterator<Item = Cell>,
    is_wall: impl Fn(Edge) -> bool,
) -> Vec<Room> {
    let mut seeds: Vec<_> = cells.collect();
    seeds.sort_unstable();
    let (mut left, mut rooms) = (FxHashSet::from_iter(seeds.iter().copied()), Vec::new());
    for seed in seeds {
        let (mut cells, mut next) = (Vec::from_iter(left.take(&seed)), 0);
        while let Some(&[x, z]) = cells.get(next) {
            next += 1;
            let sides = [
                ([x, z], Axis::X),
                ([x, z + 1], Axis::X),
                ([x, z], Axis::Z),
                ([x + 1, z], Axis::Z),
            ];
            let open = sides
                .map(|(corner, along)| Edge { corner, along })
                .into_iter()
                .filter(|&edge| !is_wall(edge));
            cells.extend(open.flat_map(|edge| edge.cells()).filter_map(|cell| left.take(&cell)));
        }
        let bounds =
            cells.iter().fold(CellRect::from(seed), |bounds, &cell| bounds.union(cell.into()));
        let off_middle = |cell: &&Cell| {
            let off =
                |axis: usize| i64::from(2 * cell[axis] - bounds.min()[axis] - bounds.max()[axis]);
            off(0) * off(0) + off(1) * off(1)
        };
        if let Some(&middle) = cells.iter().min_by_key(off_middle) {
            rooms.push(Room { cells: cells.into_iter().collect(), bounds, middle });
        }
    }
    rooms
}
