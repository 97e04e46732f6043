//! Colours and the rows of plans start with `#`, so YAML may take one for a comment and lose it unseen.

use std::cell::LazyCell;
use std::ops::Range;

use serde_saphyr::granit_parser::{Event, Marker, Parser};

use crate::Error;

/// A line and a column, from 1.
type Position = [u64; 2];

/// The error for the first of them, up to `stop`.
pub(super) fn find(text: &str, stop: Position) -> Option<Error> {
    // Most texts have no suspect, and are not parsed again.
    let scalars = LazyCell::new(|| scalars(text, stop));
    let is_text = |at: Position| {
        let next = scalars.partition_point(|scalar| scalar.end <= at);
        scalars.get(next).is_some_and(|scalar| scalar.contains(&at))
    };
    let above = std::iter::once("").chain(text.lines());
    let below = text.lines().skip(1).chain([""]);
    (1..=stop[0]).zip(text.lines().zip(above.zip(below))).find_map(|(number, (line, beside))| {
        let has_color = line.match_indices('#').any(|(at, _)| is_color(line, at));
        let rows = [(number - 1, beside.0), (number + 1, beside.1)]
            .map(|(number, other)| Some([number, column_of_like_row(line, other)?]));
        if !has_color && rows == [None; 2] {
            return None;
        }
        let (column, (at, _)) = (1..)
            .zip(line.char_indices())
            .find(|&(column, (_, c))| c == '#' && !is_text([number, column]))?;
        let fix = if is_color(line, at) {
            format!("write this colour as \"{}\", in quotes", &line[at..at + 7])
        } else {
            rows.into_iter().flatten().find(|&row| is_text(row))?;
            "if this is a row of a plan, write `|` above the rows and indent them alike".into()
        };
        Some(Error::new(format!("a # starts a comment; {fix}")).at_position(number, column))
    })
}

fn scalars(text: &str, stop: Position) -> Vec<Range<Position>> {
    let position = |at: Marker| [at.line() as u64, at.col() as u64 + 1];
    Parser::new_from_str(text)
        .map_while(Result::ok)
        .take_while(|(_, span)| position(span.start) <= stop)
        .filter(|(event, _)| matches!(event, Event::Scalar { .. }))
        .map(|(_, span)| position(span.start)..position(span.end))
        .collect()
}

/// Whether the `#` at this byte and six hex digits stand alone where a value would.
fn is_color(line: &str, at: usize) -> bool {
    let Some((digits, rest)) = line[at + 1..].split_at_checked(6) else { return false };
    digits.bytes().all(|digit| digit.is_ascii_hexdigit())
        && line[..at].trim_end().ends_with([':', '-', '[', ','])
        && rest.trim_start().chars().next().is_none_or(|next| ",]}#".contains(next))
}

/// Where the row at the end of `other` starts, if `line` is a row that starts with `#` and lines up with it.
fn column_of_like_row(line: &str, other: &str) -> Option<u64> {
    let is_row = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "#.".contains(c));
    let row = Some(line.trim()).filter(|row| row.starts_with('#') && is_row(row))?;
    let (before, like) = other.trim_end().rsplit_once(' ')?;
    let start = before.chars().count() + 1;
    let is_plan = is_row(like) && (like.contains('#') || before.trim().is_empty());
    let lines_up = row.len() == like.len() || line.len() - line.trim_start().len() == start;
    (is_plan && lines_up).then_some(start as u64 + 1)
}
