use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use glam::{DQuat, DVec3};
use hf_grid::{InvalidValue, Transform};
use hf_synth::{Collider, Material, Mesh};
use serde_json::{Value, json};

use super::buffer::Buffer;
use super::godot_names::without_hint;
use super::links::List;
use super::tree::name_of;
use super::vertices::Vertices;
use crate::Error;
use crate::mesh::used_vertices;
use crate::pose::{Pose, check_scale};

#[cfg(feature = "level")]
const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// A mesh that was added to a [`Glb`]. Any number of nodes can show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GlbMesh(pub(super) usize);

/// A binary glTF file in the making. Nodes stand in named groups under the scene.
///
/// ```
/// use hf_grid::{CellRect, Layer};
/// use hf_synth::{Material, Mesh, Mesher};
///
/// let (mut room, mut mesh) = (Layer::new("room"), Mesh::default());
/// room.fill_rect(CellRect::new([0, 0], [3, 3]), true)?;
/// let place = Mesher::new().shell(&room, [0, 0], &mut mesh);
///
/// let mut glb = hf_io::gltf::Glb::new();
/// let materials = [Material::new("planks", [176, 128, 78]), Material::new("plaster", [220; 3])];
/// let shell = glb.mesh("room", &mesh, &materials)?;
/// glb.node("house", "room", place, shell);
/// assert!(glb.finish()?.starts_with(b"glTF"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Glb {
    pub(super) buffer: Buffer,
    /// Those that are neither the buffer's nor among the fields below.
    lists: BTreeMap<List, Vec<Value>>,
    /// The textures of our own materials, each with the index of its image.
    pub(super) images: Vec<(Arc<[u8]>, usize)>,
    /// Those materials, likewise.
    pub(super) materials: Vec<(Material, usize)>,
    /// As text, since there can be millions.
    pub(super) nodes: Vec<String>,
    groups: BTreeMap<String, Vec<usize>>,
    /// Each with the name of what it moves.
    pub(super) animations: Vec<(String, Value)>,
    /// The extensions that it uses, and those that a reader must know.
    pub(super) used: BTreeSet<String>,
    pub(super) required: BTreeSet<String>,
    /// The nodes and channels that copies of models have added.
    #[cfg(feature = "level")]
    pub(super) grafted: u64,
    #[cfg(feature = "level")]
    pub(super) limits: hf_grid::Limits,
    #[cfg(feature = "level")]
    pub(super) memo: hf_level::Memo,
    #[cfg(feature = "level")]
    pub(super) physics_shapes: Vec<Value>,
    scale: Option<f32>,
    pub(super) is_for_godot: bool,
    is_quantized: bool,
    /// The notices of the models in it.
    pub(super) copyrights: BTreeSet<String>,
}

impl Glb {
    /// A file with nothing in it, which is valid as it is.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the file's units in a metre, from 0.0001 to 10,000, for all that is added afterwards.
    pub fn with_scale(self, units: f32) -> Result<Self, InvalidValue> {
        Ok(Self { scale: Some(check_scale(units)?).filter(|&units| units != 1.0), ..self })
    }

    /// Writes the normals and tangents of the meshes that are added afterwards in 8 bits, and their second
    /// UVs in 16. A reader then needs the extension `KHR_mesh_quantization`.
    pub fn with_quantization(self, is_quantized: bool) -> Self {
        Self { is_quantized, ..self }
    }

    /// Takes the limits within which a scene's models were read, and its memo.
    #[cfg(feature = "level")]
    pub(crate) fn for_scene(self, scene: &hf_level::Scene) -> Self {
        Self { limits: scene.limits(), memo: scene.memo.clone(), ..self }
    }

    /// Keeps Godot from taking any name that is given afterwards for an import hint.
    #[cfg(feature = "level")]
    pub(crate) fn for_godot(self) -> Self {
        Self { is_for_godot: true, ..self }
    }

    /// A name as it is written.
    pub(crate) fn own_name(&self, name: &str) -> String {
        if self.is_for_godot { without_hint(name) } else { name.to_owned() }
    }

    pub(super) fn list(&mut self, list: List) -> &mut Vec<Value> {
        match list {
            List::Accessors => &mut self.buffer.accessors,
            List::Views => &mut self.buffer.views,
            _ => self.lists.entry(list).or_default(),
        }
    }

    /// The place of an entry in a list, where it is added if it is new.
    pub(super) fn index_of(&mut self, list: List, entry: Value) -> usize {
        let list = self.list(list);
        list.iter().position(|known| *known == entry).unwrap_or_else(|| {
            list.push(entry);
            list.len() - 1
        })
    }

    pub(crate) fn units(&self) -> f64 {
        self.scale.map_or(1.0, f64::from)
    }

    fn scaled<'a>(&self, points: &'a [[f32; 3]]) -> Cow<'a, [[f32; 3]]> {
        let scaled = |units| points.iter().map(|point| point.map(|v| v * units)).collect();
        self.scale.map_or(Cow::Borrowed(points), scaled)
    }

    /// Adds a mesh, with one material for each of its ranges. Attributes that are empty are left out.
    /// A range with a normal map gets MikkTSpace tangents, and triangles are ordered for the vertex cache.
    /// Pivots go in `TEXCOORD_4` and `5`, as x, y and z, 0, after two sets of zeros. The flow of water
    /// goes in the set after its UVs.
    ///
    /// Fails if it has no ranges, or if its ranges, indices and attributes don't fit together.
    pub fn mesh(
        &mut self,
        name: &str,
        mesh: &Mesh,
        materials: &[Material],
    ) -> Result<GlbMesh, Error> {
        let mut primitives = Vec::new();
        let ranges = crate::mesh::primitives(name, mesh, materials)?;
        let occlusion =
            mesh.occlusion.as_ref().filter(|_| !mesh.uvs.is_empty() && !mesh.uvs2.is_empty());
        // Godot 4.6 would sample it by the first UVs, whatever the file says.
        let occlusion = occlusion.filter(|_| !self.is_for_godot);
        let occlusion = occlusion.map(|map| self.occlusion_texture(map)).transpose()?;
        let vertices = || {
            ranges.iter().map(|range| Vertices::of(mesh, range, true).in_cache_order()).collect()
        };
        #[cfg(feature = "level")]
        let vertices = || self.recalled_vertices(mesh, &ranges, vertices);
        let vertices: Vec<Vertices> = vertices();
        for (range, vertices) in ranges.iter().zip(vertices) {
            let mut primitive = self.drawn_primitive(mesh, &vertices);
            primitive["material"] = match occlusion {
                Some(texture) => self.occluded_material(range.material, texture)?.into(),
                None => self.material(range.material)?.into(),
            };
            primitives.push(primitive);
        }
        Ok(self.push_mesh(name, primitives))
    }

    fn drawn_primitive(&mut self, mesh: &Mesh, vertices: &Vertices) -> Value {
        let positions = vertices.pick(&mesh.positions).unwrap_or_default();
        let mut primitive = self.primitive(&positions, &vertices.indices, 0..positions.len());
        let attributes = &mut primitive["attributes"];
        if let Some(normals) = vertices.pick(&mesh.normals) {
            attributes["NORMAL"] = self.directions(&normals).into();
        }
        if !vertices.tangents.is_empty() {
            attributes["TANGENT"] = self.directions(&vertices.tangents).into();
        }
        let uv_sets =
            [&mesh.uvs, &mesh.uvs2, &mesh.flow].into_iter().filter_map(|uvs| vertices.pick(uvs));
        for (set, uvs) in uv_sets.enumerate() {
            let fits = || uvs.as_flattened().iter().all(|part| (0.0..=1.0).contains(part));
            attributes[format!("TEXCOORD_{set}")] = match self.is_quantized && set == 1 && fits() {
                true => self.buffer.shares(&uvs).into(),
                false => self.buffer.vectors(&uvs).into(),
            };
        }
        if let Some(pivots) = vertices.pick(&mesh.pivots) {
            // Sets are numbered without gaps, and Godot makes one custom channel of 4 and 5.
            let zeros = self.buffer.vectors(&vec![[0.0; 2]; pivots.len()]);
            let pivots = self.scaled(&pivots);
            let halves = pivots.iter().map(|&[x, y, z]| ([x, y], [z, 0.0]));
            let (xy, z): (Vec<_>, Vec<_>) = halves.unzip();
            let sets = [zeros, zeros, self.buffer.vectors(&xy), self.buffer.vectors(&z)];
            for (set, accessor) in (2..).zip(sets) {
                attributes[format!("TEXCOORD_{set}")] = accessor.into();
            }
        }
        if let Some(colors) = vertices.pick(&mesh.colors) {
            attributes["COLOR_0"] = self.buffer.colors(&colors).into();
        }
        primitive
    }

    fn directions<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        if !self.is_quantized {
            return self.buffer.vectors(values);
        }
        self.used.insert(super::QUANTIZATION.into());
        self.required.insert(super::QUANTIZATION.into());
        self.buffer.directions(values)
    }

    /// Adds a collider's surface as a mesh of bare positions. Fails if it has no triangles.
    pub fn collider(&mut self, name: &str, collider: &Collider) -> Result<GlbMesh, Error> {
        let (points, triangles) = collider.to_triangles();
        let vertices = used_vertices(triangles.as_flattened(), points.len());
        let vertices = vertices
            .ok_or_else(|| Error::new(format!("collider {name:?} has no valid triangles")))?;
        // A heightfield keeps all its samples, so that it can be read back as one.
        let vertices = if matches!(collider, Collider::Heightfield { .. }) {
            0..points.len()
        } else {
            vertices
        };
        let primitive = self.primitive(&points, triangles.as_flattened(), vertices);
        Ok(self.push_mesh(name, vec![primitive]))
    }

    fn primitive(
        &mut self,
        positions: &[[f32; 3]],
        indices: &[u32],
        vertices: Range<usize>,
    ) -> Value {
        let positions = self.buffer.positions(&self.scaled(&positions[vertices.clone()]));
        json!({"attributes": {"POSITION": positions}, "indices": self.buffer.indices(indices, vertices)})
    }

    fn push_mesh(&mut self, name: &str, primitives: Vec<Value>) -> GlbMesh {
        // Godot puts the scene's name and a `_` in front of a mesh's.
        let name = self.own_name(&format!("_{name}")).split_off(1);
        let meshes = self.list(List::Meshes);
        meshes.push(json!({"name": name, "primitives": primitives}));
        GlbMesh(meshes.len() - 1)
    }

    /// Shows a mesh at a place.
    pub fn node(&mut self, group: &str, name: &str, place: Transform, mesh: GlbMesh) {
        self.node_with(group, name, place.into(), Some(mesh), Value::Null);
    }

    /// Shows a mesh scaled, then turned by a unit quaternion `[x, y, z, w]`, and then moved, as a
    /// scattered instance is.
    pub fn instance(
        &mut self,
        group: &str,
        name: &str,
        position: [f32; 3],
        rotation: [f32; 4],
        scale: f32,
        mesh: GlbMesh,
    ) {
        self.node_with(
            group,
            name,
            Pose::new(position, rotation, [scale; 3]),
            Some(mesh),
            Value::Null,
        );
    }

    /// Shows a mesh many times with one node. Positions count from the first, so that they stay precise.
    #[cfg(feature = "level")]
    pub(crate) fn instanced(
        &mut self,
        group: &str,
        name: &str,
        poses: &[Pose],
        (mesh, lods): (GlbMesh, &super::Lods),
        extras: &Value,
    ) {
        let Some(origin) = poses.first().map(|pose| pose.translation.round()) else { return };
        let offset =
            |pose: &Pose| ((pose.translation - origin) * self.units()).as_vec3().to_array();
        let offsets: Vec<_> = poses.iter().map(offset).collect();
        let turns: Vec<_> =
            poses.iter().map(|pose| pose.rotation.to_array().map(|v| v as f32)).collect();
        let scales: Vec<_> = poses.iter().map(|pose| pose.scale.as_vec3().to_array()).collect();
        let attributes = json!({
            "TRANSLATION": self.buffer.instance_vectors(&offsets),
            "ROTATION": self.buffer.instance_vectors(&turns),
            "SCALE": self.buffer.instance_vectors(&scales),
        });
        self.used.insert(INSTANCING.into());
        self.required.insert(INSTANCING.into());
        let keys =
            json!({"extensions": {INSTANCING: {"attributes": attributes}}, "extras": extras});
        let pose = Transform::IDENTITY.shifted(origin.into()).into();
        let keys = self.with_lods(keys, name, pose, &lods.for_all(poses));
        self.node_with(group, name, pose, Some(mesh), keys);
    }

    /// Adds a node that has these further keys. A name among them is written as it is.
    pub(crate) fn node_with(
        &mut self,
        group: &str,
        name: &str,
        pose: Pose,
        mesh: Option<GlbMesh>,
        keys: Value,
    ) {
        let node = self.placed(name, pose, mesh, keys);
        self.groups.entry(group.to_owned()).or_default().push(self.nodes.len());
        self.nodes.push(node.to_string());
    }

    /// A node's further keys, with those of its name, its place and its mesh.
    pub(super) fn placed(
        &self,
        name: &str,
        pose: Pose,
        mesh: Option<GlbMesh>,
        mut node: Value,
    ) -> Value {
        node["translation"] = json!((pose.translation * self.units()).to_array());
        if pose.rotation != DQuat::IDENTITY {
            node["rotation"] = json!(pose.rotation.to_array());
        }
        if pose.scale != DVec3::ONE {
            node["scale"] = json!(pose.scale.to_array());
        }
        if node["name"].is_null() {
            node["name"] = self.own_name(name).into();
        }
        if let Some(GlbMesh(mesh)) = mesh {
            node["mesh"] = mesh.into();
        }
        node
    }

    /// The file's bytes. Fails past glTF's limit of 4 GiB.
    pub fn finish(mut self) -> Result<Vec<u8>, Error> {
        let roots: Vec<usize> = (self.nodes.len()..).take(self.groups.len()).collect();
        for (name, children) in std::mem::take(&mut self.groups) {
            self.nodes
                .push(json!({"name": self.own_name(&name), "children": children}).to_string());
        }
        self.list(List::Scenes).push(match roots.is_empty() {
            true => json!({"name": "level"}),
            false => json!({"name": "level", "nodes": roots}),
        });
        let animations = told_apart(std::mem::take(&mut self.animations));
        self.list(List::Animations).extend(animations);

        let mut root = json!({"asset": {"version": "2.0", "generator": "Heightforge"}, "scene": 0});
        if !self.copyrights.is_empty() {
            root["asset"]["copyright"] =
                Vec::from_iter(self.copyrights.iter().cloned()).join("; ").into();
        }
        #[cfg(feature = "level")]
        if !self.physics_shapes.is_empty() {
            root["extensions"][super::physics::SHAPES] = json!({"shapes": self.physics_shapes});
        }
        let buffers = (self.buffer.len() > 0).then(|| json!({"byteLength": self.buffer.len()}));
        let own = [
            ("/buffers", Vec::from_iter(buffers)),
            ("/extensionsUsed", self.used.iter().map(|name| json!(name)).collect()),
            ("/extensionsRequired", self.required.iter().map(|name| json!(name)).collect()),
        ];
        let [accessors, views] = self.buffer.take_lists();
        let lists = List::ALL.map(|list| (list.pointer(), std::mem::take(self.list(list))));
        // glTF forbids empty lists.
        for (pointer, list) in own.into_iter().chain(lists).filter(|(_, list)| !list.is_empty()) {
            *pointer.split('/').skip(1).fold(&mut root, |keys, key| &mut keys[key]) = list.into();
        }
        let mut text = root.to_string();
        drop(root);
        // These are text already, and go in before the closing brace.
        let lists = [(List::Accessors, accessors), (List::Views, views), (List::Nodes, self.nodes)];
        text.pop();
        for (list, items) in lists.into_iter().filter(|(_, items)| !items.is_empty()) {
            text.extend([",\"", list.key(), "\":["]);
            items.into_iter().for_each(|item| text.extend([&item, ","]));
            text.pop();
            text.push(']');
        }
        text.push('}');
        self.buffer.into_glb(text.into_bytes())
    }
}

/// Puts its owner in front of the name of each animation that another shares.
fn told_apart(animations: Vec<(String, Value)>) -> Vec<Value> {
    let mut counts = BTreeMap::<String, usize>::new();
    for (_, animation) in &animations {
        *counts.entry(name_of(animation).to_owned()).or_default() += 1;
    }
    let named = |(owner, mut animation): (String, Value)| {
        if counts[name_of(&animation)] > 1 {
            animation["name"] = format!("{owner}_{}", name_of(&animation)).into();
        }
        animation
    };
    animations.into_iter().map(named).collect()
}
