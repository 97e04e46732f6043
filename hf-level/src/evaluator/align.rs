//! Finds what is left of a list after it has changed.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// For each item of the new list, the old one that it still is, with what `same` said of the two.
/// Those that are kept are in the same order in both, and there are as many as can be.
pub(super) fn align<K: Hash + Eq, R>(
    [old, new]: [usize; 2],
    (old_key, new_key): (impl Fn(usize) -> K, impl Fn(usize) -> K),
    same: impl Fn(usize, usize) -> Option<R>,
) -> Vec<Option<(usize, R)>> {
    let pair = |from, to| Some((from, same(from, to)?));
    let mut kept: Vec<_> = (0..old.min(new)).map_while(|at| pair(at, at)).map(Some).collect();
    let start = kept.len();
    let tail = (1..=old.min(new) - start).map_while(|back| pair(old - back, new - back));
    let tail: Vec<_> = tail.map(Some).collect();

    let by_key: FxHashMap<K, usize> =
        (start..old - tail.len()).map(|at| (old_key(at), at)).collect();
    let middle = (start..new - tail.len()).map(|to| pair(*by_key.get(&new_key(to))?, to));
    let mut middle: Vec<_> = middle.collect();
    keep_longest_rise(&mut middle);
    kept.extend(middle.into_iter().chain(tail.into_iter().rev()));
    kept
}

fn keep_longest_rise<R>(pairs: &mut [Option<(usize, R)>]) {
    // For each length, the run of that length with the least last value: that value, and its place.
    let (mut ends, mut before) = (Vec::<(usize, usize)>::new(), vec![None; pairs.len()]);
    for (at, value) in pairs.iter().enumerate().filter_map(|(at, p)| Some((at, p.as_ref()?.0))) {
        let length = ends.partition_point(|end| end.0 < value);
        before[at] = length.checked_sub(1).map(|shorter| ends[shorter].1);
        ends.splice(length..ends.len().min(length + 1), [(value, at)]);
    }
    let mut next = ends.last().map(|end| end.1);
    for (at, pair) in pairs.iter_mut().enumerate().rev() {
        if next == Some(at) { next = before[at] } else { *pair = None }
    }
}

/// The old items that [`align`] did not keep.
pub(super) fn dropped<R>(old: usize, kept: &[Option<(usize, R)>]) -> Vec<usize> {
    let mut kept = kept.iter().flatten().map(|pair| pair.0).peekable();
    (0..old).filter(|at| kept.next_if_eq(at).is_none()).collect()
}
