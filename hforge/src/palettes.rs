//! Lists of colours and palettes, for `info` and `convert`.

use std::path::Path;

use hf_forge::recipe::PaletteDef;
use hf_forge::{Color, Palette, Stop};
use hf_io::{Access, Error};

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Gpl,
    Hex,
    Stops,
}

pub fn format_of(path: &Path) -> Option<Format> {
    let name = path.to_string_lossy().to_lowercase();
    let endings = [
        (".gpl", Format::Gpl),
        (".hex", Format::Hex),
        (".palette.yaml", Format::Stops),
        (".palette.yml", Format::Stops),
    ];
    endings.into_iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, format)| format)
}

/// The colours of a list, or of a palette's stops.
pub fn read(path: &Path, format: Format, access: &Access) -> Result<Vec<Color>, Error> {
    Ok(match format {
        Format::Stops => {
            hf_io::forge::read_palette_with(path, access)?.stops().iter().map(Stop::color).collect()
        }
        _ => hf_io::colors::read_with(path, access)?.into_iter().map(Color::from).collect(),
    })
}

/// The bytes of `path` in another format, and how many colours they hold.
pub fn convert(
    path: &Path,
    from: Format,
    to: Format,
    access: &Access,
) -> Result<(Vec<u8>, usize), Error> {
    let colors = read(path, from, access)?;
    let rgb: Vec<_> = colors.iter().map(|color| color.rgb()).collect();
    let def = match (from, to) {
        (_, Format::Gpl) => return Ok((hf_io::colors::encode_gpl(&rgb), rgb.len())),
        (_, Format::Hex) => return Ok((hf_io::colors::encode_hex(&rgb), rgb.len())),
        (Format::Stops, _) => PaletteDef::from(hf_io::forge::read_palette_with(path, access)?),
        _ => {
            let too_many = |problem| {
                Error::new(format!("{problem}; a recipe can snap to a longer list as it is"))
                    .in_file(path)
            };
            Palette::from_colors(&colors).map_err(too_many)?;
            let mut def = PaletteDef::default();
            def.colors = Some(colors);
            def
        }
    };
    Ok((hf_io::yaml::write(&def, hf_io::yaml::Syntax::Yaml)?.into(), rgb.len()))
}
