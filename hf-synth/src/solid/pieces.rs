use std::ops::Range;

use glam::DVec3;

use super::polygon::Clipped;
use super::{Bounds, Frame, NEAR, Plane};
use crate::{Collider, Surface};

/// Whose a piece is. Faces merge only under equal labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Label {
    /// Whether it belongs to the mesh being made. The others only hide faces and lend vertices.
    pub own: bool,
    pub surface: Surface,
    /// Which layer or connector. Where two pieces share a face, the higher rank shows.
    pub rank: u32,
    pub chunk: hf_grid::Cell,
}

#[derive(Clone, Debug)]
pub(super) struct Piece {
    /// Empty for a piece that is just its bounds.
    planes: Range<usize>,
    pub bounds: Bounds,
    pub label: Label,
    /// Set once the piece has been trimmed against others.
    pub trimmed: Option<Trimmed>,
}

impl Piece {
    /// Whether it is just its bounds, with all its faces.
    pub fn is_box(&self) -> bool {
        self.planes.is_empty() && self.trimmed.is_none()
    }
}

/// What a piece's family leaves of its faces.
#[derive(Clone, Debug)]
pub(super) struct Trimmed {
    /// The same for pieces that were trimmed together.
    pub family: usize,
    /// Places in [`Pieces::kept`].
    faces: Range<usize>,
}

/// Convex solids, which may overlap.
#[derive(Debug, Default)]
pub(crate) struct Pieces {
    pub(super) list: Vec<Piece>,
    planes: Vec<Plane>,
    draft: Vec<Plane>,
    face: Clipped,
    /// The faces of trimmed pieces, each as its plane and its place in `kept_points`.
    kept: Vec<(Plane, Range<usize>)>,
    kept_points: Vec<DVec3>,
}

impl Pieces {
    pub fn clear(&mut self) {
        self.list.clear();
        self.planes.clear();
        self.kept.clear();
        self.kept_points.clear();
    }

    /// Adds what is left of a box after `cuts`, mapped through `frame`.
    pub fn add(&mut self, shape: Bounds, cuts: &[Plane], frame: &Frame, label: Label) {
        let bounds = frame.bounds(shape);
        if cuts.is_empty() && frame.keeps_axes() {
            if (bounds.max - bounds.min).min_element() > NEAR {
                self.list.push(Piece { planes: 0..0, bounds, label, trimmed: None });
            }
            return;
        }
        self.draft.clear();
        self.draft.extend(shape.planes().iter().chain(cuts).map(|&plane| frame.plane(plane)));
        self.add_draft(bounds, label);
    }

    /// Adds the solid inside the draft planes, less those that it doesn't touch, if it has volume.
    fn add_draft(&mut self, within: Bounds, label: Label) {
        let (start, mut bounds) = (self.planes.len(), Bounds::EMPTY);
        for (side, &plane) in self.draft.iter().enumerate() {
            if self.face.set_face(&self.draft, side, within) {
                self.planes.push(plane);
                bounds = bounds.union(Bounds::of_points(self.face.points.iter().copied()));
            }
        }
        let sides = &self.planes[start..];
        if sides.len() < 4 {
            return self.planes.truncate(start);
        }
        if sides.iter().all(|side| side.normal.abs().max_element() == 1.0) {
            self.planes.truncate(start);
        }
        self.list.push(Piece { planes: start..self.planes.len(), bounds, label, trimmed: None });
    }

    /// Takes a box, mapped through `frame`, out of every piece so far.
    pub fn carve(&mut self, shape: Bounds, frame: &Frame) {
        let (reach, cutters) = (frame.bounds(shape), shape.planes().map(|side| frame.plane(side)));
        for index in (0..self.list.len()).rev() {
            if !self.list[index].bounds.touches(reach.grown(-2.0 * NEAR)) {
                continue;
            }
            let piece = self.list.swap_remove(index);
            self.draft.clear();
            match &self.planes[piece.planes] {
                [] => self.draft.extend(piece.bounds.planes()),
                planes => self.draft.extend_from_slice(planes),
            }
            // What is outside each cutter in turn, and inside those before it.
            for cutter in cutters {
                self.draft.push(cutter.flipped());
                self.add_draft(piece.bounds, piece.label);
                self.draft.pop();
                self.draft.push(cutter);
            }
        }
    }

    /// The box round the mesh's own pieces.
    pub fn own_bounds(&self) -> Option<Bounds> {
        self.list
            .iter()
            .filter(|piece| piece.label.own)
            .map(|piece| piece.bounds)
            .reduce(Bounds::union)
    }

    pub fn keep_touching(&mut self, region: Bounds) {
        self.list.retain(|piece| piece.bounds.touches(region));
    }

    /// Those of piece `index`, or none if it is just its bounds.
    pub(super) fn planes_of(&self, index: u32) -> &[Plane] {
        &self.planes[self.list[index as usize].planes.clone()]
    }

    /// Shows `visit` each face of a piece, or what trimming left, counter-clockwise from outside.
    pub(super) fn faces(
        &self,
        piece: &Piece,
        scratch: &mut Clipped,
        mut visit: impl FnMut(Plane, &[DVec3]),
    ) {
        if let Some(trimmed) = &piece.trimmed {
            let faces = self.kept[trimmed.faces.clone()].iter();
            return faces
                .for_each(|(plane, points)| visit(*plane, &self.kept_points[points.clone()]));
        }
        let planes = &self.planes[piece.planes.clone()];
        for (side, &plane) in planes.iter().enumerate() {
            if scratch.set_face(planes, side, piece.bounds) {
                visit(plane, &scratch.points);
            }
        }
        if planes.is_empty() {
            let ends = [piece.bounds.min, piece.bounds.max];
            let corner = |i: u32| DVec3::from([0, 1, 2].map(|a| ends[i as usize >> a & 1][a]));
            for (plane, corners) in
                piece.bounds.planes().into_iter().zip(crate::collider::BOX_FACES)
            {
                visit(plane, &corners.map(corner));
            }
        }
    }

    /// Appends one collider for each of the mesh's own pieces.
    pub fn colliders(&self, metres_per_tick: DVec3, out: &mut Vec<Collider>) {
        let metres = |ticks: DVec3| (ticks * metres_per_tick).as_vec3().to_array();
        for piece in self.list.iter().filter(|piece| piece.label.own) {
            let Bounds { min, max } = piece.bounds;
            if piece.planes.is_empty() {
                out.push(Collider::Box {
                    centre: metres((min + max) / 2.0),
                    size: metres(max - min),
                });
                continue;
            }
            let (mut corners, mut triangles) = (Vec::<DVec3>::new(), Vec::new());
            self.faces(piece, &mut Clipped::default(), |_, face| {
                let mut index_of = |point: DVec3| {
                    let known = corners.iter().position(|known| known.abs_diff_eq(point, NEAR));
                    known.unwrap_or_else(|| {
                        corners.push(point);
                        corners.len() - 1
                    }) as u32
                };
                for pair in face[1..].windows(2) {
                    triangles.push([face[0], pair[0], pair[1]].map(&mut index_of));
                }
            });
            let points = corners.into_iter().map(|corner| metres(super::settled(corner))).collect();
            out.push(Collider::Convex { points, triangles });
        }
    }
}

#[cfg(feature = "kit")]
impl Pieces {
    /// None yet, with the memory that appending all of these takes.
    pub fn with_room_for<'a>(others: impl Iterator<Item = &'a Self>) -> Self {
        let [list, planes, kept, points] = others.fold([0; 4], |sums, other| {
            let own =
                [other.list.len(), other.planes.len(), other.kept.len(), other.kept_points.len()];
            std::array::from_fn(|at| sums[at] + own[at])
        });
        Self {
            list: Vec::with_capacity(list),
            planes: Vec::with_capacity(planes),
            kept: Vec::with_capacity(kept),
            kept_points: Vec::with_capacity(points),
            ..Self::default()
        }
    }

    /// Keeps only the parts of faces that show, so that no copy has to find them again. The pieces
    /// can then be appended and meshed, but not carved or made into colliders.
    pub fn trim(&mut self) {
        let mut fragments = super::visible::Fragments::default();
        fragments.find(self);
        let planes = fragments.sources.iter().map(|&(plane, _)| plane);
        self.kept = planes.zip(fragments.polygons.ranges()).collect();
        self.kept_points = fragments.polygons.points;
        let mut start = 0;
        for (piece, end) in self.list.iter_mut().zip(fragments.ends) {
            piece.trimmed =
                Some(Trimmed { family: 0, faces: std::mem::replace(&mut start, end)..end });
        }
    }

    /// Adds all of `other`, moved and turned by a `frame` that keeps the axes, under new labels of
    /// the same ranks.
    pub fn append(&mut self, other: &Self, frame: &Frame, relabel: impl Fn(Label) -> Label) {
        let moved = |plane: &Plane| {
            let normal = frame.matrix * plane.normal;
            Plane { normal, offset: plane.offset + normal.dot(frame.offset) }
        };
        let after = |first: usize, range: &Range<usize>| first + range.start..first + range.end;
        let family = self.list.len();
        self.list.extend(other.list.iter().map(|piece| Piece {
            planes: after(self.planes.len(), &piece.planes),
            bounds: frame.bounds(piece.bounds),
            label: relabel(piece.label),
            trimmed: piece.trimmed.as_ref().map(|trimmed| Trimmed {
                family: family + trimmed.family,
                faces: after(self.kept.len(), &trimmed.faces),
            }),
        }));
        let first = self.kept_points.len();
        self.kept
            .extend(other.kept.iter().map(|(plane, points)| (moved(plane), after(first, points))));
        self.kept_points.extend(other.kept_points.iter().map(|&point| frame.point(point)));
        self.planes.extend(other.planes.iter().map(moved));
    }

    /// The box round each piece, and its label.
    pub fn boxes(&self) -> impl Iterator<Item = (Bounds, Label)> {
        self.list.iter().map(|piece| (piece.bounds, piece.label))
    }

    /// Whether the segment from `from` to `from + span` passes through piece `index`.
    pub fn blocks(&self, index: usize, from: DVec3, span: DVec3) -> bool {
        let planes = match self.planes_of(index as u32) {
            [] => &self.list[index].bounds.planes(),
            planes => planes,
        };
        let (mut enters, mut leaves) = (0.0, 1.0);
        planes.iter().all(|plane| {
            let (distance, rate) = (plane.distance(from), plane.normal.dot(span));
            if rate < 0.0 {
                enters = f64::max(enters, -distance / rate);
            } else if rate > 0.0 {
                leaves = f64::min(leaves, -distance / rate);
            }
            enters < leaves && (rate != 0.0 || distance < 0.0)
        })
    }
}
