use serde_json::{Value, json};

use crate::Error;

const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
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
    pub views: Vec<Value>,
    pub accessors: Vec<Value>,
}

impl Buffer {
    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Returns the index of a bare view, as an image needs.
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.append(bytes);
        self.views.push(json!({"buffer": 0, "byteOffset": offset, "byteLength": bytes.len()}));
        self.views.len() - 1
    }

    /// Returns where the bytes start, which suits numbers of any type.
    pub fn append(&mut self, bytes: &[u8]) -> usize {
        let offset = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        offset
    }

    fn push(&mut self, bytes: &[u8], target: u32, mut accessor: Value) -> usize {
        let view = self.view(bytes);
        (accessor["bufferView"], self.views[view]["target"]) = (view.into(), target.into());
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    /// Like [`Self::vectors`], for what is not a vertex attribute.
    #[cfg(feature = "level")]
    pub fn instance_vectors<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let accessor = self.vectors(values);
        self.views.last_mut().and_then(|view| view.as_object_mut()?.remove("target"));
        accessor
    }

    pub fn vectors<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let accessor =
            json!({"componentType": FLOAT, "type": format!("VEC{N}"), "count": values.len()});
        self.push(bytemuck::cast_slice(values.as_flattened()), ARRAY_BUFFER, accessor)
    }

    pub fn positions(&mut self, points: &[[f32; 3]]) -> usize {
        let (mut min, mut max) = ([f32::INFINITY; 3], [f32::NEG_INFINITY; 3]);
        for point in points {
            min = [0, 1, 2].map(|i| if point[i] < min[i] { point[i] } else { min[i] });
            max = [0, 1, 2].map(|i| if point[i] > max[i] { point[i] } else { max[i] });
        }
        let index = self.vectors(points);
        (self.accessors[index]["min"], self.accessors[index]["max"]) = (json!(min), json!(max));
        index
    }

    pub fn colors(&mut self, colors: &[[u8; 4]]) -> usize {
        let accessor = json!({"componentType": UNSIGNED_BYTE, "normalized": true, "type": "VEC4", "count": colors.len()});
        self.push(colors.as_flattened(), ARRAY_BUFFER, accessor)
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
            ELEMENT_ARRAY_BUFFER,
            json!({"componentType": kind, "type": "SCALAR", "count": indices.len()}),
        )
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
        Ok(self.bytes)
    }
}
