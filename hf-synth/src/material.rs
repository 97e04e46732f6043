use std::sync::Arc;

use crate::{Collider, Mesh};

/// A named look, as glTF's base colour describes it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Its name, in the level and in exported files.
    pub name: String,
    /// Linear RGBA, from 0 to 1. It multiplies the texture and the vertex colours.
    pub color: [f32; 4],
    /// The bytes of a PNG or JPEG file, sampled by the first UVs. A user's model may have a WebP.
    pub texture: Option<Arc<[u8]>>,
    /// How many times the texture repeats in a unit of UV.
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
}

/// A mesh that brings its own materials, such as a tree to scatter.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// What to draw. It stands on its origin.
    pub mesh: Mesh,
    /// The material of each of the mesh's ranges.
    pub materials: Vec<Material>,
    /// The shapes that its author marked as colliders, in the mesh's space.
    pub colliders: Vec<Collider>,
    /// What the level calls it: a file, a reference or a stand-in.
    pub name: String,
    /// What is exported for it.
    pub original: Original,
    /// What its file holds that cannot be exported, a sentence each.
    pub warnings: Vec<String>,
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
    /// Gives the triangles that have no material yet this one.
    pub fn close_range(&mut self, material: Material) {
        self.mesh.close_range(crate::Surface::Model(self.materials.len() as u32));
        self.materials.resize(self.mesh.ranges.len(), material);
    }
}
