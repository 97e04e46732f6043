//! The light at one point of a surface.

use glam::Vec3;

use super::voxels::{CONTACT_STEPS, DAYLIGHT_STEPS, Voxels};

/// The share of the light that is left far from any daylight, which stands for all that bounces.
const INDOORS: f32 = 0.4;
/// Daylight loses nothing in this many steps, so that eaves do not darken all the wall under them.
const FREE_STEPS: u8 = 2;
/// What a point loses if solid voxels hide all its directions, before [`DARKEST_CORNER`].
const CONTACT: f32 = 1.2;
const DARKEST_CORNER: f32 = 0.35;
/// A direction counts if the cosine from the normal is more than this.
const LEAST_COSINE: f32 = 0.3;
/// What is assumed of a point whose own voxel is solid, so that nothing can be seen from it.
const IN_A_NOOK: f32 = 0.7;
/// What is left of the light where a riser meets its tread. That tells the steps apart from below.
const FOOT_OF_A_RISER: f32 = 0.55;

/// The light at a point, from 0 to 1.
pub(super) enum Light {
    Seen(f32),
    /// It should give way to any that is seen nearby.
    Guessed(f32),
}

/// Looks along those of the 26 directions of the lattice that lead away from a surface. None of them
/// can meet the surface's own voxels, however it slants.
pub(super) struct Meter<'a> {
    voxels: &'a Voxels,
    /// Each as a unit vector, and as what a step adds to an index.
    directions: Vec<(Vec3, isize)>,
    normal: Vec3,
    /// The steps of those that lead away.
    rays: Vec<isize>,
}

impl<'a> Meter<'a> {
    pub fn new(voxels: &'a Voxels) -> Self {
        let strides = voxels.strides().map(|stride| stride as isize);
        let steps = (0..27).map(|index| [index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1]);
        let direction = |step: [isize; 3]| {
            let offset = (0..3).map(|axis| step[axis] * strides[axis]).sum();
            Some((Vec3::from(step.map(|part| part as f32)).try_normalize()?, offset))
        };
        let directions = steps.filter_map(direction).collect();
        Self { voxels, directions, normal: Vec3::ZERO, rays: Vec::new() }
    }

    #[inline]
    pub fn measure(&mut self, point: Vec3, normal: Vec3) -> Light {
        let start = self.voxels.in_front_of(point, normal);
        let daylight =
            f32::from(self.voxels.daylight(start)) / f32::from(DAYLIGHT_STEPS - FREE_STEPS);
        let daylight = daylight.min(1.0);
        let ambient = INDOORS + (1.0 - INDOORS) * daylight * daylight;
        if self.voxels.solidity(start) == 1 {
            return Light::Guessed(ambient * IN_A_NOOK);
        }
        if normal != self.normal {
            self.face(normal);
        }
        let nearness: usize = self.rays.iter().map(|&step| self.nearness(start, step)).sum();
        let hidden = nearness as f32 / (CONTACT_STEPS * self.rays.len().max(1)) as f32;
        Light::Seen(ambient * (1.0 - CONTACT * hidden).max(DARKEST_CORNER))
    }

    /// The same for a riser, as if its flight were a smooth slope. A step is smaller than a voxel, so the
    /// treads' voxels would hide some risers much more than the next.
    pub fn measure_riser(&mut self, point: Vec3, (corners, normal): ([Vec3; 3], Vec3)) -> Light {
        let heights = Vec3::from(corners.map(|corner| corner.y));
        let is_at_foot = point.y < heights.min_element().midpoint(heights.max_element());
        let share = if is_at_foot { FOOT_OF_A_RISER } else { 1.0 };
        match self.measure(point + Vec3::Y * self.voxels.side(), (normal + Vec3::Y).normalize()) {
            Light::Seen(light) => Light::Seen(light * share),
            Light::Guessed(light) => Light::Guessed(light * share),
        }
    }

    fn face(&mut self, normal: Vec3) {
        self.rays.resize(self.directions.len(), 0);
        let mut count = 0;
        for &(way, step) in &self.directions {
            self.rays[count] = step;
            count += usize::from(way.dot(normal) > LEAST_COSINE);
        }
        self.rays.truncate(count);
        self.normal = normal;
    }

    /// [`CONTACT_STEPS`] if the first step meets a solid voxel, down to 0 if none does.
    #[inline]
    fn nearness(&self, start: usize, step: isize) -> usize {
        let (mut index, mut is_stopped, mut nearness) = (start, 0, 0);
        for _ in 0..CONTACT_STEPS {
            index = index.wrapping_add_signed(step);
            is_stopped |= self.voxels.solidity(index);
            nearness += is_stopped;
        }
        nearness.into()
    }
}
