//! Caves, and rock of the same free form.

mod field;
mod net;

use glam::DVec3;
use hf_grid::{InvalidValue, Seed, Transform};

use crate::bounds::Bounds;
use crate::course::{spline, wide};
use crate::error::{check_length, check_margin, check_points};
use crate::{Solid, SolidError, Window};
use field::{Field, Lobe};

/// The most samples of its field that a cave can take.
const MOST_SAMPLES: f64 = (1u64 << 27) as f64;

/// A passage along a smooth curve, with chambers and rough walls. Carve with it for a cave, or add it for
/// an overhang or a natural arch.
///
/// ```
/// use hf_solid::Cave;
///
/// let cave = Cave::new(&[[0.0, 0.0, 0.0], [20.0, 0.0, 0.0]], 2.0)?.with_chamber([20.0, 0.0, 0.0], 5.0)?;
/// let [min, max] = cave.with_floor(1.5)?.solid()?.bounds();
/// assert!((min[1] + 1.5).abs() < 0.01 && (max[0] - 25.0).abs() < 0.1);
/// # Ok::<(), hf_solid::SolidError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Cave {
    /// Each with its radius.
    path: Vec<(DVec3, f64)>,
    chambers: Vec<(DVec3, f64)>,
    blend: Option<f64>,
    roughness: f64,
    seed: Seed,
    floor: Option<f64>,
    detail: Option<f64>,
}

impl Cave {
    /// A passage through 2 to 4,096 points `[x, y, z]`, which lie along its middle. Fails if they are all one.
    pub fn new(path: &[[f32; 3]], radius: f32) -> Result<Self, SolidError> {
        check_points(path, 2)?;
        let radius = check_radius(radius)?;
        if path.iter().all(|point| *point == path[0]) {
            return Err(SolidError::NoLength);
        }
        Ok(Self {
            path: path.iter().map(|&point| (wide(point), radius)).collect(),
            chambers: Vec::new(),
            blend: None,
            roughness: 0.0,
            seed: Seed::default(),
            floor: None,
            detail: None,
        })
    }

    /// Gives each point a radius of its own, from 0.1 to 2,000 m. Fails if the counts differ.
    pub fn with_radii(mut self, radii: &[f32]) -> Result<Self, InvalidValue> {
        let count = self.path.len() as f32;
        InvalidValue::check("the number of radii", radii.len() as f32, count..=count, "")?;
        for (point, &radius) in self.path.iter_mut().zip(radii) {
            point.1 = check_radius(radius)?;
        }
        Ok(self)
    }

    /// Adds a round chamber. Fails past 4,096 of them.
    pub fn with_chamber(
        mut self,
        middle: impl Into<[f32; 3]>,
        radius: f32,
    ) -> Result<Self, InvalidValue> {
        let (middle, count) = (middle.into(), self.chambers.len() as f32 + 1.0);
        check_points(&[middle], 1)?;
        InvalidValue::check("the number of chambers", count, 0.0..=4096.0, "")?;
        self.chambers.push((wide(middle), check_radius(radius)?));
        Ok(self)
    }

    /// Sets over how many metres a chamber's wall rounds into the rest. The least radius by default.
    pub fn with_blend(self, metres: f32) -> Result<Self, InvalidValue> {
        Ok(Self { blend: Some(check_margin("blend", metres)?), ..self })
    }

    /// Pushes the walls in and out by up to this many metres, in a pattern that is fixed to the world.
    pub fn with_roughness(self, metres: f32, seed: impl Into<Seed>) -> Result<Self, InvalidValue> {
        Ok(Self { roughness: check_margin("roughness", metres)?, seed: seed.into(), ..self })
    }

    /// Gives it a flat, smooth floor, this far under the path and under the middle of each chamber.
    pub fn with_floor(self, metres: f32) -> Result<Self, InvalidValue> {
        Ok(Self { floor: Some(check_margin("floor", metres)?), ..self })
    }

    /// Sets the size of its triangles. It is a quarter of the least radius by default.
    pub fn with_detail(self, metres: f32) -> Result<Self, InvalidValue> {
        Ok(Self { detail: Some(check_length("detail", metres)?), ..self })
    }

    /// The same, turned about the vertical and moved.
    pub fn placed(mut self, place: &Transform) -> Self {
        for (point, _) in self.path.iter_mut().chain(&mut self.chambers) {
            *point = place.shifted((*point).into()).origin().into();
        }
        self
    }

    /// Its solid. Fails if that takes more than 2²⁷ samples, which a coarser detail mends.
    pub fn solid(&self) -> Result<Solid, SolidError> {
        self.solid_within([[f64::MIN; 2], [f64::MAX; 2]])
    }

    /// A solid that has the same faces as [`Self::solid`] over a window, and ends soon beyond it.
    pub fn solid_within(&self, window: Window) -> Result<Solid, SolidError> {
        Ok(net::mesh(&self.field()?, window))
    }

    /// Rectangles that together hold all of it, seen from above. Fails where [`Self::solid`] does.
    pub fn windows(&self) -> Result<Vec<Window>, SolidError> {
        let field = self.field()?;
        Ok(field.lobes.iter().map(|lobe| field.reach_of(lobe).window()).collect())
    }

    fn field(&self) -> Result<Field, SolidError> {
        let radii = self.path.iter().chain(&self.chambers).map(|&(_, radius)| radius);
        let least = radii.fold(f64::MAX, f64::min);
        let cell = self.detail.unwrap_or(least / 4.0);
        let mut path = self.path.clone();
        path.dedup_by_key(|point| point.0);
        let knots: Vec<_> = path.iter().map(|point| point.0).collect();
        let length: f64 = knots.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        if length / least.min(cell) > MOST_SAMPLES / 64.0 {
            return Err(SolidError::TooFine(cell as f32));
        }
        let radius_at = |place: f64| {
            let [from, to] = [place.floor(), place.ceil()].map(|knot| path[knot as usize].1);
            from + (to - from) * place.fract()
        };
        let line: Vec<_> =
            spline(&knots, least).into_iter().map(|(at, place)| (at, radius_at(place))).collect();
        let stretches = line.windows(2).map(|pair| Lobe::Stretch([pair[0], pair[1]]));
        let chambers = self.chambers.iter().map(|&(middle, radius)| Lobe::Chamber(middle, radius));
        let field = Field {
            lobes: stretches.chain(chambers).collect(),
            cell,
            blend: if self.chambers.is_empty() { 0.0 } else { self.blend.unwrap_or(least) },
            roughness: self.roughness,
            wavelength: (4.0 * cell).max(4.0 * self.roughness),
            seed: self.seed,
            floor: self.floor,
        };
        let samples = |Bounds { min, max }| ((max - min) / cell).element_product();
        // The boxes round a passage's stretches overlap about three times.
        let total: f64 = field.lobes.iter().map(|lobe| samples(field.reach_of(lobe)) / 3.0).sum();
        if total > MOST_SAMPLES { Err(SolidError::TooFine(cell as f32)) } else { Ok(field) }
    }
}

fn check_radius(metres: f32) -> Result<f64, InvalidValue> {
    InvalidValue::check("radius", metres, 0.1..=2000.0, "m").map(hf_grid::as_typed)
}
