//! Keeps the names by which items refer to each other right, when an item is renamed.

use super::{Action, Change};
use crate::Level;
use crate::document::{Item, TerrainEdit};

/// The changes that make the rest of the level follow `change`, if that is a renaming.
pub(super) fn following(level: &Level, change: &Change) -> Vec<Change> {
    let mut changes = in_lists(level, change);
    changes.extend(in_navigation(level, change));
    changes
}

fn in_navigation(level: &Level, change: &Change) -> Option<Change> {
    let (Change::Floors(Action::Rename { id, to })
    | Change::Buildings(Action::Rename { id, to })
    | Change::Objects(Action::Rename { id, to })
    | Change::Include(Action::Rename { id, to })) = change
    else {
        return None;
    };
    let mut new = level.navigation.clone()?;
    let is_include = matches!(change, Change::Include(_));
    let start = new.start.iter_mut().filter(|_| is_include || matches!(change, Change::Objects(_)));
    for name in start.chain(&mut new.ignore) {
        let fits = |rest: &&str| if is_include { rest.starts_with('/') } else { rest.is_empty() };
        if let Some(rest) = name.strip_prefix(id.as_str()).filter(fits) {
            *name = format!("{to}{rest}");
        }
    }
    (Some(&new) != level.navigation.as_ref()).then_some(Change::Navigation(Some(new)))
}

fn in_lists(level: &Level, change: &Change) -> Vec<Change> {
    let whole = |from: &str, to: &str, name: &str| (name == from).then(|| to.to_owned());
    let same = Renamers {
        layers: &|_| None,
        buildings: &|_| None,
        scatters: &|_| None,
        shapes: &|_| None,
    };
    match change {
        Change::Terrain(Action::Rename { id, to }) => {
            redirected(level, Renamers { shapes: &|name| whole(id, to, name), ..same })
        }
        Change::Floors(Action::Rename { id, to }) => {
            redirected(level, Renamers { layers: &|name| whole(id, to, name), ..same })
        }
        Change::Buildings(Action::Rename { id, to })
            if level.floors.iter().all(|layer| layer.name() != id) =>
        {
            redirected(level, Renamers { buildings: &|name| whole(id, to, name), ..same })
        }
        Change::Scatter(Action::Rename { id, to }) => {
            redirected(level, Renamers { scatters: &|name| whole(id, to, name), ..same })
        }
        Change::Include(Action::Rename { id, to }) => {
            let inner = &|name: &str| {
                Some(format!("{to}/{}", name.strip_prefix(id.as_str())?.strip_prefix('/')?))
            };
            redirected(level, Renamers { layers: inner, scatters: inner, shapes: inner, ..same })
        }
        Change::Terrain(_)
        | Change::Floors(_)
        | Change::Floor(..)
        | Change::Connectors(_)
        | Change::Buildings(_)
        | Change::Solids(_)
        | Change::Objects(_)
        | Change::Scatter(_)
        | Change::Include(_)
        | Change::Materials(_)
        | Change::TerrainSettings(_)
        | Change::AutoConnectors(_)
        | Change::Navigation(_)
        | Change::Batch(_) => Vec::new(),
    }
}

/// Gives the new name of what has been renamed.
type Renamer<'a> = &'a dyn Fn(&str) -> Option<String>;

struct Renamers<'a> {
    layers: Renamer<'a>,
    buildings: Renamer<'a>,
    scatters: Renamer<'a>,
    shapes: Renamer<'a>,
}

fn redirected(
    level: &Level,
    Renamers { layers, buildings, scatters, shapes }: Renamers,
) -> Vec<Change> {
    let follow = |name: &mut String, renamer: Renamer| {
        if let Some(new) = renamer(name) {
            *name = new;
        }
    };
    let connectors = replacements(&level.connectors, |def| {
        follow(&mut def.from.layer, layers);
        follow(&mut def.to.layer, layers);
    });
    let solids = replacements(&level.solids, |def| {
        def.along_mut()
            .into_iter()
            .flat_map(|along| &mut along.shape)
            .for_each(|name| follow(name, shapes));
    });
    let objects = replacements(&level.objects, |def| {
        def.layer
            .iter_mut()
            .for_each(|name| follow(name, &|name| layers(name).or(buildings(name))));
        def.along
            .iter_mut()
            .flat_map(|along| &mut along.shape)
            .for_each(|name| follow(name, shapes));
    });
    let remeasure = |names: Vec<&mut String>| {
        names.into_iter().for_each(|name| follow(name, &|name| shapes(name).or(buildings(name))));
    };
    let terrain = terrain_replacements(level, |edit| remeasure(crate::edits::names(edit)));
    let scatter = replacements(&level.scatter, |def| {
        remeasure(def.reach_mut().names());
        def.layer.iter_mut().for_each(|name| follow(name, layers));
        def.avoid.iter_mut().for_each(|avoid| follow(&mut avoid.scatter, scatters));
    });
    let changes =
        connectors.map(Change::Connectors).chain(objects.map(Change::Objects)).chain(terrain);
    changes.chain(solids.map(Change::Solids)).chain(scatter.map(Change::Scatter)).collect()
}

/// Like [`replacements`], for the terrain's edits and those in its groups.
fn terrain_replacements(level: &Level, change: impl Fn(&mut TerrainEdit)) -> Vec<Change> {
    let mut lists = Vec::from_iter(level.terrain.iter().map(|def| &def.edits[..]));
    let mut changes = Vec::new();
    while let Some(edits) = lists.pop() {
        changes.extend(replacements(edits, &change).map(Change::Terrain));
        lists.extend(edits.iter().filter_map(|edit| Some(edit.members()?.0)));
    }
    changes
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
