//! ESRI's ASCII grid: some lines of a key and a value, and then the rows from the north.

use std::collections::BTreeMap;

use hf_grid::Limits;

use super::geo::Transform;
use super::metadata::{Metadata, number};
use super::{Input, Room, Samples};
use crate::Error;
use crate::image::check_size;
use crate::text::{error_at_word, excerpt};

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "xllcenter",
    "yllcorner",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

type Header = BTreeMap<&'static str, f64>;

pub(super) fn decode(input: Input, limits: Limits, room: &mut Room) -> Result<Samples, Error> {
    let ((mut stream, _), mut bytes) = (input.into_stream()?, Vec::new());
    stream.read_to_end(&mut bytes).map_err(Error::new)?;
    let text = crate::text::decode(&bytes)?;
    let blame = |word: &str, message: String| error_at_word(&text, word, message);
    let no_number = |word: &str| blame(word, format!("expected a number, got {}", excerpt(word)));
    // DOS programs end a file with Ctrl-Z.
    let mut words = text.trim_end().trim_end_matches('\x1a').split_whitespace().peekable();
    // No data may be marked by a word, such as R's `NA`.
    let (mut header, mut nodata_word) = (Header::new(), None);
    while let Some(word) = words.next_if(|&word| {
        word.starts_with(char::is_alphabetic) && number(word).is_none() && Some(word) != nodata_word
    }) {
        let Some(&key) = KEYS.iter().find(|key| key.eq_ignore_ascii_case(word)) else {
            let valid = KEYS.join(", ");
            return Err(blame(
                word,
                format!("unknown key {}; the valid ones are {valid}", excerpt(word)),
            ));
        };
        let value = words.next().ok_or_else(|| blame(word, "this key has no value".into()))?;
        match number(value) {
            Some(figure) if header.insert(key, figure).is_some_and(|earlier| earlier != figure) => {
                return Err(blame(word, format!("`{key}` has another value above")));
            }
            Some(_) => {}
            None if key == "nodata_value" => nodata_word = Some(value),
            None => return Err(no_number(value)),
        }
    }
    let (width, height) = (count(&header, "ncols")?, count(&header, "nrows")?);
    check_size(width, height, limits)?;

    // Only as much is set aside as the text can fill.
    let wanted = (width * height) as usize;
    let mut values = Vec::with_capacity(wanted.min(text.len() / 2));
    for word in words.by_ref().take(wanted) {
        let value = word.parse().ok().or_else(|| number(word).map(|value| value as f32));
        values.push(
            value
                .or((Some(word) == nodata_word).then_some(f32::NAN))
                .ok_or_else(|| no_number(word))?,
        );
    }
    if let Some(extra) = words.next() {
        return Err(blame(extra, format!("there are more than {width} by {height} values")));
    } else if values.len() < wanted {
        return Err(Error::new(format!(
            "it is cut short: {} values are not {width} by {height}",
            values.len()
        )));
    }
    let metadata = Metadata {
        nodata: header.get("nodata_value").map(|&value| value as f32),
        transform: transform(&header, height)?,
        ..Metadata::default()
    };
    let mut kept = room.zeros([width as usize, height as usize])?;
    kept.write(0, &values)?;
    Ok(Samples { metadata, ..Samples::new(kept, None) })
}

fn count(header: &Header, key: &str) -> Result<u64, Error> {
    match header.get(key) {
        Some(&count) if count >= 1.0 && count.fract() == 0.0 => Ok(count as u64),
        Some(other) => {
            Err(Error::new(format!("`{key}` must be a whole number above 0, got {other}")))
        }
        None => Err(Error::new(format!("the key `{key}` is missing")).at_position(1, 1)),
    }
}

/// `None` if the cells have no size.
fn transform(header: &Header, rows: u64) -> Result<Option<Transform>, Error> {
    let side = |key| header.get(key).or(header.get("cellsize")).copied();
    let (Some(dx), Some(dy)) = (side("dx"), side("dy")) else { return Ok(None) };
    if !(dx > 0.0 && dy > 0.0) {
        return Err(Error::new(format!("the size of its cells must be above 0, got {dx} by {dy}")));
    }
    let edge = |corner, middle, step: f64| {
        header.get(corner).copied().or(header.get(middle).map(|at| at - step / 2.0)).unwrap_or(0.0)
    };
    let (west, south) = (edge("xllcorner", "xllcenter", dx), edge("yllcorner", "yllcenter", dy));
    Ok(Some(Transform::north_up([west, south + dy * rows as f64], [dx, dy])))
}
