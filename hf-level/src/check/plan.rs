use std::sync::Arc;

use hf_grid::{Cell, CellRect, CellSet, FloorPlan, PlanGrid};

use super::{Checker, flat_floor_edits};
use crate::Problem;
use crate::document::{FloorDef, FloorEdit, Plan};
use crate::problem::{Place, unknown};

/// What a `plan` edit draws: one layer of a file, or those that make one floor.
pub(crate) struct Drawing {
    layers: Arc<[FloorPlan]>,
    /// The indices of those that it draws. There is at least one.
    parts: Vec<usize>,
    /// Of all that it covers, once it is in its place.
    pub corners: [Cell; 2],
}

impl Checker<'_> {
    pub fn drawing(&mut self, def: &Plan, place: &Place) -> Result<Drawing, Problem> {
        let layers: Arc<[FloorPlan]> = match (&def.file, &def.rows) {
            (Some(file), None) => {
                place.key("file").check_file(self.files.reading(file).plan(file))?
            }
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
        let parts = parts(&layers, def.layer.as_deref(), place)?;
        let first = layers[parts[0]].bounds;
        let bounds = parts.iter().fold(first, |all, &part| all.union(layers[part].bounds));
        let corners =
            [bounds.min(), bounds.max()].map(|at| [0, 1].map(|i| at[i].saturating_add(def.at[i])));
        Ok(Drawing { layers, parts, corners })
    }

    /// The grid of a floor's first plan from a file, which the floor takes for its own.
    pub fn plan_grid(&mut self, def: &FloorDef, place: &Place) -> Option<PlanGrid> {
        let mut first = None;
        super::each_floor_edit(&def.edits, &mut |edit| {
            first = first.or_else(|| self.grid_of(edit, place));
        });
        first
    }

    /// A floor has one grid, so a later plan that has another cannot lie where its editor shows it.
    pub(super) fn warn_of_other_grids(&mut self, def: &FloorDef, place: &Place) {
        let Some(own) = self.plan_grid(def, place) else { return };
        for (edit, place) in flat_floor_edits(&def.edits, place) {
            if self.grid_of(edit, &place).is_some_and(|other| other != own) {
                self.warn(
                    hf_grid::ProblemKind::Misplaced,
                    &place,
                    "its cells differ in size or offset from those of this floor's first plan, and \
                     are drawn on that grid; give it a floor of its own",
                );
            }
        }
    }

    /// A plan that cannot be read has none here, and fails when it is drawn.
    fn grid_of(&mut self, edit: &FloorEdit, place: &Place) -> Option<PlanGrid> {
        match edit {
            FloorEdit::Plan(plan) if plan.file.is_some() => {
                self.drawing(plan, place).ok().map(|drawing| drawing.layers[drawing.parts[0]].grid)
            }
            FloorEdit::Snapshot(snapshot) => {
                snapshot.grid.map(|[cell, x, z]| PlanGrid { cell, shift: [x, z] })
            }
            FloorEdit::Plan(_)
            | FloorEdit::Rect(_)
            | FloorEdit::Line(_)
            | FloorEdit::Brush(_)
            | FloorEdit::Bucket(_)
            | FloorEdit::Blend(_)
            | FloorEdit::Wall(_)
            | FloorEdit::Opening(_)
            | FloorEdit::WallHeight(_)
            | FloorEdit::Group(_) => None,
        }
    }
}

/// The indices of the layers that a name stands for. A hidden layer is drawn only if it is asked for,
/// or is all that there is.
fn parts(layers: &[FloorPlan], name: Option<&str>, place: &Place) -> Result<Vec<usize>, Problem> {
    let of_floor = |floor: &str| -> Vec<usize> {
        let all = (0..layers.len()).filter(|&at| layers[at].floor.as_deref() == Some(floor));
        let (hidden, shown): (Vec<_>, _) = all.partition(|&at| layers[at].is_hidden);
        if shown.is_empty() { hidden } else { shown }
    };
    let named = |name: &str| match layers.iter().position(|layer| layer.name == name) {
        Some(at) => vec![at],
        None => of_floor(name),
    };
    let names = || {
        let floors = layers.iter().filter_map(|layer| layer.floor.as_deref());
        let floors: std::collections::BTreeSet<_> = floors.collect();
        floors.into_iter().chain(layers.iter().map(|layer| &*layer.name))
    };
    match name {
        Some(name) => Some(named(name)).filter(|parts| !parts.is_empty()).ok_or_else(|| {
            place.key("layer").unknown(unknown("layer in the file named", name, names()))
        }),
        None if layers.len() == 1 => Ok(vec![0]),
        None => match &FloorPlan::floors(layers)[..] {
            [only] => Ok(only[0].floor.as_deref().map_or_else(|| named(&only[0].name), of_floor)),
            _ => Err(place.problem(format!(
                "give a `layer`: the file has {:?}",
                names().collect::<Vec<_>>()
            ))),
        },
    }
}

impl Drawing {
    /// Its floor within some of the cells that it covers.
    pub(super) fn cells(&self, within: Option<CellRect>, def: &Plan) -> CellSet {
        let (mut cells, mut rows) = (CellSet::new(), [0; 64]);
        for layer in self.parts.iter().map(|&part| &self.layers[part]) {
            let [first, last] = [layer.bounds.min(), layer.bounds.max()]
                .map(|at| [0, 1].map(|i| at[i].saturating_add(def.at[i])));
            let covered = within.and_then(|within| within.intersection(CellRect::new(first, last)));
            for (_, block) in covered.iter().flat_map(|cells| cells.split(64)) {
                let ([width, depth], from) =
                    (block.size(), [0, 1].map(|i| block.min()[i].saturating_sub(def.at[i])));
                layer.cells.read_strip(from, &mut rows[..depth]);
                let floor = rows
                    .map(|row| (if def.invert { !row } else { row }) & u64::MAX >> (64 - width));
                cells.paint_strip(block.min(), &floor[..depth], true);
            }
        }
        cells
    }
}
