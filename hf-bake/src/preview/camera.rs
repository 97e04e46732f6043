//! A parallel projection that frames a stage.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

use super::raster::BAND;
use super::stage::{Object, Stage};
use crate::key::Key;

pub struct Camera {
    /// Into pixels right, pixels down, and the same units towards the eye.
    view: Mat3,
    offset: Vec3,
    pub size: [usize; 2],
    pub pixels_per_metre: f32,
    /// The least depth of anything, and the steps of [`Self::depth_step`] in a unit of depth.
    depth_steps: [f32; 2],
    /// The stage's objects, from the nearest to the farthest.
    sights: Vec<Sight>,
    /// For each band, the places in `sights` of those that reach it.
    bands: Vec<Vec<u32>>,
}

/// Where an object is in the picture.
pub struct Sight {
    pub object: u32,
    pub has_glass: bool,
    pub low: Vec3,
    pub high: Vec3,
}

impl Camera {
    /// Looks from the direction `eye`, with the stage filling the share `fill` of the picture.
    pub fn framing(stage: &Stage, eye: Vec3, size: [usize; 2], fill: f32) -> Self {
        let eye = eye.normalize();
        let right = Vec3::Y.cross(eye).try_normalize().unwrap_or(Vec3::X);
        let turn = Mat3::from_cols(right, right.cross(eye), eye).transpose();
        let join = |[low, high]: [Vec3; 2], [a, b]: [Vec3; 2]| [low.min(a), high.max(b)];
        let extent = |object: &Object| {
            let (axes, origin) = (turn * object.axes, turn * object.origin);
            let points = object.outermost().iter().map(|&point| axes * Vec3::from(point) + origin);
            points.map(|point| [point; 2]).fold([Vec3::MAX, Vec3::MIN], join)
        };
        let extents = crate::threads::map(stage.objects.iter().collect(), extent);
        let whole = extents.iter().copied().reduce(join).unwrap_or([Vec3::ZERO, Vec3::ONE]);
        let step = round_step((whole[1] - whole[0]).truncate().max_element());
        let whole = [(whole[0] / step).floor() * step, (whole[1] / step).ceil() * step];
        let [low, high] = whole.map(|corner| corner.xy());
        let picture = Vec2::new(size[0] as f32, size[1] as f32);
        let scale = (picture / (high - low).max(Vec2::splat(1e-3))).min_element() * fill;
        let offset = ((picture - (low + high) * scale) / 2.0).extend(0.0);

        // Vertices are projected by other steps, and must not come to lie outside by rounding.
        let margin = 0.01 + 1e-6 * scale * whole[0].abs().max(whole[1].abs()).max_element();
        let sight = |(object, [low, high]): (u32, [Vec3; 2])| Sight {
            object,
            has_glass: stage.objects[object as usize].has_glass(),
            low: low * scale + offset - margin,
            high: high * scale + offset + margin,
        };
        let mut sights: Vec<_> = (0..).zip(extents).map(sight).collect();
        sights.sort_by(|a, b| b.high.z.total_cmp(&a.high.z));
        let mut bands = vec![Vec::new(); size[1].div_ceil(BAND)];
        for (place, sight) in (0..).zip(&sights) {
            // A band has the first row of the next one too.
            let [first, last] = [sight.low.y - 2.0, sight.high.y + 1.0].map(|y| y as usize / BAND);
            bands.iter_mut().take(last + 1).skip(first).for_each(|band| band.push(place));
        }
        let [farthest, nearest] = whole.map(|corner| corner.z * scale);
        let depth_steps = [farthest, f32::from(u16::MAX) / (nearest - farthest).max(1.0)];
        Self {
            view: turn * scale,
            offset,
            size,
            pixels_per_metre: scale,
            depth_steps,
            sights,
            bands,
        }
    }

    /// A depth in 16 bits, which span the stage.
    #[inline]
    pub fn depth_step(&self, depth: f32) -> u16 {
        // Adding 2²³ leaves a whole number in the low bits. Unlike a cast, that vectorizes.
        let steps = (depth - self.depth_steps[0]) * self.depth_steps[1];
        let steps = if steps > 0.0 { steps } else { 0.0 };
        (if steps < 65_535.0 { steps } else { 65_535.0 } + 8_388_608.0).to_bits() as u16
    }

    /// Adds all that decides where it shows a point.
    pub fn keyed(&self, key: Key) -> Key {
        let key = key.with_numbers(&self.view.to_cols_array()).with(self.size);
        key.with_numbers(&self.offset.to_array()).with_numbers(&self.depth_steps)
    }

    /// From the nearest to the farthest.
    pub fn sights(&self) -> &[Sight] {
        &self.sights
    }

    /// Those that reach a band.
    pub fn sights_in(&self, band: usize) -> impl Iterator<Item = &Sight> {
        self.bands[band].iter().map(|&place| &self.sights[place as usize])
    }

    pub fn project(&self, point: Vec3) -> Vec3 {
        self.view * point + self.offset
    }

    /// Fills `points` with an object's vertices in the picture.
    pub fn project_all(&self, object: &Object, points: &mut Vec<Vec3>) {
        let (axes, origin) = (self.view * object.axes, self.project(object.origin));
        points.clear();
        points.extend(object.mesh.positions.iter().map(|&point| axes * Vec3::from(point) + origin));
    }
}

/// A power of two that is a 128th to a 256th of a length. What is rounded to it stays the same after most edits,
/// and so do the tiles of the picture.
pub fn round_step(length: f32) -> f32 {
    const EXPONENT: u32 = 0x7f80_0000;
    f32::from_bits((length.max(1e-3) / 128.0).to_bits() & EXPONENT)
}
