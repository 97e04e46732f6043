//! A new text in the quotes, or the lack of them, that its user chose for the old one.

use super::outline::{Node, Shape};
use crate::yaml::data::Data;
use crate::yaml::write::{Syntax, quoted};

/// `None` if the usual way to write it will do. `typed` is the node's own text.
pub(super) fn in_like_style(
    node: &Node,
    typed: &str,
    old: Option<&Data>,
    new: &Data,
) -> Option<String> {
    let (Shape::Scalar(value), Some(Data::Text(old)), Data::Text(new)) = (&node.shape, old, new)
    else {
        return None;
    };
    // A colour reads the same with a `#` and in capitals.
    let is_colour =
        |text: &str| text.len() == 6 && text.bytes().all(|digit| digit.is_ascii_hexdigit());
    let mut new = new.clone();
    if is_colour(old) && is_colour(&new) {
        if value.trim_start_matches('#') != old {
            new.make_ascii_uppercase();
        }
        if value.starts_with('#') && !old.starts_with('#') {
            new.insert(0, '#');
        }
    }
    // With any of these letters, hex digits are no number in any base.
    let is_word = is_colour(&new) && new.contains(['a', 'c', 'd', 'f', 'A', 'C', 'D', 'F']);
    Some(match typed.chars().next()? {
        '"' => quoted(&new, Syntax::Json),
        '\'' if new.chars().all(|c| c == ' ' || c.is_ascii_graphic() || c.is_alphanumeric()) => {
            format!("'{}'", new.replace('\'', "''"))
        }
        _ if is_word => new,
        _ => quoted(&new, Syntax::Yaml),
    })
}
