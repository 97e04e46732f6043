//! Keys that are one number, or something more.

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// A `y`: a height in the world, or one that counts from the ground.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Elevation {
    /// This many metres.
    Fixed(f32),
    /// Over the ground, so that it rises and falls with that.
    Ground(OverGround),
}

/// A height that counts from the terrain.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct OverGround {
    /// The metres above the ground.
    pub ground: f32,
    /// Where the ground is measured, in place of the item's own `at`. Parts that share it stay level.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<[f32; 2]>,
}

impl Default for Elevation {
    fn default() -> Self {
        Self::Fixed(0.0)
    }
}

impl Elevation {
    /// This many metres above the ground under the item's own `at`.
    pub fn ground(metres: f32) -> Self {
        Self::Ground(OverGround { ground: metres, at: None })
    }

    /// This many metres above the ground at a point.
    pub fn ground_at(metres: f32, at: impl Into<[f32; 2]>) -> Self {
        Self::Ground(OverGround { ground: metres, at: Some(at.into()) })
    }

    /// Its number, whatever that counts from.
    pub(crate) fn metres(self) -> f32 {
        match self {
            Self::Fixed(metres) | Self::Ground(OverGround { ground: metres, .. }) => metres,
        }
    }

    /// Where it measures the ground, for an item at `own`.
    pub(crate) fn datum(self, own: [f32; 2]) -> Option<[f32; 2]> {
        match self {
            Self::Fixed(_) => None,
            Self::Ground(over) => Some(over.at.unwrap_or(own)),
        }
    }
}

/// An object's `scale`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Scale {
    /// The same along all axes.
    All(f32),
    /// Along its own x, y and z.
    Each([f32; 3]),
}

impl From<Scale> for [f32; 3] {
    fn from(scale: Scale) -> Self {
        match scale {
            Scale::All(all) => [all; 3],
            Scale::Each(each) => each,
        }
    }
}

/// Reads a number as a plain key would, and keeps the errors of what else it may be.
macro_rules! number_or {
    ($type:ident, $number:ident, $expected:literal, $($other:tt)*) => {
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                struct Reader;

                impl<'de> Visitor<'de> for Reader {
                    type Value = $type;

                    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                        f.write_str($expected)
                    }

                    fn visit_f64<E>(self, number: f64) -> Result<$type, E> {
                        Ok($type::$number(number as f32))
                    }

                    fn visit_i64<E>(self, number: i64) -> Result<$type, E> {
                        Ok($type::$number(number as f32))
                    }

                    fn visit_u64<E>(self, number: u64) -> Result<$type, E> {
                        Ok($type::$number(number as f32))
                    }

                    fn visit_str<E: Error>(self, text: &str) -> Result<$type, E> {
                        let number = text.parse().ok().filter(|number: &f32| number.is_finite());
                        let refusal = || E::custom("expected a number, without quotes or a unit");
                        number.map($type::$number).ok_or_else(refusal)
                    }

                    $($other)*
                }
                from.deserialize_any(Reader)
            }
        }
    };
}

number_or! {
    Elevation, Fixed, "a height, or {ground: METRES}",
    fn visit_map<M: MapAccess<'de>>(self, keys: M) -> Result<Elevation, M::Error> {
        OverGround::deserialize(MapAccessDeserializer::new(keys)).map(Elevation::Ground)
    }
}

number_or! {
    Scale, All, "a number, or [x, y, z]",
    fn visit_seq<S: SeqAccess<'de>>(self, items: S) -> Result<Scale, S::Error> {
        let numbers = Vec::<f32>::deserialize(SeqAccessDeserializer::new(items))?;
        let count = numbers.len();
        numbers.try_into().map(Scale::Each).map_err(|_| Error::invalid_length(count, &self))
    }
}
