//! Our own materials and their images, in a file that is being written.

use std::sync::Arc;

use hf_synth::{Alpha, Material, OcclusionMap};
use serde_json::{Value, json};

use super::links::List;
use super::{Glb, NEAREST};
use crate::Error;

const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
const LINEAR: u32 = 9729;
const CLAMP: u32 = 33071;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;

impl Glb {
    /// The index of a material, which is added if it is new.
    pub(super) fn material(&mut self, material: &Material) -> Result<usize, Error> {
        if let Some((_, known)) = self.materials.iter().find(|(known, _)| known == material) {
            return Ok(*known);
        }
        let entry = self.material_entry(material)?;
        let index = self.index_of(List::Materials, entry);
        self.materials.push((material.clone(), index));
        Ok(index)
    }

    /// Adds a mesh's baked occlusion, and returns the index of its texture.
    pub(super) fn occlusion_texture(&mut self, map: &OcclusionMap) -> Result<usize, Error> {
        let file = crate::png::encode_occlusion(map.side(), map.pixels())?;
        let image = json!({"mimeType": "image/png", "bufferView": self.buffer.view(&file)});
        // Mipmaps would mix the charts, and wrapping would mix the far sides of a chunk.
        let sampler =
            json!({"magFilter": LINEAR, "minFilter": LINEAR, "wrapS": CLAMP, "wrapT": CLAMP});
        let sampler = self.index_of(List::Samplers, sampler);
        let texture = json!({"source": self.push(List::Images, image), "sampler": sampler});
        Ok(self.push(List::Textures, texture))
    }

    /// Adds a copy of a material for one mesh. glTF has one place for occlusion, which the mesh's takes.
    pub(super) fn occluded_material(
        &mut self,
        material: &Material,
        texture: usize,
    ) -> Result<usize, Error> {
        let mut material = material.clone();
        material.occlusion_map = None;
        let mut entry = self.material_entry(&material)?;
        entry["occlusionTexture"] = json!({"index": texture, "texCoord": 1});
        Ok(self.push(List::Materials, entry))
    }

    fn push(&mut self, list: List, entry: Value) -> usize {
        self.list(list).push(entry);
        self.list(list).len() - 1
    }

    fn material_entry(&mut self, material: &Material) -> Result<Value, Error> {
        let share = |value: f32| if value > 0.0 { value.min(1.0) } else { 0.0 };
        let mut surface = json!({
            "baseColorFactor": material.color.map(share),
            "metallicFactor": share(material.metallic),
            "roughnessFactor": share(material.roughness),
        });
        self.add_texture(&mut surface, "baseColorTexture", &material.texture, material)?;
        let roughness = &material.roughness_map;
        self.add_texture(&mut surface, "metallicRoughnessTexture", roughness, material)?;
        let mut entry = json!({
            "name": self.own_name(&material.name),
            "pbrMetallicRoughness": surface,
            "doubleSided": material.double_sided,
        });
        self.add_texture(&mut entry, "normalTexture", &material.normal_map, material)?;
        self.add_texture(&mut entry, "occlusionTexture", &material.occlusion_map, material)?;
        match material.alpha {
            Alpha::Cutout(below) => {
                (entry["alphaMode"], entry["alphaCutoff"]) = ("MASK".into(), share(below).into())
            }
            Alpha::Blend => entry["alphaMode"] = "BLEND".into(),
            _ => {}
        }
        Ok(entry)
    }

    /// Sets a key of `owner` to one of a material's images, if it has that one.
    fn add_texture(
        &mut self,
        owner: &mut Value,
        key: &str,
        file: &Option<Arc<[u8]>>,
        material: &Material,
    ) -> Result<(), Error> {
        let Some(file) = file else { return Ok(()) };
        let mut texture = json!({"source": self.image(file)?});
        if material.is_pixel_art {
            let sampler = json!({"magFilter": NEAREST, "minFilter": LINEAR_MIPMAP_LINEAR});
            texture["sampler"] = self.index_of(List::Samplers, sampler).into();
        }
        owner[key] = json!({"index": self.index_of(List::Textures, texture)});
        if material.texture_scale != 1.0 && material.texture_scale.is_finite() {
            let scale = [material.texture_scale; 2];
            owner[key]["extensions"] = json!({TEXTURE_TRANSFORM: {"scale": scale}});
            self.used.insert(TEXTURE_TRANSFORM.into());
        }
        Ok(())
    }

    /// The index of an image, which is added if it is new.
    fn image(&mut self, file: &Arc<[u8]>) -> Result<usize, Error> {
        let is_same = |known: &&(Arc<[u8]>, _)| Arc::ptr_eq(&known.0, file) || known.0 == *file;
        if let Some(&(_, known)) = self.images.iter().find(is_same) {
            return Ok(known);
        }
        let kind = super::mime_type(file).filter(|kind| ["image/png", "image/jpeg"].contains(kind));
        let kind = kind.ok_or_else(|| Error::new("a texture must be a PNG or a JPEG"))?;
        let image = json!({"mimeType": kind, "bufferView": self.buffer.view(file)});
        let index = self.index_of(List::Images, image);
        self.images.push((Arc::clone(file), index));
        Ok(index)
    }
}
