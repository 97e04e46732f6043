//! `stamp.json`, which says what a region's files were made from. It is written after them, so a
//! region whose bake was interrupted has none.

use std::collections::BTreeMap;
use std::path::Path;

use hf_io::save::Output;
use hf_io::{Access, Error};
use hf_level::Observations;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const NAME: &str = "stamp.json";
/// Its kind, among the region's outputs.
pub const KIND: &str = "stamp";

#[derive(Deserialize, Serialize)]
pub struct Stamp {
    /// A hash of what the region's scene depends on.
    pub scene: String,
    /// A hash of the code, the options and the range of heights.
    pub form: String,
    /// The size of each file.
    pub files: BTreeMap<String, u64>,
    /// The names of `--select` that match nothing here.
    pub idle: Vec<String>,
    pub warnings: Vec<String>,
    /// Its share of what the level's own warnings and earthworks are worked out from.
    pub observations: Observations,
    pub report: Value,
}

impl Stamp {
    /// `None` too if it is damaged, since the region is then baked again.
    pub fn read(folder: &Path, access: &Access) -> Option<Self> {
        serde_json::from_slice(&access.read(folder.join(NAME)).ok()?).ok()
    }

    pub fn has_its_files(&self, folder: &Path) -> bool {
        self.files
            .iter()
            .all(|(name, &size)| folder.join(name).metadata().is_ok_and(|file| file.len() == size))
    }

    pub fn to_output(&self) -> Result<Output, Error> {
        let bytes = serde_json::to_vec_pretty(self).map_err(Error::new)?;
        Ok(Output { kind: KIND.into(), name: NAME.into(), bytes })
    }
}
