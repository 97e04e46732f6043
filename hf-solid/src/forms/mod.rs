//! The plain forms of solid.

mod draft;
mod stairs;

pub(crate) use draft::{Draft, Loft, ROUND};
pub use stairs::SpiralStairs;

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use crate::error::{check_length, check_margin, check_sides};
use crate::{Outline, Solid, SolidError};

impl Solid {
    /// A box of this width, height and depth.
    pub fn cuboid(size: impl Into<[f32; 3]>) -> Result<Self, SolidError> {
        let [x, y, z] = halved_in_plan(size.into())?;
        let corners = [[-x, -z], [-x, z], [x, z], [x, -z]].map(DVec2::from);
        Ok(upright(&corners, &[[1.0, 0.0], [1.0, y]], None))
    }

    /// A ramp in a box of this size, which climbs along its own x.
    pub fn wedge(size: impl Into<[f32; 3]>) -> Result<Self, SolidError> {
        let [x, y, z] = halved_in_plan(size.into())?;
        Ok(lying(&[[-x, 0.0], [x, 0.0], [x, y]].map(DVec2::from), z, None))
    }

    /// A box with a half-round top, which runs along its own z. `sides` counts the edges of a whole circle.
    pub fn arch(size: impl Into<[f32; 3]>, sides: u32) -> Result<Self, SolidError> {
        let [width, height, depth] = size.into();
        let section = Outline::arch(width, height, sides)?;
        Ok(lying(&section.corners, check_length("size", depth)? / 2.0, ROUND))
    }

    /// An upright cylinder of 3 to 256 sides. With ten or more it is shaded as round.
    pub fn cylinder(radius: f32, height: f32, sides: u32) -> Result<Self, SolidError> {
        Self::cone(radius, radius, height, sides)
    }

    /// Like [`Self::cylinder`], with another radius at its top, which may be 0.
    pub fn cone(radius: f32, top_radius: f32, height: f32, sides: u32) -> Result<Self, SolidError> {
        let bottom = [check_length("radius", radius)?, 0.0];
        let top = [check_margin("top_radius", top_radius)?, check_length("height", height)?];
        Ok(upright(&circle(check_sides(sides)?), &[bottom, top], ROUND))
    }

    /// A sphere with 3 to 256 sides round its middle. Like the other forms it stands on the origin.
    pub fn sphere(radius: f32, sides: u32) -> Result<Self, SolidError> {
        let (radius, bands) =
            (check_length("radius", radius)?, check_sides(sides)?.div_ceil(4) * 2);
        let ring = |band: u32| {
            let (sin, cos) = libm::sincos(PI * f64::from(band) / f64::from(bands));
            [radius * sin, radius * (1.0 - cos)]
        };
        Ok(upright(&circle(sides), &(0..=bands).map(ring).collect::<Vec<_>>(), ROUND))
    }

    /// An outline of `[x, z]`, from a height of 0 up.
    pub fn extrusion(outline: &Outline, height: f32) -> Result<Self, SolidError> {
        let top = [1.0, check_length("height", height)?];
        Ok(upright(&outline.corners, &[[1.0, 0.0], top], None))
    }
}

fn halved_in_plan(size: [f32; 3]) -> Result<[f64; 3], SolidError> {
    let [x, y, z] = size.map(|side| check_length("size", side));
    Ok([x? / 2.0, y?, z? / 2.0])
}

/// Of radius 1, and counter-clockwise seen from above.
fn circle(sides: u32) -> Vec<DVec2> {
    let corner = |side| libm::sincos(TAU * f64::from(side) / f64::from(sides));
    (0..sides).map(corner).map(|(sin, cos)| DVec2::new(cos, -sin)).collect()
}

/// Copies of a plan one above another, each given by its scale and its height.
fn upright(plan: &[DVec2], rings: &[[f64; 2]], crease: Option<f64>) -> Solid {
    let mut loft = Loft::default();
    let widest = rings.iter().map(|ring| ring[0]).fold(0.0, f64::max);
    let (mut climbed, mut last) = (0.0, DVec2::from(rings[0]));
    for &[scale, y] in rings {
        climbed += last.distance(DVec2::new(scale, y));
        last = DVec2::new(scale, y);
        let uv = |round: f64| DVec2::new(round * widest, -climbed);
        loft.ring(plan, |at| DVec3::new(at.x * scale, y, at.y * scale), uv);
    }
    loft.capped().finish(crease)
}

/// A section in x and y, from `-half_depth` to `half_depth` along z.
fn lying(section: &[DVec2], half_depth: f64, crease: Option<f64>) -> Solid {
    let mut loft = Loft::default();
    for z in [-half_depth, half_depth] {
        loft.ring(section, |at| at.extend(z), |round| DVec2::new(z, -round));
    }
    loft.capped().finish(crease)
}
