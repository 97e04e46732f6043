//! Changes, the history, updates and saving.

use std::ffi::c_char;
use std::time::{Duration, Instant};

use hf_bake::session::{Notice, Step};
use hf_io::Error;

use crate::lending::{self, give};
use crate::level::{HfLevel, HfNotice, with_session};
use crate::patch::HfPatch;

/// What a change does to the history.
#[repr(C)]
pub enum HfStep {
    /// It is a step of its own to undo.
    New = 0,
    /// It joins the last step, as each move of a drag does.
    Joined = 1,
    /// It came from a peer, who has checked it. It stays out of the history.
    Remote = 2,
}

/// Makes a change, which is JSON and shows in the next update. `step` is an HfStep. A change that would spoil
/// a good level is refused, and changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hf_level_apply(
    level: *mut HfLevel,
    change: *const c_char,
    step: i32,
) -> bool {
    let steps =
        [(HfStep::New, Step::New), (HfStep::Joined, Step::Joined), (HfStep::Remote, Step::Remote)];
    let step = steps.into_iter().find_map(|(code, own)| (code as i32 == step).then_some(own));
    // SAFETY: The caller's pointers are valid.
    unsafe {
        with_session(level, "apply", |session, _| {
            let step = step.ok_or_else(|| Error::new("`step` is not an HfStep"))?;
            session.apply_json(lending::text(change, "change")?.as_bytes(), step)
        })
    }
}

/// Takes back the last step. `change` gets the JSON of what that did, to send to peers, or NULL if there was
/// no step. Here and elsewhere, pass NULL for a result that you don't want.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hf_level_undo(level: *mut HfLevel, change: *mut *const c_char) -> bool {
    // SAFETY: The caller's pointers are valid.
    unsafe {
        with_session(level, "undo", |session, loan| {
            give(change, session.undo().map_or(std::ptr::null(), |json| loan.text(&json)));
            Ok(())
        })
    }
}

/// Likewise, makes the last step that was taken back again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hf_level_redo(level: *mut HfLevel, change: *mut *const c_char) -> bool {
    // SAFETY: The caller's pointers are valid.
    unsafe {
        with_session(level, "redo", |session, loan| {
            give(change, session.redo().map_or(std::ptr::null(), |json| loan.text(&json)));
            Ok(())
        })
    }
}

/// Keeps the scene to the square within `radius` of a point. Call it every frame, and before the first update
/// of a large world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hf_level_set_view(
    level: *mut HfLevel,
    x: f32,
    z: f32,
    radius: f32,
) -> bool {
    // SAFETY: The caller's level is valid.
    unsafe { with_session(level, "set_view", |session, _| session.set_view([x, z], radius)) }
}

/// Makes the scene hold all of the level again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hf_level_clear_view(level: *mut HfLevel) -> bool {
    // SAFETY: The caller's level is valid.
    unsafe {
        with_session(level, "clear_view", |session, _| {
            session.clear_view();
            Ok(())
        })
    }
}

/// Catches up with the changes and the view, and gives all that differs from the last patch. With
/// `milliseconds` above 0 it stops after the piece of work that passes that time; call it again until the
/// patch `is_done`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hf_level_update(
    level: *mut HfLevel,
    milliseconds: f32,
    patch: *mut *const HfPatch,
) -> bool {
    let (start, time) = (Instant::now(), Duration::try_from_secs_f32(milliseconds / 1000.0));
    // SAFETY: The caller's pointers are valid.
    unsafe {
        with_session(level, "update", |session, loan| {
            let new = match time.ok().filter(|time| !time.is_zero()) {
                Some(time) => session.update_while(|| start.elapsed() < time),
                None => session.update(),
            }?;
            let view = HfPatch::of(&new, loan);
            give(patch, loan.one(view));
            loan.keep(new);
            Ok(())
        })
    }
}

/// What is odd about the level, such as a room that cannot be reached. It checks all that is in view, so call
/// it when a drag ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hf_level_warnings(
    level: *mut HfLevel,
    warnings: *mut *const HfNotice,
    count: *mut usize,
) -> bool {
    // SAFETY: The caller's pointers are valid.
    unsafe {
        with_session(level, "warnings", |session, loan| {
            let all = Vec::from_iter(session.warnings()?.iter().map(Notice::from));
            give(warnings, loan.each(&all, HfNotice::of));
            give(count, all.len());
            Ok(())
        })
    }
}

/// The text to save. It keeps the comments and the layout of the one that was opened.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hf_level_text(level: *mut HfLevel, text: *mut *const c_char) -> bool {
    // SAFETY: The caller's pointers are valid.
    unsafe {
        with_session(level, "text", |session, loan| {
            session.text().map(|own| give(text, loan.text(&own)))
        })
    }
}
