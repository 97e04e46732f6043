//! What colliders and triggers need of a glTF file beyond plain meshes.

use hf_synth::Collider;
use serde_json::{Value, json};

use super::{Glb, GlbMesh};

pub(super) const SHAPES: &str = "OMI_physics_shape";

impl GlbMesh {
    pub(crate) fn index(self) -> usize {
        self.0
    }
}

impl Glb {
    /// Adds a shape of `OMI_physics_shape`, for a node of `OMI_physics_body`, and returns its index.
    pub(crate) fn physics_shape(&mut self, shape: Value) -> usize {
        self.used.extend([SHAPES, "OMI_physics_body"].map(String::from));
        self.physics_shapes.push(shape);
        self.physics_shapes.len() - 1
    }

    /// Adds a node that is in no group, for another to have among its children, and returns its index.
    pub(crate) fn loose_node(&mut self, node: &Value) -> usize {
        self.nodes.push(node.to_string());
        self.nodes.len() - 1
    }

    /// What an engine needs, beside the positions of its mesh, to make a heightfield of a collider.
    pub(crate) fn heightfield_extras(&self, collider: &Collider) -> Option<Value> {
        let Collider::Heightfield { width, spacing, heights, holes } = collider else {
            return None;
        };
        let spacing = spacing.map(|metres| f64::from(metres) * self.units());
        Some(
            json!({"columns": width, "rows": heights.len() / width.max(&1), "spacing": spacing, "holes": holes}),
        )
    }
}
