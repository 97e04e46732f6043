mod leftovers;
mod options;
mod outputs;
mod regions;
mod selection;
mod stamp;

pub use options::{Options, Target, height_range};

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::Parser;
use hf_io::Error;
use serde_json::Value;

use crate::input::{Opened, bad_usage, extension};
use crate::{output, progress, watch};
use options::{Form, Kind};
use regions::Regions;

/// The most samples that are baked whole unless a size of region is given.
const WHOLE_SAMPLES: usize = 2049 * 2049;
const REGION_SIZE: u32 = 1024;

/// Hears what is being done, and how much of that is.
type Watcher<'a> = &'a (dyn Fn(&'static str, f32) + Sync);

pub fn run(options: &Options) -> Result<String, Error> {
    if options.form.instancing && options.form.is_for_godot() {
        bad_usage("Godot cannot read what --instancing writes");
    }
    let is_file =
        |path: &&PathBuf| ["glb", "gltf", "obj"].contains(&&*extension(path)) && !path.is_dir();
    if options.output.as_ref().filter(is_file).is_some() {
        bad_usage("-o names a folder, in which level.glb and the other files are written");
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads.unwrap_or(0).into());
    pool.build_global().map_err(Error::new)?;
    if !options.watch {
        return bake(options, &mut Vec::new(), &progress::bar());
    }
    options.input.kind()?;
    watch::repeat(|| {
        let mut inputs = Vec::new();
        let result = bake(options, &mut inputs, &progress::bar());
        match result {
            // Nobody may be reading.
            Ok(summary) => _ = writeln!(std::io::stdout(), "{summary}. Waiting for a save."),
            Err(error) => eprintln!("error: {error}\nThe output is as it was. Waiting for a save."),
        }
        inputs
    })
}

/// What `hforge bake INPUT -o OUTPUT` does. `progress` hears how much is done, from 0 to 1.
pub fn to_folder(
    input: &Path,
    output: &Path,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<String, Error> {
    let [input, output] = [input, output].map(|path| Path::new(".").join(path));
    let options = Options::try_parse_from([Path::new("bake"), &input, Path::new("-o"), &output]);
    let overall = |doing, done: f32| match doing {
        "Applying edits" | "Measuring heights" => progress(0.4 * done),
        "Meshing" => progress(0.4 + 0.3 * done),
        _ => progress(0.4 + 0.6 * done),
    };
    bake(&options.map_err(Error::new)?, &mut Vec::new(), &overall)
}

fn bake(options: &Options, inputs: &mut Vec<PathBuf>, progress: Watcher) -> Result<String, Error> {
    let (flags, folder) = (&options.regions, options.output.as_deref().unwrap_or(Path::new("")));
    let side = flags.region_size.unwrap_or(REGION_SIZE);
    let mut source = options.input.source(inputs)?;
    let has_regions = source.terrain_size(inputs)?.is_some_and(|[width, depth]| {
        width.max(depth) > side as usize + 1
            && (flags.region_size.is_some() || width * depth > WHOLE_SAMPLES)
    });
    if has_regions {
        let world = source.world(inputs)?.with_region_size(side).map_err(Error::new)?;
        let world = world.with_memory_budget(u64::from(flags.memory) << 20);
        if flags.list_regions {
            return Ok(world
                .regions()
                .cells()
                .map(|[x, z]| format!("{x},{z}"))
                .collect::<Vec<_>>()
                .join("\n"));
        }
        return Regions { world: &world, side, source: &source, options, inputs, progress }
            .bake(folder);
    } else if flags.list_regions {
        return Ok("0,0".into());
    } else if let Some([x, z]) = flags.region.filter(|&region| region != [0, 0]) {
        return Err(Error::new(format!("there is no region {x},{z}; the level is all in 0,0"))
            .in_file(&options.input.path));
    }
    let opened = source.build(inputs, stage(progress, "Applying edits"))?;
    let baked = bake_whole(opened, options, progress)
        .map_err(|error| error.in_file(&options.input.path))?;
    let outputs::Baked { files, report, warnings } = baked;
    warnings
        .iter()
        .for_each(|warning| eprintln!("warning: {}: {warning}", options.input.path.display()));
    if files.is_empty() {
        return Err(Error::new("it has nothing of the kinds that --only names")
            .in_file(&options.input.path));
    }
    let mut root = output::open(folder, inputs)?.with_same_skipped(options.watch);
    let replaced = output::replace(&mut root, &files, |kind| options.form.replaces(kind))?;
    leftovers::clear_regions(folder, inputs, &options.form, |_| true)?;
    Ok(format!(
        "Wrote {} to {}{}{}",
        counted(replaced.written as u64, "file"),
        folder.display(),
        totals(std::slice::from_ref(&report), &options.form),
        crate::engines::lines(&report["terrain"]["import"])
    ))
}

fn bake_whole(
    Opened { mut scene, warnings }: Opened,
    options: &Options,
    progress: Watcher,
) -> Result<outputs::Baked, Error> {
    let nodes = outputs::mesh(&mut scene, &options.form, stage(progress, "Meshing"))?;
    options.form.check_selection(&scene, &nodes)?;
    outputs::encode(
        &scene,
        &nodes,
        &options.form,
        outputs::Context { range: None, region_size: None, preview_width: 1600, warnings },
    )
}

fn stage<'a>(
    progress: Watcher<'a>,
    doing: &'static str,
) -> impl FnMut(f32) -> ControlFlow<()> + 'a {
    move |done| {
        progress(doing, done);
        ControlFlow::Continue(())
    }
}

/// What the meshes come to, after a colon, if any were written.
fn totals(reports: &[Value], form: &Form) -> String {
    let total = |noun: &str| {
        counted(reports.iter().filter_map(|report| report[format!("{noun}s")].as_u64()).sum(), noun)
    };
    let is_seen = form.wants(Kind::Level) || form.wants(Kind::Obj);
    let is_solid = form.wants(Kind::Collision) || (is_seen && form.is_for_godot());
    let parts = [
        (is_seen, "triangle"),
        (is_seen, "node"),
        (is_solid, "collider"),
        (is_seen || form.wants(Kind::Instances), "instance"),
    ];
    let parts: Vec<_> = parts.into_iter().filter(|part| part.0).map(|part| total(part.1)).collect();
    if parts.is_empty() { String::new() } else { format!(": {}", parts.join(", ")) }
}

pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
