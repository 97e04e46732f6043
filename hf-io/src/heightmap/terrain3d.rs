//! Where Godot's Terrain3D can have heights.
//!
//! Its vertices lie at whole multiples of one spacing, in square regions counted from the world's
//! origin. Releases 0.9.3 to 1.0.2 move an image to the corner of the region that it starts in, and
//! fill the rest of the last regions with a height of 0. So an image must cover whole regions.

use std::ops::RangeInclusive;

use hf_grid::{Cell, CellRect};

use super::{Heights, Setting};
use crate::Error;

const SPACINGS: RangeInclusive<f64> = 0.25..=100.0;
/// Its default comes first.
const REGION_SIZES: [u32; 6] = [256, 512, 1024, 2048, 128, 64];
/// Along each axis, on either side of the origin.
const REGIONS: i32 = 16;
/// The share of a spacing by which a place may miss a vertex through rounding.
const ROUNDING: f64 = 0.01;

/// The vertices and regions that Terrain3D has for one ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Terrain3d {
    spacing: f64,
    region_size: u32,
    /// The vertices that cover the ground.
    pub ground: CellRect,
}

impl Terrain3d {
    pub fn of(heights: &Heights) -> Result<Self, Error> {
        Self::new(heights.origin(), heights.extent(), heights.spacing(), None)
    }

    /// With `part_side`, the ground is imported in squares of that many quads. Each must then have
    /// regions of its own, or it would overwrite its neighbours.
    pub fn new(
        origin: [f64; 2],
        extent: [f64; 2],
        spacings: [f64; 2],
        part_side: Option<u32>,
    ) -> Result<Self, Error> {
        let spacing = spacings[0].min(spacings[1]).clamp(*SPACINGS.start(), *SPACINGS.end());
        let ground = vertices_over(origin, extent, spacing);
        let world = CellRect::new([-REGIONS; 2], [REGIONS - 1; 2]);
        let holds = |size: &u32| world.union(ground.chunks(*size)) == world;
        let mut sizes = REGION_SIZES.into_iter().filter(holds);
        let Some(least) = sizes.clone().next() else {
            let reach = f64::from(REGIONS * 2048) * spacing;
            return Err(Error::new(format!(
                "with samples {spacing} m apart, Terrain3D ends {reach} m from the origin, and this ground goes further"
            )));
        };
        let Some(side) = part_side else { return Ok(Self { spacing, region_size: least, ground }) };
        let starts_region = |size: u32, metres: f64| {
            let vertex = metres / spacing;
            (vertex - (vertex / f64::from(size)).round() * f64::from(size)).abs() < ROUNDING
        };
        let lines_up = |&size: &u32| {
            spacings == [spacing; 2]
                && side.is_multiple_of(size)
                && origin.iter().all(|&metres| starts_region(size, metres))
        };
        let region_size = sizes.find(lines_up).ok_or_else(|| {
            let metres = f64::from(least) * spacing;
            Error::new(format!(
                "these regions would overwrite each other in Terrain3D; give the terrain one spacing and bounds that start at multiples of {metres} m, with a region size that is a multiple of {least}, or bake it as one region"
            ))
        })?;
        Ok(Self { spacing, region_size, ground })
    }

    /// The vertices of the regions that some of the ground fills. A part leaves the row that it shares
    /// with the next to that one.
    pub fn image_of(&self, part: &Heights) -> CellRect {
        let own = vertices_over(part.origin(), part.extent(), self.spacing);
        let last = [0, 1]
            .map(|axis| own.max()[axis] - i32::from(own.max()[axis] < self.ground.max()[axis]));
        let regions = CellRect::new(own.min(), last).chunks(self.region_size);
        let corners =
            [regions.min(), regions.max()].map(|at| CellRect::of_chunk(at, self.region_size));
        corners[0].union(corners[1])
    }

    /// Where a vertex lies among the columns and rows of `part`.
    pub fn place_in(&self, part: &Heights, vertex: Cell) -> [f64; 2] {
        [0, 1].map(|axis| {
            let metres = f64::from(vertex[axis]) * self.spacing - part.origin()[axis];
            let place = metres / part.spacing()[axis];
            if (place - place.round()).abs() < ROUNDING { place.round() } else { place }
        })
    }

    /// Beyond the ground, the heights of its edge go on.
    pub fn fit(&self, part: &Heights) -> Result<Heights, Error> {
        part.on_lattice(self.image_of(part), self.spacing, |vertex| self.place_in(part, vertex))
    }

    pub fn settings(&self, fitted: &Heights) -> Vec<(&'static str, Setting)> {
        let corner = fitted.origin().map(|metres| (metres / self.spacing).round());
        // The field takes whole metres, and any within the first region will do. At a spacing that
        // floats hold only nearly, the very corner could be rounded into the region before.
        let is_exact = (self.spacing * 64.0).fract() == 0.0;
        let metres = fitted.origin().map(|at| if is_exact { at } else { at.round() + 1.0 });
        vec![
            ("vertex_spacing", Setting::of(&[self.spacing])),
            ("region_size", Setting::of(&[self.region_size.into()])),
            ("import_position", Setting::of(&metres)),
            ("import_position_in_samples", Setting::of(&corner)),
            ("import_scale", Setting::of(&[1.0])),
            ("height_offset", Setting::of(&[0.0])),
        ]
    }
}

fn vertices_over(origin: [f64; 2], extent: [f64; 2], spacing: f64) -> CellRect {
    CellRect::new(
        origin.map(|metres| (metres / spacing + ROUNDING).floor() as i32),
        [0, 1].map(|axis| ((origin[axis] + extent[axis]) / spacing - ROUNDING).ceil() as i32),
    )
}
