use std::path::{Path, PathBuf};

use hf_grid::{FloorPlan, SampleGrid};
use hf_io::Error;
use hf_io::heightmap::{Engine, Format, Heights};
use hf_io::hflevel::{Dialect, HfLevel};
use hf_io::level::LevelFile;
use hf_io::yaml::Syntax;
use hf_level::Level;
use hf_level::document::Plan;

use crate::bake::{Target, counted};
use crate::input::{Input, Kind, bad_usage, extension, pair};
use crate::report::typed;
use crate::{engines, palettes};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    input: Input,
    /// A heightmap (.png, .exr, .raw, .r16, .r32), a level (.yaml, .json, .hflevel)
    /// or a palette (.gpl, .hex, .palette.yaml)
    #[arg(value_name = "OUTPUT", help_heading = None::<&str>)]
    output: PathBuf,
    /// Write an .hflevel for HammerForge 0.2.0, with 8-bit heights
    #[arg(long, help_heading = None::<&str>)]
    plain: bool,
    #[command(flatten, next_help_heading = "Writing a heightmap")]
    heights: OutputFlags,
}

#[derive(clap::Args, Default, PartialEq)]
struct OutputFlags {
    /// Resample to this many columns and rows. The corners keep their heights
    #[arg(long, value_name = "WxH", value_parser = pair::<u16, 'x'>)]
    resize: Option<[u16; 2]>,
    /// Write tiles of this odd side, as NAME_x0_y0 and so on. Neighbours share an edge
    #[arg(long, value_name = "SAMPLES")]
    tile: Option<u16>,
    /// Resample to a size that this engine takes, and print the numbers to type into it. For Godot,
    /// that is terrain3d
    #[arg(long = "for", value_name = "ENGINE", conflicts_with = "resize")]
    target: Option<Target>,
    /// The metres of a 16-bit output's 0 and 65535 [default: the input's]
    #[arg(long, value_name = "MIN,MAX", value_parser = crate::bake::height_range, allow_hyphen_values = true)]
    height_range: Option<[f32; 2]>,
    /// Write an EXR of 16-bit floats
    #[arg(long)]
    half: bool,
}

const MAX_TILES: usize = 16_384;

type Written = (hf_io::Files, String);

pub fn run(options: &Options) -> Result<String, Error> {
    let (output, mut inputs) = (&options.output, hf_io::heightmap::files_of(&options.input.path));
    let name = output.file_name().and_then(|name| name.to_str());
    let name = name.unwrap_or_else(|| bad_usage("OUTPUT must be a file, named in Unicode"));
    let formats = [&options.input.path, output].map(|path| palettes::format_of(path));
    let (files, facts) = match (&*extension(output), options.heights.half) {
        _ if formats != [None; 2] => palette(options, name, formats)?,
        ("exr", true) => heightmap(options, name, Format::Exr16, &mut inputs)?,
        (_, true) => bad_usage("--half is for .exr"),
        ("hflevel", _) => return hflevel(options),
        _ if options.plain => bad_usage("--plain is for .hflevel"),
        ("exr", _) => heightmap(options, name, Format::Exr32, &mut inputs)?,
        ("png", _) => heightmap(options, name, Format::Png16, &mut inputs)?,
        ("raw" | "r16", _) => heightmap(options, name, Format::Raw16, &mut inputs)?,
        ("r32", _) => heightmap(options, name, Format::Raw32, &mut inputs)?,
        ("yaml" | "yml", _) => level(options, name, Syntax::Yaml)?,
        ("json", _) => level(options, name, Syntax::Json)?,
        _ => bad_usage(
            "OUTPUT must end in .png, .exr, .raw, .r16, .r32, .yaml, .json, .hflevel, .gpl or .hex",
        ),
    };
    let folder = Path::new(".").join(output.parent().unwrap_or(output));
    crate::bake::protect_inputs(&folder, &files, &inputs)?;
    hf_io::save::all(&folder, &files)?;
    Ok(match options.heights.tile {
        Some(_) => format!("Wrote {} tiles beside {}: {facts}", files.len(), output.display()),
        None => format!("Wrote {}: {facts}", output.display()),
    })
}

fn palette(
    options: &Options,
    name: &str,
    formats: [Option<palettes::Format>; 2],
) -> Result<Written, Error> {
    let [Some(from), Some(to)] = formats else {
        bad_usage("a palette converts to and from .gpl, .hex and .palette.yaml")
    };
    if options.plain || options.heights != OutputFlags::default() {
        bad_usage("a palette takes no flags");
    }
    let (bytes, count) = palettes::convert(&options.input.path, from, to)?;
    Ok((vec![(name.to_owned(), bytes)], format!("{count} colours")))
}

/// Checks that the engine can read what is to be written.
fn engine(target: Target, encoding: Format) -> Engine {
    match (target.engine(), encoding) {
        (Some(engine @ Engine::Unreal), Format::Png16 | Format::Raw16)
        | (Some(engine @ Engine::Unity), Format::Raw16)
        | (Some(engine @ Engine::Terrain3d), Format::Exr16 | Format::Exr32) => engine,
        _ => bad_usage(
            "--for takes unreal with .png or .r16, unity with .raw, and terrain3d with .exr",
        ),
    }
}

fn heightmap(
    options: &Options,
    name: &str,
    encoding: Format,
    inputs: &mut Vec<PathBuf>,
) -> Result<Written, Error> {
    let (input, flags) = (&options.input, &options.heights);
    let engine = flags.target.map(|target| engine(target, encoding));
    let mut heights = match input.kind()? {
        Kind::Heightmap => read_heights(
            input,
            engine.is_some() || !matches!(encoding, Format::Png16 | Format::Raw16),
        )?,
        _ => {
            let terrain = input.open(inputs)?.scene.terrain;
            let terrain =
                terrain.ok_or_else(|| Error::new("it has no terrain").in_file(&input.path))?;
            let heights = Heights::of(&terrain.heights)?;
            let range = terrain.range.unwrap_or(heights.range());
            heights.with_range(range)
        }
    };
    if let Some(range) = flags.height_range {
        heights = heights.with_range(range);
    }
    if matches!(encoding, Format::Png16 | Format::Raw16) {
        engines::cut_heights(&heights)
            .inspect(|warning| eprintln!("warning: {}: {warning}", input.path.display()));
    }
    if let Some(size) = flags.resize {
        heights = heights.resized(size.map(usize::from))?;
    }
    let mut parts = vec![(name.to_owned(), heights.clone())];
    if let (Some(side), Some((stem, extension))) =
        (flags.tile.map(usize::from), name.rsplit_once('.'))
    {
        if heights.size().map(|count| count / side.max(1)).iter().product::<usize>() > MAX_TILES {
            bad_usage(&format!("--tile {side} would make more than {MAX_TILES} files"));
        }
        let named = |([x, y], tile): ([i32; 2], _)| (format!("{stem}_x{x}_y{y}.{extension}"), tile);
        parts = heights.tiles(side)?.into_iter().map(named).collect();
    }
    let mut settings = String::new();
    if let Some(engine) = engine {
        let mut warnings = Vec::new();
        for (_, part) in &mut parts {
            *part = engines::fit(engine, part, &mut warnings)?;
        }
        warnings
            .first()
            .inspect(|warning| eprintln!("warning: {}: {warning}", input.path.display()));
        settings = engines::lines(&engines::settings(engine, &parts[0].1));
    }
    let ([width, depth], [low, high]) = (parts[0].1.size(), parts[0].1.range().map(typed));
    let [dx, dz] = parts[0].1.spacing().map(|metres| typed(metres as f32));
    let unit = match encoding {
        Format::Png16 | Format::Raw16 => format!("0 is {low} m and 65535 is {high} m"),
        _ => "heights are metres".to_owned(),
    };
    let files = parts.into_iter().map(|(name, part)| Ok((name, part.encode(encoding)?)));
    Ok((
        files.collect::<Result<_, Error>>()?,
        format!("{width} by {depth} samples, {dx} by {dz} m apart; {unit}{settings}"),
    ))
}

/// An integer image keeps its full scale, so that its levels stay as they are.
fn read_heights(input: &Input, gives_metres: bool) -> Result<Heights, Error> {
    let edit = input.heightmap();
    if edit.voids == Some(hf_level::document::Voids::Hole) {
        bad_usage("a heightmap has no holes, so --voids hole is for `bake`");
    }
    let image = input.read_heightmap()?;
    if !image.voids().is_empty() {
        eprintln!(
            "warning: {}: filled {} with no data",
            input.path.display(),
            crate::bake::counted(image.voids().len(), "sample")
        );
    }
    let [low, high] =
        edit.range.unwrap_or([0.0, if image.full_scale().is_some() { 100.0 } else { 1.0 }]);
    let spacing = input.spacing.map(|metres| [metres; 2]).or(image.spacing()).unwrap_or([1.0; 2]);
    let grid = SampleGrid::new([0.0; 2], spacing).map_err(Error::new)?;
    let ground = image
        .to_heightfield([low, high])
        .map_err(|error| Error::new(error).in_file(&input.path))?;
    let heights = Heights::of(&ground.with_grid(grid))?;
    if image.full_scale().is_some() && edit.range.is_none() && gives_metres {
        eprintln!(
            "warning: {}: its full scale is taken as 0 to 100 m; give the true metres as --range",
            input.path.display()
        );
    }
    Ok(if image.full_scale().is_some() { heights.with_range([low, high]) } else { heights })
}

fn level(options: &Options, name: &str, syntax: Syntax) -> Result<Written, Error> {
    let input = &options.input;
    if options.heights != OutputFlags::default() {
        bad_usage("--resize, --tile, --for and --height-range are for heightmaps");
    }
    let level = match input.kind()? {
        Kind::Level => LevelFile::read(&input.path)?.level().clone(),
        Kind::Plan => {
            let layers = hf_io::plan::read(&input.path)?;
            let storey = |(at, layer): (usize, &FloorPlan)| {
                input.storey(
                    &layer.name,
                    layers[..at].iter().map(|layer| &*layer.name),
                    drawn(layer),
                )
            };
            let floors: Vec<_> = layers.iter().enumerate().map(storey).collect();
            Level::new().version(hf_level::document::Version::V1).floors(floors)
        }
        _ => bad_usage("only a level or a floor plan converts to a level"),
    };
    let text = hf_io::yaml::write(&level, syntax)?;
    // A plan of a few cells that lie far apart can be past the limits of a level file.
    LevelFile::parse(text.clone().into_bytes(), &options.output)?;
    Ok((vec![(name.to_owned(), text.into_bytes())], counted(level.floors.len() as u64, "layer")))
}

fn hflevel(options: &Options) -> Result<String, Error> {
    let input = &options.input;
    let level = match input.kind()? {
        _ if options.heights != OutputFlags::default() => {
            bad_usage("--resize, --tile, --for and --height-range are for heightmaps")
        }
        Kind::Heightmap => bad_usage("only a level or a floor plan converts to a level"),
        Kind::HfLevel => HfLevel::read(&input.path)?,
        _ => {
            let scene = input.open(&mut Vec::new())?.scene;
            if scene.terrain.is_some()
                || scene.connectors.len() + scene.objects.len() + scene.scatter.len() > 0
            {
                eprintln!("warning: {}: an .hflevel holds only the floors", input.path.display());
            }
            HfLevel::new(scene.layers)
        }
    };
    let dialect = if options.plain { Dialect::Plain } else { Dialect::Exact };
    level
        .save(&options.output, dialect)?
        .iter()
        .for_each(|warning| eprintln!("warning: {warning}"));
    Ok(format!(
        "Wrote {}: {}",
        options.output.display(),
        counted(level.layers.iter().len() as u64, "layer")
    ))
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
