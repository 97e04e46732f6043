//! IDs: that none is repeated, and those that are made for items that have none.

use hf_grid::{Limit, Limits};
use rustc_hash::{FxHashMap, FxHashSet};

use super::item::{Item, each_list};
use crate::hash::content_hash;
use crate::problem::Place;
use crate::{Level, Problem};

/// Groups within groups.
pub(crate) fn max_depth(limits: Limits) -> usize {
    limits.get(Limit::Nesting) as usize / 5
}

/// The names in one list.
#[derive(Default)]
pub(crate) struct Names<'a>(FxHashSet<&'a str>);

impl<'a> Names<'a> {
    pub fn claim(&mut self, item: &'a impl Item, place: impl Fn() -> Place) -> Result<(), Problem> {
        match (item.header().id, item.default_name()) {
            (Some(id), _) if !self.0.insert(id) => Err(place()
                .key("id")
                .problem(format!("the id {id:?} is already used in this list"))),
            (None, Some(name)) if !self.0.insert(name) => Err(place().problem(format!(
                "give this an `id`: its default, {name:?}, is already used in this list"
            ))),
            _ => Ok(()),
        }
    }

    /// Claims the names of a list that lies within `depth` groups.
    pub fn claim_all<T: Item>(
        &mut self,
        items: &'a [T],
        list: &Place,
        depth: usize,
        limits: Limits,
    ) -> Result<(), Problem> {
        for (index, item) in items.iter().enumerate() {
            let place = || item.place(list, index);
            self.claim(item, place)?;
            if let Some((members, _)) = item.members() {
                if depth >= max_depth(limits) {
                    return Err(place().problem_of(
                        hf_grid::ProblemKind::PastLimit(Limit::Nesting),
                        format!(
                            "groups nest past the limit of {depth}, a fifth of {}",
                            limits.describe(Limit::Nesting)
                        ),
                    ));
                }
                self.claim_all(members, &place().key("edits"), depth + 1, limits)?;
            }
        }
        Ok(())
    }
}

/// `file` is where the level's keys are.
pub(crate) fn check_ids(level: &Level, file: &Place, limits: Limits) -> Result<(), Problem> {
    each_list!(level, |list, place| Names::default().claim_all(
        list,
        &file.key(&place.path),
        0,
        limits
    )?);
    Ok(())
}

/// The ID that an item with none gets, unless that is taken. It follows from the item alone, so it is
/// the same on every machine and wherever the item stands.
fn made_id<T: Item>(unnamed: &T) -> String {
    let kind = unnamed.header().key.unwrap_or(T::NOUN);
    format!("{kind}-{:010x}", content_hash(unnamed) >> 88)
}

/// Whether an ID has the form of one that a document made.
pub(crate) fn is_made(id: &str) -> bool {
    let is_hash = |part: &str| part.len() == 10 && part.bytes().all(|b| b.is_ascii_hexdigit());
    id.rsplit('/').next().and_then(|own| own.split('-').nth(1)).is_some_and(is_hash)
}

/// Gives IDs to the items that lack one, and spells `enabled` and `opacity` in one way each.
pub(crate) fn fill<T: Item>(items: &mut [T], is_taken: impl Fn(&str) -> bool) {
    let mut given = FxHashSet::default();
    visit(items, &mut |item| given.extend(item.header().id.map(str::to_owned)));
    let mut twins = FxHashMap::<String, u32>::default();
    visit(items, &mut |item| {
        item.header_mut().1.take_if(|enabled| *enabled);
        if let Some(opacity) = item.group_mut().and_then(|group| group.opacity) {
            opacity.take_if(|opacity| *opacity == 1.0);
        }
        if item.header().id.is_none() && item.default_name().is_none() {
            let made = made_id(item);
            let count = twins.entry(made.clone()).or_default();
            let mut names = std::iter::repeat_with(|| {
                *count += 1;
                if *count == 1 { made.clone() } else { format!("{made}-{count}") }
            });
            *item.header_mut().0 = names.find(|name| !given.contains(name) && !is_taken(name));
        }
    });
}

/// Takes away the IDs that [`fill`] would make again.
fn strip<T: Item>(items: &mut [T]) {
    for item in items {
        if let Some(group) = item.group_mut() {
            strip(group.items);
        }
        if item.default_name().is_none() && item.header().id.is_some_and(is_made) {
            let id = item.header_mut().0.take();
            *item.header_mut().0 = id.filter(|id| *id != made_id(item));
        }
    }
}

/// Each item, and a group before its members.
pub(crate) fn visit<T: Item>(items: &mut [T], each: &mut impl FnMut(&mut T)) {
    for item in items {
        each(item);
        if let Some(group) = item.group_mut() {
            visit(group.items, each);
        }
    }
}

impl Level {
    pub(crate) fn fill_ids(&mut self) {
        each_list!(self, |list, _place| fill(list, |_| false), mut);
    }

    pub(crate) fn strip_ids(&mut self) {
        each_list!(self, |list, _place| strip(list), mut);
    }
}
