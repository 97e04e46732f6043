//! The terrain as images, for its shader or for an engine's own terrain.

use hf_bake::session::{Ground, Heights, Layout, Paint};
use hf_grid::CellRect;
use hf_io::level::TerrainLayers;

use crate::lending::{Loan, first_of};

/// A rectangle of the terrain's samples, along x and z. Its values go row by row.
#[repr(C)]
pub struct HfSamples {
    pub least: [i32; 2],
    pub size: [u32; 2],
}

/// Where some samples lie.
#[repr(C)]
pub struct HfLayout {
    pub samples: HfSamples,
    /// The x and z of the first.
    pub corner: [f64; 2],
    pub spacing: [f32; 2],
}

/// The terrain's materials at some samples.
#[repr(C)]
pub struct HfPaint {
    pub layout: HfLayout,
    /// Four bytes each: the indices of the strongest layers.
    pub ids: *const u8,
    /// Four bytes each: their shares.
    pub weights: *const u8,
}

/// The ground at some samples.
#[repr(C)]
pub struct HfHeights {
    pub samples: HfSamples,
    pub metres: *const f32,
    /// 255 at the least sample of each quad that is a hole, and otherwise 0.
    pub holes: *const u8,
}

/// What to write into the terrain's images. A large terrain arrives over several patches.
#[repr(C)]
pub struct HfGround {
    /// If there is one, make the images afresh.
    pub layout: *const HfLayout,
    pub heights: *const HfHeights,
    pub heights_count: usize,
    pub paint: *const HfPaint,
    pub paint_count: usize,
}

/// The terrain's materials as two arrays of square textures, with four bytes to a pixel.
#[repr(C)]
pub struct HfLayers {
    pub count: usize,
    pub side: usize,
    /// sRGB colours, with heights as alpha.
    pub colors: *const u8,
    /// The normal's x and y, the roughness and the occlusion.
    pub surfaces: *const u8,
    /// Four floats for each layer, as the shader's `looks`. The first is its repeats in a metre.
    pub looks: *const f32,
}

impl HfSamples {
    fn of(samples: CellRect) -> Self {
        Self { least: samples.min(), size: samples.size().map(|count| count as u32) }
    }
}

impl HfPaint {
    pub fn of(paint: &Paint, _: &mut Loan) -> Self {
        let (samples, corner, spacing) =
            (HfSamples::of(paint.samples), paint.corner, paint.spacing);
        Self {
            layout: HfLayout { samples, corner, spacing },
            ids: first_of(&paint.ids).cast(),
            weights: first_of(&paint.weights).cast(),
        }
    }
}

impl HfGround {
    pub fn of(ground: &Ground, loan: &mut Loan) -> Self {
        let layout = |&Layout { samples, corner, spacing, .. }: &Layout, _: &mut Loan| HfLayout {
            samples: HfSamples::of(samples),
            corner,
            spacing,
        };
        let heights = |heights: &Heights, _: &mut Loan| HfHeights {
            samples: HfSamples::of(heights.samples),
            metres: first_of(&heights.metres),
            holes: first_of(&heights.holes),
        };
        Self {
            layout: loan.each(ground.layout.as_slice(), layout),
            heights: loan.each(&ground.heights, heights),
            heights_count: ground.heights.len(),
            paint: loan.each(&ground.paint, HfPaint::of),
            paint_count: ground.paint.len(),
        }
    }
}

impl HfLayers {
    pub fn of(layers: &TerrainLayers, _: &mut Loan) -> Self {
        Self {
            count: layers.looks.len(),
            side: layers.side,
            colors: first_of(&layers.colors).cast(),
            surfaces: first_of(&layers.surfaces).cast(),
            looks: first_of(&layers.looks).cast(),
        }
    }
}
