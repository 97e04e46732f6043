//! A level's one live scene, and what each window has been sent of it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use hf_bake::session::{Contents, Packet, Patcher, TerrainAs};
use hf_grid::{HeightSource, Heightfield};
use hf_io::{Access, Folder};
use hf_level::{Document, LiveScene, Problem, Scene, Terrain};
use serde_json::{Value, json};

use super::rings::{MAX_MESHED_SAMPLES, Rings};
use super::streaming::Window;
use super::walking::Surroundings;
use crate::studio::reply::{Buffers, Failure};

/// A window that has crashed never says that it has left. One that is dropped but is still there is
/// sent everything again.
const MAX_VIEWS: usize = 8;
/// Other requests get their turn after this much work on a long step.
const SLICE: Duration = Duration::from_millis(250);

/// How far one call catches up.
#[derive(Clone, Copy)]
pub enum Pace {
    /// As far as a draft, so that each move of a drag shows whole.
    Drag,
    /// Towards the exact scene, for one [`SLICE`].
    Sliced,
}

pub struct View {
    name: String,
    patcher: Patcher,
    pub rings: Rings,
    /// The ground as it was when this window's drag began.
    held_ground: Option<Heightfield>,
}

impl View {
    fn new(name: &str) -> Self {
        let mut contents = Contents::default();
        (contents.terrain, contents.markers) = (TerrainAs::Images, true);
        (contents.tangents, contents.colliders) = (false, false);
        let patcher = Patcher::new(contents);
        Self { name: name.to_owned(), patcher, rings: Rings::default(), held_ground: None }
    }
}

pub struct Stage {
    pub live: LiveScene,
    /// The part of a large world that the scene holds.
    pub window: Option<Window>,
    /// What a walker last collided with. It is dropped when the scene changes.
    pub surroundings: Option<Surroundings>,
    /// The one that asked last comes last.
    views: Vec<View>,
    base: PathBuf,
    pub files: Folder,
    is_behind: bool,
    files_read_since: SystemTime,
}

impl Stage {
    /// The level's own paths start from `base`.
    pub fn new(base: &Path, access: &Access) -> Self {
        let mut live = LiveScene::unshaded();
        live.set_most_meshed_samples(MAX_MESHED_SAMPLES);
        Self {
            live,
            window: None,
            surroundings: None,
            views: Vec::new(),
            base: base.to_owned(),
            files: Folder::new_with(base, access),
            is_behind: false,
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

    /// Works on a document's scene, and notes for each view what it will have to be sent.
    pub fn follow(&mut self, document: &Document, pace: Pace) -> Result<(), Problem> {
        let Self { live, files, .. } = self;
        self.window = Window::of(document.level(), self.window, files)?;
        Window::limit(self.window, live)?;
        let deadline = Instant::now() + SLICE;
        let update = match pace {
            Pace::Drag => live.update_draft(document, files),
            Pace::Sliced => live.update_while(document, files, || Instant::now() < deadline),
        }?;
        (self.is_behind, self.surroundings) = (!update.is_done, None);
        self.views.iter_mut().for_each(|view| view.patcher.note(&update));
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

    /// What a window has to upload: the `packet` of a patch, and with a new layout its `ringMeshes`.
    pub fn patch(&mut self, name: &str, buffers: &mut Buffers) -> Result<Value, Failure> {
        let known = self.views.iter().position(|view| view.name == name);
        let mut view = known.map_or_else(|| View::new(name), |at| self.views.remove(at));
        let (patch, terrain) =
            (view.patcher.patch(&self.live)?, self.live.scene().terrain.as_ref());
        let has_layout = patch.ground.as_ref().is_some_and(|ground| ground.layout.is_some());
        if has_layout || patch.ground.is_none() {
            view.rings = Rings::new(terrain)?;
        }
        let patch = json!({
            "packet": buffers.add(&Packet::of_patch(&patch)),
            "ringMeshes": has_layout.then(|| view.rings.meshes(buffers)),
            "extent": terrain.map(extent),
            "hasMore": view.patcher.has_more(),
            "isBehind": self.is_behind,
        });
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

/// The least and the greatest corner of a whole terrain, in view or not.
pub fn extent(Terrain { heights, .. }: &Terrain) -> [[f64; 2]; 2] {
    [heights.bounds().min(), heights.bounds().max()].map(|corner| heights.grid().position(corner))
}
