use std::fmt;
use std::path::{Path, PathBuf};

use hf_grid::{Limit, Limits, Problem, ProblemKind};

/// What sort of thing an [`Error`] is, for a program to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Input is past this limit, and raising that would let it in.
    Limit(Limit),
    /// A region needs more memory than it was granted.
    MemoryBudget,
    /// A path leads out of the folder that files are confined to.
    OutsideFolder,
    /// The caller stopped the work.
    Cancelled,
    /// A problem of some other kind in a level or a recipe.
    Problem(ProblemKind),
    /// Anything else. A later release may give some of these a kind of their own.
    Other,
}

impl ErrorKind {
    /// A word for programs in other languages: `invalid`, `unknown_name`, `file`, `limit`, `outside_folder`
    /// or `cancelled`, or for a warning `no_effect`, `assumed`, `misplaced`, `unreachable` or `unchecked`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Limit(_) | Self::MemoryBudget => "limit",
            Self::OutsideFolder => "outside_folder",
            Self::Cancelled => "cancelled",
            Self::Problem(ProblemKind::UnknownName) => "unknown_name",
            Self::Problem(ProblemKind::File) => "file",
            Self::Problem(ProblemKind::NoEffect) => "no_effect",
            Self::Problem(ProblemKind::Assumed) => "assumed",
            Self::Problem(ProblemKind::Misplaced) => "misplaced",
            Self::Problem(ProblemKind::Unreachable) => "unreachable",
            Self::Problem(ProblemKind::Unchecked) => "unchecked",
            Self::Problem(_) | Self::Other => "invalid",
        }
    }
}

impl From<ProblemKind> for ErrorKind {
    fn from(kind: ProblemKind) -> Self {
        match kind {
            ProblemKind::PastLimit(limit) => Self::Limit(limit),
            ProblemKind::PastMemoryBudget => Self::MemoryBudget,
            ProblemKind::Cancelled => Self::Cancelled,
            other => Self::Problem(other),
        }
    }
}

/// What is wrong with a file, and where. Warnings have this form too.
///
/// It prints as `FILE:LINE:COLUMN: PLACE: CAUSE`, less the parts that are not known.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    file: Option<PathBuf>,
    position: Option<[u64; 2]>,
    place: Option<String>,
    cause: Box<dyn std::error::Error + Send + Sync>,
}

impl Error {
    /// An error from a message or from another error, whose kind it keeps.
    pub fn new(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        let cause = cause.into();
        let of_problem = cause.downcast_ref::<Problem>().map(|problem| problem.kind.into());
        let of_file = cause.is::<std::io::Error>().then_some(ErrorKind::Problem(ProblemKind::File));
        let known = cause.downcast_ref::<Self>().map(Self::kind).or(of_problem).or(of_file);
        let kind = known.unwrap_or(ErrorKind::Other);
        Self { kind, file: None, position: None, place: None, cause }
    }

    /// `what` is the start of the sentence, such as "its layers are".
    pub(crate) fn past_limit(what: impl fmt::Display, limit: Limit, limits: Limits) -> Self {
        Self::new(format!("{what} past the limit of {}", limits.describe(limit)))
            .with_kind(ErrorKind::Limit(limit))
    }

    /// For a resolver to return, so that a level's problem names the limit too.
    #[cfg(feature = "level")]
    pub(crate) fn into_file_error(self) -> hf_grid::FileError {
        match self.kind {
            ErrorKind::Limit(limit) => {
                Problem::new(self).with_kind(ProblemKind::PastLimit(limit)).into()
            }
            _ => self.into(),
        }
    }

    pub(crate) fn with_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// Names the file, unless one is named already.
    pub fn in_file(self, path: impl AsRef<Path>) -> Self {
        Self { file: self.file.or_else(|| Some(path.as_ref().to_owned())), ..self }
    }

    /// Sets the line and the column, both counted from 1.
    pub fn at_position(self, line: u64, column: u64) -> Self {
        Self { position: Some([line, column]), ..self }
    }

    /// For a position in some text within the file, which would be taken for one in the file.
    pub(crate) fn without_position(self) -> Self {
        Self { position: None, ..self }
    }

    /// Says where in the file it is, by key or by byte. A place that is set already lies within it.
    pub fn within(self, outer: impl fmt::Display) -> Self {
        let place =
            self.place.map_or_else(|| outer.to_string(), |inner| format!("{outer}: {inner}"));
        Self { place: Some(place), ..self }
    }

    /// What sort of thing it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The line and the column.
    pub fn position(&self) -> Option<[u64; 2]> {
        self.position
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.position) {
            (Some(file), Some([line, column])) => {
                write!(f, "{}:{line}:{column}: ", file.display())?
            }
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some([line, column])) => write!(f, "line {line}, column {column}: ")?,
            (None, None) => {}
        }
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        self.cause.fmt(f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause.source()
    }
}
