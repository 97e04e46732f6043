//! Patches and files as one block of bytes, for a page or a worker.

use std::sync::Arc;

use hf_grid::CellRect;
use hf_io::save::Output;
use hf_synth::{Alpha, Material};
use serde::Serialize;
use serde_json::{Value, json};

use super::patch::{Ground, Item, Model, Paint, Patch, Shape, Surface, Walkable};

/// Arrays of numbers, and then some JSON, and then the JSON's length in four bytes. All is little-endian.
///
/// In the JSON an array is `{"$f32": [OFFSET, COUNT]}`, or likewise `$u32` or `$u8`. Its offset is in bytes,
/// and is a multiple of 4. Keys are the fields of [`Patch`] and its parts, in camel case. A rectangle of
/// samples is `least` and `size`, and a material's `alpha` is `opaque`, `blend`, or `cutout` with a `cutoff`.
#[derive(Debug, Default)]
pub struct Packet(Vec<u8>);

impl Packet {
    /// The bytes of a patch.
    pub fn of_patch(patch: &Patch) -> Vec<u8> {
        let mut packet = Self::default();
        let json = packet.patch(patch);
        packet.finish(&json)
    }

    /// Those of `{"files": [[NAME, BYTES], ...], "warnings": ...}`.
    pub fn of_files(files: Vec<Output>, warnings: &impl Serialize) -> Vec<u8> {
        let mut packet =
            Self(Vec::with_capacity(files.iter().map(|file| file.bytes.len() + 256).sum()));
        let files = Value::from_iter(
            files.into_iter().map(|file| json!([file.name, packet.bytes(&file.bytes)])),
        );
        packet.finish(&json!({"files": files, "warnings": warnings}))
    }

    /// Those of a value that has no arrays.
    pub fn of_value(value: &impl Serialize) -> Vec<u8> {
        Self::default().finish(value)
    }

    fn finish(mut self, value: &impl Serialize) -> Vec<u8> {
        let json = serde_json::to_vec(value).unwrap_or_else(|_| b"null".to_vec());
        self.0.extend(&json);
        self.0.extend((json.len() as u32).to_le_bytes());
        self.0
    }

    fn array<T: bytemuck::NoUninit>(&mut self, kind: &str, width: usize, values: &[T]) -> Value {
        let offset = self.0.len();
        self.0.extend_from_slice(bytemuck::cast_slice(values));
        self.0.resize(self.0.len().next_multiple_of(4), 0);
        json!({kind: [offset, size_of_val(values) / width]})
    }

    fn floats<const N: usize>(&mut self, values: &[[f32; N]]) -> Value {
        self.array("$f32", 4, values.as_flattened())
    }

    fn indices(&mut self, values: &[u32]) -> Value {
        self.array("$u32", 4, values)
    }

    fn bytes(&mut self, values: &[u8]) -> Value {
        self.array("$u8", 1, values)
    }

    fn file(&mut self, file: &Option<Arc<[u8]>>) -> Value {
        file.as_ref().map(|file| self.bytes(file)).into()
    }

    fn each<T>(&mut self, all: &[T], write: fn(&mut Self, &T) -> Value) -> Value {
        all.iter().map(|one| write(self, one)).collect()
    }

    fn patch(&mut self, patch: &Patch) -> Value {
        let layers = patch.layers.as_ref().map(|layers| {
            json!({
                "side": layers.side,
                "colors": self.bytes(layers.colors.as_flattened()),
                "surfaces": self.bytes(layers.surfaces.as_flattened()),
                "looks": self.floats(&layers.looks),
            })
        });
        json!({
            "isFirst": patch.is_first,
            "materials": self.each(&patch.materials, Self::material),
            "models": self.each(&patch.models, Self::model),
            "layers": layers,
            "removed": patch.removed,
            "items": self.each(&patch.items, Self::item),
            "ground": patch.ground.as_ref().map(|ground| self.ground(ground)),
            "isDone": patch.is_done,
        })
    }

    fn material(&mut self, material: &Material) -> Value {
        let (alpha, cutoff) = match material.alpha {
            Alpha::Cutout(cutoff) => ("cutout", cutoff),
            Alpha::Blend => ("blend", 0.0),
            _ => ("opaque", 0.0),
        };
        json!({
            "name": material.name,
            "color": material.color,
            "roughness": material.roughness,
            "metallic": material.metallic,
            "texture": self.file(&material.texture),
            "normalMap": self.file(&material.normal_map),
            "roughnessMap": self.file(&material.roughness_map),
            "occlusionMap": self.file(&material.occlusion_map),
            "textureScale": material.texture_scale,
            "isPixelArt": material.is_pixel_art,
            "alpha": alpha,
            "cutoff": cutoff,
            "doubleSided": material.double_sided,
        })
    }

    fn model(&mut self, model: &Model) -> Value {
        json!({
            "name": model.name,
            "gltf": self.file(&model.gltf),
            "isReference": model.is_reference,
            "surfaces": self.each(&model.surfaces, Self::surface),
            "colliders": self.each(&model.colliders, Self::shape),
        })
    }

    fn item(&mut self, item: &Item) -> Value {
        let occlusion = item.occlusion.as_ref();
        json!({
            "key": item.key,
            "group": item.group,
            "name": item.name,
            "matrices": self.floats(&item.matrices),
            "model": item.model,
            "surfaces": self.each(&item.surfaces, Self::surface),
            "occlusion": occlusion.map(|map| json!({"side": map.side(), "pixels": self.bytes(map.pixels())})),
            "paint": item.paint.as_ref().map(|paint| self.paint(paint)),
            "colliders": self.each(&item.colliders, Self::shape),
            "volume": self.each(&item.volume, Self::shape),
            "props": item.props,
            "walkable": self.each(&item.walkable, Self::walkable),
            "links": item.links,
        })
    }

    fn surface(&mut self, surface: &Surface) -> Value {
        json!({
            "material": surface.material,
            "isCeiling": surface.is_ceiling,
            "positions": self.floats(&surface.positions),
            "normals": self.floats(&surface.normals),
            "tangents": self.floats(&surface.tangents),
            "uvs": self.floats(&surface.uvs),
            "uvs2": self.floats(&surface.uvs2),
            "colors": self.bytes(surface.colors.as_flattened()),
            "flow": self.floats(&surface.flow),
            "indices": self.indices(&surface.indices),
        })
    }

    fn shape(&mut self, shape: &Shape) -> Value {
        json!({
            "kind": shape.kind,
            "centre": shape.centre,
            "size": shape.size,
            "points": self.floats(&shape.points),
            "indices": self.indices(&shape.indices),
            "material": shape.material,
        })
    }

    fn walkable(&mut self, walkable: &Walkable) -> Value {
        json!({
            "material": walkable.material,
            "cost": walkable.cost,
            "door": walkable.door,
            "points": self.floats(&walkable.points),
            "counts": self.indices(&walkable.counts),
            "corners": self.indices(&walkable.corners),
            "indices": self.indices(&walkable.indices),
        })
    }

    fn paint(&mut self, paint: &Paint) -> Value {
        let mut json = rectangle(paint.samples);
        (json["corner"], json["spacing"]) = (json!(paint.corner), json!(paint.spacing));
        json["ids"] = self.bytes(paint.ids.as_flattened());
        json["weights"] = self.bytes(paint.weights.as_flattened());
        json
    }

    fn ground(&mut self, ground: &Ground) -> Value {
        let layout = ground.layout.map(|layout| {
            let mut json = rectangle(layout.samples);
            (json["corner"], json["spacing"]) = (json!(layout.corner), json!(layout.spacing));
            json
        });
        let heights = self.each(&ground.heights, |this, heights| {
            let mut json = rectangle(heights.samples);
            json["metres"] = this.array("$f32", 4, &heights.metres);
            json["holes"] = this.bytes(&heights.holes);
            json
        });
        json!({"layout": layout, "heights": heights, "paint": self.each(&ground.paint, Self::paint)})
    }
}

fn rectangle(samples: CellRect) -> Value {
    json!({"least": samples.min(), "size": samples.size()})
}
