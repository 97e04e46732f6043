//! Asks for a file to reach the disk, as far as its file system can promise that.

use std::fs::File;
use std::io;
use std::path::Path;

/// Fails if data may have been lost, but not if the file system has no way to flush.
pub(super) fn flush(file: &File) -> io::Result<()> {
    let mut result = file.sync_all();
    // On macOS that was a full flush, which network drives refuse though they take a plain one.
    #[cfg(unix)]
    if result.as_ref().is_err_and(is_unsupported) {
        result = rustix::fs::fsync(file).map_err(io::Error::from);
    }
    if result.as_ref().is_err_and(is_unsupported) {
        result = Ok(());
    }
    result
}

/// New names are safe from a power cut only once their folder is flushed too.
pub(super) fn flush_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { flush(&File::open(folder)?) } else { Ok(()) }
}

/// Whether the file system lacks the operation, rather than failed at it.
pub(super) fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    let codes = {
        use rustix::io::Errno;
        [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL, Errno::NOTTY, Errno::NOLCK]
            .map(Errno::raw_os_error)
    };
    // Windows's ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    #[cfg(not(unix))]
    let codes = [1, 50];
    error.kind() == io::ErrorKind::Unsupported
        || error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use rustix::io::Errno;

    use super::*;

    #[test]
    fn a_file_that_cannot_be_flushed_is_no_failure_but_a_full_disk_is() {
        let device = File::open("/dev/null").unwrap();
        assert!(device.sync_all().is_err() && flush(&device).is_ok());
        let errors = [Errno::NOTSUP, Errno::NOSPC, Errno::IO];
        assert_eq!(errors.map(|code| is_unsupported(&code.into())), [true, false, false]);
    }
}
