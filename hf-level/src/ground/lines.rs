//! The terrain's edits as one flat list.

use crate::document::{KeptShape, TerrainEdit};
use crate::editing::Named;
use crate::include::Parts;
use crate::problem::Place;

/// What one line of the list does. `E` is an edit, borrowed or owned.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source<E, K> {
    Edit(E),
    /// A shape in a snapshot, with the snapshot's bounds.
    Kept(K, [f32; 4]),
    /// The start and the end of a faded group. Other groups leave no trace.
    Open,
    Close(f32),
}

pub(crate) struct Line<'a> {
    pub id: &'a str,
    pub source: Source<&'a TerrainEdit, &'a KeptShape>,
    pub place: Place,
}

/// Appends the lines of item `index` of a list.
pub(crate) fn push_lines<'a>(
    edit: &'a TerrainEdit,
    list: &Place,
    index: usize,
    lines: &mut Vec<Line<'a>>,
) {
    let (id, place) = (edit.id().unwrap_or_default(), edit.place(list, index));
    match edit {
        _ if !edit.is_enabled() => {}
        TerrainEdit::Group(group) if group.opacity == Some(0.0) => {}
        TerrainEdit::Group(group) => {
            let (fade, list) = (group.opacity.filter(|&o| o != 1.0), place.key("edits"));
            lines.extend(fade.map(|_| Line { id, source: Source::Open, place: place.clone() }));
            for (index, edit) in group.edits.iter().enumerate() {
                push_lines(edit, &list, index, lines);
            }
            lines.extend(fade.map(|opacity| Line { id, source: Source::Close(opacity), place }));
        }
        _ => {
            if let TerrainEdit::Snapshot(snapshot) = edit {
                lines.extend(snapshot.shapes.iter().enumerate().map(|(index, kept)| Line {
                    id: kept.edit.as_ref().and_then(|shape| shape.id()).unwrap_or(id),
                    source: Source::Kept(kept, snapshot.bounds),
                    place: place.key("shapes").index(index),
                }));
            }
            lines.push(Line { id, source: Source::Edit(edit), place });
        }
    }
}

/// The lines of every part from the one numbered `first` on.
pub(crate) fn all_lines(parts: Parts<'_>, first: usize) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    for part in parts.iter().skip(first) {
        let list = part.place("terrain.edits");
        for (index, edit) in part.level.terrain.iter().flat_map(|def| &def.edits).enumerate() {
            push_lines(edit, &list, index, &mut lines);
        }
    }
    lines
}

impl<E, K> Source<E, K> {
    pub fn kind(&self) -> u8 {
        match self {
            Self::Edit(_) => 0,
            Self::Kept(..) => 1,
            Self::Open => 2,
            Self::Close(_) => 3,
        }
    }

    fn map<'a, F, L>(
        &'a self,
        edit: impl Fn(&'a E) -> F,
        kept: impl Fn(&'a K) -> L,
    ) -> Source<F, L> {
        match self {
            Self::Edit(one) => Source::Edit(edit(one)),
            Self::Kept(one, bounds) => Source::Kept(kept(one), *bounds),
            Self::Open => Source::Open,
            Self::Close(opacity) => Source::Close(*opacity),
        }
    }

    pub fn borrowed(&self) -> Source<&E, &K> {
        self.map(|edit| edit, |kept| kept)
    }
}

impl<E: Clone, K: Clone> Source<&E, &K> {
    pub fn cloned(&self) -> Source<E, K> {
        self.map(|&edit| edit.clone(), |&kept| kept.clone())
    }
}
