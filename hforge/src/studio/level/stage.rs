//! A level's one live scene, and what each window has been sent of it.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use hf_grid::Heightfield;
use hf_io::{Access, Folder};
use hf_level::{Document, LiveScene, Problem, Scene};
use serde_json::Value;

use super::ground::{Ground, MAX_MESHED_SAMPLES};
use super::patch::Items;
use crate::studio::reply::{Buffers, Failure};

/// A window that has crashed never says that it has left. One that is dropped but is still there is
/// sent everything again.
const MAX_VIEWS: usize = 8;

pub struct View {
    name: String,
    pub ground: Ground,
    items: Items,
    /// The ground as it was when this window's drag began.
    held_ground: Option<Heightfield>,
}

pub struct Stage {
    pub live: LiveScene,
    /// The one that asked last comes last.
    views: Vec<View>,
    base: PathBuf,
    files: Folder,
    files_read_since: SystemTime,
}

impl Stage {
    /// The level's own paths start from `base`.
    pub fn new(base: &Path, access: &Access) -> Self {
        let mut live = LiveScene::new();
        live.set_most_meshed_samples(MAX_MESHED_SAMPLES);
        Self {
            live,
            views: Vec::new(),
            base: base.to_owned(),
            files: Folder::new_with(base, access),
            files_read_since: SystemTime::now(),
        }
    }

    /// Forgets the files that the level names if any has changed, and says whether it did.
    pub fn refresh_files(&mut self) -> bool {
        let is_stale = |path: &Path| {
            let modified = path.metadata().and_then(|about| about.modified());
            !modified.is_ok_and(|time| time < self.files_read_since)
        };
        let has_changed = self.files.used().any(is_stale);
        if has_changed {
            (self.files, self.files_read_since) =
                (Folder::new_with(&self.base, self.files.access()), SystemTime::now());
            self.live.reload_files();
        }
        has_changed
    }

    /// Catches up with the document, and notes for each view what it will have to be sent.
    pub fn follow(&mut self, document: &Document) -> Result<(), Problem> {
        let update = self.live.update(document, &mut self.files)?;
        for view in &mut self.views {
            view.items.note(&update);
            view.ground.note(&update);
        }
        Ok(())
    }

    pub fn view(&mut self, name: &str) -> Option<&mut View> {
        self.views.iter_mut().find(|view| view.name == name)
    }

    /// With the place where a window keeps the ground during a drag, if it is known.
    pub fn scene_and_held_ground(
        &mut self,
        name: &str,
    ) -> (&Scene, Option<&mut Option<Heightfield>>) {
        let view = self.views.iter_mut().find(|view| view.name == name);
        (self.live.scene(), view.map(|view| &mut view.held_ground))
    }

    /// What a window has to upload. A patch that `isFirst` has everything.
    pub fn patch(&mut self, name: &str, buffers: &mut Buffers) -> Result<Value, Failure> {
        let known = self.views.iter().position(|view| view.name == name);
        let mut view = known.map_or_else(
            || View {
                name: name.to_owned(),
                ground: Ground::default(),
                items: Items::all_of(&self.live),
                held_ground: None,
            },
            |at| self.views.remove(at),
        );
        let ground = view.ground.patch(self.live.scene().terrain.as_ref(), buffers)?;
        let mut patch = view.items.patch(&self.live, buffers);
        (patch["ground"], patch["isFirst"]) = (ground, known.is_none().into());
        self.views.push(view);
        self.views.drain(..self.views.len().saturating_sub(MAX_VIEWS));
        Ok(patch)
    }

    /// Gives whether any view is left.
    pub fn leave(&mut self, name: &str) -> bool {
        self.views.retain(|view| view.name != name);
        !self.views.is_empty()
    }
}
