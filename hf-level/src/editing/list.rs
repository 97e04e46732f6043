//! Carries out an [`Action`] on one list.

use hf_grid::{InvalidValue, Problem, ProblemKind};
use rustc_hash::FxHashMap;

use super::{Action, Position};
use crate::document::PathPoint;
use crate::document::{Item, Path};
use crate::document::{Names, fill, max_depth};
use crate::problem::{Place, unknown};

/// Where each item of a list is: in which group, and at about which index. Inserting and removing
/// leave the other indices a little off, which a short search mends.
#[derive(Clone, Debug, Default)]
pub(super) struct Index(FxHashMap<String, (Option<String>, usize)>);

impl Index {
    pub fn new<T: Item>(items: &[T]) -> Self {
        let mut index = Self::default();
        items.iter().enumerate().for_each(|(at, item)| index.add(item, None, at));
        index
    }

    fn add<T: Item>(&mut self, item: &T, group: Option<&str>, at: usize) {
        self.0.insert(item.name().to_owned(), (group.map(str::to_owned), at));
        for (at, member) in members(item).iter().enumerate() {
            self.add(member, Some(item.name()), at);
        }
    }

    fn remove<T: Item>(&mut self, item: &T) {
        self.0.remove(item.name());
        members(item).iter().for_each(|member| self.remove(member));
    }
}

fn members<T: Item>(item: &T) -> &[T] {
    item.members().map_or(&[], |(members, _)| members)
}

/// The item and all within it, groups first.
fn family<T: Item>(item: &T) -> Vec<&T> {
    [item].into_iter().chain(members(item).iter().flat_map(family)).collect()
}

fn is_locked<T: Item>(item: &T) -> bool {
    item.members().is_some_and(|(_, locked)| locked)
}

/// An item's index in the list, and then in each group that it is in.
type Route = Vec<usize>;

pub(super) struct List<'a, T> {
    pub items: &'a mut Vec<T>,
    pub index: &'a mut Index,
    /// How many items at the start of the list and at its end are as they were.
    pub limits: hf_grid::Limits,
    pub untouched: [usize; 2],
}

impl<T: Item> List<'_, T> {
    /// Returns what undoes it. A failure changes nothing.
    pub fn apply(&mut self, action: Action<T>) -> Result<Vec<Action<T>>, Problem> {
        Ok(match action {
            Action::Insert { mut item, at } => {
                let route = self.route_to(&at)?;
                self.admit(&mut item, &route)?;
                let undo = unlocking(&item, Action::remove(item.name()));
                self.put(item, &route);
                undo
            }
            Action::Replace { item } => {
                if item.header().id.or(item.default_name()).is_none() {
                    return Err(Problem::new(format!(
                        "give the `id` of the {} to replace",
                        T::NOUN
                    )));
                }
                let route = self.find_unlocked(item.name())?;
                self.replace(item, &route)?
            }
            Action::Rename { id, to } => {
                let route = self.find_unlocked(&id)?;
                let (at, mut item) = (self.position_of(&route), self.at(&route).clone());
                let old = item.clone();
                *item.header_mut().0 = Some(to.clone());
                self.replace(item, &route)?;
                // Renaming it back would also redirect what named `to` before it was there.
                vec![Action::remove(to), Action::Insert { item: old, at }]
            }
            Action::Remove { id } => {
                let route = self.find_unlocked(&id)?;
                let at = self.position_of(&route);
                vec![Action::Insert { item: self.take(&route), at }]
            }
            Action::Move { id, to } => vec![self.shift(id, &to)?],
            Action::Hide { id, hidden } => {
                let enabled = self.edit(&id)?.header_mut().1;
                let was = std::mem::replace(enabled, hidden.then_some(false));
                vec![Action::hide(id, was == Some(false))]
            }
            Action::Lock { id, locked } => {
                let group = self.edit(&id)?.group_mut().ok_or_else(|| no_group(&id))?;
                let was = std::mem::replace(group.locked, locked);
                vec![Action::lock(id, was)]
            }
            Action::Fade { id, opacity } => {
                InvalidValue::check("opacity", opacity, 0.0..=1.0, "").map_err(Problem::new)?;
                let group = self.edit(&id)?.group_mut().ok_or_else(|| no_group(&id))?;
                if *group.locked {
                    return Err(locked(&id));
                }
                let key = group
                    .opacity
                    .ok_or_else(|| Problem::new("only groups of terrain edits can be faded"))?;
                let was = std::mem::replace(key, (opacity < 1.0).then_some(opacity));
                vec![Action::fade(id, was.unwrap_or(1.0))]
            }
            Action::Extend { id, points } => {
                self.path(&id)?.extend(&points)?;
                vec![Action::Shorten { id, by: points.len() }]
            }
            Action::Shorten { id, by } => {
                let points = self
                    .path(&id)?
                    .shorten(by)
                    .ok_or_else(|| Problem::new("the path has too few points"))?;
                vec![Action::Extend { id, points }]
            }
        })
    }

    /// In place, since taking an early item out of a long list moves all the others.
    fn replace(&mut self, mut item: T, route: &[usize]) -> Result<Vec<Action<T>>, Problem> {
        let (at, old) = (route[route.len() - 1], self.at(route).clone());
        self.index.remove(&old);
        let admitted = self.admit(&mut item, route);
        self.list(if admitted.is_ok() { &item } else { &old }, route);
        admitted?;
        let undo = unlocking(&item, Action::replace(old));
        self.siblings_mut(route)[at] = item;
        self.touch(route[0], 1);
        Ok(undo)
    }

    fn shift(&mut self, id: String, to: &Position) -> Result<Action<T>, Problem> {
        let from = self.find(&id)?;
        self.check_unlocked(&from)?;
        if self.route_to(to)?.starts_with(&from) {
            return Err(Problem::new(format!("{id:?} cannot go before or inside itself")));
        }
        let back = self.position_of(&from);
        let mut item = self.take(&from);
        match self.route_to(to).and_then(|route| self.admit(&mut item, &route).map(|()| route)) {
            Ok(route) => self.put(item, &route),
            Err(error) => {
                self.put(item, &from);
                return Err(error);
            }
        }
        Ok(Action::Move { id, to: back })
    }

    /// The list or group that the last step of a route counts in.
    fn siblings(&self, route: &[usize]) -> &[T] {
        route[..route.len() - 1].iter().fold(self.items, |items, &at| members(&items[at]))
    }

    fn siblings_mut(&mut self, route: &[usize]) -> &mut Vec<T> {
        route[..route.len() - 1].iter().fold(self.items, |items, &at| {
            items[at].group_mut().expect("a route leads through groups").items
        })
    }

    fn at(&self, route: &[usize]) -> &T {
        &self.siblings(route)[route[route.len() - 1]]
    }

    fn find(&mut self, id: &str) -> Result<Route, Problem> {
        let Some((group, guess)) = self.index.0.get(id).cloned() else {
            let mut names: Vec<_> = self.index.0.keys().map(String::as_str).collect();
            names.sort_unstable();
            return Err(
                Problem::new(unknown(T::NOUN, id, names)).with_kind(ProblemKind::UnknownName)
            );
        };
        let mut route = group.as_ref().map_or(Ok(Route::new()), |group| self.find(group))?;
        route.push(0);
        let siblings = self.siblings(&route);
        let mut outwards = (0..=guess.max(siblings.len()))
            .flat_map(|distance| [guess + distance, guess.saturating_sub(distance)]);
        let at = outwards
            .find(|&at| siblings.get(at).is_some_and(|item| item.name() == id))
            .expect("the index knows each item's group");
        self.index.0.insert(id.to_owned(), (group, at));
        route.pop();
        route.push(at);
        Ok(route)
    }

    /// Fails if a group on the route is locked.
    fn check_unlocked(&self, route: &[usize]) -> Result<(), Problem> {
        let groups = (1..=route.len()).map(|depth| self.at(&route[..depth]));
        groups.into_iter().find(|group| is_locked(*group)).map_or(Ok(()), |g| Err(locked(g.name())))
    }

    /// For a change that would lose the item, and all within it.
    fn find_unlocked(&mut self, id: &str) -> Result<Route, Problem> {
        let route = self.find(id)?;
        self.check_unlocked(&route)?;
        let inner = family(self.at(&route)).into_iter().find(|item| is_locked(*item));
        inner.map_or(Ok(route), |group| Err(locked(group.name())))
    }

    /// Lends an item, for a change that leaves its ID and members alone.
    fn edit(&mut self, id: &str) -> Result<&mut T, Problem> {
        let route = self.find(id)?;
        self.check_unlocked(&route[..route.len() - 1])?;
        self.touch(route[0], 1);
        Ok(&mut self.siblings_mut(&route)[route[route.len() - 1]])
    }

    fn path(&mut self, id: &str) -> Result<Path<'_>, Problem> {
        self.edit(id)?.path_mut().ok_or_else(|| Problem::new(format!("{id:?} has no `path`")))
    }

    fn route_to(&mut self, position: &Position) -> Result<Route, Problem> {
        let route = match position {
            Position::End => vec![self.items.len()],
            Position::Before(id) => self.find(id)?,
            Position::In(id) => {
                let mut route = self.find(id)?;
                let (members, _) = self.at(&route).members().ok_or_else(|| no_group(id))?;
                route.push(members.len());
                route
            }
        };
        self.check_unlocked(&route[..route.len() - 1]).map(|()| route)
    }

    /// Where an item would have to be inserted to stand where it does.
    fn position_of(&self, route: &[usize]) -> Position {
        let (at, groups) = (route[route.len() - 1], &route[..route.len() - 1]);
        match self.siblings(route).get(at + 1) {
            Some(next) => Position::Before(next.name().to_owned()),
            None if groups.is_empty() => Position::End,
            None => Position::In(self.at(groups).name().to_owned()),
        }
    }

    /// Gives a newcomer its IDs, and checks them against the list's.
    fn admit(&self, item: &mut T, route: &[usize]) -> Result<(), Problem> {
        let (alone, depth) =
            (std::slice::from_ref(&*item), (route.len() - 1).min(max_depth(self.limits)));
        Names::default().claim_all(alone, &Place::root(""), depth, self.limits)?;
        fill(std::slice::from_mut(item), |id| self.index.0.contains_key(id));
        match family(item).into_iter().find(|item| self.index.0.contains_key(item.name())) {
            Some(twin) => {
                Err(Problem::new(format!("the id {:?} is already used in this list", twin.name())))
            }
            None => Ok(()),
        }
    }

    fn list(&mut self, item: &T, route: &[usize]) {
        let (at, groups) = (route[route.len() - 1], &route[..route.len() - 1]);
        let group = (!groups.is_empty()).then(|| self.at(groups).name().to_owned());
        self.index.add(item, group.as_deref(), at);
    }

    fn put(&mut self, item: T, route: &[usize]) {
        self.list(&item, route);
        self.siblings_mut(route).insert(route[route.len() - 1], item);
        self.touch(route[0], 1);
    }

    fn take(&mut self, route: &[usize]) -> T {
        self.touch(route[0], 1);
        let item = self.siblings_mut(route).remove(route[route.len() - 1]);
        self.index.remove(&item);
        item
    }

    fn touch(&mut self, at: usize, count: usize) {
        let [start, end] = self.untouched;
        self.untouched = [start.min(at), end.min(self.items.len() - at - count)];
    }
}

/// `action`, after whatever it takes to get past the locks in `item`.
fn unlocking<T: Item>(item: &T, action: Action<T>) -> Vec<Action<T>> {
    let locks = family(item).into_iter().filter(|item| is_locked(*item));
    locks.map(|group| Action::lock(group.name(), false)).chain([action]).collect()
}

fn locked(id: &str) -> Problem {
    Problem::new(format!("the group {id:?} is locked"))
}

fn no_group(id: &str) -> Problem {
    Problem::new(format!("{id:?} is no group"))
}

impl Path<'_> {
    fn extend(self, points: &[PathPoint]) -> Result<(), Problem> {
        let places = points.iter().map(|point| point.at);
        match self {
            Self::Brushed(path) => path.extend(points),
            Self::Route(path) => path.extend(places),
            Self::Cells(path) => {
                if let Some(odd) = places.clone().flatten().find(|v| v.fract() != 0.0) {
                    return Err(Problem::new(format!("a cell is two whole numbers, got {odd}")));
                }
                path.extend(places.map(|at| at.map(|v| v as i32)));
            }
        }
        Ok(())
    }

    fn shorten(self, by: usize) -> Option<Vec<PathPoint>> {
        fn tail<P>(path: &mut Vec<P>, by: usize) -> Option<std::vec::Drain<'_, P>> {
            path.len().checked_sub(by).map(|keep| path.drain(keep..))
        }
        let point = |at| PathPoint { at, pressure: 1.0 };
        Some(match self {
            Self::Brushed(path) => tail(path, by)?.collect(),
            Self::Route(path) => tail(path, by)?.map(point).collect(),
            Self::Cells(path) => tail(path, by)?.map(|c| point(c.map(|c| c as f32))).collect(),
        })
    }
}
