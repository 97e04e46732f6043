//! Lays a document out with one item of a list on each line, so that diffs are small.

use serde::Serialize;

use super::data::Data;
use crate::Error;

/// A way to write a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// YAML.
    Yaml,
    /// JSON.
    Json,
}

/// Writes a document. Fails if it has a map whose keys are not text.
///
/// ```
/// use hf_io::yaml::{Syntax, write};
///
/// let document = serde_json::json!({"edits": [{"raise": {"by": 2.0, "id": "no"}}]});
/// assert_eq!(write(&document, Syntax::Yaml)?, "edits:\n  - raise: {by: 2, id: \"no\"}\n");
/// # Ok::<(), hf_io::Error>(())
/// ```
pub fn write(document: &impl Serialize, syntax: Syntax) -> Result<String, Error> {
    let data = Data::of(document)?;
    let text = match syntax {
        Syntax::Yaml if !data.pairs().is_empty() => {
            key_lines(data.pairs(), 0, &NoText).split_off(1)
        }
        Syntax::Yaml => data.inline(syntax),
        Syntax::Json => data.json(0),
    };
    Ok(text + "\n")
}

/// The text, if any, that new lines of YAML are going into.
pub(super) trait Source {
    /// Whether a text of several lines may go under a `|`.
    fn allows_block_text(&self) -> bool;

    /// The lines of an item that is typed elsewhere in it, each after a line feed.
    fn typed_item(&self, item: &Data, indent: usize) -> Option<String>;
}

struct NoText;

impl Source for NoText {
    fn allows_block_text(&self) -> bool {
        true
    }

    fn typed_item(&self, _: &Data, _: usize) -> Option<String> {
        None
    }
}

impl Data {
    pub fn needs_lines(&self) -> bool {
        match self {
            Self::Word(_) => false,
            Self::Text(text) => is_block_text(text),
            Self::Map(pairs) => pairs.iter().any(|pair| pair.1.needs_lines()),
            Self::List(items) => items.iter().any(|item| match item {
                Self::Text(text) => text.len() > 40,
                other => matches!(other, Self::Map(_)),
            }),
        }
    }

    pub fn inline(&self, syntax: Syntax) -> String {
        let pair = |(key, value): &(String, Self)| {
            format!("{}: {}", quoted(key, syntax), value.inline(syntax))
        };
        match self {
            Self::Word(word) => word.clone(),
            Self::Text(text) => quoted(text, syntax),
            Self::List(items) => format!(
                "[{}]",
                items.iter().map(|item| item.inline(syntax)).collect::<Vec<_>>().join(", ")
            ),
            Self::Map(pairs) => {
                format!("{{{}}}", pairs.iter().map(pair).collect::<Vec<_>>().join(", "))
            }
        }
    }

    fn json(&self, indent: usize) -> String {
        let pair = |(key, value): &(String, Self)| {
            format!("{}: {}", quoted(key, Syntax::Json), value.json(indent + 2))
        };
        let (open, lines, close): (_, Vec<_>, _) = match self {
            Self::List(items) if self.needs_lines() => {
                ('[', items.iter().map(|item| item.json(indent + 2)).collect(), ']')
            }
            Self::Map(pairs) if self.needs_lines() => ('{', pairs.iter().map(pair).collect(), '}'),
            _ => return self.inline(Syntax::Json),
        };
        let margin = " ".repeat(indent);
        format!("{open}\n{margin}  {}\n{margin}{close}", lines.join(&format!(",\n{margin}  ")))
    }
}

/// Each line comes after a line feed.
fn key_lines(pairs: &[(String, Data)], indent: usize, source: &impl Source) -> String {
    let line = |(key, value): &(String, Data)| {
        format!(
            "\n{:indent$}{}:{}",
            "",
            quoted(key, Syntax::Yaml),
            after_key(value, indent, source)
        )
    };
    pairs.iter().map(line).collect()
}

/// Each line comes after a line feed.
pub(super) fn item_lines(item: &Data, indent: usize, source: &impl Source) -> String {
    let fresh = || format!("\n{:indent$}-{}", "", after_dash(item, indent, source));
    source.typed_item(item, indent).unwrap_or_else(fresh)
}

/// What follows the colon of a key at this indent.
pub(super) fn after_key(value: &Data, indent: usize, source: &impl Source) -> String {
    let lines = match value {
        _ if !value.needs_lines() => None,
        Data::Word(_) => None,
        Data::Text(text) => block_text(text, indent, 2)
            .filter(|_| source.allows_block_text())
            .map(|block| format!(" {block}")),
        Data::List(items) => {
            Some(items.iter().map(|item| item_lines(item, indent + 2, source)).collect())
        }
        Data::Map(pairs) => Some(key_lines(pairs, indent + 2, source)),
    };
    lines.unwrap_or_else(|| format!(" {}", value.inline(Syntax::Yaml)))
}

/// What follows a dash at this indent.
pub(super) fn after_dash(item: &Data, indent: usize, source: &impl Source) -> String {
    match item {
        Data::Map(pairs) if item.needs_lines() || matches!(pairs[..], [(_, Data::Map(_))]) => {
            format!(" {}", key_lines(pairs, indent + 2, source).trim_start())
        }
        _ => format!(" {}", item.inline(Syntax::Yaml)),
    }
}

/// Whether a text has lines, as a floor plan does, and reads back the same from under a `|` whatever
/// follows it.
fn is_block_text(text: &str) -> bool {
    let has_only_spaces = |line: &str| !line.is_empty() && line.trim().is_empty();
    text.contains('\n')
        && !text.ends_with("\n\n")
        && !text.lines().any(has_only_spaces)
        && fits_in_block(text)
}

fn fits_in_block(text: &str) -> bool {
    !text.trim().is_empty()
        && text.chars().all(|c| matches!(c, '\n' | ' '..='~') || c.is_alphanumeric())
}

/// A `|` and a text's lines, `step` further in than the key that holds it.
pub(super) fn block_text(text: &str, indent: usize, step: usize) -> Option<String> {
    // A first line that starts with a space would be taken to set the indent.
    let own_step = if text.trim_start_matches('\n').starts_with(' ') {
        step.to_string()
    } else {
        String::new()
    };
    let last_feeds = match text.strip_suffix('\n') {
        None => "-",
        Some(rest) if rest.ends_with('\n') => "+",
        Some(_) => "",
    };
    let line =
        |line: &str| format!("\n{:1$}{line}", "", if line.is_empty() { 0 } else { indent + step });
    fits_in_block(text)
        .then(|| format!("|{own_step}{last_feeds}{}", text.lines().map(line).collect::<String>()))
}

pub(super) fn quoted(text: &str, syntax: Syntax) -> String {
    const WORDS: [&str; 10] =
        ["true", "false", "null", "yes", "no", "on", "off", "nan", "inf", "infinity"];
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c))
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_plain && syntax == Syntax::Yaml {
        return text.to_owned();
    }
    // YAML bars a few characters that JSON lets through, and reads others as line ends.
    let escape = |c: char| match c {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", c as u32)
        }
        c => c.into(),
    };
    serde_json::Value::from(text).to_string().chars().map(escape).collect()
}
