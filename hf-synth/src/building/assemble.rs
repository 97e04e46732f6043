//! Turns a layout into placed pieces.

use std::collections::BTreeSet;

use hf_grid::Cell;

use super::layout::Layout;
use super::roof::{Rim, Roofing, corners, points_along, points_of};
use super::storey::{Wall, joins};
use super::{Placement, Roof, Side, WallKind};
use crate::kit::id::{Holes, Rail, Shape, Tile};
use crate::solid::Bounds;
use crate::{Join, Kit, PieceId, Problem};

/// Which of a tile's [`corners`] are high, before it is turned.
const TILES: [(Tile, u8); 5] = [
    (Tile::Top, 0),
    (Tile::Slope, 0b0110),
    (Tile::Hip, 0b0100),
    (Tile::Valley, 0b1110),
    (Tile::Saddle, 0b0101),
];

pub(super) struct Assembler<'a> {
    kit: &'a Kit,
    layout: &'a Layout<'a>,
    pub placements: Vec<Placement>,
    /// The hollows under raised tiles.
    pub attics: Vec<Bounds>,
}

/// Points here are on the lattice of quarter squares.
fn middle(square: Cell) -> Cell {
    square.map(|c| 4 * c + 2)
}

fn middle_of_side((square, side): Rim) -> Cell {
    side.of(side.of(middle(square)))
}

impl<'a> Assembler<'a> {
    pub fn run(kit: &'a Kit, layout: &'a Layout<'a>) -> Result<Self, Problem> {
        let mut assembler = Self { kit, layout, placements: Vec::new(), attics: Vec::new() };
        for (index, storey) in layout.storeys.iter().enumerate() {
            storey.walls.values().try_for_each(|wall| assembler.wall(index, wall))?;
            assembler.floor(index);
            match layout.design.roof {
                Roof::Flat => assembler.flat_roof(index),
                _ => assembler.pitched_roof(index),
            }
        }
        Ok(assembler)
    }

    fn put(&mut self, piece: impl Into<PieceId>, at: Cell, y: f64, facing: Side) {
        self.placements.push(Placement::new(self.kit.measures(), piece, at, y, facing));
    }

    fn wall(&mut self, storey: usize, wall: &Wall) -> Result<(), Problem> {
        let (size, upper) = (self.kit.measures(), storey > 0);
        let holes = match wall.kind {
            Some(WallKind::Door) => Holes::Door,
            Some(WallKind::Windows) if !upper => Holes::Windows,
            Some(WallKind::Window | WallKind::Windows) => Holes::Window,
            _ => Holes::None,
        };
        let (at, y) = (middle_of_side((wall.square, wall.side)), size.level(storey));
        let joined = |shape| PieceId { shape, joins: wall.joins };
        if !wall.is_outer {
            self.put(
                joined(Shape::Partition { upper, door: holes == Holes::Door }),
                at,
                y,
                wall.side,
            );
            return Ok(());
        }
        self.put(joined(Shape::Wall { upper, holes }), at, y, wall.side);
        if upper {
            if self.kit.has(Shape::StringCourse) && !self.layout.is_roof(storey, wall.beyond()) {
                self.put(joined(Shape::StringCourse), at, y, wall.side);
            }
            return Ok(());
        }
        // No plinth steps stand under partitions.
        let is_outer = |edge| self.layout.storeys[0].walls.get(&edge).is_some_and(|w| w.is_outer);
        let plinth =
            PieceId { shape: Shape::PlinthStep, joins: joins(wall.square, wall.side, is_outer) };
        for step in 0..self.layout.site.plinth_steps(wall)? {
            self.put(plinth, at, 0.0 - size.footing * f64::from(step), wall.side);
        }
        if holes == Holes::Door
            && let Ok(count @ 1..) = self.layout.site.door_steps(wall)
        {
            self.put(Shape::DoorSteps(count), at, 0.0, wall.side);
        }
        Ok(())
    }

    /// The slabs of a storey, with the stairs that arrive at it.
    fn floor(&mut self, storey: usize) {
        let (size, layout) = (self.kit.measures(), self.layout);
        let (floor, y) = (&layout.storeys[storey], size.level(storey));
        let mut wells = BTreeSet::new();
        for spot in layout.stairs.iter().filter(|spot| spot.storey + 1 == storey) {
            let (at, back) = (middle(spot.square), spot.side.opposite());
            wells.extend([spot.square, spot.side.of(spot.square)]);
            self.put(Shape::Stairs { upper: spot.storey > 0 }, at, size.level(spot.storey), back);
            self.put(Shape::Stairwell, at, y, back);
            let [left, right] = back.ends();
            for (rail, side) in [(Rail::Left, left), (Rail::Right, right), (Rail::Back, back)] {
                if floor.wall(spot.square, side).is_none() {
                    self.put(Shape::Railing(rail), at, y, back);
                }
            }
            if !layout.stairs.iter().any(|next| (next.storey, next.square) == (storey, spot.square))
            {
                self.put(Shape::Railing(Rail::Front), at, y, back);
            }
        }
        for &square in floor.squares.difference(&wells) {
            self.put(Shape::Slab, middle(square), y, Side::South);
        }
    }

    fn flat_roof(&mut self, storey: usize) {
        let (roof, y) = (&self.layout.roofs[storey], self.kit.measures().level(storey + 1));
        roof.squares.iter().for_each(|&at| self.put(Shape::FlatRoof, middle(at), y, Side::South));
        let above = self.layout.storeys.get(storey + 1).into_iter().flat_map(|above| &above.walls);
        let walls = above.filter(|(_, wall)| wall.is_outer).map(|(&edge, _)| edge);
        let edges: BTreeSet<_> =
            roof.rim.iter().map(|&(square, side)| side.edge(square)).chain(walls).collect();
        for &(square, side) in &roof.rim {
            let piece = PieceId {
                shape: Shape::Parapet,
                joins: joins(square, side, |edge| edges.contains(&edge)),
            };
            self.put(piece, middle_of_side((square, side)), y, side);
        }
    }

    fn pitched_roof(&mut self, storey: usize) {
        let (size, roof) = (self.kit.measures(), &self.layout.roofs[storey]);
        let y = size.level(storey + 1);
        roof.squares.iter().for_each(|&at| self.put(Shape::Slab, middle(at), y, Side::South));
        roof.tiles().for_each(|tile| self.tile(roof, tile, y));
        for &rim in &roof.rim {
            let (at, side, joins) = (middle_of_side(rim), rim.1, self.rim_joins(storey, rim));
            if !roof.gables.contains(&rim) {
                self.put(PieceId { shape: Shape::Eave, joins }, at, y, side);
                continue;
            }
            let [left, centre, right] = points_along(rim).map(|point| roof.levels[&point]);
            let halves = [
                ([left, centre], [joins[0], Join::Straight]),
                ([centre, right], [Join::Straight, joins[1]]),
            ];
            for ((levels, joins), end) in halves.into_iter().zip(side.ends()) {
                self.put(PieceId { shape: Shape::Gable(levels), joins }, end.of(at), y, side);
            }
        }
        self.ridges(roof, y);
        self.chimney(storey, y);
    }

    fn tile(&mut self, roof: &Roofing, tile: Cell, y: f64) {
        let levels = corners(tile).map(|corner| roof.levels[&corner]);
        let lowest = levels.into_iter().min().unwrap_or(0);
        let high = levels.iter().rev().fold(0, |bits, &level| bits << 1 | u8::from(level > lowest));
        let base = y + f64::from(lowest) * self.kit.measures().rise;
        let turned =
            TILES.iter().flat_map(|&(kind, bits)| Side::ALL.map(|facing| (kind, bits, facing)));
        if let Some((kind, _, facing)) = turned
            .into_iter()
            .find(|&(_, bits, facing)| (bits * 0x11).rotate_left(facing as u32) & 0xf == high)
        {
            self.put(Shape::Roof(kind), tile.map(|c| 2 * c + 1), base, facing);
        }
        let half = self.kit.measures().half;
        let [x, z] = tile.map(|c| f64::from(c) * half);
        self.attics
            .extend((lowest > 0).then(|| Bounds::new([x, y, z], [x + half, base, z + half])));
    }

    /// Eaves go round a corner, unless that would take them into a room.
    fn rim_joins(&self, storey: usize, (square, side): Rim) -> [Join; 2] {
        let rim = &self.layout.roofs[storey].rim;
        side.ends().map(|end| {
            let diagonal = end.of(side.of(square));
            let is_room =
                self.layout.storeys[storey..].iter().take(2).any(|s| s.squares.contains(&diagonal));
            match rim.contains(&(diagonal, end.opposite())) {
                true => Join::Inner,
                false if rim.contains(&(square, end)) && !is_room => Join::Outer,
                false => Join::Straight,
            }
        })
    }

    /// Caps each level line that the roof falls away from on both sides.
    fn ridges(&mut self, roof: &Roofing, y: f64) {
        let on_gables: BTreeSet<Rim> = roof
            .gables
            .iter()
            .flat_map(|&rim| points_along(rim).map(|point| (point, rim.1)))
            .collect();
        for (&start, &level) in &roof.levels {
            for way in [Side::South, Side::East] {
                let ends = [start, way.of(start)];
                let falls = |flank: Side| {
                    let tile = [0, 1].map(|axis| start[axis].min(flank.of(start)[axis]));
                    roof.has_tile(tile)
                        && ends.iter().any(|&end| roof.levels[&flank.of(end)] < level)
                };
                if roof.levels.get(&ends[1]) != Some(&level) || !way.ends().into_iter().all(falls) {
                    continue;
                }
                let y = y + f64::from(level) * self.kit.measures().rise;
                self.put(Shape::Ridge { verge: false }, start.map(|c| 2 * c), y, way);
                for (end, out) in ends.into_iter().zip([way.opposite(), way]) {
                    if on_gables.contains(&(end, out)) {
                        self.put(Shape::Ridge { verge: true }, end.map(|c| 2 * c), y, out);
                    }
                }
            }
        }
    }

    /// One for the top storey, and for each lower roof that is large enough to stand clear.
    fn chimney(&mut self, storey: usize, y: f64) {
        let (layout, roof) = (self.layout, &self.layout.roofs[storey]);
        let higher = layout.storeys[storey + 1..].iter().flat_map(|higher| higher.squares);
        let beside = |&at: &Cell| hf_grid::CellRect::new(at, at).grown(1).cells();
        let hemmed_in: BTreeSet<Cell> = higher.flat_map(beside).flat_map(points_of).collect();
        let is_free = |&(&point, _): &(&Cell, &u8)| {
            !hemmed_in.contains(&point)
                && corners(point.map(|c| c - 1)).iter().all(|&tile| roof.has_tile(tile))
        };
        let luck = layout.design.seed.named("chimney");
        let best = roof
            .levels
            .iter()
            .filter(is_free)
            .max_by_key(|&(&point, level)| (level, luck.at(point).bits()));
        if let Some((point, &level)) = best.filter(|_| self.kit.has(Shape::Chimney)) {
            let y = y + f64::from(level) * self.kit.measures().rise;
            self.put(Shape::Chimney, point.map(|c| 2 * c), y, Side::South);
        }
    }
}
