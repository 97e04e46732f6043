//! hf-synth through its public interface.

mod boxes;
mod checks;
mod clipmap;
mod connectors;
mod fits;
mod ground;
mod reconcile;
mod remeshing;
mod sheet;
mod shells;
mod sparse;
mod support;
