//! The TIFF library reads 16-bit floats only with a feature that pins an old version of the crate
//! `half`, which would keep ours out of any program that uses a newer one. So we have it read them as
//! integers, whose bits we convert.

use tiff_reader::source::{SharedSource, TiffSource};
use tiff_reader::{ByteOrder, TiffError, TiffFile};

use super::tags::{FLOAT, UNSIGNED};

const SAMPLE_FORMAT: u16 = 339;

/// A file that reads as if some of its bytes were others.
pub(super) struct Relabelled {
    source: SharedSource,
    start: u64,
    labels: Vec<u8>,
}

impl TiffSource for Relabelled {
    fn len(&self) -> u64 {
        self.source.len()
    }

    fn read_exact_at(&self, offset: u64, length: usize) -> Result<Vec<u8>, TiffError> {
        let mut bytes = self.source.read_exact_at(offset, length)?;
        for (at, &label) in (self.start..).zip(&self.labels) {
            let index = at.checked_sub(offset).and_then(|index| usize::try_from(index).ok());
            if let Some(byte) = index.and_then(|index| bytes.get_mut(index)) {
                *byte = label;
            }
        }
        Ok(bytes)
    }
}

/// If the first image has 16-bit floats, the file's `source` with those labelled as unsigned.
pub(super) fn relabelled(file: &TiffFile, source: SharedSource) -> Option<Relabelled> {
    let image = file.ifd(0).ok()?;
    let formats = image.sample_format().ok()?;
    if (formats.first()?, image.bits_per_sample().ok()?.first()?) != (&FLOAT, &16) {
        return None;
    }
    let is_big_endian = file.byte_order() == ByteOrder::BigEndian;
    let number = |at: usize, length: usize| {
        let mut digits = source.read_exact_at(at as u64, length).ok()?;
        if !is_big_endian {
            digits.reverse();
        }
        usize::try_from(digits.iter().fold(0, |sum, &digit| sum << 8 | u64::from(digit))).ok()
    };
    // A directory is a count and then entries: a tag, a type, a count, and the values or their place.
    let (count_length, word) = if file.is_bigtiff() { (8, 8) } else { (2, 4) };
    let first_entry = usize::try_from(image.offset()).ok()? + count_length;
    let mut entries = (first_entry..usize::try_from(source.len()).ok()?).step_by(4 + 2 * word);
    let field = entries.find(|&entry| number(entry, 2) == Some(SAMPLE_FORMAT.into()))? + 4 + word;
    let values = if 2 * formats.len() <= word { field } else { number(field, word)? };

    let label = if is_big_endian { UNSIGNED.to_be_bytes() } else { UNSIGNED.to_le_bytes() };
    Some(Relabelled { start: values as u64, labels: label.repeat(formats.len()), source })
}
