//! Darkens ground beside and under what stands on it.

use glam::{Vec2, Vec3Swizzles};
use hf_grid::Transform;

use super::raster::rows_of;
use super::{OcclusionMap, triangles_in};
use crate::Mesh;

/// The side of a texel in metres, unless the map would then be wider than [`WIDEST`].
const FINEST: f32 = 0.5;
const WIDEST: usize = 256;
/// The distances in texels at which the ground looks round it, each with how much counts of what is there.
const LOOKS: [(usize, f32); 4] = [(1, 1.0), (2, 0.9), (3, 0.7), (5, 0.4)];
const MARGIN: usize = 5;
const WAYS: [[isize; 2]; 8] =
    [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
/// What the ground loses if it is hemmed in all round, before [`DARKEST`].
const STRENGTH: f32 = 1.3;
const DARKEST: f32 = 0.4;
/// What stands less than this many metres over the ground is level with it.
const FLUSH: f32 = 0.1;

/// Makes an [`OcclusionMap`] for a rectangle of ground, from the heights of what stands on and near it.
///
/// ```
/// use hf_grid::{CellRect, Layer, Transform};
/// use hf_synth::{GroundShade, Mesh, Mesher};
///
/// let (mut hut, mut mesh) = (Layer::new("hut"), Mesh::default());
/// hut.fill_rect(CellRect::new([8, 8], [15, 15]), true)?;
/// let place = Mesher::new().shell(&hut, [0, 0], &mut mesh);
///
/// let mut shade = GroundShade::new(Transform::IDENTITY, [32.0, 32.0]);
/// shade.add(&place, &mesh);
/// let map = shade.bake(|_| Some(0.0)).unwrap();
/// assert!(map.sample([7.5 / 32.0, 0.4]) < 0.8 && map.sample([0.9, 0.9]) == 1.0);
/// # Ok::<(), hf_grid::GridError>(())
/// ```
#[derive(Clone, Debug)]
pub struct GroundShade {
    place: Transform,
    side: usize,
    /// The metres between texels, along x and z.
    texel: Vec2,
    /// The highest face over each texel, with a margin all round. It is empty until there is one.
    tops: Vec<f32>,
}

impl GroundShade {
    /// For the rectangle from the origin of `place`, of these metres along its x and z. The map's UVs
    /// run from 0 to 1 over that.
    pub fn new(place: Transform, size: impl Into<[f32; 2]>) -> Self {
        let size = Vec2::from(size.into());
        let side = ((size.max_element() / FINEST) as usize).clamp(4, WIDEST).next_multiple_of(4);
        Self { place, side, texel: size / side as f32, tops: Vec::new() }
    }

    /// Takes in the faces that look up, of a mesh that stands at `place`.
    pub fn add(&mut self, place: &Transform, mesh: &Mesh) {
        let width = self.side + 2 * MARGIN;
        for corners @ [a, b, c] in triangles_in(&self.place, place, mesh) {
            let normal = (b - a).cross(c - a);
            if normal.y <= 0.1 * normal.length() {
                continue;
            }
            let flat = corners.map(|corner| corner.xz() / self.texel + (MARGIN as f32 - 0.5));
            let (slope, highest) = (normal.xz() * self.texel / -normal.y, a.y.max(b.y).max(c.y));
            // The margin catches walls that are thinner than a texel.
            rows_of(flat, 0.35, [width; 2], |row, columns| {
                self.tops.resize(width * width, f32::MIN);
                for column in columns {
                    let from_corner = Vec2::new(column as f32, row as f32) - flat[0];
                    let top = &mut self.tops[row * width + column];
                    *top = top.max(highest.min(a.y + from_corner.dot(slope)));
                }
            });
        }
    }

    /// `ground` gives the height at an `[x, z]`, both in the rectangle's space, unless there is a hole.
    /// Returns `None` if nothing darkens the ground.
    pub fn bake(&self, ground: impl Fn([f32; 2]) -> Option<f32>) -> Option<OcclusionMap> {
        if self.tops.is_empty() {
            return None;
        }
        let (width, near) = (self.side + 2 * MARGIN, self.highest_near());
        let pixel = |index: usize| {
            let (column, row) = (index % self.side, index / self.side);
            let middle = (Vec2::new(column as f32, row as f32) + 0.5) * self.texel;
            let height = (near[index] > f32::MIN).then(|| ground(middle.into())).flatten();
            let light =
                height.filter(|height| height + FLUSH < near[index]).map_or(1.0, |height| {
                    self.light_at((row + MARGIN) * width + column + MARGIN, height)
                });
            (255.0 * light + 0.5) as u8
        };
        let pixels: Vec<u8> = (0..self.side * self.side).map(pixel).collect();
        let is_shaded = pixels.iter().any(|&pixel| pixel < u8::MAX);
        is_shaded.then(|| OcclusionMap { side: self.side, pixels: pixels.into() })
    }

    /// For each texel of the map, the highest top that it can see. Most see none.
    fn highest_near(&self) -> Vec<f32> {
        let (width, window) = (self.side + 2 * MARGIN, 2 * MARGIN + 1);
        let mut near = Vec::with_capacity(self.side * self.side);
        let mut columns = vec![0.0; width];
        for row in 0..self.side {
            columns.fill(f32::MIN);
            for tops in self.tops[row * width..].chunks(width).take(window) {
                columns.iter_mut().zip(tops).for_each(|(most, &top)| *most = top.max(*most));
            }
            near.extend(
                columns.windows(window).map(|run| run.iter().copied().fold(f32::MIN, f32::max)),
            );
        }
        near
    }

    fn light_at(&self, index: usize, ground: f32) -> f32 {
        let width = (self.side + 2 * MARGIN) as isize;
        let hidden_towards = |[x, z]: [isize; 2]| {
            let step = (Vec2::new(x as f32, z as f32) * self.texel).length();
            let hidden_at = |(texels, weight): (usize, f32)| {
                let top = self.tops[index.wrapping_add_signed((z * width + x) * texels as isize)];
                let rise = (top - ground - FLUSH).max(0.0);
                weight * rise / (rise + step * texels as f32)
            };
            LOOKS.into_iter().map(hidden_at).fold(0.0, f32::max)
        };
        let hidden = WAYS.into_iter().map(hidden_towards).sum::<f32>() / WAYS.len() as f32;
        (1.0 - STRENGTH * hidden).max(DARKEST)
    }
}
