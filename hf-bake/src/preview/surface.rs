//! The surface that a pixel shows.

use glam::{Mat3, Vec2, Vec3};
use hf_synth::Surface;

use super::camera::Camera;
use super::pixel::SAMPLES;
use super::raster::{Mark, Picture, side_values};
use super::stage::{Stage, is_built};
use super::texture::Swatch;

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
    /// Twice its area in the picture, which is positive if it is seen from behind.
    area: f32,
    swatch: Option<Swatch<'a>>,
    surface: Surface,
}

/// Reads a picture's pixels. It keeps the last triangle, which the next pixel mostly shows too.
pub struct Surfaces<'a> {
    stage: &'a Stage<'a>,
    camera: &'a Camera,
    picture: &'a Picture,
    last: Option<(Mark, Face<'a>)>,
}

impl<'a> Surfaces<'a> {
    pub fn new(stage: &'a Stage, camera: &'a Camera, picture: &'a Picture) -> Self {
        Self { stage, camera, picture, last: None }
    }

    #[inline]
    pub fn at(&mut self, at: [usize; 2]) -> Option<Hit> {
        let mark = Some(self.picture.mark(at)).filter(|&mark| mark != Mark::NOTHING)?;
        if self.last.as_ref().is_none_or(|last| last.0 != mark) {
            self.last = Some((mark, self.face(mark)));
        }
        let face = &self.last.as_ref()?.1;
        let (sides, [a, b, c]) = (side_values(&face.projected, at), face.uvs);
        // Rounding can put a sample far outside a sliver, and the sun's view may not have been drawn there.
        let sides = (sides * sides.element_sum().signum()).max(Vec3::ZERO);
        let weights = sides * (1.0 / sides.element_sum());
        let (point, normal) =
            (face.points * weights, (face.normals * weights).normalize_or(Vec3::Y));
        // The back of a leaf faces the other way.
        let is_back = face.area > 0.0;
        let normal =
            if is_back && matches!(face.surface, Surface::Model(_)) { -normal } else { normal };
        let color = match &face.swatch {
            Some(swatch) => swatch.at(a + (b - a) * weights.y + (c - a) * weights.z),
            None => self.stage.relief_tint(point.y, normal),
        };
        Some(Hit {
            point,
            normal,
            color: face.colors.as_ref().map_or(color, |colors| color * (*colors * weights)),
            is_cut: is_back && is_built(face.surface),
            is_water: face.surface == Surface::Water,
        })
    }

    fn face(&self, mark: Mark) -> Face<'a> {
        let object = &self.stage.objects[mark.object as usize];
        let (mesh, [a, b, c]) = (&*object.mesh, object.triangle(mark.index()));
        let points = Mat3::from_cols(object.point(a), object.point(b), object.point(c));
        let project = |corner: usize| self.camera.project(points.col(corner));
        let (projected, uvs) =
            ([project(0), project(1), project(2)], [object.uv(a), object.uv(b), object.uv(c)]);
        let area = (projected[1] - projected[0])
            .truncate()
            .perp_dot((projected[2] - projected[0]).truncate());
        // One sample mostly stands for its whole pixel.
        let covered =
            ((uvs[1] - uvs[0]).perp_dot(uvs[2] - uvs[0]) / area).abs() * (SAMPLES * SAMPLES) as f32;
        let color = |vertex: u32| {
            let [red, green, blue, _] = mesh.colors[vertex as usize];
            Vec3::new(red.into(), green.into(), blue.into()) * (1.0 / 255.0)
        };
        let range = object.range_of(mark.index());
        Face {
            projected,
            points,
            normals: Mat3::from_cols(object.normal(a), object.normal(b), object.normal(c)),
            colors: (!mesh.colors.is_empty())
                .then(|| Mat3::from_cols(color(a), color(b), color(c))),
            uvs,
            area,
            swatch: object.looks.get(range).map(|look| look.swatch(object.shade, covered)),
            surface: mesh.ranges[range].surface,
        }
    }
}
