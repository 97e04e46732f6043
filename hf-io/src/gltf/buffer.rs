use serde::Serialize;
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

/// An accessor of our own. Its keys are in the order of the alphabet, like all that we write.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Accessor {
    buffer_view: usize,
    component_type: u32,
    count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    max: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    normalized: bool,
    r#type: &'static str,
}

impl Accessor {
    fn new(component_type: u32, parts: usize, count: usize) -> Self {
        let r#type = ["SCALAR", "VEC2", "VEC3", "VEC4"][parts - 1];
        Self { component_type, count, r#type, ..Self::default() }
    }

    fn normalized(self) -> Self {
        Self { normalized: true, ..self }
    }
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct View {
    buffer: u32,
    byte_length: usize,
    byte_offset: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    byte_stride: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<u32>,
}

impl View {
    fn of(target: u32) -> Self {
        Self { target: Some(target), ..Self::default() }
    }
}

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
        let view = self.stored(bytes, View::default());
        self.views.push(json!(view));
        self.views.len() - 1
    }

    /// Appends a view's bytes, and completes its keys.
    fn stored(&mut self, bytes: &[u8], view: View) -> View {
        View { byte_length: bytes.len(), byte_offset: self.append(bytes), ..view }
    }

    /// Returns where the bytes start, which suits numbers of any type.
    pub fn append(&mut self, bytes: &[u8]) -> usize {
        let offset = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        offset
    }

    fn push(&mut self, bytes: &[u8], view: View, accessor: Accessor) -> usize {
        fn text(keys: &impl Serialize) -> Value {
            // A copy has no spare room.
            serde_json::to_string(keys).expect("these are plain keys").as_str().into()
        }
        self.accessors.push(text(&Accessor { buffer_view: self.views.len(), ..accessor }));
        let view = self.stored(bytes, view);
        self.views.push(text(&view));
        self.accessors.len() - 1
    }

    /// Like [`Self::vectors`], for what is not a vertex attribute.
    #[cfg(feature = "level")]
    pub fn instance_vectors<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        self.push(bytes_of(values), View::default(), Accessor::new(FLOAT, N, values.len()))
    }

    pub fn vectors<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        self.push(bytes_of(values), View::of(ARRAY_BUFFER), Accessor::new(FLOAT, N, values.len()))
    }

    /// Unit vectors in a signed byte for each part, which needs `KHR_mesh_quantization`.
    pub fn directions<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        // Without SSE4.1, `round` is a call.
        let byte = |part: &f32| (part * 127.0 + 0.5_f32.copysign(*part)) as i8 as u8;
        // A vertex's data start at a multiple of four bytes.
        let padded = |value: &[f32; N]| std::array::from_fn(|at| value.get(at).map_or(0, byte));
        let bytes: Vec<[u8; 4]> = values.iter().map(padded).collect();
        let view = View { byte_stride: Some(4), ..View::of(ARRAY_BUFFER) };
        self.push(bytes.as_flattened(), view, Accessor::new(BYTE, N, values.len()).normalized())
    }

    /// UVs from 0 to 1, in 16 bits for each part.
    pub fn shares(&mut self, uvs: &[[f32; 2]]) -> usize {
        let parts = uvs.as_flattened().iter().map(|part| (part * 65535.0 + 0.5) as u16);
        let accessor = Accessor::new(UNSIGNED_SHORT, 2, uvs.len()).normalized();
        self.push(bytemuck::cast_slice(&Vec::from_iter(parts)), View::of(ARRAY_BUFFER), accessor)
    }

    pub fn positions(&mut self, points: &[[f32; 3]]) -> usize {
        let (mut min, mut max) = ([f32::INFINITY; 3], [f32::NEG_INFINITY; 3]);
        for point in points {
            min = [0, 1, 2].map(|i| if point[i] < min[i] { point[i] } else { min[i] });
            max = [0, 1, 2].map(|i| if point[i] > max[i] { point[i] } else { max[i] });
        }
        let [min, max] = [min, max].map(|corner| Some(corner.map(f64::from)));
        let accessor = Accessor { min, max, ..Accessor::new(FLOAT, 3, points.len()) };
        self.push(bytes_of(points), View::of(ARRAY_BUFFER), accessor)
    }

    pub fn colors(&mut self, colors: &[[u8; 4]]) -> usize {
        let accessor = Accessor::new(UNSIGNED_BYTE, 4, colors.len()).normalized();
        self.push(colors.as_flattened(), View::of(ARRAY_BUFFER), accessor)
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
        self.push(&bytes, View::of(ELEMENT_ARRAY_BUFFER), Accessor::new(kind, 1, indices.len()))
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

fn bytes_of<const N: usize>(values: &[[f32; N]]) -> &[u8] {
    bytemuck::cast_slice(values.as_flattened())
}
