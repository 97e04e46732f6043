//! Decides which old key or item each new one is, so that it can keep that one's text.

use std::collections::HashMap;

use super::outline::{Collection, Entry};
use crate::yaml::data::Data;

/// Past this many pairs of changed items, they are matched only by ID and by place.
const MOST_COMPARISONS: usize = 100_000;

/// What becomes of an entry of the text, or a new one. A list of these is a collection's new content.
#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    /// The entry at this index stays as it is.
    Keep(usize),
    /// It stays with a new value, and maybe under a new key. A default that is typed has no old value.
    Change {
        index: usize,
        key: Option<&'a str>,
        old: Option<&'a Data>,
        new: &'a Data,
    },
    /// It goes. The step stands where the entry did.
    Remove(usize),
    Add {
        key: Option<&'a str>,
        new: &'a Data,
    },
}

impl Step<'_> {
    pub fn index(self) -> Option<usize> {
        match self {
            Self::Keep(index) | Self::Change { index, .. } | Self::Remove(index) => Some(index),
            Self::Add { .. } => None,
        }
    }
}

/// `merged` are the keys that a `<<` among the entries brings in.
pub(super) fn keys<'a>(
    entries: &[Entry],
    merged: &[String],
    old: &'a Data,
    new: &'a Data,
) -> Vec<Step<'a>> {
    let is_gone = |key: &str| old.get(key).is_some() && new.get(key).is_none();
    // No key can take back one that is merged in, so the others are written out in place of the `<<`.
    let drops_merge = merged.iter().any(|key| is_gone(key));
    let step = |(index, entry): (usize, &Entry)| match (old.get(&entry.key), new.get(&entry.key)) {
        _ if entry.key == "<<" && drops_merge => Step::Remove(index),
        (old, new) if old == new => Step::Keep(index),
        (_, None) => Step::Remove(index),
        (old, Some(new)) => Step::Change { index, key: None, old, new },
    };
    let mut steps: Vec<_> = entries.iter().enumerate().map(step).collect();
    let typed = |key: &str| entries.iter().position(|entry| entry.key == key);
    let is_added = |(key, value): &&(String, Data)| {
        typed(key).is_none() && (old.get(key) != Some(value) || drops_merge && merged.contains(key))
    };
    let added: Vec<_> = new.pairs().iter().filter(is_added).collect();
    let removed: Vec<_> =
        (0..entries.len()).filter(|&index| is_gone(&entries[index].key)).collect();

    // One key for another with a value of the same kind is a renaming.
    if let (&[index], &[(key, value)]) = (&removed[..], &added[..])
        && let Some(was) = old.get(&entries[index].key)
        && matches!((was, value), (Data::Map(_), Data::Map(_)) | (Data::List(_), Data::List(_)))
    {
        steps[index] = Step::Change { index, key: Some(key), old: Some(was), new: value };
        return steps;
    }
    // A new key goes after the one that comes before it in the document.
    let mut at = 0;
    for pair @ (key, value) in new.pairs() {
        if let Some(index) = typed(key) {
            at = steps
                .iter()
                .position(|step| step.index() == Some(index))
                .map_or(at, |found| found + 1);
        } else if is_added(&pair) {
            steps.insert(at, Step::Add { key: Some(key), new: value });
            at += 1;
        }
    }
    steps
}

/// `None` unless the list in the text is the old one.
pub(super) fn items<'a>(
    list: &Collection,
    old: &'a [Data],
    new: &'a [Data],
) -> Option<Vec<Step<'a>>> {
    if list.is_map || list.entries.len() != old.len() {
        return None;
    }
    let sources = sources(old, new);
    let mut is_removed = vec![true; old.len()];
    sources.iter().flatten().for_each(|&index| is_removed[index] = false);
    let removed_from = |first: usize| {
        let run = is_removed[first..].iter().take_while(|&&is_removed| is_removed).count();
        (first..first + run).map(Step::Remove)
    };
    let mut steps: Vec<_> = removed_from(0).collect();
    for (item, source) in new.iter().zip(sources) {
        steps.push(match source {
            Some(index) if old[index] == *item => Step::Keep(index),
            Some(index) => Step::Change { index, key: None, old: Some(&old[index]), new: item },
            None => Step::Add { key: None, new: item },
        });
        steps.extend(source.into_iter().flat_map(|index| removed_from(index + 1)));
    }
    Some(steps)
}

/// For each new item, the index of the old one that it was.
fn sources(old: &[Data], new: &[Data]) -> Vec<Option<usize>> {
    let mut pairing =
        Pairing { old, new, sources: vec![None; new.len()], is_taken: vec![false; old.len()] };
    pairing.pair_equal_ends();
    pairing.pair_by(Some);
    // Unless they were only put in another order, the numbers of a point are known by their places.
    let is_point = old.len() == new.len() && old.iter().all(|item| matches!(item, Data::Word(_)));
    if is_point && pairing.sources.contains(&None) {
        return (0..new.len()).map(Some).collect();
    }
    pairing.pair_by(id_of);
    pairing.pair_most_alike();
    pairing.pair_in_place();
    pairing.sources
}

struct Pairing<'a> {
    old: &'a [Data],
    new: &'a [Data],
    sources: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a> Pairing<'a> {
    fn pair(&mut self, from: usize, to: usize) {
        if !self.is_taken[from] && self.sources[to].is_none() {
            (self.is_taken[from], self.sources[to]) = (true, Some(from));
        }
    }

    /// The old and the new indices that have no partner yet.
    fn unpaired(&self) -> [Vec<usize>; 2] {
        [
            (0..self.old.len()).filter(|&from| !self.is_taken[from]).collect(),
            (0..self.new.len()).filter(|&to| self.sources[to].is_none()).collect(),
        ]
    }

    /// Keeps equal twins, such as the points of a closed path, from changing places.
    fn pair_equal_ends(&mut self) {
        let (old, new) = (self.old, self.new);
        let is_equal = |&(from, to): &(usize, usize)| old[from] == new[to];
        let starts = (0..old.len()).zip(0..new.len()).take_while(is_equal);
        let ends = (0..old.len()).rev().zip((0..new.len()).rev()).take_while(is_equal);
        starts.chain(ends).for_each(|(from, to)| self.pair(from, to));
    }

    fn pair_by(&mut self, key: impl Fn(&'a Data) -> Option<&'a Data>) {
        let ([olds, news], mut waiting) = (self.unpaired(), HashMap::<_, Vec<_>>::new());
        for from in olds.into_iter().rev() {
            waiting.entry(key(&self.old[from])).or_default().push(from);
        }
        waiting.remove(&None);
        for to in news {
            if let Some(from) = waiting.get_mut(&key(&self.new[to])).and_then(Vec::pop) {
                self.pair(from, to);
            }
        }
    }

    fn pair_most_alike(&mut self) {
        let [olds, news] = self.unpaired();
        if olds.len().saturating_mul(news.len()) > MOST_COMPARISONS {
            return;
        }
        let pairs = news.iter().flat_map(|&to| olds.iter().map(move |&from| (from, to)));
        let rated = pairs.filter(|&(from, _)| matches!(self.old[from], Data::Map(_)));
        let rated = rated.map(|(from, to)| (likeness(&self.old[from], &self.new[to]), from, to));
        let mut alike: Vec<_> = rated.filter(|rated| rated.0 >= 0.5).collect();
        alike.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.abs_diff(a.2).cmp(&b.1.abs_diff(b.2))));
        alike.into_iter().for_each(|(_, from, to)| self.pair(from, to));
    }

    /// An item that stands where one has gone takes its place, unless both are named and have
    /// nothing in common.
    fn pair_in_place(&mut self) {
        let mut next = 0;
        for to in 0..self.new.len() {
            let new = &self.new[to];
            let is_unrelated =
                |old| id_of(old).is_some() && id_of(new).is_some() && likeness(old, new) == 0.0;
            if self.sources[to].is_none()
                && self.old.get(next).is_some_and(|old| !is_unrelated(old))
            {
                self.pair(next, to);
            }
            next = self.sources[to].map_or(next, |from| from + 1);
        }
    }
}

/// From 0 to 1. A key that both have counts for a little, and fully if its values are equal.
pub(super) fn likeness(a: &Data, b: &Data) -> f32 {
    const SAME_KEY: f32 = 0.25;
    match (a, b) {
        _ if a == b => 1.0,
        (Data::Map(first), Data::Map(second)) => {
            let of_key = |(key, value): &(String, Data)| {
                Some(SAME_KEY + (1.0 - SAME_KEY) * likeness(value, b.get(key)?))
            };
            first.iter().filter_map(of_key).sum::<f32>() * 2.0 / (first.len() + second.len()) as f32
        }
        _ => 0.0,
    }
}

/// An item's `id`, which an edit has under its kind.
pub(super) fn id_of(item: &Data) -> Option<&Data> {
    match item.pairs() {
        [(_, settings)] => item.get("id").or(settings.get("id")),
        _ => item.get("id"),
    }
}
