//! The TIFF library reads 16-bit floats only with a feature that pins an old version of the crate
//! `half`, which would keep ours out of any program that uses a newer one. So we have it read them as
//! integers, whose bits we convert.

use tiff_reader::{ByteOrder, TiffFile};

const SAMPLE_FORMAT: u16 = 339;

/// If the first image has 16-bit floats, a copy of the file in which they are labelled as unsigned.
pub(super) fn relabelled(file: &TiffFile) -> Option<Vec<u8>> {
    let image = file.ifd(0).ok()?;
    let formats = image.sample_format().ok()?;
    if (formats.first()?, image.bits_per_sample().ok()?.first()?) != (&super::bands::FLOAT, &16) {
        return None;
    }
    let (bytes, is_big_endian) = (file.raw_bytes()?, file.byte_order() == ByteOrder::BigEndian);
    let number = |at: usize, length: usize| {
        let mut digits = bytes.get(at..at + length)?.to_vec();
        if !is_big_endian {
            digits.reverse();
        }
        usize::try_from(digits.iter().fold(0, |sum, &digit| sum << 8 | u64::from(digit))).ok()
    };
    // A directory is a count and then entries: a tag, a type, a count, and the values or their place.
    let (count_length, word) = if file.is_bigtiff() { (8, 8) } else { (2, 4) };
    let first_entry = usize::try_from(image.offset()).ok()? + count_length;
    let mut entries = (first_entry..bytes.len()).step_by(4 + 2 * word);
    let field = entries.find(|&entry| number(entry, 2) == Some(SAMPLE_FORMAT.into()))? + 4 + word;
    let values = if 2 * formats.len() <= word { field } else { number(field, word)? };

    let mut copy = bytes.to_vec();
    for format in copy.get_mut(values..)?.as_chunks_mut().0.iter_mut().take(formats.len()) {
        let unsigned = super::bands::UNSIGNED;
        *format = if is_big_endian { unsigned.to_be_bytes() } else { unsigned.to_le_bytes() };
    }
    Some(copy)
}
