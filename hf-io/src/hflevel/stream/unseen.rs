//! Edits to regions that were not loaded, which are laid over each region as it comes in.

use std::collections::{BTreeMap, BTreeSet};

use hf_grid::{Cell, CellPaint, CellRect, CellSet, HeightSource, Layer, LayerId, WriteLog};

use super::contents::{Regions, sculpted};
use crate::hflevel::HfLevel;

/// The layers' logs, while they are detached so that loading and unloading leave no trace in them.
#[derive(Debug, Default)]
pub(super) struct Logs(BTreeMap<LayerId, WriteLog>);

fn sets(log: &mut WriteLog) -> [&mut CellSet; 4] {
    [&mut log.erased, &mut log.paint, &mut log.wall_heights, &mut log.heights]
}

impl Logs {
    pub fn detach(level: &mut HfLevel) -> Self {
        let layers = level.layers.iter_mut();
        Self(layers.filter_map(|(id, layer)| Some((id, layer.replace_write_log(None)?))).collect())
    }

    pub fn attach(mut self, level: &mut HfLevel) {
        for (id, layer) in level.layers.iter_mut() {
            layer.replace_write_log(Some(self.0.remove(&id).unwrap_or_default()));
        }
    }

    /// The regions that were written to.
    pub fn regions(&mut self, regions: Regions, level: &HfLevel) -> BTreeSet<Cell> {
        let mut found = BTreeSet::new();
        for (&id, log) in &mut self.0 {
            let side = regions.side(&level.layers[id]);
            for set in sets(log) {
                let parts = set.strips().flat_map(|(origin, _)| strip_at(origin).split(side));
                found.extend(
                    parts
                        .filter(|&(_, part)| within(set, part).next().is_some())
                        .map(|part| part.0),
                );
            }
        }
        found
    }

    /// For a region whose layers now hold all that was written there.
    pub fn forget(&mut self, regions: Regions, level: &HfLevel, region: Cell) {
        for (&id, log) in &mut self.0 {
            let cells = regions.cells(&level.layers[id], region);
            for set in sets(log) {
                for cell in within(set, cells).collect::<Vec<_>>() {
                    set.set(cell, false);
                }
            }
        }
    }

    /// All that was done to a region that is not loaded, which is all that the layers hold of it.
    pub fn edits(&self, regions: Regions, level: &HfLevel, region: Cell) -> Edits {
        let of_layer = |(id, layer): (LayerId, &Layer)| {
            let base = level.kept.layers.get(layer.name()).and_then(|kept| kept.base.as_ref());
            let (blank, cells) = (WriteLog::default(), regions.cells(layer, region));
            let log = self.0.get(&id).unwrap_or(&blank);
            let filled: Vec<_> = within(layer.cells(), cells).collect();
            let set_or = |logged: &CellSet, is_set: &dyn Fn(&Cell) -> bool| {
                within(logged, cells)
                    .chain(filled.iter().copied().filter(is_set))
                    .collect::<Vec<_>>()
            };
            let paint = set_or(&log.paint, &|&cell| layer.paint(cell) != CellPaint::default());
            let walls = set_or(&log.wall_heights, &|&cell| layer.wall_height(cell).is_some());
            let heights = layer.heightmap().zip(base).map_or(Vec::new(), |(map, base)| {
                let stored = sculpted(layer, cells).into_iter().flat_map(|part| part.cells());
                let differing = stored.filter(|&corner| map.height(corner) != base.height(corner));
                differing
                    .chain(within(&log.heights, cells))
                    .map(|at| (at, map.height(at)))
                    .collect()
            });
            LayerEdits {
                layer: id,
                erased: within(&log.erased, cells).collect(),
                paint: paint.into_iter().map(|cell| (cell, layer.paint(cell))).collect(),
                wall_heights: walls
                    .into_iter()
                    .map(|cell| (cell, layer.wall_height(cell)))
                    .collect(),
                filled,
                heights,
            }
        };
        Edits(level.layers.iter().map(of_layer).collect())
    }
}

fn strip_at(origin: Cell) -> CellRect {
    CellRect::new(origin, origin.map(|c| c + 63))
}

/// The cells of a set that lie in a rectangle.
fn within(set: &CellSet, cells: CellRect) -> impl Iterator<Item = Cell> {
    let is_used = move |part: &CellRect| {
        let mut rows = [0; 64];
        set.read_strip(part.min(), &mut rows);
        rows != [0; 64]
    };
    let parts = cells.split(64).map(|(_, part)| part).filter(is_used);
    parts.flat_map(|part| part.cells()).filter(|&cell| set.contains(cell))
}

pub(super) struct Edits(Vec<LayerEdits>);

struct LayerEdits {
    layer: LayerId,
    erased: Vec<Cell>,
    filled: Vec<Cell>,
    paint: Vec<(Cell, CellPaint)>,
    wall_heights: Vec<(Cell, Option<f32>)>,
    heights: Vec<(Cell, f32)>,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|own| {
            let lists =
                [own.erased.len(), own.filled.len(), own.paint.len(), own.wall_heights.len()];
            lists == [0; 4] && own.heights.is_empty()
        })
    }

    /// Does them again, over whatever is there now.
    pub fn apply(self, level: &mut HfLevel) {
        for LayerEdits { layer, erased, filled, paint, wall_heights, heights } in self.0 {
            let layer = &mut level.layers[layer];
            erased.into_iter().for_each(|cell| _ = layer.fill(cell, false));
            filled.into_iter().for_each(|cell| _ = layer.fill(cell, true));
            paint.into_iter().for_each(|(cell, paint)| _ = layer.set_paint(cell, paint));
            // The values came from this layer, so it takes them.
            wall_heights
                .into_iter()
                .for_each(|(cell, height)| _ = layer.set_wall_height(cell, height));
            layer.edit_heightmap(|map| {
                heights.into_iter().for_each(|(at, height)| _ = map.set(at, height))
            });
        }
    }
}
