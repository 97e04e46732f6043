//! Opens whatever file the user names as a scene.

mod source;

use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::CommandFactory;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use hf_grid::{FloorPlan, InvalidValue, Raster, RasterDoubt};
use hf_io::{Access, Error};
use hf_level::document::{
    FloorDef, FloorEdit, HeightEncoding, Heightmap, PerAxis, Plan, SampleType, Voids,
};

/// The metres between a plan's layers.
const STOREY: f32 = 3.0;

/// A file, and what it cannot say about itself.
#[derive(clap::Args)]
pub struct Input {
    /// A level (.yaml, .json, .hflevel), a heightmap (.png, .exr, .tif, .hgt, .asc, .raw, .r16, .r32)
    /// or a floor plan (.tmx, .tmj, Tiled's .json, .ldtk, .txt). A heightmap's name may have {x} and {y}, or *, for tiles
    #[arg(value_name = "INPUT")]
    pub path: PathBuf,
    /// Read a PNG as a floor plan, whose dark pixels are floor, and not as a heightmap
    #[arg(long = "as", value_name = "KIND", value_parser = ["plan"])]
    role: Option<String>,
    /// The metres between a heightmap's pixels or a plan's cells [default: the file's own, or 1]
    #[arg(long, value_name = "METRES", value_parser = spacing)]
    pub spacing: Option<f32>,
    #[command(flatten, next_help_heading = "Reading a heightmap")]
    heights: HeightFlags,
}

#[derive(clap::Args, Default, PartialEq)]
struct HeightFlags {
    /// The metres of an integer image's 0 and full scale [default: 0,100]. Of any other, those of 0 and 1
    #[arg(long, value_name = "MIN,MAX", value_parser = pair::<f32, ','>, allow_hyphen_values = true)]
    range: Option<[f32; 2]>,
    /// How a colour PNG packs metres
    #[arg(long, value_parser = one_of([("terrain-rgb", HeightEncoding::TerrainRgb), ("terrarium", HeightEncoding::Terrarium)]))]
    encoding: Option<HeightEncoding>,
    /// The columns and rows of a RAW file that is not square
    #[arg(long, value_name = "WxH", value_parser = pair::<u32, 'x'>)]
    size: Option<[u32; 2]>,
    /// What each sample of a RAW file is
    #[arg(long, value_parser = one_of([("u8", SampleType::U8), ("u16", SampleType::U16), ("i16", SampleType::I16), ("f32", SampleType::F32)]))]
    sample: Option<SampleType>,
    /// A RAW file has its most significant bytes first
    #[arg(long)]
    big_endian: bool,
    /// The value that stands for no data, besides any that the file declares
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    nodata: Option<f32>,
    /// What a bake makes of samples with no data [default: fill]
    #[arg(long, value_parser = one_of([("fill", Voids::Fill), ("hole", Voids::Hole)]))]
    voids: Option<Voids>,
}

fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    let value =
        move |name: String| choices.iter().find(|choice| choice.0 == name).map(|c| c.1).ok_or("");
    PossibleValuesParser::new(choices.map(|choice| choice.0)).try_map(value)
}

/// Reads two values with a mark between them.
pub fn pair<T: FromStr, const MARK: char>(text: &str) -> Result<[T; 2], String> {
    let parsed = text
        .split_once([MARK, MARK.to_ascii_uppercase()])
        .and_then(|(a, b)| Some([a.trim().parse().ok()?, b.trim().parse().ok()?]));
    parsed.ok_or_else(|| format!("expected two numbers with {MARK:?} between them"))
}

fn spacing(text: &str) -> Result<f32, Box<dyn std::error::Error + Send + Sync>> {
    Ok(InvalidValue::check("spacing", text.parse()?, 0.001..=1e5, "m")?)
}

/// Ends the program as clap does for bad usage.
pub fn bad_usage(message: &str) -> ! {
    let mut all = crate::Arguments::command();
    let name = all.get_matches_mut().subcommand_name().unwrap_or_default().to_owned();
    let own = all.find_subcommand_mut(name).expect("a command is running");
    own.error(clap::error::ErrorKind::ArgumentConflict, message).exit()
}

/// Rewords a message about the `heightmap` edit for a user who gave flags.
fn keys_as_flags(message: &str) -> String {
    let as_flag = |text: String, key| text.replace(&format!("`{key}`"), &format!("--{key}"));
    ["nodata", "range", "spacing", "voids"].into_iter().fold(message.to_owned(), as_flag)
}

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Level,
    HfLevel,
    Heightmap,
    Plan,
}

impl Input {
    pub fn kind(&self, access: &Access) -> Result<Kind, Error> {
        let (extension, is_plan) = (extension(&self.path), self.role.is_some());
        if self.name().to_lowercase().contains(".forge.") {
            return Err(
                Error::new("this is a texture's recipe, for `hforge tile`").in_file(&self.path)
            );
        }
        let kind = match &*extension {
            "json"
                if access.read(&self.path).is_ok_and(|json| hf_io::plan::is_tiled_json(&json)) =>
            {
                Kind::Plan
            }
            "yaml" | "yml" | "json" if !is_plan => Kind::Level,
            "hflevel" if !is_plan => Kind::HfLevel,
            name if !is_plan && hf_io::heightmap::extensions().any(|known| known == name) => {
                Kind::Heightmap
            }
            name if hf_io::plan::extensions().any(|known| known == name) => Kind::Plan,
            _ if is_plan => bad_usage("--as plan is for PNG images"),
            _ => {
                let others = hf_io::heightmap::extensions().chain(hf_io::plan::extensions());
                let mut all = vec!["yaml", "json", "hflevel"];
                for other in others {
                    if !all.contains(&other) {
                        all.push(other);
                    }
                }
                return Err(
                    Error::new(format!("expected one of .{}", all.join(", ."))).in_file(&self.path)
                );
            }
        };
        if kind != Kind::Heightmap && self.heights != HeightFlags::default() {
            bad_usage(
                "--range, --encoding, --size, --sample, --big-endian, --nodata and --voids are for heightmaps, and a level has its own keys for them",
            );
        } else if matches!(kind, Kind::Level | Kind::HfLevel) && self.spacing.is_some() {
            bad_usage("--spacing is for heightmaps and plans, and a level has its own keys for it");
        }
        Ok(kind)
    }

    /// The edit that reads this file as a heightmap, from its own folder.
    pub fn heightmap(&self) -> Heightmap {
        let HeightFlags { range, encoding, size, sample, big_endian, nodata, voids } = self.heights;
        let edit = Heightmap::new(self.name()).range(range).encoding(encoding).pixels(size);
        edit.sample(sample).big_endian(big_endian).nodata(nodata).voids(voids)
    }

    /// Reads it as a heightmap, and warns of what the file leaves open.
    pub fn read_heightmap(&self, access: &Access) -> Result<Raster, Error> {
        let edit = self.heightmap().spacing(self.spacing.map(PerAxis::Both));
        let image = hf_io::heightmap::read_with(&self.path, &edit.hints(), access)?;
        let doubts = image.doubts().iter().copied();
        for doubt in doubts.chain(image.likely_nodata().map(RasterDoubt::NoData)) {
            // Only a level turns a grid.
            if !edit.settles(doubt) || matches!(doubt, RasterDoubt::Turned(_)) {
                eprintln!(
                    "warning: {}: {}",
                    self.path.display(),
                    keys_as_flags(&doubt.to_string())
                );
            }
        }
        Ok(image)
    }

    fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The floors that a plan's editor shows. `draw` gives the edit for each layer.
    pub fn floors(
        &self,
        layers: &[FloorPlan],
        draw: impl Fn(&FloorPlan) -> Plan,
    ) -> Result<Vec<FloorDef>, Error> {
        let floor = |parts: &Vec<&FloorPlan>| {
            let first = parts[0];
            let id = first.floor.as_ref().filter(|_| parts.len() > 1).unwrap_or(&first.name);
            // A level in which this layer is empty is no mistake, unless it is so in all.
            let drawn = parts.iter().filter(|part| !part.cells.is_empty());
            let mut plans: Vec<_> = drawn.map(|part| draw(part)).collect();
            if plans.is_empty() {
                plans.push(draw(first));
            }
            let cell = self.spacing.unwrap_or(1.0) * first.grid.cell;
            // An edit that reads the file shifts its floor itself.
            let shift = if plans[0].file.is_some() { [0.0; 2] } else { first.grid.shift };
            FloorDef::new()
                .id(&**id)
                .y(first.storey as f32 * STOREY)
                .cell(Some(cell).filter(|&cell| cell != 1.0 || self.spacing.is_some()))
                .at(shift.map(|cells| cells * cell))
                .edits(plans.into_iter().map(FloorEdit::Plan).collect::<Vec<_>>())
        };
        let floors: Vec<_> = FloorPlan::floors(layers).iter().map(floor).collect();
        if floors.is_empty() {
            let message =
                "all of its layers are hidden; show one, or name it in a level's `plan` edit";
            return Err(Error::new(message).in_file(&self.path));
        }
        Ok(floors)
    }
}
