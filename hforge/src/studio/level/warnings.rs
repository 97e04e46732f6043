//! A level's warnings. Only a whole build finds them, so that runs beside the editing, and gives way
//! to the next change.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use hf_io::{Access, Folder};
use hf_level::{Document, Level, LiveScene, Problem};
use serde_json::json;

use super::OpenLevel;
use super::streaming::Window;
use crate::studio::Studio;
use crate::studio::files::lock;
use crate::studio::folder::About;
use crate::studio::reply::{Reply, plain};

#[derive(Clone)]
pub struct Checker {
    /// Counts the level's changes.
    changes: Arc<AtomicU64>,
    work: Arc<Mutex<Work>>,
}

struct Work {
    files: Folder,
    /// For a large world, of which only the part in view is checked.
    live: LiveScene,
    /// The latest warnings, with the count of changes that they are for.
    found: Option<(u64, Vec<Problem>)>,
}

impl Checker {
    pub fn new(base: &Path, access: &Access) -> Self {
        let work = Work {
            files: Folder::new_with(base, access),
            live: LiveScene::unshaded(),
            found: None,
        };
        Self { changes: Arc::default(), work: Arc::new(Mutex::new(work)) }
    }

    /// Stops a build that is under way, since its level is out of date.
    pub fn interrupt(&self) {
        self.changes.fetch_add(1, Ordering::Relaxed);
    }

    /// `None` if the level has changed since the count `seen`, or cannot be built.
    fn warnings(&self, level: Level, window: Option<Window>, seen: u64) -> Option<Vec<Problem>> {
        let is_current = || self.changes.load(Ordering::Relaxed) == seen;
        let mut work = lock(&self.work);
        if work.found.as_ref().is_none_or(|(count, _)| *count != seen) {
            work.found = Some((seen, work.check(level, window, is_current)?));
        }
        work.found.clone().filter(|_| is_current()).map(|(_, warnings)| warnings)
    }
}

impl Work {
    fn check(
        &mut self,
        level: Level,
        window: Option<Window>,
        is_current: impl Fn() -> bool + Sync,
    ) -> Option<Vec<Problem>> {
        let Self { files, live, .. } = self;
        if window.is_none() {
            let watch =
                |_| if is_current() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
            return Some(level.build_watched(files, watch).ok()?.warnings);
        }
        let document = Document::with_limits(level, files.access().limits()).ok()?;
        Window::limit(window, live).ok()?;
        live.set_most_meshed_samples(0);
        live.update_while(&document, files, is_current).ok().filter(|update| update.is_done)?;
        Some(live.report(&document, files).ok()?.warnings.clone())
    }
}

/// Gives the `warnings`, or `null` if the level has changed meanwhile.
pub fn find(studio: &Studio, About { path }: About) -> Reply {
    let (level, window, checker, seen) =
        studio.files.with_content(&path, |open: &mut OpenLevel| {
            let seen = open.checker.changes.load(Ordering::Relaxed);
            Ok((open.document.level().clone(), open.stage().window, open.checker.clone(), seen))
        })?;
    let described = |Problem { file, place, message, .. }| json!({"file": file, "place": place, "message": message});
    let warnings = checker.warnings(level, window, seen);
    plain(
        json!({"warnings": warnings.map(|all| all.into_iter().map(described).collect::<Vec<_>>())}),
    )
}
