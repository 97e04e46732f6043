use std::fmt;

/// Something that a heightmap's file leaves open. It prints as a warning that says how to settle it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum RasterDoubt {
    /// With no coordinate system, its cells could be degrees or metres, and degrees are likelier.
    TakenAsDegrees,
    /// Likewise, and metres are likelier.
    TakenAsMetres,
    /// Its cells are in a unit such as feet, and it does not say that its heights are.
    HeightUnit,
    /// Its rows run this many degrees counter-clockwise from east.
    Turned(f32),
    /// It stores this value, which often stands for no data, and does not declare it.
    NoData(f32),
}

impl RasterDoubt {
    /// A value among these that files often use for no data without saying so.
    pub fn likely_nodata(values: &[f32]) -> Option<f32> {
        [-32768.0, -32767.0, -9999.0].into_iter().find(|odd| values.contains(odd))
    }
}

impl fmt::Display for RasterDoubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut taken_as = |unit| {
            write!(
                f,
                "it names no coordinate system, so its cells could be degrees or metres; they are \
                 taken as {unit}. Put its .prj beside it, or give the metres as `spacing`"
            )
        };
        match self {
            Self::TakenAsDegrees => taken_as("degrees"),
            Self::TakenAsMetres => taken_as("metres"),
            Self::HeightUnit => f.write_str(
                "its cells are not in metres, and it gives no unit for its heights; they are taken \
                 as metres. For feet, give `range` as 0,0.3048",
            ),
            Self::Turned(degrees) => write!(
                f,
                "its grid is turned {degrees:.2}° from north, and is used as it is. A level's heightmap \
                 edit turns it back if it has no `size`, or `gdalwarp IN OUT.tif` straightens it"
            ),
            Self::NoData(value) => write!(
                f,
                "some heights are {value}, which often stands for no data; if so, give it as `nodata`"
            ),
        }
    }
}
