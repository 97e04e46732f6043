use std::sync::Arc;

use hf_grid::{Cell, CellRect, CellSet, FloorPlan};

use super::Builder;
use crate::Problem;
use crate::document::Plan;
use crate::problem::{Place, unknown};

/// The layer that a `plan` edit draws.
pub(crate) struct Drawing {
    layers: Arc<[FloorPlan]>,
    index: usize,
    /// Of all that it covers, once it is in its place.
    pub corners: [Cell; 2],
}

impl Builder<'_> {
    pub fn drawing(&mut self, def: &Plan, place: &Place) -> Result<Drawing, Problem> {
        let layers: Arc<[FloorPlan]> = match (&def.file, &def.rows) {
            (Some(file), None) => place.key("file").check(self.files.plan(file))?,
            (None, Some(rows)) if rows.trim().contains(' ') && !rows.trim().contains('\n') => {
                return Err(place.key("rows").problem(
                    "this is one row with spaces in it, as YAML makes of rows without a `|` above \
                     them; write `|`, or use . for no floor",
                ));
            }
            (None, Some(rows)) => {
                [place.key("rows").check(FloorPlan::from_text("plan", rows))?].into()
            }
            _ => return Err(place.problem("a plan takes either `file` or `rows`")),
        };
        let names = || layers.iter().map(|layer| layer.name.as_str());
        let index = match &def.layer {
            None if layers.len() == 1 => 0,
            None => {
                return Err(place.problem(format!(
                    "give a `layer`: the file has {:?}",
                    names().collect::<Vec<_>>()
                )));
            }
            Some(name) => {
                let missing = || {
                    place.key("layer").problem(unknown("layer in the file named", name, names()))
                };
                names().position(|known| known == name).ok_or_else(missing)?
            }
        };
        let bounds = layers[index].bounds;
        let corners =
            [bounds.min(), bounds.max()].map(|at| [0, 1].map(|i| at[i].saturating_add(def.at[i])));
        Ok(Drawing { layers, index, corners })
    }
}

impl Drawing {
    /// Its floor within some of the cells that it covers.
    pub(super) fn cells(&self, within: Option<CellRect>, def: &Plan) -> CellSet {
        let (mut cells, mut rows) = (CellSet::new(), [0; 64]);
        for (_, part) in within.iter().flat_map(|cells| cells.split(64)) {
            let ([width, depth], from) =
                (part.size(), [0, 1].map(|i| part.min()[i].saturating_sub(def.at[i])));
            self.layers[self.index].cells.read_strip(from, &mut rows[..depth]);
            let floor =
                rows.map(|row| (if def.invert { !row } else { row }) & u64::MAX >> (64 - width));
            cells.paint_strip(part.min(), &floor[..depth], true);
        }
        cells
    }
}
