use serde_json::{Value, json};

use crate::Error;

const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const BYTE: u32 = 5120;
const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

// glTF is little-endian, and vertex data is copied as it lies in memory.
const _: () = assert!(cfg!(target_endian = "little"));

/// The binary chunk, with the views and accessors that describe it. Methods return an accessor's index.
#[derive(Debug, Default)]
pub(super) struct Buffer {
    bytes: Vec<u8>,
    /// Those of our own meshes are kept as their text, in a tenth of the memory. The others are objects.
    pub views: Vec<Value>,
    /// Likewise.
    pub accessors: Vec<Value>,
}

impl Buffer {
    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Returns the index of a bare view, as an image needs.
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let keys = self.stored(bytes, json!({}));
        self.views.push(keys);
        self.views.len() - 1
    }

    /// Appends a view's bytes, and completes its keys.
    fn stored(&mut self, bytes: &[u8], mut keys: Value) -> Value {
        (keys["buffer"], keys["byteLength"]) = (0.into(), bytes.len().into());
        keys["byteOffset"] = self.append(bytes).into();
        keys
    }

    /// Returns where the bytes start, which suits numbers of any type.
    pub fn append(&mut self, bytes: &[u8]) -> usize {
        let offset = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        offset
    }

    fn push(&mut self, bytes: &[u8], view: Value, mut accessor: Value) -> usize {
        accessor["bufferView"] = self.views.len().into();
        let view = self.stored(bytes, view);
        self.views.push(view.to_string().into());
        self.accessors.push(accessor.to_string().into());
        self.accessors.len() - 1
    }

    fn floats<const N: usize>(
        &mut self,
        values: &[[f32; N]],
        view: Value,
        mut keys: Value,
    ) -> usize {
        (keys["componentType"], keys["count"]) = (FLOAT.into(), values.len().into());
        keys["type"] = format!("VEC{N}").into();
        self.push(bytemuck::cast_slice(values.as_flattened()), view, keys)
    }

    /// Like [`Self::vectors`], for what is not a vertex attribute.
    #[cfg(feature = "level")]
    pub fn instance_vectors<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        self.floats(values, json!({}), json!({}))
    }

    pub fn vectors<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        self.floats(values, of_vertices(), json!({}))
    }

    /// Unit vectors in a signed byte for each part, which needs `KHR_mesh_quantization`.
    pub fn directions<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        // A vertex's data start at a multiple of four bytes.
        let padded = |value: &[f32; N]| -> [u8; 4] {
            let part = |at: usize| value.get(at).map_or(0, |part| (part * 127.0).round() as i8);
            std::array::from_fn(|at| part(at) as u8)
        };
        let bytes = Vec::from_iter(values.iter().map(padded)).into_flattened();
        let accessor = json!({"componentType": BYTE, "normalized": true, "type": format!("VEC{N}"), "count": values.len()});
        self.push(&bytes, json!({"target": ARRAY_BUFFER, "byteStride": 4}), accessor)
    }

    /// UVs from 0 to 1, in 16 bits for each part.
    pub fn shares(&mut self, uvs: &[[f32; 2]]) -> usize {
        let parts = uvs.as_flattened().iter().map(|part| (part * 65535.0 + 0.5) as u16);
        let accessor = json!({"componentType": UNSIGNED_SHORT, "normalized": true, "type": "VEC2", "count": uvs.len()});
        self.push(bytemuck::cast_slice(&parts.collect::<Vec<_>>()), of_vertices(), accessor)
    }

    pub fn positions(&mut self, points: &[[f32; 3]]) -> usize {
        let (mut min, mut max) = ([f32::INFINITY; 3], [f32::NEG_INFINITY; 3]);
        for point in points {
            min = [0, 1, 2].map(|i| if point[i] < min[i] { point[i] } else { min[i] });
            max = [0, 1, 2].map(|i| if point[i] > max[i] { point[i] } else { max[i] });
        }
        self.floats(points, of_vertices(), json!({"min": min, "max": max}))
    }

    pub fn colors(&mut self, colors: &[[u8; 4]]) -> usize {
        let accessor = json!({"componentType": UNSIGNED_BYTE, "normalized": true, "type": "VEC4", "count": colors.len()});
        self.push(colors.as_flattened(), of_vertices(), accessor)
    }

    /// Writes indices into `vertices` as counted from its start, in 16 bits if they fit.
    pub fn indices(&mut self, indices: &[u32], vertices: std::ops::Range<usize>) -> usize {
        let local = indices.iter().map(|index| index - vertices.start as u32);
        let (kind, bytes) = match vertices.len() < usize::from(u16::MAX) {
            true => (
                UNSIGNED_SHORT,
                Vec::from_iter(local.map(|index| (index as u16).to_le_bytes())).into_flattened(),
            ),
            false => (UNSIGNED_INT, Vec::from_iter(local.map(u32::to_le_bytes)).into_flattened()),
        };
        self.push(
            &bytes,
            json!({"target": ELEMENT_ARRAY_BUFFER}),
            json!({"componentType": kind, "type": "SCALAR", "count": indices.len()}),
        )
    }

    /// Takes the accessors and the views out, as the text of each item of those lists.
    pub fn take_lists(&mut self) -> [Vec<String>; 2] {
        let text = |item| if let Value::String(text) = item { text } else { item.to_string() };
        [&mut self.accessors, &mut self.views]
            .map(|list| std::mem::take(list).into_iter().map(text).collect())
    }

    /// Puts the file's header and JSON chunk in front of the bytes.
    pub fn into_glb(mut self, mut json: Vec<u8>) -> Result<Vec<u8>, Error> {
        json.resize(json.len().next_multiple_of(4), b' ');
        let binary_header = if self.bytes.is_empty() { 0 } else { 8 };
        let length = 20 + json.len() + binary_header + self.bytes.len();
        let length = u32::try_from(length)
            .map_err(|_| Error::new(format!("{length} bytes are past glTF's limit of 4 GiB")))?;
        let word = |count: usize| (count as u32).to_le_bytes();
        let head = [*b"glTF", word(2), length.to_le_bytes(), word(json.len()), *b"JSON"];
        let binary = [word(self.bytes.len()), *b"BIN\0"];
        self.bytes.splice(
            ..0,
            [head.as_flattened(), &json, &binary.as_flattened()[..binary_header]].concat(),
        );
        self.bytes.shrink_to_fit();
        Ok(self.bytes)
    }
}

fn of_vertices() -> Value {
    json!({"target": ARRAY_BUFFER})
}
