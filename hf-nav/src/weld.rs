//! The tiles as one indexed mesh, for engines and files.

use glam::{DVec3, Vec3Swizzles};
use hf_grid::CellRect;
use rustc_hash::FxHashMap;

use crate::tile::Across;
use crate::{Area, NavMesh, Polygon, narrow};

/// Polygons that share their vertices. Neighbours share a whole edge, also from tile to tile.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Welded {
    /// Counted from the origin that was asked for.
    pub vertices: Vec<[f32; 3]>,
    /// The polygons.
    pub faces: Vec<Face>,
    /// Each area that a face has, once.
    pub areas: Vec<Area>,
}

/// One convex polygon of a [`Welded`] mesh.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Face {
    /// Its vertices, counter-clockwise seen from above. Some may be in a line, but not the first three.
    pub corners: Vec<u32>,
    /// The same as triangles, none of which is flat.
    pub triangles: Vec<[u32; 3]>,
    /// The index of its area.
    pub area: usize,
}

impl NavMesh {
    /// Joins the polygons of some tiles into one mesh. [`CellRect::WORLD`] takes all.
    pub fn welded(&self, tiles: CellRect, origin: [f64; 3]) -> Welded {
        let (mut welded, mut indices) = (Welded::default(), FxHashMap::default());
        let cell = self.agent().cell;
        for polygon in self.polygons_in(tiles) {
            let mut points = self.with_neighbours_corners(polygon);
            let lattice = |point: &DVec3| (point.xz() / cell).round();
            let turns = |points: &[DVec3], at: usize| {
                let [a, b, c] = [0, 1, 2].map(|step| lattice(&points[(at + step) % points.len()]));
                (b - a).perp_dot(c - b) != 0.0
            };
            let first = (0..points.len()).find(|&at| turns(&points, at));
            points.rotate_left(first.unwrap_or(0));
            let mut index_of = |point: &DVec3| {
                *indices
                    .entry((lattice(point).to_array().map(|at| at as i64), point.y.to_bits()))
                    .or_insert_with(|| {
                        welded.vertices.push(narrow(point - DVec3::from(origin)));
                        welded.vertices.len() as u32 - 1
                    })
            };
            let (corners, mut triangles) = (points.iter().map(&mut index_of).collect(), Vec::new());
            // Cuts off corners, first those beside a point that is in a line with its neighbours.
            while points.len() >= 3 {
                let count = points.len();
                let mut ears = (0..count).filter(|&at| turns(&points, at));
                let frees =
                    |&at: &usize| !turns(&points, at + 1) || !turns(&points, at + count - 1);
                let Some(at) = ears.clone().find(frees).or_else(|| ears.next()) else { break };
                triangles.push([0, 1, 2].map(|step| index_of(&points[(at + step) % count])));
                points.remove((at + 1) % count);
            }
            let area =
                welded.areas.iter().position(|area| area == polygon.area()).unwrap_or_else(|| {
                    welded.areas.push(polygon.area().clone());
                    welded.areas.len() - 1
                });
            welded.faces.push(Face { corners, triangles, area });
        }
        welded
    }

    /// A polygon's corners, and those of the next tiles that lie on its edges.
    fn with_neighbours_corners(&self, polygon: Polygon) -> Vec<DVec3> {
        let mut points = Vec::new();
        for (at, corner) in polygon.own_corners().iter().enumerate() {
            let (first, from, to) = (points.len(), polygon.point(at), polygon.point(at + 1));
            points.push(from);
            if let Across::Tile(side) = corner.across {
                let ends = self.across_side(polygon, at, side).flat_map(|way| way.ends);
                points.extend(ends.filter(|end| end.xz() != from.xz() && end.xz() != to.xz()));
                let distance = |point: &DVec3| point.xz().distance_squared(from.xz());
                points[first..].sort_by(|a, b| distance(a).total_cmp(&distance(b)));
                points.dedup_by_key(|point| point.xz());
            }
        }
        points
    }
}
