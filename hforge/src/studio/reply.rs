//! What a call answers: JSON followed by buffers, or a failure with its place.

use std::fmt::Display;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use hf_forge::Image;
use serde::Serialize;
use serde_json::{Value, json};

pub type Reply = Result<Packet, Failure>;

/// Bytes that the page uploads or draws as they are.
#[derive(Default)]
pub struct Buffers(Vec<u8>);

impl Buffers {
    /// Gives the offset and the length, in bytes, by which the JSON refers to the values.
    pub fn add<T: bytemuck::NoUninit>(&mut self, values: &[T]) -> [usize; 2] {
        let start = self.0.len();
        self.0.extend_from_slice(bytemuck::cast_slice(values));
        // A typed array has to start on a multiple of its element's size.
        self.0.resize(self.0.len().next_multiple_of(4), 0);
        [start, size_of_val(values)]
    }

    pub fn add_image(&mut self, image: &Image) -> Value {
        json!({"size": image.size(), "pixels": self.add(image.pixels())})
    }

    pub fn with(self, json: Value) -> Reply {
        Ok(Packet { json, buffers: self })
    }
}

/// It is sent as the buffers, the JSON, and the JSON's length in four bytes.
pub struct Packet {
    json: Value,
    buffers: Buffers,
}

pub fn plain(json: Value) -> Reply {
    Buffers::default().with(json)
}

/// A document as JSON with each number as it would be typed, and not widened to 64 bits.
pub fn as_typed(document: &impl Serialize) -> Result<Value, Failure> {
    Ok(serde_json::from_str(&serde_json::to_string(document)?)?)
}

impl Packet {
    pub fn into_bytes(self) -> Vec<u8> {
        let (mut body, json) = (self.buffers.0, self.json.to_string());
        body.extend(json.as_bytes());
        body.extend((json.len() as u32).to_le_bytes());
        body
    }
}

impl From<Failure> for Packet {
    fn from(failure: Failure) -> Self {
        Self { json: json!({"failure": failure}), buffers: Buffers::default() }
    }
}

impl IntoResponse for Packet {
    fn into_response(self) -> Response {
        self.into_bytes().into_response()
    }
}

#[derive(Clone, Serialize)]
pub struct Failure {
    #[serde(serialize_with = "as_number")]
    status: StatusCode,
    pub message: String,
    /// The keys that lead to the cause, so that the page can show the message beside it.
    place: String,
}

fn as_number<S: serde::Serializer>(status: &StatusCode, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_u16(status.as_u16())
}

impl Failure {
    pub fn new(status: StatusCode, message: impl Display) -> Self {
        Self { status, message: message.to_string(), place: String::new() }
    }

    pub fn bad_input(message: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }
}

impl From<hf_io::Error> for Failure {
    fn from(error: hf_io::Error) -> Self {
        Self::bad_input(error)
    }
}

impl From<serde_json::Error> for Failure {
    /// The position is in a request, which the user never sees.
    fn from(error: serde_json::Error) -> Self {
        let position = format!(" at line {} column {}", error.line(), error.column());
        Self::bad_input(error.to_string().trim_end_matches(&position))
    }
}

impl From<hf_grid::Problem> for Failure {
    fn from(problem: hf_grid::Problem) -> Self {
        match problem.file {
            Some(_) => Self { place: "include".into(), ..Self::bad_input(problem) },
            None => Self { place: problem.place, ..Self::bad_input(problem.message) },
        }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let kind = [(header::CONTENT_TYPE, "application/json")];
        (self.status, kind, json!(self).to_string()).into_response()
    }
}
