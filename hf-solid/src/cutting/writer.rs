//! Gathers fragments into a mesh.

use std::collections::BTreeMap;

use glam::{DMat3, DVec2, DVec3};
use hf_grid::Transform;
use hf_synth::{MaterialRange, Mesh, Surface};
use rustc_hash::FxHashMap;

use super::Step;

/// A triangle that is fewer metres wide than this has no area in single precision.
const LEAST_WIDTH: f64 = 2e-6;
/// Its middle corner must be this many metres from the others, or splitting there leaves another like it.
const LEAST_SIDE: f64 = 1e-4;

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    /// In the mesh's own space, as the normal is.
    pub position: [f32; 3],
    pub normal: DVec3,
    pub uv: DVec2,
    pub uv2: DVec2,
    pub color: Option<[u8; 4]>,
    pub pivot: Option<[f32; 3]>,
}

impl Vertex {
    /// The point of a mesh's triangle that has these shares of its corners. Data that cannot be mixed is
    /// that of the first corner.
    pub fn mixed(mesh: &Mesh, corners: [u32; 3], shares: DVec3, position: [f32; 3]) -> Self {
        let corners = corners.map(|corner| corner as usize);
        let pair = |values: &[[f32; 2]]| {
            let [a, b, c] = corners.map(|at| values.get(at).copied().unwrap_or_default());
            mix([a, b, c].map(|value| DVec2::from(value.map(f64::from))), shares)
        };
        let normals = corners.map(|at| mesh.normals.get(at).copied().unwrap_or_default());
        Self {
            position,
            normal: mix(normals.map(|normal| DVec3::from(normal.map(f64::from))), shares),
            uv: pair(&mesh.uvs),
            uv2: pair(&mesh.uvs2),
            color: mesh.colors.get(corners[0]).copied(),
            pivot: mesh.pivots.get(corners[0]).copied(),
        }
    }
}

pub(super) struct Writer {
    origin: DVec3,
    to_local: DMat3,
    /// The metres along x and z that the second UVs of solids' faces cover.
    pub extent: DVec2,
    mesh: Mesh,
    known: FxHashMap<(Surface, [u32; 10]), u32>,
    triangles: BTreeMap<Surface, Vec<u32>>,
}

impl Writer {
    pub fn new(place: Transform) -> Self {
        Self {
            origin: place.origin().into(),
            to_local: DMat3::from_cols_array_2d(&place.axes()).transpose(),
            extent: DVec2::ONE,
            mesh: Mesh::default(),
            known: FxHashMap::default(),
            triangles: BTreeMap::new(),
        }
    }

    pub fn with_extent(self, extent: DVec2) -> Self {
        Self { extent, ..self }
    }

    pub fn local(&self, point: DVec3) -> [f32; 3] {
        (self.to_local * (point - self.origin) + 0.0).as_vec3().into()
    }

    /// The vertices of a fragment of a step's face.
    pub fn vertices_of(&self, step: &Step, face: usize, corners: [DVec3; 3]) -> [Vertex; 3] {
        let face = &step.solid.faces[face];
        let outwards = if step.carves { -1.0 } else { 1.0 };
        corners.map(|corner| {
            let (shares, position) = (shares(step.solid.corners(face), corner), self.local(corner));
            Vertex {
                position,
                normal: self.to_local * mix(face.normals, shares) * outwards,
                uv: mix(face.uvs, shares),
                uv2: DVec2::new(position[0].into(), position[2].into()) / self.extent,
                color: None,
                pivot: None,
            }
        })
    }

    pub fn solid_face(&mut self, surface: Surface, step: &Step, face: usize, corners: [DVec3; 3]) {
        self.triangle(surface, self.vertices_of(step, face, corners));
    }

    /// One with two corners that single precision cannot tell apart is left out.
    pub fn triangle(&mut self, surface: Surface, corners: [Vertex; 3]) {
        let [a, b, c] = corners.map(|corner| corner.position);
        if a != b && b != c && c != a {
            let indices = corners.map(|corner| self.index(surface, corner));
            self.triangles.entry(surface).or_default().extend(indices);
        }
    }

    fn index(&mut self, surface: Surface, vertex: Vertex) -> u32 {
        // Two triangles give the corner that they share slightly different values.
        const STEPS: f64 = (1 << 22) as f64;
        let rounded = |value: f64| ((value * STEPS).round() / STEPS + 0.0) as f32;
        let normal = vertex.normal.normalize_or(DVec3::Y).to_array().map(rounded);
        let [uv, uv2] = [vertex.uv, vertex.uv2].map(|pair| pair.to_array().map(rounded));
        let mut values = vertex.position.into_iter().chain(normal).chain(uv).chain(uv2);
        let key = std::array::from_fn(|_| values.next().map_or(0, f32::to_bits));
        let mesh = &mut self.mesh;
        *self.known.entry((surface, key)).or_insert_with(|| {
            mesh.positions.push(vertex.position);
            mesh.normals.push(normal);
            mesh.uvs.push(uv);
            mesh.uvs2.push(uv2);
            mesh.colors.extend(vertex.color);
            mesh.pivots.extend(vertex.pivot);
            mesh.positions.len() as u32 - 1
        })
    }

    fn point(&self, index: u32) -> DVec3 {
        self.mesh.positions[index as usize].map(f64::from).into()
    }

    /// If a triangle's corners lie in a line: the start and the end of its long side, and the corner between.
    fn in_line(&self, &[a, b, c]: &[u32; 3]) -> Option<[u32; 3]> {
        [[a, b, c], [b, c, a], [c, a, b]].into_iter().find(|corners| {
            let [start, end, middle] = corners.map(|corner| self.point(corner));
            let (back, on) = (start - middle, end - middle);
            back.dot(on) < 0.0
                && back.length().min(on.length()) > LEAST_SIDE
                && back.cross(on).length() < LEAST_WIDTH * start.distance(end)
        })
    }

    /// A boolean may join an edge to two shorter ones by a triangle with no area. The triangle across that
    /// edge is split in two instead, if it is in this mesh.
    fn split_at_flat_triangles(&mut self) {
        let mut flat = Vec::new();
        for (&surface, indices) in &self.triangles {
            let triangles = indices.as_chunks().0.iter();
            flat.extend(triangles.filter_map(|one| Some((surface, *one, self.in_line(one)?))));
        }
        for (surface, corners, line) in flat {
            if self.split_across(line) {
                self.remove(surface, corners);
            }
        }
    }

    fn split_across(&mut self, [start, end, middle]: [u32; 3]) -> bool {
        let side = [end, start].map(|corner| self.point(corner));
        let from_side = |&[a, b, c]: &[u32; 3]| {
            let is_on_side = |&[from, to, _]: &[u32; 3]| [self.point(from), self.point(to)] == side;
            let turned = [[a, b, c], [b, c, a], [c, a, b]].into_iter().find(is_on_side)?;
            self.in_line(&turned).is_none().then_some(([a, b, c], turned))
        };
        let across = self.triangles.iter().find_map(|(&surface, indices)| {
            Some((surface, indices.as_chunks().0.iter().find_map(from_side)?))
        });
        let Some((surface, (stored, corners @ [from, to, apex]))) = across else { return false };
        let shares = shares(corners.map(|corner| self.point(corner)), self.point(middle));
        let vertex =
            Vertex::mixed(&self.mesh, corners, shares, self.mesh.positions[middle as usize]);
        let between = self.index(surface, vertex);
        self.remove(surface, stored);
        self.triangles.entry(surface).or_default().extend([from, between, apex, between, to, apex]);
        true
    }

    fn remove(&mut self, surface: Surface, corners: [u32; 3]) {
        let indices = self.triangles.entry(surface).or_default();
        if let Some(at) = indices.as_chunks().0.iter().position(|one| *one == corners) {
            indices.drain(3 * at..3 * at + 3);
        }
        self.triangles.retain(|_, indices| !indices.is_empty());
    }

    pub fn finish(mut self) -> Mesh {
        self.split_at_flat_triangles();
        for (surface, indices) in self.triangles {
            let start = self.mesh.indices.len() as u32;
            self.mesh.indices.extend(indices);
            let indices = start..self.mesh.indices.len() as u32;
            self.mesh.ranges.push(MaterialRange { surface, indices });
        }
        self.mesh
    }
}

/// How much of each corner of a triangle there is in a point of its plane.
pub(super) fn shares([a, b, c]: [DVec3; 3], point: DVec3) -> DVec3 {
    let normal = (b - a).cross(c - a);
    let share = |from: DVec3, to: DVec3| (from - point).cross(to - point).dot(normal);
    let areas = DVec3::new(share(b, c), share(c, a), share(a, b)).max(DVec3::ZERO);
    if areas.element_sum() > 0.0 { areas / areas.element_sum() } else { DVec3::X }
}

fn mix<T>([a, b, c]: [T; 3], shares: DVec3) -> T
where
    T: std::ops::Mul<f64, Output = T> + std::ops::Add<Output = T>,
{
    a * shares.x + b * shares.y + c * shares.z
}
