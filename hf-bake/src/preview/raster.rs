//! Finds the nearest triangle at each pixel of a parallel projection.

use std::ops::Range;

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

use super::stage::{Object, Pass, Stage, is_built};
use super::texture::Look;

/// Rows that one thread draws at a time.
pub const BAND: usize = 128;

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
        let extents = crate::threads::map(stage.objects.iter().collect(), extent);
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

/// Some rows of a camera's view.
pub struct Picture {
    width: usize,
    rows: Range<usize>,
    pixels: Vec<Pixel>,
}

impl Picture {
    /// Draws band number `band`, and the row below it for [`Self::is_edge`].
    pub fn draw(stage: &Stage, camera: &Camera, pass: Pass, band: usize) -> Self {
        let [width, height] = camera.size;
        let rows = band * BAND..((band + 1) * BAND + 1).min(height);
        let (pixels, mut points) = (vec![NOTHING; width * rows.len()], Vec::new());
        let (top, bottom) = (rows.start as f32 - 1.0, rows.end as f32 + 1.0);
        let mut picture = Self { width, rows, pixels };
        for ((number, object), &[first, last]) in (0..).zip(&stage.objects).zip(&camera.rows) {
            let ranges = || object.mesh.ranges.iter().filter(|range| pass.shows(range.surface));
            if last < top || first > bottom || ranges().next().is_none() {
                continue;
            }
            points.clear();
            points.extend(
                (0..object.mesh.positions.len() as u32)
                    .map(|vertex| camera.project(object.point(vertex))),
            );
            for range in ranges() {
                let look = object.looks.get(object.range_of(range.indices.start));
                let cutout = look.and_then(Look::cutout);
                for index in range.indices.clone().step_by(3) {
                    let (vertices, mark) =
                        (object.triangle(index), Pixel { depth: 0.0, object: number, index });
                    let corners = vertices.map(|vertex| points[vertex as usize]);
                    let Some(is_there) = &cutout else {
                        picture.fill(corners, mark, |_| true);
                        continue;
                    };
                    let [a, b, c] = vertices.map(|vertex| object.uv(vertex));
                    picture.fill(corners, mark, |shares| {
                        is_there(a * shares.x + b * shares.y + c * shares.z)
                    });
                }
            }
        }
        picture
    }

    /// `is_there` gets each corner's share of a pixel.
    fn fill(
        &mut self,
        corners @ [a, b, c]: [Vec3; 3],
        mark: Pixel,
        is_there: impl Fn(Vec3) -> bool,
    ) {
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let centres = |low: f32, high: f32, within: &Range<usize>| {
            ((low + 0.499) as u32 as usize).max(within.start)
                ..((high + 0.501) as u32 as usize).min(within.end)
        };
        for y in centres(low.y, high.y, &self.rows) {
            for x in centres(low.x, high.x, &(0..self.width)) {
                let sides = side_values(corners, [x, y]);
                if sides.min_element() >= 0.0 || sides.max_element() <= 0.0 {
                    let depth = sides.dot(Vec3::new(a.z, b.z, c.z)) / sides.element_sum();
                    let pixel = &mut self.pixels[(y - self.rows.start) * self.width + x];
                    if depth > pixel.depth && is_there(sides / sides.element_sum()) {
                        *pixel = Pixel { depth, ..mark };
                    }
                }
            }
        }
    }

    fn pixel(&self, [x, y]: [usize; 2]) -> Pixel {
        self.pixels
            [(y.min(self.rows.end - 1) - self.rows.start) * self.width + x.min(self.width - 1)]
    }

    /// Greater is nearer to the eye.
    pub fn depth(&self, at: [usize; 2]) -> f32 {
        self.pixel(at).depth
    }

    pub fn depths(&self) -> impl Iterator<Item = f32> {
        self.pixels.iter().map(|pixel| pixel.depth)
    }

    /// The object that a pixel shows, and where the triangle starts in its indices.
    pub fn triangle(&self, at: [usize; 2]) -> (u32, u32) {
        let Pixel { object, index, .. } = self.pixel(at);
        (object, index)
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

/// Twice the area between a pixel's centre and the side facing each corner. Two triangles get
/// exactly opposite values for the side that they share, so no pixel falls between them.
pub fn side_values([a, b, c]: [Vec3; 3], [x, y]: [usize; 2]) -> Vec3 {
    let centre = Vec2::new(x as i32 as f32, y as i32 as f32) + 0.5;
    let [a, b, c] = [a, b, c].map(|corner| corner.xy() - centre);
    Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b))
}
