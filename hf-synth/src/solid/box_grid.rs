//! The outlines of a union of boxes, which is what most floors are.
//!
//! The boxes are painted into a grid of just the planes that they use. The eight voxels round a point of
//! that grid then say whether it is a corner, and which edges end there. This gives the same outlines as
//! `visible` and `outline` do, without clipping anything.

use fearless_simd::{Level, dispatch};
use glam::DVec3;

use super::pieces::Piece;
use super::{Label, Plane};

const MOST_VOXELS: usize = 1 << 22;
const MOST_PLANES: usize = u16::MAX as usize;
/// A coordinate has to fit in the upper half of a word that is sorted.
const FARTHEST: f64 = (1 << 30) as f64;

/// A label's number, the way that a face looks, and the place of its plane along that way. Faces sort
/// in the order that `Outlines` gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct FaceKey(u32);

impl FaceKey {
    fn new(side: Side, axis: usize, plane: usize) -> Self {
        let (way, place) = match side.looks_up {
            true => (5 - axis, plane),
            false => (axis, MOST_PLANES - plane),
        };
        Self(u32::from(side.label) << 19 | (way << 16 | place) as u32)
    }

    /// What [`Self::new`] was given.
    fn parts(self) -> (Side, usize, usize) {
        let (way, place) = (self.0 as usize >> 16 & 7, self.0 as usize & MOST_PLANES);
        let side = Side { label: (self.0 >> 19) as u8, looks_up: way > 2 };
        if side.looks_up { (side, 5 - way, place) } else { (side, way, MOST_PLANES - place) }
    }
}

/// What shows between two voxels. Nothing does if its label is 0.
#[derive(Clone, Copy, PartialEq)]
struct Side {
    label: u8,
    /// Whether it looks towards greater coordinates.
    looks_up: bool,
}

impl Side {
    #[inline]
    fn between(lower: u8, upper: u8) -> Self {
        let shows = (lower == 0) != (upper == 0);
        Self { label: if shows { lower | upper } else { 0 }, looks_up: shows & (upper == 0) }
    }
}

#[derive(Debug, Default)]
pub(super) struct BoxGrid {
    pub corners: Vec<DVec3>,
    /// The coordinates of the grid's planes, along each axis.
    planes: [Vec<f64>; 3],
    /// For each box, the places among those of its least and its greatest corner.
    ends: Vec<[[usize; 3]; 2]>,
    /// In rising order. A voxel holds a place in these counted from 1, or 0 if it is empty.
    labels: Vec<Label>,
    /// By y, z and x, with an empty layer on every side.
    voxels: Vec<u8>,
    /// For the point after each voxel, whether the voxels round it vary along every axis.
    may_be_corner: Vec<u8>,
    /// For each axis, the latest corner on each line along it that the scan can still come to.
    latest: [Vec<u32>; 3],
    edges: Vec<(FaceKey, [u32; 2])>,
    sorted: Vec<u64>,
}

impl BoxGrid {
    /// Returns false, having found nothing, unless all pieces are boxes with whole coordinates and
    /// their grid is small.
    pub fn trace(&mut self, pieces: &[Piece]) -> bool {
        let is_whole = |ticks: f64| ticks.abs() < FARTHEST && f64::from(ticks as i32) == ticks;
        let is_plain = |piece: &Piece| {
            let corners = [piece.bounds.min, piece.bounds.max].map(|corner| corner.to_array());
            piece.is_box() && corners.as_flattened().iter().copied().all(is_whole)
        };
        if !pieces.iter().all(is_plain) {
            return false;
        }
        self.list_planes(pieces);
        self.list_labels(pieces);
        let size = self.size();
        let is_small = size.iter().all(|&planes| planes <= MOST_PLANES)
            && size.into_iter().fold(1, usize::saturating_mul) <= MOST_VOXELS
            && self.labels.len() <= usize::from(u8::MAX);
        if is_small {
            self.paint(pieces);
            self.mark_likely_corners();
            self.link_corners();
        }
        is_small
    }

    /// The mesh's own faces, each with its edges from corner to corner.
    pub fn own_faces(
        &self,
    ) -> impl Iterator<Item = (Plane, Label, impl Iterator<Item = [u32; 2]>)> {
        self.edges.chunk_by(|a, b| a.0 == b.0).map(|edges| {
            let ((side, axis, place), mut normal) = (edges[0].0.parts(), DVec3::ZERO);
            normal[axis] = if side.looks_up { 1.0 } else { -1.0 };
            let plane = Plane { normal, offset: normal[axis] * self.planes[axis][place] };
            (plane, self.labels[usize::from(side.label) - 1], edges.iter().map(|edge| edge.1))
        })
    }

    fn size(&self) -> [usize; 3] {
        self.planes.each_ref().map(|planes| planes.len() + 1)
    }

    /// From one voxel to the next along x, y and z.
    fn strides(&self) -> [usize; 3] {
        let [width, _, depth] = self.size();
        [1, width * depth, width]
    }

    fn list_planes(&mut self, pieces: &[Piece]) {
        self.ends.resize(pieces.len(), [[0; 3]; 2]);
        for (axis, planes) in self.planes.iter_mut().enumerate() {
            let coordinates = pieces.iter().flat_map(|one| [one.bounds.min, one.bounds.max]);
            let entry =
                |(corner, end): (DVec3, u64)| ((corner[axis] + FARTHEST) as u64) << 32 | end;
            self.sorted.clear();
            self.sorted.extend(coordinates.zip(0..).map(entry));
            self.sorted.sort_unstable_by_key(|entry| entry >> 32);
            planes.clear();
            for entries in self.sorted.chunk_by(|a, b| a >> 32 == b >> 32) {
                for end in entries.iter().map(|&entry| entry as u32 as usize) {
                    self.ends[end / 2][end % 2][axis] = planes.len();
                }
                planes.push((entries[0] >> 32) as f64 - FARTHEST);
            }
        }
    }

    fn list_labels(&mut self, pieces: &[Piece]) {
        self.labels.clear();
        for piece in pieces {
            if let Err(place) = self.labels.binary_search(&piece.label) {
                self.labels.insert(place, piece.label);
            }
        }
    }

    /// Where boxes overlap, the one that wins a shared face is painted last.
    fn paint(&mut self, pieces: &[Piece]) {
        let [_, per_y, per_z] = self.strides();
        self.voxels.clear();
        self.voxels.resize(self.size().iter().product(), 0);
        self.sorted.clear();
        let entry = |(piece, index): (&Piece, u64)| u64::from(piece.label.rank) << 32 | index;
        self.sorted.extend(pieces.iter().zip(0..).map(entry));
        self.sorted.sort_unstable();
        for index in self.sorted.iter().map(|&entry| entry as u32 as usize) {
            let label = self.labels.partition_point(|&label| label <= pieces[index].label) as u8;
            let [[x0, y0, z0], [x1, y1, z1]] = self.ends[index].map(|end| end.map(|at| at + 1));
            for y in y0..y1 {
                for row in (z0..z1).map(|z| y * per_y + z * per_z) {
                    self.voxels[row + x0..row + x1].fill(label);
                }
            }
        }
    }

    /// From the first of the eight voxels round a point to each. Bit 0 of its place steps along x, bit 1
    /// along y, and bit 2 along z.
    fn steps_round_a_point(&self) -> [usize; 8] {
        let [x, y, z] = self.strides();
        [0, x, y, x + y, z, x + z, y + z, x + y + z]
    }

    /// The grid is read as one long row. What wraps round its sides is empty.
    fn mark_likely_corners(&mut self) {
        let steps = self.steps_round_a_point();
        let count = self.voxels.len().saturating_sub(steps[7]);
        self.may_be_corner.clear();
        self.may_be_corner.resize(count.next_multiple_of(8), 0);
        let (voxels, marks) = (&self.voxels[..], &mut self.may_be_corner[..count]);
        dispatch!(Level::new(), _simd => mark_where_all_axes_vary(voxels, steps, marks));
    }

    fn link_corners(&mut self) {
        self.corners.clear();
        self.edges.clear();
        let strides = self.strides();
        self.latest.iter_mut().zip(strides).for_each(|(latest, lines)| latest.resize(lines, 0));
        let (steps, marks) = (self.steps_round_a_point(), std::mem::take(&mut self.may_be_corner));
        for (first, eight) in (0..).step_by(8).zip(marks.as_chunks().0) {
            let mut left = u64::from_le_bytes(*eight);
            while left != 0 {
                let at = first + left.trailing_zeros() as usize / 8;
                self.visit(at, strides, steps.map(|step| self.voxels[at + step]));
                left &= left - 1;
            }
        }
        self.may_be_corner = marks;
        self.edges.sort_unstable_by_key(|edge| edge.0);
    }

    /// Adds a point if it is a corner, with the edges that reach it from earlier corners.
    #[inline]
    fn visit(&mut self, at: usize, [_, per_y, per_z]: [usize; 3], voxels: [u8; 8]) {
        // The four squares round the point that lie across each axis. The next axis varies fastest.
        let across = |axis: usize| {
            let [own, next, last] = [1 << axis, 1 << ((axis + 1) % 3), 1 << ((axis + 2) % 3)];
            let side = |at: usize| Side::between(voxels[at], voxels[at + own]);
            [side(0), side(next), side(last), side(next + last)]
        };
        let squares = [across(0), across(1), across(2)];
        if squares.iter().all(|[a, b, c, d]| (a == b && c == d) || (a == c && b == d)) {
            return;
        }
        let (place, corner) = ([at % per_z, at / per_y, at % per_y / per_z], self.corners.len());
        self.corners.push(std::array::from_fn(|axis| self.planes[axis][place[axis]]).into());
        let lines = [0, at % per_y, place[0]];
        let before: [u32; 3] = std::array::from_fn(|axis| {
            std::mem::replace(&mut self.latest[axis][lines[axis]], corner as u32)
        });
        for (axis, [a, b, c, _]) in squares.into_iter().enumerate() {
            for (along, sides) in [((axis + 1) % 3, [a, c]), ((axis + 2) % 3, [a, b])] {
                for side in sides.into_iter().filter(|side| sides[0] != sides[1] && side.label > 0)
                {
                    if self.labels[usize::from(side.label) - 1].own {
                        let face = FaceKey::new(side, axis, place[axis]);
                        self.edges.push((face, [before[along], corner as u32]));
                    }
                }
            }
        }
    }
}

/// Where nothing changes along some axis, every outline runs straight on.
#[inline(always)]
fn mark_where_all_axes_vary(voxels: &[u8], steps: [usize; 8], marks: &mut [u8]) {
    let count = marks.len();
    let shifted = |by: usize| &voxels[steps[by].min(voxels.len())..][..count];
    let (v0, v1, v2, v3) = (shifted(0), shifted(1), shifted(2), shifted(3));
    let (v4, v5, v6, v7) = (shifted(4), shifted(5), shifted(6), shifted(7));
    for at in 0..count {
        let along_x = (v0[at] ^ v1[at]) | (v2[at] ^ v3[at]) | (v4[at] ^ v5[at]) | (v6[at] ^ v7[at]);
        let along_y = (v0[at] ^ v2[at]) | (v1[at] ^ v3[at]) | (v4[at] ^ v6[at]) | (v5[at] ^ v7[at]);
        let along_z = (v0[at] ^ v4[at]) | (v1[at] ^ v5[at]) | (v2[at] ^ v6[at]) | (v3[at] ^ v7[at]);
        marks[at] = along_x.min(along_y).min(along_z).min(1);
    }
}
