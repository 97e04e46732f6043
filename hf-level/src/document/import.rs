//! The terrain's edits that bring in other tools' images.

pub use hf_grid::HeightEncoding;
pub use hf_grid::SampleType;

use hf_grid::{RasterDoubt, RasterHints};

use super::PerAxis;
use super::lenient::whole;

edit! {
    /// Replaces the ground with an image's heights. Its first row is at the least z.
    Heightmap required {
        /// The image. With `{x}` and `{y}` in its name, it is a set of tiles.
        file: String,
    } {
        /// The metres of an integer image's 0 and full scale, `[0, 100]` by default. For a float
        /// image, which is otherwise in metres, those of its 0 and 1.
        range: Option<[f32; 2]>,
        /// Where its middle goes. The middle of the bounds by default.
        at: Option<[f32; 2]>,
        /// Its turn about its middle.
        angle: f32,
        /// Whether a grid that its file says is turned from north is first turned back. By default it
        /// is, unless `angle` or `size` is given.
        north_up: Option<bool>,
        /// The metres that it covers along x and z. By default it keeps its true scale, or with none
        /// covers `stretch`.
        size: Option<[f32; 2]>,
        /// The metres that it covers if it has no true scale. The whole bounds by default.
        stretch: Option<[f32; 2]>,
        /// The metres between its pixels, in place of `size`.
        spacing: Option<PerAxis>,
        /// The first column, first row, width and height of the part to use.
        #[serde(deserialize_with = "whole")]
        crop: Option<[u32; 4]>,
        /// Added to every height.
        offset: f32,
        /// How heights between its pixels are worked out. Linear by default.
        resample: Resample,
        /// What becomes of samples with no data. They are filled by default.
        voids: Option<Voids>,
        /// The value that stands for no data, besides any that the file declares.
        nodata: Option<f32>,
        /// How a colour PNG packs metres.
        encoding: Option<HeightEncoding>,
        /// The columns and rows of a RAW file that is not square.
        #[serde(deserialize_with = "whole")]
        pixels: Option<[u32; 2]>,
        /// What each sample of a RAW file is, if its length leaves doubt.
        sample: Option<SampleType>,
        /// Whether a RAW file has its most significant bytes first.
        big_endian: bool,
    }
}

impl Heightmap {
    /// The keys that say how to read the file.
    pub fn hints(&self) -> RasterHints {
        let mut hints = RasterHints::default();
        (hints.encoding, hints.sample) = (self.encoding, self.sample);
        (hints.size, hints.big_endian, hints.nodata) = (self.pixels, self.big_endian, self.nodata);
        hints
    }

    pub(crate) fn is_north_up(&self) -> bool {
        self.north_up.unwrap_or(self.angle == 0.0 && self.size.is_none())
    }

    /// Whether this edit's keys answer a question that its file left open.
    pub fn settles(&self, doubt: RasterDoubt) -> bool {
        match doubt {
            RasterDoubt::TakenAsDegrees | RasterDoubt::TakenAsMetres => {
                self.spacing.is_some() || self.size.is_some()
            }
            RasterDoubt::HeightUnit => self.range.is_some(),
            RasterDoubt::Turned(_) => {
                self.is_north_up() || self.north_up.is_some() || self.angle != 0.0
            }
            _ => false,
        }
    }
}

/// How an image is read between its pixels. Either way, each pixel keeps its own value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Resample {
    /// Along straight lines, which show as facets where pixels are larger than samples.
    #[default]
    Linear,
    /// Along curves, so that slopes change smoothly too.
    Smooth,
}

/// What becomes of a heightmap's samples that have no data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Voids {
    /// The ground round them is carried on.
    Fill,
    /// The quads that touch them are cut out.
    Hole,
}

edit! {
    /// Paints from another tool's weight maps. Where they sum to less than 1, what was there shows.
    MaterialMap required {
        /// The images, which count together.
        maps: Vec<WeightImage>,
    } {
        /// Where their middle goes. The middle of the bounds by default.
        at: Option<[f32; 2]>,
        /// Their turn about their middle.
        angle: f32,
        /// The metres that they cover along x and z. The whole bounds by default.
        size: Option<[f32; 2]>,
        /// How weights between their pixels are worked out. Linear by default.
        resample: Resample,
    }
}

section! {
    /// An image whose channels are the weights of materials.
    WeightImage required {
        /// The image.
        file: String,
        /// The terrain's material for its grey, or for its red, green, blue and alpha. A `null` skips one.
        materials: Vec<Option<String>>,
    }
}
