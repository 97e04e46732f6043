//! One primitive's triangles.

use glam::{DMat3, DMat4, DVec3, Vec3};
use hf_synth::Mesh;
use serde_json::Value;

use super::document::Document;
use super::links::{List, index, items};
use crate::Error;

const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

pub(super) fn does_not_fit() -> Error {
    Error::new("its vertex data do not fit together")
}

impl Document {
    /// Its positions, normals, colours and one set of UVs. Points and lines give an empty mesh.
    pub fn triangles(&self, primitive: &Value, uv_set: usize) -> Result<Mesh, Error> {
        let (attributes, mut mesh) = (&primitive["attributes"], Mesh::default());
        let mode = index(&primitive["mode"]).unwrap_or(TRIANGLES);
        if !(TRIANGLES..=FAN).contains(&mode) || attributes["POSITION"].is_null() {
            return Ok(mesh);
        }
        mesh.positions = self.floats(&attributes["POSITION"])?;
        mesh.normals = self.floats(&attributes["NORMAL"])?;
        mesh.uvs = self.floats(&attributes[format!("TEXCOORD_{uv_set}")])?;
        let colors = self.elements(&attributes["COLOR_0"], [1.0; 4])?.into_iter();
        mesh.colors =
            colors.map(|color| color.map(|share| (share * 255.0).round() as u8)).collect();
        let count = mesh.positions.len();
        let order: Vec<u32> = match &primitive["indices"] {
            Value::Null => (0..count as u32).collect(),
            link => self.elements(link, [0.0])?.into_iter().map(|[index]| index as u32).collect(),
        };
        mesh.indices = match mode {
            STRIP => (order.windows(3).enumerate())
                .flat_map(|(i, c)| [c[0], c[1 + i % 2], c[2 - i % 2]])
                .collect(),
            FAN => order.windows(3).flat_map(|c| [c[1], c[2], order[0]]).collect(),
            _ => order.as_chunks::<3>().0.concat(),
        };
        let lengths = [mesh.normals.len(), mesh.uvs.len(), mesh.colors.len()];
        let fits = lengths.iter().all(|length| [0, count].contains(length))
            && mesh.indices.iter().all(|&index| (index as usize) < count);
        fits.then_some(mesh).ok_or_else(does_not_fit)
    }

    pub fn floats<const N: usize>(&self, link: &Value) -> Result<Vec<[f32; N]>, Error> {
        let elements = self.elements(link, [0.0; N])?.into_iter();
        Ok(elements.map(|element| element.map(|number| number as f32)).collect())
    }

    /// Moves a primitive's vertices by its morph targets, at these weights.
    pub(super) fn morph(
        &self,
        mesh: &mut Mesh,
        primitive: &Value,
        weights: &Value,
    ) -> Result<(), Error> {
        for (target, weight) in items(&primitive["targets"]).iter().zip(items(weights)) {
            let Some(weight) = weight.as_f64().filter(|&weight| weight != 0.0) else { continue };
            for (name, vectors) in
                [("POSITION", &mut mesh.positions), ("NORMAL", &mut mesh.normals)]
            {
                for (vector, step) in vectors.iter_mut().zip(self.floats::<3>(&target[name])?) {
                    *vector = (Vec3::from(*vector) + Vec3::from(step) * weight as f32).into();
                }
            }
        }
        Ok(())
    }

    /// Moves a primitive's vertices to where its joints hold them. `places` has that of each node.
    pub(super) fn skin(
        &self,
        mesh: &mut Mesh,
        primitive: &Value,
        skin: &Value,
        places: &[Option<DMat4>],
    ) -> Result<(), Error> {
        let (skin, attributes) = (self.linked(List::Skins, skin), &primitive["attributes"]);
        let unbinds = self.elements(&skin["inverseBindMatrices"], [0.0; 16])?;
        let joint = |at: usize| {
            let place = places[index(items(&skin["joints"]).get(at)?)?]?;
            Some(unbinds.get(at).map_or(place, |unbind| place * DMat4::from_cols_array(unbind)))
        };
        let mut blends = vec![DMat4::ZERO; mesh.positions.len()];
        for set in (0..).take_while(|set| !attributes[format!("JOINTS_{set}")].is_null()) {
            let joints = self.elements(&attributes[format!("JOINTS_{set}")], [0.0; 4])?;
            let weights = self.elements(&attributes[format!("WEIGHTS_{set}")], [0.0; 4])?;
            for ((blend, joints), weights) in blends.iter_mut().zip(joints).zip(weights) {
                for (at, weight) in joints.into_iter().zip(weights).filter(|pair| pair.1 != 0.0) {
                    *blend += joint(at as usize).ok_or_else(does_not_fit)? * weight;
                }
            }
        }
        for (vertex, blend) in
            blends.into_iter().enumerate().filter(|(_, blend)| blend.w_axis.w > 0.0)
        {
            let blend = blend / blend.w_axis.w;
            mesh.positions[vertex] = moved(blend, mesh.positions[vertex]);
            if let Some(normal) = mesh.normals.get_mut(vertex) {
                *normal = (for_normals(blend) * Vec3::from(*normal).as_dvec3()).as_vec3().into();
            }
        }
        Ok(())
    }
}

fn moved(place: DMat4, point: [f32; 3]) -> [f32; 3] {
    place.transform_point3(Vec3::from(point).into()).as_vec3().into()
}

fn for_normals(place: DMat4) -> DMat3 {
    DMat3::from_mat4(place).try_inverse().unwrap_or(DMat3::ZERO).transpose()
}

/// Adds a part in its place. Attributes that only some parts have are filled in for the others.
pub(super) fn append(mesh: &mut Mesh, mut part: Mesh, place: DMat4) -> Result<(), Error> {
    let first = mesh.positions.len();
    part.positions.iter_mut().for_each(|point| *point = moved(place, *point));
    let mut numbers = part.positions.as_flattened().iter().chain(part.uvs.as_flattened());
    if !numbers.all(|number| number.is_finite()) {
        return Err(Error::new("a position or a UV is not finite"));
    }
    if DMat3::from_mat4(place).determinant() < 0.0 {
        part.indices.chunks_exact_mut(3).for_each(|corners| corners.swap(1, 2));
    }
    let mut from_faces = vec![DVec3::ZERO; part.positions.len()];
    for (indices, corners) in part.indices.chunks_exact(3).zip(part.triangles()) {
        let [a, b, c] = corners.map(|corner| Vec3::from(corner).as_dvec3());
        indices.iter().for_each(|&index| from_faces[index as usize] += (b - a).cross(c - a));
    }
    let turn = for_normals(place);
    mesh.normals.extend(from_faces.iter().enumerate().map(|(index, from_faces)| {
        let given = part.normals.get(index);
        let given =
            given.and_then(|&normal| (turn * Vec3::from(normal).as_dvec3()).try_normalize());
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
