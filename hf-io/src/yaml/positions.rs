//! Finds the line and column of a place such as `floors[0].edits[2]`.

use std::fmt;

use hf_grid::Limits;
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Location, NonFiniteFloatPolicy, Spanned};

/// Where each key and item of a document is, for errors that are found after it has been read.
///
/// ```
/// let positions = hf_io::yaml::Positions::of(b"stops:\n  - {t: 2}");
/// assert_eq!(positions.error("stops[0].t", "too high").to_string(), "line 2, column 6: stops[0].t: too high");
/// ```
#[derive(Debug)]
pub struct Positions(Tree);

impl Positions {
    /// A text that cannot be read has no positions.
    pub fn of(text: &[u8]) -> Self {
        Self::of_with(text, Limits::default())
    }

    /// Like [`Self::of`], within `limits`.
    pub fn of_with(text: &[u8], limits: Limits) -> Self {
        Self(Tree::of(text, limits).unwrap_or_default())
    }

    /// An error at a place such as `floors[0].cell`, or at as much of it as the text has.
    pub fn error(&self, place: &str, message: &str) -> crate::Error {
        let error = crate::Error::new(message).within(place);
        match self.0.find(place) {
            Some([line, column]) => error.at_position(line, column),
            None => error,
        }
    }
}

/// A document's keys and items, each with the step that leads to it and its position.
#[derive(Debug, Default)]
struct Tree {
    keys: Vec<(Spanned<String>, Tree)>,
    items: Vec<Spanned<Tree>>,
}

impl Tree {
    fn of(text: &[u8], limits: Limits) -> Result<Self, crate::Error> {
        super::syntax::check_length(text, limits)?;
        // With no type to go by, a colour such as 12e345 is an infinite number.
        super::syntax::read(&crate::text::decode(text)?, NonFiniteFloatPolicy::PassThrough, limits)
            .map(Option::unwrap_or_default)
    }

    /// The position of as much of the place as the text has, since a key may be left to its default.
    fn find(&self, place: &str) -> Option<[u64; 2]> {
        let (location, rest, child): (Location, _, _) = match place.strip_prefix('[') {
            Some(indexed) => {
                let (index, rest) = indexed.split_once(']')?;
                let item = self.items.get(index.parse::<usize>().ok()?)?;
                (item.referenced, rest, &item.value)
            }
            // A bare list may stand for the key that holds it.
            None if !self.items.is_empty() => return self.find(&place[place.find('[')?..]),
            None => self.keys.iter().find_map(|(key, child)| {
                let rest = place.trim_start_matches('.').strip_prefix(key.value.as_str())?;
                (rest.is_empty() || rest.starts_with(['.', '['])).then_some((
                    key.referenced,
                    rest,
                    child,
                ))
            })?,
        };
        child.find(rest).or(Some([location.line(), location.column()]))
    }
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Self::default())
    }
}

macro_rules! leaves {
    ($($method:ident($($type:ty)?)),*) => {$(
        fn $method<E: Error>(self $(, _: $type)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for Tree {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("anything")
    }

    leaves!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str),
        visit_unit(),
        visit_none()
    );

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element()? {
            self.items.push(item);
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut keys: A) -> Result<Self, A::Error> {
        while let Some(entry) = keys.next_entry()? {
            self.keys.push(entry);
        }
        Ok(self)
    }
}
