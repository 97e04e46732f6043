#![doc = include_str!("../README.md")]

mod asset;
mod images;
mod live;
mod spawning;
mod terrain;

pub use asset::LevelAsset;
pub use hf_bake::session::{Session, Shape, ShapeKind, Step};
pub use live::{Level, LevelFailed, LevelUpdated, LiveLevel, Viewer};
pub use spawning::{Colliders, LevelItem, ModelCopy, Volume};
pub use terrain::TerrainMaterial;

use bevy::prelude::*;

/// Loads `.level.yaml` and `.level.json` files, and shows each entity's [`Level`] as its children.
pub struct HeightforgePlugin;

impl Plugin for HeightforgePlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<LevelAsset>()
            .init_asset_loader::<asset::LevelLoader>()
            .add_message::<LevelUpdated>()
            .add_message::<LevelFailed>()
            .add_plugins(terrain::plugin)
            .add_systems(Update, (live::open_levels, live::follow_viewer, live::work).chain());
    }
}
