//! The JSON Schemas of a recipe and of a palette.

use super::{PaletteDef, Recipe};

impl Recipe {
    /// The JSON Schema of a recipe, with each key's range and default.
    pub fn schema() -> String {
        format!("{:#}", schemars::schema_for!(Self).as_value())
    }
}

impl PaletteDef {
    /// The JSON Schema of a palette's file.
    pub fn schema() -> String {
        format!("{:#}", schemars::schema_for!(Self).as_value())
    }
}
