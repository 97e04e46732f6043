use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Problem;

/// An sRGB colour. As text it is six hex digits, with or without a `#`.
///
/// ```
/// let moss: hf_forge::Color = "#4A7023".parse()?;
/// assert_eq!((moss.rgb(), moss.to_string()), ([0x4a, 0x70, 0x23], "4a7023".into()));
/// # Ok::<(), hf_forge::Problem>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(description = "An sRGB colour, as six hex digits."))]
#[cfg_attr(feature = "schema", schemars(extend("pattern" = "^#?[0-9a-fA-F]{6}$")))]
pub struct Color([u8; 3]);

impl Color {
    pub(crate) const fn hex(rgb: u32) -> Self {
        Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8])
    }

    /// Red, green and blue.
    pub fn rgb(self) -> [u8; 3] {
        self.0
    }

    /// Takes a hue in degrees, and a saturation and a value from 0 to 1.
    pub(crate) fn from_hsv([h, s, v]: [f32; 3]) -> Self {
        Self([5.0, 3.0, 1.0].map(|start| {
            let sector = start + h / 60.0;
            let sector = sector - (sector / 6.0).floor() * 6.0;
            ((v - v * s * sector.min(4.0 - sector).clamp(0.0, 1.0)) * 255.0 + 0.5) as u8
        }))
    }

    pub(crate) fn hsv(self) -> [f32; 3] {
        let [r, g, b] = self.0.map(f32::from);
        let (high, spread) = (r.max(g).max(b), r.max(g).max(b) - r.min(g).min(b));
        let sector = match high {
            _ if spread == 0.0 => return [0.0, 0.0, high / 255.0],
            _ if high == r => (g - b) / spread + if g < b { 6.0 } else { 0.0 },
            _ if high == g => (b - r) / spread + 2.0,
            _ => (r - g) / spread + 4.0,
        };
        [sector * 60.0, spread / high, high / 255.0]
    }
}

/// The brightness of a pixel, by the weights of Rec. 601.
pub(crate) fn luma([r, g, b, _]: [u8; 4]) -> u8 {
    ((77 * u32::from(r) + 150 * u32::from(g) + 29 * u32::from(b)) >> 8) as u8
}

impl From<[u8; 3]> for Color {
    fn from(rgb: [u8; 3]) -> Self {
        Self(rgb)
    }
}

impl FromStr for Color {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        match u32::from_str_radix(digits, 16) {
            Ok(rgb) if digits.len() == 6 && !digits.starts_with('+') => Ok(Self::hex(rgb)),
            _ => {
                let start: String = text.chars().take(40).collect();
                Err(Problem::new(format!("expected six hex digits, such as 4a7023, got {start:?}")))
            }
        }
    }
}

impl TryFrom<String> for Color {
    type Error = Problem;

    fn try_from(text: String) -> Result<Self, Problem> {
        text.parse()
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        color.to_string()
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|channel| write!(f, "{channel:02x}"))
    }
}
