//! Waits for a save.
//!
//! File events only say when to look. What counts is whether a file differs from what the work read, so
//! no save is missed: not one during the work, nor one that keeps the date and the length, nor one on a
//! network drive that sends no events.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use hf_io::UsedFiles;
use notify::{RecursiveMode, Watcher};

/// Between looks, if no event comes.
const PAUSE: Duration = Duration::from_millis(500);
/// A save may come in several writes, so it counts once there has been none for this long.
const QUIET: Duration = Duration::from_millis(100);
/// More than a tick of any file system's clock. A save after this long gets a new date.
const TICK: Duration = Duration::from_secs(3);

/// Runs `work` again whenever one of the files that it used is saved, for ever.
pub fn repeat(mut work: impl FnMut() -> UsedFiles) -> ! {
    loop {
        let files = work();
        wait_for_change(&files);
        wait_until_quiet(&files);
    }
}

fn wait_for_change(files: &UsedFiles) {
    let (sender, events) = mpsc::channel();
    // Editors replace a file rather than write to it, and it may not be there yet, so its folder is watched.
    let folders: BTreeSet<_> =
        files.paths().filter_map(|path| Some(Path::new(".").join(path.parent()?))).collect();
    // The sender itself stays here, so that waiting goes on even without a watcher.
    let wake = sender.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        // Our own reads are events too.
        if !event.is_ok_and(|event| event.kind.is_access()) {
            _ = wake.send(());
        }
    });
    if let Ok(watcher) = &mut watcher {
        // A folder that cannot be watched is still looked at.
        folders.iter().for_each(|folder| _ = watcher.watch(folder, RecursiveMode::NonRecursive));
    }
    let (start, mut has_settled, mut is_woken) = (Instant::now(), false, true);
    loop {
        let is_settling = !has_settled && start.elapsed() > TICK;
        if files.look_changed() || ((is_woken || is_settling) && files.have_changed()) {
            return;
        }
        has_settled |= is_settling;
        is_woken = events.recv_timeout(PAUSE).is_ok();
        if is_woken {
            std::thread::sleep(QUIET);
            events.try_iter().for_each(drop);
        }
    }
}

fn wait_until_quiet(files: &UsedFiles) {
    let outsides = || {
        let about =
            |path: &Path| path.metadata().ok().map(|file| (file.modified().ok(), file.len()));
        Vec::from_iter(files.paths().map(about))
    };
    let mut before = outsides();
    loop {
        std::thread::sleep(QUIET);
        if std::mem::replace(&mut before, outsides()) == before {
            return;
        }
    }
}
