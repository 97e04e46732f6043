use hf_synth::{Material, Part};

/// One mesh of a scene, with all that an engine needs to show it and collide with it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// Unique in the scene, and the same after any edit elsewhere.
    pub name: String,
    /// What it is part of: `terrain`, `water`, `connectors`, `buildings`, `floor:` and a layer's name, or
    /// `fittings:` and the ID of the building whose doors and windows it shows.
    pub group: String,
    /// Its mesh and colliders.
    pub part: Part,
    /// The material of each of the mesh's ranges.
    pub materials: Vec<Material>,
}
