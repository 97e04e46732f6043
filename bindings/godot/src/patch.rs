//! A patch as dictionaries and packed arrays. Godot's front faces are clockwise, so each is turned over.

use std::sync::Arc;

use godot::classes::mesh::ArrayType;
use godot::obj::IndexEnum;
use godot::prelude::*;
use hf_bake::session::{Item, Model, Paint, Patch, Shape, ShapeKind, Surface, Walkable};
use hf_synth::{Alpha, Material};

pub fn to_godot(patch: &Patch) -> Variant {
    let layers = patch.layers.as_ref().map(|layers| {
        record([
            ("side", (layers.side as i64).to_variant()),
            ("colors", bytes(layers.colors.as_flattened())),
            ("surfaces", bytes(layers.surfaces.as_flattened())),
            ("looks", PackedFloat32Array::from(layers.looks.as_flattened()).to_variant()),
        ])
    });
    record([
        ("is_first", patch.is_first.to_variant()),
        ("materials", list(&patch.materials, material)),
        ("models", list(&patch.models, model)),
        ("layers", layers.unwrap_or_default()),
        ("removed", list(&patch.removed, ToGodot::to_variant)),
        ("items", list(&patch.items, item)),
        ("is_done", patch.is_done.to_variant()),
    ])
}

pub fn record<const N: usize>(fields: [(&str, Variant); N]) -> Variant {
    let mut all = VarDictionary::new();
    fields.iter().for_each(|(key, value)| all.set(*key, value));
    all.to_variant()
}

pub fn list<T>(all: &[T], convert: impl Fn(&T) -> Variant) -> Variant {
    VarArray::from_iter(all.iter().map(convert)).to_variant()
}

pub fn points(all: &[[f32; 3]]) -> Variant {
    PackedVector3Array::from_iter(all.iter().copied().map(Vector3::from_array)).to_variant()
}

fn bytes(all: &[u8]) -> Variant {
    PackedByteArray::from(all).to_variant()
}

fn index(index: Option<u32>) -> Variant {
    index.map_or(-1, i64::from).to_variant()
}

fn clockwise(indices: &[u32]) -> impl Iterator<Item = u32> {
    indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [a, c, b])
}

fn material(material: &Material) -> Variant {
    let file = |file: &Option<Arc<[u8]>>| bytes(file.as_deref().unwrap_or_default());
    let cutoff = if let Alpha::Cutout(cutoff) = material.alpha { cutoff } else { 0.0 };
    let [red, green, blue, alpha] = material.color;
    record([
        ("name", material.name.to_variant()),
        ("color", Color::from_rgba(red, green, blue, alpha).to_variant()),
        ("roughness", material.roughness.to_variant()),
        ("metallic", material.metallic.to_variant()),
        ("texture", file(&material.texture)),
        ("normal_map", file(&material.normal_map)),
        ("roughness_map", file(&material.roughness_map)),
        ("occlusion_map", file(&material.occlusion_map)),
        ("texture_scale", material.texture_scale.to_variant()),
        ("is_pixel_art", material.is_pixel_art.to_variant()),
        ("is_blended", (material.alpha == Alpha::Blend).to_variant()),
        ("cutoff", cutoff.to_variant()),
        ("double_sided", material.double_sided.to_variant()),
    ])
}

fn model(model: &Model) -> Variant {
    record([
        ("name", model.name.to_variant()),
        ("gltf", bytes(model.gltf.as_deref().unwrap_or_default())),
        ("is_reference", model.is_reference.to_variant()),
        ("surfaces", list(&model.surfaces, surface)),
        ("colliders", list(&model.colliders, shape)),
    ])
}

fn item(item: &Item) -> Variant {
    let place = |matrix: &[f32; 16]| {
        let [x, y, z, origin] =
            [0, 4, 8, 12].map(|at| Vector3::new(matrix[at], matrix[at + 1], matrix[at + 2]));
        Transform3D::from_cols(x, y, z, origin)
    };
    let link = |link: &hf_bake::session::Link| {
        record([
            ("ends", points(&[link.from, link.to])),
            ("is_ladder", link.is_ladder.to_variant()),
        ])
    };
    let occlusion = item.occlusion.as_ref().map(|map| {
        record([("side", (map.side() as i64).to_variant()), ("pixels", bytes(map.pixels()))])
    });
    record([
        ("key", item.key.to_variant()),
        ("group", item.group.to_variant()),
        ("name", item.name.to_variant()),
        ("places", Array::from_iter(item.matrices.iter().map(place)).to_variant()),
        ("model", index(item.model)),
        ("surfaces", list(&item.surfaces, surface)),
        ("occlusion", occlusion.unwrap_or_default()),
        ("paint", item.paint.as_ref().map(paint).unwrap_or_default()),
        ("colliders", list(&item.colliders, shape)),
        ("volume", list(&item.volume, shape)),
        ("props", item.props.to_variant()),
        ("walkable", list(&item.walkable, walkable)),
        ("links", list(&item.links, link)),
    ])
}

/// Its `arrays` are as `ArrayMesh.add_surface_from_arrays` takes them.
fn surface(surface: &Surface) -> Variant {
    let pairs = |all: &[[f32; 2]]| {
        PackedVector2Array::from_iter(all.iter().copied().map(Vector2::from_array)).to_variant()
    };
    let colors = surface.colors.iter().map(|&[r, g, b, a]| Color::from_rgba8(r, g, b, a));
    let indices = clockwise(&surface.indices).map(|index| index as i32);
    let mut arrays = vec![Variant::nil(); ArrayType::ENUMERATOR_COUNT];
    for (slot, count, values) in [
        (ArrayType::VERTEX, surface.positions.len(), points(&surface.positions)),
        (ArrayType::NORMAL, surface.normals.len(), points(&surface.normals)),
        (
            ArrayType::TANGENT,
            surface.tangents.len(),
            PackedFloat32Array::from(surface.tangents.as_flattened()).to_variant(),
        ),
        (ArrayType::COLOR, surface.colors.len(), PackedColorArray::from_iter(colors).to_variant()),
        (ArrayType::TEX_UV, surface.uvs.len(), pairs(&surface.uvs)),
        (ArrayType::TEX_UV2, surface.uvs2.len(), pairs(&surface.uvs2)),
        (
            ArrayType::INDEX,
            surface.indices.len(),
            PackedInt32Array::from_iter(indices).to_variant(),
        ),
    ] {
        if count > 0 {
            arrays[slot.to_index()] = values;
        }
    }
    record([("material", index(surface.material)), ("arrays", list(&arrays, Variant::clone))])
}

/// A mesh's `points` are the corners of one triangle after another.
fn shape(shape: &Shape) -> Variant {
    let corners =
        || Vec::from_iter(clockwise(&shape.indices).map(|index| shape.points[index as usize]));
    let (kind, own_points) = match shape.kind {
        ShapeKind::Box => ("box", Vec::new()),
        ShapeKind::Sphere => ("sphere", Vec::new()),
        ShapeKind::Capsule => ("capsule", Vec::new()),
        ShapeKind::Convex => ("convex", shape.points.clone()),
        ShapeKind::Mesh => ("mesh", corners()),
    };
    record([
        ("kind", kind.to_variant()),
        ("centre", Vector3::from_array(shape.centre).to_variant()),
        ("size", Vector3::from_array(shape.size).to_variant()),
        ("points", points(&own_points)),
        ("material", shape.material.to_variant()),
    ])
}

fn paint(paint: &Paint) -> Variant {
    let [width, depth] = paint.samples.size().map(|count| count as i32);
    record([
        ("size", Vector2i::new(width, depth).to_variant()),
        ("corner", Vector2::from_array(paint.corner.map(|metres| metres as f32)).to_variant()),
        ("spacing", Vector2::from_array(paint.spacing).to_variant()),
        ("ids", bytes(paint.ids.as_flattened())),
        ("weights", bytes(paint.weights.as_flattened())),
    ])
}

fn walkable(walkable: &Walkable) -> Variant {
    let mut rest = &walkable.corners[..];
    let polygons = walkable.counts.iter().filter_map(|&count| {
        // The first three corners stay the first, since Godot takes the polygon's plane from those.
        let (first, others) = rest.split_off(..count as usize)?.split_at(3);
        let corners = first.iter().rev().chain(others.iter().rev());
        Some(PackedInt32Array::from_iter(corners.map(|&corner| corner as i32)))
    });
    record([
        ("material", walkable.material.to_variant()),
        ("cost", walkable.cost.to_variant()),
        ("door", walkable.door.to_variant()),
        ("points", points(&walkable.points)),
        ("polygons", Array::from_iter(polygons).to_variant()),
    ])
}
