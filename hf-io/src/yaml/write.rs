//! Lays a document out with one item of a list on each line, so that diffs are small.

use std::fmt;

use serde::Serialize;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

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
    let (data, mut text) = (Data::of(document)?, String::new());
    match (&data, syntax) {
        (Data::Map(pairs), Syntax::Yaml) if !pairs.is_empty() => {
            pairs.iter().for_each(|(key, value)| value.under_key(key, 0, &mut text))
        }
        (_, Syntax::Yaml) => text = data.inline(syntax) + "\n",
        (_, Syntax::Json) => text = data.json(0) + "\n",
    }
    Ok(text)
}

/// Keys in the order in which the document gives them.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) enum Data {
    /// A number, `true`, `false` or `null`, as it is written.
    Word(String),
    Text(String),
    List(Vec<Data>),
    Map(Vec<(String, Data)>),
}

impl Data {
    pub fn of(document: &impl Serialize) -> Result<Self, Error> {
        // Going through text gives each `f32` its own shortest digits, and not those of an `f64`.
        serde_json::to_string(document)
            .and_then(|text| serde_json::from_str(&text))
            .map_err(Error::new)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Map(pairs) = self else { return None };
        pairs.iter().find(|pair| pair.0 == key).map(|pair| &pair.1)
    }

    fn needs_lines(&self) -> bool {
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

    fn inline(&self, syntax: Syntax) -> String {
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

    pub fn under_key(&self, key: &str, indent: usize, out: &mut String) {
        *out += &format!("{:indent$}{}:", "", quoted(key, Syntax::Yaml));
        match self {
            _ if !self.needs_lines() => *out += &format!(" {}\n", self.inline(Syntax::Yaml)),
            Self::Text(text) => {
                *out += " |\n";
                text.lines().for_each(|line| *out += &format!("{:indent$}  {line}\n", ""));
            }
            Self::List(items) => {
                out.push('\n');
                items.iter().for_each(|item| item.as_item(indent + 2, out));
            }
            Self::Map(pairs) => {
                out.push('\n');
                pairs.iter().for_each(|(key, value)| value.under_key(key, indent + 2, out));
            }
            Self::Word(_) => {}
        }
    }

    pub fn as_item(&self, indent: usize, out: &mut String) {
        let start = out.len();
        match self {
            Self::Map(pairs) if self.needs_lines() || matches!(pairs[..], [(_, Self::Map(_))]) => {
                pairs.iter().for_each(|(key, value)| value.under_key(key, indent + 2, out));
                out.replace_range(start + indent..=start + indent, "-");
            }
            _ => *out += &format!("{:indent$}- {}\n", "", self.inline(Syntax::Yaml)),
        }
    }
}

/// Whether a text is whole lines that read back the same from under a `|`, such as a floor plan.
fn is_block_text(text: &str) -> bool {
    let is_plain =
        |line: &str| !line.trim().is_empty() && line.bytes().all(|b| (b' '..=b'~').contains(&b));
    text.strip_suffix('\n')
        .is_some_and(|lines| !lines.starts_with(' ') && lines.split('\n').all(is_plain))
}

fn quoted(text: &str, syntax: Syntax) -> String {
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

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Reader)
    }
}

struct Reader;

macro_rules! words {
    ($($method:ident($type:ty)),*) => {$(
        fn $method<E>(self, value: $type) -> Result<Data, E> {
            Ok(Data::Word(value.to_string()))
        }
    )*};
}

impl<'de> Visitor<'de> for Reader {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    words!(visit_bool(bool), visit_i64(i64), visit_u64(u64));

    fn visit_f64<E>(self, value: f64) -> Result<Data, E> {
        Ok(Data::Word(if value.abs() < 1e15 { value.to_string() } else { format!("{value:e}") }))
    }

    fn visit_unit<E>(self) -> Result<Data, E> {
        Ok(Data::Word("null".into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Data, E> {
        Ok(Data::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Data, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Data::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut keys: A) -> Result<Data, A::Error> {
        std::iter::from_fn(|| keys.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Data::Map)
    }
}
