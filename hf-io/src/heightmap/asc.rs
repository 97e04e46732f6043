//! ESRI's ASCII grid: some lines of a key and a value, and then the rows from the north.

use std::collections::BTreeMap;

use super::Samples;
use crate::Error;
use crate::image::check_size;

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
/// The file has no unit. Cells smaller than this, at what could be a longitude and latitude, are degrees.
const DEGREES_BELOW: f64 = 0.01;

pub(super) fn decode(bytes: &[u8]) -> Result<Samples, Error> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let blame = |word: &str, message: String| {
        let before = &text[..word.as_ptr() as usize - text.as_ptr() as usize];
        let column = before.chars().rev().take_while(|&c| c != '\n').count();
        Error::new(message).at_position(before.matches('\n').count() as u64 + 1, column as u64 + 1)
    };
    let no_number = |word: &str| {
        let start: String = word.chars().take(40).collect();
        blame(word, format!("expected a number, with a point for decimals, got {start:?}"))
    };
    let (mut words, mut header) = (text.split_whitespace().peekable(), BTreeMap::new());
    while let Some(word) =
        words.next_if(|word| word.starts_with(char::is_alphabetic) && word.parse::<f32>().is_err())
    {
        let Some(&key) = KEYS.iter().find(|key| key.eq_ignore_ascii_case(word)) else {
            let start: String = word.chars().take(40).collect();
            return Err(blame(
                word,
                format!("unknown key {start:?}; the valid ones are {}", KEYS.join(", ")),
            ));
        };
        let value = words.next().ok_or_else(|| blame(word, "this key has no value".into()))?;
        header.insert(key, value.parse::<f64>().map_err(|_| no_number(value))?);
    }
    let count = |key| match header.get(key) {
        Some(&count) if count >= 1.0 && count.fract() == 0.0 => Ok(count as u64),
        Some(other) => {
            Err(Error::new(format!("`{key}` must be a whole number above 0, got {other}")))
        }
        None => Err(Error::new(format!("the key `{key}` is missing")).at_position(1, 1)),
    };
    let (width, height) = (count("ncols")?, count("nrows")?);
    check_size(width, height)?;

    // Only as much is set aside as the text can fill.
    let wanted = (width * height) as usize;
    let mut values = Vec::with_capacity(wanted.min(text.len() / 2));
    for word in words.by_ref().take(wanted) {
        values.push(word.parse::<f32>().map_err(|_| no_number(word))?);
    }
    if let Some(extra) = words.next() {
        return Err(blame(extra, format!("there are more than {width} by {height} values")));
    } else if values.len() < wanted {
        return Err(Error::new(format!(
            "it is cut short: {} values are not {width} by {height}",
            values.len()
        )));
    }

    let either = |keys: [&str; 2]| keys.iter().find_map(|key| header.get(key)).copied();
    let (west, south) = (either(["xllcorner", "xllcenter"]), either(["yllcorner", "yllcenter"]));
    let spacing =
        either(["dx", "cellsize"]).zip(either(["dy", "cellsize"])).map(|(dx, dy)| {
            match (west, south) {
                (Some(-180.0..=360.0), Some(south @ -90.0..=90.0))
                    if dx.max(dy) < DEGREES_BELOW =>
                {
                    super::earth::metres([dx, dy], south + dy * height as f64 / 2.0)
                }
                _ => [dx, dy],
            }
        });
    let nodata = header.get("nodata_value").map(|&value| value as f32);
    Ok(Samples { nodata, spacing, ..Samples::new(width as usize, values, None) })
}
