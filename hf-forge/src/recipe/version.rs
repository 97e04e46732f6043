use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::settings::Setting;

const LATEST: u32 = 1;

/// The version of a recipe's or a palette's format. Only versions that can be read exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(inline, extend("minimum" = 1, "maximum" = LATEST)))]
pub struct Version(u32);

impl Default for Version {
    fn default() -> Self {
        Self(1)
    }
}

impl Setting for Version {}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match u32::read(from)? {
            0 => Err(Error::custom("versions start at 1")),
            known @ ..=LATEST => Ok(Self(known)),
            newer => Err(Error::custom(format!(
                "version {newer} is newer than this program, which reads up to version {LATEST}"
            ))),
        }
    }
}
