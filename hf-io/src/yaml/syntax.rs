//! YAML, and JSON as a subset of it, with errors in a designer's words.

use hf_grid::{Limit, Limits, nearest_name};
use serde::de::DeserializeOwned;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{
    Error as Yaml, Localizer, Location, MessageFormatter, NonFiniteFloatPolicy,
    UserMessageFormatter,
};

use super::props::Quoted;
use crate::Error;

/// Reads a document in UTF-8 or UTF-16. `kind`, such as "level", names it in errors.
///
/// ```
/// let error = hf_io::yaml::parse::<Vec<bool>>(b"- true\n- maybe", "list").unwrap_err();
/// assert_eq!(error.to_string(), "line 2, column 3: expected true or false");
/// ```
pub fn parse<T: DeserializeOwned>(text: &[u8], kind: &str) -> Result<T, Error> {
    parse_with(text, kind, Limits::default())
}

/// Like [`parse`], within `limits`.
pub fn parse_with<T: DeserializeOwned>(
    text: &[u8],
    kind: &str,
    limits: Limits,
) -> Result<T, Error> {
    check_length(text, limits)?;
    let text = crate::text::decode(text)?;
    let quoted = Quoted::of(&text);
    let parsed = read(&quoted.text, NonFiniteFloatPolicy::RejectAlways, limits)
        .map_err(|error| quoted.relocate(error));
    // An error with no position is one of the whole text.
    let stop = parsed.as_ref().map_or_else(Error::position, |_| Some([u64::MAX; 2]));
    if let Some(error) = stop.and_then(|stop| super::false_comments::find(&text, stop)) {
        return Err(error);
    }
    let parsed = parsed.map_err(|error| no_break_space(&text, &error).unwrap_or(error));
    parsed?.ok_or_else(|| {
        Error::new(format!("the file is empty; a {kind} starts with `version: 1`"))
            .at_position(1, 1)
    })
}

/// Text that was copied from a web page may have spaces that YAML takes for letters.
fn no_break_space(text: &str, error: &Error) -> Option<Error> {
    let [number, _] = error.position()?;
    let line = text.lines().nth(usize::try_from(number).ok()?.checked_sub(1)?)?;
    let (before, _) = line.split_once('\u{a0}')?;
    let is_syntax = before.trim().is_empty() || before.ends_with([':', '-', ',']);
    let message = "this is a no-break space; type an ordinary one in its place";
    is_syntax.then(|| Error::new(message).at_position(number, before.chars().count() as u64 + 1))
}

pub(super) fn check_length(text: &[u8], limits: Limits) -> Result<(), Error> {
    if limits.is_passed(Limit::TextBytes, text.len()) {
        return Err(Error::past_limit(
            format!("{} bytes are", text.len()),
            Limit::TextBytes,
            limits,
        ));
    }
    Ok(())
}

/// `None` if the text has no document.
pub(super) fn read<T: DeserializeOwned>(
    text: &str,
    non_finite: NonFiniteFloatPolicy,
    limits: Limits,
) -> Result<Option<T>, Error> {
    let values = limits.get(Limit::TextBytes) as usize / 16;
    let options = serde_saphyr::options! {
        strict_booleans: true,
        non_finite_float_policy: non_finite,
        with_snippet: false,
        budget: serde_saphyr::budget! {
            max_nodes: values,
            max_events: 2 * values,
            max_depth: limits.get(Limit::Nesting) as usize,
            max_total_scalar_bytes: 16 * values,
            max_reader_input_bytes: None,
            enforce_alias_anchor_ratio: false,
        },
    };
    serde_saphyr::from_reader_with_options(text.as_bytes(), options).map_err(|error| {
        let explained = match error.original_error() {
            Yaml::Budget { breach: BudgetBreach::Depth { .. }, .. } => {
                Error::past_limit("its lists and keys nest", Limit::Nesting, limits)
            }
            Yaml::Budget {
                breach:
                    BudgetBreach::Nodes { .. }
                    | BudgetBreach::Events { .. }
                    | BudgetBreach::ScalarBytes { .. },
                ..
            } => Error::past_limit("its values, at 16 bytes each, are", Limit::TextBytes, limits),
            other => Error::new(explain(other)),
        };
        match error.location() {
            Some(at) => explained.at_position(at.line(), at.column()),
            None => explained,
        }
    })
}

fn explain(error: &Yaml) -> String {
    let unknown = |what: &str, name: &str, known: &[&str]| {
        let nearest = nearest_name(name, known.iter().copied()).unwrap_or_default();
        format!(
            "unknown {what} {name:?}; the nearest is `{nearest}` (valid here: {})",
            known.join(", ")
        )
    };
    match error {
        Yaml::SerdeUnknownField { field, expected, .. }
            if field == "filter" && expected.contains(&"slope") =>
        {
            "unknown key \"filter\"; a scatter takes `height`, `slope` and `material` directly"
                .into()
        }
        Yaml::SerdeUnknownField { field, expected, .. } if expected.contains(&"params") => {
            unknown("key", field, expected) + "; a pattern's own keys go under `params`"
        }
        Yaml::ExternalMessage { msg, .. } if msg.contains("':' may not precede") => {
            "put a space after the colon".into()
        }
        Yaml::SerdeUnknownField { field, expected, .. } => unknown("key", field, expected),
        Yaml::SerdeUnknownVariant { variant, expected, .. } => unknown("name", variant, expected),
        Yaml::SerdeMissingField { field, .. } => format!("the key `{field}` is missing"),
        Yaml::InvalidScalar { ty: "floating point", .. } => {
            "expected a finite number, without quotes or a unit".into()
        }
        Yaml::SerdeInvalidLength { len, expected, .. } => {
            match (expected.rsplit(' ').next().unwrap_or_default(), len) {
                ("2", 3) => "expected a list of 2, got 3; a place on the ground is [x, z]".into(),
                ("3", 2) => {
                    "expected a list of 3, got 2; a point or a size in space is [x, y, z]".into()
                }
                (count, _) if count.parse::<usize>().is_ok() => {
                    format!("expected a list of {count}, got {len}")
                }
                _ => format!("expected {expected}, got a list of {len}"),
            }
        }
        Yaml::SerdeInvalidType { unexpected, .. } if unexpected == "unit variant" => {
            "expected a colon and settings after this name, or {} for none".into()
        }
        Yaml::InvalidBooleanStrict { .. } => "expected true or false".into(),
        Yaml::NullIntoString { .. } => "expected text; put it in quotes if it starts with #".into(),
        Yaml::ExpectedMappingEndAfterEnumVariantValue { .. } => {
            "an edit is one key, such as `rect`, with its settings inside it; indent them under it"
                .into()
        }
        Yaml::Unexpected { expected: "sequence start", .. } => {
            "expected a list here: [x, z] for a point, [[x, z]] for a path, \
             or lines that start with `- `"
                .into()
        }
        Yaml::Unexpected { expected: "string scalar", .. } => {
            "expected a single value here, not a list or keys".into()
        }
        Yaml::Unexpected { expected: "mapping start", .. } => {
            "expected keys and values, as {key: value} or on lines indented further".into()
        }
        other => {
            UserMessageFormatter.with_localizer(&NoLocation).format_message(other).into_owned()
        }
    }
}

/// The position is given once, in front of the message.
struct NoLocation;

impl Localizer for NoLocation {
    fn attach_location<'a>(
        &self,
        message: std::borrow::Cow<'a, str>,
        _: Location,
    ) -> std::borrow::Cow<'a, str> {
        message
    }
}
