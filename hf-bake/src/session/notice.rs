use std::sync::{Mutex, PoisonError};

use hf_io::Error;

use crate::Observer;

const INTERNAL: &str = "internal";

/// An error or a warning as plain data, for a program in another language.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Notice {
    /// One of [`hf_io::ErrorKind::name`]'s words, or `internal` for a fault of Heightforge's own.
    pub kind: &'static str,
    /// All that there is to say, with the file, the line and the keys that lead to the cause.
    pub message: String,
    /// It is empty if no file is to blame.
    pub file: String,
    /// Counted from 1. It is 0 if it is not known.
    pub line: u32,
    /// Likewise.
    pub column: u32,
}

impl Notice {
    /// Runs some work, and gives its error or its panic as a notice. After a panic, what the work was
    /// changing is safe to drop, but its results can't be trusted.
    pub fn catching<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Self> {
        let outcome =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).map_err(|panic| {
                let made = panic.downcast_ref::<String>().map(String::as_str);
                Self::internal(made.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic"))
            });
        outcome?.map_err(|error| Self::from(&error))
    }

    /// For a fault of Heightforge's own.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        let message = format!("Heightforge has a fault: {cause}");
        Self { kind: INTERNAL, message, ..Self::default() }
    }

    /// Whether it is of such a fault.
    pub fn is_internal(&self) -> bool {
        self.kind == INTERNAL
    }
}

impl From<&Error> for Notice {
    fn from(error: &Error) -> Self {
        let [line, column] = error.position().unwrap_or_default().map(|count| count as u32);
        let file = error.file().map(|path| path.display().to_string()).unwrap_or_default();
        Self { kind: error.kind().name(), message: error.to_string(), file, line, column }
    }
}

/// An observer that keeps a bake's warnings.
#[derive(Debug, Default)]
pub struct Notices(Mutex<Vec<Notice>>);

impl Notices {
    /// In the order in which they came.
    pub fn into_vec(self) -> Vec<Notice> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for Notices {
    fn warning(&self, warning: &Error) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(warning.into());
    }
}
