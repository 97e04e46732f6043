//! hf-io through its public interface.

mod access;
mod engine_sizes;
mod gltf_files;
mod hflevel;
mod images;
mod level_files;
mod materials;
mod models;
mod passing_through;
mod plugin_levels;
mod rewriting;
mod saving;
mod shading;
mod small_diffs;
mod typed_values;

/// A file of the outside test data. Tests that use it are ignored unless asked for.
fn test_data(name: &str) -> std::path::PathBuf {
    std::path::Path::new(&std::env::var_os("HF_TEST_DATA").expect("HF_TEST_DATA is not set"))
        .join(name)
}

fn test_json(name: &str) -> serde_json::Value {
    serde_json::from_slice(&std::fs::read(test_data(name)).unwrap()).unwrap()
}
