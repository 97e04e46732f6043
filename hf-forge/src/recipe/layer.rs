//! Layers, masks and the patterns that they hold.

use std::fmt;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::early::EarlyParams;
use super::settings::{Read, Rule, Setting, check_fields, names, settings};
use super::{
    BranchingCracks, Clouds, CourseGrid, OrganicBlob, PaletteDef, PixelBrush, Speckle, Streaks,
    VoronoiCells, Waves,
};
use crate::{Palette, Problem};

macro_rules! patterns {
    ($($(#[$doc:meta])* $kind:ident = $name:literal,)*) => {
        /// What a layer or a mask draws: its `type`, with its `params`.
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(tag = "type", content = "params")]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[cfg_attr(feature = "schema", schemars(transform = super::schema_mends::optional_params))]
        #[non_exhaustive]
        pub enum Pattern {
            $($(#[$doc])* #[serde(rename = $name)] $kind($kind),)*
        }

        #[derive(Clone, Copy, Deserialize)]
        enum Kind {
            $(#[serde(rename = $name)] $kind,)*
        }

        impl Kind {
            fn next<'de, A: MapAccess<'de>>(self, keys: &mut A) -> Result<Pattern, A::Error> {
                match self {
                    $(Self::$kind => keys.next_value().map(|Read(params)| Pattern::$kind(params)),)*
                }
            }

            fn with<E: Error>(self, params: EarlyParams) -> Result<Pattern, E> {
                match self {
                    $(Self::$kind => params.read().map(Pattern::$kind),)*
                }
            }
        }

        impl Pattern {
            /// Its `type`, as a file spells it.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$kind(_) => $name,)*
                }
            }

            fn check(&self) -> Result<(), Problem> {
                match self {
                    $(Self::$kind(params) => params.check(("", None)),)*
                }
            }
        }

        $(impl From<$kind> for Pattern {
            fn from(params: $kind) -> Self {
                Self::$kind(params)
            }
        })*
    };
}

patterns! {
    /// Dots, pebbles or chips.
    Speckle = "speckle",
    /// Patches with uneven outlines.
    OrganicBlob = "organic_blob",
    /// Blades, straws, scratches or stains.
    Streaks = "streaks",
    /// Flagstones, plates, or the net between them.
    VoronoiCells = "voronoi_cells",
    /// Cracks, roots or veins.
    BranchingCracks = "branching_cracks",
    /// Bricks, blocks, cobbles or planks.
    CourseGrid = "course_grid",
    /// Copies of a decal.
    PixelBrush = "pixel_brush",
    /// Patches of noise.
    Clouds = "clouds",
    /// Furrows, dunes or strata.
    Waves = "waves",
}

/// Declares a struct that holds a pattern beside its own keys. Serde's own `flatten` would lose
/// the lines of errors, and the names that are valid.
macro_rules! patterned {
    ($(#[$meta:meta])* $name:ident, $key:ident {$(
        $(#[$doc:meta])* $field:ident: $type:ty = $default:expr $(, $min:literal..=$max:literal)?;
    )*}) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[cfg_attr(feature = "schema", schemars(deny_unknown_fields, transform = super::schema_mends::tidy))]
        #[non_exhaustive]
        pub struct $name {
            /// What it draws.
            #[serde(flatten)]
            pub pattern: Pattern,
            $(
                $(#[$doc])*
                #[serde(default, skip_serializing_if = "Setting::is_absent")]
                #[cfg_attr(feature = "schema", schemars(extend("default" = <$type>::from($default))))]
                $(#[cfg_attr(feature = "schema", schemars(range(min = $min, max = $max)))])?
                pub $field: $type,
            )*
        }

        #[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
        #[serde(field_identifier)]
        #[allow(non_camel_case_types, reason = "they are the fields' names")]
        enum $key { r#type, params, $($field),* }

        impl $name {
            /// This pattern, with every other key at its default.
            pub fn new(pattern: impl Into<Pattern>) -> Self {
                Self { pattern: pattern.into(), $($field: $default),* }
            }
        }

        super::settings::setters! { $name: $($field: $type,)* }

        impl Setting for $name {
            fn check(&self, _: Rule) -> Result<(), Problem> {
                check_fields!(self: $($field $($min $max)?,)*);
                self.pattern.check().map_err(|problem| problem.within("params"))
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                struct Keys;

                impl<'de> Visitor<'de> for Keys {
                    type Value = $name;

                    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                        f.write_str("keys and values, with a `type`")
                    }

                    fn visit_map<A: MapAccess<'de>>(self, mut keys: A) -> Result<$name, A::Error> {
                        let (mut read, mut kind) = ($name::new(Speckle::default()), None::<Kind>);
                        let mut early = EarlyParams::default();
                        while let Some(key) = keys.next_key()? {
                            match (key, kind) {
                                ($key::r#type, _) => {
                                    let kind = kind.insert(keys.next_value()?);
                                    read.pattern = kind.with(std::mem::take(&mut early))?;
                                }
                                ($key::params, Some(kind)) => read.pattern = kind.next(&mut keys)?,
                                ($key::params, None) => early = keys.next_value()?,
                                $(($key::$field, _) => Read(read.$field) = keys.next_value()?,)*
                            }
                        }
                        kind.map(|_| read).ok_or_else(|| Error::missing_field("type"))
                    }
                }

                from.deserialize_map(Keys)
            }
        }
    };
}

patterned! {
    /// One pattern, painted over what lies below it.
    Layer, LayerKey {
        /// A name. It seeds the layer, unless that has a `seed`.
        id: Option<String> = None;
        /// Whether it is drawn.
        enabled: bool = true;
        /// How much of it shows.
        opacity: f32 = 1.0, 0..=1;
        /// How its colour meets the colour below.
        blend_mode: BlendMode = BlendMode::Normal;
        /// Picks one of its arrangements, together with the recipe's seed.
        seed: Option<u32> = None;
        /// Its own colours. Without them it takes the recipe's, and a decal keeps its own.
        palette: Option<PaletteDef> = None;
        /// The name of a saved palette.
        palette_ref: Option<String> = None;
        /// Alters its colours, which still follow the palette that they come from.
        tint: Option<Tint> = None;
        /// How far it stands out, or sinks in, as a share of `relief`. The default suits its pattern.
        height: Option<f32> = None, -1..=1;
        /// Its value in the roughness map. Without one it leaves that map alone.
        roughness: Option<f32> = None, 0..=1;
        /// Shows it only where a pattern covers the tile.
        mask: Option<Mask> = None;
        /// Shows it only where the surface so far is lower than this. The fill lies at 0.4.
        below: Option<f32> = None, 0..=1;
        /// Shows it only where the surface so far is higher than this.
        above: Option<f32> = None, 0..=1;
    }
}

patterned! {
    /// A pattern that lets a layer through.
    Mask, MaskKey {
        /// Picks its arrangement. A layer with the same seed, type and params has the same one.
        seed: Option<u32> = None;
        /// Lets the layer through where the pattern is not.
        invert: bool = false;
    }
}

settings! {
    /// How a layer's colours differ from its palette's.
    Tint {
        /// Multiplies their saturation.
        saturation: f32 = 1.0, 0..=4;
        /// Multiplies their brightness.
        value: f32 = 1.0, 0..=4;
        /// Multiplies their spread of hue.
        hue_mul: f32 = 1.0, 0..=4;
        /// Multiplies their spread of brightness.
        val_mul: f32 = 1.0, 0..=4;
    }
}

impl Tint {
    pub(crate) fn applied_to(&self, palette: Palette) -> Palette {
        palette.spread(self.hue_mul, self.val_mul).scaled(self.saturation, self.value)
    }
}

names! {
    /// How two colours meet, channel by channel in sRGB, as in a paint program.
    BlendMode {
        /// Covers.
        Normal,
        /// Darkens.
        Multiply,
        /// Lightens.
        Screen,
        /// Darkens what is dark and lightens what is light.
        Overlay,
        /// Adds light.
        Add,
    }
}
