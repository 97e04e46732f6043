//! All that is asked of the library of booleans.

use std::borrow::Cow;

use glam::DVec3;
use manifold_rust::linalg::Vec3;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{BooleanEngine, Error, MeshGLP, OpType, WindingRule};

/// Edges that are shorter than this many metres are closed up. It is about what the single precision of
/// a chunk's mesh can tell apart.
const TOLERANCE: f64 = 1e-5;
/// The same for a surface that is carved in pieces, each of which could close an edge towards another end.
const FINE_TOLERANCE: f64 = 1e-9;

/// What a triangle that goes into a boolean is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin {
    /// It only closes a body, or belongs to another chunk.
    Hidden,
    /// The triangle with this index of what is being cut.
    Base(usize),
    Solid {
        step: usize,
        face: usize,
    },
}

/// A triangle that comes out.
pub(super) struct Fragment {
    pub origin: Origin,
    pub corners: [DVec3; 3],
}

/// The origins of the faces of one computation, by their numbers.
#[derive(Default)]
pub(super) struct Origins(Vec<Origin>);

impl Origins {
    /// The number for a new face. Triangles with one number must lie in one plane.
    pub fn number(&mut self, origin: Origin) -> u32 {
        self.0.push(origin);
        self.0.len() as u32 - 1
    }

    /// A body's triangles but for the hidden ones, in the order of their origins.
    pub fn fragments(&self, body: &Body) -> Vec<Fragment> {
        let mesh = body.0.get_mesh_glp::<f64, u32>(-1);
        let points = mesh.vert_properties.as_chunks::<3>().0;
        let fragment = |(corners, &number): (&[u32; 3], &u32)| Fragment {
            origin: self.0.get(number as usize).copied().unwrap_or(Origin::Hidden),
            corners: corners.map(|corner| points[corner as usize].into()),
        };
        let all = mesh.tri_verts.as_chunks().0.iter().zip(&mesh.face_id).map(fragment);
        let mut shown: Vec<_> = all.filter(|one| one.origin != Origin::Hidden).collect();
        shown.sort_by_key(|fragment| fragment.origin);
        shown
    }
}

/// A closed surface on its way into a [`Body`].
#[derive(Default)]
pub(super) struct Shell {
    pub points: Vec<DVec3>,
    pub keeps_short_edges: bool,
    corners: Vec<u32>,
    numbers: Vec<u32>,
}

impl Shell {
    pub fn point(&mut self, point: DVec3) -> u32 {
        self.points.push(point);
        self.points.len() as u32 - 1
    }

    /// Adds a convex polygon.
    pub fn face(&mut self, corners: &[u32], number: u32) {
        for pair in corners[1..].windows(2) {
            self.corners.extend([corners[0], pair[0], pair[1]]);
            self.numbers.push(number);
        }
    }

    /// Closes a surface from below: a skirt hangs from each open edge down to `bottom`, and they all
    /// meet in a point under that. The foot of a skirt lies `slant` away from its top.
    pub fn close(&mut self, open: &[[u32; 2]], bottom: f64, slant: DVec3, origins: &mut Origins) {
        let Some(&[first, _]) = open.first() else { return };
        let tip = self
            .point(self.points[first as usize].with_y(bottom - 1.0) + DVec3::new(0.3, 0.0, 0.7));
        let mut feet = rustc_hash::FxHashMap::default();
        for &[from, to] in open {
            let [below_from, below_to] = [from, to].map(|top| {
                let foot = self.points[top as usize].with_y(bottom) + slant;
                *feet.entry(top).or_insert_with(|| self.point(foot))
            });
            for corners in
                [[to, from, below_from], [to, below_from, below_to], [below_to, below_from, tip]]
            {
                self.face(&corners, origins.number(Origin::Hidden));
            }
        }
    }

    /// It is empty if the surface is not closed.
    pub fn body(self) -> Body {
        let mesh = MeshGLP::<f64, u32> {
            num_prop: 3,
            vert_properties: self.points.iter().flat_map(DVec3::to_array).collect(),
            tri_verts: self.corners,
            face_id: self.numbers,
            tolerance: if self.keeps_short_edges { FINE_TOLERANCE } else { TOLERANCE },
            ..MeshGLP::default()
        };
        let body = Manifold::from_mesh_glp(&mesh);
        if body.status() == Error::NoError { Body(body) } else { Body::default() }
    }
}

#[derive(Clone)]
pub(super) struct Body(Manifold);

impl Default for Body {
    fn default() -> Self {
        Self(Manifold::empty())
    }
}

impl Body {
    /// The same, without the faces that lie inside it where it passes through itself.
    pub fn untangled(self) -> Self {
        match self.0.has_self_intersections() {
            true => Self(self.0.rebuild_solid(WindingRule::Positive)),
            false => self,
        }
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.with(other, OpType::Add)
    }

    pub fn less(&self, other: &Self) -> Self {
        self.with(other, OpType::Subtract)
    }

    /// The engine is named, since any other code in the process can change the default.
    fn with(&self, other: &Self, operation: OpType) -> Self {
        Self(self.0.boolean_with_engine(&other.0, operation, BooleanEngine::Exact))
    }

    /// Joins them by halves, which keeps their order, and the cost near to linear.
    pub fn union_of<'a>(bodies: &[&'a Self]) -> Cow<'a, Self> {
        match bodies {
            [] => Cow::Owned(Self::default()),
            [one] => Cow::Borrowed(one),
            _ => {
                let (first, second) = bodies.split_at(bodies.len() / 2);
                Cow::Owned(Self::union_of(first).plus(&Self::union_of(second)))
            }
        }
    }

    /// `top` is its greatest height.
    pub fn contains(&self, point: DVec3, top: f64) -> bool {
        let [from, to] = [point.y, top + 1.0].map(|y| Vec3::new(point.x, y, point.z));
        self.0.ray_cast(from, to).len() % 2 == 1
    }
}
