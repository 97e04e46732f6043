//! A document's content, apart from its Rust type and from its layout.

use std::fmt;

use serde::Serialize;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::Error;

/// Keys in the order in which the document gives them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Data {
    /// A number, `true`, `false` or `null`, as it is written.
    Word(String),
    Text(String),
    List(Vec<Data>),
    Map(Vec<(String, Data)>),
}

impl Data {
    pub fn of(document: &impl Serialize) -> Result<Self, Error> {
        // Going through text gives each `f32` its own shortest digits, and not those of an `f64`.
        serde_json::to_string(document)
            .and_then(|text| serde_json::from_str(&text))
            .map_err(Error::new)
    }

    /// Only a map has any.
    pub fn pairs(&self) -> &[(String, Self)] {
        if let Self::Map(pairs) = self { pairs } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.pairs().iter().find(|pair| pair.0 == key).map(|pair| &pair.1)
    }

    /// How many keys or items it has.
    pub fn len(&self) -> usize {
        if let Self::List(items) = self { items.len() } else { self.pairs().len() }
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Reader)
    }
}

struct Reader;

macro_rules! words {
    ($($method:ident($type:ty)),*) => {$(
        fn $method<E>(self, value: $type) -> Result<Data, E> {
            Ok(Data::Word(value.to_string()))
        }
    )*};
}

impl<'de> Visitor<'de> for Reader {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    words!(visit_bool(bool), visit_i64(i64), visit_u64(u64));

    fn visit_f64<E>(self, value: f64) -> Result<Data, E> {
        Ok(Data::Word(if value.abs() < 1e15 { value.to_string() } else { format!("{value:e}") }))
    }

    fn visit_unit<E>(self) -> Result<Data, E> {
        Ok(Data::Word("null".into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Data, E> {
        Ok(Data::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Data, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Data::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut keys: A) -> Result<Data, A::Error> {
        std::iter::from_fn(|| keys.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Data::Map)
    }
}
