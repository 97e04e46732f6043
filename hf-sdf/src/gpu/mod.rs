//! Composition in a compute shader, for any graphics API: the WGSL, and the buffers that it reads.
//!
//! The CPU lists the shapes that reach each tile of 64 by 64 samples, and works out their noise. The
//! shader does the rest, for every outline, mode and curve. The feature `wgpu31` runs it for you.
//!
//! A height is within 1 mm, plus a hundred-thousandth of the greatest height in play, of what the CPU
//! gives with the outlines moved by up to 1 mm. It may differ between devices, so bake on the CPU.
//!
//! ```
//! use hf_grid::{CellRect, Heightfield, SampleGrid};
//! use hf_sdf::gpu::{Job, Packed};
//! use hf_sdf::{Composition, Shape};
//!
//! let (ground, mut shapes) = (Heightfield::default(), Composition::default());
//! shapes.set(7, Shape::circle(20.0)?.with_height(5.0)?.place(&ground))?;
//!
//! let (mut packed, samples) = (Packed::default(), CellRect::new([-64, -64], [63, 191]));
//! packed.pack(&Job::new(&shapes, &ground), SampleGrid::default(), samples, samples.min())?;
//! assert_eq!(packed.buffers()[2].len(), 112); // One shape.
//! assert_eq!(packed.workgroups(), [16, 32, 1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod pack;
mod records;

use hf_grid::{GridError, HeightSource, InvalidValue, MaterialWeights};
use rustc_hash::FxHashMap;

use crate::error::check_margin;
use crate::{Composition, ShapeError};
pub use pack::Packed;

/// The shader. Its entry point is `compose`, and it has one bind group.
///
/// | Binding | Resource |
/// |---|---|
/// | 0 | A uniform buffer: the first of [`Packed::buffers`] |
/// | 1 to 4 | Read-only storage buffers: the others |
/// | 5 | Heights in metres: a write-only storage texture of `r32float` |
/// | 6 | Influence: one of `r32uint`, with [`crate::Relief::NO_SHAPE`] where no shape decides |
/// | 7 | Material weights: a 2D array of `rgba8unorm`, with at least one layer |
pub const WGSL: &str = include_str!("compose.wgsl");

/// Why shapes could not be composed on the GPU.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// The CPU would refuse the work too, or it was cancelled.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// There is no graphics adapter.
    #[error("found no graphics adapter: install a driver, or compose on the CPU")]
    NoAdapter(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// The work is past a limit of the device or of the shader.
    #[error("this needs at least {needed} {what}, and the GPU's limit is {limit}")]
    #[non_exhaustive]
    PastLimit {
        /// What is counted.
        what: &'static str,
        /// How many the work needs.
        needed: u64,
        /// The most that is allowed.
        limit: u64,
    },
    /// The device refused the work, ran out of memory or was lost.
    #[error("the GPU failed: {0}")]
    Device(String),
}

impl From<GridError> for GpuError {
    fn from(error: GridError) -> Self {
        Self::Shape(error.into())
    }
}

/// The one limit that a smaller area may keep to.
pub(crate) const BUFFER_BYTES: &str = "bytes of buffers";

pub(crate) fn check_limit(what: &'static str, needed: u64, limit: u64) -> Result<(), GpuError> {
    if needed > limit { Err(GpuError::PastLimit { what, needed, limit }) } else { Ok(()) }
}

/// Which materials have a map, and which shapes paint.
#[derive(Clone, Debug, Default)]
pub struct Painting {
    materials: Vec<u8>,
    paints: FxHashMap<u32, (u8, f32)>,
    widest_fade: f32,
}

impl Painting {
    /// Gives these materials a channel each, four to a layer of the maps, as
    /// [`MaterialWeights::export_rgba`] does. A repeat is left out.
    pub fn new(materials: &[u8]) -> Self {
        let mut seen = [false; 256];
        let is_new = |id: &u8| !std::mem::replace(&mut seen[usize::from(*id)], true);
        Self { materials: materials.iter().copied().filter(is_new).collect(), ..Self::default() }
    }

    /// The layers that the material maps need.
    pub fn layers(&self) -> u32 {
        self.materials.len().div_ceil(4) as u32
    }

    /// Has the shape with this ID paint as [`PlacedShape::paint`](crate::PlacedShape::paint)
    /// does, in the order of the shapes. Fails unless `fade` is from 0 to 1,000 km.
    pub fn set(&mut self, id: u32, material: u8, fade: f32) -> Result<(), InvalidValue> {
        self.widest_fade = self.widest_fade.max(check_margin("fade", fade)?);
        self.paints.insert(id, (material, fade));
        Ok(())
    }

    /// Stops a shape from painting, and returns whether it did.
    pub fn remove(&mut self, id: u32) -> bool {
        self.paints.remove(&id).is_some()
    }
}

/// What to compose: shapes, the ground under them, and perhaps paint.
#[derive(Debug)]
pub struct Job<'a, G: ?Sized> {
    pub(crate) shapes: &'a Composition,
    ground: &'a G,
    painting: Option<(&'a Painting, &'a MaterialWeights)>,
    /// Whether the weights are the same at every sample.
    is_unpainted: bool,
}

impl<'a, G: HeightSource + ?Sized> Job<'a, G> {
    /// Heights and influence, as [`Composition::compose`] makes them.
    pub fn new(shapes: &'a Composition, ground: &'a G) -> Self {
        Self { shapes, ground, painting: None, is_unpainted: true }
    }

    /// Makes material maps too, by painting over `weights`, which are on the grid of the maps.
    pub fn with_painting(self, painting: &'a Painting, weights: &'a MaterialWeights) -> Self {
        let is_unpainted = weights.materials().len() == 1;
        Self { painting: Some((painting, weights)), is_unpainted, ..self }
    }

    /// The layers of material maps that this writes.
    pub fn layers(&self) -> u32 {
        self.painting.map_or(0, |(painting, _)| painting.layers())
    }
}
