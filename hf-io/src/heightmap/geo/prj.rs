//! A `.prj` file: well-known text, or the lines of a key and a value that ArcInfo wrote.

use super::{Axes, Ellipsoid, System, units, wkt};
use crate::Error;
use crate::text::{error_at_word, excerpt};

/// `None` if it is empty, or says that the system is unknown.
pub(crate) fn system(text: &str) -> Result<Option<System>, Error> {
    match text.split_whitespace().next() {
        None => Ok(None),
        // ArcGIS writes an identifier in braces for "unknown".
        Some(word) if word.starts_with('{') && word.ends_with('}') => Ok(None),
        Some(word) if word.eq_ignore_ascii_case("projection") => arc_info(text),
        Some(_) => wkt::system(text).map(Some),
    }
}

fn arc_info(text: &str) -> Result<Option<System>, Error> {
    let value = |key: &str| {
        text.lines().find_map(|line| {
            let mut words = line.split_whitespace();
            words.next().filter(|word| word.eq_ignore_ascii_case(key)).and(words.next())
        })
    };
    let is = |key, name: &str| value(key).is_some_and(|value| value.eq_ignore_ascii_case(name));
    let unknown = |word| error_at_word(text, word, format!("unknown unit {}", excerpt(word)));
    let length = |word| match (units::by_name(word), word.parse::<f64>()) {
        // ArcInfo's feet are those of the US survey.
        (Some(units::FOOT), _) => Ok(units::US_SURVEY_FOOT),
        (Some(metres), _) => Ok(metres),
        (None, Ok(units_in_a_metre)) if units_in_a_metre > 0.0 => Ok(1.0 / units_in_a_metre),
        _ => Err(unknown(word)),
    };
    let axes = match value("units") {
        None if is("projection", "unknown") => return Ok(None),
        word if is("projection", "geographic") => {
            let radians = match word {
                _ if is("units", "ds") => (1.0f64 / 3600.0).to_radians(),
                _ if is("units", "dm") => (1.0f64 / 60.0).to_radians(),
                _ if is("units", "radians") => 1.0,
                Some(word) if !is("units", "dd") => return Err(unknown(word)),
                _ => 1f64.to_radians(),
            };
            Axes::Angles { radians, ellipsoid: Ellipsoid::WGS_84 }
        }
        word => Axes::Lengths { metres: word.map_or(Ok(1.0), length)?, cylinder: None },
    };
    let vertical_unit = value("zunits").filter(|_| !is("zunits", "no")).map(length).transpose()?;
    // A UTM zone is known by its middle meridian, as it is in well-known text.
    let zone = value("zone").and_then(|zone| zone.parse::<f64>().ok());
    let parameters = zone.map(|zone| zone.abs() * 6.0 - 183.0).into_iter().collect();
    Ok(Some(System { vertical_unit, parameters, ..System::new(axes) }))
}
