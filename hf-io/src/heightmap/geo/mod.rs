//! Where a grid lies on its planet, and so how many metres its cells are.

pub(super) mod prj;
mod system;
mod transform;
pub(super) mod units;
pub(super) mod wkt;

pub(crate) use system::System;
pub(super) use system::{Axes, Cylinder, CylinderKind, Ellipsoid};
pub(crate) use transform::Transform;

use hf_grid::RasterDoubt;

use crate::Error;

/// No survey has cells under a millimetre, so smaller ones are degrees beyond doubt.
const SURELY_DEGREES_BELOW: f64 = 0.001;
const LIKELY_DEGREES_BELOW: f64 = 0.01;

/// In radians. A lesser turn is the rounding of a file's figures.
const LEAST_TURN: f64 = 1e-6;

#[derive(Clone, Debug)]
pub(super) struct Georeference {
    pub transform: Transform,
    pub system: Option<System>,
}

impl Georeference {
    /// Whether y is north. With no coordinate system, a grid along the axes may be a mere picture, whose
    /// y runs either way.
    pub fn is_a_map(&self) -> bool {
        self.system.is_some()
            || self.transform.column_step[1].abs()
                > LEAST_TURN * self.transform.column_step[0].abs()
    }

    /// The metres between columns and between rows, in the middle of a grid of this size.
    pub fn spacing(
        &self,
        size: [usize; 2],
        doubts: &mut Vec<RasterDoubt>,
    ) -> Result<[f64; 2], Error> {
        let transform = self.transform;
        let [_, middle] = transform.point(size.map(|count| count as f64 / 2.0));
        let [east, north] = match &self.system {
            Some(system) => system.metres_per_unit(middle)?,
            None if self.looks_like_degrees(size, doubts) => {
                System::degrees().metres_per_unit(middle)?
            }
            None => [1.0; 2],
        };
        let [column_step, row_step] =
            [transform.column_step, transform.row_step].map(|[x, y]| [x * east, y * north]);
        let on_the_ground = Transform { column_step, row_step, ..transform };
        // A projection's two scales may differ a little, but degrees that are turned make no squares.
        if transform.shear() > 1e-3 || on_the_ground.shear() > 1e-2 {
            return Err(Error::new(
                "its grid is sheared; make it square with `gdalwarp IN OUT.tif`",
            ));
        }
        let turn = libm::atan2(column_step[1], column_step[0]);
        if self.is_a_map() && turn.abs() > LEAST_TURN {
            doubts.push(RasterDoubt::Turned(turn.to_degrees() as f32));
        }
        Ok(on_the_ground.cell_size())
    }

    /// Chooses a unit for a grid that names no coordinate system.
    fn looks_like_degrees(&self, size: [usize; 2], doubts: &mut Vec<RasterDoubt>) -> bool {
        let [width, height] = size.map(|count| count as f64);
        // The middles of the outermost cells may lie on the poles.
        let corners = [[0.5, 0.5], [width - 0.5, height - 0.5]].map(|at| self.transform.point(at));
        let fits = |[x, y]: [f64; 2]| (-180.001..=360.001).contains(&x) && y.abs() <= 90.001;
        let cell = self.transform.cell_size().into_iter().fold(0.0, f64::max);
        // Programs that know nothing of the Earth put a corner at 0, 0.
        let left_corners = [0.0, height].map(|row| self.transform.point([0.0, row]));
        let is_at_origin = left_corners.iter().any(|&[x, y]| x.abs() <= cell && y.abs() <= cell);
        if !corners.into_iter().all(fits) || is_at_origin && cell >= 1.0 {
            return false;
        }
        // An arc minute is whole in arc seconds, and no round number of millimetres.
        let is_whole = |count: f64| (count - count.round()).abs() < 0.01;
        let is_degrees = cell < LIKELY_DEGREES_BELOW
            || cell < 1.0 && is_whole(cell * 3600.0) && !is_whole(cell * 1000.0);
        if cell >= SURELY_DEGREES_BELOW {
            doubts.push(if is_degrees {
                RasterDoubt::TakenAsDegrees
            } else {
                RasterDoubt::TakenAsMetres
            });
        }
        is_degrees
    }
}
