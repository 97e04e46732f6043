//! Wavefront OBJ, with its materials and their textures.

mod colors;

use std::io::Write;
use std::sync::Arc;

use glam::DVec3;
use hf_grid::{InvalidValue, Transform};
use hf_synth::{Alpha, Material, Mesh};

use crate::mesh::Primitive;
use crate::names::PlainNames;
use crate::pose::{Pose, check_scale};
use crate::{Error, Files};
use colors::srgb;

/// An OBJ file in the making. Positions are in the world, V runs upwards, and vertex colours follow
/// the positions. `Kd` is linear and vertex colours are sRGB, as Blender has them. Characters of a name that OBJ cannot hold become `_`.
///
/// ```
/// use hf_synth::Model;
///
/// let (mut obj, pine) = (hf_io::obj::Obj::new("wood"), Model::stand_in("pine").unwrap());
/// obj.add("pine", &pine.mesh, &pine.materials, hf_grid::Transform::IDENTITY)?;
/// let names: Vec<_> = obj.finish().into_iter().map(|(name, _)| name).collect();
/// assert_eq!(names, ["wood.obj", "wood.mtl"]);
/// # Ok::<(), hf_io::Error>(())
/// ```
#[derive(Debug)]
pub struct Obj {
    stem: String,
    scale: f64,
    text: Vec<u8>,
    /// The `v`, `vt` and `vn` lines so far.
    counts: [usize; 3],
    materials: Vec<(Material, String)>,
    names: PlainNames,
    limits: hf_grid::Limits,
}

impl Obj {
    /// An empty file. The names of all its files start with `stem`.
    pub fn new(stem: &str) -> Self {
        let stem = PlainNames::default().claim(stem);
        let (text, (counts, materials, names)) =
            (format!("mtllib {stem}.mtl\n").into(), Default::default());
        Self { stem, scale: 1.0, text, counts, materials, names, limits: Default::default() }
    }

    /// Sets the limits within which a texture is read to be tinted.
    pub fn with_limits(self, limits: hf_grid::Limits) -> Self {
        Self { limits, ..self }
    }

    /// Sets the file's units in a metre, for all that is added afterwards. Fails unless they are from
    /// 0.0001 to 10,000.
    pub fn with_scale(self, units: f32) -> Result<Self, InvalidValue> {
        Ok(Self { scale: check_scale(units)?.into(), ..self })
    }

    /// Adds a mesh as an object, with one material for each of its ranges. Fails if those, its
    /// indices and its attributes don't fit together.
    pub fn add(
        &mut self,
        name: &str,
        mesh: &Mesh,
        materials: &[Material],
        place: Transform,
    ) -> Result<(), Error> {
        self.add_posed(name, mesh, materials, place.into())
    }

    pub(crate) fn add_posed(
        &mut self,
        name: &str,
        mesh: &Mesh,
        materials: &[Material],
        pose: Pose,
    ) -> Result<(), Error> {
        let primitives = crate::mesh::primitives(name, mesh, materials)?;
        let word =
            name.replace(|c: char| c.is_whitespace() || c.is_control() || "#\\".contains(c), "_");
        writeln!(self.text, "o {word}").map_err(Error::new)?;
        for primitive in &primitives {
            if mesh.colors.is_empty() || primitive.material.texture.is_some() {
                self.primitive(mesh, primitive, pose).map_err(Error::new)?;
                continue;
            }
            for (part, material) in &colors::by_color(mesh, primitive) {
                let all = Primitive {
                    indices: &part.indices,
                    vertices: 0..part.positions.len(),
                    material,
                };
                self.primitive(part, &all, pose).map_err(Error::new)?;
            }
        }
        Ok(())
    }

    fn primitive(&mut self, mesh: &Mesh, primitive: &Primitive, pose: Pose) -> std::io::Result<()> {
        let (vertices, material, affine) =
            (primitive.vertices.clone(), primitive.material, pose.affine());
        let (name, out) = (self.material_name(material), &mut self.text);
        for vertex in vertices.clone() {
            let point = affine.transform_point3(DVec3::from(mesh.positions[vertex].map(f64::from)))
                * self.scale;
            let [x, y, z] = point.as_vec3().to_array();
            write!(out, "v {x} {y} {z}")?;
            for channel in mesh.colors.get(vertex).iter().flat_map(|color| &color[..3]) {
                write!(out, " {:.3}", srgb(f32::from(*channel) / 255.0))?;
            }
            writeln!(out)?;
        }
        let uvs = mesh.uvs.get(vertices.clone()).unwrap_or_default();
        for [u, v] in uvs.iter().map(|uv| uv.map(|value| value * material.texture_scale)) {
            writeln!(out, "vt {u} {}", 1.0 - v)?;
        }
        let normals = mesh.normals.get(vertices.clone()).unwrap_or_default();
        for normal in normals {
            let [x, y, z] = (pose.rotation * DVec3::from(normal.map(f64::from))).to_array();
            writeln!(out, "vn {x:.4} {y:.4} {z:.4}")?;
        }
        writeln!(out, "usemtl {name}")?;
        for corners in primitive.indices.chunks(3) {
            write!(out, "f")?;
            for &corner in corners {
                let [v, vt, vn] =
                    self.counts.map(|before| before + 1 + corner as usize - vertices.start);
                match (uvs.is_empty(), normals.is_empty()) {
                    (false, false) => write!(out, " {v}/{vt}/{vn}")?,
                    (false, true) => write!(out, " {v}/{vt}")?,
                    (true, false) => write!(out, " {v}//{vn}")?,
                    (true, true) => write!(out, " {v}")?,
                }
            }
            writeln!(out)?;
        }
        let added = [vertices.len(), uvs.len(), normals.len()];
        self.counts = [0, 1, 2].map(|kind| self.counts[kind] + added[kind]);
        Ok(())
    }

    fn material_name(&mut self, material: &Material) -> String {
        let known =
            self.materials.iter().position(|(known, _)| known == material).unwrap_or_else(|| {
                self.materials.push((material.clone(), self.names.claim(&material.name)));
                self.materials.len() - 1
            });
        self.materials[known].1.clone()
    }

    /// The names and bytes of the `.obj`, the `.mtl` and each texture, which belong in one folder.
    pub fn finish(self) -> Files {
        let (mut library, mut textures) = (String::new(), Vec::<(String, Arc<[u8]>)>::new());
        for (material, name) in &self.materials {
            let tinted = colors::tinted_texture(material, self.limits);
            let [r, g, b, _] = if tinted.is_some() { [1.0; 4] } else { material.color };
            let alpha = if material.alpha == Alpha::Blend { material.color[3] } else { 1.0 };
            library +=
                &format!("newmtl {name}\nKd {r:.4} {g:.4} {b:.4}\nKs 0 0 0\nd {alpha}\nillum 1\n");
            if let Some(image) = tinted.as_ref().or(material.texture.as_ref()) {
                let known =
                    textures.iter().position(|known| known.1 == *image).unwrap_or_else(|| {
                        let extension = match image[..] {
                            [0x89, ..] => "png",
                            [b'R', ..] => "webp",
                            _ => "jpg",
                        };
                        textures
                            .push((format!("{}_{name}.{extension}", self.stem), Arc::clone(image)));
                        textures.len() - 1
                    });
                library += &format!("map_Kd {}\n", textures[known].0);
                if material.alpha != Alpha::Opaque {
                    library += &format!("map_d {}\n", textures[known].0);
                }
            }
        }
        let own = [
            (format!("{}.obj", self.stem), self.text),
            (format!("{}.mtl", self.stem), library.into()),
        ];
        own.into_iter()
            .chain(textures.into_iter().map(|(name, image)| (name, image.to_vec())))
            .collect()
    }
}
