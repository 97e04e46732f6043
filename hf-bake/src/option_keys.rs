//! A bake's options as text, for programs in other languages.

use hf_grid::{Cell, InvalidValue};
use hf_io::Error;
use serde::Deserialize;

use crate::{Kind, Options, Target};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    #[serde(rename = "for")]
    target: Option<Target>,
    only: Option<Vec<Kind>>,
    select: Option<Vec<String>>,
    scale: Option<f32>,
    max_error: Option<f32>,
    height_range: Option<[f32; 2]>,
    instancing: Option<bool>,
    lods: Option<bool>,
    pieces: Option<bool>,
    channels: Option<bool>,
    preview_width: Option<u32>,
    preview_navmesh: Option<bool>,
    region: Option<Cell>,
    region_size: Option<u32>,
}

impl Options {
    /// Reads JSON whose keys are the flags of `hforge bake`, with `_` for `-`. `lods: false` is `--no-lods`.
    /// Fails at a key that is not one of those, or a value that is out of range.
    ///
    /// ```
    /// let options = hf_bake::Options::from_json(br#"{"for": "godot", "only": ["level"], "max_error": 0.1}"#)?;
    /// assert!(hf_bake::Options::from_json(br#"{"scale": -1}"#).is_err());
    /// # Ok::<(), hf_io::Error>(())
    /// ```
    pub fn from_json(text: &[u8]) -> Result<Self, Error> {
        let options = crate::session::parse_json::<Keys>(text, "the options")?.into_options();
        options.map_err(|error| Error::new(error).within("the options"))
    }
}

impl Keys {
    fn into_options(self) -> Result<Options, InvalidValue> {
        let mut all = Options::default()
            .with_only(self.only.unwrap_or_default())
            .with_selection(self.select.unwrap_or_default());
        all = self.target.into_iter().fold(all, Options::with_target);
        all = self.instancing.into_iter().fold(all, Options::with_instancing);
        all = self.lods.into_iter().fold(all, Options::with_lods);
        all = self.pieces.into_iter().fold(all, Options::with_pieces);
        all = self.channels.into_iter().fold(all, Options::with_channels);
        all = self.preview_navmesh.into_iter().fold(all, Options::with_preview_navmesh);
        all = self.region.into_iter().fold(all, Options::with_region);
        all = self.scale.into_iter().try_fold(all, Options::with_scale)?;
        all = self.max_error.into_iter().try_fold(all, Options::with_max_error)?;
        all = self.height_range.into_iter().try_fold(all, Options::with_height_range)?;
        all = self.preview_width.into_iter().try_fold(all, Options::with_preview_width)?;
        self.region_size.into_iter().try_fold(all, Options::with_region_size)
    }
}
