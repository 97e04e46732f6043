use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use glam::{DMat3, DMat4, DVec3, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Gltf, Semantic};
use hf_grid::Limit;
use hf_synth::{Alpha, Material, Mesh, Model};

use crate::{Error, read_file};

/// Reads a `.glb` or a `.gltf`, and the buffers and images beside it, as one model.
///
/// The default scene's meshes are merged in their places, with their vertex colours, and their
/// base colours with textures and UVs. Other maps, skins and animations are left out. Fails if it
/// cannot be read, is not valid or is past a limit.
pub fn read_model(path: impl AsRef<Path>) -> Result<Model, Error> {
    let path = path.as_ref();
    decode_model(&read_file(path)?, |name| read_file(path.with_file_name(name)))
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
/// assert!(read.mesh.triangles().eq(pine.mesh.triangles()));
/// # Ok::<(), hf_io::Error>(())
/// ```
pub fn decode_model(
    bytes: &[u8],
    mut files: impl FnMut(&str) -> Result<Vec<u8>, Error>,
) -> Result<Model, Error> {
    let (document, mut reader) = open(bytes, &mut files)?;
    if Limit::Vertices.is_passed_by(256 * document.nodes().len() as u64) {
        return Err(Error::new(format!(
            "its nodes are past the limit of one for each 256 of {}",
            Limit::Vertices
        )));
    }
    for Placed { node, place, .. } in placed_nodes(&document)? {
        for primitive in node.mesh().iter().flat_map(|mesh| mesh.primitives()) {
            reader
                .add(&primitive, place)
                .map_err(|error| error.within(format_args!("nodes[{}]", node.index())))?;
        }
    }
    if reader.model.mesh.is_empty() {
        Err(Error::new("its scene has no triangles"))
    } else {
        Ok(reader.model)
    }
}

pub(crate) fn open<'a>(
    bytes: &[u8],
    files: &'a mut dyn FnMut(&str) -> Result<Vec<u8>, Error>,
) -> Result<(gltf::Document, Reader<'a>), Error> {
    // The parser takes the header's own size from this length without a check.
    if bytes.starts_with(b"glTF")
        && bytes.get(8..12).is_some_and(|length| length[0] < 12 && length[1..] == [0; 3])
    {
        return Err(Error::new("the header gives a length that is too short").within("byte 8"));
    }
    let parsed = Gltf::from_slice_without_validation(
        bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes),
    );
    let Gltf { document, mut blob } = parsed.map_err(invalid)?;
    let document = validated(document.into_json())?;
    let mut buffers = Vec::new();
    for buffer in document.buffers() {
        buffers.push(match buffer.source() {
            gltf::buffer::Source::Bin => blob.take().unwrap_or_default(),
            gltf::buffer::Source::Uri(uri) => fetch(uri, files)?,
        });
    }
    Ok((document, Reader { buffers, files, textures: BTreeMap::new(), model: Model::default() }))
}

/// A node of the default scene.
#[derive(Clone)]
pub(crate) struct Placed<'a> {
    pub node: gltf::Node<'a>,
    /// Into the scene's space.
    pub place: DMat4,
    /// The name of the root that it is under.
    pub group: &'a str,
}

pub(crate) fn placed_nodes(document: &gltf::Document) -> Result<Vec<Placed<'_>>, Error> {
    let own = |node: &gltf::Node| {
        DMat4::from_cols_array_2d(&node.transform().matrix().map(|column| column.map(f64::from)))
    };
    let scene = document.default_scene().or(document.scenes().next());
    let roots = scene.into_iter().flat_map(|scene| scene.nodes());
    let mut nodes: Vec<_> = roots
        .map(|node| Placed { place: own(&node), group: node.name().unwrap_or_default(), node })
        .collect();
    let mut next = 0;
    while let Some(Placed { node, place, group }) = nodes.get(next).cloned() {
        nodes.extend(node.children().map(|node| Placed { place: place * own(&node), group, node }));
        if nodes.len() > document.nodes().len() {
            return Err(Error::new("its nodes form a cycle, or one has two parents"));
        }
        next += 1;
    }
    Ok(nodes)
}

fn invalid(error: gltf::Error) -> Error {
    Error::new(format!("not a valid glTF, or cut short: {error}"))
}

fn validated(root: gltf::json::Root) -> Result<gltf::Document, Error> {
    // Validation itself follows these indices before it has checked them.
    let mut attributes =
        root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|p| p.attributes.values());
    if let Some(missing) = attributes.find(|accessor| accessor.value() >= root.accessors.len()) {
        return Err(Error::new(format!("there is no accessor {missing}")).within("meshes"));
    } else if root
        .images
        .iter()
        .any(|image| image.buffer_view.map_or(image.uri.is_none(), |_| image.mime_type.is_none()))
    {
        return Err(
            Error::new("an image needs a URI, or a buffer view and a MIME type").within("images")
        );
    }
    gltf::Document::from_json(root).map_err(invalid)
}

fn fetch(
    uri: &str,
    files: &mut dyn FnMut(&str) -> Result<Vec<u8>, Error>,
) -> Result<Vec<u8>, Error> {
    match uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        Some((_, text)) => base64::engine::general_purpose::STANDARD
            .decode(text)
            .map_err(|e| Error::new(e).within("a data URI")),
        None => files(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy()),
    }
}

pub(crate) struct Reader<'a> {
    pub buffers: Vec<Vec<u8>>,
    files: &'a mut dyn FnMut(&str) -> Result<Vec<u8>, Error>,
    textures: BTreeMap<usize, Arc<[u8]>>,
    model: Model,
}

impl Reader<'_> {
    fn add(&mut self, primitive: &gltf::Primitive, place: DMat4) -> Result<(), Error> {
        if !matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
            return Ok(());
        }
        check_accessors(primitive, &self.model.mesh)?;
        let part = self
            .geometry(primitive)
            .ok_or_else(|| Error::new("its vertex data is cut short or does not fit together"))?;
        let material = self.material(&primitive.material())?;
        if material.texture.is_some() && part.uvs.is_empty() {
            return Err(Error::new("it has a texture, but no UVs for it"));
        }
        append(&mut self.model.mesh, part, place)?;
        self.model.close_range(material);
        Ok(())
    }

    pub fn geometry(&self, primitive: &gltf::Primitive) -> Option<Mesh> {
        let reader = primitive.reader(|buffer| self.buffers.get(buffer.index()).map(Vec::as_slice));
        let mut mesh = Mesh::default();
        mesh.positions.extend(reader.read_positions()?);
        mesh.normals.extend(reader.read_normals().into_iter().flatten());
        mesh.uvs.extend(
            reader.read_tex_coords(uv_set(primitive)).into_iter().flat_map(|uvs| uvs.into_f32()),
        );
        mesh.colors
            .extend(reader.read_colors(0).into_iter().flat_map(|colors| colors.into_rgba_u8()));
        let count = mesh.positions.len();
        let order: Vec<u32> = match primitive.indices() {
            Some(_) => reader.read_indices()?.into_u32().collect(),
            None => (0..count as u32).collect(),
        };
        mesh.indices = match primitive.mode() {
            Mode::TriangleStrip => order
                .windows(3)
                .enumerate()
                .flat_map(|(i, c)| [c[0], c[1 + i % 2], c[2 - i % 2]])
                .collect(),
            Mode::TriangleFan => order.windows(3).flat_map(|c| [c[1], c[2], order[0]]).collect(),
            _ => order.as_chunks::<3>().0.concat(),
        };
        let fits = [mesh.normals.len(), mesh.uvs.len(), mesh.colors.len()]
            .iter()
            .all(|n| [0, count].contains(n));
        (fits && mesh.indices.iter().all(|&index| (index as usize) < count)).then_some(mesh)
    }

    fn material(&mut self, source: &gltf::Material) -> Result<Material, Error> {
        let (surface, mut material) = (
            source.pbr_metallic_roughness(),
            Material::new(source.name().unwrap_or("model"), [0; 3]),
        );
        (material.color, material.double_sided) =
            (surface.base_color_factor(), source.double_sided());
        material.alpha = match source.alpha_mode() {
            gltf::material::AlphaMode::Opaque => Alpha::Opaque,
            gltf::material::AlphaMode::Mask => Alpha::Cutout(source.alpha_cutoff().unwrap_or(0.5)),
            gltf::material::AlphaMode::Blend => Alpha::Blend,
        };
        let Some(image) = surface.base_color_texture().map(|info| info.texture().source()) else {
            return Ok(material);
        };
        if !self.textures.contains_key(&image.index()) {
            let bytes = match image.source() {
                gltf::image::Source::Uri { uri, .. } => fetch(uri, self.files)?,
                gltf::image::Source::View { view, .. } => {
                    let rest = self.buffers[view.buffer().index()].get(view.offset()..);
                    rest.and_then(|rest| rest.get(..view.length())).unwrap_or_default().to_vec()
                }
            };
            super::mime_type(&bytes)
                .map_err(|error| error.within(format_args!("images[{}]", image.index())))?;
            self.textures.insert(image.index(), bytes.into());
        }
        material.texture = self.textures.get(&image.index()).cloned();
        Ok(material)
    }
}

/// The UVs that the base colour's texture uses.
fn uv_set(primitive: &gltf::Primitive) -> u32 {
    primitive
        .material()
        .pbr_metallic_roughness()
        .base_color_texture()
        .map_or(0, |info| info.tex_coord())
}

/// The parser trusts accessors to have the types and sizes that the specification gives them.
pub(crate) fn check_accessors(primitive: &gltf::Primitive, so_far: &Mesh) -> Result<(), Error> {
    use {DataType::*, Dimensions::*};
    let most = Limit::Vertices.get() as usize;
    let room = most.saturating_sub(so_far.positions.len());
    let rules: [(_, _, &[_], &[_], _); 5] = [
        ("POSITION", primitive.get(&Semantic::Positions), &[F32], &[Vec3], room),
        ("NORMAL", primitive.get(&Semantic::Normals), &[F32], &[Vec3], room),
        (
            "TEXCOORD",
            primitive.get(&Semantic::TexCoords(uv_set(primitive))),
            &[U8, U16, F32],
            &[Vec2],
            room,
        ),
        ("COLOR_0", primitive.get(&Semantic::Colors(0)), &[U8, U16, F32], &[Vec3, Vec4], room),
        (
            "indices",
            primitive.indices(),
            &[U8, U16, U32],
            &[Scalar],
            (6 * most).saturating_sub(so_far.indices.len()),
        ),
    ];
    for (name, accessor, types, shapes, room) in rules {
        let Some(accessor) = accessor else { continue };
        if !(is_dense(&accessor)
            && types.contains(&accessor.data_type())
            && shapes.contains(&accessor.dimensions()))
        {
            return Err(Error::new(
                "it must be plain data of its standard type, not sparse, quantized or compressed",
            )
            .within(name));
        } else if !(1..=room).contains(&accessor.count()) {
            return Err(Error::new(format!(
                "it is empty, or the model's vertices are past the limit of {}",
                Limit::Vertices
            ))
            .within(name));
        }
    }
    Ok(())
}

pub(crate) fn is_dense(accessor: &gltf::Accessor) -> bool {
    accessor.sparse().is_none()
        && accessor.view().is_some_and(|view| {
            view.stride().is_none_or(|stride| stride >= accessor.size())
                && [view.offset(), view.length(), accessor.offset()]
                    .iter()
                    .all(|&n| !Limit::FileBytes.is_passed_by(n))
        })
}

/// Adds a part in its place. Attributes that only some parts have are filled in for the others.
fn append(mesh: &mut Mesh, mut part: Mesh, place: DMat4) -> Result<(), Error> {
    let (first, turn) = (mesh.positions.len(), DMat3::from_mat4(place));
    part.positions
        .iter_mut()
        .for_each(|p| *p = place.transform_point3(Vec3::from(*p).into()).as_vec3().into());
    if !part
        .positions
        .as_flattened()
        .iter()
        .chain(part.uvs.as_flattened())
        .all(|value| value.is_finite())
    {
        return Err(Error::new("a position or a UV is not finite"));
    }
    if turn.determinant() < 0.0 {
        part.indices.chunks_exact_mut(3).for_each(|corners| corners.swap(1, 2));
    }
    let mut from_faces = vec![DVec3::ZERO; part.positions.len()];
    for (indices, corners) in part.indices.chunks_exact(3).zip(part.triangles()) {
        let [a, b, c] = corners.map(|corner| Vec3::from(corner).as_dvec3());
        indices.iter().for_each(|&index| from_faces[index as usize] += (b - a).cross(c - a));
    }
    let for_normals = turn.try_inverse().unwrap_or(DMat3::ZERO).transpose();
    mesh.normals.extend(from_faces.iter().enumerate().map(|(index, from_faces)| {
        let given = part
            .normals
            .get(index)
            .and_then(|&normal| (for_normals * Vec3::from(normal).as_dvec3()).try_normalize());
        given.unwrap_or(from_faces.normalize_or(DVec3::Y)).as_vec3().to_array()
    }));
    mesh.indices.extend(part.indices.iter().map(|index| index + first as u32));
    mesh.positions.append(&mut part.positions);
    pad_and_append(&mut mesh.uvs, part.uvs, [0.0; 2], [first, mesh.positions.len()]);
    pad_and_append(&mut mesh.colors, part.colors, [255; 4], [first, mesh.positions.len()]);
    Ok(())
}

fn pad_and_append<T: Copy>(all: &mut Vec<T>, part: Vec<T>, blank: T, [before, after]: [usize; 2]) {
    if !(all.is_empty() && part.is_empty()) {
        all.resize(before, blank);
        all.extend(part);
        all.resize(after, blank);
    }
}
