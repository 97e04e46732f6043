use std::path::Path;

use hf_grid::Limits;
use hf_synth::{Kit, Style};

use crate::yaml::{self, Positions};
use crate::{Access, Error};

/// Reads a `.style.yaml` file, or the same data as JSON, and checks it. Fails if it cannot be read, is
/// not valid or is past a limit.
pub fn read_style(path: impl AsRef<Path>) -> Result<Kit, Error> {
    read_style_with(path, &Access::default())
}

/// Like [`read_style`], within `access`.
pub fn read_style_with(path: impl AsRef<Path>, access: &Access) -> Result<Kit, Error> {
    decode_within(&access.read(&path)?, access.limits()).map_err(|error| error.in_file(path))
}

/// Like [`read_style`], from bytes.
///
/// ```
/// let error = hf_io::kit::decode_style(b"stairs:\n  riser: 0.3").unwrap_err();
/// assert_eq!(
///     error.to_string(),
///     "line 2, column 3: stairs.riser: it must be from 0.1 to 0.2 m, got 0.3",
/// );
/// ```
pub fn decode_style(text: &[u8]) -> Result<Kit, Error> {
    decode_within(text, Limits::default())
}

fn decode_within(text: &[u8], limits: Limits) -> Result<Kit, Error> {
    #[derive(serde::Deserialize)]
    struct Head {
        version: Option<f64>,
    }
    // A newer style has keys that this program doesn't know, perhaps before its version.
    if let Ok(Head { version: Some(version @ 2.0..) }) = yaml::parse_with(text, "style", limits) {
        let message =
            format!("this style has version {version}, which is newer than this program's 1");
        return Err(Positions::of_with(text, limits).error("version", &message));
    }
    let style: Style = yaml::parse_with(text, "style", limits)?;
    Kit::new(&style)
        .map_err(|error| Positions::of_with(text, limits).error(&error.place, &error.message))
}
