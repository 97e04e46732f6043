//! The handle, its errors, and opening a level.

use std::collections::BTreeMap;
use std::ffi::c_char;

use hf_bake::session::{Contents, Notice, Session};
use hf_io::Error;

use crate::files::{HfFileSource, access_of};
use crate::lending::{self, Loan};

/// A level that is open, with its history and its scene.
#[derive(Default)]
pub struct HfLevel {
    session: Option<Session>,
    contents: Contents,
    /// What each function gave last, by its name.
    loans: BTreeMap<&'static str, Loan>,
    error: Option<(*const HfNotice, Loan)>,
}

/// An error or a warning.
#[repr(C)]
pub struct HfNotice {
    /// For an error, "invalid", "unknown_name", "file", "limit", "outside_folder", "cancelled" or "internal".
    /// After "internal", which is a fault of the library's, the level is closed. A warning may also be
    /// "no_effect", "assumed", "misplaced", "unreachable" or "unchecked".
    pub kind: *const c_char,
    /// All that there is to say, with the file, the line and the keys that lead to the cause.
    pub message: *const c_char,
    /// It is empty if no file is to blame.
    pub file: *const c_char,
    /// Counted from 1. It is 0 if it is not known.
    pub line: u32,
    /// Likewise.
    pub column: u32,
}

impl HfNotice {
    pub(crate) fn of(notice: &Notice, loan: &mut Loan) -> Self {
        let [kind, message, file] =
            [notice.kind, &notice.message, &notice.file].map(|text| loan.text(text));
        Self { kind, message, file, line: notice.line, column: notice.column }
    }
}

/// Does a function's work, and keeps its error or its panic for `hf_level_error`.
unsafe fn guarded(
    level: *mut HfLevel,
    work: impl FnOnce(&mut HfLevel) -> Result<(), Error>,
) -> bool {
    // SAFETY: The caller's level is valid, and no other thread is using it.
    let Some(level) = (unsafe { level.as_mut() }) else { return false };
    let Err(notice) = Notice::catching(|| work(level)) else { return true };
    if notice.is_internal() {
        level.session = None;
    }
    let mut loan = Loan::default();
    level.error = Some((loan.each(&[notice], HfNotice::of), loan));
    false
}

/// Likewise for an open level. What the work puts in the loan lasts until `function` succeeds again.
pub(crate) unsafe fn with_session(
    level: *mut HfLevel,
    function: &'static str,
    work: impl FnOnce(&mut Session, &mut Loan) -> Result<(), Error>,
) -> bool {
    let work = |level: &mut HfLevel| {
        let session = level.session.as_mut().ok_or_else(|| Error::new("no level is open"))?;
        let mut loan = Loan::default();
        work(session, &mut loan).map(|()| _ = level.loans.insert(function, loan))
    };
    // SAFETY: The caller promises the same.
    unsafe { guarded(level, work) }
}

/// Makes a handle that has no level open yet.
#[unsafe(no_mangle)]
pub extern "C" fn hf_level_new() -> *mut HfLevel {
    Box::into_raw(Box::default())
}

/// Frees a level, and all that was borrowed from it. NULL is let pass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hf_level_free(level: *mut HfLevel) {
    if !level.is_null() {
        // SAFETY: It came from `hf_level_new`, and is freed once.
        drop(unsafe { Box::from_raw(level) });
    }
}

/// Why a function on this level last failed, or NULL if none has. It is valid until the next one fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hf_level_error(level: *const HfLevel) -> *const HfNotice {
    // SAFETY: The caller's level is valid.
    let error = unsafe { level.as_ref() }.and_then(|level| level.error.as_ref());
    error.map_or(std::ptr::null(), |(notice, _)| *notice)
}

/// Sets what patches hold, from JSON with any of these keys and their defaults. The next patch has everything.
///
/// "terrain": "plain" gives it materials like all else. "painted" gives each chunk its HfPaint instead, and
/// "images" gives an HfGround, both for the terrain's own shader.
/// "tangents": true, "colliders": true, "navigation": false.
/// "markers": false. With true, an object that has no model shows a marker.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hf_level_set_contents(level: *mut HfLevel, json: *const c_char) -> bool {
    // SAFETY: The caller's pointers are valid.
    unsafe {
        guarded(level, |level| {
            level.contents = Contents::from_json(lending::text(json, "json")?.as_bytes())?;
            level.session = level.session.take().map(|open| open.with_contents(level.contents));
            Ok(())
        })
    }
}

/// Opens a level file, in place of any that was open. Its files come from `files`, or from the disk if that
/// is NULL. Nothing is evaluated until the first update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hf_level_open(
    level: *mut HfLevel,
    path: *const c_char,
    files: *const HfFileSource,
) -> bool {
    // SAFETY: The caller's pointers are valid.
    unsafe {
        guarded(level, |level| {
            let session = Session::open(lending::text(path, "path")?, &access_of(files)?)?;
            level.session = Some(session.with_contents(level.contents));
            Ok(())
        })
    }
}

/// Likewise, from the level's text. `path` names it in errors, and its own paths start from there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hf_level_parse(
    level: *mut HfLevel,
    path: *const c_char,
    text: *const c_char,
    length: usize,
    files: *const HfFileSource,
) -> bool {
    // SAFETY: The caller's pointers are valid.
    unsafe {
        guarded(level, |level| {
            let (path, text) =
                (lending::text(path, "path")?, lending::bytes(text.cast(), length, "text")?);
            let session = Session::parse(text.to_vec(), path, &access_of(files)?)?;
            level.session = Some(session.with_contents(level.contents));
            Ok(())
        })
    }
}

/// Takes a new text for the open level, and reads its files again. The history ends, and the next patch has
/// only what differs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hf_level_reload(
    level: *mut HfLevel,
    text: *const c_char,
    length: usize,
    files: *const HfFileSource,
) -> bool {
    // SAFETY: The caller's pointers are valid.
    unsafe {
        with_session(level, "reload", |session, _| {
            session
                .reload(lending::bytes(text.cast(), length, "text")?.to_vec(), &access_of(files)?)
        })
    }
}

#[test]
fn a_panic_is_an_error_that_closes_the_level() {
    let (level, text) = (hf_level_new(), c"terrain: {}");
    // SAFETY: All the pointers are valid.
    unsafe {
        assert!(hf_level_parse(
            level,
            c"a".as_ptr(),
            text.as_ptr(),
            text.count_bytes(),
            std::ptr::null()
        ));
        assert!(!with_session(level, "test", |_, _| panic!("out of {}", "luck")));
        let said = |field: fn(&HfNotice) -> *const c_char| {
            lending::text(field(&*hf_level_error(level)), "")
        };
        assert_eq!(said(|error| error.kind).unwrap(), "internal");
        assert!(said(|error| error.message).unwrap().ends_with("out of luck"));
        assert!(!with_session(level, "test", |_, _| Ok(())));
        assert_eq!(said(|error| error.message).unwrap(), "no level is open");
        hf_level_free(level);
    }
}
