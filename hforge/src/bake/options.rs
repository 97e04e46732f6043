use std::path::PathBuf;

use clap::ValueEnum;
use hf_grid::{Cell, InvalidValue};

use crate::input::{Input, bad_usage, pair};

#[derive(clap::Args)]
pub struct Options {
    /// The folder to write to
    #[arg(short, long, value_name = "DIR", required_unless_present = "list_regions")]
    pub output: Option<PathBuf>,
    /// Bake again whenever a file that the level uses is saved, until interrupted
    #[arg(long, conflicts_with = "list_regions")]
    pub watch: bool,
    #[command(flatten)]
    pub input: Input,
    #[command(flatten, next_help_heading = "Output")]
    pub form: Form,
    #[command(flatten, next_help_heading = "Large worlds")]
    pub regions: RegionFlags,
}

#[derive(clap::Args)]
pub struct Form {
    /// Write what this engine imports
    #[arg(long = "for", value_name = "ENGINE")]
    pub target: Option<Target>,
    /// Write only these kinds of file
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    only: Vec<Kind>,
    /// Write only these groups, layers, nodes or IDs, such as terrain,yard,pines. A name may end in *
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub select: Vec<String>,
    /// The units in a metre of the glTF and OBJ files, such as 100 for centimetres
    #[arg(long, value_name = "UNITS", default_value_t = 1.0)]
    pub scale: f32,
    /// Mesh the terrain with as few triangles as keep it within this of every sample. 0 keeps
    /// every sample [default: a twentieth of the spacing]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    pub max_error: Option<f32>,
    /// The metres of a 16-bit heightmap's 0 and 65535 [default: the level's]
    #[arg(long, value_name = "MIN,MAX", value_parser = height_range, allow_hyphen_values = true)]
    pub height_range: Option<[f32; 2]>,
    /// Write scatter as lists of instances, however few they are [default: past 10,000]
    #[arg(long)]
    pub instancing: bool,
    /// Write one node for each instance, however many they are
    #[arg(long, conflicts_with = "instancing")]
    pub no_instancing: bool,
    /// Leave the levels of detail out of level.glb
    #[arg(long)]
    pub no_lods: bool,
    /// Write buildings as instances of their pieces, and not as one merged mesh each
    #[arg(long)]
    pub pieces: bool,
    /// Give buildings their data channels: COLOR_0, and the pivots in TEXCOORD_4 and 5
    #[arg(long)]
    pub channels: bool,
    /// The width of preview.png [default: 1600, and 512 for a region]
    #[arg(long, value_name = "PIXELS")]
    pub preview_width: Option<u32>,
    /// Draw the navigation mesh in preview.png, with what cannot be reached in red
    #[arg(long)]
    pub preview_navmesh: bool,
}

#[derive(clap::Args)]
pub struct RegionFlags {
    /// Bake only the region with these indices
    #[arg(long, value_name = "X,Z", value_parser = pair::<i32, ','>, allow_hyphen_values = true)]
    pub region: Option<Cell>,
    /// Print the indices of each region on a line, and bake nothing
    #[arg(long, conflicts_with = "region")]
    pub list_regions: bool,
    /// The quads along a region's side, a multiple of 64 [default: 1024, for over 2049² samples]
    #[arg(long, value_name = "QUADS", value_parser = region_size)]
    pub region_size: Option<u32>,
    /// The memory to bake regions in. With more, more are baked at once
    #[arg(long, value_name = "MIB", default_value_t = 1024)]
    pub memory: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Target {
    Godot,
    Unreal,
    Unity,
    Terrain3d,
}

impl From<Target> for hf_bake::Target {
    fn from(target: Target) -> Self {
        match target {
            Target::Godot => Self::Godot,
            Target::Unreal => Self::Unreal,
            Target::Unity => Self::Unity,
            Target::Terrain3d => Self::Terrain3d,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Kind {
    /// level.glb
    #[value(aliases = ["mesh", "glb"])]
    Level,
    /// collision.glb
    #[value(alias = "colliders")]
    Collision,
    /// navmesh.glb, or navmesh.tscn for Godot
    #[value(aliases = ["navigation", "nav"])]
    Navmesh,
    /// The buildings' lower levels of detail
    Lods,
    /// level.obj, with its materials and textures
    Obj,
    /// The heightmaps
    #[value(aliases = ["heights", "heightmap"])]
    Height,
    /// The maps of material weights, and an engine's map of holes
    Materials,
    /// The terrain's full material, for three.js or Godot
    Shading,
    /// Tables of instances for Unreal, and their models
    Instances,
    /// shapes.json, and erosion's maps of flow and deposit
    Shapes,
    /// preview.png
    Preview,
    /// report.json
    Report,
}

impl Options {
    /// Ends the program if they don't go together.
    pub fn settings(&self) -> hf_bake::Options {
        let (form, regions, target) = (&self.form, &self.regions, self.form.target.map(Into::into));
        let mut all = hf_bake::Options::default()
            .with_only(form.only.iter().map(|&kind| kind.into()))
            .with_selection(&form.select)
            .with_lods(!form.no_lods)
            .with_preview_navmesh(form.preview_navmesh)
            .with_pieces(form.pieces)
            .with_channels(form.channels)
            .with_memory(u64::from(regions.memory) << 20);
        if form.instancing || form.no_instancing {
            all = all.with_instancing(form.instancing);
        }
        all = target.into_iter().fold(all, hf_bake::Options::with_target);
        all = regions.region.into_iter().fold(all, hf_bake::Options::with_region);
        all = super::cache_folder().into_iter().fold(all, hf_bake::Options::with_cache);
        all = set(all, "--scale", Some(form.scale), hf_bake::Options::with_scale);
        all = set(all, "--max-error", form.max_error, hf_bake::Options::with_max_error);
        all = set(all, "--height-range", form.height_range, hf_bake::Options::with_height_range);
        all = set(all, "--preview-width", form.preview_width, hf_bake::Options::with_preview_width);
        set(all, "--region-size", regions.region_size, hf_bake::Options::with_region_size)
    }
}

fn set<T>(
    all: hf_bake::Options,
    flag: &str,
    value: Option<T>,
    setter: fn(hf_bake::Options, T) -> Result<hf_bake::Options, InvalidValue>,
) -> hf_bake::Options {
    value
        .into_iter()
        .try_fold(all, setter)
        .unwrap_or_else(|error| bad_usage(&format!("{flag}: {error}")))
}

impl From<Kind> for hf_bake::Kind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Level => Self::Level,
            Kind::Collision => Self::Collision,
            Kind::Navmesh => Self::Navmesh,
            Kind::Lods => Self::Lods,
            Kind::Obj => Self::Obj,
            Kind::Height => Self::Height,
            Kind::Materials => Self::Materials,
            Kind::Shading => Self::Shading,
            Kind::Instances => Self::Instances,
            Kind::Shapes => Self::Shapes,
            Kind::Preview => Self::Preview,
            Kind::Report => Self::Report,
        }
    }
}

type Parsed<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub fn height_range(text: &str) -> Parsed<[f32; 2]> {
    let [low, high] = pair::<f32, ','>(text)?.map(|end| InvalidValue::check_place("a height", end));
    Ok(Some([low?, high?]).filter(|[low, high]| low < high).ok_or("MIN must be below MAX")?)
}

fn region_size(text: &str) -> Parsed<u32> {
    let fits = |quads: &u32| (1..=8192).contains(quads) && quads.is_multiple_of(64);
    Ok(Some(text.parse()?).filter(fits).ok_or("expected a multiple of 64, up to 8192")?)
}
