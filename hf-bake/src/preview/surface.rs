//! The surface that a pixel shows.

use glam::{Mat3, Vec2, Vec3};
use hf_synth::Surface;

use super::SAMPLES;
use super::camera::Camera;
use super::raster::{Picture, side_values};
use super::stage::{Stage, is_built};
use super::texture::Look;

pub struct Hit {
    pub point: Vec3,
    pub normal: Vec3,
    pub color: Vec3,
    /// The inside of a wall, seen where its ceiling is left off.
    pub is_cut: bool,
    pub is_water: bool,
}

/// A triangle. Each matrix has a column for each corner.
struct Face<'a> {
    projected: [Vec3; 3],
    points: Mat3,
    normals: Mat3,
    colors: Option<Mat3>,
    uvs: [Vec2; 3],
    look: Option<&'a Look>,
    surface: Surface,
}

/// Reads a picture's pixels. It keeps the last triangle, which the next pixel mostly shows too.
pub struct Surfaces<'a> {
    stage: &'a Stage<'a>,
    camera: &'a Camera,
    picture: &'a Picture,
    last: Option<((u32, u32), Face<'a>)>,
}

impl<'a> Surfaces<'a> {
    pub fn new(stage: &'a Stage, camera: &'a Camera, picture: &'a Picture) -> Self {
        Self { stage, camera, picture, last: None }
    }

    pub fn at(&mut self, at: [usize; 2]) -> Option<Hit> {
        let triangle = self.picture.triangle(at);
        if self.last.as_ref().is_none_or(|last| last.0 != triangle) {
            self.last = Some((triangle, self.face(triangle)?));
        }
        let face = &self.last.as_ref()?.1;
        let sides = side_values(face.projected, at);
        let (area, [a, b, c]) = (sides.element_sum(), face.uvs);
        let weights = sides / area;
        let (point, normal) =
            (face.points * weights, (face.normals * weights).normalize_or(Vec3::Y));
        // The back of a leaf faces the other way.
        let normal =
            if area > 0.0 && matches!(face.surface, Surface::Model(_)) { -normal } else { normal };
        let uv = || {
            // One sample mostly stands for its whole pixel.
            let covered = ((b - a).perp_dot(c - a) / area).abs() * (SAMPLES * SAMPLES) as f32;
            (a + (b - a) * weights.y + (c - a) * weights.z, covered)
        };
        let color =
            face.look.map_or_else(|| self.stage.relief_tint(point.y, normal), |one| one.at(uv));
        Some(Hit {
            point,
            normal,
            color: face.colors.map_or(color, |colors| color * (colors * weights)),
            is_cut: area > 0.0 && is_built(face.surface),
            is_water: face.surface == Surface::Water,
        })
    }

    fn face(&self, (object, index): (u32, u32)) -> Option<Face<'a>> {
        let object = self.stage.objects.get(object as usize)?;
        let (mesh, vertices, range) =
            (&object.mesh, object.triangle(index), object.range_of(index));
        let columns = |[a, b, c]: [Vec3; 3]| Mat3::from_cols(a, b, c);
        let points = vertices.map(|vertex| object.point(vertex));
        let color =
            |vertex: u32| Vec3::from_slice(&mesh.colors[vertex as usize].map(f32::from)) / 255.0;
        Some(Face {
            projected: points.map(|point| self.camera.project(point)),
            points: columns(points),
            normals: columns(vertices.map(|vertex| object.normal(vertex))),
            colors: (!mesh.colors.is_empty()).then(|| columns(vertices.map(color))),
            uvs: vertices.map(|vertex| object.uv(vertex)),
            look: object.looks.get(range),
            surface: mesh.ranges[range].surface,
        })
    }
}
