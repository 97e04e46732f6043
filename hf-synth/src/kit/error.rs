use hf_grid::InvalidValue;

/// Why a style or a building was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {message}")]
pub struct KitError {
    place: String,
    message: String,
}

impl KitError {
    pub(crate) fn new(place: impl Into<String>, message: impl Into<String>) -> Self {
        Self { place: place.into(), message: message.into() }
    }

    /// Refuses a length outside `range`. The last key of `place` names it.
    pub(crate) fn check_length(
        place: &str,
        metres: f32,
        range: std::ops::RangeInclusive<f32>,
    ) -> Result<(), Self> {
        let checked = InvalidValue::check("it", metres, range, "m");
        checked.map(drop).map_err(|error| Self::new(place, error.to_string()))
    }

    /// The key at fault, as files spell it: `parts[2].w` in a style, `openings[0]` in a building.
    pub fn place(&self) -> &str {
        &self.place
    }

    /// The part and the numbers.
    pub fn message(&self) -> &str {
        &self.message
    }
}
