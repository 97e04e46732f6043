//! Finds the triangles of a large mesh that are near a tile.

use glam::DVec3;

const LEAF: usize = 16;

/// Boxes round halves of halves of a list of triangles. Node `n` has the children `2n + 1` and `2n + 2`.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Tree(Vec<[DVec3; 2]>);

pub(crate) fn box_round(points: impl Iterator<Item = DVec3>) -> [DVec3; 2] {
    points.fold([DVec3::MAX, DVec3::MIN], |[min, max], point| [min.min(point), max.max(point)])
}

impl Tree {
    /// Puts the triangles in the tree's order.
    pub fn new(points: &[DVec3], triangles: &mut [[u32; 3]]) -> Self {
        let mut tree = Self::default();
        tree.split(0, points, triangles);
        tree
    }

    fn split(&mut self, node: usize, points: &[DVec3], triangles: &mut [[u32; 3]]) {
        let [min, max] = box_round(triangles.as_flattened().iter().map(|&at| points[at as usize]));
        self.0.resize(self.0.len().max(node + 1), [DVec3::ZERO; 2]);
        self.0[node] = [min, max];
        if triangles.len() > LEAF {
            let axis = (max - min).max_position();
            let along = |corners: &[u32; 3]| points[corners[0] as usize][axis];
            triangles.sort_by(|a, b| along(a).total_cmp(&along(b)));
            let (first, second) = triangles.split_at_mut(triangles.len() / 2);
            self.split(2 * node + 1, points, first);
            self.split(2 * node + 2, points, second);
        }
    }

    /// Visits the triangles of each leaf whose box, like all those above it, `is_near`.
    pub fn visit(
        &self,
        node: usize,
        triangles: &[[u32; 3]],
        is_near: &impl Fn([DVec3; 2]) -> bool,
        visit: &mut impl FnMut([u32; 3]),
    ) {
        if triangles.is_empty() || !is_near(self.0[node]) {
        } else if triangles.len() > LEAF {
            let (first, second) = triangles.split_at(triangles.len() / 2);
            self.visit(2 * node + 1, first, is_near, visit);
            self.visit(2 * node + 2, second, is_near, visit);
        } else {
            triangles.iter().copied().for_each(visit);
        }
    }
}
