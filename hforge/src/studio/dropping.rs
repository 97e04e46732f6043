//! Files that are dropped on the page, which are copied into the folder.

use axum::http::StatusCode;
use hf_io::Access;
use serde::Deserialize;
use serde_json::json;

use super::Studio;
use super::folder::{FilePath, is_listed};
use super::names::check_characters;
use super::reply::{Failure, Reply, plain};

pub const MAX_FILE_MIB: usize = 512;
/// Files that others name or have beside them, and that the studio does not list.
const COMPANIONS: [&str; 9] = ["bin", "webp", "prj", "tfw", "pgw", "xml", "tsx", "tsj", "ldtkl"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Dropped {
    /// The level that it goes beside.
    path: FilePath,
    name: String,
    /// Files that are dropped together may name each other, and then have to keep their names.
    may_rename: bool,
}

/// Takes the file's bytes, its JSON, and the JSON's length in four bytes. Gives the `name` that it has got.
/// A heightmap that is in metres also gives its `extremes`. It never replaces a file.
pub fn receive(studio: &Studio, body: &[u8]) -> Reply {
    let parts = body.split_last_chunk().and_then(|(rest, length)| {
        rest.split_at_checked(rest.len().checked_sub(u32::from_le_bytes(*length) as usize)?)
    });
    let (bytes, json) = parts.ok_or_else(|| Failure::bad_input("the request is cut short"))?;
    let Dropped { path, name, may_rename } = serde_json::from_slice(json)?;
    check_characters(&name)?;
    let ending = name.rsplit_once('.').map(|(_, ending)| ending.to_lowercase()).unwrap_or_default();
    let is_usable = is_listed(&name) || COMPANIONS.contains(&ending.as_str());
    let Some((stem, endings)) = name
        .split_once('.')
        .filter(|(stem, _)| is_usable && !stem.is_empty() && !name.contains('/'))
    else {
        return Err(Failure::bad_input(format!(
            "{name}: a level has no use for this kind of file"
        )));
    };

    let others =
        (2..).map(|number| format!("{stem}_{number}.{endings}")).take_while(|_| may_rename);
    for name in std::iter::once(name.clone()).chain(others) {
        let target = FilePath::try_from(path.beside(&name)).map_err(Failure::bad_input)?;
        match target.find(&studio.access)? {
            Some((old, _)) if old != bytes => continue,
            Some(_) => {}
            None => _ = target.write(&studio.access, None, |_| Ok(bytes.to_vec()))?,
        }
        return plain(
            json!({"name": name, "extremes": extremes_in_metres(&target, &studio.access)}),
        );
    }
    Err(Failure::new(
        StatusCode::CONFLICT,
        format!("{name}: the level's folder has another file of this name"),
    ))
}

fn extremes_in_metres(file: &FilePath, access: &Access) -> Option<[f32; 2]> {
    let image = hf_io::heightmap::read_with(file.as_ref(), &Default::default(), access).ok()?;
    image.full_scale().is_none().then(|| image.extremes())
}
