//! Work that is spread over threads if the feature `parallel` is on.

#[cfg(feature = "parallel")]
pub use rayon::{current_num_threads as count, join};

/// The results come in the order of the items.
#[cfg(feature = "parallel")]
pub fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    use rayon::prelude::*;

    // Few items are each a long job, which no thread should get two of while another is idle.
    let longest_run = items.len() / 1024 + 1;
    items.into_par_iter().with_max_len(longest_run).map(work).collect()
}

#[cfg(not(feature = "parallel"))]
pub fn map<T, R>(items: Vec<T>, work: impl Fn(T) -> R) -> Vec<R> {
    items.into_iter().map(work).collect()
}

#[cfg(not(feature = "parallel"))]
pub fn join<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
    (first(), second())
}

#[cfg(not(feature = "parallel"))]
pub fn count() -> usize {
    1
}

/// Each thread makes one `scratch`, and reuses it for all the items that it takes.
pub fn for_each_with<T, S>(
    items: impl Iterator<Item = T> + Send,
    scratch: impl Fn() -> S + Send + Sync,
    work: impl Fn(&mut S, T) + Send + Sync,
) {
    let items = std::sync::Mutex::new(items);
    let next = || items.lock().ok()?.next();
    map(vec![(); count()], |()| {
        let mut own = None;
        std::iter::from_fn(next).for_each(|item| work(own.get_or_insert_with(&scratch), item));
    });
}
