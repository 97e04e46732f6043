//! Changes a YAML or JSON text to say something new, and keeps the text of all that is still the same.
//!
//! The parser's events give an [`Outline`] of where each value is in the text. A [`Patcher`] walks that
//! beside the old and the new data, copying what is equal. The result counts only if it reads back.
//!
//! The editing libraries fall short of this: `yaml-edit` leaves an item's comments behind when it
//! moves and changes aliases along with their anchor, and `yamlpatch` needs a parser in C.

mod aliases;
mod block;
mod defaults;
mod flow;
mod matching;
mod outline;
mod patcher;
mod scalars;

use hf_grid::Limits;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::data::Data;
use super::write::{Syntax, write};
use crate::Error;
use outline::Outline;
use patcher::{Patcher, Style};

/// Changes `text`, which reads as `old`, so that it reads as `new`. A change to one key changes that
/// key's text alone, in YAML of any style and in JSON. Items keep their comments when they are changed,
/// renamed or moved, and a key that goes back to its default is removed.
///
/// An alias is written out where its anchor changes and it does not. Fails if the result would not
/// read back, as with a number that is not finite.
///
/// ```
/// use serde_json::json;
///
/// let text = "{hill: {radius: 3.0, height: 2}, # not too high\n seed: 7}";
/// let old = json!({"hill": {"radius": 3, "height": 2}, "seed": 7});
/// let new = json!({"hill": {"radius": 3, "height": 5}, "seed": 7});
/// assert_eq!(hf_io::yaml::rewrite(text.as_bytes(), &old, &new)?, text.replace('2', "5"));
/// # Ok::<(), hf_io::Error>(())
/// ```
pub fn rewrite<T: Serialize + DeserializeOwned>(
    text: &[u8],
    old: &T,
    new: &T,
) -> Result<String, Error> {
    rewrite_with(text, old, new, Limits::default())
}

/// Like [`rewrite`], within `limits`.
pub fn rewrite_with<T: Serialize + DeserializeOwned>(
    text: &[u8],
    old: &T,
    new: &T,
    limits: Limits,
) -> Result<String, Error> {
    let (text, wanted) = (crate::text::decode(text)?, Data::of(new)?);
    let mut data = [Data::of(old)?, wanted.clone()];
    if data[0] == wanted {
        return Ok(text.into_owned());
    }
    defaults::leave_out::<T>(&mut data);
    let reads_back = |text: &String| {
        let read = super::parse_with::<T>(text.as_bytes(), "document", limits);
        read.and_then(|read| Data::of(&read)).is_ok_and(|read| read == wanted)
    };
    let is_crlf = text.matches("\r\n").count() == text.matches('\n').count() && text.contains('\n');
    let text = if is_crlf { text.replace("\r\n", "\n").into() } else { text };
    let is_json = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
    let syntax = if is_json { Syntax::Json } else { Syntax::Yaml };

    let result = match patched(&text, syntax, &data, limits, reads_back) {
        Some(patched) => patched,
        None => Some(comments_of(&text, syntax) + &write(new, syntax)?)
            .filter(reads_back)
            .ok_or_else(|| {
                Error::new(
                    "a value, such as a number that is not finite, would not read back the same",
                )
            })?,
    };
    Ok(if is_crlf { result.replace('\n', "\r\n") } else { result })
}

/// Every line that may have a comment, as a block of comments to go above a text that is laid out afresh.
fn comments_of(text: &str, syntax: Syntax) -> String {
    let lines =
        text.split(['\n', '\r']).filter(|line| syntax == Syntax::Yaml && line.contains('#'));
    lines.map(|line| format!("# {}\n", line.trim().trim_start_matches("# "))).collect()
}

/// The least change that reads back. `None` if none does.
fn patched(
    text: &str,
    syntax: Syntax,
    data: &[Data; 2],
    limits: Limits,
    reads_back: impl Fn(&String) -> bool,
) -> Option<String> {
    let outline = Outline::of(text)?;
    // A comment or a blank line that follows a new block of text may become part of it.
    [true, false].into_iter().find_map(|allows_block_text| {
        let style = Style::of(&outline, syntax, allows_block_text);
        let first = Patcher::new(&outline, style, data).document();
        if reads_back(&first) {
            return Some(first);
        }
        let changed = aliases::changed_anchors(&outline, &first);
        [changed, aliases::all_anchors(&outline)].iter().find_map(|anchors| {
            let expanded = aliases::written_out(&outline, anchors, limits)?;
            Some(Patcher::new(&Outline::of(&expanded)?, style, data).document()).filter(&reads_back)
        })
    })
}

#[test]
fn a_text_that_is_laid_out_afresh_keeps_its_comments() {
    let text = "# The hill\nradius: 3 # not too wide\nseed: 7\n";
    assert_eq!(comments_of(text, Syntax::Yaml), "# The hill\n# radius: 3 # not too wide\n");
    assert_eq!(comments_of(r##"{"color": "#fff"}"##, Syntax::Json), "");
}
