//! hf-synth through its public interface.

mod boxes;
mod checks;
mod connectors;
mod ground;
mod reconcile;
mod shells;
mod support;
