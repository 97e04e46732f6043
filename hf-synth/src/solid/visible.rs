use std::ops::Range;

use glam::DVec3;

use super::pieces::Piece;
use super::polygon::{Clipped, Polygons};
use super::{Bounds, Label, NEAR, Pieces, Plane};

/// The parts of the pieces' faces that no other piece hides, as convex polygons that don't overlap.
#[derive(Debug, Default)]
pub(super) struct Fragments {
    pub polygons: Polygons,
    /// The plane and label of each polygon.
    pub sources: Vec<(Plane, Label)>,
    /// The number of polygons after each piece.
    pub ends: Vec<usize>,
    touching: Vec<[u32; 2]>,
    /// The bounds and the indices of each family. A piece that has not been trimmed is one by itself.
    families: Vec<(Bounds, Range<u32>)>,
    /// Those of one family that touch the bounds of another.
    near: Vec<u32>,
    face: Clipped,
    inside: Clipped,
    left: Polygons,
    next: Polygons,
}

impl Fragments {
    pub fn find(&mut self, pieces: &Pieces) {
        self.polygons.clear();
        self.sources.clear();
        self.ends.clear();
        self.pair_touching(&pieces.list);
        let Self { polygons, sources, ends, touching, face, inside, left, next, .. } = self;
        let mut pairs = &touching[..];
        for (index, piece) in (0..).zip(&pieces.list) {
            let (near, later) = pairs.split_at(pairs.partition_point(|pair| pair[0] == index));
            pairs = later;
            pieces.faces(piece, face, |plane, corners| {
                let reach = Bounds::of_points(corners.iter().copied());
                left.clear();
                left.push(corners);
                for &[_, other_index] in near {
                    let other = &pieces.list[other_index as usize];
                    if !may_cover(other.bounds, reach) {
                        continue;
                    }
                    let wins = (other.label.rank, other_index) > (piece.label.rank, index);
                    pieces.with_planes(other, |solid| {
                        if may_hide(solid, wins, plane.normal, corners) {
                            next.clear();
                            left.iter().for_each(|part| subtract(part, solid, inside, next));
                            std::mem::swap(left, next);
                        }
                    });
                }
                left.iter().for_each(|part| polygons.push(part));
                sources.resize(polygons.len(), (plane, piece.label));
            });
            ends.push(polygons.len());
        }
    }

    /// Lists each pair of pieces whose bounds touch, both ways round, in order. Those that were
    /// trimmed together are done with each other.
    fn pair_touching(&mut self, pieces: &[Piece]) {
        let family = |piece: &Piece| piece.trimmed.as_ref().map(|trimmed| trimmed.family);
        let mut end = 0;
        self.families.clear();
        for members in pieces.chunk_by(|a, b| family(a).is_some() && family(a) == family(b)) {
            let bounds = members.iter().fold(Bounds::EMPTY, |all, piece| all.union(piece.bounds));
            self.families.push((bounds, end..end + members.len() as u32));
            end += members.len() as u32;
        }
        self.families.sort_unstable_by(|a, b| a.0.min.x.total_cmp(&b.0.min.x));

        self.touching.clear();
        let bounds_of = |index: u32| pieces[index as usize].bounds;
        for (place, (ours, members)) in self.families.iter().enumerate() {
            let later = self.families[place + 1..].iter();
            let later = later.take_while(|(theirs, _)| theirs.min.x <= ours.max.x + NEAR);
            for (theirs, others) in later.filter(|(theirs, _)| ours.touches(*theirs)) {
                self.near.clear();
                self.near.extend(members.clone().filter(|&a| bounds_of(a).touches(*theirs)));
                for b in others.clone().filter(|&b| ours.touches(bounds_of(b))) {
                    for &a in self.near.iter().filter(|&&a| bounds_of(a).touches(bounds_of(b))) {
                        self.touching.extend([[a, b], [b, a]]);
                    }
                }
            }
        }
        self.touching.sort_unstable_by_key(|&[a, b]| u64::from(a) << 32 | u64::from(b));
    }
}

/// False if a solid's bounds at most graze those of a face, along an axis that the face spans.
fn may_cover(solid: Bounds, face: Bounds) -> bool {
    let shared = solid.max.min(face.max) - solid.min.max(face.min);
    let is_flat = (face.max - face.min).cmple(DVec3::splat(2.0 * NEAR));
    shared.cmpge(DVec3::select(is_flat, DVec3::splat(-NEAR), DVec3::splat(NEAR))).all()
}

/// False if a side of the solid keeps the whole face out. A side in the face's own plane hides it
/// if they are back to back, or if the solid `wins`.
fn may_hide(solid: &[Plane], wins: bool, normal: DVec3, face: &[DVec3]) -> bool {
    solid.iter().all(|side| {
        let (low, high) = side.span(face);
        low < -NEAR || (high <= NEAR && (wins || side.normal.dot(normal) < 0.0))
    })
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
