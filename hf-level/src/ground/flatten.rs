//! The terrain's edits as one flat list.

use crate::document::{BuildingDef, KeptShape, ScatterDef, TerrainEdit};
use crate::document::{Item, Named};
use crate::parts::Parts;
use crate::problem::Place;

/// What one entry of the list does. `E` is an edit, borrowed or owned.
#[derive(Clone, Copy, PartialEq, serde::Serialize)]
pub(crate) enum Source<E, K, B, S> {
    Edit(E),
    /// The pad under a building. One that has none is here for filters to measure from.
    Pad(B),
    /// The survey for a scatter that reads the land.
    Scatter(S),
    /// A shape in a snapshot, with the snapshot's bounds.
    Kept(K, [f32; 4]),
    /// The start and the end of a faded group. Other groups leave no trace.
    Open,
    Close(f32),
    /// The shore of a shape's water. It is in no list, and comes after all that is.
    Shore,
}

pub(crate) struct FlatEdit<'a> {
    pub id: &'a str,
    pub source: Source<&'a TerrainEdit, &'a KeptShape, &'a BuildingDef, &'a ScatterDef>,
    pub place: Place,
}

/// The ID of the shape under a building.
pub(crate) fn pad_name(building: &str) -> String {
    format!("pad:{building}")
}

pub(crate) fn building_of_pad(shape: &str) -> Option<&str> {
    shape.strip_prefix("pad:")
}

/// Appends the entries for item `index` of a list.
pub(crate) fn flatten<'a>(
    edit: &'a TerrainEdit,
    list: &Place,
    index: usize,
    flat_edits: &mut Vec<FlatEdit<'a>>,
) {
    let (id, place) = (edit.id().unwrap_or_default(), edit.place(list, index));
    if !edit.is_enabled() {
        return;
    }
    if let TerrainEdit::Group(group) = edit {
        let (fade, list) = (group.opacity.filter(|&opacity| opacity != 1.0), place.key("edits"));
        if fade == Some(0.0) {
            return;
        }
        flat_edits.extend(fade.map(|_| FlatEdit {
            id,
            source: Source::Open,
            place: place.clone(),
        }));
        for (index, edit) in group.edits.iter().enumerate() {
            flatten(edit, &list, index, flat_edits);
        }
        flat_edits.extend(fade.map(|opacity| FlatEdit {
            id,
            source: Source::Close(opacity),
            place,
        }));
    } else {
        if let TerrainEdit::Snapshot(snapshot) = edit {
            flat_edits.extend(snapshot.shapes.iter().enumerate().map(|(index, kept)| FlatEdit {
                id: kept.edit.as_ref().and_then(|shape| shape.id()).unwrap_or(id),
                source: Source::Kept(kept, snapshot.bounds),
                place: place.key("shapes").index(index),
            }));
        }
        flat_edits.push(FlatEdit { id, source: Source::Edit(edit), place });
    }
}

/// The entries of every part from the one numbered `first` on, and then all the pads and the
/// scatters' surveys.
pub(crate) fn flatten_parts(parts: Parts<'_>, first: usize) -> Vec<FlatEdit<'_>> {
    let mut flat_edits = Vec::new();
    for part in parts.iter().skip(first) {
        let list = part.place("terrain.edits");
        for (index, edit) in part.level.terrain.iter().flat_map(|def| &def.edits).enumerate() {
            flatten(edit, &list, index, &mut flat_edits);
        }
    }
    let has_terrain = parts.iter().any(|part| part.level.terrain.is_some());
    for (def, place, _) in parts.items("buildings", |level| &level.buildings) {
        if has_terrain && def.is_enabled() {
            flat_edits.push(FlatEdit { id: def.name(), source: Source::Pad(def), place });
        }
    }
    for (def, place, _) in parts.items("scatter", |level| &level.scatter) {
        if has_terrain && def.reads_land() {
            flat_edits.push(FlatEdit { id: def.name(), source: Source::Scatter(def), place });
        }
    }
    flat_edits
}

impl<E, K, B, S> Source<E, K, B, S> {
    pub fn kind(&self) -> u8 {
        match self {
            Self::Edit(_) => 0,
            Self::Kept(..) => 1,
            Self::Open => 2,
            Self::Close(_) => 3,
            Self::Pad(_) => 4,
            Self::Scatter(_) => 5,
            Self::Shore => u8::MAX,
        }
    }

    fn map<'a, F, L, C, T>(
        &'a self,
        edit: impl Fn(&'a E) -> F,
        kept: impl Fn(&'a K) -> L,
        pad: impl Fn(&'a B) -> C,
        scatter: impl Fn(&'a S) -> T,
    ) -> Source<F, L, C, T> {
        match self {
            Self::Edit(one) => Source::Edit(edit(one)),
            Self::Kept(one, bounds) => Source::Kept(kept(one), *bounds),
            Self::Pad(one) => Source::Pad(pad(one)),
            Self::Scatter(one) => Source::Scatter(scatter(one)),
            Self::Open => Source::Open,
            Self::Shore => Source::Shore,
            Self::Close(opacity) => Source::Close(*opacity),
        }
    }

    pub fn borrowed(&self) -> Source<&E, &K, &B, &S> {
        self.map(|edit| edit, |kept| kept, |pad| pad, |scatter| scatter)
    }
}

impl<E: Clone, K: Clone, B: Clone, S: Clone> Source<&E, &K, &B, &S> {
    pub fn cloned(&self) -> Source<E, K, B, S> {
        self.map(|&edit| edit.clone(), |&kept| kept.clone(), |&pad| pad.clone(), |&one| one.clone())
    }
}
