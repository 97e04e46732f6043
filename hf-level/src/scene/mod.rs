//! What a level comes to, and its meshes.

mod blend;
mod cuts;
mod footing;
mod houses;
mod node;
mod nodes;
mod resting;
mod shading;
mod terrain_nodes;
mod volumes;
mod water;

pub use footing::model_collider_materials;
pub use houses::PlacedBuilding;
pub(crate) use houses::{HouseLook, node_name, overlaps};
pub use node::Node;
pub(crate) use nodes::{TERRAIN_CHUNK, terrain_name};
pub(crate) use shading::{SHADE_REACH, Structures};
pub use terrain_nodes::FarTerrain;
pub use volumes::Volume;
pub(crate) use water::{REGION_SIDE, WaterCache};

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hf_brush::Instances;
use hf_grid::{Cell, CellRect, GroundQueries, LayerId, LayerStack};
use hf_synth::{Connector, Landing, Material, Model, Surface};

use crate::cutting::{CheckedSolid, Cut, WorksLooks};
use crate::document::Property;
use crate::material::{ConnectorLook, Palette, unnamed_floor};
use crate::{Observations, Problem, Terrain};

/// A single model or marker, in its place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Its ID.
    pub id: String,
    /// What it shows. A marker shows nothing.
    pub model: Option<Arc<Model>>,
    /// Where it stands.
    pub position: [f32; 3],
    /// Its turn, as a unit quaternion `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// Its size along its own x, y and z.
    pub scale: [f32; 3],
    /// The pieces of its volume, in its own space. It has none unless it is a trigger.
    pub volume: Vec<hf_synth::Collider>,
    /// The user's own values.
    pub props: BTreeMap<String, Property>,
    pub(crate) fit: hf_synth::Fit,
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
    /// The buildings, by ID.
    pub buildings: BTreeMap<String, crate::PlacedBuilding>,
    /// The single models and markers.
    pub objects: Vec<Object>,
    /// The scattered models.
    pub scatter: Vec<Scattered>,
    /// Where each agent can walk. It is empty unless the level has `navigation`.
    pub navigation: Vec<crate::Navigation>,
    /// What was odd about the level, but did not stop it from being built.
    pub warnings: Vec<Problem>,
    /// What the warnings and earthworks follow from, for putting those of regions together.
    pub observations: Observations,
    /// Where meshing and exporting it keep their costly results, if anywhere.
    pub memo: crate::Memo,
    /// For a region, its share of the floors, connectors and water, which are meshed across regions.
    pub(crate) shared_nodes: Option<Vec<Node>>,
    /// For a region, all that shades its ground, which includes some of its neighbours' structures.
    pub(crate) shared_structures: Option<Structures>,
    pub(crate) limits: hf_grid::Limits,
    pub(crate) max_error: Option<f32>,
    /// Whether a live scene leaves out baked occlusion, and the materials of whole chunks of terrain.
    pub(crate) is_unshaded: bool,
    /// Where floors, buildings and objects meet the ground, in all of the level.
    pub(crate) structures: Vec<crate::extent::Extent>,
    pub(crate) palette: Palette,
    /// The materials that the level gives to a layer's surfaces.
    pub(crate) looks: BTreeMap<(LayerId, Surface), Material>,
    /// Likewise for connectors, by their ends.
    pub(crate) connector_looks: BTreeMap<[Landing; 2], ConnectorLook>,
    /// The layers that have no ground left over them.
    pub(crate) open_to_sky: BTreeSet<LayerId>,
    pub(crate) works_looks: WorksLooks,
    pub(crate) solids: Vec<Arc<CheckedSolid>>,
    /// By tile.
    pub(crate) cuts: BTreeMap<Cell, Arc<Cut>>,
    /// Those of a region or a view.
    pub(crate) shown_tiles: Option<CellRect>,
}

impl Scene {
    /// A scene of layers that were painted by other means than a level's edits.
    pub fn from_layers(layers: LayerStack, connectors: Vec<Connector>) -> Self {
        Self { layers, connectors, ..Self::default() }
    }

    /// How many solids it has, whether they add or carve.
    pub fn solid_count(&self) -> usize {
        self.solids.len()
    }

    /// The limits that it was built within.
    pub fn limits(&self) -> hf_grid::Limits {
        self.limits
    }

    /// Whether any floor, wall or ceiling looks otherwise than it would in [`Self::from_layers`].
    pub fn has_floor_materials(&self) -> bool {
        let plain = Self::default();
        let is_own =
            |layer, surface| self.material(layer, surface) != plain.material(None, surface);
        let of_layer = |(id, _)| [Surface::Wall, Surface::Ceiling].map(|surface| (id, surface));
        let mut surfaces = self.looks.keys().copied().chain(self.layers.iter().flat_map(of_layer));
        surfaces.any(|(layer, surface)| is_own(Some(layer), surface))
            || !self.connector_looks.is_empty()
    }

    pub(crate) fn terrain_height(&self, at: [f32; 2]) -> Option<f32> {
        Some(self.terrain.as_ref()?.heights.surface_at(at)?.height())
    }

    pub(crate) fn material(&self, layer: Option<LayerId>, surface: Surface) -> Material {
        let chosen = layer.and_then(|layer| self.looks.get(&(layer, surface)));
        chosen.cloned().unwrap_or_else(|| match surface {
            Surface::Floor(id) => match unnamed_floor(id) {
                Some((name, color)) => Material::new(name, color),
                None => self.palette.preset("floor"),
            },
            Surface::Wall => self.palette.preset("wall"),
            Surface::Ceiling => self.palette.preset("ceiling"),
            Surface::Connector => self.palette.preset("stairs"),
            _ => self.palette.preset("ground"),
        })
    }
}
