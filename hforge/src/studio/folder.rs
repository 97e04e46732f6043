//! The files of the folder that is being edited, which is the working directory.

use std::collections::VecDeque;
use std::fmt;
use std::path::{Component, Path};
use std::sync::Mutex;

use axum::http::StatusCode;
use hf_io::{Access, Error};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;
use twox_hash::XxHash3_128;

use super::Studio;
use super::files::lock;
use super::reply::{Failure, Reply, plain};

const MAX_ENTRIES: usize = 50_000;
const ENDINGS: [&str; 20] = [
    "yaml", "json", "png", "jpg", "jpeg", "gpl", "hex", "glb", "gltf", "exr", "tif", "tiff", "hgt",
    "asc", "r16", "raw", "txt", "tmx", "tmj", "ldtk",
];

/// A path down from the folder, with `/` between its names.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(try_from = "String")]
pub struct FilePath(String);

impl TryFrom<String> for FilePath {
    type Error = String;

    fn try_from(path: String) -> Result<Self, String> {
        let is_name = |step| matches!(step, Component::Normal(_));
        // One file must not have two spellings, or it would have two owners.
        let is_plain = path.split('/').all(|name| !matches!(name, "" | "."));
        if !is_plain || !Path::new(&path).components().all(is_name) {
            return Err(format!("{path:?} is not a path inside the studio's folder"));
        }
        Ok(Self(path))
    }
}

impl AsRef<Path> for FilePath {
    fn as_ref(&self) -> &Path {
        Path::new(&self.0)
    }
}

impl fmt::Display for FilePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FilePath {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The file's name without its two endings, such as `.level.yaml`.
    pub fn stem(&self) -> &str {
        let name = self.0.rsplit('/').next().unwrap_or_default();
        name.rsplitn(3, '.').last().unwrap_or_default()
    }

    pub fn folder(&self) -> &Path {
        self.as_ref().parent().unwrap_or(Path::new(""))
    }

    /// The path of another name in its folder.
    pub fn beside(&self, name: &str) -> String {
        format!("{}{name}", &self.0[..self.0.rfind('/').map_or(0, |slash| slash + 1)])
    }

    /// Fails unless the name ends in one of `endings`, so that a call writes only its own kind of file.
    pub fn of_kind(&self, endings: &[&str]) -> Result<&Self, Failure> {
        let refusal = || format!("{}: the name must end in {}", self.0, endings.join(" or "));
        let fits = endings.iter().any(|ending| self.0.ends_with(ending));
        fits.then_some(self).ok_or_else(|| Failure::bad_input(refusal()))
    }

    /// The file's bytes, and a stamp that differs once they do.
    pub fn read(&self, access: &Access) -> Result<(Vec<u8>, String), Error> {
        let bytes = access.read(self)?;
        let stamp = stamp_of(&bytes);
        Ok((bytes, stamp))
    }

    /// Like [`Self::read`], for a file that may not be there.
    pub fn find(&self, access: &Access) -> Result<Option<(Vec<u8>, String)>, Error> {
        access.check(self)?.exists().then(|| self.read(access)).transpose()
    }

    /// Replaces the file with what `make` makes of its bytes, and gives that with its stamp. Fails
    /// unless it still has the stamp `seen`, or with `None` unless it is new.
    pub fn write(
        &self,
        access: &Access,
        seen: Option<&str>,
        make: impl FnOnce(Option<Vec<u8>>) -> Result<Vec<u8>, Error>,
    ) -> Result<(Vec<u8>, String), Failure> {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _turn = lock(&ONE_AT_A_TIME);
        let (old, stamp) = self.find(access)?.unzip();
        if stamp.is_some() && stamp.as_deref() != seen {
            let what = if seen.is_some() { "has changed on disk" } else { "is there already" };
            return Err(Failure::new(StatusCode::CONFLICT, format!("{} {what}", self.0)));
        }
        let bytes = make(old).map_err(|error| error.in_file(self))?;
        // A link inside the folder stays a link.
        hf_io::save::one_with(access.check(self)?, bytes.clone(), access)?;
        let stamp = stamp_of(&bytes);
        Ok((bytes, stamp))
    }
}

/// It is stored in journals, so it has to be the same from one release to the next.
fn stamp_of(bytes: &[u8]) -> String {
    format!("{:032x}", XxHash3_128::oneshot(bytes))
}

/// Whether the list of files passes over an entry of this name.
pub fn is_skipped(name: &str) -> bool {
    name.starts_with('.') || matches!(name, "baked" | "target" | "node_modules")
}

/// A request that is about one file.
#[derive(Deserialize)]
pub struct About {
    pub path: FilePath,
}

pub fn add_examples(studio: &Studio, _: IgnoredAny) -> Reply {
    plain(json!({"count": crate::starters::copy_to(Path::new("."), &studio.access)?}))
}

/// Lists the nearest files first, so that those are what is left if there are too many.
pub fn list(studio: &Studio, _: IgnoredAny) -> Reply {
    let (mut files, mut folders) = (Vec::new(), VecDeque::from([String::new()]));
    let mut allowance = 0..MAX_ENTRIES;
    while let Some(folder) = folders.pop_front().filter(|_| !allowance.is_empty()) {
        let entries = Path::new(".").join(&folder).read_dir().into_iter().flatten().flatten();
        for (entry, _) in entries.zip(&mut allowance) {
            let Ok(name) = entry.file_name().into_string() else { continue };
            let path = format!("{folder}{name}");
            if is_skipped(&name) {
                continue;
            } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push_back(path + "/");
            } else if is_usable(&path, &studio.access) {
                files.push(path);
            }
        }
    }
    files.sort();
    let root = std::env::current_dir().map_err(Error::new)?;
    plain(json!({"root": root.to_string_lossy(), "files": files}))
}

/// Whether a file of this name is of a kind that the studio offers.
pub fn is_listed(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| ENDINGS.contains(&&*ending.to_lowercase()))
}

fn is_usable(path: &str, access: &Access) -> bool {
    is_listed(path) && access.check(path).is_ok_and(|real| real.is_file())
}
