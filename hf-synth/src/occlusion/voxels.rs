//! The space round a mesh as cubes, a bit for each: which are solid, and how far daylight gets.

use glam::{Vec2, Vec3};

use super::raster::rows_of;
use crate::Mesh;

/// The side of a voxel in metres, unless the mesh is too large for so many.
const FINEST: f32 = 0.25;
const MOST_VOXELS: f32 = 4e6;
/// The voxels of air that daylight passes through before it is spent. It fits in [`Voxels::daylight`].
pub(super) const DAYLIGHT_STEPS: u8 = 15;
/// How many voxels away a solid one still shades a point.
pub(super) const CONTACT_STEPS: usize = 4;
/// Keeps walls at round numbers of metres away from the borders between voxels.
const PHASE: f32 = 0.23;
/// Two triangles both cover a point on the side that they share.
const OVERLAP: f32 = 1e-3;

pub(super) struct Voxels {
    /// The voxels in a metre.
    scale: f32,
    /// The middle of the first, in voxels.
    first: Vec3,
    /// How many there are along x, y and z. Along x they fill whole words.
    size: [usize; 3],
    solid: Vec<u64>,
    /// The same with a byte for each, which is quicker to look up.
    solid_bytes: Vec<u8>,
    /// The steps that daylight has left at each voxel, from the lowest bit of that number up.
    daylight: [Vec<u64>; 4],
}

impl Voxels {
    pub fn new(mesh: &Mesh, others: &[[Vec3; 3]]) -> Self {
        let own = bounds(mesh.positions.iter().map(|&point| point.into()));
        let mut scale = 1.0 / FINEST;
        let least_margin = CONTACT_STEPS as f32 + 3.0;
        while (own[1] * scale - own[0] * scale + 2.0 * least_margin).element_product() > MOST_VOXELS
        {
            scale /= 2.0;
        }
        // Beyond the others there is only open air, so the voxels need not go so far.
        let [low, high] = own.map(|corner| corner * scale);
        let [their_low, their_high] = bounds(others.as_flattened().iter().map(|&at| at * scale));
        let most_margin = f32::from(DAYLIGHT_STEPS) + 3.0;
        let low = (their_low - 2.0).max(low - most_margin).min(low - least_margin).floor();
        let high = (their_high + 2.0).min(high + most_margin).max(high + least_margin).ceil();
        let [width, height, depth] = (high - low + 1.0).to_array().map(|count| count as usize);

        let size = [width.next_multiple_of(64), height, depth];
        let words = vec![0; size[0] / 64 * height * depth];
        let daylight = [(); 4].map(|()| words.clone());
        let mut voxels = Self {
            scale,
            first: low + PHASE,
            size,
            solid: words,
            solid_bytes: Vec::new(),
            daylight,
        };
        let own = mesh.triangles().map(|corners| corners.map(Vec3::from));
        own.chain(others.iter().copied()).for_each(|corners| voxels.add(corners));
        voxels.flood();
        let eights = voxels.solid.iter().flat_map(|word| word.to_le_bytes()).map(spread);
        voxels.solid_bytes = Vec::from_iter(eights).into_flattened();
        voxels
    }

    /// That of one voxel, in metres.
    pub fn side(&self) -> f32 {
        self.scale.recip()
    }

    /// What a step of one voxel along x, y and z adds to an index.
    pub fn strides(&self) -> [usize; 3] {
        [1, self.size[0] * self.size[2], self.size[0]]
    }

    /// The index of the voxel that is one out from a point of the mesh. It is on the open side.
    #[inline]
    pub fn in_front_of(&self, point: Vec3, normal: Vec3) -> usize {
        let place = point * self.scale - self.first + normal + 0.5;
        let strides = self.strides();
        let inner = |axis: usize| {
            let at = place[axis] as u32 as usize;
            at.min(self.size[axis].saturating_sub(CONTACT_STEPS + 1)).max(CONTACT_STEPS)
        };
        inner(0) + inner(1) * strides[1] + inner(2) * strides[2]
    }

    /// 1 for a solid voxel, and 0 for air.
    #[inline]
    pub fn solidity(&self, index: usize) -> u8 {
        self.solid_bytes[index]
    }

    /// From 0 to [`DAYLIGHT_STEPS`]. A solid voxel has what the air beside it brings.
    #[inline]
    pub fn daylight(&self, index: usize) -> u8 {
        self.daylight.iter().rev().fold(0, |steps, plane| steps << 1 | bit(plane, index))
    }

    /// Marks each voxel in which the triangle crosses a line through the voxel's middle, along any axis.
    /// No light then steps through a surface (Laine, 2013), and thin trim mostly marks nothing.
    fn add(&mut self, corners: [Vec3; 3]) {
        let corners @ [a, b, c] = corners.map(|corner| corner * self.scale - self.first);
        let (normal, strides) = ((b - a).cross(c - a), self.strides());
        for [axis, across, down] in [[0, 2, 1], [1, 0, 2], [2, 0, 1]] {
            if normal[axis].abs() <= 1e-4 * normal.abs().max_element() {
                continue;
            }
            let flat = corners.map(|corner| Vec2::new(corner[across], corner[down]));
            let slope = Vec2::new(normal[across], normal[down]) / -normal[axis];
            let last = self.size[axis] - 1;
            rows_of(flat, OVERLAP, [self.size[across], self.size[down]], |row, columns| {
                let start = a[axis] + 0.5 + (row as f32 - flat[0].y) * slope.y;
                for column in columns {
                    let depth = start + (column as f32 - flat[0].x) * slope.x;
                    let layer = depth as u32 as usize;
                    // A roof keeps the sky out however high it is.
                    if depth >= 0.0 && (layer <= last || axis == 1) {
                        let index = layer.min(last) * strides[axis]
                            + column * strides[across]
                            + row * strides[down];
                        self.solid[index / 64] |= 1 << (index % 64);
                    }
                }
            });
        }
    }

    /// Spreads daylight from the voxels that have nothing over them, 64 at a time. What passes the end of
    /// one row comes into the next, which is too far from the mesh to matter.
    fn flood(&mut self) {
        let [_, layer, row] = self.strides().map(|bits| bits / 64);
        let count = self.solid.len();
        // The air that has been reached, between two layers of none.
        let mut lit = vec![0; count + 2 * layer];
        for word in (0..count).rev() {
            let above = if word + layer < count { lit[word + 2 * layer] } else { u64::MAX };
            lit[word + layer] = above & !self.solid[word];
        }
        let mut reached = lit[layer..layer + count].to_vec();
        self.daylight.iter_mut().for_each(|plane| plane.copy_from_slice(&reached));

        let mut fresh = vec![0; count];
        for steps in (1..DAYLIGHT_STEPS).rev() {
            let starts = [layer, layer - 1, layer + 1, layer - row, layer + row, 0, 2 * layer];
            let [here, west, east, north, south, below, above] =
                starts.map(|at| &lit[at..][..count]);
            for word in 0..count {
                let along = here[word] << 1 | here[word] >> 1 | west[word] >> 63 | east[word] << 63;
                let beside = along | north[word] | south[word] | below[word] | above[word];
                fresh[word] = beside & !reached[word];
                reached[word] |= beside;
            }
            if fresh.iter().all(|&word| word == 0) {
                break;
            }
            for ((lit, fresh), solid) in lit[layer..].iter_mut().zip(&fresh).zip(&self.solid) {
                *lit |= fresh & !solid;
            }
            for (_, plane) in (0..).zip(&mut self.daylight).filter(|(bit, _)| steps >> bit & 1 == 1)
            {
                plane.iter_mut().zip(&fresh).for_each(|(word, fresh)| *word |= fresh);
            }
        }
    }
}

#[inline]
fn bit(words: &[u64], index: usize) -> u8 {
    (words[index / 64] >> (index % 64) & 1) as u8
}

/// Each of eight bits as a byte.
#[inline]
fn spread(bits: u8) -> [u8; 8] {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    let own_bits = (u64::from(bits) * EACH_BYTE) & 0x8040_2010_0804_0201;
    ((own_bits + 0x7f * EACH_BYTE) >> 7 & EACH_BYTE).to_le_bytes()
}

fn bounds(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::MAX, Vec3::MIN], |[low, high], point| [low.min(point), high.max(point)])
}
