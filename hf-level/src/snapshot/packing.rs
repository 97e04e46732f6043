//! Bytes as text: `X,Z:` for the tile, and then Base64 of a zlib stream, which has a checksum.

use base64::prelude::{BASE64_STANDARD_NO_PAD as BASE64, Engine};
use hf_grid::Cell;

pub(crate) const DAMAGED: &str = "this part of the snapshot is damaged";

pub(super) fn pack([x, z]: Cell, bytes: &[u8]) -> String {
    format!("{x},{z}:{}", BASE64.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6)))
}

pub(super) fn tile_of(text: &str) -> Option<Cell> {
    let (x, z) = text.split_once(':')?.0.split_once(',')?;
    Some([x.parse().ok()?, z.parse().ok()?])
}

pub(super) fn unpack(text: &str, limit: usize) -> Option<Vec<u8>> {
    let stream = BASE64.decode(text.split_once(':')?.1).ok()?;
    miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&stream, limit).ok()
}

/// Appends a count and then the words, each less the one before and a byte of all at a time, which
/// compresses well where they change slowly.
pub(super) fn push_words(words: impl IntoIterator<Item = u32>, out: &mut Vec<u8>) {
    let step = |last: &mut u32, word: u32| Some(word.wrapping_sub(std::mem::replace(last, word)));
    let steps: Vec<u32> = words.into_iter().scan(0, step).collect();
    out.extend((steps.len() as u32).to_le_bytes());
    for byte in 0..4 {
        out.extend(steps.iter().map(|step| step.to_le_bytes()[byte]));
    }
}

/// Takes what [`push_words`] wrote off the front of `bytes`.
pub(super) fn take_words(bytes: &mut &[u8]) -> Option<Vec<u32>> {
    let count = u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?) as usize;
    let planes = bytes.split_off(..count.checked_mul(4)?)?;
    let word = |last: &mut u32, at: usize| {
        let step = u32::from_le_bytes([0, 1, 2, 3].map(|byte| planes[byte * count + at]));
        *last = last.wrapping_add(step);
        Some(*last)
    };
    Some((0..count).scan(0, word).collect())
}
