//! A level and those that it includes, as one.

use std::sync::Arc;

use crate::Level;
use crate::document::{Item, Named};
use crate::problem::Place;

/// A copy of an included level, with the places, IDs and file names that it has in the outermost one.
pub(crate) struct Included {
    pub level: Level,
    pub prefix: String,
    pub file: Arc<str>,
}

#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub level: &'a Level,
    /// What its IDs start with.
    pub prefix: &'a str,
    file: Option<&'a Arc<str>>,
}

impl Part<'_> {
    pub fn place(&self, key: &str) -> Place {
        Place { file: self.file.cloned(), path: key.to_owned() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Parts<'a> {
    pub own: &'a Level,
    pub included: &'a [Included],
}

impl<'a> Parts<'a> {
    pub fn iter(self) -> impl Iterator<Item = Part<'a>> {
        let included = self.included.iter().map(|one| Part {
            level: &one.level,
            prefix: &one.prefix,
            file: Some(&one.file),
        });
        [Part { level: self.own, prefix: "", file: None }].into_iter().chain(included)
    }

    /// Whether an ID lies in an include that is switched off.
    pub fn hides(self, id: &str) -> bool {
        self.iter().any(|part| {
            let hidden = part.level.include.iter().filter(|def| !def.is_enabled());
            hidden
                .into_iter()
                .any(|def| id.strip_prefix(def.name()).is_some_and(|rest| rest.starts_with('/')))
        })
    }

    /// The items of one list in every part.
    pub fn items<T: 'a>(
        self,
        key: &'static str,
        list: fn(&Level) -> &Vec<T>,
    ) -> impl Iterator<Item = (&'a T, Place, Part<'a>)> {
        self.iter().flat_map(move |part| {
            let (place, items) = (part.place(key), list(part.level).iter().enumerate());
            items.map(move |(index, item)| (item, place.index(index), part))
        })
    }
}
