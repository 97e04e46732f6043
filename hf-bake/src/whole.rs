//! Bakes a level that is small enough to build at once.

use std::path::Path;
use std::sync::Arc;

use hf_io::save::OutputFolder;
use hf_io::{Error, Folder};
use hf_level::{Memo, Resolver, Scene};
use serde::{Deserialize, Serialize};

use crate::bake::Run;
use crate::key::Key;
use crate::observer::{Observer, Stage};
use crate::outputs::{self, Baked, Context};
use crate::shelf::Shelf;
use crate::summary::{Summary, height_range, scatter_advice, totals};
use crate::{engines, leftovers};

const PREVIEW_WIDTH: u32 = 1600;

/// What the cache keeps of a bake, so that the same one need not be done again.
#[derive(Deserialize, Serialize)]
struct Done {
    /// Of the output folder afterwards.
    fingerprint: Option<String>,
    files: usize,
    details: String,
    warnings: Vec<String>,
}

pub fn encode(run: &Run, files: &mut Folder) -> Result<Baked, Error> {
    let (mut scene, shelf) = (run.source.build(files, run)?, open_shelf(run).map(Arc::new));
    scene.memo = shelf.clone().map(|shelf| Memo::new(shelf)).unwrap_or_default();
    let baked = encode_scene(run, scene).map_err(|error| error.in_file(run.source.path()))?;
    shelf.inspect(|shelf| shelf.tidy());
    baked.warnings.iter().for_each(|warning| run.warning(&run.blame(warning)));
    if baked.files.is_empty() {
        return Err(run.blame("it has nothing of the kinds that were asked for"));
    }
    Ok(baked)
}

/// That of this level. A world has none, since it bakes again only the regions that have changed.
fn open_shelf(run: &Run) -> Option<Shelf> {
    let key = Key::new("shelf").with(std::path::absolute(run.source.path()).ok());
    Shelf::open(run.cache.as_ref()?.file(key.value())?)
}

fn encode_scene(run: &Run, mut scene: Scene) -> Result<Baked, Error> {
    let form = &run.options.form;
    let nodes = outputs::mesh(&mut scene, form, |done| run.progress(Stage::Meshing, done))?;
    form.check_selection(&scene, &nodes)?;
    let warnings = run.warnings().len();
    let context =
        Context { range: None, region_size: None, preview_width: PREVIEW_WIDTH, warnings };
    outputs::encode(run, &scene, &nodes, context)
}

pub fn bake(run: &Run, files: &mut Folder, output: &Path) -> Result<Summary, Error> {
    let form = &run.options.form;
    let settings = format!("{form:?} {:?}", files.limits());
    let key = run
        .source
        .keyed(Key::new("bake").with((settings, std::path::absolute(output).ok())))
        .value();
    let summary = |written, done: Done| Summary {
        folder: output.to_owned(),
        written,
        unchanged: done.files - written,
        details: done.details,
        ..Summary::default()
    };
    let fingerprint =
        |folder: &OutputFolder| folder.fingerprint().map(|hash| format!("{hash:032x}"));

    let known = run.cache.as_ref().and_then(|cache| cache.get_made_from(key, files.files_mut()));
    let known = known.and_then(|bytes| serde_json::from_slice::<Done>(&bytes).ok());
    if let Some(done) =
        known.filter(|done| done.fingerprint.is_some() && OutputFolder::exists(output))
    {
        let root = run.open(output, files.files())?;
        if fingerprint(&root) == done.fingerprint {
            done.warnings.iter().for_each(|warning| run.warning(&Error::new(warning.as_str())));
            leftovers::clear_regions(run, output, files.files(), |_| true)?;
            return Ok(summary(0, done));
        }
    }

    let Baked { files: outputs, report, .. } = encode(run, files)?;
    let (warnings, mut root) = (run.warnings(), run.open(output, files.files())?);
    let written = run.tell(root.replace(&outputs, |kind| form.replaces(kind))?);
    leftovers::clear_regions(run, output, files.files(), |_| true)?;
    let details = totals(std::slice::from_ref(&report), form)
        + &height_range(&report, form)
        + &engines::lines(&report["terrain"]["import"])
        + scatter_advice(&outputs);
    let fingerprint = run.cache.as_ref().and_then(|_| fingerprint(&root));
    let done = Done { fingerprint, files: outputs.len(), details, warnings };
    if let Some(cache) = &run.cache {
        cache.put_made_from(key, files.files(), &serde_json::to_vec(&done).map_err(Error::new)?);
    }
    Ok(summary(written, done))
}
