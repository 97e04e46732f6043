//! Keeps the layers up to date. Floor edits are quick, so nothing is cached: the cells that a change
//! can reach are painted again on a blank layer, by the edits that touch them, and copied over.

use std::collections::{BTreeMap, BTreeSet};

use hf_grid::{Cell, CellRect, Layer, LayerId, PlanGrid};

use super::align::{align, dropped};
use crate::Problem;
use crate::check::{
    Checker, Painter, Twins, each_floor_edit, flat_floor_edits, layers_of, materials_of,
};
use crate::document::{FloorDef, FloorEdit};
use crate::document::{Item, added_points};
use crate::extent::{Extent, extent_of_cells};
use crate::hash::content_hash;
use crate::parts::Parts;
use crate::problem::Place;
use crate::snapshot::copy_cells;

/// Clean-up looks at nothing farther than this from its stroke.
const CLEAN_UP_REACH: u32 = 8;
/// More changed rectangles than this are painted again as one.
const MANY: usize = 16;

#[derive(Clone, Copy)]
struct Footprint {
    cells: CellRect,
    /// Whether what it does to one cell can depend on all the others.
    spreads: bool,
}

struct Known {
    settings: FloorDef,
    /// What its `y` counts from.
    ground: f32,
    plan_grid: Option<PlanGrid>,
    materials: Vec<String>,
    edits: Vec<FloorEdit>,
    footprints: Vec<Footprint>,
    chunks: u64,
    /// Those that it was first painted from.
    files: Vec<String>,
}

#[derive(Default)]
pub(super) struct Floors {
    /// A layer that is missing here has to be painted anew.
    known: BTreeMap<LayerId, Known>,
}

impl Floors {
    pub fn forget(&mut self) {
        self.known.clear();
    }

    /// A hash of a layer's own keys and materials, and the files that it was painted from.
    pub fn sources(&self, layer: LayerId) -> (u128, &[String]) {
        let known = &self.known[&layer];
        let grid = known.plan_grid.map(|grid| (grid.cell, grid.shift));
        (content_hash(&(&known.settings, &known.materials, grid, known.ground)), &known.files)
    }

    /// Adds where floors change to `changes`, and the layers whose materials may to `restyled`.
    pub fn follow(
        &mut self,
        checker: &mut Checker,
        parts: Parts,
        changes: &mut Vec<Extent>,
        restyled: &mut BTreeSet<LayerId>,
    ) -> Result<(), Problem> {
        let (defs, mut chunks) = (layers_of(parts, checker.scene.limits)?, 0);
        // A stack only grows at its end, and its order settles which of two equal faces shows. So the
        // layers from the first that is new or out of order on are added again.
        let mut kept: Vec<LayerId> = Vec::new();
        for (def, _) in &defs {
            let found = checker.scene.layers.find(def.name());
            let Some(id) = found.filter(|id| kept.last() < Some(id)) else { break };
            kept.push(id);
        }
        let ids: Vec<_> = checker.scene.layers.iter().map(|(id, _)| id).collect();
        for id in ids.into_iter().filter(|id| kept.binary_search(id).is_err()) {
            self.retire(checker, id, changes);
            checker.scene.layers.remove(id);
        }
        let mut twins = Twins::default();
        for (at, (def, place)) in defs.iter().enumerate() {
            let (id, names) = (kept.get(at).copied(), materials_of(def));
            // Material IDs that shift would have to be changed in every cell.
            let known = id.and_then(|id| self.known.get_mut(&id)).filter(|known| {
                known.settings == settings(def)
                    && known.ground == checker.ground_under(def)
                    && known.plan_grid == checker.plan_grid(def, place)
                    && known.materials.iter().zip(&names).all(|(a, b)| a == b)
            });
            if let Some((id, known)) = id.zip(known) {
                restyled.extend((known.materials.len() != names.len()).then_some(id));
                let changed = known.follow(checker, id, (def, &names), place)?;
                let layer = &checker.scene.layers[id];
                if !changed.is_empty() {
                    known.chunks = checker.count_chunks(layer);
                }
                let with_walls =
                    |cells: CellRect| extent_of_cells(layer, cells.grown(layer.reach()));
                changes.extend(changed.into_iter().map(with_walls));
                chunks += known.chunks;
                checker.check_chunks(chunks, place)?;
                continue;
            }
            let (layer, files) =
                checker.noting_files(|checker| checker.painted_layer(def, place))?;
            let mut known = Known::new(checker, def, place)?;
            (known.chunks, known.files) = (checker.count_chunks(&layer), files);
            chunks += known.chunks;
            checker.check_chunks(chunks, place)?;
            changes.extend(extent_of(&layer));
            let id = match id {
                Some(id) => {
                    self.retire(checker, id, changes);
                    checker.scene.layers[id] = layer;
                    id
                }
                None => place.check(checker.scene.layers.add(layer))?,
            };
            restyled.insert(id);
            known.files.extend(checker.noting_files(|checker| checker.dress(id, def, place))?.1);
            twins.warn_if_hiding(checker, id, place);
            self.known.insert(id, known);
        }
        Ok(())
    }

    /// Forgets a layer that is about to be removed or replaced.
    fn retire(&mut self, checker: &mut Checker, id: LayerId, changes: &mut Vec<Extent>) {
        changes.extend(extent_of(&checker.scene.layers[id]));
        self.known.remove(&id);
        checker.scene.open_to_sky.remove(&id);
        checker.scene.looks.retain(|&(owner, _), _| owner != id);
    }
}

impl Known {
    fn new(checker: &mut Checker, def: &FloorDef, place: &Place) -> Result<Self, Problem> {
        let (flat_edits, plan_grid) =
            (flat_floor_edits(&def.edits, place), checker.plan_grid(def, place));
        let ground = checker.ground_under(def);
        let footprints = flat_edits.iter().map(|(edit, place)| footprint(checker, edit, 0, place));
        Ok(Self {
            settings: settings(def),
            ground,
            chunks: 0,
            files: Vec::new(),
            plan_grid,
            materials: materials_of(def).into_iter().map(str::to_owned).collect(),
            footprints: footprints.collect::<Result<_, Problem>>()?,
            edits: flat_edits.into_iter().map(|(edit, _)| edit.clone()).collect(),
        })
    }

    /// Returns the cells that may have changed. A failure changes nothing.
    fn follow(
        &mut self,
        checker: &mut Checker,
        id: LayerId,
        (def, materials): (&FloorDef, &[&str]),
        place: &Place,
    ) -> Result<Vec<CellRect>, Problem> {
        let mut edits = Vec::with_capacity(self.edits.len() + 1);
        each_floor_edit(&def.edits, &mut |edit| edits.push(edit));
        let keys = (|at: usize| self.edits[at].name(), |at: usize| edits[at].name());
        let same = |from: usize, to: usize| {
            added_points(&self.edits[from], edits[to])
                .filter(|&added| added == 0 || !self.footprints[from].spreads)
        };
        let kept = align([self.edits.len(), edits.len()], keys, same);
        // Places are costly to spell out, and wanted only for an error.
        let nowhere = Place::root("");
        let locate =
            |at: usize, problem: Problem| flat_floor_edits(&def.edits, place)[at].1.adopt(problem);

        let gone = dropped(self.edits.len(), &kept).into_iter();
        let (mut changed, mut footprints): (Vec<_>, Vec<_>) =
            (gone.map(|at| self.footprints[at].cells).collect(), Vec::new());
        for (at, (edit, kept)) in edits.iter().zip(&kept).enumerate() {
            let mut measure = |last| {
                footprint(checker, edit, last, &nowhere).map_err(|problem| locate(at, problem))
            };
            footprints.push(if let Some((from, 0)) = *kept {
                self.footprints[from]
            } else {
                measure(0)?
            });
            if kept.is_none_or(|(_, added)| added > 0) {
                changed.push(measure(kept.map_or(0, |(_, added)| added + 1))?.cells);
            }
        }
        if changed.is_empty() {
            return Ok(changed);
        } else if changed.len() > MANY {
            changed = changed.into_iter().reduce(|a, b| a.union(b)).into_iter().collect();
        }

        let mut painted = Vec::new();
        for cells in &mut changed {
            *cells = footprints.iter().fold(*cells, widened);
            let (mut window, mut needed, mut layer) = (*cells, Vec::new(), Layer::new(""));
            for (at, footprint) in footprints.iter().enumerate().rev() {
                needed.extend(footprint.cells.intersection(window).map(|_| at));
                window = widened(window, footprint);
            }
            let mut painter = Painter::new(&mut layer, materials, Some(window));
            for at in needed.into_iter().rev() {
                painter
                    .apply(checker, edits[at], &nowhere)
                    .map_err(|problem| locate(at, problem))?;
            }
            painted.push(layer);
        }
        checker.dress(id, def, place)?;

        let layer = &mut checker.scene.layers[id];
        let filled = |layer: &Layer| layer.cells().bounds().unwrap_or([0, 0].into());
        let mut copied = Vec::new();
        for (cells, from) in changed.into_iter().zip(painted) {
            let is_huge = cells.area() > 1 << 16;
            let extent = if is_huge {
                filled(layer).union(filled(&from)).intersection(cells)
            } else {
                Some(cells)
            };
            let differs = copy_cells(&from, layer, cells);
            copied.extend(extent.filter(|_| differs));
        }
        let mut old: Vec<_> = std::mem::take(&mut self.edits).into_iter().map(Some).collect();
        let edit = |(edit, kept): (&FloorEdit, Option<(usize, usize)>)| {
            kept.filter(|kept| kept.1 == 0)
                .and_then(|(from, _)| old[from].take())
                .unwrap_or_else(|| edit.clone())
        };
        self.edits = edits.into_iter().zip(kept).map(edit).collect();
        self.footprints = footprints;
        self.materials = materials.iter().map(|&name| name.to_owned()).collect();
        Ok(copied)
    }
}

fn extent_of(layer: &Layer) -> Option<Extent> {
    layer.cells().bounds().map(|cells| extent_of_cells(layer, cells.grown(layer.reach())))
}

/// The cells, and all that they bear on or depend on through an edit.
fn widened(cells: CellRect, edit: &Footprint) -> CellRect {
    if edit.spreads && edit.cells.intersection(cells).is_some() {
        cells.union(edit.cells)
    } else {
        cells
    }
}

/// The cells and the corners of edges that an edit can change. Of a path, only the `last` points
/// count, unless that is 0.
fn footprint(
    checker: &mut Checker,
    edit: &FloorEdit,
    last: usize,
    place: &Place,
) -> Result<Footprint, Problem> {
    let along = |path: &[Cell], radius: Option<u32>| {
        let points = path.iter().rev().take(if last == 0 { path.len() } else { last });
        let around = points.map(|&cell| CellRect::from(cell)).reduce(|a, b| a.union(b));
        around.unwrap_or([0, 0].into()).grown(radius.unwrap_or(1))
    };
    let (cells, spreads) = match edit {
        FloorEdit::Rect(def) | FloorEdit::Line(def) => (CellRect::new(def.from, def.to), false),
        FloorEdit::Wall(def) => (CellRect::new(def.from, def.to), false),
        FloorEdit::Opening(def) => (CellRect::new(def.from, def.to), false),
        FloorEdit::WallHeight(def) => (CellRect::new(def.from, def.to), false),
        FloorEdit::Brush(def) if def.clean_up => {
            (along(&def.path, def.radius).grown(CLEAN_UP_REACH), true)
        }
        FloorEdit::Brush(def) => (along(&def.path, def.radius), false),
        FloorEdit::Blend(def) => (along(&def.path, def.radius), false),
        FloorEdit::Bucket(def) => (
            def.within.map_or(CellRect::WORLD, |[a, b]| CellRect::new(a, b).union(def.at.into())),
            true,
        ),
        FloorEdit::Plan(def) => {
            let [first, last] = checker.drawing(def, place)?.corners;
            (CellRect::new(first, last), false)
        }
        FloorEdit::Snapshot(_) | FloorEdit::Group(_) => (CellRect::WORLD, false),
    };
    Ok(Footprint { cells, spreads })
}

fn settings(def: &FloorDef) -> FloorDef {
    FloorDef {
        id: def.id.clone(),
        material: def.material.clone(),
        wall_material: def.wall_material.clone(),
        ceiling_material: def.ceiling_material.clone(),
        heightmap: def.heightmap.clone(),
        edits: Vec::new(),
        ..*def
    }
}
