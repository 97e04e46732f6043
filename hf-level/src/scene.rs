use std::collections::BTreeMap;

use std::sync::Arc;

use hf_brush::{Instances, Runoff, Volume};
use hf_grid::{HeightSource, Heightfield, LayerId, LayerStack, MaterialWeights};
use hf_sdf::{PlacedLandform, WaterSurface};
use hf_synth::{Alpha, Connector, Material, Model, Surface};

use crate::Problem;
use crate::material::{Palette, channels};

/// A level's ground.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Terrain {
    /// Its heights and holes, within its bounds.
    pub heights: Heightfield,
    /// What it can be painted with. Unpainted ground is the first.
    pub materials: Vec<Material>,
    /// The mix at each sample, by places in `materials`.
    pub weights: MaterialWeights,
    /// The earth that each sculpting or erosion edit moved.
    pub earthworks: Vec<Earthwork>,
    /// The flow and deposit maps of the last hydraulic erosion.
    pub runoff: Option<Runoff>,
    pub(crate) base: f32,
    pub(crate) shapes: Vec<PlacedShape>,
    pub(crate) sea: Option<(f32, WaterSurface)>,
}

impl Terrain {
    /// The height of the sea, if there is one.
    pub fn sea_level(&self) -> Option<f32> {
        self.sea.as_ref().map(|&(level, _)| level)
    }

    /// The metres between the points at which to trace a shape's outline or water: the terrain's own
    /// spacing, or a multiple of it for a shape that is thousands of samples wide.
    pub fn trace_step(&self, shape: &PlacedLandform) -> f32 {
        let grid = self.heights.grid();
        let ([width, depth], [dx, dz]) = (shape.writes(grid).size(), grid.spacing());
        dx.max(dz) * width.max(depth).div_ceil(4000) as f32
    }

    /// The shapes in order, each with its ID if it has one. They give outlines and centre lines.
    pub fn shapes(&self) -> impl Iterator<Item = (Option<&str>, &PlacedLandform)> {
        self.shapes.iter().map(|shape| (shape.id.as_deref(), &shape.landform))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PlacedShape {
    pub id: Option<String>,
    pub landform: PlacedLandform,
    pub is_road: bool,
    pub water: Option<WaterSurface>,
}

/// The earth that one edit moved.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Earthwork {
    /// The edit's place in the level, such as `terrain.edits[3].raise`.
    pub place: String,
    /// Its ID, if it has one.
    pub id: Option<String>,
    /// The cubic metres that it cut and filled.
    pub volume: Volume,
}

/// The instances of one scatter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scattered {
    /// The scatter's ID.
    pub id: String,
    /// What each instance shows.
    pub model: Arc<Model>,
    /// Where they stand.
    pub instances: Instances,
}

/// What a level's edits come to. [`Scene::nodes`] meshes it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// The ground, if the level has any.
    pub terrain: Option<Terrain>,
    /// The floors.
    pub layers: LayerStack,
    /// The ramps and stairs between them.
    pub connectors: Vec<Connector>,
    /// The scattered models.
    pub scatter: Vec<Scattered>,
    /// What was odd about the level, but did not stop it from being built.
    pub warnings: Vec<Problem>,
    pub(crate) palette: Palette,
    /// The materials that the level gives to a layer's surfaces.
    pub(crate) looks: BTreeMap<(LayerId, Surface), Material>,
}

impl Scene {
    /// A scene of layers that were painted by other means than a level's edits.
    pub fn from_layers(layers: LayerStack, connectors: Vec<Connector>) -> Self {
        Self { layers, connectors, ..Self::default() }
    }

    pub(crate) fn material(&self, layer: Option<LayerId>, surface: Surface) -> Material {
        /// Told apart at a glance, for material IDs that have no name.
        const UNNAMED: [u32; 6] = [0x8f9fb0, 0xa87866, 0x86a07c, 0xc2b068, 0x9c86a8, 0x6f9c9c];
        let chosen = layer.and_then(|layer| self.looks.get(&(layer, surface)));
        chosen.cloned().unwrap_or_else(|| match surface {
            Surface::Floor(0) => self.palette.preset("floor"),
            Surface::Floor(id) => {
                Material::new(format!("floor_{id}"), channels(UNNAMED[usize::from(id - 1) % 6]))
            }
            Surface::Water => {
                let mut water = self.palette.preset("shallow_water");
                (water.color[3], water.alpha) = (0.75, Alpha::Blend);
                water
            }
            Surface::Wall => self.palette.preset("wall"),
            Surface::Ceiling => self.palette.preset("ceiling"),
            Surface::Connector => self.palette.preset("stairs"),
            _ => self.palette.preset("ground"),
        })
    }
}
