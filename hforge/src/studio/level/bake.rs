//! The Bake button, which runs `hforge bake` on the saved file.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use hf_bake::{Bake, Observer, Options, Source, Stage};
use hf_io::Folder;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::studio::Studio;
use crate::studio::folder::FilePath;
use crate::studio::reply::{Reply, plain};

#[derive(Default)]
pub struct Baking {
    turn: Mutex<()>,
    done: Done,
}

/// How much of the whole bake is done, as the bits of an `f32` from 0 to 1.
#[derive(Default)]
struct Done(AtomicU32);

impl Observer for Done {
    fn progress(&self, stage: Stage, done: f32) -> ControlFlow<()> {
        let overall = match stage {
            Stage::Meshing => 0.4 + 0.3 * done,
            Stage::Regions => 0.4 + 0.6 * done,
            _ => 0.4 * done,
        };
        self.0.store(overall.to_bits(), Ordering::Relaxed);
        ControlFlow::Continue(())
    }
}

#[derive(Deserialize)]
pub struct Order {
    path: FilePath,
    /// The flags of `hforge bake`, as keys.
    options: Value,
}

/// Writes to `baked/NAME` beside the level. Once that is done, it gives the `summary`, the `warnings`, and the
/// name and the bytes of each of the `files`.
pub fn start(studio: &Studio, Order { path, options }: Order) -> Reply {
    let file = path.of_kind(&[".level.yaml", ".level.json"])?.as_ref();
    let output = path.folder().join("baked").join(path.stem());
    studio.access.check(&output)?;
    let options = Options::from_json(options.to_string().as_bytes())?;
    let Baking { turn, done } = &studio.baking;
    let _turn = turn.lock();
    let options = crate::bake::cache_folder().into_iter().fold(options, Options::with_cache);
    let mut folder = Folder::beside(&path, &studio.access);
    let summary = Source::read(file, &mut folder).and_then(|source| {
        Bake::new(&source, &options).with_observer(done).to_folder(&mut folder, &output)
    });
    done.0.store(0, Ordering::Relaxed);
    let summary = summary?;
    let (warnings, files) = (summary.warnings(), listing(&output));
    plain(json!({"summary": summary.to_string(), "warnings": warnings, "files": files}))
}

/// A folder, such as that of a world's regions, has no size.
fn listing(folder: &Path) -> BTreeMap<String, Option<u64>> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let named = entries.map(|entry| {
        let bytes = entry.metadata().ok().filter(Metadata::is_file).map(|about| about.len());
        (entry.file_name().to_string_lossy().into_owned(), bytes)
    });
    named.filter(|(name, _)| !name.starts_with('.')).collect()
}

pub fn progress(studio: &Studio, _: IgnoredAny) -> Reply {
    plain(json!({"done": f32::from_bits(studio.baking.done.0.load(Ordering::Relaxed))}))
}
