//! The ways to write a palette.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Version;
use super::settings::{Setting, settings};
use crate::{Color, Palette, Problem, Resolver, Stop};

settings! {
    /// A palette as a file has it: one of `stops`, `colors` and `from_image`, or a bare list of stops.
    #[serde(from = "Written")]
    #[cfg_attr(feature = "schema", schemars(!from, rename = "Palette", transform = super::schema_mends::or_stops))]
    PaletteDef {
        /// The version of the format.
        version: Version = Version::default();
        /// 2 to 6 stops, in order.
        #[cfg_attr(feature = "schema", schemars(length(min = 2, max = 6)))]
        stops: Option<Vec<Stop>> = None;
        /// 2 to 6 colours, to be spaced evenly.
        #[cfg_attr(feature = "schema", schemars(length(min = 2, max = 6)))]
        colors: Option<Vec<Color>> = None;
        /// A picture to draw the stops from.
        from_image: Option<String> = None;
        /// How many stops to draw from it. The default is 5.
        count: Option<u32> = None, 2..=6;
    }
}

impl PaletteDef {
    /// Checks it, and reads its picture if it has one. Fails unless it has just one valid source.
    pub fn resolve(&self, files: &mut impl Resolver) -> Result<Palette, Problem> {
        self.check(("", None))?;
        let (key, palette) = match (&self.stops, &self.colors, &self.from_image) {
            (Some(stops), None, None) => ("stops", Palette::new(stops)),
            (None, Some(colors), None) => ("colors", Palette::from_colors(colors)),
            (None, None, Some(file)) => {
                let (image, count) =
                    (files.image(file).map_err(Problem::new), self.count.unwrap_or(5));
                ("from_image", image.and_then(|image| Palette::from_image(&image, count as usize)))
            }
            _ => (
                "",
                Err(Problem::new("a palette has just one of `stops`, `colors` and `from_image`")),
            ),
        };
        palette.map_err(|problem| problem.within(key))
    }
}

impl From<Palette> for PaletteDef {
    fn from(palette: Palette) -> Self {
        Self { stops: Some(palette.stops().to_vec()), ..Self::default() }
    }
}

/// Either way to write one.
struct Written(PaletteDef);

impl From<Written> for PaletteDef {
    fn from(written: Written) -> Self {
        written.0
    }
}

impl<'de> Deserialize<'de> for Written {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(KeysOrStops).map(Self)
    }
}

/// The keys again, since deriving their reader on `PaletteDef` would make that public.
#[derive(Deserialize)]
#[serde(remote = "PaletteDef", default = "PaletteDef::default", deny_unknown_fields)]
struct Keys {
    #[serde(deserialize_with = "Setting::read")]
    version: Version,
    stops: Option<Vec<Stop>>,
    colors: Option<Vec<Color>>,
    from_image: Option<String>,
    #[serde(deserialize_with = "Setting::read")]
    count: Option<u32>,
}

struct KeysOrStops;

impl<'de> Visitor<'de> for KeysOrStops {
    type Value = PaletteDef;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of stops or {colors: [...]}; a saved palette goes under `palette_ref`")
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<PaletteDef, A::Error> {
        Keys::deserialize(MapAccessDeserializer::new(keys))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, stops: A) -> Result<PaletteDef, A::Error> {
        let stops = Some(Vec::deserialize(SeqAccessDeserializer::new(stops))?);
        Ok(PaletteDef { stops, ..PaletteDef::default() })
    }
}
