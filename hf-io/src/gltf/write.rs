use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DMat3, DQuat};
use hf_grid::Transform;
use hf_synth::{Collider, Mesh};
use serde_json::{Value, json};

use super::buffer::Buffer;
use crate::Error;

/// A material that was added to a [`Glb`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GlbMaterial(usize);

/// A mesh that was added to a [`Glb`]. Any number of nodes can show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GlbMesh(usize);

/// A binary glTF file in the making. Nodes stand in named groups under the scene.
///
/// ```
/// use hf_grid::{CellRect, Layer};
/// use hf_synth::{Mesh, Mesher};
///
/// let (mut room, mut mesh) = (Layer::new("room"), Mesh::default());
/// room.fill_rect(CellRect::new([0, 0], [3, 3]), true)?;
/// let place = Mesher::new().shell(&room, [0, 0], &mut mesh);
///
/// let mut glb = hf_io::gltf::Glb::new();
/// let materials = [glb.material("planks", [0.4, 0.3, 0.2]), glb.material("plaster", [0.8; 3])];
/// let shell = glb.mesh("room", &mesh, &materials)?;
/// glb.node("house", "room", place, shell);
/// assert!(glb.finish()?.starts_with(b"glTF"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Glb {
    buffer: Buffer,
    materials: Vec<Value>,
    meshes: Vec<Value>,
    nodes: Vec<Value>,
    groups: BTreeMap<String, Vec<usize>>,
}

impl Glb {
    /// A file with nothing in it, which is valid as it is.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a matt material of a linear colour, or finds the same one again.
    pub fn material(&mut self, name: &str, color: [f32; 3]) -> GlbMaterial {
        let [r, g, b] = color.map(|channel| if channel > 0.0 { channel.min(1.0) } else { 0.0 });
        let surface =
            json!({"baseColorFactor": [r, g, b, 1], "metallicFactor": 0, "roughnessFactor": 0.9});
        let material = json!({"name": name, "pbrMetallicRoughness": surface});
        GlbMaterial(self.materials.iter().position(|known| *known == material).unwrap_or_else(
            || {
                self.materials.push(material);
                self.materials.len() - 1
            },
        ))
    }

    /// Adds a mesh, with one material for each of its ranges. Attributes that are empty are left out.
    ///
    /// Fails if it has no ranges, or if its ranges, indices and attributes don't fit together.
    pub fn mesh(
        &mut self,
        name: &str,
        mesh: &Mesh,
        materials: &[GlbMaterial],
    ) -> Result<GlbMesh, Error> {
        let fail = |why: &str| Error::new(why).within(format_args!("mesh {name:?}"));
        let lengths = [mesh.normals.len(), mesh.uvs.len(), mesh.uvs2.len(), mesh.colors.len()];
        if lengths.iter().any(|&length| length != 0 && length != mesh.positions.len()) {
            return Err(fail("its attributes differ in length"));
        } else if mesh.ranges.is_empty() || materials.len() != mesh.ranges.len() {
            return Err(fail("it needs one or more ranges, and a material for each"));
        }
        let mut primitives = Vec::new();
        for (range, material) in mesh.ranges.iter().zip(materials) {
            let indices = mesh
                .indices
                .get(range.indices.start as usize..range.indices.end as usize)
                .unwrap_or_default();
            let vertices = used_vertices(indices, mesh.positions.len())
                .ok_or_else(|| fail("a range or an index is out of bounds"))?;
            let mut primitive = self.primitive(&mesh.positions, indices, vertices.clone());
            let attributes = &mut primitive["attributes"];
            if let Some(normals) = mesh.normals.get(vertices.clone()) {
                attributes["NORMAL"] = self.buffer.vectors(normals).into();
            }
            let uv_sets =
                [&mesh.uvs, &mesh.uvs2].into_iter().filter_map(|uvs| uvs.get(vertices.clone()));
            for (set, uvs) in uv_sets.enumerate() {
                attributes[format!("TEXCOORD_{set}")] = self.buffer.vectors(uvs).into();
            }
            if let Some(colors) = mesh.colors.get(vertices) {
                attributes["COLOR_0"] = self.buffer.colors(colors).into();
            }
            primitive["material"] = material.0.into();
            primitives.push(primitive);
        }
        Ok(self.push_mesh(name, primitives))
    }

    /// Adds a collider's surface as a mesh of bare positions. Fails if it has no triangles.
    pub fn collider(&mut self, name: &str, collider: &Collider) -> Result<GlbMesh, Error> {
        let (points, triangles) = collider.to_triangles();
        let vertices = used_vertices(triangles.as_flattened(), points.len());
        let vertices = vertices
            .ok_or_else(|| Error::new(format!("collider {name:?} has no valid triangles")))?;
        let primitive = self.primitive(&points, triangles.as_flattened(), vertices);
        Ok(self.push_mesh(name, vec![primitive]))
    }

    fn primitive(
        &mut self,
        positions: &[[f32; 3]],
        indices: &[u32],
        vertices: Range<usize>,
    ) -> Value {
        let positions = self.buffer.positions(&positions[vertices.clone()]);
        json!({"attributes": {"POSITION": positions}, "indices": self.buffer.indices(indices, vertices)})
    }

    fn push_mesh(&mut self, name: &str, primitives: Vec<Value>) -> GlbMesh {
        self.meshes.push(json!({"name": name, "primitives": primitives}));
        GlbMesh(self.meshes.len() - 1)
    }

    /// Shows a mesh at a place.
    pub fn node(&mut self, group: &str, name: &str, place: Transform, mesh: GlbMesh) {
        self.node_with(group, name, place, mesh, []);
    }

    /// Adds a node that has further keys.
    pub(crate) fn node_with(
        &mut self,
        group: &str,
        name: &str,
        place: Transform,
        mesh: GlbMesh,
        keys: impl IntoIterator<Item = (&'static str, Value)>,
    ) {
        let mut node = json!({"name": name, "mesh": mesh.0, "translation": place.origin()});
        let rotation = DQuat::from_mat3(&DMat3::from_cols_array_2d(&place.axes())).normalize();
        if rotation != DQuat::IDENTITY {
            node["rotation"] = json!(rotation.to_array());
        }
        keys.into_iter().for_each(|(key, value)| node[key] = value);
        self.groups.entry(group.to_owned()).or_default().push(self.nodes.len());
        self.nodes.push(node);
    }

    /// The file's bytes. Fails past glTF's limit of 4 GiB.
    pub fn finish(mut self) -> Result<Vec<u8>, Error> {
        let roots: Vec<usize> = (self.nodes.len()..).take(self.groups.len()).collect();
        self.nodes.extend(
            self.groups
                .into_iter()
                .map(|(name, children)| json!({"name": name, "children": children})),
        );
        let scene = if roots.is_empty() {
            json!({"name": "level"})
        } else {
            json!({"name": "level", "nodes": roots})
        };
        let mut root = json!({"asset": {"version": "2.0", "generator": "Heightforge"}, "scene": 0, "scenes": [scene]});
        let buffers = (self.buffer.len() > 0).then(|| json!({"byteLength": self.buffer.len()}));
        for (key, list) in [
            ("nodes", self.nodes),
            ("meshes", self.meshes),
            ("materials", self.materials),
            ("accessors", std::mem::take(&mut self.buffer.accessors)),
            ("bufferViews", std::mem::take(&mut self.buffer.views)),
            ("buffers", Vec::from_iter(buffers)),
        ] {
            // glTF forbids empty lists.
            if !list.is_empty() {
                root[key] = list.into();
            }
        }
        self.buffer.into_glb(serde_json::to_vec(&root).map_err(Error::new)?)
    }
}

/// The stretch of `count` vertices that some whole triangles use, if they are all in it.
fn used_vertices(indices: &[u32], count: usize) -> Option<Range<usize>> {
    let (first, last) = (*indices.iter().min()? as usize, *indices.iter().max()? as usize);
    (last < count && indices.len().is_multiple_of(3)).then_some(first..last + 1)
}
