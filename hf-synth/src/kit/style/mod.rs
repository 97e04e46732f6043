//! A style as its file gives it. Lengths are metres.

mod built_in;
mod check;
mod palette;
mod part;
mod texture;

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use built_in::BUILT_IN;
pub(crate) use palette::{Paint, Palette};
pub(crate) use part::{Across, Around, Face, Form, Host, Part, Up};
pub(crate) use texture::Texture;

use super::id::Holes;

const VERSION: u32 = 1;
const DEFAULT_GRID: f32 = 3.0;

/// The measurements, colours and trim of a building kit. Every key has a default.
///
/// Read one from any format through serde. `Kit::new` checks it, and names the key at fault.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Style {
    /// The version of the format.
    #[cfg_attr(feature = "schema", schemars(with = "Option<u32>", range(min = 1, max = 1)))]
    version: Option<Version>,
    /// The side of a square of a plan, from 2.8 to 6 m in steps of 0.1. It is 3 by default.
    grid: Option<f32>,
    /// The rows of the one texture, by name.
    #[serde(deserialize_with = "blank")]
    pub(crate) palette: BTreeMap<String, Row>,
    /// The row that each plain surface takes.
    #[serde(deserialize_with = "blank")]
    pub(crate) surfaces: Surfaces,
    /// The thicknesses and heights of walls and floors.
    #[serde(deserialize_with = "blank")]
    pub(crate) walls: Walls,
    /// The doors and windows.
    #[serde(deserialize_with = "blank")]
    pub(crate) openings: Openings,
    /// The stairs between storeys, and the steps up to doors.
    #[serde(deserialize_with = "blank")]
    pub(crate) stairs: Stairs,
    /// Pitched and flat roofs.
    #[serde(deserialize_with = "blank")]
    pub(crate) roof: Roofing,
    /// The trim. Where two parts share a face, the later one shows.
    #[serde(deserialize_with = "blank")]
    pub(crate) parts: Vec<Part>,
}

impl Style {
    /// The JSON Schema of a style file, which gives editors completion.
    #[cfg(feature = "schema")]
    pub fn schema() -> String {
        format!("{:#}", schemars::schema_for!(Self).to_value())
    }

    /// The side of a square of a plan, in metres.
    pub fn grid(&self) -> f32 {
        self.grid.unwrap_or(DEFAULT_GRID)
    }

    /// The same style for squares of another size, which [`Kit::new`](crate::Kit::new) checks. Windows
    /// keep their share of the way along a wall, and trim near a wall's end keeps its distance from that.
    pub fn with_grid(mut self, metres: f32) -> Self {
        let old = self.grid();
        let Openings { window, windows, upper_window, .. } = &mut self.openings;
        for middle in [window, windows, upper_window].into_iter().flat_map(|one| &mut one.at) {
            *middle *= metres / old;
        }
        let is_from_middle =
            |part: &&mut Part| part.around.is_none() && part.across == Across::Centre;
        let ends = self.parts.iter_mut().filter(is_from_middle).flat_map(|part| &mut part.u);
        for end in ends.filter(|end| end.abs() > old / 4.0) {
            *end += end.signum() * (metres - old) / 2.0;
        }
        Self { grid: Some(metres), ..self }
    }

    /// The names that [`Self::built_in`] knows.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|&(name, _)| name)
    }

    /// `greybox`, `steampunk` or `timber`.
    pub fn built_in(name: &str) -> Option<Self> {
        BUILT_IN.iter().find(|(known, _)| *known == name).map(|(_, make)| make())
    }
}

/// Refuses a newer format as soon as it is read, before any of its new keys.
#[derive(Clone, Debug, PartialEq)]
struct Version;

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match whole(from)? {
            VERSION => Ok(Self),
            0 => Err(D::Error::custom("versions start at 1")),
            newer => Err(D::Error::custom(format!(
                "this style has version {newer}, which is newer than this program's {VERSION}"
            ))),
        }
    }
}

/// A key with nothing after it is as good as none.
fn blank<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(from: D) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

/// Many writers of JSON give 3 as `3.0`.
fn whole<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    let number = f64::deserialize(from)?;
    let exact = (f64::from(number as u32) == number).then_some(number as u32);
    exact
        .ok_or_else(|| D::Error::custom(format!("expected a whole number from 0 up, got {number}")))
}

/// One colour of the palette.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Row {
    /// sRGB, as `rrggbb` or `"#rrggbb"`.
    pub color: String,
    /// How many courses of bricks, tiles or boards there are in 3 m. With 0 it is plain.
    #[serde(default, deserialize_with = "whole")]
    pub courses: u32,
    /// What whole buildings show in this colour, close up. Without it they show the colour alone.
    #[serde(default)]
    pub texture: Option<Texture>,
}

/// Names of palette rows. A surface without one is light grey.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Surfaces {
    /// Outer walls, gables and parapets.
    pub core: Option<String>,
    /// Inner faces, partitions and ceilings.
    pub lining: Option<String>,
    /// Floors, stairs and railings.
    pub floor: Option<String>,
    /// Plinth steps, door steps and flat roofs.
    pub footing: Option<String>,
    /// The top of a pitched roof.
    pub roof: Option<String>,
    /// The edges and the underside of a pitched roof, and its ridge.
    pub eaves: Option<String>,
    /// Chimneys. Without it there are none.
    pub chimney: Option<String>,
    /// Doors and windows at the far level of detail, and the ironwork of doors.
    pub shadow: Option<String>,
    /// The leaves of doors. By default they are as the floors are.
    pub door: Option<String>,
    /// The frames of windows. By default they are as the eaves are.
    pub frame: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Walls {
    /// Of the core, which is centred on the grid line.
    pub thickness: f32,
    /// The thickness of the lining inside.
    pub lining: f32,
    /// The ground storey, from floor to floor.
    pub ground_height: f32,
    /// Each other storey, from floor to floor.
    pub upper_height: f32,
    /// The thickness of floors.
    pub slab: f32,
    /// The height of one plinth step.
    pub footing: f32,
    /// How many bays a wall has.
    #[serde(deserialize_with = "whole")]
    pub bays: u32,
}

impl Default for Walls {
    fn default() -> Self {
        Self {
            thickness: 0.3,
            lining: 0.02,
            ground_height: 4.0,
            upper_height: 3.0,
            slab: 0.15,
            footing: 0.5,
            bays: 2,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Openings {
    /// In the ground storey.
    pub door: Door,
    /// In the other storeys.
    pub upper_door: Door,
    /// The ground wall with one window.
    pub window: Window,
    /// The ground wall with two.
    pub windows: Window,
    /// The upper wall with windows.
    pub upper_window: Window,
    /// The door that a building has in each opening for one. Wall fills the rest.
    pub leaf: Door,
    /// With `false`, the openings for doors stay empty.
    pub leaves: bool,
    /// With `false`, windows have no frames and no glass.
    pub glass: bool,
}

impl Openings {
    pub fn window_in(&self, upper: bool, holes: Holes) -> &Window {
        match holes {
            _ if upper => &self.upper_window,
            Holes::Windows => &self.windows,
            _ => &self.window,
        }
    }
}

impl Default for Openings {
    fn default() -> Self {
        let window = |sill, height, at: &[f32]| Window { width: 1.2, height, sill, at: at.into() };
        Self {
            door: Door { width: 2.5, height: 3.75 },
            upper_door: Door { width: 2.5, height: 2.5 },
            window: window(1.1, 1.8, &[-0.75]),
            windows: window(1.1, 1.8, &[-0.75, 0.75]),
            upper_window: window(0.9, 1.4, &[-0.75]),
            leaf: Door { width: 1.1, height: 2.15 },
            leaves: true,
            glass: true,
        }
    }
}

/// An opening in the middle of a wall, from the floor up.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Door {
    pub width: f32,
    pub height: f32,
}

/// One or more equal openings.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Window {
    pub width: f32,
    pub height: f32,
    /// The height of the wall below.
    pub sill: f32,
    /// Each centre, from the middle of the wall, left to right as seen from outside.
    pub at: Vec<f32>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Stairs {
    /// The most that one step rises.
    pub riser: f32,
    /// The least depth of a step.
    pub tread: f32,
    /// The depth of the landing half way up.
    pub landing: f32,
}

impl Default for Stairs {
    fn default() -> Self {
        Self { riser: 0.2, tread: 0.25, landing: 0.9 }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Roofing {
    /// Degrees from level.
    pub pitch: f32,
    /// How far the eaves reach past the wall's face.
    pub overhang: f32,
    /// Of the eaves, measured upright.
    pub thickness: f32,
    /// The height of the wall round a flat roof.
    pub parapet: f32,
}

impl Default for Roofing {
    fn default() -> Self {
        Self { pitch: 35.0, overhang: 0.45, thickness: 0.18, parapet: 0.9 }
    }
}
