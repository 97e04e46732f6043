//! States each key's default and range once, for reading, for checking and for the schema.

use hf_grid::InvalidValue;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

use crate::{Color, Problem, Stop};

/// A key's name, with its least and greatest value if it is a number.
pub(crate) type Rule = (&'static str, Option<[f32; 2]>);

/// What a key can hold.
pub(crate) trait Setting: DeserializeOwned {
    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::deserialize(from)
    }

    fn check(&self, _: Rule) -> Result<(), Problem> {
        Ok(())
    }

    fn is_absent(&self) -> bool {
        false
    }
}

/// Reads a setting where serde wants a type.
pub(crate) struct Read<T>(pub T);

impl<'de, T: Setting> Deserialize<'de> for Read<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        T::read(from).map(Self)
    }
}

impl Setting for bool {}
impl Setting for String {}
impl Setting for Color {}
impl Setting for Stop {}

impl Setting for f32 {
    fn check(&self, (name, range): Rule) -> Result<(), Problem> {
        let [least, most] = range.unwrap_or([f32::MIN, f32::MAX]);
        InvalidValue::check(name, *self, least..=most, "").map(drop).map_err(Problem::new)
    }
}

impl Setting for u32 {
    /// Many writers of JSON give 3 as `3.0`.
    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match f64::deserialize(from)? {
            number if f64::from(number as Self) == number => Ok(number as Self),
            other => Err(Error::custom(format!(
                "expected a whole number from 0 to {}, got {other}",
                Self::MAX
            ))),
        }
    }

    fn check(&self, rule: Rule) -> Result<(), Problem> {
        (*self as f32).check(rule)
    }
}

impl<T: Setting> Setting for Option<T> {
    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Option::deserialize(from)?.map(|Read(value)| value))
    }

    fn check(&self, rule: Rule) -> Result<(), Problem> {
        self.iter().try_for_each(|value| value.check(rule))
    }

    fn is_absent(&self) -> bool {
        self.is_none()
    }
}

impl<T: Setting> Setting for Vec<T> {
    fn check(&self, rule: Rule) -> Result<(), Problem> {
        let check = |(index, item): (usize, &T)| {
            item.check(rule).map_err(|problem| problem.within(&format!("[{index}]")))
        };
        self.iter().enumerate().try_for_each(check)
    }
}

/// Checks each field of a struct against its range.
macro_rules! check_fields {
    ($owner:ident: $($field:ident $($min:literal $max:literal)?,)*) => {$(
        let range = None$(.or(Some([$min as f32, $max as f32])))?;
        crate::recipe::settings::Setting::check(&$owner.$field, (stringify!($field), range))
            .map_err(|problem| problem.within(stringify!($field)))?;
    )*};
}

macro_rules! setters {
    ($name:ident: $($field:ident: $type:ty,)*) => {
        #[allow(clippy::needless_update, clippy::wrong_self_convention, reason = "they have the keys' names")]
        impl $name {$(
            #[doc = concat!("Sets `", stringify!($field), "`.")]
            pub fn $field(self, $field: $type) -> Self {
                Self { $field, ..self }
            }
        )*}
    };
}

/// Declares a struct whose keys all have defaults, each as `name: type = default, least..=most;`.
macro_rules! settings {
    ($(#[$meta:meta])* $name:ident {$(
        $(#[$doc:meta])* $field:ident: $type:ty = $default:expr $(, $min:literal..=$max:literal)?;
    )*}) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[cfg_attr(feature = "schema", schemars(transform = crate::recipe::schema_mends::tidy))]
        #[serde(default, deny_unknown_fields)]
        $(#[$meta])*
        #[non_exhaustive]
        pub struct $name {$(
            $(#[$doc])*
            #[serde(deserialize_with = "crate::recipe::settings::Setting::read")]
            #[serde(skip_serializing_if = "crate::recipe::settings::Setting::is_absent")]
            $(#[cfg_attr(feature = "schema", schemars(range(min = $min, max = $max)))])?
            pub $field: $type,
        )*}

        crate::recipe::settings::setters! { $name: $($field: $type,)* }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default),* }
            }
        }

        impl crate::recipe::settings::Setting for $name {
            /// A key with nothing after it has its defaults.
            fn read<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                <Option<Self> as serde::Deserialize>::deserialize(from).map(Option::unwrap_or_default)
            }

            fn check(&self, _: crate::recipe::settings::Rule) -> Result<(), crate::Problem> {
                crate::recipe::settings::check_fields!(self: $($field $($min $max)?,)*);
                Ok(())
            }
        }
    };
}

/// Declares an enum of plain names, whose first is its default.
macro_rules! names {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum $name {
            #[default]
            $($(#[$doc])* $variant,)*
        }

        impl crate::recipe::settings::Setting for $name {}
    };
}

pub(crate) use {check_fields, names, setters, settings};
