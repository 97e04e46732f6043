use std::fmt::Display;
use std::sync::Arc;

use hf_grid::{FileError, Limit, Limits, Problem, ProblemKind, nearest_name};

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
        self.problem_of(ProblemKind::Invalid, message)
    }

    pub fn problem_of(&self, kind: ProblemKind, message: impl Display) -> Problem {
        let mut problem = Problem::at(&self.path, message).with_kind(kind);
        problem.file = self.file.as_deref().map(str::to_owned);
        problem
    }

    /// Takes a problem whose place counts from this one.
    pub fn adopt(&self, problem: Problem) -> Problem {
        if problem.place.is_empty() { self.clone() } else { self.key(&problem.place) }
            .problem_of(problem.kind, problem.message)
    }

    /// Blames this place for an error.
    pub fn check<T>(&self, result: Result<T, impl Display>) -> Result<T, Problem> {
        result.map_err(|error| self.problem(error))
    }

    /// Blames this place for a file that cannot be read.
    pub fn check_file<T>(&self, result: Result<T, FileError>) -> Result<T, Problem> {
        result.map_err(|error| {
            let kind = error.downcast_ref::<Problem>().map_or(ProblemKind::File, |own| own.kind);
            self.problem_of(kind, error)
        })
    }

    /// Fails if a count is past a limit. `subject` starts the message, as "the layers are" would.
    pub fn check_limit(
        &self,
        (limits, limit): (Limits, Limit),
        count: impl TryInto<u64>,
        subject: impl Display,
    ) -> Result<(), Problem> {
        if limits.is_passed(limit, count) {
            let message = format!("{subject} past the limit of {}", limits.describe(limit));
            return Err(self.problem_of(ProblemKind::PastLimit(limit), message));
        }
        Ok(())
    }

    pub fn cancelled(&self) -> Problem {
        self.problem_of(ProblemKind::Cancelled, hf_brush::BrushError::Cancelled)
    }

    /// For a message that [`unknown`] has made.
    pub fn unknown(&self, message: String) -> Problem {
        self.problem_of(ProblemKind::UnknownName, message)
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

impl Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.file.iter().try_for_each(|file| write!(f, "{file}: "))?;
        f.write_str(&self.path)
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
