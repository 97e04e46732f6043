//! The WebAssembly of the npm package. One instance holds one level, so a level's memory goes when it does,
//! and a trap harms no other.
//!
//! JavaScript writes each argument at the address that `hf_argument` gives, with the request's JSON last. It
//! then calls `hf_call`, and reads a packet through `hf_reply` and `hf_reply_length`.

mod requests;

use std::cell::RefCell;

use hf_bake::session::{Notice, Packet, Session};

thread_local! {
    static LEVEL: RefCell<Option<Session>> = const { RefCell::new(None) };
    static ARGUMENTS: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
    static REPLY: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Adds an argument of this many bytes, and gives the address to write them at.
#[unsafe(no_mangle)]
pub extern "C" fn hf_argument(length: usize) -> *mut u8 {
    let mut argument = vec![0; length];
    let first = argument.as_mut_ptr();
    ARGUMENTS.with_borrow_mut(|all| all.push(argument));
    first
}

/// Answers the request. If that fails, it gives false and the reply is a notice.
#[unsafe(no_mangle)]
pub extern "C" fn hf_call() -> bool {
    // WebAssembly cannot unwind, so a panic leaves its notice behind before it traps.
    std::panic::set_hook(Box::new(|panic| REPLY.set(Packet::of_value(&Notice::internal(panic)))));
    REPLY.take();
    let outcome = LEVEL.with_borrow_mut(|level| requests::answer(level, ARGUMENTS.take()));
    let is_done = outcome.is_ok();
    REPLY.set(outcome.unwrap_or_else(|error| Packet::of_value(&Notice::from(&error))));
    is_done
}

/// The address of the last reply.
#[unsafe(no_mangle)]
pub extern "C" fn hf_reply() -> *const u8 {
    REPLY.with_borrow(|reply| reply.as_ptr())
}

/// Its bytes.
#[unsafe(no_mangle)]
pub extern "C" fn hf_reply_length() -> usize {
    REPLY.with_borrow(Vec::len)
}

/// Milliseconds since some moment.
#[cfg(target_family = "wasm")]
fn now() -> f64 {
    #[link(wasm_import_module = "page")]
    unsafe extern "C" {
        safe fn now() -> f64;
    }
    now()
}

/// The same, so that the crate can be checked with the rest of the workspace.
#[cfg(not(target_family = "wasm"))]
fn now() -> f64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() * 1000.0
}
