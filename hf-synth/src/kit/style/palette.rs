//! The one texture. V picks a row, and U runs up through its courses once every 3 m.

use glam::DVec3;
use hf_grid::{Seed, nearest_name};

use super::texture::glass;
use super::{Style, Texture};
use crate::{Material, Problem};

const MAX_ROWS: usize = 31;
const MAX_COURSES: u32 = 48;
const WIDTH: usize = 256;
/// Rows are tall so that they stay apart in all but the smallest mipmaps.
const ROW_HEIGHT: usize = 32;
const UNNAMED: [u8; 3] = [200; 3];

/// The rows of a solid's faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Paint {
    pub sides: u8,
    /// For faces that look up.
    pub top: u8,
}

impl Paint {
    pub fn row_facing(self, normal: DVec3) -> u8 {
        if normal.y > 0.1 { self.top } else { self.sides }
    }

    pub fn under(self, top: Self) -> Self {
        Self { top: top.top, ..self }
    }
}

/// Row 0 is for surfaces that name none. The others are in the order of their names.
#[derive(Clone, Debug)]
pub(crate) struct Palette {
    rows: Vec<Swatch>,
}

#[derive(Clone, Debug)]
struct Swatch {
    name: String,
    color: [u8; 3],
    courses: u32,
    texture: Option<Texture>,
}

impl Palette {
    pub fn new(style: &Style) -> Result<Self, Problem> {
        if style.palette.len() > MAX_ROWS {
            let message = format!("{} rows are past the limit of {MAX_ROWS}", style.palette.len());
            return Err(Problem::at("palette", message));
        }
        let mut rows =
            vec![Swatch { name: String::new(), color: UNNAMED, courses: 0, texture: None }];
        for (name, row) in &style.palette {
            if row.courses > MAX_COURSES {
                let message = format!("it must be from 0 to {MAX_COURSES}, got {}", row.courses);
                return Err(Problem::at(format!("palette.{name}.courses"), message));
            }
            let color = parse_color(&row.color, || format!("palette.{name}.color"))?;
            rows.push(Swatch {
                name: name.clone(),
                color,
                courses: row.courses,
                texture: row.texture,
            });
        }
        Ok(Self { rows })
    }

    /// `place` is the key that names the row.
    pub fn paint(&self, name: Option<&str>, place: &str) -> Result<Paint, Problem> {
        let Some(name) = name else { return Ok(Paint { sides: 0, top: 0 }) };
        let names = || self.rows[1..].iter().map(|row| row.name.as_str());
        let row = names().position(|known| known == name).ok_or_else(|| {
            let hint = nearest_name(name, names()).map(|near| format!("; the nearest is `{near}`"));
            let message = format!("the palette has no row {name:?}{}", hint.unwrap_or_default());
            Problem::at(place, message)
        })? as u8;
        Ok(Paint { sides: row + 1, top: row + 1 })
    }

    pub fn recolor(&mut self, name: &str, color: &str) -> Result<(), Problem> {
        let place = format!("colors.{name}");
        let row = usize::from(self.paint(Some(name), &place)?.sides);
        self.rows[row].color = parse_color(color, || place)?;
        Ok(())
    }

    /// Courses are level, and on level faces they run along z.
    pub fn uv(&self, paint: Paint, metres: DVec3, normal: DVec3) -> [f32; 2] {
        let row = paint.row_facing(normal);
        let along = if normal.y.abs() > 0.999 { metres.x } else { metres.y };
        [(along / 3.0) as f32, (f32::from(row) + 0.5) / self.slots() as f32]
    }

    pub fn row_count(&self) -> u32 {
        self.rows.len() as u32
    }

    /// Whether a row's texture is turned to run along each face.
    pub fn has_grain(&self, row: u8) -> bool {
        matches!(self.rows[usize::from(row)].texture, Some(Texture::Timber | Texture::Boards))
    }

    /// One for each row, then that of window frames, which have the colour of `frame`, and then glass.
    pub fn materials(
        &self,
        frame: Paint,
        textures: &mut dyn FnMut(&str) -> Option<Material>,
    ) -> Vec<Material> {
        let named = |name: &str, color @ [r, g, b]: [u8; 3]| {
            Material::new(format!("{name}_{r:02x}{g:02x}{b:02x}"), color)
        };
        let of_row = |row: &Swatch| {
            let plain = named(if row.name.is_empty() { "plain" } else { &row.name }, row.color);
            match row.texture {
                Some(texture) => texture.over(plain, textures),
                None => plain,
            }
        };
        let frame = named("frame", self.rows[usize::from(frame.sides)].color);
        let frame = Material { double_sided: true, ..frame };
        self.rows.iter().map(of_row).chain([frame, glass()]).collect()
    }

    fn slots(&self) -> usize {
        self.rows.len().next_power_of_two()
    }

    pub fn material(&self, name: &str) -> Material {
        let mut pixels = Vec::new();
        for Swatch { name, color, courses, .. } in self.rows.iter().cycle().take(self.slots()) {
            let seed = Seed::new(0).named(name);
            let pixel = |x| color.map(|level| (f32::from(level) * shade(seed, *courses, x)) as u8);
            let line: Vec<u8> = (0..WIDTH).flat_map(pixel).collect();
            pixels.extend(line.repeat(ROW_HEIGHT));
        }
        let mut file = Vec::new();
        let mut encoder =
            png::Encoder::new(&mut file, WIDTH as u32, (self.slots() * ROW_HEIGHT) as u32);
        encoder.set_color(png::ColorType::Rgb);
        let written = encoder.write_header().and_then(|mut image| image.write_image_data(&pixels));
        written.expect("the pixels fill the image, and memory takes any write");
        Material { texture: Some(file.into()), ..Material::new(name, [255; 3]) }
    }
}

/// Each course has its own tone, and a shadow under the next.
fn shade(seed: Seed, courses: u32, x: usize) -> f32 {
    if courses == 0 {
        return 1.0;
    }
    let place = (x as f32 + 0.5) * courses as f32 / WIDTH as f32;
    let tone = 0.95 + 0.12 * seed.mix(place as u64).unit();
    tone * (1.0 - 0.26 * ((place.fract() - 0.65) * 5.0).clamp(0.0, 1.0))
}

fn parse_color(text: &str, place: impl FnOnce() -> String) -> Result<[u8; 3], Problem> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
        Ok([_, color @ ..]) if is_hex => Ok(color),
        _ => Err(Problem::at(place(), format!("expected six hexadecimal digits, got {text:?}"))),
    }
}
