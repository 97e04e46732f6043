//! Bakes, into memory or into a folder.

use std::ffi::{c_char, c_void};
use std::ops::ControlFlow;
use std::sync::Mutex;

use hf_bake::session::Notices;
use hf_bake::{Observer, Options, Stage};
use hf_io::Error;
use hf_io::save::Output;

use crate::lending::{Loan, first_of, give, optional_text};
use crate::level::{HfLevel, HfNotice, with_session};

/// Hears how a bake goes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HfProgress {
    /// It is passed to the callback.
    pub user: *mut c_void,
    /// Gets the words for a stage, and how much of that is done, from 0 to 1. False cancels the bake.
    pub report:
        Option<unsafe extern "C" fn(user: *mut c_void, stage: *const c_char, done: f32) -> bool>,
}

// SAFETY: The header says that callbacks may run on any thread.
unsafe impl Send for HfProgress {}

/// One file of a bake.
#[repr(C)]
pub struct HfFile {
    /// Such as "level.glb", or for a large world "regions/0_0/level.glb".
    pub name: *const c_char,
    /// Its contents.
    pub bytes: *const u8,
    /// How many those are.
    pub length: usize,
}

/// What a bake gave.
#[repr(C)]
pub struct HfBaked {
    /// There are none if they went into a folder.
    pub files: *const HfFile,
    /// How many those are.
    pub file_count: usize,
    /// What was odd.
    pub warnings: *const HfNotice,
    /// How many those are.
    pub warning_count: usize,
}

struct Listener {
    progress: Mutex<Option<HfProgress>>,
    warnings: Notices,
}

impl Observer for Listener {
    fn progress(&self, stage: Stage, done: f32) -> ControlFlow<()> {
        let (turn, words) = (self.progress.lock(), format!("{stage}\0"));
        let Ok(Some(HfProgress { user, report: Some(report) })) = turn.as_deref() else {
            return ControlFlow::Continue(());
        };
        // SAFETY: The callback is the caller's, and the words outlast the call.
        let goes_on = unsafe { report(*user, words.as_ptr().cast(), done) };
        if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn warning(&self, warning: &Error) {
        self.warnings.warning(warning);
    }
}

/// Bakes the level as it is now, to the same bytes as `hforge bake`. The files go into `folder` on the disk,
/// or into `baked` if that is NULL. `options` is NULL, or JSON whose keys are the command's flags with "_" for
/// "-", such as {"for": "unity", "max_error": 0.1}. `progress` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hf_level_bake(
    level: *mut HfLevel,
    options: *const c_char,
    folder: *const c_char,
    progress: *const HfProgress,
    baked: *mut *const HfBaked,
) -> bool {
    let view = |file: &Output, loan: &mut Loan| HfFile {
        name: loan.text(&file.name),
        bytes: first_of(&file.bytes),
        length: file.bytes.len(),
    };
    // SAFETY: The caller's pointers are valid.
    unsafe {
        with_session(level, "bake", |session, loan| {
            let options =
                Options::from_json(optional_text(options, "options")?.unwrap_or("{}").as_bytes())?;
            let listener = Listener {
                progress: progress.as_ref().copied().into(),
                warnings: Notices::default(),
            };
            let files = match optional_text(folder, "folder")? {
                Some(folder) => {
                    session.bake_to_folder(folder, &options, &listener).map(|_| Vec::new())
                }
                None => session.bake(&options, &listener),
            }?;
            let warnings = listener.warnings.into_vec();
            let all = HfBaked {
                files: loan.each(&files, view),
                file_count: files.len(),
                warnings: loan.each(&warnings, HfNotice::of),
                warning_count: warnings.len(),
            };
            give(baked, loan.one(all));
            loan.keep(files);
            Ok(())
        })
    }
}
