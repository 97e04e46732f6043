use std::collections::BTreeMap;

use hf_grid::{Heightfield, LayerId, LayerStack};
use hf_synth::{Connector, Surface};

use crate::material::Palette;
use crate::{Material, Problem};

/// A level's ground.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Terrain {
    /// Its heights, within its bounds.
    pub heights: Heightfield,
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
                Material::new(format!("floor_{id}"), UNNAMED[usize::from(id - 1) % 6])
            }
            Surface::Wall => self.palette.preset("wall"),
            Surface::Ceiling => self.palette.preset("ceiling"),
            Surface::Connector => self.palette.preset("stairs"),
            _ => self.palette.preset("ground"),
        })
    }
}
