//! Finds which tiles of a picture a change of the level can have touched, so that only those are drawn.
//!
//! A tile's hash covers all that is drawn in it, and all that the sun sees in front of and round that.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::ops::Range;

use glam::Vec3;
use twox_hash::XxHash3_128;

use super::camera::{Camera, Sight};
use super::raster::BAND;
use super::stage::{Object, Stage};
use crate::key::Key;

/// An object that covers more samples than this is followed triangle by triangle.
const LARGE: f32 = 256.0 * 256.0;
/// A triangle is followed in parts that span no more samples than this.
const LONG: f32 = 64.0;
/// Past this many patches, no triangle is divided.
const MOST_PATCHES: usize = 1 << 21;

/// The eye's view or the sun's, divided into square tiles.
#[derive(Clone, Copy)]
pub struct View<'a> {
    camera: &'a Camera,
    /// The samples along a tile. It divides [`BAND`].
    side: usize,
    /// How many samples from its own a pixel looks at.
    reach: f32,
}

/// The first and the last column and row of some tiles.
type TileRect = [[u8; 2]; 2];

impl<'a> View<'a> {
    /// Its tiles are a band high.
    pub fn of_eye(camera: &'a Camera) -> Self {
        Self { camera, side: BAND, reach: 2.0 }
    }

    pub fn of_sun(camera: &'a Camera) -> Self {
        Self { camera, side: BAND / 2, reach: 6.0 }
    }

    pub fn tiles<T: Clone>(self, value: T) -> Tiles<T> {
        let [columns, rows] = self.camera.size.map(|samples| samples.div_ceil(self.side));
        Tiles { side: self.side, columns, values: vec![value; columns * rows] }
    }

    /// The tiles whose pixels may look into a box.
    #[inline]
    fn round(self, [low, high]: [Vec3; 2]) -> TileRect {
        let tile = |at: f32, axis: usize| {
            ((at as u32 as usize).min(self.camera.size[axis] - 1) >> self.side.ilog2()) as u8
        };
        [low - self.reach, high + self.reach].map(|at| [tile(at.x, 0), tile(at.y, 1)])
    }
}

/// A value for each tile of a view, row by row.
pub struct Tiles<T> {
    side: usize,
    columns: usize,
    values: Vec<T>,
}

impl<T> Tiles<T> {
    pub fn in_band(&self, band: usize) -> &[T] {
        self.values.chunks(self.columns * BAND / self.side).nth(band).unwrap_or_default()
    }

    pub fn set(&mut self, [column, row]: [usize; 2], value: T) {
        self.values[row * self.columns + column] = value;
    }

    fn places(&self, [first, last]: TileRect) -> impl Iterator<Item = usize> + use<T> {
        let (columns, [left, top], [right, bottom]) =
            (self.columns, first.map(usize::from), last.map(usize::from));
        (top..bottom + 1).flat_map(move |row| row * columns + left..row * columns + right + 1)
    }
}

impl Tiles<bool> {
    /// The samples of a band, from the first column that has a tile set to the last.
    pub fn span(&self, band: usize) -> Option<Range<usize>> {
        let set = self.in_band(band).iter().enumerate().filter(|(_, is_set)| **is_set);
        let columns = set.map(|(at, _)| at % self.columns);
        Some(columns.clone().min()? * self.side..(columns.max()? + 1) * self.side)
    }
}

/// An object, or some triangles of a large one.
struct Patch {
    hash: u128,
    /// Where it counts in the eye's view, and in the sun's.
    tiles: [TileRect; 2],
}

/// All that is drawn, in the order in which the eye's view draws it.
pub struct Patches<'a> {
    /// The eye's and the sun's.
    views: [View<'a>; 2],
    list: Vec<Patch>,
}

impl<'a> Patches<'a> {
    pub fn new(stage: &Stage, views @ [eye, sun]: [View<'a>; 2]) -> Self {
        let mut in_sun = vec![TileRect::default(); stage.objects.len()];
        for &Sight { object, low, high, .. } in sun.camera.sights() {
            in_sun[object as usize] = sun.round([low, high]);
        }
        let (mut patches, hashes) = (Self { views, list: Vec::new() }, stage.hashes());
        let mut counts = BTreeMap::<_, usize>::new();
        for &Sight { object: number, low, high, .. } in eye.camera.sights() {
            let number = number as usize;
            if (high - low).truncate().element_product() > LARGE {
                let object = &stage.objects[number];
                let count = counts.entry(object.placement().map(f32::to_bits)).or_default();
                *count += 1;
                patches.add_triangles(object, *count);
            } else {
                let tiles = [eye.round([low, high]), in_sun[number]];
                patches.list.push(Patch { hash: hashes[number], tiles });
            }
        }
        patches
    }

    /// `number` tells it from others in the same place. Its number in the stage changes with each new tree.
    fn add_triangles(&mut self, object: &Object, number: usize) {
        let mesh = &*object.mesh;
        let points = self.views.map(|view| {
            let mut points = Vec::new();
            view.camera.project_all(object, &mut points);
            points
        });
        let vertex_hash = |at: usize| {
            let color = mesh.colors.get(at).map_or(0, |&color| u32::from_le_bytes(color));
            let ([x, y, z], uv) = (mesh.positions[at], object.uv(at as u32));
            let [nx, ny, nz] = mesh.normals.get(at).copied().unwrap_or_default();
            let numbers = [x, y, z, nx, ny, nz, uv.x, uv.y].map(f32::to_bits);
            mixed(XxHash3_128::oneshot(bytemuck::bytes_of(&numbers)), color.into())
        };
        let vertices: Vec<_> = (0..mesh.positions.len()).map(vertex_hash).collect();
        for (slot, range) in mesh.ranges.iter().enumerate() {
            let key = Key::new("range").with((number, range.surface, mesh.colors.is_empty()));
            let mut key = key.with_numbers(&object.placement());
            object.looks.get(slot).map(|look| look.keyed(Key::new("look")).value()).hash(&mut key);
            let of_range = key.value();
            let indices = &mesh.indices[range.indices.start as usize..range.indices.end as usize];
            for corners in indices.as_chunks::<3>().0 {
                let hash = corners
                    .iter()
                    .fold(of_range, |so_far, &corner| mixed(so_far, vertices[corner as usize]));
                let at = |corner: u32| [points[0][corner as usize], points[1][corner as usize]];
                self.add_triangle(hash, corners.map(at));
            }
        }
    }

    /// Each corner is given in both views. A change in the shade on one end of the sea must not count for all
    /// of it.
    fn add_triangle(&mut self, hash: u128, corners @ [a, b, c]: [[Vec3; 2]; 3]) {
        let boxes = [0, 1].map(|i| [a[i].min(b[i]).min(c[i]), a[i].max(b[i]).max(c[i])]);
        let is_long = (boxes[0][1] - boxes[0][0]).truncate().max_element() > LONG;
        if is_long && self.list.len() < MOST_PATCHES {
            let length = |first: usize| {
                (corners[first][0] - corners[(first + 1) % 3][0]).truncate().length_squared()
            };
            let longest = (0..3).max_by(|&a, &b| length(a).total_cmp(&length(b))).unwrap_or(0);
            let [from, to, tip] = [0, 1, 2].map(|step| corners[(longest + step) % 3]);
            let middle = [0, 1].map(|view| from[view].midpoint(to[view]));
            self.add_triangle(hash, [from, middle, tip]);
            return self.add_triangle(hash, [middle, to, tip]);
        }
        self.list.push(Patch { hash, tiles: [0, 1].map(|i| self.views[i].round(boxes[i])) });
    }

    /// For each tile of the eye's view.
    pub fn hashes(&self) -> Tiles<u128> {
        let [mut seen, mut lit] = self.views.map(|view| view.tiles(0));
        for &Patch { hash, tiles: [_, in_sun] } in &self.list {
            lit.places(in_sun).for_each(|at| lit.values[at] = mixed(lit.values[at], hash));
        }
        for &Patch { hash, tiles: [in_eye, in_sun] } in &self.list {
            let hash = lit.places(in_sun).fold(hash, |so_far, at| mixed(so_far, lit.values[at]));
            seen.places(in_eye).for_each(|at| seen.values[at] = mixed(seen.values[at], hash));
        }
        seen
    }

    /// The tiles of the sun's view that shading some of the eye's may read.
    pub fn lighting(&self, drawn: &Tiles<bool>) -> Tiles<bool> {
        let mut needed = self.views[1].tiles(false);
        for &Patch { tiles: [in_eye, in_sun], .. } in &self.list {
            if drawn.places(in_eye).any(|at| drawn.values[at]) {
                needed.places(in_sun).for_each(|at| needed.values[at] = true);
            }
        }
        needed
    }
}

/// A hash of two hashes, in which their order counts.
#[inline]
fn mixed(first: u128, second: u128) -> u128 {
    const ODD: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
    (first.rotate_left(67) ^ second).wrapping_mul(ODD)
}
