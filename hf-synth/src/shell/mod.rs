//! A layer's floor, walls and ceiling as solid blocks that don't overlap.

mod blocks;
mod plan;

use hf_grid::{Layer, QUAD_TRIANGLES};

use crate::hollow::{HOLLOW, PLAY};
use crate::solid::{Bounds, Frame, Label, Pieces, Plane, Space, ticks};
use blocks::Raster;
use plan::Plan;

/// Stands for a height that is not known without reading the cells.
const ANY_HEIGHT: f64 = 1e12;

/// A layer's settings, in ticks above its `y`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Section {
    /// Where the walls start.
    pub bottom: f64,
    /// What one walks on.
    pub surface: f64,
    pub slab: f64,
    pub wall_top: f64,
    pub wall_thickness: f64,
    pub ceiling: bool,
    /// A heightmap floor is a mesh of its own, and has no slab.
    pub flat: bool,
    pub follows_ground: bool,
}

impl Section {
    pub fn of(layer: &Layer) -> Self {
        let (structure, flat) = (layer.structure(), layer.heightmap().is_none());
        let follows_ground = !flat && structure.walls_follow_ground();
        let slab = ticks(structure.floor_thickness());
        Self {
            bottom: if follows_ground { -slab } else { 0.0 },
            surface: ticks(layer.slab()),
            slab,
            wall_top: ticks(structure.wall_height()),
            wall_thickness: ticks(structure.wall_thickness()),
            ceiling: structure.ceiling(),
            flat,
            follows_ground,
        }
    }

    /// Heights between which all of the layer lies.
    pub fn heights(&self, cells_have_own_heights: bool) -> [f64; 2] {
        match (!self.flat, cells_have_own_heights) {
            (true, _) => [-ANY_HEIGHT, ANY_HEIGHT],
            (false, true) => [0.0, ANY_HEIGHT],
            (false, false) => [0.0, self.wall_top + self.slab],
        }
    }
}

/// Reusable buffers.
#[derive(Debug, Default)]
pub(crate) struct ShellBuilder {
    plan: Plan,
    raster: Raster,
}

impl ShellBuilder {
    /// Adds all of a layer's shell that is over or under `window`, mapped through `frame`.
    /// `label` completes each block's label.
    pub fn add_pieces(
        &mut self,
        layer: &Layer,
        space: &Space,
        window: Bounds,
        frame: &Frame,
        label: impl Fn(hf_grid::Cell, crate::Surface) -> Label,
        pieces: &mut Pieces,
    ) {
        let section = Section::of(layer);
        self.plan.draw(layer, space, &section, window);
        for block in self.raster.blocks(&self.plan, layer, &section) {
            let label = label(block.span.chunk, block.span.surface);
            if section.follows_ground {
                drape(block.bounds(), layer, space, |shape, cuts| {
                    pieces.add(shape, cuts, frame, label)
                });
            } else {
                pieces.add(block.bounds(), &[], frame, label);
            }
        }
    }

    /// Adds the room that a layer's floor and walls take over a window. Without a ceiling, that is at
    /// least `headroom` high.
    pub fn add_hollow(
        &mut self,
        (layer, space): (&Layer, &Space),
        window: Bounds,
        headroom: f64,
        pieces: &mut Pieces,
    ) {
        let section = Section::of(layer);
        self.plan.draw(layer, space, &section, window);
        let wall_tops = self.plan.walls.iter().map(|(wall, _)| wall.top as f64);
        let top = match section.ceiling {
            true => section.wall_top + section.slab,
            false => wall_tops.fold(section.wall_top.max(headroom), f64::max),
        };
        let floors = self.plan.floors.iter().map(|(_, area)| (area, top, !section.flat));
        let walls = self.plan.walls.iter();
        let walls =
            walls.map(|(wall, area)| (area, top.max(wall.top as f64), section.follows_ground));
        for ([x, z], top, is_draped) in floors.chain(walls) {
            let bottom = if is_draped { -section.slab } else { 0.0 };
            let corner = |end: usize, y: f64| [x[end] as f64, y, z[end] as f64];
            let column = Bounds::new(corner(0, bottom + PLAY), corner(1, top + 2.0 * PLAY));
            let mut add = |shape, cuts: &[Plane]| pieces.add(shape, cuts, &Frame::IDENTITY, HOLLOW);
            if is_draped { drape(column, layer, space, add) } else { add(column, &[]) }
        }
    }
}

/// Cuts a block along the ground's triangles, and shears each part to lie on its triangle.
fn drape(whole: Bounds, layer: &Layer, space: &Space, mut add: impl FnMut(Bounds, &[Plane])) {
    for cell in space.cells_under(whole.grown(-0.25)).cells() {
        let column = space.column(cell.into(), [whole.min.y, whole.max.y]);
        let part = Bounds::new(column.min.max(whole.min), column.max.min(whole.max));
        for (triangle, across) in QUAD_TRIANGLES.into_iter().zip([1.0, -1.0]) {
            let corners = triangle.map(|[dx, dz]| {
                let corner = [cell[0] + dx, cell[1] + dz];
                let [x, z] = space.corner(corner);
                glam::DVec3::new(x, ticks(layer.ground(corner)), z)
            });
            let [a, b, c] = corners;
            let (up, ground) = ((b - a).cross(c - a), Bounds::of_points(corners));
            let cuts = [
                Plane::through(a, [across, 0.0, -across]),
                Plane::through(a.with_y(a.y + part.min.y), -up),
                Plane::through(a.with_y(a.y + part.max.y), up),
            ];
            let (low, high) = (part.min.y + ground.min.y - 1.0, part.max.y + ground.max.y + 1.0);
            add(Bounds::new(part.min.with_y(low), part.max.with_y(high)), &cuts);
        }
    }
}
