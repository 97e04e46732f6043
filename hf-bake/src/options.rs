use std::path::PathBuf;

use hf_grid::{Cell, HeightSource, InvalidValue};
use hf_io::heightmap::Engine;
use hf_io::save::Output;
use hf_level::Scene;
use serde::Deserialize;

/// How far the terrain's mesh may be from a sample by default, as a share of the spacing.
const USUAL_ERROR: f32 = 0.05;
/// More instances than this are written as lists by default.
const MOST_NODES: usize = 10_000;

/// An engine, whose importer decides which files are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Target {
    /// One `level.glb`, with colliders that Godot makes bodies of.
    Godot,
    /// A landscape, and tables of instances.
    Unreal,
    /// A terrain.
    Unity,
    /// Godot with Terrain3D.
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

    fn is_godot(self) -> bool {
        matches!(self, Self::Godot | Self::Terrain3d)
    }
}

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// `level.glb`, and for Godot any `scatter.tscn` with its models.
    Level,
    /// `collision.glb`.
    Collision,
    /// `navmesh.glb`, or for Godot `navmesh.tscn`, and one more for each further agent.
    Navmesh,
    /// The buildings' lower levels of detail.
    Lods,
    /// `level.obj`, with its materials and textures.
    Obj,
    /// The heightmaps.
    Height,
    /// The maps of material weights, and an engine's map of holes.
    Materials,
    /// The terrain's full material: its images, and its shader for three.js or Godot.
    Shading,
    /// Tables of instances for Unreal, and their models.
    Instances,
    /// `shapes.json`, and erosion's maps of flow and deposit.
    Shapes,
    /// `preview.png`.
    Preview,
    /// `report.json`.
    Report,
}

impl Kind {
    const ALL: [Self; 12] = {
        use Kind::*;
        [
            Level, Collision, Navmesh, Lods, Obj, Height, Materials, Shading, Instances, Shapes,
            Preview, Report,
        ]
    };

    /// Its name, as an [`Output`] has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Level => "level",
            Self::Collision => "collision",
            Self::Navmesh => "navmesh",
            Self::Lods => "lods",
            Self::Obj => "obj",
            Self::Height => "height",
            Self::Materials => "materials",
            Self::Shading => "shading",
            Self::Instances => "instances",
            Self::Shapes => "shapes",
            Self::Preview => "preview",
            Self::Report => "report",
        }
    }

    /// Marks files as being of this kind.
    pub(crate) fn of(self, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<Output> {
        Output::all(self.name(), files)
    }
}

/// Every option that has a say in the bytes of a scene's files.
#[derive(Clone, Debug, Default)]
pub(crate) struct Form {
    pub target: Option<Target>,
    only: Vec<Kind>,
    pub select: Vec<String>,
    pub scale: Option<f32>,
    max_error: Option<f32>,
    pub height_range: Option<[f32; 2]>,
    pub instancing: Option<bool>,
    pub omits_lods: bool,
    pub pieces: bool,
    pub channels: bool,
    pub preview_width: Option<u32>,
    pub draws_navmesh: bool,
}

impl Form {
    pub fn engine(&self) -> Option<Engine> {
        self.target?.engine()
    }

    /// `None` for every sample. An engine's own terrain has them all, and instances must stand on that.
    pub fn max_error(&self, scene: &Scene) -> Option<f32> {
        let [x, z] = scene.terrain.as_ref()?.heights.grid().spacing();
        let metres = self.max_error.unwrap_or(x.min(z) * USUAL_ERROR);
        (metres > 0.0 && self.engine().is_none()).then_some(metres)
    }

    /// Whether a scene has so many instances that they are lists, unless nodes were asked for.
    pub fn is_crowded(&self, scene: &Scene) -> bool {
        let selected = scene.scatter.iter().filter(|scatter| self.selects("scatter", &scatter.id));
        let count: usize = selected.map(|scatter| scatter.instances.len()).sum();
        count > MOST_NODES && self.instancing != Some(false)
    }

    pub fn wants(&self, kind: Kind) -> bool {
        use Kind::*;
        match self.target {
            _ if !self.only.is_empty() => self.only.contains(&kind),
            _ if kind == Navmesh => true,
            None => ![Obj, Shading, Instances].contains(&kind),
            Some(Target::Godot) => [Level, Shading].contains(&kind),
            Some(Target::Unreal) => {
                [Level, Collision, Height, Materials, Instances, Report].contains(&kind)
            }
            Some(Target::Unity) => [Level, Collision, Height, Materials, Report].contains(&kind),
            Some(Target::Terrain3d) => [Level, Height, Materials, Report].contains(&kind),
        }
    }

    /// Whether this bake answers for the files that an earlier one wrote as this kind.
    pub fn replaces(&self, kind: &str) -> bool {
        let kinds = if self.only.is_empty() { &Kind::ALL } else { &self.only[..] };
        kinds.iter().any(|own| own.name() == kind)
    }

    /// Whether Godot imports `level.glb`, and makes bodies of the colliders in it.
    pub fn is_for_godot(&self) -> bool {
        self.target.is_some_and(Target::is_godot)
    }

    /// Whether any height is written in 16 bits.
    pub fn needs_range(&self) -> bool {
        self.wants(Kind::Height) && self.target != Some(Target::Terrain3d)
    }
}

/// What to bake, and how. By default it is all of the level, for no engine in particular, with no cache.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) form: Form,
    pub(crate) region: Option<Cell>,
    pub(crate) region_size: Option<u32>,
    memory: Option<u64>,
    pub(crate) cache: Option<PathBuf>,
}

impl Options {
    /// Writes what this engine imports.
    pub fn with_target(mut self, target: Target) -> Self {
        self.form.target = Some(target);
        self
    }

    /// Writes only these kinds of file, and leaves an earlier bake's files of other kinds alone.
    pub fn with_only(mut self, kinds: impl IntoIterator<Item = Kind>) -> Self {
        self.form.only = kinds.into_iter().collect();
        self
    }

    /// Keeps only these groups, layers, nodes or IDs in the meshes and tables. A name may end in `*`.
    pub fn with_selection(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.form.select = names.into_iter().map(Into::into).collect();
        self
    }

    /// Sets the units in a metre of the glTF and OBJ files, from 0.0001 to 10,000.
    pub fn with_scale(mut self, units: f32) -> Result<Self, InvalidValue> {
        self.form.scale =
            Some(InvalidValue::check("the scale", units, 1e-4..=1e4, "units a metre")?);
        Ok(self)
    }

    /// Meshes the terrain with as few triangles as keep it within this of every sample, up to 1,000 km. The
    /// default is a twentieth of its spacing, and with 0 it has every sample.
    pub fn with_max_error(mut self, metres: f32) -> Result<Self, InvalidValue> {
        self.form.max_error = Some(InvalidValue::check("the error", metres, 0.0..=1e6, "m")?);
        Ok(self)
    }

    /// Sets the metres of a 16-bit heightmap's 0 and 65,535, in place of the level's. Fails unless the
    /// second is the greater.
    pub fn with_height_range(mut self, [low, high]: [f32; 2]) -> Result<Self, InvalidValue> {
        let low = InvalidValue::check_place("the least height", low)?;
        InvalidValue::check(
            "the greatest height",
            high,
            low.next_up()..=hf_grid::WORLD_LIMIT,
            "m",
        )?;
        self.form.height_range = Some([low, high]);
        Ok(self)
    }

    /// Writes scatter as lists, or as one node for each instance. By default it is lists past 10,000
    /// instances. Those need `EXT_mesh_gpu_instancing`, or for Godot are in `scatter.tscn`.
    pub fn with_instancing(mut self, instancing: bool) -> Self {
        self.form.instancing = Some(instancing);
        self
    }

    /// Whether `level.glb` has levels of detail, as it has by default.
    pub fn with_lods(mut self, has_lods: bool) -> Self {
        self.form.omits_lods = !has_lods;
        self
    }

    /// Writes buildings as instances of their pieces, and not as one merged mesh each.
    pub fn with_pieces(mut self, pieces: bool) -> Self {
        self.form.pieces = pieces;
        self
    }

    /// Gives buildings their data channels: `COLOR_0`, and the pivots in `TEXCOORD_4` and `5`.
    pub fn with_channels(mut self, channels: bool) -> Self {
        self.form.channels = channels;
        self
    }

    /// Sets the width of `preview.png`, from 64 to 4,096 pixels. It is 1,600 by default, and 512 for a region.
    pub fn with_preview_width(mut self, pixels: u32) -> Result<Self, InvalidValue> {
        self.form.preview_width = Some(crate::preview::check_width(pixels)?);
        Ok(self)
    }

    /// Draws the navigation mesh in `preview.png`, with what cannot be reached in red.
    pub fn with_preview_navmesh(mut self, is_drawn: bool) -> Self {
        self.form.draws_navmesh = is_drawn;
        self
    }

    /// Bakes only the region with these indices. Such jobs can run side by side.
    pub fn with_region(self, region: Cell) -> Self {
        Self { region: Some(region), ..self }
    }

    /// Bakes any terrain in regions of this many quads a side, up to 8,192. It is rounded up to a multiple
    /// of 64. By default, a terrain of more than 2,049² samples is baked in regions of 1,024.
    pub fn with_region_size(self, quads: u32) -> Result<Self, InvalidValue> {
        InvalidValue::check("a region's size", quads as f32, 1.0..=8192.0, "quads")?;
        Ok(Self { region_size: Some(quads.next_multiple_of(64)), ..self })
    }

    /// Sets the memory to bake regions in, which is 1 GiB by default. With more, more are baked at once.
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Keeps costly results in this folder, so that a later bake redoes only what has changed. Any number
    /// of levels and programs can share it. It is kept within about 1 GiB, and can be deleted at any time.
    pub fn with_cache(self, folder: impl Into<PathBuf>) -> Self {
        Self { cache: Some(folder.into()), ..self }
    }

    pub(crate) fn memory(&self) -> u64 {
        self.memory.unwrap_or(1 << 30)
    }
}
