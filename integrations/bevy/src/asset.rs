//! A level as an asset, whose files come from the same source as itself.

use std::io;
use std::path::Path;

use bevy::asset::io::{AssetReaderError, AssetSourceId, Reader};
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use bevy::tasks::block_on;
use bevy::tasks::futures_lite::StreamExt;
use hf_bake::session::Session;
use hf_io::{Access, FileSource};

/// A level file that has been checked. Bevy loads it again when it, or any file that it names, is saved.
#[derive(Asset, TypePath)]
pub struct LevelAsset {
    pub(crate) path: AssetPath<'static>,
    pub(crate) text: Vec<u8>,
}

#[derive(TypePath)]
pub(crate) struct LevelLoader(AssetServer);

impl FromWorld for LevelLoader {
    fn from_world(world: &mut World) -> Self {
        Self(world.resource::<AssetServer>().clone())
    }
}

impl AssetLoader for LevelLoader {
    type Asset = LevelAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<LevelAsset> {
        let mut level = LevelAsset { path: context.path().clone(), text: Vec::new() };
        reader.read_to_end(&mut level.text).await?;
        // The first piece of an update checks the level, and so finds the files that it names.
        let mut session =
            Session::parse(level.text.clone(), level.path.path(), &level.access(&self.0))?;
        session.set_view([0.0; 2], 0.0)?;
        session.update_while(|| false)?;
        for path in session.inputs() {
            // Reading one here makes Bevy watch it. Some were only looked for, and are not there.
            let Ok(plain) = level.access(&self.0).check(path) else { continue };
            _ = context
                .read_asset_bytes(
                    AssetPath::from(plain).with_source(level.path.source().clone_owned()),
                )
                .await;
        }
        Ok(level)
    }

    fn extensions(&self) -> &[&str] {
        &["level.yaml", "level.json"]
    }
}

impl LevelAsset {
    pub(crate) fn access(&self, server: &AssetServer) -> Access {
        Access::default().with_files(AssetFiles(server.clone(), self.path.source().clone_owned()))
    }
}

struct AssetFiles(AssetServer, AssetSourceId<'static>);

impl FileSource for AssetFiles {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let source = self.0.get_source(&self.1).map_err(io::Error::other)?;
        block_on(async {
            let mut file =
                source.reader().read(Path::new(name)).await.map_err(|error| match error {
                    AssetReaderError::NotFound(_) => io::ErrorKind::NotFound.into(),
                    other => io::Error::other(other),
                })?;
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes).await.map(|_| bytes)
        })
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let paths = block_on(async {
            let entries =
                self.0.get_source(&self.1).ok()?.reader().read_directory(Path::new(folder));
            Some(entries.await.ok()?.collect::<Vec<_>>().await)
        });
        paths
            .iter()
            .flatten()
            .filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()))
            .collect()
    }
}
