//! Documents in YAML, or in JSON as a subset of it, with errors that give line and column.
//!
//! By default, a text may have 64 MiB, 4 million values and 32 levels of nesting.

mod data;
mod false_comments;
mod positions;
mod props;
mod rewrite;
mod syntax;
mod write;

pub use positions::Positions;
pub use rewrite::{rewrite, rewrite_with};
pub use syntax::{parse, parse_with};
pub use write::{Syntax, write};
