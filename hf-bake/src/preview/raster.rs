//! Finds the nearest triangle at each sample of a parallel projection, eight samples at a time.

use std::ops::Range;

use fearless_simd::{Level, dispatch, f32x8, prelude::*, u32x8};
use glam::{Vec2, Vec3, Vec3Swizzles};
use hf_synth::Surface;

use super::camera::Camera;
use super::stage::{Object, Pass, Stage, is_built};
use super::texture::Look;

/// Rows that one thread draws at a time.
pub const BAND: usize = 64;
const LANES: usize = 8;
/// Ground that is no more than this many samples deeper than its neighbour is the same slope.
const SAME_SLOPE: f32 = 8.0;

/// Flags beside a triangle's place, which save looking up what it is part of.
const GROUND: u32 = 1 << 30;
const BUILT: u32 = 1 << 31;

/// Columns and rows of the whole picture.
type Window = [Range<usize>; 2];

/// What a sample shows.
#[derive(Clone, Copy, PartialEq)]
pub struct Mark {
    pub object: u32,
    /// Where the triangle starts in its mesh's indices, with the flags.
    triangle: u32,
}

impl Mark {
    pub const NOTHING: Self = Self { object: u32::MAX, triangle: 0 };

    /// Where the triangle starts in its mesh's indices.
    pub fn index(self) -> u32 {
        self.triangle & !(GROUND | BUILT)
    }
}

/// A band of a camera's view, with one more row and column for [`Self::is_edge`].
pub struct Picture {
    pass: Pass,
    width: usize,
    /// From one row to the next, in whole vectors.
    stride: usize,
    top: usize,
    /// The columns that are being drawn.
    wanted: Range<usize>,
    depths: Vec<f32>,
    /// The two halves of each [`Mark`]. A shadow needs neither.
    objects: Vec<u32>,
    triangles: Vec<u32>,
    is_blank: bool,
    /// The vertices of the object in hand.
    points: Vec<Vec3>,
}

impl Picture {
    pub fn new(camera: &Camera, pass: Pass) -> Self {
        let (width, stride) = (camera.size[0], (camera.size[0] + 1).next_multiple_of(LANES));
        let marks = if pass == Pass::Shadow { 0 } else { stride * (BAND + 1) };
        Self {
            pass,
            width,
            stride,
            top: 0,
            wanted: 0..0,
            depths: vec![f32::MIN; stride * (BAND + 1)],
            objects: vec![Mark::NOTHING.object; marks],
            triangles: vec![Mark::NOTHING.triangle; marks],
            is_blank: true,
            points: Vec::new(),
        }
    }

    /// Replaces it with some columns of band number `band`. Near objects come first, so that the time goes by
    /// what shows, however deep a wood is.
    pub fn draw(&mut self, stage: &Stage, camera: &Camera, band: usize, columns: Range<usize>) {
        if !self.is_blank {
            self.depths.fill(f32::MIN);
            self.objects.fill(Mark::NOTHING.object);
            self.triangles.fill(Mark::NOTHING.triangle);
        }
        (self.top, self.is_blank) = (band * BAND, true);
        self.wanted = columns.start..self.width.min(columns.end + 1);
        let is_glass = self.pass == Pass::Glass;
        for sight in camera.sights_in(band).filter(|sight| sight.has_glass || !is_glass) {
            if !self.hides(self.window(sight.low, sight.high), sight.high.z) {
                let object = &stage.objects[sight.object as usize];
                camera.project_all(object, &mut self.points);
                dispatch!(Level::new(), simd => self.draw_object(simd, sight.object, object));
                self.is_blank = false;
            }
        }
    }

    /// Whether all of a window is at least as near as a depth.
    fn hides(&self, [columns, mut rows]: Window, depth: f32) -> bool {
        let row = |y: usize| &self.depths[self.place([columns.start, y])..][..columns.len()];
        columns.is_empty() || rows.all(|y| row(y).iter().all(|&own| own >= depth))
    }

    #[inline(always)]
    fn draw_object<S: Simd>(&mut self, simd: S, number: u32, object: &Object) {
        let (mesh, points) = (&*object.mesh, std::mem::take(&mut self.points));
        for (slot, range) in mesh.ranges.iter().enumerate() {
            if !self.pass.shows(range.surface) {
                continue;
            }
            let look = object.looks.get(slot);
            let cutout = look.and_then(Look::cutout);
            let hides_backs = matches!(range.surface, Surface::Model(_))
                && look.is_some_and(|look| !look.has_back);
            let flags = match range.surface {
                Surface::Ground => GROUND,
                surface if is_built(surface) => BUILT,
                _ => 0,
            };
            let indices = &mesh.indices[range.indices.start as usize..range.indices.end as usize];
            for (count, vertices @ &[a, b, c]) in (0..).zip(indices.as_chunks().0) {
                let corners @ [a, b, c] =
                    [points[a as usize], points[b as usize], points[c as usize]];
                let window = self.window(a.min(b).min(c), a.max(b).max(c));
                let is_back = (b - a).xy().perp_dot((c - a).xy()) > 0.0;
                if window[0].is_empty() | window[1].is_empty() | (hides_backs & is_back) {
                    continue;
                }
                let is_there = cutout.as_ref().map(|is_there| {
                    let [a, b, c] = vertices.map(|vertex| object.uv(vertex));
                    move |shares: Vec3| is_there(a * shares.x + b * shares.y + c * shares.z)
                });
                let mark =
                    Mark { object: number, triangle: (range.indices.start + 3 * count) | flags };
                self.fill(simd, corners, window, mark, is_there);
            }
        }
        self.points = points;
    }

    /// `is_there` gets each corner's share of a sample.
    #[inline(always)]
    fn fill<S: Simd>(
        &mut self,
        simd: S,
        corners @ [a, b, c]: [Vec3; 3],
        [columns, rows]: Window,
        mark: Mark,
        is_there: Option<impl Fn(Vec3) -> bool>,
    ) {
        let centres = f32x8::load_array(simd, [0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]);
        for y in rows {
            let middle = y as i32 as f32 + 0.5;
            let (ay, by, cy) = (a.y - middle, b.y - middle, c.y - middle);
            let is_wide = columns.len() > 3 * LANES;
            let columns =
                if is_wide { crossing(corners, middle, &columns) } else { columns.clone() };
            for x in (columns.start / LANES..columns.end.div_ceil(LANES)).map(|at| at * LANES) {
                // These are the `side_values`.
                let left = -(centres + x as i32 as f32);
                let (ax, bx, cx) = (left + a.x, left + b.x, left + c.x);
                let (u, v, w) = (bx * cy - cx * by, cx * ay - ax * cy, ax * by - bx * ay);
                let is_inside = u.min(v).min(w).simd_ge(0.0) | u.max(v).max(w).simd_le(0.0);

                let (lanes, area) = (self.place([x, y])..self.place([x, y]) + LANES, u + v + w);
                let old = f32x8::from_slice(simd, &self.depths[lanes.clone()]);
                let new = (u * a.z + v * b.z + w * c.z) / area;
                let mut shows = is_inside & new.simd_gt(old);
                if let Some(is_there) = &is_there {
                    for lane in 0..LANES {
                        if shows.test(lane)
                            && !is_there(Vec3::new(u[lane], v[lane], w[lane]) / area[lane])
                        {
                            shows.set(lane, false);
                        }
                    }
                }
                shows.select(new, old).store_slice(&mut self.depths[lanes.clone()]);
                if self.pass != Pass::Shadow {
                    for (plane, value) in
                        [(&mut self.objects, mark.object), (&mut self.triangles, mark.triangle)]
                    {
                        let plane = &mut plane[lanes.clone()];
                        shows
                            .select(u32x8::splat(simd, value), u32x8::from_slice(simd, plane))
                            .store_slice(plane);
                    }
                }
            }
        }
    }

    /// The samples of this band whose centres are in a box.
    #[inline(always)]
    fn window(&self, low: Vec3, high: Vec3) -> Window {
        let centres = |low: f32, high: f32, within: Range<usize>| {
            ((low + 0.499) as u32 as usize).max(within.start)
                ..((high + 0.501) as u32 as usize).min(within.end)
        };
        [
            centres(low.x, high.x, self.wanted.clone()),
            centres(low.y, high.y, self.top..self.top + BAND + 1),
        ]
    }

    #[inline(always)]
    fn place(&self, [x, y]: [usize; 2]) -> usize {
        (y - self.top) * self.stride + x
    }

    pub fn is_blank(&self) -> bool {
        self.is_blank
    }

    /// Greater is nearer to the eye.
    #[inline]
    pub fn depth(&self, at: [usize; 2]) -> f32 {
        self.depths[self.place(at)]
    }

    pub fn rows_of_depths(&self) -> impl Iterator<Item = &[f32]> {
        self.depths.chunks(self.stride).map(|row| &row[..self.width])
    }

    #[inline]
    pub fn mark(&self, at: [usize; 2]) -> Mark {
        Mark { object: self.objects[self.place(at)], triangle: self.triangles[self.place(at)] }
    }

    /// Whether the three by three samples from `first` on all show the same.
    #[inline]
    pub fn is_uniform(&self, first: [usize; 2]) -> bool {
        let is_uniform = |plane: &[u32]| {
            let square = &plane[self.place(first)..][..2 * self.stride + 3];
            let row = |y: usize| &square[y * self.stride..][..3];
            (0..3).flat_map(row).fold(0, |differs, value| differs | (value ^ square[0])) == 0
        };
        is_uniform(&self.triangles) && is_uniform(&self.objects)
    }

    /// Whether two samples side by side are so alike that one shading will do for both.
    #[inline]
    pub fn is_one_surface(&self, [first, second]: [[usize; 2]; 2]) -> bool {
        let (a, b) = (self.mark(first), self.mark(second));
        let is_one_slope = || (self.depth(first) - self.depth(second)).abs() < SAME_SLOPE;
        a == b || (a.object == b.object && a.triangle & b.triangle & GROUND != 0 && is_one_slope())
    }

    /// Whether a sample is at a crease or the outline of something built. Ground has no such lines.
    #[inline]
    pub fn is_edge(&self, stage: &Stage, [x, y]: [usize; 2]) -> bool {
        let here = self.mark([x, y]);
        let is_edge = |next: Mark| match (here.triangle & BUILT != 0, next.triangle & BUILT != 0) {
            (true, true) => here != next && is_crease(stage, [here, next]),
            (is_built, is_next_built) => is_built != is_next_built,
        };
        is_edge(self.mark([x + 1, y])) || is_edge(self.mark([x, y + 1]))
    }
}

/// Whether two triangles meet at an angle, or one stands a step in front of the other.
fn is_crease(stage: &Stage, marks: [Mark; 2]) -> bool {
    let [(n, p), (m, q)] = marks.map(|mark| {
        let object = &stage.objects[mark.object as usize];
        let vertex = object.mesh.indices[mark.index() as usize];
        (object.normal(vertex).normalize_or(Vec3::Y), object.point(vertex))
    });
    n.dot(m) < 0.9 || (n == m && n.dot(p - q).abs() > 0.05)
}

/// Those of some columns in which a triangle crosses the line at `y`, with one to spare at each end.
#[inline(always)]
fn crossing([a, b, c]: [Vec3; 3], y: f32, columns: &Range<usize>) -> Range<usize> {
    let (mut low, mut high) = (f32::MAX, f32::MIN);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let share = (y - from.y) / (to.y - from.y);
        if (0.0..=1.0).contains(&share) {
            let x = from.x + (to.x - from.x) * share;
            (low, high) = (low.min(x), high.max(x));
        }
    }
    ((low - 1.0) as u32 as usize).max(columns.start)
        ..((high + 2.0) as u32 as usize).min(columns.end)
}

/// Twice the area between a sample's centre and the side facing each corner. Two triangles get
/// exactly opposite values for the side that they share, so no sample falls between them.
#[inline]
pub fn side_values(&[a, b, c]: &[Vec3; 3], [x, y]: [usize; 2]) -> Vec3 {
    let centre = Vec2::new(x as i32 as f32, y as i32 as f32) + 0.5;
    let (a, b, c) = (a.xy() - centre, b.xy() - centre, c.xy() - centre);
    Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b))
}
