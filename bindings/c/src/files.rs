//! Files through the caller's callbacks.

use std::ffi::{CString, c_char, c_void};
use std::io;

use hf_io::{Access, Error, FileSource};

use crate::lending;

/// Takes what a callback writes. It lasts until the callback returns.
#[derive(Default)]
pub struct HfSink(Vec<Vec<u8>>);

/// How reading a file went.
#[repr(C)]
pub enum HfRead {
    /// All of it has been written to the sink.
    Done = 0,
    /// There is no such file. Some are only looked for, such as the .prj beside a heightmap.
    Missing = 1,
    /// It is there, but cannot be read. What has been written to the sink is taken as the reason.
    Failed = 2,
}

/// Where a level's files come from, if not from the disk. A name has "/" between its folders, and never leads
/// out of the top one. Each file is asked for once, until the level is opened or reloaded again.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HfFileSource {
    /// It is passed to the callbacks, and must stay valid while the level is open.
    pub user: *mut c_void,
    /// Writes a file to the sink, in one piece or several, and gives an HfRead.
    pub read: Option<
        unsafe extern "C" fn(user: *mut c_void, name: *const c_char, sink: *mut HfSink) -> i32,
    >,
    /// Writes the name of each file directly in a folder as one piece. The top folder is "". Only a heightmap
    /// in tiles needs this, so it may be NULL.
    pub list:
        Option<unsafe extern "C" fn(user: *mut c_void, folder: *const c_char, sink: *mut HfSink)>,
}

// SAFETY: The header says that callbacks may run on any thread.
unsafe impl Send for HfFileSource {}
// SAFETY: `Access` calls a source from one thread at a time.
unsafe impl Sync for HfFileSource {}

/// Copies one piece into a sink.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hf_sink_write(sink: *mut HfSink, bytes: *const c_void, length: usize) {
    // SAFETY: The sink is the one that the callback was given, and the caller has that many bytes.
    let (sink, bytes) = unsafe { (sink.as_mut(), lending::bytes(bytes.cast(), length, "bytes")) };
    if let (Some(sink), Ok(bytes)) = (sink, bytes) {
        sink.0.push(bytes.to_vec());
    }
}

impl FileSource for HfFileSource {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let (name, mut sink) = (CString::new(name)?, HfSink::default());
        // SAFETY: The callback is the caller's, and both pointers outlast the call.
        let outcome =
            self.read.map(|read| unsafe { read(self.user, name.as_ptr(), &raw mut sink) });
        let written = sink.0.concat();
        match outcome {
            Some(code) if code == HfRead::Done as i32 => Ok(written),
            Some(code) if code == HfRead::Missing as i32 => Err(io::ErrorKind::NotFound.into()),
            Some(code) if code == HfRead::Failed as i32 && !written.is_empty() => {
                Err(io::Error::other(String::from_utf8_lossy(&written)))
            }
            _ => Err(io::Error::other("the callback could not read it")),
        }
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let mut sink = HfSink::default();
        if let Some((list, folder)) = self.list.zip(CString::new(folder).ok()) {
            // SAFETY: As above.
            unsafe { list(self.user, folder.as_ptr(), &raw mut sink) };
        }
        sink.0.into_iter().flat_map(String::from_utf8).collect()
    }
}

pub(crate) unsafe fn access_of(files: *const HfFileSource) -> Result<Access, Error> {
    // SAFETY: The caller's pointer is valid.
    match unsafe { files.as_ref() } {
        None => Ok(Access::default()),
        Some(HfFileSource { read: None, .. }) => Err(Error::new("`files.read` is NULL")),
        Some(&source) => Ok(Access::default().with_files(source)),
    }
}
