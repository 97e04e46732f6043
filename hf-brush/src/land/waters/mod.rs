//! Finds the rivers and lakes of a landscape.

mod joins;
mod lakes;
mod rivers;

use hf_grid::{InvalidValue, Seed};

use super::{Drainage, Lattice};
use crate::BrushError;
use lakes::Basin;
use rivers::Network;

/// Finds where rivers and lakes would be, from the drainage.
///
/// A hollow that is large enough holds a lake up to its brim, or as high as the river that leaves it.
/// Rivers cut through the rims of the others, so that their water never climbs.
///
/// ```
/// use hf_brush::{Lattice, WaterFinder};
///
/// let lattice = Lattice::new([41, 101], [5.0, 5.0])?;
/// let valley = |[x, z]: [f32; 2]| (x - 100.0).abs() * 0.5 + z * 0.05;
/// let heights: Vec<_> = (0..41 * 101).map(|sample| valley(lattice.position(sample))).collect();
/// let rivers = WaterFinder::new(20_000.0)?.find(lattice, &heights)?.rivers;
///
/// let (spring, mouth) = (&rivers[0], &rivers[rivers.len() - 1]);
/// assert!(mouth.width > spring.width && mouth.points.last().unwrap()[2] == 0.0);
/// # Ok::<(), hf_brush::BrushError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaterFinder {
    flow: f32,
    width: f32,
    depth: f32,
    lake_area: f32,
    sea: Option<f32>,
}

/// What a [`WaterFinder`] found. Places count from the lattice's first sample.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Waters {
    /// Each ends on a point of another, in a lake, in the sea or at the edge.
    pub rivers: Vec<RiverReach>,
    /// In the order of their first samples.
    pub lakes: Vec<Lake>,
}

/// A stretch of a river that has one width.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RiverReach {
    /// `[x, y, z]` on the water's surface, going downstream.
    pub points: Vec<[f32; 3]>,
    /// Of its bed.
    pub width: f32,
    /// From its banks to its bed. The water fills three quarters of that.
    pub depth: f32,
}

/// A hollow that is filled with water.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lake {
    /// A polygon of up to 4,096 corners that does not touch itself. It runs halfway between the
    /// samples that are under the brim and those that are not, and takes in any islands.
    pub shore: Vec<[f32; 2]>,
    /// The height of its surface.
    pub level: f32,
}

impl WaterFinder {
    /// A river begins where `flow` square metres drain through a sample. There it is 2 m wide and
    /// 0.8 m deep, and a lake has a tenth of that area or more. Fails unless the flow is from 1 to 10¹⁴.
    pub fn new(flow: f32) -> Result<Self, InvalidValue> {
        let flow = InvalidValue::check("flow", flow, 1.0..=1e14, "m²")?;
        Ok(Self { flow, width: 2.0, depth: 0.8, lake_area: flow / 10.0, sea: None })
    }

    /// Sets the width of a river where it begins, from 1 cm to 1 km. It grows with the square root of
    /// the flow, to at most 30 times that.
    pub fn with_width(self, metres: f32) -> Result<Self, InvalidValue> {
        Ok(Self { width: InvalidValue::check("width", metres, 0.01..=1e3, "m")?, ..self })
    }

    /// Sets the depth of a river where it begins, from 1 cm to 100 m. It grows with the square root of
    /// the width. A hollow that is shallower holds no lake.
    pub fn with_depth(self, metres: f32) -> Result<Self, InvalidValue> {
        Ok(Self { depth: InvalidValue::check("depth", metres, 0.01..=100.0, "m")?, ..self })
    }

    /// Sets the square metres of the smallest lake. With infinity there are none.
    pub fn with_lake_area(self, area: f32) -> Result<Self, InvalidValue> {
        let lake_area = InvalidValue::check("lake area", area, 0.0..=f32::INFINITY, "m²")?;
        Ok(Self { lake_area, ..self })
    }

    /// Makes rivers end at a sea. Fails beyond 10,000 km.
    pub fn with_sea(self, level: f32) -> Result<Self, InvalidValue> {
        Ok(Self { sea: Some(InvalidValue::check_place("sea level", level)?), ..self })
    }

    /// Fails if the heights do not fit the lattice, or one is beyond 10,000 km.
    pub fn find(&self, lattice: Lattice, heights: &[f32]) -> Result<Waters, BrushError> {
        let mut drainage = Drainage::new(lattice).with_wander(Seed::default());
        drainage.sea = self.sea.unwrap_or(f32::NEG_INFINITY);
        drainage.route(heights)?;
        let network = |basins: &[Basin]| {
            Network::new(self, &drainage, heights, &lakes::still_levels(basins, &drainage, heights))
        };
        // A river lies under its banks, so it cuts down the brim of the lake that it leaves.
        let mut basins = lakes::basins(self, &drainage, heights);
        if !basins.is_empty() {
            let outlets = network(&basins).outlets();
            basins.iter_mut().for_each(|basin| basin.drain_to(&outlets));
        }
        let lakes = basins.iter().map(|basin| basin.lake(lattice)).collect();
        Ok(Waters { rivers: network(&basins).reaches(), lakes })
    }
}
