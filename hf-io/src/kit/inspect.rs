use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use glam::{DMat4, Vec3};
use gltf::Semantic;
use gltf::accessor::{DataType, Dimensions};
use hf_grid::Transform;
use hf_synth::{
    Fault, FaultKind, Lod, MaterialRange, Mesh, Surface, check_meshes, check_piece_fittings,
    check_piece_mesh,
};
use serde::Deserialize;

use super::piece::Description;
use crate::gltf::read::{Placed, Reader, check_accessors, is_dense, open, placed_nodes};
use crate::{Error, read_file};

/// What [`inspect`] found in one mesh, or in several that make one surface.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inspection {
    /// The node's name, or `floors`, `terrain` or `water`.
    pub name: String,
    /// How many it has.
    pub triangles: usize,
    /// The level of detail whose budget it was held to, if it is a piece.
    pub lod: Option<Lod>,
    /// What is wrong with its geometry.
    pub faults: Vec<Fault>,
    /// How it breaks the contract of a piece, a sentence each.
    pub breaches: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Extras {
    lod: usize,
    piece: Option<Description>,
}

/// Checks each mesh of a `.glb` or `.gltf` file once, alone and in its own space.
///
/// A baked level's floors and connectors are checked together. So are its terrain, and its water,
/// whose rims may be open. The models of its objects and scatter are left out.
///
/// A node that [`super::piece_files`] wrote is held to the contract of a piece. With `as_piece`,
/// so is any other, at that level of detail. Fails if the file cannot be read as glTF.
pub fn inspect(path: impl AsRef<Path>, as_piece: Option<Lod>) -> Result<Vec<Inspection>, Error> {
    let path = path.as_ref();
    let (bytes, mut files) = (read_file(path)?, |name: &str| read_file(path.with_file_name(name)));
    let inspected = open(&bytes, &mut files).and_then(|(document, reader)| {
        let (mut seen, mut found) = (BTreeSet::new(), Vec::new());
        let mut surfaces = BTreeMap::<_, Vec<_>>::new();
        for placed in placed_nodes(&document)? {
            let Some(source) = placed.node.mesh().filter(|_| !is_model(placed.group)) else {
                continue;
            };
            let within =
                |error: Error| error.within(format_args!("nodes[{}]", placed.node.index()));
            if let Some(surface) = surface_of(&placed) {
                let mesh = geometry(&reader, &source).map_err(within)?;
                surfaces.entry(surface).or_default().push(in_place(mesh, placed.place));
            } else if seen.insert(source.index()) {
                found.push(alone(&reader, &placed.node, &source, as_piece).map_err(within)?);
            }
        }
        found.extend(
            surfaces.iter().map(|(&(name, is_closed), meshes)| together(name, is_closed, meshes)),
        );
        Ok(found)
    });
    inspected.map_err(|error| error.in_file(path))
}

fn is_model(group: &str) -> bool {
    group == "objects" || group.starts_with("scatter:")
}

/// The name of the surface that a level's node is part of, and whether that is closed.
fn surface_of(Placed { node, group, .. }: &Placed) -> Option<(&'static str, bool)> {
    let name = node.name().unwrap_or_default();
    match *group {
        "water" => Some(("water", false)),
        "colliders" if name.starts_with("terrain") => Some(("terrain colliders", false)),
        "colliders" if name.ends_with("-colonly") => Some(("floor colliders", false)),
        _ if group.starts_with("terrain") => Some(("terrain", false)),
        _ if name.starts_with("hf:floor:") => Some(("heightmap floors", false)),
        _ if *group == "connectors" || group.starts_with("floor:") => Some(("floors", true)),
        _ => None,
    }
}

/// A turn and a move keep the mesh's own precision.
fn in_place(mut mesh: Mesh, place: DMat4) -> (Transform, Mesh) {
    let axes =
        [place.x_axis, place.y_axis, place.z_axis].map(|axis| axis.truncate().as_vec3().into());
    let rigid = Transform::new(place.w_axis.truncate().as_vec3(), axes);
    if rigid.is_err() {
        let moved = |point: [f32; 3]| place.transform_point3(Vec3::from(point).into()).as_vec3();
        mesh.positions.iter_mut().for_each(|point| *point = moved(*point).into());
    }
    (rigid.unwrap_or_default(), mesh)
}

fn together(name: &str, is_closed: bool, meshes: &[(Transform, Mesh)]) -> Inspection {
    let mut faults = check_meshes(meshes.iter().map(|(place, mesh)| (*place, mesh)));
    // An open sheet has a rim, and no inside.
    faults.retain(|fault| {
        is_closed || !matches!(fault.kind, FaultKind::OpenEdge | FaultKind::Buried)
    });
    let triangles = meshes.iter().map(|(_, mesh)| mesh.triangle_count()).sum();
    Inspection { name: name.into(), triangles, lod: None, faults, breaches: Vec::new() }
}

fn alone(
    reader: &Reader,
    node: &gltf::Node,
    source: &gltf::Mesh,
    as_piece: Option<Lod>,
) -> Result<Inspection, Error> {
    let extras =
        node.extras().as_ref().map(|text| text.get()).filter(|text| text.contains("\"piece\""));
    let Extras { lod, piece } = extras
        .map_or_else(|| Ok(Extras::default()), serde_json::from_str)
        .map_err(|error| Error::new(error).within("extras"))?;
    let lod = as_piece.or(piece.as_ref().map(|_| Lod::ALL[lod.min(2)]));
    let (mut mesh, mut breaches) = (geometry(reader, source)?, Vec::new());
    if let Some(lod) = lod {
        for primitive in source.primitives() {
            read_channels(reader, &primitive, &mut mesh, &mut breaches);
        }
        let near = piece.as_ref().map_or(0, |piece| piece.triangles[0]);
        breaches.extend(check_piece_mesh(&mesh, lod, near));
    }
    if let Some(piece) = &piece {
        let (cables, growth) = (piece.cable_points.len(), piece.growth_points.len());
        breaches.extend(check_piece_fittings(&piece.colliders(), cables, growth));
    }
    Ok(Inspection {
        name: node.name().map_or_else(|| format!("nodes[{}]", node.index()), Into::into),
        triangles: mesh.triangle_count(),
        lod,
        faults: check_meshes([(Transform::IDENTITY, &mesh)]),
        breaches,
    })
}

/// The positions, colours and triangles of a mesh, with one range for each primitive.
fn geometry(reader: &Reader, source: &gltf::Mesh) -> Result<Mesh, Error> {
    let mut mesh = Mesh::default();
    for primitive in source.primitives() {
        check_accessors(&primitive, &mesh)?;
        let part = reader.geometry(&primitive);
        let part = part
            .ok_or_else(|| Error::new("its vertex data is cut short or does not fit together"))?;
        let (first, start) = (mesh.positions.len() as u32, mesh.indices.len() as u32);
        mesh.positions.extend(part.positions);
        mesh.colors.extend(part.colors);
        mesh.indices.extend(part.indices.iter().map(|index| first + index));
        let surface = Surface::Model(mesh.ranges.len() as u32);
        mesh.ranges.push(MaterialRange { surface, indices: start..mesh.indices.len() as u32 });
    }
    Ok(mesh)
}

/// Adds a primitive's lightmap UVs and pivots to the mesh, and checks what only the file can show.
fn read_channels(
    reader: &Reader,
    primitive: &gltf::Primitive,
    mesh: &mut Mesh,
    breaches: &mut Vec<String>,
) {
    let mut strays: Vec<String> = (primitive.attributes())
        .filter(|(semantic, _)| matches!(semantic, Semantic::Extras(_) | Semantic::Colors(1..)))
        .map(|(semantic, _)| format!("it must not have the attribute {}", semantic.to_string()))
        .collect();
    breaches.append(&mut strays);
    let is_bytes = |colors: gltf::Accessor| {
        (colors.data_type(), colors.dimensions(), colors.normalized())
            == (DataType::U8, Dimensions::Vec4, true)
    };
    if !primitive.get(&Semantic::Colors(0)).is_some_and(is_bytes) {
        breaches.push("COLOR_0 must be four normalized unsigned bytes".into());
    }
    let data = primitive.reader(|buffer| reader.buffers.get(buffer.index()).map(Vec::as_slice));
    let count = primitive.get(&Semantic::Positions).map(|positions| positions.count());
    let [lightmap, zeros @ .., xy, z] = [1, 2, 3, 4, 5].map(|set| {
        let is_plain = |uvs: gltf::Accessor| {
            is_dense(&uvs)
                && (uvs.data_type(), uvs.dimensions(), Some(uvs.count()))
                    == (DataType::F32, Dimensions::Vec2, count)
        };
        let uvs = primitive
            .get(&Semantic::TexCoords(set))
            .is_some_and(is_plain)
            .then(|| data.read_tex_coords(set));
        let uvs: Vec<[f32; 2]> = uvs.flatten().into_iter().flat_map(|uvs| uvs.into_f32()).collect();
        breaches.extend(
            uvs.is_empty().then(|| format!("TEXCOORD_{set} must be two floats for each vertex")),
        );
        uvs
    });
    if zeros.iter().flatten().any(|&uv| uv != [0.0; 2]) {
        breaches.push("TEXCOORD_2 and TEXCOORD_3 must be zero".into());
    }
    mesh.uvs2.extend(lightmap);
    mesh.pivots.extend(xy.iter().zip(z).map(|(&[x, y], [z, _])| [x, y, z]));
}
