//! A level's warnings. Only a whole build finds them, so that runs beside the editing, and gives way
//! to the next change.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use hf_io::{Access, Folder};
use hf_level::{Level, Problem};
use serde_json::json;

use super::OpenLevel;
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
    /// The latest warnings, with the count of changes that they are for.
    found: Option<(u64, Vec<Problem>)>,
}

impl Checker {
    pub fn new(base: &Path, access: &Access) -> Self {
        let work = Work { files: Folder::new_with(base, access), found: None };
        Self { changes: Arc::default(), work: Arc::new(Mutex::new(work)) }
    }

    /// Stops a build that is under way, since its level is out of date.
    pub fn interrupt(&self) {
        self.changes.fetch_add(1, Ordering::Relaxed);
    }

    /// `None` if the level has changed since the count `seen`, or cannot be built.
    fn warnings(&self, level: &Level, seen: u64) -> Option<Vec<Problem>> {
        let is_current = || self.changes.load(Ordering::Relaxed) == seen;
        let mut work = lock(&self.work);
        if work.found.as_ref().is_none_or(|(count, _)| *count != seen) {
            let watch =
                |_| if is_current() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
            let scene = level.build_watched(&mut work.files, watch).ok()?;
            work.found = Some((seen, scene.warnings));
        }
        work.found.clone().filter(|_| is_current()).map(|(_, warnings)| warnings)
    }
}

/// Gives the `warnings`, or `null` if the level has changed meanwhile.
pub fn find(studio: &Studio, About { path }: About) -> Reply {
    let (level, checker, seen) = studio.files.with_content(&path, |open: &mut OpenLevel| {
        let seen = open.checker.changes.load(Ordering::Relaxed);
        Ok((open.document.level().clone(), open.checker.clone(), seen))
    })?;
    let described = |Problem { file, place, message, .. }| json!({"file": file, "place": place, "message": message});
    let warnings = checker.warnings(&level, seen);
    plain(
        json!({"warnings": warnings.map(|all| all.into_iter().map(described).collect::<Vec<_>>())}),
    )
}
