//! What levels, recipes and styles share: their errors, and the stand-in for their files.

use std::fmt;

/// What sort of thing a [`Problem`] is. Go by this, and not by its message, whose words may change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ProblemKind {
    /// A value is out of range, or keys do not go together.
    #[default]
    Invalid,
    /// A name stands for nothing, such as that of a layer or a material.
    UnknownName,
    /// A file could not be read.
    File,
    /// Something is past this limit, which can be raised.
    PastLimit(crate::Limit),
    /// A region needs more memory than it was granted.
    PastMemoryBudget,
    /// The caller stopped the work.
    Cancelled,
    /// An edit or a key changes nothing.
    NoEffect,
    /// The input left something open, and it was settled by a guess or a stand-in.
    Assumed,
    /// Something is where it can hardly be meant to be: in the air, under the ground or in another.
    Misplaced,
    /// A room, an object or a volume cannot be reached from where play starts.
    Unreachable,
    /// Something was too large to check.
    Unchecked,
}

/// An error or a warning about one place in a document: a level, a recipe or a style.
///
/// ```
/// let problem = hf_grid::Problem::at("[2].cell", "it must be above 0").within("floors");
/// assert_eq!(problem.to_string(), "floors[2].cell: it must be above 0");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// What sort of thing it is.
    pub kind: ProblemKind,
    /// The included level that it is in, as the resolver was asked for it.
    pub file: Option<String>,
    /// The keys and indices that lead to it, such as `floors[0].edits[2].rect`. It may be empty.
    pub place: String,
    /// What is wrong.
    pub message: String,
}

impl Problem {
    /// One that has no place yet.
    pub fn new(message: impl fmt::Display) -> Self {
        Self::at("", message)
    }

    /// One at a place.
    pub fn at(place: impl Into<String>, message: impl fmt::Display) -> Self {
        Self {
            kind: ProblemKind::Invalid,
            file: None,
            place: place.into(),
            message: message.to_string(),
        }
    }

    /// The same of another kind than [`ProblemKind::Invalid`].
    pub fn with_kind(self, kind: ProblemKind) -> Self {
        Self { kind, ..self }
    }

    /// Puts the key or the index that holds the place in front of it.
    pub fn within(self, outer: &str) -> Self {
        let is_joined = outer.is_empty() || self.place.is_empty() || self.place.starts_with('[');
        Self { place: [outer, if is_joined { "" } else { "." }, &self.place].concat(), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for part in self.file.iter().chain([&self.place]).filter(|part| !part.is_empty()) {
            write!(f, "{part}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Problem {}

/// Why a resolver could not supply a file. If it is a [`Problem`], a level's own keeps its kind.
pub type FileError = Box<dyn std::error::Error + Send + Sync>;

/// The resolver for a level or a recipe that names no files.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoFiles;
