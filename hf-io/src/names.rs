//! Users' names, made safe for a file's name or a word of a text format.

use std::collections::BTreeSet;

/// Leaves room for a prefix and an extension within the 255 bytes of a file's name.
const MAX_BYTES: usize = 150;

/// Gives out names of letters in any script, digits, `_` and `-`, no two alike in any letter case.
#[derive(Debug, Default)]
pub(crate) struct PlainNames(BTreeSet<String>);

impl PlainNames {
    pub fn claim(&mut self, name: &str) -> String {
        let mut stem = name.replace(|c| !is_plain(c), "_");
        stem.truncate(stem.floor_char_boundary(MAX_BYTES));
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let mut names = [stem.clone()].into_iter().filter(|stem| !stem.is_empty()).chain(numbered);
        names.find(|name| self.0.insert(name.to_lowercase())).expect("numbers have no end")
    }
}

/// Beyond ASCII nothing has a meaning in a path, and many scripts need marks that are not letters.
fn is_plain(c: char) -> bool {
    let turns_text =
        matches!(c, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    match c.is_ascii() {
        true => c.is_ascii_alphanumeric() || c == '-',
        false => !(c.is_whitespace() || c.is_control() || turns_text),
    }
}
