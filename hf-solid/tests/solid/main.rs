//! Solids alone, over ground, and through other meshes.

mod forms;
mod ground;
mod structures;
mod support;
