use std::fmt::Display;
use std::sync::Arc;

use hf_grid::nearest_name;

/// An error or a warning about one place in a level.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{place}: {message}", file.as_ref().map_or(String::new(), |file| format!("{file}: ")))]
#[non_exhaustive]
pub struct Problem {
    /// The included level that it is in, as the [`Resolver`](crate::Resolver) was asked for it.
    pub file: Option<String>,
    /// The keys and indices that lead to it, such as `floors[0].edits[2].rect`.
    pub place: String,
    /// What is wrong.
    pub message: String,
}

/// A place in the document.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub file: Option<Arc<str>>,
    pub path: String,
}

impl Place {
    pub fn root(key: &str) -> Self {
        Self { file: None, path: key.to_owned() }
    }

    pub fn key(&self, key: &str) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        Self { file: self.file.clone(), path: [&self.path, dot, key].concat() }
    }

    pub fn index(&self, index: usize) -> Self {
        Self { file: self.file.clone(), path: format!("{}[{index}]", self.path) }
    }

    pub fn problem(&self, message: impl Display) -> Problem {
        let file = self.file.as_deref().map(str::to_owned);
        Problem { file, place: self.path.clone(), message: message.to_string() }
    }

    /// Takes a problem whose place counts from this one.
    pub fn adopt(&self, problem: Problem) -> Problem {
        if problem.place.is_empty() { self.clone() } else { self.key(&problem.place) }
            .problem(problem.message)
    }

    /// Blames this place for an error.
    pub fn check<T>(&self, result: Result<T, impl Display>) -> Result<T, Problem> {
        result.map_err(|error| self.problem(error))
    }

    /// Passes a key's value to a checked setter, if the key is there.
    pub fn set<S, V, E: Display>(
        &self,
        key: &str,
        settings: S,
        value: Option<V>,
        setter: impl FnOnce(S, V) -> Result<S, E>,
    ) -> Result<S, Problem> {
        match value {
            Some(value) => setter(settings, value).map_err(|error| self.key(key).problem(error)),
            None => Ok(settings),
        }
    }
}

/// Says that there is no such thing, and which there is.
pub(crate) fn unknown<'a>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    match nearest_name(name, known) {
        Some(nearest) => format!("there is no {what} {name:?}; the nearest is {nearest:?}"),
        None => format!("there is no {what} {name:?}"),
    }
}
