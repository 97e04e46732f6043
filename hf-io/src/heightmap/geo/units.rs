//! Units of length by the names that files give them.

use crate::Error;
use crate::text::excerpt;

pub(crate) const FOOT: f64 = 0.3048;
pub(crate) const US_SURVEY_FOOT: f64 = 1200.0 / 3937.0;

/// The metres of a unit such as `ft`, `US survey foot` or `Meters above sea level`.
pub(crate) fn by_name(name: &str) -> Option<f64> {
    let name = name.to_lowercase();
    let words: Vec<_> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_survey = words.iter().any(|word| matches!(*word, "us" | "survey"));
    let of_word = |word: &str| match word.trim_end_matches('s').replace("meter", "metre").as_str() {
        "m" | "metre" | "masl" | "mamsl" => Some(1.0),
        "dm" | "decimetre" => Some(0.1),
        "cm" | "centimetre" => Some(0.01),
        "mm" | "millimetre" => Some(0.001),
        "km" | "kilometre" => Some(1000.0),
        "ft" | "foot" | "feet" => Some(if is_survey { US_SURVEY_FOOT } else { FOOT }),
        "ftu" | "usft" | "sft" => Some(US_SURVEY_FOOT),
        "inch" | "inche" => Some(FOOT / 12.0),
        "yd" | "yard" => Some(3.0 * FOOT),
        "fathom" => Some(6.0 * FOOT),
        _ => None,
    };
    words.iter().copied().find_map(of_word)
}

/// The metres of a band's unit, or `None` for a name that says there is none.
pub(crate) fn of_heights(name: &str) -> Result<Option<f64>, Error> {
    const NO_UNIT: [&str; 8] = ["", "1", "dn", "n/a", "none", "other", "unknown", "unspecified"];
    if NO_UNIT.iter().any(|none| none.eq_ignore_ascii_case(name.trim())) {
        return Ok(None);
    }
    by_name(name).map(Some).ok_or_else(|| {
        Error::new(format!(
            "its values are in {}, which is no known unit of length; if they are heights, name \
             their unit with `gdal_edit -units m FILE`",
            excerpt(name)
        ))
    })
}
