//! About how far a place is outside a cave.

use glam::DVec3;
use hf_grid::Seed;

use crate::bounds::Bounds;

pub(super) enum Lobe {
    /// A straight piece of the passage, with the radius at each end.
    Stretch([(DVec3, f64); 2]),
    Chamber(DVec3, f64),
}

pub(super) struct Field {
    /// The stretches come first.
    pub lobes: Vec<Lobe>,
    /// The metres between samples.
    pub cell: f64,
    pub blend: f64,
    pub roughness: f64,
    pub wavelength: f64,
    pub seed: Seed,
    pub floor: Option<f64>,
}

impl Field {
    /// No sample beyond this depends on a lobe, or is next to one that it makes hollow.
    pub fn reach_of(&self, lobe: &Lobe) -> Bounds {
        let (bounds, radius) = match *lobe {
            Lobe::Stretch([(a, first), (b, last)]) => (Bounds::around([a, b]), first.max(last)),
            Lobe::Chamber(middle, radius) => (Bounds::around([middle]), radius),
        };
        bounds.grown(radius + self.blend + self.roughness + 2.0 * self.cell)
    }

    /// Negative inside. `near` has the indices of the lobes that reach the point, in order.
    pub fn at(&self, point: DVec3, near: &[usize]) -> f64 {
        let (mut distance, mut axis_height) = (f64::MAX, 0.0);
        for &lobe in near {
            match self.lobes[lobe] {
                Lobe::Stretch([(a, first), (b, last)]) => {
                    let along = ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
                    let nearest = a + (b - a) * along;
                    let own = point.distance(nearest) - (first + (last - first) * along);
                    if own < distance {
                        (distance, axis_height) = (own, nearest.y);
                    }
                }
                Lobe::Chamber(middle, radius) => {
                    // A quadratic smooth minimum, whose mix carries the floor across too.
                    let own = point.distance(middle) - radius;
                    let share =
                        (0.5 + 0.5 * (distance - own) / self.blend.max(1e-9)).clamp(0.0, 1.0);
                    let rounding = self.blend * share.min(1.0 - share) * share.min(1.0 - share);
                    distance = distance.min(own) - rounding;
                    axis_height += (middle.y - axis_height) * share;
                }
            }
        }
        // Farther from the wall, only the sign matters.
        if self.roughness > 0.0 && distance.abs() < self.roughness + 2.0 * self.cell {
            let scaled = point / self.wavelength;
            let noise = 2.0 * noise(self.seed, scaled) + noise(self.seed.mix(1), scaled * 2.3);
            distance += self.roughness * noise / 3.0;
        }
        self.floor.map_or(distance, |depth| distance.max(axis_height - depth - point.y))
    }
}

/// Value noise from -1 to 1, on a lattice of whole numbers.
fn noise(seed: Seed, point: DVec3) -> f64 {
    let (first, within) = (point.floor().to_array().map(|part| part as i64), point - point.floor());
    let eased = within * within * (3.0 - 2.0 * within);
    let corner = |x: i64, y: i64, z: i64| {
        let at =
            seed.mix((first[0] + x) as u64).mix((first[1] + y) as u64).mix((first[2] + z) as u64);
        f64::from(at.unit()) * 2.0 - 1.0
    };
    let mix = |t: f64, value: &dyn Fn(i64) -> f64| value(0) * (1.0 - t) + value(1) * t;
    mix(eased.z, &|z| mix(eased.y, &|y| mix(eased.x, &|x| corner(x, y, z))))
}
