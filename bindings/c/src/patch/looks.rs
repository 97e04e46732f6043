//! Surfaces and their materials.

use std::ffi::c_char;
use std::sync::Arc;

use hf_bake::session::Surface;
use hf_synth::{Alpha, Material};

use crate::lending::{Loan, first_of};

/// A file's contents. They are NULL if there is no such file.
#[repr(C)]
pub struct HfBytes {
    pub bytes: *const u8,
    pub length: usize,
}

/// Triangles of one material. Each attribute has a value for every vertex, or is NULL.
#[repr(C)]
pub struct HfSurface {
    /// An index among the materials so far, or -1 for terrain that is not "plain".
    pub material: i32,
    pub is_ceiling: bool,
    pub vertex_count: usize,
    /// Three floats each.
    pub positions: *const f32,
    /// Three floats each.
    pub normals: *const f32,
    /// Four floats each, as in glTF.
    pub tangents: *const f32,
    /// Two floats each. V runs down. Multiply them by the material's texture_scale.
    pub uvs: *const f32,
    /// Two floats each, for the item's occlusion. On water they are the depth and the distance to the shore.
    pub uvs2: *const f32,
    /// Four bytes each of linear RGBA, which multiplies the material's colour.
    pub colors: *const u8,
    /// Two floats each: water's velocity along x and z.
    pub flow: *const f32,
    /// Three for each triangle.
    pub indices: *const u32,
    pub index_count: usize,
}

/// A material as in glTF. Its images are PNG or JPEG files, or in a model perhaps WebP.
#[repr(C)]
pub struct HfMaterial {
    pub name: *const c_char,
    /// Linear RGBA.
    pub color: [f32; 4],
    pub roughness: f32,
    pub metallic: f32,
    /// In sRGB.
    pub texture: HfBytes,
    /// Green is up.
    pub normal_map: HfBytes,
    /// Its green multiplies the roughness, and its blue the metal.
    pub roughness_map: HfBytes,
    pub occlusion_map: HfBytes,
    /// How many times the images repeat in a unit of UV.
    pub texture_scale: f32,
    /// What has less alpha is cut away.
    pub cutoff: f32,
    /// Whether what is behind shows through.
    pub is_blended: bool,
    pub is_pixel_art: bool,
    pub double_sided: bool,
}

impl HfBytes {
    pub fn of(file: &Option<Arc<[u8]>>) -> Self {
        let file = file.as_deref().unwrap_or_default();
        Self { bytes: first_of(file), length: file.len() }
    }
}

impl HfSurface {
    pub fn of(surface: &Surface, _: &mut Loan) -> Self {
        Self {
            material: surface.material.map_or(-1, |index| index as i32),
            is_ceiling: surface.is_ceiling,
            vertex_count: surface.positions.len(),
            positions: first_of(&surface.positions).cast(),
            normals: first_of(&surface.normals).cast(),
            tangents: first_of(&surface.tangents).cast(),
            uvs: first_of(&surface.uvs).cast(),
            uvs2: first_of(&surface.uvs2).cast(),
            colors: first_of(&surface.colors).cast(),
            flow: first_of(&surface.flow).cast(),
            indices: first_of(&surface.indices),
            index_count: surface.indices.len(),
        }
    }
}

impl HfMaterial {
    pub fn of(material: &Material, loan: &mut Loan) -> Self {
        Self {
            name: loan.text(&material.name),
            color: material.color,
            roughness: material.roughness,
            metallic: material.metallic,
            texture: HfBytes::of(&material.texture),
            normal_map: HfBytes::of(&material.normal_map),
            roughness_map: HfBytes::of(&material.roughness_map),
            occlusion_map: HfBytes::of(&material.occlusion_map),
            texture_scale: material.texture_scale,
            cutoff: if let Alpha::Cutout(cutoff) = material.alpha { cutoff } else { 0.0 },
            is_blended: material.alpha == Alpha::Blend,
            is_pixel_art: material.is_pixel_art,
            double_sided: material.double_sided,
        }
    }
}
