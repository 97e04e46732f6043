//! An object's `props` are the user's own values, and have no type that would say how to read them.
//! YAML would take a postcode such as `01234` for the number 1234, so we put such words in quotes
//! before it sees them.

use std::borrow::Cow;

use serde_saphyr::granit_parser::{Event, Parser};

use crate::Error;

/// A text with quotes added.
pub(super) struct Quoted<'a> {
    pub text: Cow<'a, str>,
    /// The line and the column, from 1, of the end of each word that was given quotes.
    ends: Vec<[u64; 2]>,
}

/// A collection that the parser is in.
struct Open {
    is_map: bool,
    /// How many keys and values, or items, have been read.
    count: usize,
    /// Whether it is, or is within, an item of a list. A material may be called `props` too.
    is_in_list: bool,
    is_in_props: bool,
    is_after_props_key: bool,
}

impl<'a> Quoted<'a> {
    pub fn of(text: &'a str) -> Self {
        let words = |rest: &'a str| rest.split(|c: char| c.is_whitespace() || ",:[]{}".contains(c));
        // Most texts have no such word, and are not parsed twice.
        let has_suspect =
            text.find("props").is_some_and(|at| words(&text[at..]).any(is_no_quantity));
        if !has_suspect {
            return Self { text: text.into(), ends: Vec::new() };
        }
        let (mut out, mut copied, mut ends, mut open) =
            (String::new(), 0, Vec::new(), Vec::<Open>::new());
        for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
            let is_in_props =
                open.last().is_some_and(|parent| parent.is_in_props || parent.is_after_props_key);
            let mut is_props_key = false;
            match event {
                Event::MappingStart { .. } | Event::SequenceStart { .. } => {
                    let is_in_list =
                        open.last().is_some_and(|parent| parent.is_in_list || !parent.is_map);
                    let is_map = matches!(event, Event::MappingStart { .. });
                    open.push(Open {
                        is_map,
                        count: 0,
                        is_in_list,
                        is_in_props,
                        is_after_props_key: false,
                    });
                    continue;
                }
                Event::MappingEnd { .. } | Event::SequenceEnd { .. } => _ = open.pop(),
                Event::Scalar { value, style, tag, .. } => {
                    is_props_key = value == "props";
                    let is_word =
                        is_in_props && style.is_plain() && tag.is_none() && is_no_quantity(&value);
                    if let Some(bytes) = span.byte_range().filter(|_| is_word) {
                        out.extend([&text[copied..bytes.start], "\"", &value, "\""]);
                        copied = bytes.end;
                        ends.push([span.end.line() as u64, span.end.col() as u64 + 1]);
                    }
                }
                Event::Alias { .. } => {}
                _ => continue,
            }
            if let Some(parent) = open.last_mut() {
                parent.is_after_props_key =
                    is_props_key && parent.is_map && parent.is_in_list && parent.count % 2 == 0;
                parent.count += 1;
            }
        }
        Self { text: (out + &text[copied..]).into(), ends }
    }

    /// Gives an error in the quoted text its column in the user's.
    pub fn relocate(&self, error: Error) -> Error {
        let Some([line, mut column]) = error.position() else { return error };
        for end in self.ends.iter().filter(|end| end[0] == line) {
            column -= if column >= end[1] + 2 { 2 } else { 0 };
        }
        error.at_position(line, column)
    }
}

/// Whether a word looks like a number to YAML, but could not be had back from that number.
fn is_no_quantity(word: &str) -> bool {
    let unsigned = word.strip_prefix(['-', '+']).unwrap_or(word);
    let is_numeric = |c: char| c.is_ascii_digit() || "._eE+-".contains(c);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit()) || !unsigned.chars().all(is_numeric) {
        return false;
    }
    let is_digits = |text: &str| text.bytes().all(|digit| digit.is_ascii_digit());
    let has_leading_zero = matches!(unsigned.as_bytes(), [b'0', b'0'..=b'9', ..]);
    // `1_000` is a thousand, and `3_4` is a name.
    let is_joined = unsigned.split('_').skip(1).any(|group| group.len() != 3);
    let is_colour = word.len() == 6
        && word.split_once(['e', 'E']).is_some_and(|(a, b)| is_digits(a) && is_digits(b));
    let is_too_large = match is_digits(unsigned) {
        true => word.parse::<i64>().is_err(),
        false => word.parse::<f64>().is_ok_and(f64::is_infinite),
    };
    has_leading_zero || is_joined || is_colour || is_too_large
}
