use std::collections::BTreeMap;
use std::sync::Arc;

use hf_brush::{Runoff, Volume};
use hf_grid::{CellRect, GroundQueries, HeightSource, Heightfield, MaterialWeights};
use hf_sdf::PlacedShape;
use hf_synth::Material;

use super::probe::{LevelShape, trace_step};
use crate::Problem;
use crate::document::is_made;
use crate::extent::{Extent, meet};
use crate::problem::{Place, unknown};

/// A level's ground.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Terrain {
    /// Its heights and holes. Only those of [`Self::samples`] have been evaluated.
    pub heights: Heightfield,
    /// What it can be painted with. Unpainted ground is the first.
    pub materials: Vec<Material>,
    /// The mix at each sample, by places in `materials`.
    pub weights: MaterialWeights,
    /// The earth that each shape, sculpting or erosion edit moved, before any fading.
    pub earthworks: Vec<Earthwork>,
    /// The flow and deposit maps of the last hydraulic erosion.
    pub runoff: Option<Runoff>,
    /// The metres that the level gives for a 16-bit heightmap's 0 and 65,535.
    pub range: Option<[f32; 2]>,
    /// Lighter copies of materials, by their places, for where they are mixed with lighter ones.
    pub(crate) lightened: BTreeMap<u8, Material>,
    pub(crate) samples: CellRect,
    /// The quads that cuts have replaced.
    pub(crate) cut_quads: hf_grid::CellSet,
    pub(crate) base: f32,
    pub(crate) shapes: Vec<Arc<LevelShape>>,
    pub(crate) sea: Option<f32>,
    /// What the scatters that read the land have read of it, by their IDs.
    pub(crate) readings: BTreeMap<String, Arc<super::Reading>>,
}

impl Terrain {
    pub(crate) fn new(heights: Heightfield, base: f32) -> Self {
        Self {
            samples: heights.bounds(),
            heights,
            materials: Vec::new(),
            lightened: BTreeMap::new(),
            weights: MaterialWeights::new(0),
            earthworks: Vec::new(),
            runoff: None,
            range: None,
            cut_quads: hf_grid::CellSet::new(),
            base,
            shapes: Vec::new(),
            sea: None,
            readings: BTreeMap::new(),
        }
    }

    /// The samples that the scene covers: all within the bounds, those of one region of a
    /// [`World`](crate::World), or those in a [`LiveScene`](crate::LiveScene)'s view. A view that misses
    /// the terrain has only the nearest sample, and so no quads.
    pub fn samples(&self) -> CellRect {
        self.samples
    }

    /// [`Self::samples`], less the row and the column that it shares with its greater neighbours.
    pub(crate) fn own_samples(&self) -> CellRect {
        let (last, end) = (self.samples.max(), self.heights.bounds().max());
        CellRect::new(self.samples.min(), [0, 1].map(|i| last[i] - i32::from(last[i] < end[i])))
    }

    /// What a `y` counts from at a point: the height there, in a hole too, unless it is off the terrain.
    pub(crate) fn datum_at(&self, point: [f32; 2]) -> Option<f32> {
        let is_within = meet(self.extent_of(self.heights.bounds()), [point.map(f64::from); 2]);
        let surface = self.heights.surface_at(point).map(|surface| surface.height());
        surface.or_else(|| is_within.then(|| super::probe::height_at(point, &self.heights)))
    }

    pub(crate) fn quad_area(&self) -> f64 {
        self.heights.grid().spacing().map(f64::from).iter().product()
    }

    /// Beyond the bounds, they are those of the edge.
    pub(crate) fn quads_under(&self, extent: Extent) -> CellRect {
        let (grid, bounds) = (self.heights.grid(), self.heights.bounds());
        let quads = CellRect::new(bounds.min(), bounds.max().map(|c| c - 1));
        let quad = |at: [f64; 2]| {
            let steps =
                |i: usize| (at[i] - f64::from(grid.origin()[i])) / f64::from(grid.spacing()[i]);
            quads.clamp_cell([0, 1].map(|axis| steps(axis).floor() as i32))
        };
        CellRect::new(quad(extent[0]), quad(extent[1]))
    }

    pub(crate) fn extent_of(&self, samples: CellRect) -> Extent {
        [samples.min(), samples.max()].map(|at| self.heights.grid().position(at))
    }

    /// The same ground before any edit, without its materials.
    pub(crate) fn blank(&self) -> Self {
        let level = Heightfield::flat(self.base).unwrap_or_default();
        Self::new(
            level.with_grid(self.heights.grid()).with_bounds(self.heights.bounds()),
            self.base,
        )
    }

    /// Where a material is mixed with a lighter one, the terrain's meshes wear a lightened copy of it, which
    /// their vertex colours darken again. For such a copy, this is the material that it was made from.
    pub fn original_of(&self, worn: &Material) -> Option<&Material> {
        let (&id, _) = self.lightened.iter().find(|(_, copy)| *copy == worn)?;
        self.materials.get(usize::from(id))
    }

    /// The height of the sea, if there is one.
    pub fn sea_level(&self) -> Option<f32> {
        self.sea
    }

    /// The metres between the points at which to trace a shape's outline: the terrain's own spacing, or
    /// a multiple of it for a shape that is thousands of samples wide, or far wider than the terrain.
    pub fn trace_step(&self, shape: &PlacedShape) -> f32 {
        trace_step(shape, &self.heights)
    }

    /// The shape with an ID that [`LiveScene::pick`](crate::LiveScene::pick) gives.
    pub fn shape(&self, id: &str) -> Option<&PlacedShape> {
        self.shapes.iter().rev().find(|shape| &*shape.id == id).map(|shape| &shape.placed)
    }

    /// The shapes in order, each with its ID if it was given one. They give outlines and centre lines.
    pub fn shapes(&self) -> impl Iterator<Item = (Option<&str>, &PlacedShape)> {
        self.shapes.iter().map(|shape| (Some(&*shape.id).filter(|id| !is_made(id)), &shape.placed))
    }

    pub(crate) fn material_id(&self, name: &str, place: &Place) -> Result<u8, Problem> {
        let names = || self.materials.iter().map(|material| material.name.as_str());
        let missing = || {
            place.unknown(
                unknown("material in terrain.materials named", name, names())
                    + ", or add it to that list",
            )
        };
        let is_meant = |known: &str| known == name || known == crate::document::short_name(name);
        names().position(is_meant).map(|id| id as u8).ok_or_else(missing)
    }
}

/// The earth that one edit moved.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Earthwork {
    /// The edit's place in the level, such as `terrain.edits[3].raise`, after the name of an
    /// included file. In a region, it is the edit's ID, given or made.
    pub place: String,
    /// Its ID, if it has one.
    pub id: Option<String>,
    /// The cubic metres by which it left the ground lower, and higher.
    pub volume: Volume,
}
