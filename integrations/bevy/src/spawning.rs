//! Turns patches into entities. Bevy has metres, Y up and counter-clockwise front faces, as they do.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::math::Affine2;
use bevy::mesh::{Indices, PrimitiveTopology, UvChannel, VertexAttributeValues};
use bevy::prelude::*;
use bevy::render::render_resource::Face;
use hf_bake::session::{Item, Patch, Shape, Surface};
use hf_synth::Alpha;

use crate::terrain::Layers;
use crate::{TerrainMaterial, images};

/// Marks each child of a level. It has a [`Name`] too: that of its node, or the ID of its object or scatter.
#[derive(Component, Clone, Debug)]
pub struct LevelItem {
    /// Such as `terrain`, `water`, `buildings`, `objects` or `scatter`.
    pub group: String,
    /// The user's own values as a JSON object, or no text.
    pub props: String,
}

/// What an entity collides by, for your physics to take up.
#[derive(Component, Clone, Debug)]
pub struct Colliders(pub Arc<[Shape]>);

/// The convex pieces of a trigger.
#[derive(Component, Clone, Debug)]
pub struct Volume(pub Vec<Shape>);

/// An object or an instance, with its model's name in the level. Its children draw that at rest and in its
/// base colours, so replace them to show your own scene.
#[derive(Component, Clone, Debug)]
pub struct ModelCopy(pub Arc<str>);

#[derive(SystemParam)]
pub(crate) struct Stores<'w, 's> {
    commands: Commands<'w, 's>,
    images: ResMut<'w, Assets<Image>>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
    terrain_materials: ResMut<'w, Assets<TerrainMaterial>>,
}

struct Model {
    name: ModelCopy,
    colliders: Colliders,
    parts: Vec<(Mesh3d, MeshMaterial3d<StandardMaterial>)>,
}

#[derive(Default)]
pub(crate) struct Spawner {
    materials: Vec<Handle<StandardMaterial>>,
    models: Vec<Model>,
    layers: Layers,
    entities: HashMap<String, Entity>,
}

impl Spawner {
    pub fn take(&mut self, patch: Patch, level: Entity, stores: &mut Stores) {
        let mut gone = Vec::new();
        if patch.is_first {
            gone.extend(std::mem::take(self).entities.into_values());
        }
        let keys = patch.removed.iter().chain(patch.items.iter().map(|item| &item.key));
        gone.extend(keys.filter_map(|key| self.entities.remove(key)));
        // The game may have despawned one already.
        gone.into_iter().for_each(|entity| stores.commands.entity(entity).try_despawn());

        for material in &patch.materials {
            self.materials.push(stores.materials.add(standard(material, &mut stores.images)));
        }
        for model in patch.models {
            let part = |surface: Surface| {
                let material = self.materials[surface.material? as usize].clone();
                Some((Mesh3d(stores.meshes.add(mesh(surface))), MeshMaterial3d(material)))
            };
            let parts = model.surfaces.into_iter().filter_map(part).collect();
            let (name, colliders) =
                (ModelCopy(model.name.into()), Colliders(model.colliders.into()));
            self.models.push(Model { name, colliders, parts });
        }
        if let Some(layers) = &patch.layers {
            self.layers.set(layers, &mut stores.images, &mut stores.terrain_materials);
        }
        for item in patch.items {
            let marks = (
                Name::new(item.name.clone()),
                LevelItem { group: item.group.clone(), props: item.props.clone() },
            );
            let entity = stores
                .commands
                .spawn((marks, Transform::IDENTITY, Visibility::Inherited, ChildOf(level)))
                .id();
            self.entities.insert(item.key.clone(), entity);
            self.fill(entity, item, stores);
        }
    }

    fn fill(&self, entity: Entity, mut item: Item, stores: &mut Stores) {
        let places = item
            .matrices
            .iter()
            .map(|matrix| Transform::from_matrix(Mat4::from_cols_array(matrix)));
        let model = item.model.map(|index| &self.models[index as usize]);
        for place in places {
            let mut copy = match item.group == "scatter" {
                true => stores.commands.spawn((Visibility::Inherited, ChildOf(entity))),
                false => stores.commands.entity(entity),
            };
            copy.insert(place);
            if let Some(Model { name, colliders, parts }) = model {
                copy.insert((name.clone(), colliders.clone()));
                parts.iter().for_each(|part| _ = copy.with_child(part.clone()));
            }
        }
        if !item.colliders.is_empty() {
            stores
                .commands
                .entity(entity)
                .insert(Colliders(std::mem::take(&mut item.colliders).into()));
        }
        if !item.volume.is_empty() {
            stores.commands.entity(entity).insert(Volume(std::mem::take(&mut item.volume)));
        }
        self.draw(entity, item, stores);
    }

    fn draw(&self, entity: Entity, mut item: Item, stores: &mut Stores) {
        let occlusion =
            item.occlusion.as_ref().map(|map| stores.images.add(images::occlusion(map)));
        let occluded = |base: StandardMaterial| StandardMaterial {
            occlusion_texture: occlusion.clone(),
            occlusion_channel: if occlusion.is_some() { UvChannel::Uv1 } else { UvChannel::Uv0 },
            ..base
        };
        for surface in std::mem::take(&mut item.surfaces) {
            let shared = surface.material.map(|index| self.materials[index as usize].clone());
            let mut part =
                stores.commands.spawn((Mesh3d(stores.meshes.add(mesh(surface))), ChildOf(entity)));
            if let Some(shared) = shared {
                let own = stores.materials.get(&shared).filter(|_| occlusion.is_some()).cloned();
                part.insert(MeshMaterial3d(
                    own.map_or(shared, |own| stores.materials.add(occluded(own))),
                ));
            } else if let Some(extension) = self.layers.for_chunk(&item, &mut stores.images) {
                let material = TerrainMaterial { base: occluded(default()), extension };
                part.insert(MeshMaterial3d(stores.terrain_materials.add(material)));
            }
            part.insert_if(NotShadowCaster, || item.group == "water");
        }
    }
}

fn mesh(surface: Surface) -> Mesh {
    let Surface { positions, normals, tangents, mut uvs, uvs2, colors, indices, .. } = surface;
    // Bevy reads no image for a mesh that lacks the first UVs.
    uvs.resize(uvs.len().max(uvs2.len()), [0.0; 2]);
    let colors =
        Vec::from_iter(colors.iter().map(|color| color.map(|part| f32::from(part) / 255.0)));
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default());
    mesh.insert_indices(Indices::U32(indices));
    for (attribute, values) in [
        (Mesh::ATTRIBUTE_POSITION, VertexAttributeValues::from(positions)),
        (Mesh::ATTRIBUTE_NORMAL, normals.into()),
        (Mesh::ATTRIBUTE_TANGENT, tangents.into()),
        (Mesh::ATTRIBUTE_UV_0, uvs.into()),
        (Mesh::ATTRIBUTE_UV_1, uvs2.into()),
        (Mesh::ATTRIBUTE_COLOR, colors.into()),
    ] {
        if !values.is_empty() {
            mesh.insert_attribute(attribute, values);
        }
    }
    mesh
}

fn standard(material: &hf_synth::Material, store: &mut Assets<Image>) -> StandardMaterial {
    let mut image = |file: &Option<Arc<[u8]>>, is_srgb: bool| {
        Some(store.add(images::decoded(file.as_ref()?, is_srgb, material.is_pixel_art)?))
    };
    StandardMaterial {
        base_color: LinearRgba::from_f32_array(material.color).into(),
        base_color_texture: image(&material.texture, true),
        normal_map_texture: image(&material.normal_map, false),
        metallic_roughness_texture: image(&material.roughness_map, false),
        occlusion_texture: image(&material.occlusion_map, false),
        perceptual_roughness: material.roughness,
        metallic: material.metallic,
        uv_transform: Affine2::from_scale(Vec2::splat(material.texture_scale)),
        alpha_mode: match material.alpha {
            Alpha::Cutout(cutoff) => AlphaMode::Mask(cutoff),
            Alpha::Blend => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        double_sided: material.double_sided,
        cull_mode: (!material.double_sided).then_some(Face::Back),
        ..default()
    }
}
