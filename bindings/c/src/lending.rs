//! What passes between C's pointers and Rust's values.

use std::any::Any;
use std::ffi::{CStr, c_char};

use hf_io::Error;

/// Keeps what C has borrowed alive. Each thing is on the heap, so it stays where it is as more is added.
#[derive(Default)]
pub struct Loan(Vec<Box<dyn Any>>);

impl Loan {
    pub fn keep(&mut self, value: impl Any) {
        self.0.push(Box::new(value));
    }

    pub fn list<T: 'static>(&mut self, values: Vec<T>) -> *const T {
        let first = first_of(&values);
        self.keep(values);
        first
    }

    pub fn one<T: 'static>(&mut self, value: T) -> *const T {
        self.list(vec![value])
    }

    /// Makes a list of one value for each of another's.
    pub fn each<T, V: 'static>(&mut self, all: &[T], view: fn(&T, &mut Self) -> V) -> *const V {
        let views = all.iter().map(|one| view(one, self)).collect();
        self.list(views)
    }

    pub fn text(&mut self, text: &str) -> *const c_char {
        self.list([text.as_bytes(), b"\0"].concat()).cast()
    }
}

/// NULL if there are none.
pub fn first_of<T>(values: &[T]) -> *const T {
    if values.is_empty() { std::ptr::null() } else { values.as_ptr() }
}

fn is_null(name: &str) -> Error {
    Error::new(format!("`{name}` is NULL"))
}

/// `None` for NULL.
pub unsafe fn optional_text<'a>(text: *const c_char, name: &str) -> Result<Option<&'a str>, Error> {
    // SAFETY: The caller's text ends at a zero.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_str());
    text.transpose().map_err(|error| Error::new(format!("`{name}` is not UTF-8: {error}")))
}

pub unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str, Error> {
    // SAFETY: As above.
    unsafe { optional_text(text, name) }?.ok_or_else(|| is_null(name))
}

pub unsafe fn bytes<'a>(first: *const u8, count: usize, name: &str) -> Result<&'a [u8], Error> {
    match (first.is_null(), count) {
        (_, 0) => Ok(&[]),
        (true, _) => Err(is_null(name)),
        // SAFETY: The caller has that many.
        (false, _) => Ok(unsafe { std::slice::from_raw_parts(first, count) }),
    }
}

pub unsafe fn point(xyz: *const f32, name: &str) -> Result<[f32; 3], Error> {
    // SAFETY: The caller has three floats there.
    unsafe { xyz.cast::<[f32; 3]>().as_ref() }.copied().ok_or_else(|| is_null(name))
}

/// Writes a result, unless the caller has passed NULL because they don't want it.
pub unsafe fn give<T>(out: *mut T, value: T) {
    if !out.is_null() {
        // SAFETY: The caller has room for one there.
        unsafe { out.write(value) };
    }
}
