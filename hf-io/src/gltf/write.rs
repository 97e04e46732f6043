use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{DMat3, DQuat};
use hf_grid::Transform;
use hf_synth::{Alpha, Collider, Material, Mesh};
use serde_json::{Value, json};

use super::buffer::Buffer;
use crate::Error;

const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
const NEAREST: u32 = 9728;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;

/// A mesh that was added to a [`Glb`]. Any number of nodes can show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GlbMesh(usize);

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
    buffer: Buffer,
    materials: Vec<Value>,
    meshes: Vec<Value>,
    images: Vec<(Arc<[u8]>, Value)>,
    textures: Vec<Value>,
    /// As text, since there can be millions.
    nodes: Vec<String>,
    groups: BTreeMap<String, Vec<usize>>,
}

impl Glb {
    /// A file with nothing in it, which is valid as it is.
    pub fn new() -> Self {
        Self::default()
    }

    /// A reference to a material's texture, whose image is added if it is new.
    fn texture(&mut self, file: &Arc<[u8]>, material: &Material) -> Result<Value, Error> {
        let known =
            self.images.iter().position(|(bytes, _)| Arc::ptr_eq(bytes, file) || bytes == file);
        let mut texture = json!({"source": known.unwrap_or(self.images.len())});
        if known.is_none() {
            let image =
                json!({"mimeType": super::mime_type(file)?, "bufferView": self.buffer.view(file)});
            self.images.push((Arc::clone(file), image));
        }
        if material.is_pixel_art {
            texture["sampler"] = 0.into();
        }
        let mut reference = json!({"index": index_of(&mut self.textures, texture)});
        if material.texture_scale != 1.0 && material.texture_scale.is_finite() {
            let scale = [material.texture_scale; 2];
            reference["extensions"] = json!({TEXTURE_TRANSFORM: {"scale": scale}});
        }
        Ok(reference)
    }

    /// The index of a material, which is added if it is new.
    fn material(&mut self, material: &Material) -> Result<usize, Error> {
        let share = |value: f32| if value > 0.0 { value.min(1.0) } else { 0.0 };
        let mut surface = json!({"baseColorFactor": material.color.map(share), "metallicFactor": 0, "roughnessFactor": 0.9});
        if let Some(texture) = &material.texture {
            surface["baseColorTexture"] = self.texture(texture, material)?;
        }
        let mut entry = json!({"name": material.name, "pbrMetallicRoughness": surface, "doubleSided": material.double_sided});
        match material.alpha {
            Alpha::Cutout(below) => {
                (entry["alphaMode"], entry["alphaCutoff"]) = ("MASK".into(), share(below).into())
            }
            Alpha::Blend => entry["alphaMode"] = "BLEND".into(),
            _ => {}
        }
        Ok(index_of(&mut self.materials, entry))
    }

    /// Adds a mesh, with one material for each of its ranges. Attributes that are empty are left out.
    /// Pivots go in `TEXCOORD_4` and `5`, as x, y and z, 0, after two sets of zeros.
    ///
    /// Fails if it has no ranges, or if its ranges, indices and attributes don't fit together.
    pub fn mesh(
        &mut self,
        name: &str,
        mesh: &Mesh,
        materials: &[Material],
    ) -> Result<GlbMesh, Error> {
        let fail = |why: &str| Error::new(why).within(format_args!("mesh {name:?}"));
        let lengths = [mesh.normals.len(), mesh.uvs.len(), mesh.uvs2.len(), mesh.colors.len()];
        let may_be_absent = |length: usize| length == 0 && mesh.pivots.is_empty();
        let mut lengths = lengths.into_iter().chain([mesh.pivots.len()]);
        if lengths.any(|length| length != mesh.positions.len() && !may_be_absent(length)) {
            return Err(fail("its attributes differ in length"));
        } else if mesh.ranges.is_empty() || materials.len() != mesh.ranges.len() {
            return Err(fail("it needs one or more ranges, and a material for each"));
        } else if mesh.uvs.is_empty() && materials.iter().any(|material| material.texture.is_some())
        {
            return Err(fail("it has a texture, but no UVs"));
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
            if let Some(pivots) = mesh.pivots.get(vertices.clone()) {
                // Sets are numbered without gaps, and Godot makes one custom channel of 4 and 5.
                let zeros = self.buffer.vectors(&vec![[0.0; 2]; pivots.len()]);
                let halves = pivots.iter().map(|&[x, y, z]| ([x, y], [z, 0.0]));
                let (xy, z): (Vec<_>, Vec<_>) = halves.unzip();
                let sets = [zeros, zeros, self.buffer.vectors(&xy), self.buffer.vectors(&z)];
                for (set, accessor) in (2..).zip(sets) {
                    attributes[format!("TEXCOORD_{set}")] = accessor.into();
                }
            }
            if let Some(colors) = mesh.colors.get(vertices) {
                attributes["COLOR_0"] = self.buffer.colors(colors).into();
            }
            primitive["material"] = self.material(material)?.into();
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
        self.node_with(group, name, mesh, pose(place));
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
        let scale = [scale; 3];
        self.node_with(
            group,
            name,
            mesh,
            json!({"translation": position, "rotation": rotation, "scale": scale}),
        );
    }

    /// Adds a node that has these further keys.
    pub(crate) fn node_with(
        &mut self,
        group: &str,
        name: &str,
        mesh: impl Into<Option<GlbMesh>>,
        mut node: Value,
    ) {
        node["name"] = name.into();
        if let Some(GlbMesh(mesh)) = mesh.into() {
            node["mesh"] = mesh.into();
        }
        self.groups.entry(group.to_owned()).or_default().push(self.nodes.len());
        self.nodes.push(node.to_string());
    }

    /// The file's bytes. Fails past glTF's limit of 4 GiB.
    pub fn finish(mut self) -> Result<Vec<u8>, Error> {
        let roots: Vec<usize> = (self.nodes.len()..).take(self.groups.len()).collect();
        let groups = self
            .groups
            .into_iter()
            .map(|(name, children)| json!({"name": name, "children": children}));
        self.nodes.extend(groups.map(|group| group.to_string()));
        let scene = if roots.is_empty() {
            json!({"name": "level"})
        } else {
            json!({"name": "level", "nodes": roots})
        };
        let buffers = (self.buffer.len() > 0).then(|| json!({"byteLength": self.buffer.len()}));
        let is_scaled = |material: &Value| {
            material.pointer("/pbrMetallicRoughness/baseColorTexture/extensions").is_some()
        };
        let extension = self.materials.iter().any(is_scaled).then(|| TEXTURE_TRANSFORM.into());
        let has_pixel_art = self.textures.iter().any(|texture| texture.get("sampler").is_some());
        let sampler =
            has_pixel_art.then(|| json!({"magFilter": NEAREST, "minFilter": LINEAR_MIPMAP_LINEAR}));
        let lists: [(_, Vec<Value>); 10] = [
            ("extensionsUsed", Vec::from_iter(extension)),
            ("samplers", Vec::from_iter(sampler)),
            ("scenes", vec![scene]),
            ("meshes", self.meshes),
            ("materials", self.materials),
            ("textures", self.textures),
            ("images", self.images.into_iter().map(|(_, image)| image).collect()),
            ("accessors", std::mem::take(&mut self.buffer.accessors)),
            ("bufferViews", std::mem::take(&mut self.buffer.views)),
            ("buffers", Vec::from_iter(buffers)),
        ];
        let lists = lists.map(|(key, list)| (key, list.iter().map(Value::to_string).collect()));
        let mut root =
            r#"{"asset":{"version":"2.0","generator":"Heightforge"},"scene":0"#.to_owned();
        // glTF forbids empty lists.
        for (key, list) in
            lists.into_iter().chain([("nodes", self.nodes)]).filter(|(_, list)| !list.is_empty())
        {
            root += &format!(",\"{key}\":[{}]", list.join(","));
        }
        self.buffer.into_glb((root + "}").into_bytes())
    }
}

/// The place of an entry in a list, where it is added if it is new.
fn index_of(list: &mut Vec<Value>, entry: Value) -> usize {
    list.iter().position(|known| *known == entry).unwrap_or_else(|| {
        list.push(entry);
        list.len() - 1
    })
}

/// The keys that put a node in its place.
pub(crate) fn pose(place: Transform) -> Value {
    match DQuat::from_mat3(&DMat3::from_cols_array_2d(&place.axes())).normalize() {
        rotation if rotation == DQuat::IDENTITY => json!({"translation": place.origin()}),
        rotation => json!({"translation": place.origin(), "rotation": rotation.to_array()}),
    }
}

/// The stretch of `count` vertices that some whole triangles use, if they are all in it.
fn used_vertices(indices: &[u32], count: usize) -> Option<Range<usize>> {
    let (first, last) = (*indices.iter().min()? as usize, *indices.iter().max()? as usize);
    (last < count && indices.len().is_multiple_of(3)).then_some(first..last + 1)
}
