//! The header line and the JSON body, which `.hflevel` and `.hfr` share.

use std::borrow::Cow;

use hf_grid::{Limit, Limits};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::de::DeserializeOwned;

use super::kept::Object;
use super::schema::Versioned;
use crate::Error;

const NEWEST_VERSION: i32 = 2;

/// The keys that are known, and all of them as they were written.
pub(super) fn parse<T: DeserializeOwned>(
    file: &[u8],
    limits: Limits,
) -> Result<(T, Object), Error> {
    let file = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
    let (header, body) = file
        .split_at(file.iter().position(|&byte| byte == b'\n').map_or(file.len(), |end| end + 1));
    let body = match (header.strip_prefix(b"HFLEVEL1C"), header.starts_with(b"HFLEVEL1")) {
        (Some(length), _) => Cow::Owned(inflate(length, body, limits)?),
        (None, true) => Cow::Borrowed(body),
        (None, false) => {
            return Err(
                Error::new("not a HammerForge file: it must start with HFLEVEL1").at_position(1, 1)
            );
        }
    };
    let explain = |error: serde_json::Error| {
        let (line, column, text) = (error.line() as u64, error.column() as u64, error.to_string());
        let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
        let is_at_fault = |fault: &Error| fault.position().is_some_and(|at| at[0] == line);
        let cause = match crate::text::decode(&body).err().filter(is_at_fault) {
            _ if error.is_eof() => Error::new("the file is cut short"),
            Some(encoding) => encoding.without_position(),
            None => Error::new(cause),
        };
        match body {
            Cow::Borrowed(_) => cause.at_position(line + 1, column.max(1)),
            Cow::Owned(_) => {
                cause.within(format_args!("line {line}, column {column} of the inflated JSON"))
            }
        }
    };
    // The version is read alone, since a newer file's other keys may make no sense.
    let Versioned { version } = serde_json::from_slice(&body).map_err(explain)?;
    if version.0 > NEWEST_VERSION {
        let message = format!(
            "version {} is from a newer HammerForge; versions up to {NEWEST_VERSION} can be read",
            version.0
        );
        return Err(Error::new(message));
    }
    Ok((
        serde_json::from_slice(&body).map_err(explain)?,
        serde_json::from_slice(&body).map_err(explain)?,
    ))
}

fn inflate(length: &[u8], body: &[u8], limits: Limits) -> Result<Vec<u8>, Error> {
    let length = str::from_utf8(length.trim_ascii()).ok().and_then(|digits| digits.parse().ok());
    let length = length.filter(|&length: &u64| length > 0).ok_or_else(|| {
        Error::new("HFLEVEL1C must be followed by a length above 0").at_position(1, 10)
    })?;
    if limits.is_passed(Limit::FileBytes, length) {
        let what = format!("it inflates to {length} bytes,");
        return Err(Error::past_limit(what, Limit::FileBytes, limits).at_position(1, 10));
    }
    let (why, inflated) = match decompress_to_vec_zlib_with_limit(body, length as usize) {
        Ok(json) if json.len() as u64 == length => return Ok(json),
        Ok(json) => ("is shorter than the header says", json.len()),
        Err(error) => match error.status {
            TINFLStatus::HasMoreOutput => ("is longer than the header says", error.output.len()),
            TINFLStatus::FailedCannotMakeProgress => ("is cut short", error.output.len()),
            _ => ("is damaged", error.output.len()),
        },
    };
    Err(Error::new(format!("it {why}: {inflated} of {length} bytes were inflated"))
        .within("the compressed body"))
}

/// A compressed file.
pub(super) fn packed(json: &[u8], limits: Limits) -> Result<Vec<u8>, Error> {
    check_length(json, limits)?;
    Ok([
        format!("HFLEVEL1C {}\n", json.len()).into_bytes(),
        miniz_oxide::deflate::compress_to_vec_zlib(json, 6),
    ]
    .concat())
}

pub(super) fn plain(json: &[u8], limits: Limits) -> Result<Vec<u8>, Error> {
    check_length(json, limits).map(|()| [b"HFLEVEL1\n", json].concat())
}

fn check_length(json: &[u8], limits: Limits) -> Result<(), Error> {
    if limits.is_passed(Limit::FileBytes, json.len()) {
        let what = format!("unless it is saved in regions, its {} bytes are", json.len());
        return Err(Error::past_limit(what, Limit::FileBytes, limits));
    }
    Ok(())
}
