//! glTF 2.0: binary files out, and users' models in.

mod accessor;
mod buffer;
pub(crate) mod document;
mod extensions;
#[cfg(feature = "level")]
mod godot_models;
mod godot_names;
#[cfg(feature = "level")]
mod graft;
pub(crate) mod links;
#[cfg(feature = "level")]
mod lods;
mod materials;
#[cfg(feature = "level")]
mod physics;
mod primitive;
mod read;
#[cfg(feature = "level")]
mod recall;
mod tangents;
pub(crate) mod tree;
mod vertices;
mod write;

#[cfg(feature = "level")]
pub(crate) use graft::{Graft, RigidPart};
#[cfg(feature = "level")]
pub(crate) use lods::Lods;
pub use read::{decode_model, decode_model_with, read_model, read_model_with};
pub use vertices::Vertices;
pub use write::{Glb, GlbMesh};

const QUANTIZATION: &str = "KHR_mesh_quantization";

/// A sampler's filter that keeps pixels square.
const NEAREST: u32 = 9728;

/// The type of an image, if glTF or an extension of it has that type.
fn mime_type(image: &[u8]) -> Option<&'static str> {
    let has = |at: usize, mark: &[u8]| image.get(at..).is_some_and(|rest| rest.starts_with(mark));
    let kinds: [(_, &[u8], _); 6] = [
        (0, b"\x89PNG", "image/png"),
        (0, b"\xff\xd8\xff", "image/jpeg"),
        (8, b"WEBP", "image/webp"),
        (4, b"ftypavif", "image/avif"),
        (1, b"KTX 20", "image/ktx2"),
        (0, b"DDS ", "image/vnd-ms.dds"),
    ];
    kinds.into_iter().find(|&(at, mark, _)| has(at, mark)).map(|(.., kind)| kind)
}
