//! A user's model: the file whole, with a likeness of it and its colliders.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::{DMat4, DVec2};
use hf_grid::{Limit, Limits};
use hf_synth::{Alpha, Collider, Material, Mesh, Model, Original};
use serde_json::Value;

use super::document::{Document, place};
use super::links::{List, index, items};
use super::primitive::append;
use super::tree::{Placed, Role, name_of, numbers, transform};
use super::{NEAREST, extensions, mime_type};
use crate::{Access, Error};

/// Reads a `.glb` or a `.gltf`, and the buffers and images beside it, as one model.
///
/// [`Model::original`] keeps the file whole, and is what a level exports. The mesh is a likeness for
/// bounds and previews: what the default scene draws, at rest and in its base colours. Nodes that are
/// named as far levels of detail are not in it, and those named as colliders become
/// [`Model::colliders`]. Fails if it cannot be read, is not valid, has compressed meshes or is past a
/// limit.
pub fn read_model(path: impl AsRef<Path>) -> Result<Model, Error> {
    read_model_with(path, &Access::default())
}

/// Like [`read_model`], within `access`.
pub fn read_model_with(path: impl AsRef<Path>, access: &Access) -> Result<Model, Error> {
    let path = path.as_ref();
    decode_model_with(
        &access.read(path)?,
        |name| access.read(path.with_file_name(name)),
        access.limits(),
    )
    .map_err(|error| error.in_file(path))
}

/// Like [`read_model`], from bytes. `files` supplies those that the model names.
///
/// ```
/// let mut glb = hf_io::gltf::Glb::new();
/// let pine = hf_synth::Model::stand_in("pine").unwrap();
/// let mesh = glb.mesh("pine", &pine.mesh, &pine.materials)?;
/// glb.node("trees", "pine", Default::default(), mesh);
///
/// let read = hf_io::gltf::decode_model(&glb.finish()?, |name| hf_io::read_file(name))?;
/// assert!(pine.mesh.triangles().all(|own| read.mesh.triangles().any(|other| other == own)));
/// # Ok::<(), hf_io::Error>(())
/// ```
pub fn decode_model(
    bytes: &[u8],
    files: impl FnMut(&str) -> Result<Vec<u8>, Error>,
) -> Result<Model, Error> {
    decode_model_with(bytes, files, Limits::default())
}

/// Like [`decode_model`], within `limits`.
pub fn decode_model_with(
    bytes: &[u8],
    mut files: impl FnMut(&str) -> Result<Vec<u8>, Error>,
    limits: Limits,
) -> Result<Model, Error> {
    let mut document = Document::parse(bytes, &mut files, limits)?;
    if limits.is_passed(Limit::Vertices, 256 * document.list(List::Nodes).len() as u64) {
        let what = "its nodes, at 256 vertices each, are";
        return Err(Error::past_limit(what, Limit::Vertices, limits));
    }
    let warnings = extensions::screen(&mut document.json)?;
    let whole = document.into_whole_glb(&mut files)?;
    let mut model = likeness(&Document::parse(&whole, &mut files, limits)?)?;
    model.original = Original::Gltf(whole.into());
    model.warnings.extend(warnings);
    Ok(model)
}

fn likeness(document: &Document) -> Result<Model, Error> {
    let placed = document.placed_nodes()?;
    if placed.is_empty() {
        return Err(Error::new("its scene has no nodes, and so no triangles"));
    }
    let mut places = vec![None; document.list(List::Nodes).len()];
    placed.iter().for_each(|one| places[one.index] = Some(one.place));
    let mut reader =
        Reader { document, places, textures: BTreeMap::new(), work: 0, model: Model::default() };
    for one in placed.iter().filter(|one| !one.is_hidden && !matches!(one.role, Role::Far { .. })) {
        reader.add(one).map_err(|error| error.within(place(List::Nodes, one.index)))?;
    }
    reader.model.warnings = naming_warnings(&placed);
    Ok(reader.model)
}

fn naming_warnings(placed: &[Placed]) -> Vec<String> {
    let mut meshes = placed.iter().filter(|one| !one.node["mesh"].is_null());
    let lone = meshes.clone().find(|one| one.role == Role::Far { is_alone: true });
    let lone = lone.map(|one| {
        format!("{:?} is left out as a far level of detail, though it has no finer level of its own name", name_of(one.node))
    });
    let is_unseen = meshes.clone().all(|one| one.role != Role::Drawn);
    let unseen = meshes.next().filter(|_| is_unseen).map(|one| {
        format!("nothing of it is drawn, since the names of its nodes, such as {:?}, make them colliders", name_of(one.node))
    });
    lone.into_iter().chain(unseen).collect()
}

struct Reader<'a> {
    document: &'a Document,
    /// Of each node that is in the scene.
    places: Vec<Option<DMat4>>,
    textures: BTreeMap<usize, Arc<[u8]>>,
    /// The vertices so far, counting each copy and each morph target.
    work: u64,
    model: Model,
}

impl<'a> Reader<'a> {
    fn add(&mut self, one: &Placed) -> Result<(), Error> {
        let (node, document) = (one.node, self.document);
        let (source, mut solid) = (document.linked(List::Meshes, &node["mesh"]), Mesh::default());
        let joints = items(&document.linked(List::Skins, &node["skin"])["joints"]);
        if joints.iter().filter_map(index).any(|joint| self.places[joint].is_none()) {
            return Err(Error::new("a joint of its skin is not in the scene"));
        }
        let copies = self.copies(one)?;
        for primitive in items(&source["primitives"]) {
            let (material, texture) =
                self.material(document.linked(List::Materials, &primitive["material"]))?;
            let mut part = textured(document, primitive, texture)?;
            let weights =
                if node["weights"].is_null() { &source["weights"] } else { &node["weights"] };
            let targets =
                items(weights).iter().filter(|weight| weight.as_f64() != Some(0.0)).count();
            self.spend(
                part.positions.len().max(part.indices.len() / 6).max(1),
                copies.len() + targets,
            )?;
            if part.is_empty() {
                continue;
            }
            document.morph(&mut part, primitive, weights)?;
            if !joints.is_empty() {
                document.skin(&mut part, primitive, &node["skin"], &self.places)?;
            }
            let mesh = if one.role == Role::Drawn { &mut self.model.mesh } else { &mut solid };
            copies.iter().try_for_each(|&place| append(mesh, part.clone(), place))?;
            self.model.close_range(material);
        }
        if let Role::Collider { is_convex } = one.role
            && !solid.is_empty()
        {
            let (triangles, points) = (solid.indices.as_chunks().0.to_vec(), solid.positions);
            self.model.colliders.push(match is_convex {
                true => Collider::Convex { points, triangles },
                false => Collider::TriangleMesh { points, triangles },
            });
        }
        Ok(())
    }

    fn spend(&mut self, vertices: usize, times: usize) -> Result<(), Error> {
        self.work = self.work.saturating_add((vertices as u64).saturating_mul(times as u64));
        let limits = self.document.limits;
        if limits.is_passed(Limit::Vertices, self.work) {
            return Err(Error::past_limit("the model's vertices are", Limit::Vertices, limits));
        }
        Ok(())
    }

    /// The places at which a node shows its mesh.
    fn copies(&mut self, one: &Placed) -> Result<Vec<DMat4>, Error> {
        // Joints alone place a skinned mesh.
        let own = if one.node["skin"].is_null() { one.place } else { DMat4::IDENTITY };
        let lists = &one.node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
        let scales = self.document.elements(&lists["SCALE"], [0.0; 3])?;
        let turns = self.document.elements(&lists["ROTATION"], [0.0; 4])?;
        let moves = self.document.elements(&lists["TRANSLATION"], [0.0; 3])?;
        let count = scales.len().max(turns.len()).max(moves.len());
        self.spend(count, 1)?;
        let copy = |at| {
            let (scale, turn) = (
                scales.get(at).unwrap_or(&[1.0; 3]),
                turns.get(at).unwrap_or(&[0.0, 0.0, 0.0, 1.0]),
            );
            own * transform(*scale, *turn, *moves.get(at).unwrap_or(&[0.0; 3]))
        };
        Ok(if count == 0 { vec![own] } else { (0..count).map(copy).collect() })
    }

    /// Also gives the reference to its base colour's texture, or null.
    fn material(&mut self, source: &'a Value) -> Result<(Material, &'a Value), Error> {
        let (color, reference) = match &source["extensions"]["KHR_materials_pbrSpecularGlossiness"]
        {
            Value::Null => {
                let surface = &source["pbrMetallicRoughness"];
                (&surface["baseColorFactor"], &surface["baseColorTexture"])
            }
            older => (&older["diffuseFactor"], &older["diffuseTexture"]),
        };
        let mut material = Material::new(source["name"].as_str().unwrap_or("model"), [0; 3]);
        material.color = numbers(color, [1.0; 4])?.map(|share| share as f32);
        material.double_sided = source["doubleSided"] == true;
        material.alpha = match source["alphaMode"].as_str() {
            Some("MASK") => Alpha::Cutout(source["alphaCutoff"].as_f64().unwrap_or(0.5) as f32),
            Some("BLEND") => Alpha::Blend,
            _ => Alpha::Opaque,
        };
        let texture = self.document.linked(List::Textures, &reference["index"]);
        let sources = [&texture["source"], &texture["extensions"]["EXT_texture_webp"]["source"]];
        material.texture = sources.into_iter().find_map(|link| self.image(link));
        material.is_pixel_art =
            self.document.linked(List::Samplers, &texture["sampler"])["magFilter"] == NEAREST;
        Ok((material, reference))
    }

    /// An image's bytes, if it is of a kind that a [`Material`] can have.
    fn image(&mut self, link: &Value) -> Option<Arc<[u8]>> {
        let view = index(&self.document.linked(List::Images, link)["bufferView"])?;
        let bytes = self.document.view(view).0;
        matches!(mime_type(bytes)?, "image/png" | "image/jpeg" | "image/webp")
            .then(|| Arc::clone(self.textures.entry(view).or_insert_with(|| bytes.into())))
    }
}

/// A primitive with the UVs at which it samples this texture.
fn textured(document: &Document, primitive: &Value, texture: &Value) -> Result<Mesh, Error> {
    let mapping = &texture["extensions"]["KHR_texture_transform"];
    let set = index(&mapping["texCoord"]).or(index(&texture["texCoord"])).unwrap_or(0);
    let mut part = document.triangles(primitive, set)?;
    if !texture.is_null() && part.uvs.is_empty() && !part.is_empty() {
        return Err(Error::new("it has a texture, but no UVs for it"));
    }
    if !mapping.is_null() {
        let offset = DVec2::from(numbers(&mapping["offset"], [0.0; 2])?);
        let scale = DVec2::from(numbers(&mapping["scale"], [1.0; 2])?);
        // The turn is counter-clockwise in the picture, whose V runs down.
        let (sin, cos) = libm::sincos(-mapping["rotation"].as_f64().unwrap_or(0.0));
        let mapped = |uv: [f32; 2]| {
            offset + DVec2::new(cos, sin).rotate(DVec2::from(uv.map(f64::from)) * scale)
        };
        part.uvs.iter_mut().for_each(|uv| *uv = mapped(*uv).as_vec2().into());
    }
    Ok(part)
}
