use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use glam::{DMat4, Vec3};
use hf_grid::{Limit, Transform};
use hf_synth::{
    Fault, FaultKind, Lod, MaterialRange, Mesh, Surface, check_meshes, check_piece_fittings,
    check_piece_mesh,
};
use serde::Deserialize;
use serde_json::Value;

use super::piece::Description;
use crate::gltf::document::{Document, place};
use crate::gltf::links::{List, index, items};
use crate::gltf::tree::{Placed, name_of};
use crate::{Access, Error};

const UNSIGNED_BYTE: u32 = 5121;
const FLOAT: u32 = 5126;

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
/// whose rims may be open. Its doors and windows, and the models of its objects and scatter, are left out.
///
/// A node that [`super::piece_files`] wrote is held to the contract of a piece. With `as_piece`,
/// so is any other, at that level of detail. Fails if the file cannot be read as glTF.
pub fn inspect(path: impl AsRef<Path>, as_piece: Option<Lod>) -> Result<Vec<Inspection>, Error> {
    inspect_with(path, as_piece, &Access::default())
}

/// Like [`inspect`], within `access`.
pub fn inspect_with(
    path: impl AsRef<Path>,
    as_piece: Option<Lod>,
    access: &Access,
) -> Result<Vec<Inspection>, Error> {
    let path = path.as_ref();
    let (bytes, mut files) =
        (access.read(path)?, |name: &str| access.read(path.with_file_name(name)));
    let inspected = Document::parse(&bytes, &mut files, access.limits()).and_then(|document| {
        let (mut seen, mut found) = (BTreeSet::new(), Vec::new());
        let mut surfaces = BTreeMap::<_, Vec<_>>::new();
        for placed in document.placed_nodes()? {
            // A far level of detail lies where the near one does.
            let is_own = !is_model(placed.group) && !placed.is_hidden;
            let Some(source) = index(&placed.node["mesh"]).filter(|_| is_own) else {
                continue;
            };
            let primitives = items(&document.list(List::Meshes)[source]["primitives"]);
            let within = |error: Error| error.within(place(List::Nodes, placed.index));
            if let Some(surface) = surface_of(&placed) {
                let mesh = geometry(&document, primitives).map_err(within)?;
                surfaces.entry(surface).or_default().push(in_place(mesh, placed.place));
            } else if seen.insert(source) {
                found.push(alone(&document, &placed, primitives, as_piece).map_err(within)?);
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
    ["objects", "model_colliders"].contains(&group)
        || ["scatter:", "fittings:"].iter().any(|start| group.starts_with(start))
}

/// The name of the surface that a level's node is part of, and whether that is closed.
fn surface_of(Placed { node, group, .. }: &Placed) -> Option<(&'static str, bool)> {
    let name = name_of(node);
    match *group {
        "water" => Some(("water", false)),
        "colliders" if name.starts_with("terrain") || name.starts_with("solid:") => {
            Some(("terrain colliders", false))
        }
        "colliders" if name.ends_with("-colonly") => Some(("floor colliders", false)),
        _ if name.starts_with("terrain") && name.ends_with("_rim") => Some(("rims", false)),
        _ if *group == "earth" || group.starts_with("solid:") => Some(("terrain", false)),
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
    // A transform is made from single precision, which would part chunks that meet far from the origin.
    let rigid = Transform::new([0.0; 3], axes)
        .map(|turn| turn.shifted(turn.to_local(place.w_axis.truncate().into())));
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
    document: &Document,
    placed: &Placed,
    primitives: &[Value],
    as_piece: Option<Lod>,
) -> Result<Inspection, Error> {
    let extras = Some(&placed.node["extras"]).filter(|extras| !extras["piece"].is_null());
    let Extras { lod, piece } = extras
        .map_or_else(|| Ok(Extras::default()), Extras::deserialize)
        .map_err(|error| Error::new(error).within("extras"))?;
    let lod = as_piece.or(piece.as_ref().map(|_| Lod::ALL[lod.min(2)]));
    let (mut mesh, mut breaches) = (geometry(document, primitives)?, Vec::new());
    if let Some(lod) = lod {
        for primitive in primitives {
            read_channels(document, &primitive["attributes"], &mut mesh, &mut breaches)?;
        }
        let near = piece.as_ref().map_or(0, |piece| piece.triangles[0]);
        breaches.extend(check_piece_mesh(&mesh, lod, near));
    }
    if let Some(piece) = &piece {
        let (cables, growth) = (piece.cable_points.len(), piece.growth_points.len());
        breaches.extend(check_piece_fittings(&piece.colliders(), cables, growth));
    }
    Ok(Inspection {
        name: placed.node["name"]
            .as_str()
            .map_or_else(|| place(List::Nodes, placed.index), Into::into),
        triangles: mesh.triangle_count(),
        lod,
        faults: check_meshes([(Transform::IDENTITY, &mesh)]),
        breaches,
    })
}

/// The positions, colours and triangles of a mesh, with one range for each primitive.
fn geometry(document: &Document, primitives: &[Value]) -> Result<Mesh, Error> {
    let mut mesh = Mesh::default();
    for primitive in primitives {
        let part = document.triangles(primitive, 0)?;
        if document
            .limits
            .is_passed(Limit::Vertices, mesh.positions.len().max(mesh.indices.len() / 6))
        {
            return Err(Error::past_limit("its vertices are", Limit::Vertices, document.limits));
        }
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
    document: &Document,
    attributes: &Value,
    mesh: &mut Mesh,
    breaches: &mut Vec<String>,
) -> Result<(), Error> {
    let is_stray = |name: &&String| {
        name.starts_with('_') || (name.starts_with("COLOR_") && *name != "COLOR_0")
    };
    let strays = attributes.as_object().into_iter().flat_map(|all| all.keys()).filter(is_stray);
    breaches.extend(strays.map(|name| format!("it must not have the attribute {name}")));
    let accessor = |name: &str| document.linked(List::Accessors, &attributes[name]);
    let colors = accessor("COLOR_0");
    if !(colors["componentType"] == UNSIGNED_BYTE
        && colors["type"] == "VEC4"
        && colors["normalized"] == true)
    {
        breaches.push("COLOR_0 must be four normalized unsigned bytes".into());
    }
    let mut sets: [Vec<[f32; 2]>; 5] = Default::default();
    for (name, uvs) in (1..).map(|set| format!("TEXCOORD_{set}")).zip(&mut sets) {
        let own = accessor(&name);
        if own["componentType"] == FLOAT
            && own["type"] == "VEC2"
            && own["count"] == accessor("POSITION")["count"]
        {
            *uvs = document.floats(&attributes[&name])?;
        } else {
            breaches.push(format!("{name} must be two floats for each vertex"));
        }
    }
    let [lightmap, zeros @ .., xy, z] = sets;
    if zeros.iter().flatten().any(|&uv| uv != [0.0; 2]) {
        breaches.push("TEXCOORD_2 and TEXCOORD_3 must be zero".into());
    }
    mesh.uvs2.extend(lightmap);
    mesh.pivots.extend(xy.iter().zip(z).map(|(&[x, y], [z, _])| [x, y, z]));
    Ok(())
}
