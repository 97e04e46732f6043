//! Finds the cells that a shape touches, and how high and low it reaches in each.
//!
//! Here x and z count cells from the world's origin and y is in metres, so a cell gets the same answer
//! in every tile that measures it.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

use super::Window;
use crate::Agent;
use crate::body::extent_of_box;
use crate::shape::{Form, Kind};

/// A wall that ends on a cell's side, but for rounding, is not in that cell.
const GRAZE: f64 = 0.01;

/// The part of a shape that is over one cell.
#[derive(Clone, Copy)]
pub(super) struct Slice {
    pub cell: usize,
    pub bottom: f32,
    pub top: f32,
    pub facing: Facing,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Facing {
    /// Up, and gently enough to stand on.
    Level,
    Steep,
    Down,
}

/// A face as a height over the cells.
#[derive(Clone, Copy)]
struct Plane {
    point: DVec3,
    rise: DVec2,
    /// How far it strays in a cell from its height at the middle. A floor counts as not straying.
    spread: f64,
    facing: Facing,
}

impl Plane {
    /// `None` if it is upright.
    fn through([a, b, c]: [DVec3; 3], steepest: f64) -> Option<Self> {
        let normal = (b - a).cross(c - a);
        (normal.y.abs() > 1e-5 * normal.xz().length()).then(|| {
            let rise = -normal.xz() / normal.y;
            let facing = match normal.y > 0.0 {
                true if rise.length_squared() <= steepest * steepest => Facing::Level,
                true => Facing::Steep,
                false => Facing::Down,
            };
            let spread = if facing == Facing::Level { 0.0 } else { rise.abs().element_sum() / 2.0 };
            Self { point: a, rise, spread, facing }
        })
    }

    #[inline]
    fn height(&self, at: DVec2) -> f64 {
        self.point.y + self.rise.dot(at - self.point.xz())
    }
}

#[derive(Default)]
pub(super) struct Cover {
    grid: Grid,
    points: Vec<DVec3>,
    planes: [Vec<Plane>; 2],
    /// The least and greatest x of a convex shape in each row.
    rows: Vec<[f64; 2]>,
    skin: Vec<Slice>,
}

#[derive(Clone, Copy, Default)]
struct Grid {
    window: Window,
    steepest: f64,
}

impl Cover {
    pub fn reset(&mut self, agent: &Agent, window: Window) {
        self.grid = Grid { window, steepest: agent.rise_per_cell() };
    }

    pub fn visit(&mut self, form: &Form, place: &DAffine3, mut visit: impl FnMut(Slice)) {
        let (grid, is_mirrored) = (self.grid, place.matrix3.determinant() < 0.0);
        let scale = DVec3::new(grid.window.cell, 1.0, grid.window.cell);
        let in_cells = |at: u32| place.transform_point3(form.points[at as usize]) / scale;
        let wound = |[a, b, c]: [u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
        match &form.kind {
            Kind::Convex { faces, edges } => {
                self.points.clear();
                self.points.extend((0..form.points.len() as u32).map(in_cells));
                self.planes.iter_mut().for_each(Vec::clear);
                for &face in faces {
                    let corners = wound(face).map(|at| self.points[at as usize]);
                    if let Some(plane) = Plane::through(corners, grid.steepest) {
                        self.planes[usize::from(plane.facing != Facing::Down)].push(plane);
                    }
                }
                self.convex(edges, &mut visit);
            }
            Kind::Triangles { triangles, tree, is_closed } => {
                let Window { first, side, cell, .. } = grid.window;
                let is_near = |bounds| {
                    let [min, max] = extent_of_box(bounds, place).map(|at| at / cell - first);
                    max.min_element() >= -1.0 && min.max_element() <= side as f64 + 1.0
                };
                self.skin.clear();
                tree.visit(0, triangles, &is_near, &mut |triangle| {
                    let corners = wound(triangle).map(in_cells);
                    match is_closed {
                        true => grid.triangle(corners, &mut |slice| self.skin.push(slice)),
                        false => grid.triangle(corners, &mut visit),
                    }
                });
                fill_inside(&mut self.skin);
                self.skin.iter().copied().for_each(visit);
            }
        }
    }

    /// Over each cell, a convex solid lies above all its lower faces and below all its upper ones.
    fn convex(&mut self, edges: &[[u32; 2]], visit: &mut impl FnMut(Slice)) {
        let (grid, [lower, upper]) = (self.grid, &self.planes);
        let [min, max] = crate::tree::box_round(self.points.iter().copied());
        let rows = grid.cells_between(min.z, max.z, 1);
        self.rows.clear();
        self.rows.resize(grid.window.side, [f64::MAX, f64::MIN]);
        for ends in edges {
            let ends = ends.map(|at| self.points[at as usize]);
            for row in rows.clone() {
                grid.widen_by_edge(&mut self.rows[row], ends, row);
            }
        }
        for row in rows {
            for column in grid.cells_between(self.rows[row][0], self.rows[row][1], 0) {
                let middle = grid.middle(column, row);
                let floor_of = |plane: &Plane| plane.height(middle) - plane.spread;
                let bottom = lower.iter().map(floor_of).fold(min.y, f64::max);
                let (mut top, mut at_middle, mut facing) = (f64::MAX, f64::MAX, Facing::Steep);
                for plane in upper {
                    let y = plane.height(middle);
                    top = if y + plane.spread < top { y + plane.spread } else { top };
                    // The plane that bounds the cell may be a gentler neighbour of the face that is there.
                    if y < at_middle {
                        (at_middle, facing) = (y, plane.facing);
                    }
                }
                let top = top.clamp(min.y, max.y) as f32;
                let (cell, bottom) = (row * grid.window.side + column, top.min(bottom as f32));
                visit(Slice { cell, bottom, top, facing });
            }
        }
    }
}

impl Grid {
    /// The window's cells along an axis that a stretch reaches into. One of no length gets a cell too.
    fn cells_between(&self, from: f64, to: f64, axis: usize) -> Range<usize> {
        if from > to {
            return 0..0;
        }
        let least = (from + GRAZE).floor().min(from.midpoint(to).floor());
        let end = (to - GRAZE).ceil().max(least + 1.0);
        let inside = |at: f64| (at - self.window.first[axis]).clamp(0.0, self.window.side as f64);
        inside(least) as usize..inside(end) as usize
    }

    #[inline]
    fn middle(&self, column: usize, row: usize) -> DVec2 {
        self.window.first + DVec2::new(column as f64 + 0.5, row as f64 + 0.5)
    }

    /// Widens a range of x to take in the part of an edge that is in a row.
    #[inline]
    fn widen_by_edge(&self, range: &mut [f64; 2], [a, b]: [DVec3; 2], row: usize) {
        let ([a, b], near) =
            (if a.z <= b.z { [a, b] } else { [b, a] }, self.window.first.y + row as f64);
        if b.z >= near && a.z <= near + 1.0 {
            let x_at = |z: f64| a.x + (b.x - a.x) * ((z - a.z) / (b.z - a.z));
            let from = if a.z < near { x_at(near) } else { a.x };
            let to = if b.z > near + 1.0 { x_at(near + 1.0) } else { b.x };
            *range = [range[0].min(from.min(to)), range[1].max(from.max(to))];
        }
    }

    fn triangle(&self, corners @ [a, b, c]: [DVec3; 3], visit: &mut impl FnMut(Slice)) {
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        let plane = Plane::through(corners, self.steepest);
        let is_gentle = |plane: &Plane| plane.spread <= self.window.cell / 2.0;
        let Some(plane) = plane.filter(|plane| plane.facing != Facing::Steep && is_gentle(plane))
        else {
            return self.wall(corners, plane.map_or(Facing::Steep, |plane| plane.facing), visit);
        };
        for row in self.cells_between(min.z, max.z, 1) {
            let mut range = [f64::MAX, f64::MIN];
            for edge in [[a, b], [b, c], [c, a]] {
                self.widen_by_edge(&mut range, edge, row);
            }
            for column in self.cells_between(range[0], range[1], 0) {
                let y = plane.height(self.middle(column, row));
                let [bottom, top] =
                    [y - plane.spread, y + plane.spread].map(|y| y.clamp(min.y, max.y) as f32);
                let cell = row * self.window.side + column;
                visit(Slice { cell, bottom, top, facing: plane.facing });
            }
        }
    }

    /// A steep triangle is cut to each cell, since its plane says little about where it is.
    fn wall(&self, corners @ [a, b, c]: [DVec3; 3], facing: Facing, visit: &mut impl FnMut(Slice)) {
        // One that stands on a cell's side belongs to the cell behind it.
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { return };
        let back = normal.with_y(0.0).normalize_or_zero() * -2.0 * GRAZE;
        let whole: Cut = corners.iter().map(|&corner| corner + back).collect();
        let [min, max] = crate::tree::box_round(whole.iter().copied());
        for row in self.cells_between(min.z, max.z, 1) {
            let strip = cut(&whole, 2, self.window.first.y + row as f64);
            let [min, max] = crate::tree::box_round(strip.iter().copied());
            for column in self.cells_between(min.x, max.x, 0) {
                let square = cut(&strip, 0, self.window.first.x + column as f64);
                let [min, max] = crate::tree::box_round(square.iter().copied());
                if !square.is_empty() {
                    let cell = row * self.window.side + column;
                    visit(Slice { cell, bottom: min.y as f32, top: max.y as f32, facing });
                }
            }
        }
    }
}

/// The corners of a part of a triangle. Each cut at most triples them.
type Cut = ArrayVec<DVec3, 27>;

/// The part of a polygon from `least` to one more along an axis.
fn cut(polygon: &Cut, axis: usize, least: f64) -> Cut {
    let mut part = Cut::new();
    for (at, &from) in polygon.iter().enumerate() {
        let to = polygon[if at + 1 == polygon.len() { 0 } else { at + 1 }];
        if (least..=least + 1.0).contains(&from[axis]) {
            part.push(from);
        }
        let lines = if from[axis] < to[axis] { [least, least + 1.0] } else { [least + 1.0, least] };
        for line in lines {
            if (from[axis] - line) * (to[axis] - line) < 0.0 {
                part.push(from + (to - from) * ((line - from[axis]) / (to[axis] - from[axis])));
            }
        }
    }
    part
}

/// In a closed mesh, all is solid from a face that looks down to the next face over it.
fn fill_inside(skin: &mut [Slice]) {
    skin.sort_by(|a, b| a.cell.cmp(&b.cell).then(a.bottom.total_cmp(&b.bottom)));
    for column in skin.chunk_by_mut(|a, b| a.cell == b.cell) {
        for at in 1..column.len() {
            let (above, slice) = (column[at].bottom, column[at - 1]);
            // A sheet that is given twice, once for each side, is closed but has no inside.
            let is_backed = |other: &Slice| other.facing == Facing::Level && other.top == slice.top;
            if slice.facing == Facing::Down && !column[..at].iter().any(is_backed) {
                column[at - 1].top = slice.top.max(above);
            }
        }
    }
}
