//! Lists of colours: GIMP's `.gpl`, and `.hex` with one `rrggbb` to a line.

use std::path::Path;

use crate::text::excerpt;
use crate::{Access, Error};

const MAX_TEXT_BYTES: usize = 4 << 20;

/// Reads a list in the format that its extension names. Fails if it cannot be read, is not valid or is
/// past a limit.
pub fn read(path: impl AsRef<Path>) -> Result<Vec<[u8; 3]>, Error> {
    read_with(path, &Access::default())
}

/// Like [`read`], within `access`.
pub fn read_with(path: impl AsRef<Path>, access: &Access) -> Result<Vec<[u8; 3]>, Error> {
    let path = path.as_ref();
    let colors = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gpl") => decode_gpl(&access.read(path)?),
        Some("hex") => decode_hex(&access.read(path)?),
        _ => Err(Error::new("a list of colours must be .gpl or .hex")),
    };
    colors.map_err(|error| error.in_file(path))
}

/// Reads a GIMP palette. Names are passed over, as is the alpha that Aseprite adds. Fails at a line
/// that is no colour.
///
/// ```
/// let colors = hf_io::colors::decode_gpl(b"GIMP Palette\nName: Two\n# made up\n  0 41\t255 Blue\n9 9 9")?;
/// assert_eq!(colors, [[0, 41, 255], [9, 9, 9]]);
/// # Ok::<(), hf_io::Error>(())
/// ```
pub fn decode_gpl(file: &[u8]) -> Result<Vec<[u8; 3]>, Error> {
    let mut has_header = false;
    by_lines(file, |line| {
        if !std::mem::replace(&mut has_header, true) {
            let is_header = line.eq_ignore_ascii_case("GIMP Palette");
            return is_header.then_some(None).ok_or("expected `GIMP Palette` on the first line");
        }
        if ["#", "Name:", "Columns:", "Channels:"].iter().any(|start| line.starts_with(start)) {
            return Ok(None);
        }
        let mut numbers = line.split_whitespace().map(str::parse);
        match [numbers.next(), numbers.next(), numbers.next()] {
            [Some(Ok(r)), Some(Ok(g)), Some(Ok(b))] => Ok(Some([r, g, b])),
            _ => Err("expected red, green and blue from 0 to 255, with spaces between"),
        }
    })
}

/// Reads one colour from each line, with or without a `#`. A `;` starts a comment. Fails at a line that
/// is no colour.
pub fn decode_hex(file: &[u8]) -> Result<Vec<[u8; 3]>, Error> {
    by_lines(file, |line| {
        let color = line.split(';').next().unwrap_or_default().trim_end();
        let digits = color.strip_prefix('#').unwrap_or(color);
        match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
            _ if color.is_empty() => Ok(None),
            Ok([_, rgb @ ..]) if digits.len() == 6 && !digits.starts_with('+') => Ok(Some(rgb)),
            _ => Err("expected six hex digits, such as 4a7023"),
        }
    })
}

/// Writes a GIMP palette.
pub fn encode_gpl(colors: &[[u8; 3]]) -> Vec<u8> {
    let lines =
        colors.iter().map(|[r, g, b]| format!("{r:3} {g:3} {b:3}\t{r:02x}{g:02x}{b:02x}\n"));
    format!("GIMP Palette\n#\n{}", lines.collect::<String>()).into()
}

/// Writes one `rrggbb` to a line.
pub fn encode_hex(colors: &[[u8; 3]]) -> Vec<u8> {
    colors.iter().flat_map(|[r, g, b]| format!("{r:02x}{g:02x}{b:02x}\n").into_bytes()).collect()
}

/// Gives `read` each line that is not blank.
fn by_lines(
    file: &[u8],
    mut read: impl FnMut(&str) -> Result<Option<[u8; 3]>, &'static str>,
) -> Result<Vec<[u8; 3]>, Error> {
    if file.len() > MAX_TEXT_BYTES {
        return Err(Error::new(format!(
            "{} bytes are past the limit of {MAX_TEXT_BYTES}",
            file.len()
        )));
    }
    crate::text::parse_ignoring_names(file, |text| {
        let (text, mut colors) = (text.replace("\r\n", "\n"), Vec::new());
        for (number, line) in (1..).zip(text.split(['\n', '\r']).map(str::trim)) {
            let blame =
                |why| Error::new(format!("{why}, got {}", excerpt(line))).at_position(number, 1);
            if !line.is_empty() {
                colors.extend(read(line).map_err(blame)?);
            }
        }
        if colors.is_empty() { Err(Error::new("there are no colours in it")) } else { Ok(colors) }
    })
}
