//! Finds the nearest triangle at each pixel of a parallel projection.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

use rayon::prelude::*;

use super::stage::{Object, Pass, Stage, is_built};

/// Rows that one thread draws at a time.
const BAND: usize = 128;

pub struct Camera {
    /// Into pixels right, pixels down, and the same units towards the eye.
    view: Mat3,
    offset: Vec3,
    size: [usize; 2],
    pub pixels_per_metre: f32,
    /// The rows that each object spans.
    rows: Vec<[f32; 2]>,
}

impl Camera {
    /// Looks from the direction `eye`, with the stage filling the share `fill` of the picture.
    pub fn framing(stage: &Stage, eye: Vec3, size: [usize; 2], fill: f32) -> Self {
        let eye = eye.normalize();
        let right = Vec3::Y.cross(eye).try_normalize().unwrap_or(Vec3::X);
        let turn = Mat3::from_cols(right, right.cross(eye), eye).transpose();
        let join = |[low, high]: [Vec2; 2], [a, b]: [Vec2; 2]| [low.min(a), high.max(b)];
        let extent = |object: &Object| {
            let points = (0..object.mesh.positions.len() as u32)
                .map(|vertex| (turn * object.point(vertex)).xy());
            points.map(|point| [point; 2]).fold([Vec2::MAX, Vec2::MIN], join)
        };
        let extents: Vec<_> = stage.objects.par_iter().map(extent).collect();
        let [low, high] = extents.iter().copied().reduce(join).unwrap_or([Vec2::ZERO, Vec2::ONE]);
        let picture = Vec2::new(size[0] as f32, size[1] as f32);
        let scale = (picture / (high - low).max(Vec2::splat(1e-3))).min_element() * fill;
        let offset = (picture - (low + high) * scale) / 2.0;
        let rows = extents.iter().map(|ends| ends.map(|end| end.y * scale + offset.y)).collect();
        Self { view: turn * scale, offset: offset.extend(0.0), size, pixels_per_metre: scale, rows }
    }

    pub fn project(&self, point: Vec3) -> Vec3 {
        self.view * point + self.offset
    }
}

#[derive(Clone, Copy)]
struct Pixel {
    depth: f32,
    object: u32,
    /// Where the triangle starts in its mesh's indices.
    index: u32,
}

const NOTHING: Pixel = Pixel { depth: f32::MIN, object: u32::MAX, index: 0 };

/// The surface that a pixel shows.
pub struct Hit {
    pub point: Vec3,
    pub normal: Vec3,
    pub color: Vec3,
    /// The inside of a wall, seen where its ceiling is left off.
    pub is_cut: bool,
    pub is_water: bool,
}

pub struct Picture {
    size: [usize; 2],
    pixels: Vec<Pixel>,
}

impl Picture {
    pub fn draw(stage: &Stage, camera: &Camera, pass: Pass) -> Self {
        let [width, height] = camera.size;
        let mut pixels = Vec::new();
        pixels.par_extend(rayon::iter::repeat_n(NOTHING, width * height));
        pixels.par_chunks_mut(width * BAND).enumerate().for_each(|(band, pixels)| {
            let (top, mut points) = ((band * BAND) as f32, Vec::new());
            for ((number, object), [first, last]) in (0..).zip(&stage.objects).zip(&camera.rows) {
                if *last < top - 1.0 || *first > top + BAND as f32 + 1.0 {
                    continue;
                }
                points.clear();
                points.extend(
                    (0..object.mesh.positions.len() as u32)
                        .map(|vertex| camera.project(object.point(vertex))),
                );
                for range in object.mesh.ranges.iter().filter(|range| pass.shows(range.surface)) {
                    for index in range.indices.clone().step_by(3) {
                        let corners = triangle(object, index).map(|vertex| points[vertex as usize]);
                        fill(
                            corners,
                            band * BAND,
                            width,
                            pixels,
                            Pixel { depth: 0.0, object: number, index },
                        );
                    }
                }
            }
        });
        Self { size: camera.size, pixels }
    }

    fn pixel(&self, [x, y]: [usize; 2]) -> Pixel {
        self.pixels[y.min(self.size[1] - 1) * self.size[0] + x.min(self.size[0] - 1)]
    }

    /// Greater is nearer to the eye.
    pub fn depth(&self, at: [usize; 2]) -> f32 {
        self.pixel(at).depth
    }

    pub fn hit(&self, stage: &Stage, camera: &Camera, at: [usize; 2]) -> Option<Hit> {
        let pixel = self.pixel(at);
        let object = stage.objects.get(pixel.object as usize)?;
        let vertices = triangle(object, pixel.index);
        let points = vertices.map(|vertex| object.point(vertex));
        let sides = side_values(points.map(|point| camera.project(point)), at);
        let weights = sides / sides.element_sum();
        let mix = |[a, b, c]: [Vec3; 3]| a * weights.x + b * weights.y + c * weights.z;
        let (point, normal) =
            (mix(points), mix(vertices.map(|vertex| object.normal(vertex))).normalize_or(Vec3::Y));

        let range = object.range_of(pixel.index);
        let uv = || {
            let uv = |vertex: u32| {
                object.mesh.uvs.get(vertex as usize).map_or(Vec2::ZERO, |&uv| uv.into())
            };
            let [a, b, c] = vertices.map(uv);
            (
                a + (b - a) * weights.y + (c - a) * weights.z,
                ((b - a).perp_dot(c - a) / sides.element_sum()).abs(),
            )
        };
        let look = object.looks.get(range);
        let mut color = look.map_or_else(|| stage.relief_tint(point.y, normal), |look| look.at(uv));
        if !object.mesh.colors.is_empty() {
            let [a, b, c] =
                vertices.map(|vertex| object.mesh.colors[vertex as usize].map(f32::from));
            color *= mix([a, b, c].map(|rgba| Vec3::from_slice(&rgba))) / 255.0;
        }
        let is_cut = sides.element_sum() > 0.0 && is_built(object.mesh.ranges[range].surface);
        let is_water = object.mesh.ranges[range].surface == hf_synth::Surface::Water;
        Some(Hit { point, normal, color, is_cut, is_water })
    }

    /// Whether a pixel is at a crease or the outline of something built. Ground has no such lines.
    pub fn is_edge(&self, stage: &Stage, [x, y]: [usize; 2]) -> bool {
        let plane = |pixel: Pixel| {
            let object = stage.objects.get(pixel.object as usize)?;
            let vertex = object.mesh.indices[pixel.index as usize];
            is_built(object.mesh.ranges[object.range_of(pixel.index)].surface)
                .then(|| (object.normal(vertex), object.point(vertex)))
        };
        let here = self.pixel([x, y]);
        [[x + 1, y], [x, y + 1]].into_iter().map(|at| self.pixel(at)).any(|next| {
            (next.object, next.index) != (here.object, here.index)
                && match (plane(here), plane(next)) {
                    (Some((n, p)), Some((m, q))) => {
                        n.dot(m) < 0.9 || (n == m && n.dot(p - q).abs() > 0.05)
                    }
                    (a, b) => a.is_some() != b.is_some(),
                }
        })
    }
}

fn triangle(object: &Object, index: u32) -> [u32; 3] {
    [0, 1, 2].map(|corner| object.mesh.indices[index as usize + corner])
}

/// Twice the area between a pixel's centre and the side facing each corner. Two triangles get
/// exactly opposite values for the side that they share, so no pixel falls between them.
fn side_values([a, b, c]: [Vec3; 3], [x, y]: [usize; 2]) -> Vec3 {
    let centre = Vec2::new(x as f32 + 0.5, y as f32 + 0.5);
    let [a, b, c] = [a, b, c].map(|corner| corner.xy() - centre);
    Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b))
}

fn fill(
    corners @ [a, b, c]: [Vec3; 3],
    top: usize,
    width: usize,
    pixels: &mut [Pixel],
    mark: Pixel,
) {
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    let centres = |low: f32, high: f32| (low + 0.499) as usize..(high + 0.501) as usize;
    let (columns, rows) = (centres(low.x, high.x), centres(low.y, high.y));
    for y in rows.start.max(top)..rows.end.min(top + pixels.len() / width) {
        for x in columns.start..columns.end.min(width) {
            let sides = side_values(corners, [x, y]);
            if sides.min_element() >= 0.0 || sides.max_element() <= 0.0 {
                let depth = sides.dot(Vec3::new(a.z, b.z, c.z)) / sides.element_sum();
                let pixel = &mut pixels[(y - top) * width + x];
                if depth > pixel.depth {
                    *pixel = Pixel { depth, ..mark };
                }
            }
        }
    }
}
