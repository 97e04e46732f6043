//! The closed shapes that stand-ins are put together from.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::Vec3;
use hf_grid::Seed;

use crate::Mesh;

/// A closed surface.
pub(super) struct Piece {
    pub points: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Piece {
    /// From one point through some rings to another. The rings have equally many points, which run
    /// counter-clockwise as seen from the last point.
    pub fn spindle(first: Vec3, rings: &[Vec<Vec3>], last: Vec3) -> Self {
        let (sides, count) = (rings[0].len() as u32, rings.len() as u32);
        let at = |ring: u32, side: u32| ring * sides + side % sides;
        let mut triangles = Vec::new();
        for side in 0..sides {
            triangles.push([sides * count, at(0, side + 1), at(0, side)]);
            for ring in 1..count {
                let [a, b] = [side, side + 1].map(|side| at(ring - 1, side));
                let [c, d] = [side, side + 1].map(|side| at(ring, side));
                triangles.extend([[a, b, c], [b, d, c]]);
            }
            triangles.push([at(count - 1, side), at(count - 1, side + 1), sides * count + 1]);
        }
        Self { points: [rings.concat(), vec![first, last]].concat(), triangles }
    }

    /// A trunk, a branch or a blade: level rings along a rising line of points and radii, and then a tip.
    pub fn limb(line: &[(Vec3, f32)], tip: Vec3, sides: usize) -> Self {
        let ring = |&(middle, radius): &(Vec3, f32)| {
            (0..sides).map(|side| middle + round(side as f32 / sides as f32) * radius).collect()
        };
        Self::spindle(line[0].0, &line.iter().map(ring).collect::<Vec<_>>(), tip)
    }

    /// An icosahedron of radius 1.
    pub fn coarse_ball() -> Self {
        let ring = |y: f32, turn: f32| {
            let point =
                |side: u8| (2.0 * round((f32::from(side) + turn) / 5.0)).with_y(y).normalize();
            (0..5).map(point).collect()
        };
        Self::spindle(Vec3::NEG_Y, &[ring(-1.0, 0.0), ring(1.0, 0.5)], Vec3::Y)
    }

    /// The same with four triangles for each: 80 in all.
    pub fn ball() -> Self {
        let Self { mut points, triangles: coarse } = Self::coarse_ball();
        let (mut middles, mut triangles) = (BTreeMap::new(), Vec::new());
        for [a, b, c] in coarse {
            let [ab, bc, ca] = [[a, b], [b, c], [c, a]].map(|[from, to]| {
                *middles.entry([from.min(to), from.max(to)]).or_insert_with(|| {
                    points.push((points[from as usize] + points[to as usize]).normalize());
                    points.len() as u32 - 1
                })
            });
            triangles.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]);
        }
        Self { points, triangles }
    }

    /// Adds it with a normal for each triangle, and no colours.
    pub fn add_faceted(&self, mesh: &mut Mesh) {
        for triangle in &self.triangles {
            let corners @ [a, b, c] = triangle.map(|corner| self.points[corner as usize]);
            let first = mesh.positions.len() as u32;
            mesh.positions.extend(corners.map(|corner| corner.to_array()));
            mesh.normals.extend([(b - a).cross(c - a).normalize().to_array(); 3]);
            mesh.indices.extend(first..first + 3);
        }
    }

    /// Adds it with shared vertices. `shade` takes a point and the mean normal there, and gives the
    /// normal and the colour that are wanted.
    pub fn add_shaded(&self, mesh: &mut Mesh, shade: impl Fn(Vec3, Vec3) -> (Vec3, Vec3)) {
        let mut normals = vec![Vec3::ZERO; self.points.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|corner| self.points[corner as usize]);
            triangle.iter().for_each(|&corner| normals[corner as usize] += (b - a).cross(c - a));
        }
        let first = mesh.positions.len() as u32;
        for (&point, normal) in self.points.iter().zip(normals) {
            let (normal, color) = shade(point, normal.normalize_or(Vec3::Y));
            mesh.positions.push(point.into());
            mesh.normals.push(normal.normalize_or(Vec3::Y).into());
            mesh.colors.push(vertex_color(color));
        }
        mesh.indices.extend(self.triangles.as_flattened().iter().map(|corner| first + corner));
    }
}

/// The level unit vector at some turns from +x, counter-clockwise seen from above.
pub(super) fn round(turns: f32) -> Vec3 {
    let (sin, cos) = libm::sincosf(TAU * turns);
    Vec3::new(cos, 0.0, -sin)
}

/// A point in the cube from -1 to 1.
pub(super) fn stray(seed: Seed) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| 2.0 * seed.mix(axis).unit() - 1.0))
}

pub(super) fn grey(level: f32) -> Vec3 {
    Vec3::splat(level)
}

pub(super) fn vertex_color(linear: Vec3) -> [u8; 4] {
    let [r, g, b] = linear.to_array().map(|channel| (channel * 255.0 + 0.5) as u8);
    [r, g, b, u8::MAX]
}
