//! Keeps the names by which items refer to each other right, when an item is renamed.

use super::{Action, Change};
use crate::Level;
use crate::document::Item;

/// The changes that make the rest of the level follow `change`, if that is a renaming.
pub(super) fn following(level: &Level, change: &Change) -> Vec<Change> {
    let whole = |from: &str, to: &str, name: &str| (name == from).then(|| to.to_owned());
    match change {
        Change::Floors(Action::Rename { id, to }) => {
            redirected(level, &|name| whole(id, to, name), &|_| None)
        }
        Change::Scatter(Action::Rename { id, to }) => {
            redirected(level, &|_| None, &|name| whole(id, to, name))
        }
        Change::Include(Action::Rename { id, to }) => {
            let inner = |name: &str| {
                Some(format!("{to}/{}", name.strip_prefix(id.as_str())?.strip_prefix('/')?))
            };
            redirected(level, &inner, &inner)
        }
        Change::Terrain(_)
        | Change::Floors(_)
        | Change::Floor(..)
        | Change::Connectors(_)
        | Change::Buildings(_)
        | Change::Objects(_)
        | Change::Scatter(_)
        | Change::Include(_)
        | Change::Materials(_)
        | Change::TerrainSettings(_)
        | Change::AutoConnectors(_)
        | Change::Batch(_) => Vec::new(),
    }
}

/// Gives the new name of what has been renamed.
type Renamer<'a> = &'a dyn Fn(&str) -> Option<String>;

fn redirected(level: &Level, layers: Renamer, scatters: Renamer) -> Vec<Change> {
    let follow = |name: &mut String, renamer: Renamer| {
        if let Some(new) = renamer(name) {
            *name = new;
        }
    };
    let connectors = replacements(&level.connectors, |def| {
        follow(&mut def.from.layer, layers);
        follow(&mut def.to.layer, layers);
    });
    let objects = replacements(&level.objects, |def| {
        def.layer.iter_mut().for_each(|name| follow(name, layers));
    });
    let scatter = replacements(&level.scatter, |def| {
        def.layer.iter_mut().for_each(|name| follow(name, layers));
        def.avoid.iter_mut().for_each(|avoid| follow(&mut avoid.scatter, scatters));
    });
    let changes = connectors.map(Change::Connectors).chain(objects.map(Change::Objects));
    changes.chain(scatter.map(Change::Scatter)).collect()
}

/// Replaces those items that `change` alters.
fn replacements<T: Item + PartialEq>(
    items: &[T],
    change: impl Fn(&mut T),
) -> impl Iterator<Item = Action<T>> {
    items.iter().filter_map(move |old| {
        let mut new = old.clone();
        change(&mut new);
        (new != *old).then(|| Action::replace(new))
    })
}
