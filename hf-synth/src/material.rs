use std::sync::Arc;

use crate::{Collider, Mesh};

/// A named look, in glTF's model of metal and roughness.
///
/// Each image is the bytes of a PNG or JPEG file, and all are sampled by the first UVs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Material {
    /// Its name, in the level and in exported files.
    pub name: String,
    /// Linear RGBA, from 0 to 1. It multiplies the texture and the vertex colours.
    pub color: [f32; 4],
    /// Its colours, in sRGB. A user's model may have a WebP.
    pub texture: Option<Arc<[u8]>>,
    /// Its normals in tangent space, with green up.
    pub normal_map: Option<Arc<[u8]>>,
    /// Its green multiplies `roughness`, and its blue `metallic`.
    pub roughness_map: Option<Arc<[u8]>>,
    /// Its red is the share of the ambient light that reaches each point.
    pub occlusion_map: Option<Arc<[u8]>>,
    /// Its red is each point's height, by which a shader can blend materials. glTF has no place for it.
    pub height_map: Option<Arc<[u8]>>,
    /// From 0 for a mirror to 1.
    pub roughness: f32,
    /// 1 for bare metal, and otherwise 0.
    pub metallic: f32,
    /// How many times the images repeat in a unit of UV.
    pub texture_scale: f32,
    /// The texture's mean colour, in linear RGB. It is white where that is not known.
    pub texture_mean: [f32; 3],
    /// Whether the texture's pixels stay square when it is seen close up.
    pub is_pixel_art: bool,
    /// What its alpha does.
    pub alpha: Alpha,
    /// Whether back faces show too, as on leaves.
    pub double_sided: bool,
}

/// What a [`Material`]'s alpha does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Alpha {
    /// Nothing.
    #[default]
    Opaque,
    /// Cuts away what is below this alpha.
    Cutout(f32),
    /// Lets what is behind show through.
    Blend,
}

impl Material {
    /// A plain, opaque material of an sRGB colour.
    ///
    /// ```
    /// let [red, green, ..] = hf_synth::Material::new("clay", [255, 128, 0]).color;
    /// assert!(red == 1.0 && (green - 0.2159).abs() < 1e-4);
    /// ```
    pub fn new(name: impl Into<String>, srgb: [u8; 3]) -> Self {
        let [r, g, b] = srgb.map(|channel| match f32::from(channel) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => libm::powf((light + 0.055) / 1.055, 2.4).min(1.0),
        });
        Self {
            name: name.into(),
            color: [r, g, b, 1.0],
            texture: None,
            normal_map: None,
            roughness_map: None,
            occlusion_map: None,
            height_map: None,
            roughness: 0.9,
            metallic: 0.0,
            texture_scale: 1.0,
            texture_mean: [1.0; 3],
            is_pixel_art: false,
            alpha: Alpha::Opaque,
            double_sided: false,
        }
    }

    /// Its linear colour from far away, with the texture's.
    pub fn mean_color(&self) -> [f32; 3] {
        [0, 1, 2].map(|channel| self.color[channel] * self.texture_mean[channel])
    }

    /// Whether it has any image, so that a mesh needs UVs for it.
    pub fn has_images(&self) -> bool {
        self.images().iter().any(|image| image.is_some())
    }

    fn images(&self) -> [&Option<Arc<[u8]>>; 5] {
        let Self { texture, normal_map, roughness_map, occlusion_map, height_map, .. } = self;
        [texture, normal_map, roughness_map, occlusion_map, height_map]
    }

    /// All but its images. It names every field, so that a new one cannot be forgotten.
    fn settings(&self) -> impl PartialEq + '_ {
        let Self {
            name,
            color,
            roughness,
            metallic,
            texture_scale,
            texture_mean,
            is_pixel_art,
            alpha,
            double_sided,
            texture: _,
            normal_map: _,
            roughness_map: _,
            occlusion_map: _,
            height_map: _,
        } = self;
        let numbers = (color, roughness, metallic, texture_scale, texture_mean);
        (name, numbers, is_pixel_art, alpha, double_sided)
    }
}

/// Copies of a material share their images, which then need not be read to be compared.
impl PartialEq for Material {
    fn eq(&self, other: &Self) -> bool {
        let mut images = self.images().into_iter().zip(other.images());
        self.settings() == other.settings()
            && images.all(|pair| match pair {
                (Some(own), Some(theirs)) => Arc::ptr_eq(own, theirs) || own == theirs,
                (own, theirs) => own.is_none() && theirs.is_none(),
            })
    }
}

/// A mesh that brings its own materials, such as a tree to scatter.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// What to draw. It stands on its origin.
    pub mesh: Mesh,
    /// The material of each of the mesh's ranges.
    pub materials: Vec<Material>,
    /// What it collides by, in the mesh's space. From a file, they are the shapes that its author marked
    /// as colliders. In a level's scene, they are its [`fitted_colliders`](Self::fitted_colliders).
    pub colliders: Vec<Collider>,
    /// What the level calls it: a file, a reference or a stand-in.
    pub name: String,
    /// What is exported for it.
    pub original: Original,
    /// What its file holds that cannot be exported, a sentence each.
    pub warnings: Vec<String>,
    /// Empty unless it is a stand-in.
    pub(crate) envelope: Vec<[f32; 3]>,
}

/// What a [`Model`]'s mesh stands for.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Original {
    /// Nothing more. The mesh is exported.
    #[default]
    Mesh,
    /// A binary glTF that needs no other file. It is exported whole, and the mesh is a likeness of it:
    /// at rest, in its base colours.
    Gltf(Arc<[u8]>),
    /// Something that the engine resolves by the model's name. Only its places are exported, and the
    /// mesh is a stand-in.
    Reference,
}

impl Model {
    /// Points round the room that it takes in a level. They are its vertices, except that those of a
    /// stand-in are a rough shape that stays the same from release to release.
    pub fn envelope(&self) -> &[[f32; 3]] {
        if self.envelope.is_empty() { &self.mesh.positions } else { &self.envelope }
    }

    /// Gives the triangles that have no material yet this one.
    pub fn close_range(&mut self, material: Material) {
        self.mesh.close_range(crate::Surface::Model(self.materials.len() as u32));
        self.materials.resize(self.mesh.ranges.len(), material);
    }
}
