//! The level file as data. Each field is a key of the file, and `None` stands for its default.
//!
//! Values are checked when the level is built, so that an error can name its place.

/// Declares a mapping of the file. Its keys are optional unless marked `required`.
macro_rules! section {
    (
        $(#[$meta:meta])* $name:ident
        $(required { $($(#[$needed_meta:meta])* $needed:ident: $needed_type:ty,)* })?
        $({ $($(#[$field_meta:meta])* $field:ident: $type:ty,)* })?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($($(#[$needed_meta])* pub $needed: $needed_type,)*)?
            $($(
                $(#[$field_meta])*
                #[serde(default)]
                pub $field: $type,
            )*)?
        }
    };
}

/// Declares a [`section`] that can be named and switched off.
macro_rules! edit {
    ($(#[$meta:meta])* $name:ident $(required { $($needed:tt)* })? $({ $($field:tt)* })?) => {
        section! {
            $(#[$meta])* $name $(required { $($needed)* })? {
                /// A name that is unique in its list.
                id: Option<String>,
                /// With `false`, it is skipped.
                enabled: Option<bool>,
                $($($field)*)?
            }
        }
    };
}

/// Declares a list's kinds of edit, each under its key.
macro_rules! edit_kinds {
    ($(#[$meta:meta])* $name:ident { $($key:literal => $kind:ident($type:ty),)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Deserialize)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("The key `", $key, "`.")] #[serde(rename = $key)] $kind($type),)*
        }

        impl $name {
            pub(crate) fn header(&self) -> crate::document::Header<'_> {
                match self {
                    $(Self::$kind(edit) => crate::document::Header {
                        key: $key,
                        id: edit.id.as_deref(),
                        enabled: edit.enabled != Some(false),
                    },)*
                }
            }
        }
    };
}

/// Declares a choice between names, each of which is a variant of a library's enum.
macro_rules! choice {
    ($(#[$meta:meta])* $name:ident => $library:path { $($(#[$variant_meta:meta])* $variant:ident,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_meta])* $variant,)*
        }

        impl From<$name> for $library {
            fn from(choice: $name) -> Self {
                match choice {
                    $($name::$variant => Self::$variant,)*
                }
            }
        }
    };
}

/// Declares an [`edit`] that acts under a brush, in an area, or else on the whole terrain.
macro_rules! tool {
    ($(#[$meta:meta])* $name:ident $(required { $($needed:tt)* })? $({ $($field:tt)* })?) => {
        edit! {
            $(#[$meta])* $name $(required { $($needed)* })? {
                $($($field)*)?
                /// The points that the brush passes.
                path: Option<Vec<PathPoint>>,
                /// The brush on the path.
                brush: Option<BrushDef>,
                /// An outline, in place of a path.
                area: Option<AreaDef>,
                /// Keeps it to some heights, slopes or materials.
                filter: FilterDef,
            }
        }

        impl $name {
            pub(crate) fn reach(&self) -> crate::document::Reach<'_> {
                let Self { path, brush, area, filter, .. } = self;
                crate::document::Reach { path: path.as_deref(), brush: brush.as_ref(), area: area.as_ref(), filter }
            }
        }
    };
}

mod brush;
mod connectors;
mod floors;
mod lenient;
mod scatter;
mod shapes;
mod terrain;

pub use brush::*;
pub use connectors::*;
pub use floors::*;
pub use scatter::*;
pub use shapes::*;
pub use terrain::*;

use std::collections::BTreeMap;

use serde::Deserialize;

use lenient::{blank, present};

/// What every edit has.
pub(crate) struct Header<'a> {
    pub key: &'static str,
    pub id: Option<&'a str>,
    pub enabled: bool,
}

/// Checked while reading, so that a newer file is refused as such and not for its new keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "f64")]
#[non_exhaustive]
pub enum Version {
    /// `version: 1`.
    V1,
}

impl TryFrom<f64> for Version {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        match number {
            1.0 => Ok(Self::V1),
            2.0.. => Err(format!(
                "version {number} is from a newer Heightforge; this one reads version 1"
            )),
            _ => Err(format!("the version must be 1, got {number}")),
        }
    }
}

section! {
    /// A whole level. [`Level::build`] evaluates it.
    Level {
        /// The format's version.
        version: Option<Version>,
        /// The level's own materials, by name. One with a preset's name replaces the preset.
        #[serde(deserialize_with = "blank")]
        materials: BTreeMap<String, MaterialDef>,
        /// The ground.
        terrain: Option<TerrainDef>,
        /// The painted layers.
        #[serde(deserialize_with = "blank")]
        floors: Vec<FloorDef>,
        /// Ramps and stairs placed by hand.
        #[serde(deserialize_with = "blank")]
        connectors: Vec<ConnectorDef>,
        /// Finds connectors between each two layers that have none by hand.
        #[serde(deserialize_with = "present")]
        auto_connectors: Option<AutoConnectors>,
        /// Models strewn over the terrain or the floors.
        #[serde(deserialize_with = "blank")]
        scatter: Vec<ScatterDef>,
    }
}

section! {
    /// A material of the level's own.
    MaterialDef required {
        /// Its sRGB colour, as `rrggbb`.
        color: String,
    }
}
