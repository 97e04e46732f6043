//! What a level can use: pictures of models and materials, and prefabs made from its own items.

use hf_io::Folder;
use hf_level::Level;
use serde::Deserialize;
use serde_json::json;

use super::{OpenLevel, Viewed};
use crate::studio::Studio;
use crate::studio::files::rewritten;
use crate::studio::names::{NewFile, NewKind};
use crate::studio::reply::{Buffers, Failure, Reply, plain};

const THUMBNAIL_WIDTH: u32 = 160;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Model(String),
    Material(String),
}

/// Gives the `png` of a level that has only this in it.
pub fn thumbnail(studio: &Studio, Viewed { path, request, .. }: Viewed<Subject>) -> Reply {
    let mut alone: Level = serde_json::from_value(match &request {
        Subject::Model(name) => json!({"objects": [{"at": [0, 0], "model": name}]}),
        Subject::Material(name) => {
            json!({"terrain": {"bounds": [0, 0, 3, 3], "materials": [name]}})
        }
    })?;
    if let Subject::Material(name) = request {
        let own = studio.files.with_content(&path, |open: &mut OpenLevel| {
            Ok(open.document.level().materials.get(&name).cloned())
        })?;
        alone.materials.extend(own.map(|keys| (name, keys)));
    }
    let scene = alone.build(&mut Folder::beside(&path, &studio.access))?;
    let mut buffers = Buffers::default();
    let png = buffers.add(&hf_bake::preview_png(&scene, &scene.nodes(), THUMBNAIL_WIDTH)?);
    buffers.with(json!({"png": png}))
}

#[derive(Deserialize)]
pub struct Prefab {
    name: String,
    content: Level,
}

/// Writes a new level beside this one, so that the paths in its items still hold, and gives its `path`.
pub fn write_prefab(studio: &Studio, Viewed { path, request, .. }: Viewed<Prefab>) -> Reply {
    let Prefab { name, content } = request;
    if name.contains('/') {
        return Err(Failure::bad_input(
            "A prefab is saved beside its level, so its name has no folder.",
        ));
    }
    let made = NewFile { kind: NewKind::Level, name: path.beside(&name) }.path()?;
    let text = rewritten(&made, &studio.access, None, &content)?;
    // Undo leaves the file, so making the same prefab again finds it there.
    if made.find(&studio.access)?.is_none_or(|(old, _)| old != text) {
        made.write(&studio.access, None, |_| Ok(text))?;
    }
    plain(json!({"path": made}))
}
