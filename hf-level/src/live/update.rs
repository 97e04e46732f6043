use hf_grid::{Cell, CellRect};

use crate::evaluator::Delta;

/// What an engine has to patch after an update of a [`LiveScene`](crate::LiveScene).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Update {
    /// Nodes by name, for their meshes, materials and places.
    pub meshes: Delta<String>,
    /// Nodes by name, for their colliders. Painting changes none.
    pub colliders: Delta<String>,
    /// Objects by ID.
    pub objects: Delta<String>,
    /// Chunks of instances, by their scatter's ID and their index in its
    /// [`Instances`](hf_brush::Instances).
    pub instances: Delta<(String, Cell)>,
    /// Rectangles of the terrain's samples that hold every changed height and hole, and all that has
    /// come into view.
    pub heights: Vec<CellRect>,
    /// The same for the material weights.
    pub weights: Vec<CellRect>,
    /// Tiles of the scene's [`navigation`](crate::Scene::navigation), by their agent's name and their index.
    pub navigation: Delta<(String, Cell)>,
    /// Whether the scene has caught up with the document.
    pub is_done: bool,
}
