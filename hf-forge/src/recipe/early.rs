//! Holds `params` that come before their `type`, as they do when a writer sorts its keys.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use serde::de::value::MapDeserializer;
use serde::de::{Error, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer};

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number, a name, true or false")]
enum Scalar {
    Nothing(()),
    Flag(bool),
    Number(f64),
    Text(String),
}

#[derive(Default, Deserialize)]
pub(super) struct EarlyParams(Option<BTreeMap<String, Scalar>>);

impl EarlyParams {
    /// Reads them now, with the errors of the format that they came in.
    pub fn read<'de, T: Deserialize<'de>, E: Error>(self) -> Result<T, E> {
        let keys = self.0.into_iter().flatten();
        T::deserialize(MapDeserializer::new(
            keys.map(|(key, value)| (key, Replay(value, PhantomData))),
        ))
    }
}

struct Replay<E>(Scalar, PhantomData<E>);

impl<E: Error> IntoDeserializer<'_, E> for Replay<E> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de, E: Error> Deserializer<'de> for Replay<E> {
    type Error = E;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self.0 {
            Scalar::Nothing(()) => visitor.visit_unit(),
            Scalar::Flag(flag) => visitor.visit_bool(flag),
            Scalar::Number(number) => visitor.visit_f64(number),
            Scalar::Text(text) => visitor.visit_string(text),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self.0 {
            Scalar::Nothing(()) => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, E> {
        match self.0 {
            Scalar::Text(name) => visitor.visit_enum(name.into_deserializer()),
            _ => self.deserialize_any(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
