use std::path::{Path, PathBuf};

use hf_forge::Problem;
use hf_forge::recipe::Version;
use serde::de::DeserializeOwned;

use crate::yaml::{self, Positions};
use crate::{Access, Error};

const MAX_TEXT_BYTES: usize = 1 << 20;

/// The text of a recipe or a palette, which gives a problem its line and column.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub path: PathBuf,
    pub text: Vec<u8>,
    pub access: Access,
}

impl Source {
    pub fn read(path: &Path, access: &Access) -> Result<Self, Error> {
        Ok(Self { path: path.to_owned(), text: access.read(path)?, access: access.clone() })
    }

    pub fn parse<T: DeserializeOwned>(&self, kind: &str) -> Result<T, Error> {
        #[derive(serde::Deserialize)]
        struct Versioned<V> {
            #[serde(rename = "version")]
            _version: V,
        }

        if self.text.len() > MAX_TEXT_BYTES {
            let message =
                format!("{} bytes are past the limit of {MAX_TEXT_BYTES}", self.text.len());
            return Err(Error::new(message).in_file(&self.path));
        }
        // A newer file is refused for its version, and not for a new key that comes before that.
        let of_version = || {
            yaml::parse::<Versioned<f64>>(&self.text, kind).ok()?;
            yaml::parse::<Versioned<Version>>(&self.text, kind).err()
        };
        yaml::parse_with(&self.text, kind, self.access.limits())
            .map_err(|error| of_version().unwrap_or(error).in_file(&self.path))
    }

    pub fn locate(&self, problem: &Problem) -> Error {
        match problem.place.as_str() {
            "" => Error::new(problem.message.as_str()).at_position(1, 1),
            place => {
                Positions::of_with(&self.text, self.access.limits()).error(place, &problem.message)
            }
        }
        .in_file(&self.path)
    }
}
