use std::collections::BTreeMap;
use std::fmt;

use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serializer};

/// A value of the user's, as in JSON.
#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Property {
    /// No value.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A whole number. Engines read JSON's numbers as doubles, so beyond ±2⁵³ it is written as text, and
    /// equals that text.
    #[serde(serialize_with = "exactly")]
    Integer(i64),
    /// Any other number.
    Number(f64),
    /// Text.
    Text(String),
    /// A list.
    List(Vec<Property>),
    /// Keys and values.
    Map(BTreeMap<String, Property>),
}

fn fits_a_double(whole: i64) -> bool {
    whole.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS
}

fn exactly<S: Serializer>(whole: &i64, to: S) -> Result<S::Ok, S::Error> {
    if fits_a_double(*whole) { to.serialize_i64(*whole) } else { to.collect_str(whole) }
}

impl PartialEq for Property {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Integer(a), Self::Integer(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Map(a), Self::Map(b)) => a == b,
            (Self::Integer(whole), Self::Text(text)) | (Self::Text(text), Self::Integer(whole)) => {
                !fits_a_double(*whole) && whole.to_string() == *text
            }
            _ => false,
        }
    }
}

/// Serde's own reader for an untagged enum would take a key such as `7` for a number, and refuse it.
impl<'de> Deserialize<'de> for Property {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Property;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a number, true, false, a list or keys and values")
    }

    fn visit_unit<E>(self) -> Result<Property, E> {
        Ok(Property::Null)
    }

    fn visit_none<E>(self) -> Result<Property, E> {
        Ok(Property::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Property, E> {
        Ok(Property::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Property, E> {
        Ok(Property::Integer(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Property, E> {
        Ok(value.try_into().map_or_else(|_| Property::Text(value.to_string()), Property::Integer))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Property, E> {
        Ok(Property::Number(value))
    }

    fn visit_str<E>(self, text: &str) -> Result<Property, E> {
        Ok(Property::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Property, A::Error> {
        Vec::deserialize(serde::de::value::SeqAccessDeserializer::new(items)).map(Property::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<Property, A::Error> {
        BTreeMap::deserialize(serde::de::value::MapAccessDeserializer::new(keys)).map(Property::Map)
    }
}
