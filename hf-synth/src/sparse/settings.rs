use std::hash::{Hash, Hasher};

use bytemuck::cast_slice;
use hf_grid::{CellRect, HeightSource, MaterialWeights};

use crate::ground::{corners_of, quads_inside};

/// How far a material's share may be from what the vertices round it give.
const PAINT_ERROR: f32 = 0.125;

/// How far a mesh may be from the samples.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tolerance {
    pub metres: f32,
    pub paint: f32,
}

/// What [`Mesher::adaptive_terrain_with`](crate::Mesher::adaptive_terrain_with) keeps of the ground.
#[derive(Clone, Copy, Debug)]
pub struct Adaptive<'a> {
    pub(super) tolerance: Tolerance,
    /// For a far level of detail, that of all but its sides.
    pub(super) inside: Option<Tolerance>,
    pub(super) paint: Option<&'a MaterialWeights>,
    pub(super) paint_errors: &'a [f32],
    pub(super) exact: &'a [CellRect],
}

impl<'a> Adaptive<'a> {
    /// No sample is more than `max_error` metres above or below the mesh.
    pub fn new(max_error: f32) -> Self {
        let tolerance = Tolerance { metres: max_error, paint: PAINT_ERROR };
        Self { tolerance, inside: None, paint: None, paint_errors: &[], exact: &[] }
    }

    /// Keeps each material's share within an eighth at every sample, so that a flat road keeps its edges.
    pub fn with_paint(self, paint: &'a MaterialWeights) -> Self {
        Self { paint: Some(paint), ..self }
    }

    /// Keeps some materials' shares closer than that, as a light one on dark ground needs. The list has
    /// the error that each may have, by its ID. Far levels of detail keep to it only along their sides.
    pub fn with_paint_errors(self, paint_errors: &'a [f32]) -> Self {
        Self { paint_errors, ..self }
    }

    /// Makes a vertex of each of these samples, as where a house stands. Chunks that share a side must be
    /// given the same samples of it.
    pub fn with_exact(self, samples: &'a [CellRect]) -> Self {
        Self { exact: samples, ..self }
    }

    /// For a far level of detail. The sides stay as they are, so it joins its neighbours at any level.
    /// Within them, only these errors of height and of paint count, and no sample is exact.
    pub fn coarser_inside(self, max_error: f32, paint_error: f32) -> Self {
        Self { inside: Some(Tolerance { metres: max_error, paint: paint_error }), ..self }
    }

    /// Like [`Mesh::write_hash`](crate::Mesh::write_hash), with all that the mesh of some quads is made from.
    pub fn write_hash(
        self,
        source: &(impl HeightSource + ?Sized),
        quads: CellRect,
        mut hasher: &mut dyn Hasher,
    ) {
        let Self { tolerance, inside, paint, paint_errors, exact } = self;
        let Some(quads) = quads_inside(source, quads) else { return };
        let bits = |Tolerance { metres, paint }| [metres, paint].map(f32::to_bits);
        let grid = [source.grid().origin(), source.grid().spacing()];
        (bits(tolerance), inside.map(bits), exact, quads).hash(&mut hasher);
        (cast_slice::<_, u32>(paint_errors), cast_slice::<_, u32>(&grid)).hash(&mut hasher);
        paint.and_then(|paint| paint.planes(corners_of(quads)).ok()).hash(&mut hasher);

        // Normals and the rims of holes look one step beyond.
        let samples = corners_of(quads).grown(1).intersection(source.bounds());
        let mut heights = Vec::new();
        samples.inspect(|&samples| source.read(samples, &mut heights));
        (samples, cast_slice::<_, u32>(&heights)).hash(&mut hasher);
        let around = quads_inside(source, quads.grown(1)).filter(|&all| source.may_have_holes(all));
        let holes = around.iter().flat_map(CellRect::cells).filter(|&quad| source.is_hole(quad));
        holes.for_each(|quad| quad.hash(&mut hasher));
    }
}
