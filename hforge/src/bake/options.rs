use std::path::PathBuf;

use clap::ValueEnum;
use hf_grid::{Cell, InvalidValue};
use hf_io::heightmap::Engine;
use hf_io::save::Output;

use crate::input::{Input, pair};

#[derive(clap::Parser)]
pub struct Options {
    /// The folder to write to
    #[arg(short, long, value_name = "DIR", required_unless_present = "list_regions")]
    pub output: Option<PathBuf>,
    /// How many threads to use. The output is the same [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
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

/// Every flag that has a say in the bytes of a scene's files.
#[derive(clap::Args, Debug)]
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
    #[arg(long, value_name = "UNITS", default_value_t = 1.0, value_parser = scale)]
    pub scale: f32,
    /// Mesh the terrain with as few triangles as keep it within this of every sample
    #[arg(long, value_name = "METRES", value_parser = max_error, allow_negative_numbers = true)]
    pub max_error: Option<f32>,
    /// The metres of a 16-bit heightmap's 0 and 65535 [default: the level's]
    #[arg(long, value_name = "MIN,MAX", value_parser = height_range, allow_hyphen_values = true)]
    pub height_range: Option<[f32; 2]>,
    /// Write scatter with EXT_mesh_gpu_instancing, and not as one node for each instance
    #[arg(long)]
    pub instancing: bool,
    /// Write buildings as instances of their pieces, and not as one merged mesh each
    #[arg(long)]
    pub pieces: bool,
    /// Give buildings their data channels: COLOR_0, and the pivots in TEXCOORD_4 and 5
    #[arg(long)]
    pub channels: bool,
    /// The width of preview.png [default: 1600, and 512 for a region]
    #[arg(long, value_name = "PIXELS",  value_parser = clap::value_parser!(u16).range(64..=4096))]
    pub preview_width: Option<u16>,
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

impl Target {
    /// The engine whose own terrain takes the heights, in place of our meshes of them.
    pub fn engine(self) -> Option<Engine> {
        match self {
            Self::Godot => None,
            Self::Unreal => Some(Engine::Unreal),
            Self::Unity => Some(Engine::Unity),
            Self::Terrain3d => Some(Engine::Terrain3d),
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
    /// The buildings' lower levels of detail
    Lods,
    /// level.obj, with its materials and textures
    Obj,
    /// The heightmaps
    #[value(aliases = ["heights", "heightmap"])]
    Height,
    /// The maps of material weights, and an engine's map of holes
    Materials,
    /// Tables of instances for Unreal, and their models
    Instances,
    /// shapes.json, and erosion's maps of flow and deposit
    Shapes,
    /// preview.png
    Preview,
    /// report.json
    Report,
}

impl Kind {
    /// Marks files as being of this kind.
    pub fn of(self, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<Output> {
        Output::all(self.to_possible_value().expect("no kind is hidden").get_name(), files)
    }
}

impl Form {
    pub fn engine(&self) -> Option<Engine> {
        self.target?.engine()
    }

    pub fn wants(&self, kind: Kind) -> bool {
        use Kind::*;
        match self.target {
            _ if !self.only.is_empty() => self.only.contains(&kind),
            None => ![Obj, Instances].contains(&kind),
            Some(Target::Godot) => kind == Level,
            Some(Target::Unreal) => {
                [Level, Collision, Height, Materials, Instances, Report].contains(&kind)
            }
            Some(Target::Unity) => [Level, Collision, Height, Materials, Report].contains(&kind),
            Some(Target::Terrain3d) => [Level, Height, Materials, Report].contains(&kind),
        }
    }

    /// Whether this bake answers for the files that an earlier one wrote as this kind.
    pub fn replaces(&self, kind: &str) -> bool {
        Kind::from_str(kind, false)
            .is_ok_and(|kind| self.only.is_empty() || self.only.contains(&kind))
    }

    /// Whether Godot imports `level.glb`, and makes bodies of the colliders in it.
    pub fn is_for_godot(&self) -> bool {
        matches!(self.target, Some(Target::Godot | Target::Terrain3d))
    }

    /// Whether any height is written in 16 bits.
    pub fn needs_range(&self) -> bool {
        self.wants(Kind::Height) && self.target != Some(Target::Terrain3d)
    }
}

type Parsed<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn scale(text: &str) -> Parsed<f32> {
    Ok(InvalidValue::check("the scale", text.parse()?, 1e-4..=1e4, "units a metre")?)
}

fn max_error(text: &str) -> Parsed<f32> {
    Ok(InvalidValue::check("the error", text.parse()?, 0.0..=1e6, "m")?)
}

pub fn height_range(text: &str) -> Parsed<[f32; 2]> {
    let [low, high] = pair::<f32, ','>(text)?.map(|end| InvalidValue::check_place("a height", end));
    Ok(Some([low?, high?]).filter(|[low, high]| low < high).ok_or("MIN must be below MAX")?)
}

fn region_size(text: &str) -> Parsed<u32> {
    let fits = |quads: &u32| (1..=8192).contains(quads) && quads.is_multiple_of(64);
    Ok(Some(text.parse()?).filter(fits).ok_or("expected a multiple of 64, up to 8192")?)
}
