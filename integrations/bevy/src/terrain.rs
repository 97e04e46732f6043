//! The terrain's full material, which blends its paint at each pixel.

use bevy::asset::uuid_handle;
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, TextureFormat, TextureViewDescriptor, TextureViewDimension,
};
use bevy::shader::ShaderRef;
use hf_bake::session::Item;
use hf_io::level::TerrainLayers;
use hf_synth::shaders::{MAP, TERRAIN};
use image::RgbaImage;

use crate::images;

const SHADER: Handle<Shader> = uuid_handle!("6f1d3c52-8f0b-4f0e-9a57-0c2b7d4e91a3");

/// What each chunk of terrain wears.
pub type TerrainMaterial = ExtendedMaterial<StandardMaterial, Painted>;

/// The inputs of `hf_terrain`.
#[derive(Asset, AsBindGroup, Clone, Debug, TypePath)]
pub struct Painted {
    /// The first sample's x and z, and then the metres between samples.
    #[uniform(100)]
    grid: Vec4,
    /// Where the mesh is in the level.
    #[uniform(100)]
    origin: Vec3,
    #[texture(101, dimension = "2d_array")]
    #[sampler(102)]
    colors: Handle<Image>,
    #[texture(103, dimension = "2d_array")]
    surfaces: Handle<Image>,
    #[texture(104, filterable = false)]
    looks: Handle<Image>,
    #[texture(105)]
    ids: Handle<Image>,
    #[texture(106)]
    weights: Handle<Image>,
}

impl MaterialExtension for Painted {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn deferred_fragment_shader() -> ShaderRef {
        SHADER.into()
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<TerrainMaterial>::default());
    let source = [include_str!("terrain.wgsl"), MAP.wgsl, TERRAIN.wgsl].concat();
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    shaders
        .insert(&SHADER, Shader::from_wgsl(source, "heightforge/terrain.wgsl"))
        .expect("a UUID is always free");
}

/// The colours, the surfaces and the looks, which all of a terrain's chunks share.
#[derive(Default)]
pub(crate) struct Layers(Option<[Handle<Image>; 3]>);

impl Layers {
    pub fn set(
        &mut self,
        layers: &TerrainLayers,
        store: &mut Assets<Image>,
        worn: &mut Assets<TerrainMaterial>,
    ) {
        let side = layers.side as u32;
        let array = |pixels: &[[u8; 4]], is_srgb| {
            let each = pixels.chunks(layers.side * layers.side);
            let each = each
                .filter_map(|layer| RgbaImage::from_raw(side, side, layer.as_flattened().to_vec()));
            // One layer alone would otherwise be taken for a plain image.
            let view = TextureViewDescriptor {
                dimension: Some(TextureViewDimension::D2Array),
                ..default()
            };
            Image {
                texture_view_descriptor: Some(view),
                ..images::repeating(each.collect(), is_srgb, false)
            }
        };
        let looks = images::exact(
            [layers.looks.len(), 1],
            bytemuck::cast_slice(&layers.looks),
            TextureFormat::Rgba32Float,
        );
        let new = [array(&layers.colors, true), array(&layers.surfaces, false), looks]
            .map(|image| store.add(image));
        let Some([old, ..]) = self.0.replace(new.clone()) else { return };
        for (_, TerrainMaterial { extension: own, .. }) in
            worn.iter_mut().filter(|(_, one)| one.extension.colors == old)
        {
            [own.colors, own.surfaces, own.looks] = new.clone();
        }
    }

    pub fn for_chunk(&self, item: &Item, store: &mut Assets<Image>) -> Option<Painted> {
        let ([colors, surfaces, looks], paint) = (self.0.clone()?, item.paint.as_ref()?);
        let [ids, weights] = [&paint.ids, &paint.weights].map(|pixels| {
            store.add(images::exact(
                paint.samples.size(),
                pixels.as_flattened(),
                TextureFormat::Rgba8Unorm,
            ))
        });
        let ([x, z], [dx, dz]) = (paint.corner.map(|metres| metres as f32), paint.spacing);
        let origin = Vec3::from_slice(&item.matrices.first()?[12..]);
        Some(Painted {
            grid: Vec4::new(x, z, dx, dz),
            origin,
            colors,
            surfaces,
            looks,
            ids,
            weights,
        })
    }
}
