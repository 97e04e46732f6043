//! Takes from one face what other pieces hide.

use glam::DVec3;

use super::polygon::{Clipped, Polygons};
use super::{Bounds, NEAR, Pieces, Plane};

/// A piece that touches the one whose face is being cut.
#[derive(Debug)]
pub(super) struct Neighbour {
    pub bounds: Bounds,
    pub index: u32,
    /// Whether it shows where both have a face.
    pub wins: bool,
}

#[derive(Debug, Default)]
pub(super) struct Cutter {
    /// For each neighbour that may hide some of the face, those of its sides that cross the face.
    sides: Vec<Plane>,
    ends: Vec<usize>,
    /// Places among the neighbours.
    candidates: Vec<u32>,
    inside: Clipped,
    left: Polygons,
    next: Polygons,
}

/// How much of a face a solid hides.
enum Cover {
    None,
    /// What is inside those of its sides that cross the face.
    Part,
    All,
}

impl Cutter {
    /// Appends what the neighbours leave of a face, as convex polygons.
    #[inline]
    pub fn add_visible(
        &mut self,
        pieces: &Pieces,
        neighbours: &[Neighbour],
        (plane, corners): (Plane, &[DVec3]),
        out: &mut Polygons,
    ) {
        let reach = Bounds::of_points(corners.iter().copied());
        self.list_candidates(neighbours, reach);
        self.sides.clear();
        self.ends.clear();
        for neighbour in self.candidates.iter().map(|&at| &neighbours[at as usize]) {
            let start = self.sides.len();
            let cover = match pieces.planes_of(neighbour.index) {
                [] => {
                    cover(spans_in_box(neighbour.bounds, reach), neighbour, plane, &mut self.sides)
                }
                planes => {
                    let spans = planes.iter().map(|side| (*side, side.span(corners)));
                    cover(spans, neighbour, plane, &mut self.sides)
                }
            };
            match cover {
                Cover::None => self.sides.truncate(start),
                Cover::Part => self.ends.push(self.sides.len()),
                Cover::All => return,
            }
        }
        if self.ends.is_empty() {
            return out.push(corners);
        }
        self.left.clear();
        self.left.push(corners);
        let mut start = 0;
        for &end in &self.ends {
            let solid = &self.sides[std::mem::replace(&mut start, end)..end];
            self.next.clear();
            self.left
                .iter()
                .for_each(|part| subtract(part, solid, &mut self.inside, &mut self.next));
            std::mem::swap(&mut self.left, &mut self.next);
        }
        self.left.iter().for_each(|part| out.push(part));
    }

    /// Leaves out those whose bounds at most graze the face's, along an axis that the face spans.
    #[inline]
    fn list_candidates(&mut self, neighbours: &[Neighbour], face: Bounds) {
        let is_flat = (face.max - face.min).cmple(DVec3::splat(2.0 * NEAR));
        let least = DVec3::select(is_flat, DVec3::splat(-NEAR), DVec3::splat(NEAR));
        self.candidates.resize(neighbours.len(), 0);
        let mut count = 0;
        // With no branch, since there is no foreseeing the answers.
        for (at, Neighbour { bounds, .. }) in (0..).zip(neighbours) {
            let shared = bounds.max.min(face.max) - bounds.min.max(face.min);
            self.candidates[count] = at;
            count +=
                usize::from((shared.x >= least.x) & (shared.y >= least.y) & (shared.z >= least.z));
        }
        self.candidates.truncate(count);
    }
}

/// Each side of a box, with the least and the greatest distance from it of a face that has these bounds.
#[inline]
fn spans_in_box(solid: Bounds, face: Bounds) -> impl Iterator<Item = (Plane, (f64, f64))> {
    let spans = [
        (solid.min.x - face.max.x, solid.min.x - face.min.x),
        (face.min.x - solid.max.x, face.max.x - solid.max.x),
        (solid.min.y - face.max.y, solid.min.y - face.min.y),
        (face.min.y - solid.max.y, face.max.y - solid.max.y),
        (solid.min.z - face.max.z, solid.min.z - face.min.z),
        (face.min.z - solid.max.z, face.max.z - solid.max.z),
    ];
    (0..6).map(move |side| (solid.plane(side), spans[side]))
}

/// Appends the sides that cross a face. A side in the face's own plane hides it if they are back to back,
/// or if the solid wins.
#[inline]
fn cover(
    spans: impl Iterator<Item = (Plane, (f64, f64))>,
    solid: &Neighbour,
    face: Plane,
    crossing: &mut Vec<Plane>,
) -> Cover {
    let start = crossing.len();
    for (side, (low, high)) in spans {
        let is_flush = || high <= NEAR && (solid.wins || side.normal.dot(face.normal) < 0.0);
        if low >= -NEAR && !is_flush() {
            return Cover::None;
        }
        if high > NEAR {
            crossing.push(side);
        }
    }
    if crossing.len() == start { Cover::All } else { Cover::Part }
}

/// The parts of a convex polygon that are not within all of some sides.
pub(crate) fn parts_outside(polygon: &[DVec3], sides: &[Plane]) -> Vec<Vec<DVec3>> {
    let mut parts = Polygons::default();
    subtract(polygon, sides, &mut Clipped::default(), &mut parts);
    parts.iter().map(Vec::from).collect()
}

/// Appends the parts of a polygon that are outside a solid.
fn subtract(polygon: &[DVec3], solid: &[Plane], inside: &mut Clipped, out: &mut Polygons) {
    if solid.iter().map(|side| side.span(polygon)).any(|(low, high)| low >= -NEAR && high > NEAR) {
        return out.push(polygon);
    }
    inside.set(polygon);
    for side in solid {
        let (low, high) = side.span(&inside.points);
        if high > NEAR {
            out.push_with(|points| side.flipped().clip(&inside.points, points));
            if low >= -NEAR {
                return;
            }
            inside.keep_inside(side);
        }
    }
}
