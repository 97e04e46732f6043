/// What to type into one field of an engine's importer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Setting {
    /// One number, or one for each axis in the engine's own order.
    Numbers(Vec<f64>),
    /// One of a list of choices.
    Choice(&'static str),
}

impl Setting {
    /// Rounded to what can be typed.
    pub(super) fn of(values: &[f64]) -> Self {
        Self::Numbers(values.iter().map(|v| (v * 1e6).round() / 1e6 + 0.0).collect())
    }
}
