//! The Bake button, which runs `hforge bake` on the saved file.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use hf_bake::{Bake, Observer, Options, Source, Stage};
use hf_io::Folder;
use serde::de::IgnoredAny;
use serde_json::json;

use crate::studio::Studio;
use crate::studio::folder::About;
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

/// Writes to `baked/NAME` beside the level, and answers once that is done.
pub fn start(studio: &Studio, About { path }: About) -> Reply {
    let file = path.of_kind(&[".level.yaml", ".level.json"])?.as_ref();
    let output = path.folder().join("baked").join(path.stem());
    studio.access.check(&output)?;
    let Baking { turn, done } = &studio.baking;
    let _turn = turn.lock();
    let options =
        crate::bake::cache_folder().into_iter().fold(Options::default(), Options::with_cache);
    let mut folder = Folder::beside(&path, &studio.access);
    let summary = Source::read(file, &mut folder).and_then(|source| {
        Bake::new(&source, &options).with_observer(done).to_folder(&mut folder, &output)
    });
    done.0.store(0, Ordering::Relaxed);
    plain(json!({"summary": summary?.to_string()}))
}

pub fn progress(studio: &Studio, _: IgnoredAny) -> Reply {
    plain(json!({"done": f32::from_bits(studio.baking.done.0.load(Ordering::Relaxed))}))
}
