//! Finds which tiles of a picture a change of the level can have touched, so that only those are drawn.
//!
//! A tile's hash covers all that is drawn in it, and all that the sun sees in front of and round that.

use std::hash::Hash;
use std::ops::Range;

use glam::Vec3;
use twox_hash::XxHash3_128;

use super::camera::{Camera, Sight};
use super::raster::BAND;
use super::stage::{Object, Stage};
use crate::key::Key;

/// The samples along a tile. It is a band high.
pub const TILE_WIDTH: usize = 128;
/// An object that covers more samples than this is followed triangle by triangle.
const LARGE: f32 = 256.0 * 256.0;
/// How many samples from its own a pixel looks at, in the eye's view and in the sun's.
const REACH: [f32; 2] = [2.0, 6.0];

/// A value for each tile of a view, row by row.
pub struct Tiles<T> {
    columns: usize,
    values: Vec<T>,
}

/// The first and the last column and row of some tiles.
type TileRect = [[u8; 2]; 2];

impl<T: Clone> Tiles<T> {
    pub fn new(camera: &Camera, value: T) -> Self {
        let [columns, rows] = tile_counts(camera);
        Self { columns, values: vec![value; columns * rows] }
    }

    pub fn in_band(&self, band: usize) -> &[T] {
        &self.values[band * self.columns..][..self.columns]
    }

    pub fn in_band_mut(&mut self, band: usize) -> &mut [T] {
        &mut self.values[band * self.columns..][..self.columns]
    }

    fn places(
        &self,
        [[left, top], [right, bottom]]: TileRect,
    ) -> impl Iterator<Item = usize> + use<T> {
        let columns = self.columns;
        (top..=bottom).flat_map(move |row| {
            (left..=right).map(move |column| usize::from(row) * columns + usize::from(column))
        })
    }
}

impl Tiles<bool> {
    /// The samples of a band, from the first tile that is set to the last.
    pub fn span(&self, band: usize) -> Option<Range<usize>> {
        let own = self.in_band(band);
        let (first, last) = (own.iter().position(|&is| is)?, own.iter().rposition(|&is| is)?);
        Some(first * TILE_WIDTH..(last + 1) * TILE_WIDTH)
    }
}

fn tile_counts(camera: &Camera) -> [usize; 2] {
    [camera.size[0].div_ceil(TILE_WIDTH), camera.size[1].div_ceil(BAND)]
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
    cameras: [&'a Camera; 2],
    list: Vec<Patch>,
}

impl<'a> Patches<'a> {
    pub fn new(stage: &Stage, cameras @ [eye, sun]: [&'a Camera; 2]) -> Self {
        let mut in_sun = vec![TileRect::default(); stage.objects.len()];
        for &Sight { object, low, high, .. } in sun.sights() {
            in_sun[object as usize] = tiles_of(sun, [low, high], REACH[1]);
        }
        let (mut patches, hashes) = (Self { cameras, list: Vec::new() }, stage.hashes());
        for &Sight { object: number, low, high, .. } in eye.sights() {
            let number = number as usize;
            if (high - low).truncate().element_product() > LARGE {
                patches.add_triangles(&stage.objects[number], number);
            } else {
                let tiles = [tiles_of(eye, [low, high], REACH[0]), in_sun[number]];
                patches.list.push(Patch { hash: hashes[number], tiles });
            }
        }
        patches
    }

    fn add_triangles(&mut self, object: &Object, number: usize) {
        let (mesh, cameras) = (&*object.mesh, self.cameras);
        let points = cameras.map(|camera| {
            let mut points = Vec::new();
            camera.project_all(object, &mut points);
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
                let tiles = [0, 1].map(|view| {
                    let [a, b, c] = corners.map(|corner| points[view][corner as usize]);
                    tiles_of(cameras[view], [a.min(b).min(c), a.max(b).max(c)], REACH[view])
                });
                self.list.push(Patch { hash, tiles });
            }
        }
    }

    /// For each tile of the eye's view.
    pub fn hashes(&self) -> Tiles<u128> {
        let [mut seen, mut lit] = self.cameras.map(|camera| Tiles::new(camera, 0));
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
        let mut needed = Tiles::new(self.cameras[1], false);
        for &Patch { tiles: [in_eye, in_sun], .. } in &self.list {
            if drawn.places(in_eye).any(|at| drawn.values[at]) {
                needed.places(in_sun).for_each(|at| needed.values[at] = true);
            }
        }
        needed
    }
}

/// Those within `reach` samples of a box.
#[inline]
fn tiles_of(camera: &Camera, [low, high]: [Vec3; 2], reach: f32) -> TileRect {
    let [columns, rows] = tile_counts(camera);
    [low - reach, high + reach].map(|at| {
        let [x, y] = [at.x as u32 as usize / TILE_WIDTH, at.y as u32 as usize / BAND];
        [x.min(columns - 1) as u8, y.min(rows - 1) as u8]
    })
}

/// A hash of two hashes, in which their order counts.
#[inline]
fn mixed(first: u128, second: u128) -> u128 {
    const ODD: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
    (first.rotate_left(67) ^ second).wrapping_mul(ODD)
}
