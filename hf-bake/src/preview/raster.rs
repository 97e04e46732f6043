//! Finds the nearest triangle at each pixel of a parallel projection.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};
use hf_synth::Surface;

use super::camera::Camera;
use super::stage::{Object, Pass, Stage, is_built};
use super::texture::Look;

/// Rows that one thread draws at a time.
pub const BAND: usize = 128;
/// The side of the squares of pixels in which hidden things are skipped.
const TILE: usize = 8;
/// Ground that is no more than this many pixels deeper than its neighbour is the same slope.
const SAME_SLOPE: f32 = 8.0;

/// Columns and rows of the whole picture.
type Window = [Range<usize>; 2];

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
    /// For each tile, the depth of its farthest pixel, unless an object has been drawn there since.
    farthest: Vec<Option<f32>>,
}

impl Picture {
    /// Draws band number `band`, and the row below it for [`Self::is_edge`]. Near objects come first, so
    /// that the time goes by what shows, however deep a wood is.
    pub fn draw(stage: &Stage, camera: &Camera, pass: Pass, band: usize) -> Self {
        let [width, height] = camera.size;
        let rows = band * BAND..((band + 1) * BAND + 1).min(height);
        let pixels = vec![NOTHING; width * rows.len()];
        let farthest = vec![Some(NOTHING.depth); width.div_ceil(TILE) * rows.len().div_ceil(TILE)];
        let (mut picture, mut points) = (Self { width, rows, pixels, farthest }, Vec::new());
        for sight in &camera.sights {
            let window = picture.window(sight.low, sight.high);
            if window.iter().any(Range::is_empty) {
                continue;
            }
            let object = &stage.objects[sight.object as usize];
            let is_in_pass = object.mesh.ranges.iter().any(|range| pass.shows(range.surface));
            if !is_in_pass || picture.measure_farthest(&window) >= sight.high.z {
                continue;
            }
            camera.project_all(object, &mut points);
            let changed = picture.draw_object((sight.object, object), &points, pass);
            changed.into_iter().for_each(|tile| picture.farthest[tile] = None);
        }
        picture
    }

    /// Gives the tiles that it has drawn in.
    fn draw_object(
        &mut self,
        (number, object): (u32, &Object),
        points: &[Vec3],
        pass: Pass,
    ) -> Vec<usize> {
        let mut changed = Vec::new();
        for (slot, range) in object.mesh.ranges.iter().enumerate() {
            if !pass.shows(range.surface) {
                continue;
            }
            let cutout = object.looks.get(slot).and_then(Look::cutout);
            for index in range.indices.clone().step_by(3) {
                let (vertices, mark) =
                    (object.triangle(index), Pixel { depth: 0.0, object: number, index });
                let corners = vertices.map(|vertex| points[vertex as usize]);
                let is_there = |shares: Vec3| {
                    cutout.as_ref().is_none_or(|is_there| {
                        let [a, b, c] = vertices.map(|vertex| object.uv(vertex));
                        is_there(a * shares.x + b * shares.y + c * shares.z)
                    })
                };
                self.fill(corners, mark, is_there, &mut changed);
            }
        }
        changed
    }

    /// `is_there` gets each corner's share of a pixel.
    fn fill(
        &mut self,
        corners @ [a, b, c]: [Vec3; 3],
        mark: Pixel,
        is_there: impl Fn(Vec3) -> bool,
        changed: &mut Vec<usize>,
    ) {
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let (window, depths) = (self.window(low, high), Vec3::new(a.z, b.z, c.z));
        if window.iter().any(Range::is_empty) {
            return;
        }
        for (tile, [columns, rows]) in self.tiles(&window) {
            let farthest = self.farthest[tile].unwrap_or(NOTHING.depth);
            let is_large = columns.len() * rows.len() > 2 * TILE;
            if farthest >= high.z || (is_large && !may_show(corners, [&columns, &rows], farthest)) {
                continue;
            }
            let mut is_changed = false;
            for y in rows {
                let row = &mut self.pixels[(y - self.rows.start) * self.width..][columns.clone()];
                for (x, pixel) in columns.clone().zip(row) {
                    let sides = side_values(corners, [x, y]);
                    if sides.min_element() >= 0.0 || sides.max_element() <= 0.0 {
                        let depth = sides.dot(depths) / sides.element_sum();
                        if depth > pixel.depth && is_there(sides / sides.element_sum()) {
                            (*pixel, is_changed) = (Pixel { depth, ..mark }, true);
                        }
                    }
                }
            }
            if is_changed && changed.last() != Some(&tile) {
                changed.push(tile);
            }
        }
    }

    /// The pixels of this band whose centres are in a box.
    fn window(&self, low: Vec3, high: Vec3) -> Window {
        let centres = |low: f32, high: f32, within: Range<usize>| {
            ((low + 0.499) as u32 as usize).max(within.start)
                ..((high + 0.501) as u32 as usize).min(within.end)
        };
        [centres(low.x, high.x, 0..self.width), centres(low.y, high.y, self.rows.clone())]
    }

    /// Each tile that a window meets, with their common part.
    fn tiles(&self, [columns, rows]: &Window) -> impl Iterator<Item = (usize, Window)> + use<> {
        let parts = |whole: Range<usize>| {
            let part = move |tile: usize| {
                (tile * TILE).max(whole.start)..((tile + 1) * TILE).min(whole.end)
            };
            (whole.start / TILE..whole.end.div_ceil(TILE)).map(move |tile| (tile, part(tile)))
        };
        let (columns, first_row) = (columns.clone(), self.rows.start / TILE);
        let across = self.width.div_ceil(TILE);
        parts(rows.clone()).flat_map(move |(row, rows)| {
            let first = (row - first_row) * across;
            parts(columns.clone())
                .map(move |(column, columns)| (first + column, [columns, rows.clone()]))
        })
    }

    /// The depth of the farthest pixel in the tiles under a window.
    fn measure_farthest(&mut self, window: &Window) -> f32 {
        let mut least = f32::MAX;
        for (tile, [columns, rows]) in self.tiles(window) {
            let depth = *self.farthest[tile].get_or_insert_with(|| {
                let (x, y) =
                    (columns.start / TILE * TILE, rows.start / TILE * TILE - self.rows.start);
                let lines = self.pixels.chunks(self.width).skip(y).take(TILE);
                let pixels = lines.flat_map(|line| line[x..].iter().take(TILE));
                pixels.fold(f32::MAX, |least, pixel| least.min(pixel.depth))
            });
            least = least.min(depth);
        }
        least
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

    /// Whether two pixels side by side are so alike that one shading will do for both.
    pub fn is_one_surface(&self, stage: &Stage, [a, b]: [[usize; 2]; 2]) -> bool {
        let [a, b] = [self.pixel(a), self.pixel(b)];
        let is_one_slope = || {
            let object = &stage.objects[a.object as usize];
            let range = &object.mesh.ranges[object.range_of(a.index)];
            range.surface == Surface::Ground
                && range.indices.contains(&b.index)
                && (a.depth - b.depth).abs() < SAME_SLOPE
        };
        a.object == b.object && (a.index == b.index || is_one_slope())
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

/// Whether a triangle may cover some of these pixels, and be nearer there than a depth.
fn may_show(
    corners @ [a, b, c]: [Vec3; 3],
    [columns, rows]: [&Range<usize>; 2],
    depth: f32,
) -> bool {
    // All is linear, so its extremes are at the corners. These are a pixel out, for the sake of rounding.
    let [left, top] = [columns.start, rows.start].map(|first| first.saturating_sub(1));
    let ends = [[left, top], [columns.end, top], [left, rows.end], [columns.end, rows.end]];
    let area = (b - a).xy().perp_dot((c - a).xy());
    let shares = ends.map(|at| side_values(corners, at) / area);
    let is_beside = shares.into_iter().fold(Vec3::MIN, Vec3::max).min_element() < 0.0;
    !is_beside && shares.iter().any(|shares| shares.dot(Vec3::new(a.z, b.z, c.z)) > depth)
}

/// Twice the area between a pixel's centre and the side facing each corner. Two triangles get
/// exactly opposite values for the side that they share, so no pixel falls between them.
pub fn side_values([a, b, c]: [Vec3; 3], [x, y]: [usize; 2]) -> Vec3 {
    let centre = Vec2::new(x as i32 as f32, y as i32 as f32) + 0.5;
    let [a, b, c] = [a, b, c].map(|corner| corner.xy() - centre);
    Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b))
}
