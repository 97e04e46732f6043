//! Where in the file a room was made.

use std::collections::BTreeMap;

use hf_grid::{Cell, CellRect};

use crate::document::{FloorEdit, Item, Named};
use crate::parts::Parts;
use crate::problem::Place;

/// For each layer by name, its own place and those of its rectangles.
#[derive(Default)]
pub(crate) struct Places(BTreeMap<String, (Place, Vec<(CellRect, usize)>)>);

impl Places {
    pub fn new(parts: Parts) -> Self {
        let rectangle = |(index, edit): (usize, &FloorEdit)| match edit {
            FloorEdit::Rect(span) if !span.erase && edit.is_enabled() => {
                Some((CellRect::new(span.from, span.to), index))
            }
            _ => None,
        };
        let layers = parts.items("floors", |level| &level.floors).map(|(def, place, _)| {
            (
                def.name().to_owned(),
                (place, def.edits.iter().enumerate().filter_map(rectangle).collect()),
            )
        });
        Self(layers.collect())
    }

    /// The last rectangle that painted a cell, or else its layer.
    pub(super) fn of_cell(&self, layer: &str, cell: Cell) -> Place {
        let Some((place, rectangles)) = self.0.get(layer) else { return Place::root("floors") };
        let last = rectangles.iter().rfind(|(cells, _)| cells.contains(cell));
        last.map_or_else(
            || place.clone(),
            |&(_, index)| place.key("edits").index(index).key("rect"),
        )
    }
}
