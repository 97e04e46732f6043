//! What each step did to each tile, from which come earthworks, flow maps and warnings.

use hf_brush::Runoff;
use hf_grid::{Cell, CellRect};

use super::Ground;
use super::graph::{Graph, StepId};
use crate::Terrain;
use crate::ground::{Effect, Step, TILE, Tool};
use crate::observations::{Fact, Observations, volume_of, volume_unit};

#[derive(Default)]
pub(super) struct TileEffect {
    pub is_change: bool,
    /// What it cut and filled, in whole units, so that sums are the same in any order.
    volume: [u64; 2],
    /// Only the last hydraulic erosion keeps its own.
    pub runoff: Option<Box<Runoff>>,
}

impl TileEffect {
    /// Takes the metres that were cut and filled, summed over samples.
    pub fn of_heights(moved: [f64; 2], terrain: &Terrain) -> Self {
        let per_metre = terrain.quad_area() / volume_unit(terrain.quad_area());
        let volume = moved.map(|metres| (metres * per_metre).round() as u64);
        Self { is_change: moved != [0.0; 2], volume, runoff: None }
    }
}

pub(super) fn last_hydraulic(graph: &Graph) -> Option<(StepId, &Step)> {
    graph.iter().rev().find_map(|(op, entry)| {
        let step = entry.op.steps.first().filter(|step| step.writes.tile_count() > 0)?;
        let is_hydraulic = matches!(step.effect, Effect::Tool(Tool::Hydraulic(_), ..));
        is_hydraulic.then_some((StepId { op, index: 1 }, step))
    })
}

impl Graph {
    /// Whether the flow maps cover any of some samples.
    pub fn has_runoff(&self, samples: CellRect) -> bool {
        last_hydraulic(self).is_some_and(|(_, step)| step.writes.touches(samples))
    }
}

/// The maps of some samples, from those of any that overlap them.
pub(super) fn copy_runoff<'a>(
    from: impl IntoIterator<Item = &'a Runoff>,
    samples: CellRect,
) -> Runoff {
    let mut to = Runoff::dry(samples).expect("no view has more samples than an erosion may");
    for from in from {
        let Some(both) = from.samples.intersection(samples) else { continue };
        let (width, left) = (both.size()[0], both.min()[0]);
        for start in (both.min()[1]..=both.max()[1]).map(|z| [left, z]) {
            let (read, write) = (from.samples.index(start), samples.index(start));
            to.flow[write..][..width].copy_from_slice(&from.flow[read..][..width]);
            to.deposit[write..][..width].copy_from_slice(&from.deposit[read..][..width]);
        }
    }
    to
}

impl Ground {
    /// Makes the next plan run each step again whose effect on the terrain's samples is not known,
    /// as when a tile came from the cache.
    pub fn want_effects(&mut self, graph: &Graph, terrain: &Terrain) {
        let last = last_hydraulic(graph).map(|last| last.0);
        for id in graph.order.iter().flat_map(|&op| graph.steps_of(op)) {
            let parts =
                graph.step(id).into_iter().flat_map(|step| step.writes.within(terrain.samples));
            let is_known = |tile: &Cell| {
                let effect = self.effects.get(&(id, *tile));
                effect.is_some_and(|effect| effect.runoff.is_some() || Some(id) != last)
            };
            let unknown = parts.map(|part| part.0).filter(|tile| !is_known(tile));
            self.reruns.extend(unknown.map(|tile| (id, tile)));
        }
    }

    /// Notes what the edits did to the terrain's own samples, and gives it its flow maps.
    pub fn observe(&self, graph: &Graph, terrain: &mut Terrain, seen: &mut Observations) {
        let own = terrain.own_samples();
        for (&(id, tile), effect) in &self.effects {
            if effect.is_change && own.contains(CellRect::of_chunk(tile, TILE).min()) {
                let name = graph[id.op].name();
                seen.note(Fact::ChangesGround, &name);
                if graph.step(id).is_some_and(Step::is_earthwork) {
                    seen.add_volume(&name, effect.volume);
                }
            }
        }
        // A lake moves no earth.
        for &op in graph.surveys.iter().filter(|op| self.shape_ops.contains(op)) {
            seen.note(Fact::ChangesGround, &graph[op].id);
        }
        terrain.runoff = last_hydraulic(graph).and_then(|(id, step)| {
            let samples = step.writes.bounds()?.intersection(terrain.samples)?;
            let tiles = samples.chunks(TILE).cells();
            let parts = tiles.filter_map(|tile| self.effects.get(&(id, tile))?.runoff.as_deref());
            let mut runoff = copy_runoff(parts, samples);
            runoff.volume = volume_of(seen.volume(&graph[id.op].name()), terrain.quad_area());
            Some(runoff)
        });
    }
}
