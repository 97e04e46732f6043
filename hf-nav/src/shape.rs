use std::sync::Arc;

use glam::DVec3;
use hf_grid::InvalidValue;
use rustc_hash::FxHashMap;

use crate::tree::{Tree, box_round};
use crate::{NavError, widen};

/// A form in a space of its own. Clones share their data, so a thousand trees need one trunk.
#[derive(Clone, Debug)]
pub struct Shape(pub(crate) Arc<Form>);

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Form {
    pub points: Vec<DVec3>,
    pub bounds: [DVec3; 2],
    pub kind: Kind,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Kind {
    /// Each face is given by three of its corners, counter-clockwise from outside.
    Convex {
        faces: Vec<[u32; 3]>,
        edges: Vec<[u32; 2]>,
    },
    Triangles {
        triangles: Vec<[u32; 3]>,
        tree: Tree,
        is_closed: bool,
    },
}

impl Shape {
    /// A box along the axes, from its middle and its whole size. Fails if a number is past 10,000 km,
    /// or a size is below 0.
    pub fn cuboid(
        centre: impl Into<[f32; 3]>,
        size: impl Into<[f32; 3]>,
    ) -> Result<Self, NavError> {
        let (centre, size) = (checked(&[centre.into()], &[])?[0], size.into());
        InvalidValue::check_all("a box's size", &size, 0.0..=hf_grid::WORLD_LIMIT, "m")?;
        // Bit `axis` of a corner's index says which end of that axis it is at.
        let corner = |at: u32| {
            centre
                + widen(size) * DVec3::from([0, 1, 2].map(|axis| f64::from(at >> axis & 1) - 0.5))
        };
        let faces = vec![[0, 4, 6], [1, 3, 7], [0, 1, 5], [2, 6, 7], [0, 2, 3], [4, 5, 7]];
        let edges = (0..8).flat_map(|at| [1, 2, 4].map(|bit| [at, at | bit]));
        let edges = edges.filter(|[from, to]| from != to).collect();
        Ok(Self::of((0..8).map(corner).collect(), Kind::Convex { faces, edges }))
    }

    /// A convex solid, whose faces are counter-clockwise from outside. Fails if a point is past
    /// 10,000 km, or an index past the points.
    pub fn convex(points: &[[f32; 3]], triangles: &[[u32; 3]]) -> Result<Self, NavError> {
        let points = checked(points, triangles)?;
        let (mut faces, mut normals) = (Vec::new(), Vec::<DVec3>::new());
        for &triangle in triangles {
            let [a, b, c] = triangle.map(|at| points[at as usize]);
            let normal = (b - a).cross(c - a);
            // Rounding gives a sliver any direction.
            let is_sliver = normal.length() <= 1e-5 * (b - a).length() * (c - a).length();
            let normal = normal.normalize_or_zero();
            if !is_sliver && normals.iter().all(|known| known.dot(normal) < 1.0 - 1e-9) {
                faces.push(triangle);
                normals.push(normal);
            }
        }
        let mut edges: Vec<_> = edges_of(triangles).map(|[a, b]| [a.min(b), a.max(b)]).collect();
        edges.sort_unstable();
        edges.dedup();
        Ok(Self::of(points, Kind::Convex { faces, edges }))
    }

    /// Any surface, counter-clockwise from the front. What faces up can be a floor, and the rest is
    /// only in the way. If it is closed, nobody stands inside it. Fails as [`Self::convex`] does.
    pub fn triangles(points: &[[f32; 3]], triangles: &[[u32; 3]]) -> Result<Self, NavError> {
        let is_closed = checked(points, triangles).map(|_| is_closed(points, triangles))?;
        let points: Vec<_> = points.iter().copied().map(widen).collect();
        let mut triangles = triangles.to_vec();
        let tree = Tree::new(&points, &mut triangles);
        Ok(Self::of(points, Kind::Triangles { triangles, tree, is_closed }))
    }

    fn of(points: Vec<DVec3>, kind: Kind) -> Self {
        let bounds = match points.is_empty() {
            true => [DVec3::ZERO; 2],
            false => box_round(points.iter().copied()),
        };
        Self(Arc::new(Form { points, bounds, kind }))
    }
}

fn checked(points: &[[f32; 3]], triangles: &[[u32; 3]]) -> Result<Vec<DVec3>, NavError> {
    let limit = hf_grid::WORLD_LIMIT;
    InvalidValue::check_all("a shape's point", points.as_flattened(), -limit..=limit, "m")?;
    match triangles.as_flattened().iter().find(|&&index| index as usize >= points.len()) {
        Some(&index) => Err(NavError::Index { index, points: points.len() }),
        None => Ok(points.iter().copied().map(widen).collect()),
    }
}

fn edges_of(triangles: &[[u32; 3]]) -> impl Iterator<Item = [u32; 2]> {
    triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
}

/// Whether each edge is run as often one way as the other. Points at one place count as one.
fn is_closed(points: &[[f32; 3]], triangles: &[[u32; 3]]) -> bool {
    let mut balance = FxHashMap::<_, i32>::default();
    for ends in edges_of(triangles) {
        // Adding 0 turns -0 into it.
        let [from, to] = ends.map(|at| points[at as usize].map(|v| (v + 0.0).to_bits()));
        *balance.entry([from.min(to), from.max(to)]).or_default() += from.cmp(&to) as i32;
    }
    balance.values().all(|&sum| sum == 0)
}
