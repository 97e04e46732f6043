//! Files of nothing but samples: RAW, and SRTM's `.hgt`.

use std::path::Path;

use hf_grid::{Limits, RasterHints, SampleType};

use super::geo::{System, Transform};
use super::input::Stream;
use super::metadata::Metadata;
use super::{Input, Room, Samples};
use crate::Error;
use crate::image::check_size;

const TYPES: [(SampleType, &str, u64); 4] = [
    (SampleType::U8, "u8", 1),
    (SampleType::U16, "u16", 2),
    (SampleType::I16, "i16", 2),
    (SampleType::F32, "f32", 4),
];

pub(super) fn decode(
    input: Input,
    name: &Path,
    hints: &RasterHints,
    limits: Limits,
    room: &mut Room,
) -> Result<Samples, Error> {
    let (stream, length) = input.into_stream()?;
    let given = hints.sample.or(match &*crate::extension(name) {
        "r16" => Some(SampleType::U16),
        "r32" => Some(SampleType::F32),
        _ => None,
    });

    let fit = |&(sample, name, size): &(SampleType, &'static str, u64)| {
        let [width, height] =
            hints.size.map_or([(length / size).isqrt(); 2], |size| size.map(u64::from));
        let is_allowed = given.map_or(sample != SampleType::I16, |given| given == sample);
        let fits = length > 0 && (width * height).checked_mul(size) == Some(length);
        (is_allowed && fits).then_some((sample, name, width, height))
    };
    let candidates: Vec<_> = TYPES.iter().filter_map(fit).collect();
    let [(sample, _, width, height)] = candidates[..] else {
        let names: Vec<_> =
            candidates.iter().map(|(_, name, w, h)| format!("{w} by {h} of {name}")).collect();
        let of = TYPES.iter().find(|one| Some(one.0) == given).map_or("any type", |one| one.1);
        return Err(Error::new(match hints.size {
            _ if !names.is_empty() => {
                format!("{length} bytes could be {}; give the type of sample", names.join(" or "))
            }
            Some([width, height]) => {
                format!("{length} bytes are not {width} by {height} samples of {of}")
            }
            None => format!(
                "{length} bytes are no square of {of}; give the width and height, as --size or `pixels`"
            ),
        }));
    };
    check_size(width, height, limits)?;
    read(stream, [width, height], sample, hints.big_endian, room)
}

fn read(
    mut stream: Box<dyn Stream>,
    size: [u64; 2],
    sample: SampleType,
    big_endian: bool,
    room: &mut Room,
) -> Result<Samples, Error> {
    fn each<const N: usize>(
        stream: &mut dyn Stream,
        band: &mut [f32],
        big_endian: bool,
        value: impl Fn([u8; N]) -> f32,
    ) -> Result<(), Error> {
        let mut stored = vec![[0; N]; band.len()];
        stream.read_exact(stored.as_flattened_mut()).map_err(Error::new)?;
        for (to, mut bytes) in band.iter_mut().zip(stored) {
            if big_endian {
                bytes.reverse();
            }
            *to = value(bytes);
        }
        Ok(())
    }
    let mut values = room.zeros(size.map(|count| count as usize))?;
    values.update(|_, band| match sample {
        SampleType::U8 => each(&mut stream, band, big_endian, |[byte]| byte.into()),
        SampleType::U16 => each(&mut stream, band, big_endian, |b| u16::from_le_bytes(b).into()),
        SampleType::I16 => each(&mut stream, band, big_endian, |b| i16::from_le_bytes(b).into()),
        _ => each(&mut stream, band, big_endian, f32::from_le_bytes),
    })?;
    let full_scale = match sample {
        SampleType::U8 => Some(255.0),
        SampleType::U16 => Some(65535.0),
        _ => None,
    };
    Ok(Samples::new(values, full_scale))
}

/// One degree square, from the north. Its name, such as `N57E011`, gives its south-west corner.
pub(super) fn decode_hgt(
    input: Input,
    name: &Path,
    limits: Limits,
    room: &mut Room,
) -> Result<Samples, Error> {
    let (stream, length) = input.into_stream()?;
    let side = (length / 2).isqrt();
    let [width, height] = match length {
        length if length == side * side * 2 && side > 1 => [side; 2],
        // Far north and south, some sets have half as many columns.
        length if length == 1801 * 3601 * 2 => [1801, 3601],
        length => {
            return Err(Error::new(format!(
                "{length} bytes are no square of 16-bit samples, such as 1,201 by 1,201; is it cut short, or still zipped?"
            )));
        }
    };
    check_size(width, height, limits)?;
    let step = [width, height].map(|count| 1.0 / (count - 1) as f64);
    // The outermost samples lie on the whole degrees, so their cells reach half a step beyond.
    let transform = south_west_corner(name).map(|[west, south]| {
        Transform::north_up([west - step[0] / 2.0, south + 1.0 + step[1] / 2.0], step)
    });
    let metadata = Metadata {
        nodata: Some(-32768.0),
        transform,
        system: Some(System::degrees()),
        ..Metadata::default()
    };
    Ok(Samples { metadata, ..read(stream, [width, height], SampleType::I16, true, room)? })
}

/// The longitude and latitude in a name such as `N57E011.hgt`.
fn south_west_corner(name: &Path) -> Option<[f64; 2]> {
    let name = name.file_name()?.to_string_lossy().to_ascii_lowercase();
    name.match_indices(['n', 's']).find_map(|(at, pole)| {
        let (latitude, rest) = name[at + 1..].split_at_checked(2)?;
        let digits = rest.strip_prefix(['e', 'w'])?;
        let longitude = digits.split(|c: char| !c.is_ascii_digit()).next()?;
        let latitude = f64::from(latitude.parse::<u8>().ok().filter(|&degrees| degrees <= 90)?);
        let longitude = f64::from(longitude.parse::<u16>().unwrap_or(0));
        Some([
            if rest.starts_with('w') { -longitude } else { longitude },
            if pole == "s" { -latitude } else { latitude },
        ])
    })
}
