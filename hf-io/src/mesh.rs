//! Checks a caller's mesh before any format writes it.

use std::ops::Range;

use hf_synth::{Material, Mesh};

use crate::Error;

/// One range of a mesh.
pub(crate) struct Primitive<'a> {
    pub indices: &'a [u32],
    /// The stretch that the indices use.
    pub vertices: Range<usize>,
    pub material: &'a Material,
}

pub(crate) fn primitives<'a>(
    name: &str,
    mesh: &'a Mesh,
    materials: &'a [Material],
) -> Result<Vec<Primitive<'a>>, Error> {
    let fail = |why: &str| Error::new(why).within(format_args!("mesh {name:?}"));
    let lengths = [mesh.normals.len(), mesh.uvs.len(), mesh.uvs2.len(), mesh.colors.len()];
    let may_be_absent = |length: usize| length == 0 && mesh.pivots.is_empty();
    let mut lengths = lengths.into_iter().chain([mesh.pivots.len()]);
    let has_all_flow = mesh.flow.is_empty() || mesh.flow.len() == mesh.positions.len();
    if !has_all_flow
        || lengths.any(|length| length != mesh.positions.len() && !may_be_absent(length))
    {
        return Err(fail("its attributes differ in length"));
    } else if mesh.ranges.is_empty() || materials.len() != mesh.ranges.len() {
        return Err(fail("it needs one or more ranges, and a material for each"));
    } else if mesh.uvs.is_empty() && materials.iter().any(Material::has_images) {
        return Err(fail("it has a texture, but no UVs"));
    }
    let primitive = |(range, material): (&hf_synth::MaterialRange, _)| {
        let indices = mesh.indices.get(range.indices.start as usize..range.indices.end as usize);
        let indices = indices.unwrap_or_default();
        let vertices = used_vertices(indices, mesh.positions.len());
        Ok(Primitive {
            indices,
            vertices: vertices.ok_or_else(|| fail("a range or an index is out of bounds"))?,
            material,
        })
    };
    mesh.ranges.iter().zip(materials).map(primitive).collect()
}

/// The stretch of `count` vertices that some whole triangles use, if they are all in it.
pub(crate) fn used_vertices(indices: &[u32], count: usize) -> Option<Range<usize>> {
    let (first, last) = (*indices.iter().min()? as usize, *indices.iter().max()? as usize);
    (last < count && indices.len().is_multiple_of(3)).then_some(first..last + 1)
}
