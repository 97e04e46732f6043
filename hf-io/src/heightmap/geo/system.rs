//! As much of a coordinate system as decides the size of a cell and the unit of a height.

use std::f64::consts::{FRAC_PI_2, PI};

use crate::Error;

/// A degree of longitude has no length at a pole, so latitudes are kept this far from it, in radians.
const NEAR_POLE: f64 = 89.5 * PI / 180.0;

#[derive(Clone, Debug)]
pub(crate) struct System {
    pub axes: Axes,
    /// The metres of a unit of height, if it has one. That of a depth is negative.
    pub vertical_unit: Option<f64>,
    /// The figures that tell one projection from another, such as two UTM zones.
    pub parameters: Vec<f64>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Axes {
    /// Longitude and latitude, in a unit of so many radians.
    Angles { radians: f64, ellipsoid: Ellipsoid },
    /// East and north, in a unit of so many metres. A projection that is made for its own area keeps
    /// that true. One that wraps the whole planet in a `cylinder` does not.
    Lengths { metres: f64, cylinder: Option<Cylinder> },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ellipsoid {
    /// At the equator, in metres.
    pub radius: f64,
    pub flattening: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cylinder {
    pub kind: CylinderKind,
    pub ellipsoid: Ellipsoid,
    /// The latitude at which it is true, in radians.
    pub standard_parallel: f64,
    pub scale_factor: f64,
    /// In metres.
    pub false_northing: f64,
    /// The latitude from which an equidistant one counts northwards, in radians.
    pub origin_latitude: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CylinderKind {
    Mercator,
    Equidistant,
    EqualArea,
}

impl System {
    pub fn new(axes: Axes) -> Self {
        Self { axes, vertical_unit: None, parameters: Vec::new() }
    }

    /// Longitude and latitude on WGS 84.
    pub fn degrees() -> Self {
        Self::new(Axes::Angles { radians: PI / 180.0, ellipsoid: Ellipsoid::WGS_84 })
    }

    pub fn has_other_length_than_metres(&self) -> bool {
        matches!(self.axes, Axes::Lengths { metres, .. } if (metres - 1.0).abs() > 1e-3)
    }

    /// The x of a whole turn round the planet, if x is a longitude.
    pub fn full_circle(&self) -> Option<f64> {
        match self.axes {
            Axes::Angles { radians, .. } => Some(2.0 * PI / radians),
            Axes::Lengths { .. } => None,
        }
    }

    /// Whether equal coordinates mean the same place in both, as far as their figures show.
    pub fn matches(&self, other: &Self) -> bool {
        let is_near = |a: f64, b: f64| (a - b).abs() <= 1e-7 * a.abs().max(b.abs());
        let has_same_unit = match (self.axes, other.axes) {
            (Axes::Angles { radians: a, .. }, Axes::Angles { radians: b, .. })
            | (Axes::Lengths { metres: a, .. }, Axes::Lengths { metres: b, .. }) => is_near(a, b),
            _ => false,
        };
        // Dialects list the figures in different orders, and some leave out a 0 or a 1.
        let is_within = |some: &[f64], all: &[f64]| {
            some.iter().all(|&a| a == 0.0 || a == 1.0 || all.iter().any(|&b| is_near(a, b)))
        };
        has_same_unit
            && is_within(&self.parameters, &other.parameters)
            && is_within(&other.parameters, &self.parameters)
    }

    /// The metres on the ground of a unit of x and of y, at some y.
    pub fn metres_per_unit(&self, y: f64) -> Result<[f64; 2], Error> {
        match self.axes {
            Axes::Angles { radians, .. } if (y * radians).abs() > FRAC_PI_2 * 1.001 => {
                Err(Error::new(format!(
                    "its coordinate system has latitudes, and its middle is at {y}, beyond the pole"
                )))
            }
            Axes::Angles { radians, ellipsoid } => {
                Ok(ellipsoid.radii(y * radians).map(|r| r * radians))
            }
            Axes::Lengths { metres, cylinder: None } => Ok([metres; 2]),
            Axes::Lengths { metres, cylinder: Some(cylinder) } => {
                Ok(cylinder.true_metres(y * metres).map(|share| share * metres))
            }
        }
    }
}

impl Ellipsoid {
    pub const WGS_84: Self = Self { radius: 6_378_137.0, flattening: 1.0 / 298.257_223_563 };

    /// An inverse flattening of 0 stands for a sphere.
    pub fn new(radius: f64, inverse_flattening: f64) -> Self {
        Self {
            radius,
            flattening: if inverse_flattening == 0.0 { 0.0 } else { 1.0 / inverse_flattening },
        }
    }

    fn eccentricity_squared(self) -> f64 {
        self.flattening * (2.0 - self.flattening)
    }

    /// The metres of a radian of longitude and of latitude.
    fn radii(self, latitude: f64) -> [f64; 2] {
        let (sin, cos) = libm::sincos(latitude.clamp(-NEAR_POLE, NEAR_POLE));
        let squeeze = 1.0 - self.eccentricity_squared() * sin * sin;
        [cos, (1.0 - self.eccentricity_squared()) / squeeze]
            .map(|r| r * self.radius / squeeze.sqrt())
    }
}

impl Cylinder {
    /// The metres on the ground of a metre east and a metre north on the map.
    fn true_metres(self, northing: f64) -> [f64; 2] {
        let Self { ellipsoid, .. } = self;
        let radius = self.scale_factor * ellipsoid.radii(self.standard_parallel)[0];
        let east = |latitude| ellipsoid.radii(latitude)[0] / radius;
        let (northing, e) =
            (northing - self.false_northing, ellipsoid.eccentricity_squared().sqrt());
        match self.kind {
            CylinderKind::Mercator => {
                let isometric = |latitude: f64| {
                    let sin = libm::sin(latitude);
                    libm::atanh(sin) - e * libm::atanh(e * sin)
                };
                [east(latitude_where(isometric, northing / radius)); 2]
            }
            CylinderKind::Equidistant => {
                // Simpson's rule gives the length of the meridian to a part in ten thousand.
                let arc = |latitude: f64| {
                    let [a, b, c] =
                        [0.0, 0.5, 1.0].map(|share| ellipsoid.radii(share * latitude)[1]);
                    latitude * (a + 4.0 * b + c) / 6.0
                };
                [east(latitude_where(arc, northing + arc(self.origin_latitude))), 1.0]
            }
            CylinderKind::EqualArea => {
                // The area between the equator and a latitude, for each radian of longitude.
                let area = |latitude: f64| {
                    let sin = libm::sin(latitude);
                    let stretched = if e > 0.0 { libm::atanh(e * sin) / e } else { sin };
                    let shape = (1.0 - e * e) * (sin / (1.0 - e * e * sin * sin) + stretched);
                    ellipsoid.radius * ellipsoid.radius * shape / 2.0
                };
                let east = east(latitude_where(area, northing * radius));
                [east, 1.0 / east]
            }
        }
    }
}

/// Finds by halving the latitude at which a rising function has some value.
fn latitude_where(rising: impl Fn(f64) -> f64, value: f64) -> f64 {
    let [mut south, mut north] = [-NEAR_POLE, NEAR_POLE];
    for _ in 0..f64::MANTISSA_DIGITS {
        let middle = south.midpoint(north);
        if rising(middle) < value { south = middle } else { north = middle }
    }
    north
}
