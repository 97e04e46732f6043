//! What a file, or a file beside it, says about the values that it stores.

use super::geo::{System, Transform};

/// Each field is `None` where nothing is said.
#[derive(Clone, Debug, Default)]
pub(crate) struct Metadata {
    /// The stored value that stands for no data.
    pub nodata: Option<f32>,
    /// A height is the stored value times `scale`, plus `offset`, in `unit`.
    pub scale: Option<f64>,
    pub offset: Option<f64>,
    /// By name, such as `ft`.
    pub unit: Option<String>,
    pub transform: Option<Transform>,
    pub system: Option<System>,
}

impl Metadata {
    /// Takes from `fallback` whatever this does not say.
    pub fn or(self, fallback: Self) -> Self {
        Self {
            nodata: self.nodata.or(fallback.nodata),
            scale: self.scale.or(fallback.scale),
            offset: self.offset.or(fallback.offset),
            unit: self.unit.or(fallback.unit),
            transform: self.transform.or(fallback.transform),
            system: self.system.or(fallback.system),
        }
    }
}

/// Reads a number as C programs print it in any locale. Their many spellings of "not a number" and
/// of infinity give NaN.
pub(super) fn number(word: &str) -> Option<f64> {
    word.parse().ok().or_else(|| {
        let unsigned = word.trim_start_matches(['+', '-']).to_ascii_lowercase();
        match unsigned.starts_with("1.#") || unsigned.starts_with("nan(") || unsigned == "null" {
            true => Some(f64::NAN),
            false => word.replacen(',', ".", 1).parse().ok(),
        }
    })
}
