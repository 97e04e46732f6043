#![doc = include_str!("../README.md")]

mod cell;
mod cell_set;
mod error;
mod flood;
mod floor_plan;
mod height_source;
mod height_target;
mod heightfield;
mod history;
mod layer;
mod limit;
mod names;
mod noise;
mod paint_grid;
mod poisson;
mod problem;
mod progress;
mod raster;
mod seed;
mod stack;
mod surface;
mod tiles;
mod transform;
mod weights;

pub use cell::{CELL_LIMIT, Cell, CellRect};
pub use cell_set::CellSet;
pub use error::{GridError, InvalidValue};
pub use floor_plan::{FloorPlan, PlanError, PlanGrid};
pub use height_source::{HeightSlice, HeightSource, QUAD_TRIANGLES, SampleGrid, quad_height};
pub use height_target::{HeightSliceMut, HeightTarget};
pub use heightfield::{Heightfield, HeightfieldPatch};
pub use history::{History, Undoable};
pub use layer::{
    Axis, CellPaint, Dirty, Edge, EdgeState, Layer, LayerPatch, Opening, Slot, Structure, WriteLog,
};
pub use limit::{Limit, Limits};
pub use names::nearest_name;
pub use noise::{Noise, NoiseKind};
pub use paint_grid::PaintGrid;
pub use poisson::{PoissonDisc, SeededPoint};
pub use problem::{FileError, NoFiles, Problem, ProblemKind};
pub use progress::Progress;
pub use raster::{HeightEncoding, Raster, RasterDoubt, RasterHints, SampleType};
pub use seed::Seed;
pub use stack::{LayerId, LayerStack, StackPatch};
pub use surface::{GroundQueries, SurfacePoint};
pub use transform::{Transform, as_typed};
pub use weights::{MaterialWeights, MaterialWeightsPatch};

/// The greatest distance from the origin, in metres, that any place or height may have.
pub const WORLD_LIMIT: f32 = 1.0e7;
