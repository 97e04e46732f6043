//! Documents in YAML, or in JSON as a subset of it, with errors that give line and column.
//!
//! A text may have 64 MiB, 4 million values and 32 levels of nesting.

mod positions;
mod syntax;

pub use positions::Positions;
pub use syntax::parse;
