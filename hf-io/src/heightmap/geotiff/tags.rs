//! The values of a TIFF's tags.

use tiff_reader::Ifd;

// The values of the tag SampleFormat.
pub(super) const UNSIGNED: u16 = 1;
pub(super) const SIGNED: u16 = 2;
pub(super) const FLOAT: u16 = 3;

pub(super) fn doubles(image: &Ifd, tag: u16) -> Vec<f64> {
    image.tag(tag).and_then(|tag| tag.value.as_f64_vec()).unwrap_or_default()
}

pub(super) fn text(image: &Ifd, tag: u16) -> Option<&str> {
    Some(image.tag(tag)?.value.as_str()?.trim()).filter(|text| !text.is_empty())
}
