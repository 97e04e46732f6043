use std::fmt;
use std::path::{Path, PathBuf};

/// What is wrong with a file, and where. Warnings have this form too.
///
/// It prints as `FILE:LINE:COLUMN: PLACE: CAUSE`, less the parts that are not known.
#[derive(Debug)]
pub struct Error {
    file: Option<PathBuf>,
    position: Option<[u64; 2]>,
    place: Option<String>,
    cause: Box<dyn std::error::Error + Send + Sync>,
}

impl Error {
    /// An error from a message or from another error.
    pub fn new(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self { file: None, position: None, place: None, cause: cause.into() }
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
