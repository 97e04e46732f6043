//! A mesh as bytes, for a cache.

use std::hash::{Hash, Hasher};

use bytemuck::{Pod, cast_slice};

use crate::{MaterialRange, Mesh, OcclusionMap, Surface};

impl Mesh {
    /// Feeds all of it to `hasher`, for the key of a cache. Use one of 128 bits or more. What it is fed may
    /// differ between versions of this crate, and between kinds of processor.
    pub fn write_hash(&self, mut hasher: &mut dyn Hasher) {
        (self.attributes(), &self.indices, self.range_words()).hash(&mut hasher);
        self.occlusion.as_ref().map(OcclusionMap::pixels).hash(&mut hasher);
    }

    /// All of it, for a cache. This is no file format: only the same version of this crate, on the same
    /// kind of processor, can read it.
    ///
    /// ```
    /// use hf_synth::{Mesh, Model};
    ///
    /// let pine = Model::stand_in("pine").unwrap().mesh;
    /// assert_eq!(Mesh::from_bytes(&pine.to_bytes()), Some(pine));
    /// ```
    pub fn to_bytes(&self) -> Vec<u8> {
        let narrow: Option<Vec<u16>> = (self.indices.iter().max() <= Some(&u16::MAX.into()))
            .then(|| self.indices.iter().map(|&index| index as u16).collect());
        let (narrow, wide) = match &narrow {
            Some(narrow) => (&narrow[..], &[][..]),
            None => (&[][..], &self.indices[..]),
        };
        let (ranges, occlusion) =
            (self.range_words(), self.occlusion.as_ref().map_or(&[][..], OcclusionMap::pixels));
        let rest = [cast_slice(narrow), cast_slice(wide), cast_slice(&ranges), occlusion];
        let lists = [&self.attributes()[..], &rest].concat();

        let mut bytes = Vec::with_capacity(lists.iter().map(|list| 8 + list.len()).sum());
        for list in lists {
            bytes.extend((list.len() as u64).to_ne_bytes());
            bytes.extend_from_slice(list);
        }
        bytes
    }

    /// Reads what [`Self::to_bytes`] wrote. `None` if that has been cut short, or is something else.
    pub fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        let bytes = &mut bytes;
        let mesh = Self {
            positions: take(bytes)?,
            normals: take(bytes)?,
            uvs: take(bytes)?,
            uvs2: take(bytes)?,
            colors: take(bytes)?,
            pivots: take(bytes)?,
            flow: take(bytes)?,
            indices: take::<u16>(bytes)?.into_iter().map(u32::from).chain(take(bytes)?).collect(),
            ranges: take(bytes)?.into_iter().map(range_of).collect::<Option<_>>()?,
            occlusion: OcclusionMap::of_square(take(bytes)?),
        };
        bytes.is_empty().then_some(mesh)
    }

    fn attributes(&self) -> [&[u8]; 7] {
        let Self { positions, normals, uvs, uvs2, colors, pivots, flow, .. } = self;
        [
            cast_slice(positions),
            cast_slice(normals),
            cast_slice(uvs),
            cast_slice(uvs2),
            cast_slice(colors),
            cast_slice(pivots),
            cast_slice(flow),
        ]
    }

    fn range_words(&self) -> Vec<[u32; 4]> {
        let words = |MaterialRange { surface, indices }: &MaterialRange| {
            let [kind, number] = match *surface {
                Surface::Floor(material) => [0, material.into()],
                Surface::Wall => [1, 0],
                Surface::Ceiling => [2, 0],
                Surface::Connector => [3, 0],
                Surface::Ground => [4, 0],
                Surface::Water => [5, 0],
                Surface::Model(material) => [6, material],
                Surface::Solid(solid) => [7, solid],
            };
            [kind, number, indices.start, indices.end]
        };
        self.ranges.iter().map(words).collect()
    }
}

fn range_of([kind, number, start, end]: [u32; 4]) -> Option<MaterialRange> {
    let surface = match kind {
        0 => Surface::Floor(number.try_into().ok()?),
        1 => Surface::Wall,
        2 => Surface::Ceiling,
        3 => Surface::Connector,
        4 => Surface::Ground,
        5 => Surface::Water,
        6 => Surface::Model(number),
        7 => Surface::Solid(number),
        _ => return None,
    };
    Some(MaterialRange { surface, indices: start..end })
}

/// The next list, which follows its length.
fn take<T: Pod>(bytes: &mut &[u8]) -> Option<Vec<T>> {
    let (length, rest) = bytes.split_first_chunk()?;
    let list;
    (list, *bytes) = rest.split_at_checked(u64::from_ne_bytes(*length).try_into().ok()?)?;
    list.len().is_multiple_of(size_of::<T>()).then(|| bytemuck::pod_collect_to_vec(list))
}

#[test]
fn every_part_of_a_mesh_comes_back_and_no_part_of_its_bytes_is_a_mesh() {
    let surfaces = [Surface::Floor(9), Surface::Wall, Surface::Ceiling, Surface::Connector];
    let more = [Surface::Ground, Surface::Water, Surface::Model(300), Surface::Solid(70_000)];
    let range = |(start, surface)| MaterialRange { surface, indices: start..start + 1 };
    for last_index in [2, 70_000] {
        let mesh = Mesh {
            positions: vec![[1.0, 2.0, 3.0]],
            normals: vec![[4.0, 5.0, 6.0]],
            uvs: vec![[7.0, 8.0]],
            uvs2: vec![[9.0, 10.0]],
            colors: vec![[11, 12, 13, 14]],
            pivots: vec![[15.0, 16.0, 17.0]],
            flow: vec![[18.0, 19.0]],
            occlusion: OcclusionMap::of_square(vec![20, 21, 22, 23]),
            indices: vec![0, 1, last_index],
            ranges: (0..).zip([surfaces, more].concat()).map(range).collect(),
        };
        let bytes = mesh.to_bytes();
        assert_eq!(Mesh::from_bytes(&bytes), Some(mesh));
        assert!((0..bytes.len()).all(|length| Mesh::from_bytes(&bytes[..length]).is_none()));
    }
}
