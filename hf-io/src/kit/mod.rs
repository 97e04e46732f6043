//! The building kit's files: styles in, pieces out, and a check of any glTF file.

mod inspect;
mod piece;
mod style;

pub use inspect::{Inspection, inspect, inspect_with};
pub use piece::piece_files;
pub use style::{decode_style, read_style, read_style_with};
