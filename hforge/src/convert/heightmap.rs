//! A heightmap or a level's terrain as a heightmap, whole or in tiles.

use std::path::PathBuf;

use hf_bake::EngineImport;
use hf_grid::SampleGrid;
use hf_io::heightmap::{Engine, Format, Heights};
use hf_io::{Access, Error, Files};

use super::Options;
use crate::bake::Target;
use crate::input::{Input, Kind, bad_usage};
use crate::words::{counted, typed};

const MAX_TILES: usize = 16_384;

/// Checks that the engine can read what is to be written.
fn engine(target: Target, encoding: Format) -> Engine {
    match (hf_bake::Target::from(target).engine(), encoding) {
        (Some(engine @ Engine::Unreal), Format::Png16 | Format::Raw16)
        | (Some(engine @ Engine::Unity), Format::Raw16)
        | (Some(engine @ Engine::Terrain3d), Format::Exr16 | Format::Exr32) => engine,
        _ => bad_usage(
            "--for takes unreal with .png or .r16, unity with .raw, and terrain3d with .exr",
        ),
    }
}

pub fn convert(options: &Options, access: &Access, encoding: Format) -> Result<String, Error> {
    let (input, flags) = (&options.input, &options.heights);
    let engine = flags.target.map(|target| engine(target, encoding));
    if engine == Some(Engine::Terrain3d) && flags.tile.is_some() {
        bad_usage(
            "Terrain3D cuts one image into regions itself, and tiles would overwrite each other",
        );
    } else if options.lossy {
        bad_usage("--lossy is for converting to and from .hflevel");
    }
    let mut inputs = hf_io::heightmap::files_of(&input.path);
    let mut heights = match input.kind(access)? {
        Kind::Heightmap => read_heights(
            input,
            access,
            engine.is_some() || !matches!(encoding, Format::Png16 | Format::Raw16),
        )?,
        _ => {
            let mut folder = input.folder(access);
            let terrain = input.build(&mut folder)?.terrain;
            inputs.extend(folder.used().map(PathBuf::from));
            let terrain =
                terrain.ok_or_else(|| Error::new("it has no terrain").in_file(&input.path))?;
            if !terrain.heights.holes().is_empty() {
                let holes = counted(terrain.heights.holes().len(), "quad");
                eprintln!(
                    "warning: {}: a heightmap has no holes, so it has ground in {holes} that the level leaves open",
                    input.path.display()
                );
            }
            let heights =
                Heights::of_part_with(&terrain.heights, terrain.samples(), access.limits())?;
            let range = terrain.range.unwrap_or(heights.range());
            heights.with_range(range)
        }
    };
    if let Some(range) = flags.height_range {
        heights = heights.with_range(range);
    }
    if matches!(encoding, Format::Png16 | Format::Raw16) {
        heights.check_range().map_err(|error| error.in_file(&input.path))?;
    }
    if let Some(size) = flags.resize {
        heights = heights.resized(size).map_err(|error| error.within("--resize"))?;
    }
    let mut parts = match flags.tile {
        Some(side)
            if heights.size().map(|count| count / side.max(1)).iter().product::<usize>()
                > MAX_TILES =>
        {
            bad_usage(&format!("--tile {side} would make more than {MAX_TILES} files"))
        }
        Some(side) => heights.tiles(side).map_err(|error| error.within("--tile"))?,
        None => vec![([0, 0], heights)],
    };
    let mut settings = String::new();
    if let Some(engine) = engine {
        let size = parts[0].1.size();
        for (_, part) in &mut parts {
            *part = engine.fit(part).map_err(|error| error.in_file(&input.path))?;
        }
        let import = EngineImport::new(engine, size, &parts[0].1);
        for warning in import.warnings() {
            eprintln!("warning: {}: {warning}", input.path.display());
        }
        settings = import.to_string();
    }
    let ([width, depth], [low, high]) = (parts[0].1.size(), parts[0].1.range().map(typed));
    let [dx, dz] = parts[0].1.spacing().map(|metres| typed(metres as f32));
    let unit = match encoding {
        Format::Png16 | Format::Raw16 => format!("0 is {low} m and 65535 is {high} m"),
        _ => "heights are metres".to_owned(),
    };
    let facts = format!("{width} by {depth} samples, {dx} by {dz} m apart; {unit}{settings}");
    if flags.tile.is_none() {
        let done =
            options.write(parts[0].1.encode(encoding)?, Files::new(), &inputs, &facts, access)?;
        for sidecar in hf_io::heightmap::files_of(&options.output).iter().skip(1) {
            eprintln!(
                "warning: {}: this will be read as describing the new heightmap; delete it if it was an earlier one's",
                sidecar.display()
            );
        }
        return Ok(done);
    }
    let tiles = parts.into_iter().map(|(at, part)| Ok((at, part.encode(encoding)?)));
    let count = write_tiles(options, access, tiles.collect::<Result<_, Error>>()?, &inputs)?;
    Ok(format!("Wrote {count} tiles beside {}: {facts}", options.output.display()))
}

/// Also deletes the tiles of this name that an earlier run wrote, which would be read as part of these.
fn write_tiles(
    options: &Options,
    access: &Access,
    tiles: Vec<([i32; 2], Vec<u8>)>,
    inputs: &[PathBuf],
) -> Result<usize, Error> {
    let (name, kind) = (options.output_name(), format!("tile of {}", options.output_name()));
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let named = |([x, y], bytes): ([i32; 2], _)| (format!("{stem}_x{x}_y{y}.{extension}"), bytes);
    let (tiles, folder) = (Files::from_iter(tiles.into_iter().map(named)), options.output_folder());
    let names: Vec<_> = tiles.iter().map(|(name, _)| name.clone()).collect();
    // The tiles that it keeps get a warning below, along with any that it does not know.
    crate::output::replace(&folder, &kind, tiles, inputs, access)?;

    let pattern = folder.join(format!("{stem}_x{{x}}_y{{y}}.{extension}"));
    let is_stray = |path: &PathBuf| {
        let has_name = |name: &String| path.file_name().is_some_and(|own| *own == **name);
        path.is_file()
            && crate::input::extension(path) == extension.to_lowercase()
            && !names.iter().any(has_name)
    };
    for stray in hf_io::heightmap::files_of(&pattern).into_iter().filter(is_stray) {
        eprintln!(
            "warning: {}: this would be read as one of the tiles, but it is not as this command wrote it, so it was kept",
            stray.display()
        );
    }
    Ok(names.len())
}

/// An integer image keeps its full scale, so that its levels stay as they are.
fn read_heights(input: &Input, access: &Access, gives_metres: bool) -> Result<Heights, Error> {
    let edit = input.heightmap();
    if edit.voids == Some(hf_level::document::Voids::Hole) {
        bad_usage("a heightmap has no holes, so --voids hole is for `bake`");
    }
    let image = input.read_heightmap(access)?;
    if !image.voids().is_empty() {
        eprintln!(
            "warning: {}: filled {} with no data",
            input.path.display(),
            counted(image.voids().len(), "sample")
        );
    }
    let [low, high] =
        edit.range.unwrap_or([0.0, if image.full_scale().is_some() { 100.0 } else { 1.0 }]);
    let spacing = input.spacing.map(|metres| [metres; 2]).or(image.spacing()).unwrap_or([1.0; 2]);
    let grid = SampleGrid::new([0.0; 2], spacing).map_err(Error::new)?;
    let ground = image
        .to_heightfield([low, high])
        .map_err(|error| Error::new(error).in_file(&input.path))?;
    let heights = Heights::of_part_with(&ground.with_grid(grid), image.pixels(), access.limits())?;
    if image.full_scale().is_some() && edit.range.is_none() && gives_metres {
        eprintln!(
            "warning: {}: its full scale is taken as 0 to 100 m; give the true metres as --range",
            input.path.display()
        );
    }
    Ok(if image.full_scale().is_some() { heights.with_range([low, high]) } else { heights })
}
