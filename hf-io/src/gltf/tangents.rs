//! MikkTSpace's tangents, with a short cut for the flat faces of floors and houses.

use glam::{Vec2, Vec3};
use optimesh::tangentspace::{TANGENT_COMPATIBLE, VertexStream, generate_tangents};

/// Directions agree if the sine between them is less than this.
const AGREEMENT: f32 = 4e-3;

pub(super) struct Surface<'a> {
    pub positions: &'a [[f32; 3]],
    pub normals: &'a [[f32; 3]],
    /// With V running up the picture, as a normal map's green does.
    pub uvs: &'a [[f32; 2]],
    pub indices: &'a [u32],
}

impl Surface<'_> {
    /// One for each vertex, if every face is flat and all triangles at a vertex agree. It then makes no
    /// difference how MikkTSpace would group and weigh them.
    pub fn flat_tangents(&self) -> Option<Vec<[f32; 4]>> {
        let triangles = self.indices.as_chunks::<3>().0;
        let is_flat = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| self.normals[corner as usize]);
            a == b && b == c
        };
        if !triangles.iter().all(is_flat) {
            return None;
        }
        let mut tangents = vec![[0.0; 4]; self.positions.len()];
        for corners in triangles {
            let (direction, sign) = self.tangent_of(corners)?;
            for &corner in corners {
                let tangent = &mut tangents[corner as usize];
                let known = Vec3::from_slice(tangent);
                if tangent[3] == 0.0 {
                    *tangent = [direction.x, direction.y, direction.z, sign];
                } else if tangent[3] != sign
                    || known.distance_squared(direction) > AGREEMENT * AGREEMENT
                {
                    return None;
                }
            }
        }
        Some(tangents)
    }

    /// The way in which U rises, and -1 if the texture is mirrored. `None` if its UVs have no area.
    #[inline]
    fn tangent_of(&self, corners: &[u32; 3]) -> Option<(Vec3, f32)> {
        let [a, b, c] = corners.map(|corner| Vec3::from(self.positions[corner as usize]));
        let [at_a, at_b, at_c] = corners.map(|corner| Vec2::from(self.uvs[corner as usize]));
        let (to_b, to_c) = (at_b - at_a, at_c - at_a);
        let sign = Some(to_b.perp_dot(to_c)).filter(|&area| area != 0.0)?.signum();
        let direction = ((b - a) * to_c.y - (c - a) * to_b.y) * sign;
        let normal = Vec3::from(self.normals[corners[0] as usize]);
        let direction = direction.reject_from_normalized(normal).try_normalize()?;
        (direction.dot(normal).abs() < 1e-3).then_some((direction, sign))
    }

    /// One for each index.
    pub fn corner_tangents(&self) -> Vec<[f32; 4]> {
        fn stream<const N: usize>(values: &[[f32; N]]) -> VertexStream<'_> {
            VertexStream { data: values.as_flattened(), stride: size_of::<[f32; N]>() }
        }
        let mut tangents = vec![[0.0; 4]; self.indices.len()];
        generate_tangents(
            tangents.as_flattened_mut(),
            Some(self.indices),
            stream(self.positions),
            stream(self.normals),
            stream(self.uvs),
            self.positions.len(),
            TANGENT_COMPATIBLE,
        );
        for (tangent, &index) in tangents.iter_mut().zip(self.indices) {
            *tangent = made_valid(*tangent, self.normals[index as usize].into());
        }
        tangents
    }
}

/// A triangle whose UVs have no area has no direction, and gets any that lies in its surface.
fn made_valid(tangent @ [x, y, z, w]: [f32; 4], normal: Vec3) -> [f32; 4] {
    let direction = Vec3::new(x, y, z);
    if direction.is_normalized() && direction.dot(normal).abs() < 1e-3 && w.abs() == 1.0 {
        return tangent;
    }
    let [x, y, z] = normal.normalize_or(Vec3::Y).any_orthonormal_vector().to_array();
    [x, y, z, 1.0]
}
