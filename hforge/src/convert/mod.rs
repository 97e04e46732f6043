mod heightmap;
mod level;

use std::path::{Path, PathBuf};

use hf_io::heightmap::Format;
use hf_io::yaml::Syntax;
use hf_io::{Access, Error, Files};

use crate::bake::Target;
use crate::input::{Input, Kind, bad_usage, extension, pair};
use crate::palettes;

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
    /// Convert between a level and an .hflevel even if that leaves out what the other cannot hold
    #[arg(long, help_heading = None::<&str>)]
    lossy: bool,
    /// Write what this `rivers` edit, or this road that finds its way, has found into the new level
    #[arg(long, value_name = "ID", help_heading = None::<&str>)]
    write_found: Vec<String>,
    #[command(flatten, next_help_heading = "Writing a heightmap")]
    heights: OutputFlags,
}

#[derive(clap::Args, Default, PartialEq)]
struct OutputFlags {
    /// Resample to this many columns and rows. The corners keep their heights
    #[arg(long, value_name = "WxH", value_parser = size)]
    resize: Option<[usize; 2]>,
    /// Write tiles of this odd side, as NAME_x0_y0 and so on. Neighbours share an edge
    #[arg(long, value_name = "SAMPLES")]
    tile: Option<usize>,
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

fn size(text: &str) -> Result<[usize; 2], String> {
    let size = pair::<usize, 'x'>(text)?;
    match size.iter().all(|&count| count >= 2) {
        true => Ok(size),
        false => Err("a heightmap has at least 2 by 2 samples".into()),
    }
}

pub fn run(options: &Options, access: &Access) -> Result<String, Error> {
    let formats = [&options.input.path, &options.output].map(|path| palettes::format_of(path));
    let is_text_level = |path: &Path| ["yaml", "yml", "json"].contains(&&*extension(path));
    if !options.write_found.is_empty()
        && (formats != [None; 2]
            || !is_text_level(&options.output)
            || options.input.kind(access)? != Kind::Level)
    {
        bad_usage("--write-found converts a level to a level");
    }
    match (&*extension(&options.output), options.heights.half) {
        _ if formats != [None; 2] => palette(options, access, formats),
        ("exr", true) => heightmap::convert(options, access, Format::Exr16),
        (_, true) => bad_usage("--half is for .exr"),
        ("hflevel", _) => level::to_hflevel(options, access),
        _ if options.plain => bad_usage("--plain is for .hflevel"),
        ("exr", _) => heightmap::convert(options, access, Format::Exr32),
        ("png", _) => heightmap::convert(options, access, Format::Png16),
        ("raw" | "r16", _) => heightmap::convert(options, access, Format::Raw16),
        ("r32", _) => heightmap::convert(options, access, Format::Raw32),
        ("yaml" | "yml", _) => level::to_level(options, access, Syntax::Yaml),
        ("json", _) => level::to_level(options, access, Syntax::Json),
        _ => bad_usage(
            "OUTPUT must end in .png, .exr, .raw, .r16, .r32, .yaml, .json, .hflevel, .gpl or .hex",
        ),
    }
}

impl Options {
    fn output_name(&self) -> &str {
        let name = self.output.file_name().and_then(|name| name.to_str());
        name.unwrap_or_else(|| bad_usage("OUTPUT must be a file, named in Unicode"))
    }

    fn output_folder(&self) -> PathBuf {
        folder_of(&self.output)
    }

    /// Writes OUTPUT after any files that go with it, and says so with these facts.
    fn write(
        &self,
        bytes: Vec<u8>,
        mut files: Files,
        inputs: &[PathBuf],
        facts: &str,
        access: &Access,
    ) -> Result<String, Error> {
        files.push((self.output_name().to_owned(), bytes));
        crate::output::protect_inputs(&self.output_folder(), &files, inputs)?;
        hf_io::save::all_with(self.output_folder(), &files, access)?;
        Ok(format!("Wrote {}: {facts}", self.output.display()))
    }
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")).into()
}

fn palette(
    options: &Options,
    access: &Access,
    formats: [Option<palettes::Format>; 2],
) -> Result<String, Error> {
    let [Some(from), Some(to)] = formats else {
        bad_usage("a palette converts to and from .gpl, .hex and .palette.yaml")
    };
    if options.plain || options.lossy || options.heights != OutputFlags::default() {
        bad_usage("a palette takes no flags");
    }
    let (bytes, count) = palettes::convert(&options.input.path, from, to, access)?;
    options.write(
        bytes,
        Files::new(),
        std::slice::from_ref(&options.input.path),
        &format!("{count} colours"),
        access,
    )
}
