//! A glTF file as its own JSON and buffers, so that nothing in it is reinterpreted.

use base64::Engine;
use gltf::json::buffer::View;
use hf_grid::{Limit, Limits};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::buffer::Buffer;
use super::links::{List, index, items};
use super::{extensions, mime_type};
use crate::Error;

/// Supplies the files that a glTF file names.
pub(crate) type Beside<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, Error>;

/// Every item of its lists is an object, every index is in range and every view is within its buffer.
pub(crate) struct Document {
    pub json: Value,
    pub limits: Limits,
    buffers: Vec<Vec<u8>>,
    views: Vec<View>,
}

impl Document {
    pub fn parse(bytes: &[u8], files: Beside, limits: Limits) -> Result<Self, Error> {
        let (mut json, mut binary) = split(bytes)?;
        match json["asset"]["version"].as_str() {
            Some(version) if version.starts_with("2.") => {}
            Some(other) => {
                return Err(Error::new(format!("this is glTF {other}; export it as 2.0")));
            }
            None => return Err(Error::new("this is not glTF, since it has no asset.version")),
        }
        extensions::refuse_compression(&json)?;
        check_links(&mut json)?;
        let mut buffers = Vec::new();
        for (at, buffer) in items(&json["buffers"]).iter().enumerate() {
            let bytes = buffer["uri"].as_str().map(|uri| fetch(uri, files)).transpose();
            let bytes = bytes.map_err(|error| error.within(format_args!("buffers[{at}]")))?;
            buffers.push(bytes.or_else(|| binary.take()).unwrap_or_default());
            check_total(buffers.iter().map(|bytes: &Vec<u8>| bytes.len() as u64), limits)?;
        }
        let mut document = Self { json, limits, buffers, views: Vec::new() };
        document.views = document.checked_views()?;
        document.check_accessors()?;
        Ok(document)
    }

    pub fn list(&self, list: List) -> &[Value] {
        self.json.pointer(list.pointer()).map_or(&[], items)
    }

    /// The item that a link points to, or null if there is no link.
    pub fn linked(&self, list: List, link: &Value) -> &Value {
        index(link).and_then(|at| self.list(list).get(at)).unwrap_or(&Value::Null)
    }

    pub fn typed<T: DeserializeOwned>(&self, list: List, at: usize) -> Result<T, Error> {
        let item = self.list(list).get(at).unwrap_or(&Value::Null);
        T::deserialize(item).map_err(|error| Error::new(error).within(place(list, at)))
    }

    /// Its bytes, and the distance from one element to the next if it gives that.
    pub fn view(&self, at: usize) -> (&[u8], Option<usize>) {
        let view = &self.views[at];
        (self.bytes_of(view).unwrap_or_default(), view.byte_stride.map(|stride| stride.0))
    }

    fn bytes_of(&self, view: &View) -> Option<&[u8]> {
        let start = usize::try_from(view.byte_offset.unwrap_or_default().0).ok()?;
        let rest = self.buffers.get(view.buffer.value())?.get(start..)?;
        rest.get(..usize::try_from(view.byte_length.0).ok()?)
    }

    fn checked_views(&self) -> Result<Vec<View>, Error> {
        let checked = |at| {
            let view = self.typed(List::Views, at)?;
            let cut_short = || Error::new("its buffer is cut short").within(place(List::Views, at));
            self.bytes_of(&view).is_some().then_some(view).ok_or_else(cut_short)
        };
        let views =
            (0..self.list(List::Views).len()).map(checked).collect::<Result<Vec<_>, _>>()?;
        check_total(views.iter().map(|view| view.byte_length.0), self.limits).map(|()| views)
    }

    /// A binary file that holds the same, and the images that were beside it too.
    pub fn into_whole_glb(mut self, files: Beside) -> Result<Vec<u8>, Error> {
        let mut whole = Buffer::default();
        let starts: Vec<_> = self.buffers.iter().map(|bytes| whole.append(bytes)).collect();
        whole.views = self.list(List::Views).to_vec();
        for (moved, view) in whole.views.iter_mut().zip(&self.views) {
            let offset =
                starts[view.buffer.value()] as u64 + view.byte_offset.unwrap_or_default().0;
            (moved["buffer"], moved["byteOffset"]) = (0.into(), offset.into());
        }
        let images = self.json.get_mut("images").and_then(Value::as_array_mut);
        for (at, image) in images.into_iter().flatten().enumerate() {
            embed(image, &mut whole, files, self.limits)
                .map_err(|error| error.within(place(List::Images, at)))?;
        }
        self.json["bufferViews"] = std::mem::take(&mut whole.views).into();
        self.json["buffers"] = json!([{"byteLength": whole.len()}]);
        whole.into_glb(self.json.to_string().into_bytes())
    }
}

pub(crate) fn place(list: List, at: usize) -> String {
    format!("{}[{at}]", list.key())
}

/// The JSON, and a binary file's own buffer.
fn split(bytes: &[u8]) -> Result<(Value, Option<Vec<u8>>), Error> {
    let parse = |text: &[u8]| {
        let json = serde_json::from_slice(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text));
        json.map_err(|error| {
            Error::new(format!("this is not a .glb or a .gltf, or is damaged: {error}"))
        })
    };
    if !bytes.starts_with(b"glTF") {
        if bytes.trim_ascii_start().starts_with(b"{") {
            crate::text::decode(bytes)?;
        }
        return Ok((parse(bytes)?, None));
    }
    // The parser takes the header's own size from this length without a check.
    if bytes.get(8..12).is_some_and(|length| length[0] < 12 && length[1..] == [0; 3]) {
        return Err(Error::new("the header gives a length that is too short").within("byte 8"));
    }
    let glb = gltf::Glb::from_slice(bytes);
    let glb = glb.map_err(|error| Error::new(format!("it is damaged or cut short: {error}")))?;
    Ok((parse(&glb.json)?, glb.bin.map(Into::into)))
}

fn check_links(json: &mut Value) -> Result<(), Error> {
    let lengths = List::ALL.map(|list| json.pointer(list.pointer()).map_or(&[][..], items).len());
    for list in List::ALL {
        let own = json.pointer_mut(list.pointer()).and_then(Value::as_array_mut);
        for (at, item) in own.into_iter().flatten().enumerate() {
            let mut fault = (!item.is_object()).then(|| "expected keys and values".to_owned());
            list.each_link(item, &mut |target, link| {
                if index(link).is_none_or(|index| index >= lengths[target as usize]) {
                    fault = Some(format!("there is no {}[{link}]", target.key()));
                }
            });
            fault.map_or(Ok(()), |cause| Err(Error::new(cause).within(place(list, at))))?;
        }
    }
    Ok(())
}

fn check_total(lengths: impl Iterator<Item = u64>, limits: Limits) -> Result<(), Error> {
    if limits.is_passed(Limit::FileBytes, lengths.fold(0, u64::saturating_add)) {
        return Err(Error::past_limit("its data are", Limit::FileBytes, limits));
    }
    Ok(())
}

fn embed(
    image: &mut Value,
    whole: &mut Buffer,
    files: Beside,
    limits: Limits,
) -> Result<(), Error> {
    let uri = image.as_object_mut().and_then(|keys| keys.remove("uri"));
    if let Some(uri) = uri.as_ref().and_then(Value::as_str) {
        let bytes = fetch(uri, files)?;
        let kind = mime_type(&bytes)
            .ok_or_else(|| Error::new("it is not a PNG, JPEG, WebP, AVIF, KTX2 or DDS"))?;
        check_total([whole.len(), bytes.len()].map(|length| length as u64).into_iter(), limits)?;
        (image["mimeType"], image["bufferView"]) = (kind.into(), whole.view(&bytes).into());
    } else if image["bufferView"].is_null() || !image["mimeType"].is_string() {
        return Err(Error::new("it needs a URI, or a buffer view and a MIME type"));
    }
    Ok(())
}

fn fetch(uri: &str, files: Beside) -> Result<Vec<u8>, Error> {
    match uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        Some((_, text)) => base64::engine::general_purpose::STANDARD
            .decode(text)
            .map_err(|error| Error::new(error).within("a data URI")),
        None => {
            // Wrapped, so that the message starts with the model's name and goes on to this one.
            files(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy())
                .map_err(Error::new)
        }
    }
}
