pub use hf_synth::ConnectorKind;

use hf_grid::Cell;

use super::lenient::whole;

edit! {
    /// A ramp or stairs between two painted cells.
    ConnectorDef required {
        /// Where one stands at one end.
        from: ConnectorEnd,
        /// Where one stands at the other.
        to: ConnectorEnd,
    } {
        /// Chosen by the rise by default.
        kind: ConnectorKind,
        /// In cells of the lower layer. 1 by default.
        #[serde(deserialize_with = "whole")]
        width: Option<u32>,
        /// The greatest height of a step. 0.2 m by default.
        step_height: Option<f32>,
        /// The height that is cleared above it. 2.1 m by default.
        headroom: Option<f32>,
        /// Makes stairs collide as steps, and not as a ramp.
        step_colliders: bool,
        /// What it is made of. `stairs` by default.
        material: Option<String>,
    }
}

section! {
    /// A cell of a layer.
    ConnectorEnd required {
        /// The layer's `id`.
        layer: String,
        /// The cell.
        #[serde(deserialize_with = "whole")]
        cell: Cell,
    }
}

section! {
    /// How connectors that are found are built. The keys are those of [`ConnectorDef`].
    AutoConnectors {
        /// With `false`, none are found.
        enabled: Option<bool>,
        /// Chosen by the rise by default.
        kind: ConnectorKind,
        /// The greatest width, in cells. 1 by default.
        #[serde(deserialize_with = "whole")]
        width: Option<u32>,
        /// 0.2 m by default.
        step_height: Option<f32>,
        /// 2.1 m by default.
        headroom: Option<f32>,
        /// Makes stairs collide as steps.
        step_colliders: bool,
        /// What they are made of. `stairs` by default.
        material: Option<String>,
    }
}
