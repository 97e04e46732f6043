use hf_grid::{InvalidValue, as_typed};

/// The most corners of an outline, and the most points of a path.
const MOST_POINTS: f32 = 4096.0;
/// The longest side or radius of a solid, in metres.
const LONGEST: f32 = 2000.0;

/// Why a solid cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SolidError {
    /// A number is out of its range.
    #[error(transparent)]
    Value(#[from] InvalidValue),
    /// Two edges of an outline meet. Each is given by the index of the corner that it starts at.
    #[error("the outline crosses itself: the edges from corners {0} and {1} meet")]
    CrossesItself(usize, usize),
    /// An outline has fewer than three different corners.
    #[error("the outline has no area")]
    NoArea,
    /// All the points of a path are one.
    #[error("the path has no length")]
    NoLength,
    /// A path to sweep along goes straight up or down to the point with this index.
    #[error("point {0} is right above or under the one before it")]
    Upright(usize),
    /// A path to sweep along turns right round at the point with this index.
    #[error("the path doubles back on itself at point {0}")]
    DoublesBack(usize),
    /// A cave's walls are too fine for its size.
    #[error(
        "with `detail` at {0} m the cave is past the limit of 2²⁷ samples; make it coarser or smaller"
    )]
    TooFine(f32),
}

pub(crate) fn check_length(name: &'static str, metres: f32) -> Result<f64, InvalidValue> {
    InvalidValue::check(name, metres, 0.001..=LONGEST, "m").map(as_typed)
}

/// Like [`check_length`], for one that may be 0.
pub(crate) fn check_margin(name: &'static str, metres: f32) -> Result<f64, InvalidValue> {
    InvalidValue::check(name, metres, 0.0..=LONGEST, "m").map(as_typed)
}

pub(crate) fn check_sides(sides: u32) -> Result<u32, InvalidValue> {
    InvalidValue::check("sides", sides as f32, 3.0..=256.0, "").map(|_| sides)
}

pub(crate) fn check_points<const N: usize>(
    points: &[[f32; N]],
    fewest: usize,
) -> Result<(), InvalidValue> {
    let count = points.len() as f32;
    InvalidValue::check("the number of points", count, fewest as f32..=MOST_POINTS, "")?;
    let mut coordinates = points.as_flattened().iter();
    coordinates.try_for_each(|&value| InvalidValue::check_place("a point", value).map(drop))
}
