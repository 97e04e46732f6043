//! Tests of navigation meshes through the public API.

mod explaining;
mod properties;
mod scenes;
mod support;
