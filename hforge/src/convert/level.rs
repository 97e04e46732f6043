//! Between levels, floor plans and `.hflevel` files.

use std::path::{Component, Path, PathBuf};

use hf_grid::FloorPlan;
use hf_io::hflevel::{Converted, Dialect, HfLevel};
use hf_io::level::LevelFile;
use hf_io::yaml::Syntax;
use hf_io::{Access, Error, Files};
use hf_level::document::{Plan, Version};
use hf_level::{Document, Level, Problem, Scene};

use super::{Options, OutputFlags, folder_of};
use crate::input::{Kind, bad_usage, extension};
use crate::words::counted;

fn kind_of_input(options: &Options, access: &Access) -> Result<Kind, Error> {
    if options.heights != OutputFlags::default() {
        bad_usage("--resize, --tile, --for and --height-range are for heightmaps");
    }
    options.input.kind(access)
}

fn refuse_heightmap() -> ! {
    bad_usage("only a level, an .hflevel or a floor plan converts to a level")
}

pub fn to_level(options: &Options, access: &Access, syntax: Syntax) -> Result<String, Error> {
    let (input, mut files) = (&options.input, Files::new());
    let text = match kind_of_input(options, access)? {
        Kind::Heightmap => refuse_heightmap(),
        Kind::Level => moved(options, access, syntax)?,
        Kind::Plan => hf_io::yaml::write(&of_plan(options, access)?, syntax)?,
        Kind::HfLevel => {
            let source = HfLevel::read_with(&input.path, access)?;
            source.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
            for (_, layer) in source.layers.iter() {
                for texture in layer.slots().iter().filter_map(|slot| slot.texture()) {
                    eprintln!(
                        "warning: {}: layer {:?}: a slot keeps its tint, but not {texture:?}",
                        input.path.display(),
                        layer.name()
                    );
                }
            }
            let stem = options.output_name().rsplit_once('.').map_or("", |(stem, _)| stem);
            let converted = source.to_level(stem).map_err(|error| error.in_file(&input.path))?;
            let Converted { level, files: heights, losses, .. } = converted;
            accept(options, "a level", &losses)?;
            files = heights;
            hf_io::yaml::write(&level, syntax)?
        }
    };
    // A plan of a few cells that lie far apart can be past the limits of a level file.
    let written = LevelFile::parse_with(text.clone().into_bytes(), &options.output, access)?;
    let facts = match &options.write_found[..] {
        [] => counted(written.level().floors.len() as u64, "layer"),
        ids => format!("it now has what {} found", ids.join(" and ")),
    };
    options.write(text.into_bytes(), files, std::slice::from_ref(&input.path), &facts, access)
}

/// The level's text, with paths that lead from the output's folder to the same files.
fn moved(options: &Options, access: &Access, syntax: Syntax) -> Result<String, Error> {
    let file = LevelFile::read_with(&options.input.path, access)?;
    let (mut level, folder) = (file.level().clone(), options.output_folder());
    if !options.write_found.is_empty() {
        let written = with_found(level, options, access);
        level = written.map_err(|problem| file.locate(&[problem]).remove(0))?;
    }
    let way_back = way(&folder, &folder_of(&options.input.path));
    let way_back = way_back.map_err(|error| Error::new(error).in_file(&folder))?;
    if !way_back.as_os_str().is_empty() {
        let text = way_back.to_str().ok_or_else(|| Error::new("its path is not Unicode"));
        level.prefix_paths(text.map_err(|error| error.in_file(&options.input.path))?);
    }
    let is_json = |path| extension(path) == "json";
    match is_json(&options.input.path) == is_json(&options.output) {
        true => file.rewritten(&level),
        false => hf_io::yaml::write(&level, syntax),
    }
}

fn with_found(level: Level, options: &Options, access: &Access) -> Result<Level, Problem> {
    let mut document = Document::with_limits(level, access.limits())?;
    for id in &options.write_found {
        document.apply(document.write_found(id, &mut options.input.folder(access))?)?;
    }
    Ok(document.to_saved())
}

/// The path from a folder that need not exist yet to one that does.
fn way(from: &Path, to: &Path) -> std::io::Result<PathBuf> {
    // Links are followed, since `..` leads out of where a link points.
    let mut real = PathBuf::new();
    for step in std::path::absolute(from)?.components() {
        match step {
            Component::ParentDir => _ = real.pop(),
            step => real.push(step),
        }
        real = real.canonicalize().unwrap_or(real);
    }
    let to = to.canonicalize()?;
    Ok(pathdiff::diff_paths(&to, real).unwrap_or(to))
}

fn of_plan(options: &Options, access: &Access) -> Result<Level, Error> {
    let input = &options.input;
    let floors = input.floors(&hf_io::plan::read_with(&input.path, access)?, drawn)?;
    Ok(Level::new().version(Version::V1).floors(floors))
}

/// The cells as rows of text, so that the level needs no other file.
fn drawn(plan: &FloorPlan) -> Plan {
    let cells = plan.cells.bounds().unwrap_or([0, 0].into());
    let mark = |at: [i32; 2]| {
        let mark = if plan.cells.contains(at) { '#' } else { '.' };
        [mark].into_iter().chain((at[0] == cells.max()[0]).then_some('\n'))
    };
    Plan::new().at(cells.min()).rows(cells.cells().flat_map(mark).collect::<String>())
}

pub fn to_hflevel(options: &Options, access: &Access) -> Result<String, Error> {
    let level = match kind_of_input(options, access)? {
        Kind::Heightmap => refuse_heightmap(),
        Kind::HfLevel => HfLevel::read_with(&options.input.path, access)?,
        Kind::Level | Kind::Plan => {
            let scene = options.input.build(&mut options.input.folder(access))?;
            accept(options, "an .hflevel", &beyond_floors(&scene))?;
            HfLevel::new(scene.layers).with_access(access.clone())
        }
    };
    let dialect = if options.plain { Dialect::Plain } else { Dialect::Exact };
    for warning in level.save(&options.output, dialect)? {
        eprintln!("warning: {warning}");
    }
    let layers = counted(level.layers.iter().len() as u64, "layer");
    Ok(format!("Wrote {}: {layers}", options.output.display()))
}

/// What a scene has besides its layers' cells, walls and heights.
fn beyond_floors(scene: &Scene) -> Vec<String> {
    let counts = [
        (scene.connectors.len(), "connector"),
        (scene.buildings.len(), "building"),
        (scene.solid_count(), "solid"),
        (scene.objects.len(), "object"),
        (scene.scatter.len(), "scatter"),
    ];
    let counts = counts.into_iter().filter(|&(count, _)| count > 0);
    let counts = counts.map(|(count, noun)| counted(count as u64, noun));
    let terrain = scene.terrain.is_some().then(|| "the terrain".to_owned());
    let materials =
        scene.has_floor_materials().then(|| "the looks of the floors' materials".to_owned());
    let navigation = (!scene.navigation.is_empty()).then(|| "the navigation".to_owned());
    terrain.into_iter().chain(counts).chain(materials).chain(navigation).collect()
}

/// Fails if anything would be lost, unless the user has asked for that.
fn accept(options: &Options, format: &str, losses: &[String]) -> Result<(), Error> {
    let (path, list) = (&options.input.path, losses.join(", "));
    match options.lossy {
        _ if losses.is_empty() => {}
        true => eprintln!("warning: {}: left out: {list}", path.display()),
        false => {
            let cause = format!("{format} has no place for {list}; add --lossy to leave that out");
            return Err(Error::new(cause).in_file(path));
        }
    }
    Ok(())
}
