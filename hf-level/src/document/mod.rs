//! The level file as data. Each field is a key of the file, and `None` stands for its default.
//!
//! Each type has a `new` that takes its required keys, and a setter under the name of each key. Angles
//! are degrees. A type's name ends in `Def` where the thing that it makes has the bare name.
//! Values are checked when the level is built, so that an error can name its place.
//!
//! ```
//! use hf_level::document::*;
//!
//! let hill = Circle::new(30.0).id("hill").at([40.0, 10.0]).height(18.0).skirt(25.0);
//! let ridge = Lift::new(0.5).path([[0.0, 60.0], [30.0, 65.0]]).brush(BrushDef::new().radius(8.0));
//! let level = Level::new()
//!     .terrain(TerrainDef::new().edits([TerrainEdit::Circle(hill), TerrainEdit::Raise(ridge)]))
//!     .floors([FloorDef::new().id("yard").edits([FloorEdit::Rect(CellSpan::new([0, 0], [11, 7]))])])
//!     .objects([ObjectDef::new([40.0, 10.0]).id("spawn").props([("team", "red")])])
//!     .scatter([ScatterDef::new("pine").density(0.02)]);
//! assert_eq!(level.build(&mut hf_level::NoFiles)?.objects[0].position, [40.0, 18.0, 10.0]);
//! # Ok::<(), hf_level::Problem>(())
//! ```

#[macro_use]
mod macros;

mod brush;
mod buildings;
mod connectors;
mod elevation;
mod file_names;
mod floors;
mod ids;
mod import;
mod include;
mod item;
mod keys;
mod land;
mod lenient;
mod navigation;
mod objects;
mod property;
mod scatter;
mod shapes;
mod snapshot;
mod solids;
#[macro_use]
mod terrain;

pub use brush::*;
pub use buildings::*;
pub use connectors::*;
pub use elevation::*;
pub(crate) use file_names::{beside, file_stem, is_file_name, is_image, is_reference, short_name};
pub use floors::*;
pub(crate) use ids::{Names, check_ids, fill, is_made, max_depth, visit};
pub use import::*;
pub use include::*;
pub(crate) use item::{Header, Item, Named, Path, added_points, each_list};
pub use keys::Key;
pub(crate) use keys::Seal;
pub use land::*;
pub use navigation::*;
pub use objects::*;
pub use property::Property;
pub use scatter::*;
pub use shapes::*;
pub use snapshot::*;
pub use solids::*;
pub use terrain::*;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use lenient::{blank, present};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[cfg(feature = "schema")]
impl Level {
    /// The JSON Schema of a level file, which gives editors completion.
    pub fn schema() -> String {
        format!("{:#}", schemars::schema_for!(Level).to_value())
    }
}

/// Checked while reading, so that a newer file is refused as such and not for its new keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(description = "The format's version.", extend("const" = 1)))]
#[serde(try_from = "f64", into = "u32")]
#[non_exhaustive]
pub enum Version {
    /// `version: 1`.
    V1,
}

impl From<Version> for u32 {
    fn from(Version::V1: Version) -> Self {
        1
    }
}

impl TryFrom<f64> for Version {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        match number {
            1.0 => Ok(Self::V1),
            2.0.. => Err(format!(
                "version {number} is from a newer Heightforge; this one reads version 1"
            )),
            _ => Err(format!("the version must be 1, got {number}")),
        }
    }
}

section! {
    /// A whole level. [`Level::build`] evaluates it.
    Level {
        /// The format's version.
        version: Option<Version>,
        /// The level's own materials, by name. One with a preset's name replaces the preset.
        #[serde(deserialize_with = "blank")]
        materials: BTreeMap<String, MaterialDef>,
        /// The ground.
        terrain: Option<TerrainDef>,
        /// The painted layers.
        #[serde(deserialize_with = "blank")]
        floors: Vec<FloorDef>,
        /// Ramps and stairs placed by hand.
        #[serde(deserialize_with = "blank")]
        connectors: Vec<ConnectorDef>,
        /// Finds connectors between each two layers that have none by hand.
        #[serde(deserialize_with = "present")]
        auto_connectors: Option<AutoConnectors>,
        /// Houses, assembled from the pieces of a style.
        #[serde(deserialize_with = "blank")]
        buildings: Vec<BuildingDef>,
        /// Forms that are added and carved, in order.
        #[serde(deserialize_with = "blank")]
        solids: Vec<SolidDef>,
        /// Single models and markers.
        #[serde(deserialize_with = "blank")]
        objects: Vec<ObjectDef>,
        /// Models strewn over the terrain or the floors.
        #[serde(deserialize_with = "blank")]
        scatter: Vec<ScatterDef>,
        /// Who walks the level, and where they start.
        #[serde(deserialize_with = "present")]
        navigation: Option<NavigationDef>,
        /// Other level files. Each adds to the lists above, after their own items.
        #[serde(deserialize_with = "blank")]
        include: Vec<IncludeDef>,
    }
}

section! {
    /// A material of the level's own.
    MaterialDef {
        /// Its sRGB colour, as `rrggbb`. It multiplies a texture.
        color: Option<String>,
        /// A preset, a `.forge.yaml` recipe, a PNG or a JPEG.
        texture: Option<String>,
        /// The metres that one tile of the texture covers. The default is 3.
        size: Option<f32>,
        /// An image of its normals, in tangent space.
        normal_map: Option<String>,
        /// Says that the green of `normal_map` points down, as in DirectX, and not up.
        directx_normals: bool,
        /// An image of its roughness: grey, or packed in green.
        roughness_map: Option<String>,
        /// An image of where it is metal: grey, or packed in blue.
        metallic_map: Option<String>,
        /// An image of its ambient occlusion: grey, or packed in red.
        occlusion_map: Option<String>,
        /// A grey image of its heights, by which a terrain's shader blends it.
        height_map: Option<String>,
        /// From 0 for a mirror to 1. It multiplies a map, and is 0.9 by default without one.
        roughness: Option<f32>,
        /// From 0 to 1 for bare metal. It multiplies a map, and is 0 by default without one.
        metallic: Option<f32>,
    }
}

impl MaterialDef {
    /// Each key that can name a file.
    pub(crate) fn file_names(&mut self) -> impl Iterator<Item = &mut String> {
        let Self {
            texture,
            normal_map,
            roughness_map,
            metallic_map,
            occlusion_map,
            height_map,
            ..
        } = self;
        [texture, normal_map, roughness_map, metallic_map, occlusion_map, height_map]
            .into_iter()
            .flatten()
    }
}
