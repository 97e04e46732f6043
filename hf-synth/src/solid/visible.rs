use std::ops::Range;

use super::buckets::Buckets;
use super::cutter::{Cutter, Neighbour};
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
    /// Places in `touching`, by the first of the pair.
    by_piece: Buckets,
    neighbours: Vec<Neighbour>,
    /// The bounds and the indices of each family. A piece that has not been trimmed is one by itself.
    families: Vec<(Bounds, Range<u32>)>,
    /// Those of one family that touch the bounds of another.
    near: Vec<u32>,
    face: Clipped,
    cutter: Cutter,
}

impl Fragments {
    pub fn find(&mut self, pieces: &Pieces) {
        self.polygons.clear();
        self.sources.clear();
        self.ends.clear();
        self.pair_touching(&pieces.list);
        let Self { polygons, sources, ends, face, cutter, neighbours, .. } = self;
        for (index, piece) in (0..).zip(&pieces.list) {
            neighbours.clear();
            neighbours.extend(self.by_piece.between(index, index).iter().map(|&pair| {
                let other_index = self.touching[pair as usize][1];
                let other = &pieces.list[other_index as usize];
                let wins = (other.label.rank, other_index) > (piece.label.rank, index);
                Neighbour { bounds: other.bounds, index: other_index, wins }
            }));
            neighbours.sort_unstable_by_key(|neighbour| neighbour.index);
            pieces.faces(piece, face, |plane, corners| {
                cutter.add_visible(pieces, neighbours, (plane, corners), polygons);
                sources.resize(polygons.len(), (plane, piece.label));
            });
            ends.push(polygons.len());
        }
    }

    /// Lists each pair of pieces whose bounds touch, both ways round. Those that were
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
        let first_of = |pair: u32| self.touching[pair as usize][0];
        self.by_piece.fill(0..self.touching.len() as u32, pieces.len(), first_of);
    }
}
