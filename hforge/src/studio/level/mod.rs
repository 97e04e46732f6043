//! Levels: their live scenes, and what each window's view asks of those.

pub mod bake;
mod edit;
pub mod library;
mod open_level;
pub mod overlays;
mod past;
pub mod picking;
mod placed;
pub mod pointer;
mod rings;
mod stage;
mod streaming;
pub mod walking;
pub mod warnings;

pub use open_level::OpenLevel;

use hf_synth::shaders;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::Studio;
use super::files::Step;
use super::folder::FilePath;
use super::reply::{Reply, plain};
use stage::Stage;

/// A request from one window's view of a level.
#[derive(Deserialize)]
pub struct Viewed<T> {
    path: FilePath,
    view: String,
    request: T,
}

impl<T> Viewed<T> {
    fn answer(self, studio: &Studio, work: impl FnOnce(&mut Stage, &str, T) -> Reply) -> Reply {
        let Self { path, view, request } = self;
        studio
            .files
            .with_content(&path, |level: &mut OpenLevel| work(level.stage(), &view, request))
    }
}

/// The schema that the panels are made from, and the shaders that the view draws with.
pub fn resources(_: &Studio, _: IgnoredAny) -> Reply {
    let shaders = json!({
        "map": shaders::MAP.glsl,
        "clipmap": shaders::CLIPMAP.glsl,
        "terrain": shaders::TERRAIN.glsl,
        "grid": shaders::GRID.glsl,
    });
    let schema: Value = serde_json::from_str(&hf_level::Level::schema())?;
    let presets = hf_forge::recipe::Preset::ALL;
    plain(json!({"schema": schema, "shaders": shaders, "presets": presets}))
}

/// A window has stopped showing the level.
pub fn leave(studio: &Studio, call: Viewed<IgnoredAny>) -> Reply {
    studio.files.with_content(&call.path, |level: &mut OpenLevel| {
        level.leave(&call.view);
        plain(json!({}))
    })
}

/// Works a little further on a scene that is behind its level.
pub fn settle(studio: &Studio, call: Viewed<IgnoredAny>) -> Reply {
    studio.files.with_content(&call.path, |level: &mut OpenLevel| {
        level.settle(&call.view);
        plain(json!({}))
    })
}

/// Shows one window the level as it was before the item at a path, or with none as it is.
pub fn rewind(studio: &Studio, call: Viewed<Option<Vec<Step>>>) -> Reply {
    studio.files.with_content(&call.path, |level: &mut OpenLevel| {
        level.rewind(&call.view, call.request.as_deref())?;
        plain(json!({}))
    })
}

/// Where the clipmap's `rings` lie for a viewer at `[x, z]`, and whether a large world `isBehind` that viewer.
pub fn rings(studio: &Studio, call: Viewed<[f32; 2]>) -> Reply {
    call.answer(studio, |stage, view, viewer| {
        let has_moved = stage.window.as_mut().is_some_and(|window| window.follow(viewer));
        let rings = stage.view(view).map(|view| view.rings.round(viewer)).transpose()?;
        plain(json!({"rings": rings.unwrap_or_default(), "isBehind": has_moved}))
    })
}
