//! Waits for a save. It looks at the files themselves, which works alike for editors that replace a
//! file, for files and folders that don't exist yet, and on network drives.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const PAUSE: Duration = Duration::from_millis(100);

/// When a file was written and how long it is, if it is there.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}

/// Runs `work` again whenever one of the files that it lists is saved, for ever.
pub fn repeat(mut work: impl FnMut() -> Vec<PathBuf>) -> ! {
    let mut seen = BTreeMap::<PathBuf, Stamp>::new();
    loop {
        let started = SystemTime::now();
        // A save during the work must count, so files keep the stamps that they had before it.
        let before_work = |path: PathBuf| {
            let first_sight =
                || stamp(&path).filter(|&(at, _)| at < started || at > SystemTime::now());
            let stamp = seen.get(&path).copied().unwrap_or_else(first_sight);
            (path, stamp)
        };
        seen = work().into_iter().map(before_work).collect();
        let mut has_changed = false;
        // A save may come in several writes, so wait until they have stopped.
        loop {
            std::thread::sleep(PAUSE);
            let now = seen.keys().map(|path| (path.clone(), stamp(path))).collect();
            match std::mem::replace(&mut seen, now) == seen {
                true if has_changed => break,
                is_same => has_changed |= !is_same,
            }
        }
    }
}
