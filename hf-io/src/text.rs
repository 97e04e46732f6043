//! Turns a file's bytes into text, and a place in the text into a line and a column.

use std::borrow::Cow;

use crate::Error;

/// Reads UTF-8, or UTF-16 that starts with a byte order mark. Fails at the first byte that is neither.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    // No text format has a NUL, but UTF-16 without its mark is full of them.
    let fault = text.find(|c| c == '\0' || is_malformed && c == char::REPLACEMENT_CHARACTER);
    match fault {
        Some(at) => Err(error_at(&text, at, "this is not UTF-8 text; save the file as UTF-8")),
        None => Ok(text),
    }
}

/// Reads a format in which only names that we pass over can have letters beyond ASCII, so that their
/// encoding does not matter. An error on a line with such letters becomes that of [`decode`].
pub(crate) fn parse_ignoring_names<T>(
    bytes: &[u8],
    parse: impl FnOnce(&str) -> Result<T, Error>,
) -> Result<T, Error> {
    let line = |error: &Error| error.position().map(|[line, _]| line);
    parse(&encoding_rs::UTF_8.decode(bytes).0).map_err(|error| {
        decode(bytes).err().filter(|encoding| line(encoding) == line(&error)).unwrap_or(error)
    })
}

/// An error at the byte `offset` of a text.
pub(crate) fn error_at(text: &str, offset: usize, message: impl Into<String>) -> Error {
    let before = &text[..offset];
    let column = before.chars().rev().take_while(|&c| c != '\n').count();
    Error::new(message.into())
        .at_position(before.matches('\n').count() as u64 + 1, column as u64 + 1)
}

/// An error at `word`, which is a slice of `text`.
pub(crate) fn error_at_word(text: &str, word: &str, message: impl Into<String>) -> Error {
    error_at(text, word.as_ptr() as usize - text.as_ptr() as usize, message)
}

/// The start of a user's text in quotes, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
}

/// Parses XML. Old files name a DTD, which is not fetched.
pub(crate) fn xml(text: &str) -> Result<roxmltree::Document<'_>, Error> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    roxmltree::Document::parse_with_options(text, options).map_err(|error| {
        Error::new(format!("not valid XML: {error}"))
            .at_position(error.pos().row.into(), error.pos().col.into())
    })
}

/// An error at the start of an XML element.
pub(crate) fn error_at_element(element: roxmltree::Node, message: impl Into<String>) -> Error {
    error_at(element.document().input_text(), element.range().start, message)
}
