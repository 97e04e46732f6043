//! `hforge bake`.

mod options;

pub use options::{Options, Target, height_range};

use std::io::Write;
use std::path::PathBuf;

use hf_bake::Bake;
use hf_io::{Access, Error, Folder};

use crate::input::{bad_usage, extension};
use crate::progress::Terminal;
use crate::watch;

pub fn run(options: &Options, access: &Access) -> Result<String, Error> {
    let is_file =
        |path: &&PathBuf| ["glb", "gltf", "obj"].contains(&&*extension(path)) && !path.is_dir();
    if options.output.as_ref().filter(is_file).is_some() {
        bad_usage("-o names a folder, in which level.glb and the other files are written");
    }
    let settings = options.settings();
    if !options.watch {
        return bake(options, &settings, &mut options.input.folder(access));
    }
    options.input.kind(access)?;
    watch::repeat(|| {
        let mut folder = options.input.folder(access);
        match bake(options, &settings, &mut folder) {
            // Nobody may be reading.
            Ok(summary) => _ = writeln!(std::io::stdout(), "{summary}. Waiting for a save."),
            Err(error) => eprintln!("error: {error}\nThe output is as it was. Waiting for a save."),
        }
        folder.files().clone()
    })
}

fn bake(
    options: &Options,
    settings: &hf_bake::Options,
    folder: &mut Folder,
) -> Result<String, Error> {
    let (source, terminal) = (options.input.source(folder)?, Terminal::new());
    let bake = Bake::new(&source, settings).with_observer(&terminal);
    match options.output.as_ref().filter(|_| !options.regions.list_regions) {
        Some(output) => Ok(bake.to_folder(folder, output)?.to_string()),
        None => Ok(Vec::from_iter(bake.regions(folder)?.iter().map(|[x, z]| format!("{x},{z}")))
            .join("\n")),
    }
}

/// Where results are kept between bakes: in `HFORGE_CACHE`, or nowhere if that is empty, or else in the
/// user's folder for caches.
pub fn cache_folder() -> Option<PathBuf> {
    match std::env::var_os("HFORGE_CACHE") {
        Some(folder) => {
            Some(folder.into()).filter(|folder: &PathBuf| !folder.as_os_str().is_empty())
        }
        None => dirs::cache_dir().map(|caches| caches.join("hforge")),
    }
}
