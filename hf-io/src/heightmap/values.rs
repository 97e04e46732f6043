//! The floats of an image, in memory or in a temporary file, so that one reader serves every size.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use crate::Error;

/// About how many values are worked on at once.
pub(crate) const BAND_VALUES: usize = 1 << 20;

/// Sets aside room for images: in memory while its budget lasts, and then in one file.
pub(crate) struct Room<'a> {
    bytes_left: u64,
    make_file: &'a dyn Fn() -> io::Result<File>,
    file: Option<Arc<Mutex<File>>>,
    file_length: u64,
}

impl<'a> Room<'a> {
    pub fn new(bytes: u64, make_file: &'a dyn Fn() -> io::Result<File>) -> Self {
        Self { bytes_left: bytes, make_file, file: None, file_length: 0 }
    }

    pub fn in_memory() -> Self {
        Self::new(u64::MAX, &|| Err(io::ErrorKind::OutOfMemory.into()))
    }

    /// The size must have been checked against the limit of pixels.
    pub fn zeros(&mut self, size @ [width, height]: [usize; 2]) -> Result<Values, Error> {
        let bytes = 4 * width as u64 * height as u64;
        if let Some(left) = self.bytes_left.checked_sub(bytes) {
            self.bytes_left = left;
            return Ok(Values { size, store: Store::Memory(vec![0.0; width * height]) });
        }
        let file = match &self.file {
            Some(file) => file,
            None => self.file.insert(Arc::new((self.make_file)().map_err(no_room)?.into())),
        };
        let start = self.file_length;
        self.file_length += bytes;
        at_byte(file, start, |file| file.set_len(start + bytes))?;
        Ok(Values { size, store: Store::Disk { file: Arc::clone(file), start } })
    }
}

enum Store {
    Memory(Vec<f32>),
    Disk { file: Arc<Mutex<File>>, start: u64 },
}

/// Rows of values. An index counts along the rows, and must be within them.
pub(crate) struct Values {
    size: [usize; 2],
    store: Store,
}

impl Values {
    /// The columns and rows.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    pub fn is_in_memory(&self) -> bool {
        matches!(self.store, Store::Memory(_))
    }

    pub fn read(&self, first: usize, out: &mut [f32]) -> Result<(), Error> {
        match &self.store {
            Store::Memory(all) => out.copy_from_slice(&all[first..][..out.len()]),
            Store::Disk { file, start } => {
                let bytes = bytemuck::cast_slice_mut(out);
                at_byte(file, start + 4 * first as u64, |file| file.read_exact(bytes))?;
            }
        }
        Ok(())
    }

    pub fn write(&mut self, first: usize, values: &[f32]) -> Result<(), Error> {
        match &mut self.store {
            Store::Memory(all) => all[first..][..values.len()].copy_from_slice(values),
            Store::Disk { file, start } => {
                let bytes = bytemuck::cast_slice(values);
                at_byte(file, *start + 4 * first as u64, |file| file.write_all(bytes))?;
            }
        }
        Ok(())
    }

    pub fn row(&self, row: usize) -> Result<Vec<f32>, Error> {
        let mut values = vec![0.0; self.size[0]];
        self.read(row * self.size[0], &mut values).map(|()| values)
    }

    /// Passes each band of whole rows to `change`, from the top, with the index of its first value.
    pub fn update(
        &mut self,
        mut change: impl FnMut(usize, &mut [f32]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let ([width, height], mut band) = (self.size, Vec::new());
        for rows in bands(height, BAND_VALUES.div_ceil(width.max(1))) {
            let first = rows.start * width;
            band.resize(rows.len() * width, 0.0);
            self.read(first, &mut band)?;
            change(first, &mut band)?;
            self.write(first, &band)?;
        }
        Ok(())
    }

    pub fn into_vec(self) -> Result<Vec<f32>, Error> {
        if let Store::Memory(all) = self.store {
            return Ok(all);
        }
        let mut all = vec![0.0; self.size[0] * self.size[1]];
        self.read(0, &mut all).map(|()| all)
    }
}

/// Cuts `height` rows into bands of `rows` each, but for the last.
pub(crate) fn bands(height: usize, rows: usize) -> impl Iterator<Item = Range<usize>> {
    (0..height).step_by(rows).map(move |top| top..height.min(top.saturating_add(rows)))
}

fn at_byte(
    file: &Mutex<File>,
    offset: u64,
    work: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<(), Error> {
    let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
    file.seek(SeekFrom::Start(offset)).and_then(|_| work(&mut file)).map_err(no_room)
}

fn no_room(error: io::Error) -> Error {
    Error::new(format!("it is too large for memory, and its temporary file failed: {error}"))
}
