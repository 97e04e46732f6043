use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::Path;

use crate::{Access, Error};

/// The bytes of a heightmap, which a reader takes a part at a time.
pub(crate) enum Input<'a> {
    Bytes(Vec<u8>),
    File(&'a Path),
}

pub(crate) trait Stream: BufRead + Seek {}

impl<T: BufRead + Seek> Stream for T {}

impl<'a> Input<'a> {
    /// Fails where [`Access::read`] would refuse.
    pub fn of_file(path: &'a Path, access: &Access) -> Result<Self, Error> {
        match access.is_on_disk() {
            true => access.check_file(path).map(|()| Self::File(path)),
            false => access.read(path).map(Self::Bytes),
        }
    }

    /// Also gives its length.
    pub fn into_stream(self) -> Result<(Box<dyn Stream>, u64), Error> {
        Ok(match self {
            Self::Bytes(bytes) => {
                let length = bytes.len() as u64;
                (Box::new(Cursor::new(bytes)), length)
            }
            Self::File(path) => {
                let file = File::open(path).map_err(Error::new)?;
                let length = file.metadata().map_err(Error::new)?.len();
                (Box::new(BufReader::with_capacity(1 << 16, file)), length)
            }
        })
    }
}
