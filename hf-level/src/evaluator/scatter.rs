//! Keeps the instances up to date, a square of chunks at a time.

use std::collections::BTreeSet;
use std::sync::Arc;

use hf_brush::{Instance, Instances};
use hf_grid::{Cell, CellRect, Limit};
use rustc_hash::FxHashMap;

use super::{Log, Program};
use crate::check::{CheckedScatter, Footing, Obstacles, chunks_in};
use crate::document::ScatterDef;
use crate::document::{Item, added_points};
use crate::extent::{CHUNK, Extent, chunk_at, chunks_under, extent_of_chunks};
use crate::extent::{grown, grown_turned, in_plan, rounded_out};
use crate::ground::{Outline, Watcher};
use crate::{Problem, Scattered, Scene};

type InstanceLog = Log<(String, Cell)>;

/// A scatter, and what is left to do of it.
struct ScatterState {
    checked: Arc<CheckedScatter>,
    /// Chunks along one side of a square, so that a sparse scatter has few to go through.
    side: u32,
    /// The chunks that are wanted, and in which it can have instances.
    reach: Option<CellRect>,
    stale: BTreeSet<Cell>,
    /// Whether all that it reaches is known to be within the limits of one placing.
    is_in_limits: bool,
    count: usize,
    /// Those that its `erase` list has taken out.
    erased: Vec<Instance>,
}

impl ScatterState {
    fn new(
        checked: &Arc<CheckedScatter>,
        wanted: Option<Extent>,
        is_live: bool,
        scene: &Scene,
    ) -> Self {
        let density = f64::from(checked.def.density.unwrap_or(0.01));
        let pitch = if let Footing::Layer(id) = checked.footing {
            scene.layers[id].grid().pitch()
        } else {
            1.0
        };
        let reach = wanted.map(chunks_under);
        let widest = reach.map_or(1, |reach| reach.size()[0].max(reach.size()[1])) as u32;
        let for_a_few = ((16.0 * pitch * pitch / density).sqrt() / CHUNK) as u32;
        let side = if is_live { for_a_few.max(widest / 512).max(1) } else { widest };
        let (checked, stale) = (Arc::clone(checked), BTreeSet::new());
        Self { checked, side, reach, stale, is_in_limits: !is_live, count: 0, erased: Vec::new() }
    }

    fn touch(&mut self, chunks: CellRect) {
        let inside = self.reach.and_then(|reach| reach.intersection(chunks));
        self.stale.extend(inside.iter().flat_map(|chunks| chunks.chunks(self.side).cells()));
    }

    /// Marks what it reaches now, and did not before.
    fn touch_beyond(&mut self, old: Option<CellRect>) {
        let is_new = |part: CellRect| old.is_none_or(|old| old.union(part) != old);
        let squares = self.reach.iter().flat_map(|reach| reach.split(self.side));
        self.stale.extend(squares.filter(|&(_, part)| is_new(part)).map(|(square, _)| square));
    }

    /// Takes over from the same scatter as it was, and goes again through what the difference reaches.
    fn succeed(&mut self, old: Self, instances: &Instances) {
        old.stale.iter().for_each(|&square| self.touch(CellRect::of_chunk(square, old.side)));
        let is_same = (self.reach, &self.checked.def) == (old.reach, &old.checked.def);
        self.is_in_limits |= old.is_in_limits && is_same && self.checked.def.layer.is_none();
        (self.count, self.erased) = (old.count, old.erased);
        self.erased.retain(|one| self.reach.is_some_and(|reach| reach.contains(chunk_of(one))));
        let changed = difference(&old.checked, &self.checked, instances);
        changed.unwrap_or(vec![CellRect::WORLD]).into_iter().for_each(|chunks| self.touch(chunks));
    }
}

/// The chunks in which two states of a scatter can differ, unless that may be anywhere.
fn difference(
    old: &CheckedScatter,
    new: &CheckedScatter,
    instances: &Instances,
) -> Option<Vec<CellRect>> {
    let is_alike = (new.filter, new.tool) == (old.filter, old.tool)
        && new.erased.is_superset(&old.erased)
        && matches!(old.footing, Footing::Hidden) == matches!(new.footing, Footing::Hidden);
    let same_erasures = ScatterDef { erase: new.def.erase.clone(), ..old.def.clone() };
    let added = added_points(&same_erasures, &new.def).filter(|_| is_alike)?;
    let mut chunks = Vec::new();
    for id in new.erased.difference(&old.erased) {
        chunks.push(chunk_of(instances.iter().find(|one| one.id() == *id)?).into());
    }
    for [these, those] in [[new, old], [old, new]] {
        for clearing in &these.clearings {
            if those.clearings.iter().all(|other| other.def != clearing.def) {
                chunks.push(chunks_under(clearing.extent?));
            }
        }
    }
    if let Footing::Terrain(Outline::Stroke(brush, _), _) = &new.footing {
        let tail = new.def.path.iter().flatten().rev().take(added + 1).filter(|_| added > 0);
        let around =
            tail.map(|point| grown_turned([point.at.map(f64::from); 2], brush.radius().into()));
        chunks.extend(around.map(chunks_under).reduce(|a, b| a.union(b)));
    }
    Some(chunks)
}

fn chunk_of(instance: &Instance) -> Cell {
    chunk_at(in_plan(instance.position()))
}

#[derive(Default)]
pub(super) struct Scatters {
    /// In the order of the scene's.
    states: Vec<ScatterState>,
    is_live: bool,
    is_void: bool,
    /// Whether the instances have to be counted against their limit.
    is_uncounted: bool,
}

impl Scatters {
    /// `wanted` has an extent for each of the program's scatters.
    pub fn follow(
        &mut self,
        program: &Program,
        wanted: &[Option<Extent>],
        is_live: bool,
        scene: &mut Scene,
        log: &mut InstanceLog,
    ) {
        let old =
            std::mem::take(&mut self.states).into_iter().zip(std::mem::take(&mut scene.scatter));
        let mut old: FxHashMap<_, _> = old.map(|pair| (pair.1.id.clone(), pair)).collect();
        let mut emptied = Vec::new();
        for (checked, &wanted) in program.scatters.iter().zip(wanted) {
            let (id, model) = (checked.def.name().to_owned(), Arc::clone(&checked.model));
            let mut state = ScatterState::new(checked, wanted, is_live, scene);
            let mut instances = Instances::default();
            if let Some((was, scattered)) = old.remove(&id) {
                instances = scattered.instances;
                let chunks = || instances.chunks().map(|(chunk, _)| chunk);
                if !Arc::ptr_eq(&scattered.model, &model) && scattered.model != model {
                    chunks().for_each(|chunk| log.note((id.clone(), chunk), true, true));
                }
                if was.reach != state.reach {
                    let is_out = |&chunk: &Cell| state.reach.is_none_or(|now| !now.contains(chunk));
                    emptied.extend(chunks().filter(is_out).map(|chunk| (self.states.len(), chunk)));
                    state.touch_beyond(was.reach);
                }
                state.succeed(was, &instances);
            } else {
                state.touch(CellRect::WORLD);
            }
            if self.is_void {
                state.touch(CellRect::WORLD);
            }
            self.states.push(state);
            scene.scatter.push(Scattered { id, model, instances });
        }
        (self.is_live, self.is_void, self.is_uncounted) = (is_live, false, true);
        for (at, chunk) in emptied {
            self.states[at].count -= scene.scatter[at].instances.chunk(chunk).len();
            self.replace(&mut scene.scatter[at], chunk, &[], log);
        }
        for (_, mut gone) in old.into_values() {
            for chunk in chunks_in(&gone.instances, CellRect::WORLD) {
                self.replace(&mut gone, chunk, &[], log);
            }
        }
    }

    /// Marks the instances that stand on some ground.
    pub fn touch_ground(&mut self, extent: Extent) {
        let on_ground =
            |one: &&mut ScatterState| matches!(one.checked.footing, Footing::Terrain(..));
        let chunks = chunks_under(rounded_out(extent));
        self.states.iter_mut().filter(on_ground).for_each(|state| state.touch(chunks));
    }

    /// Marks all the instances of one of the level's scatters.
    pub fn touch_all_of(&mut self, id: &str) {
        let own = self.states.iter_mut().filter(|state| state.checked.item == id);
        own.for_each(|state| state.touch(CellRect::WORLD));
    }

    /// Marks those on or near a floor, a connector or a building.
    pub fn touch_obstacle(&mut self, extent: Extent) {
        for state in self.states.iter_mut().filter(|_| self.is_live) {
            state.touch(chunks_under(grown_turned(extent, state.checked.berth())));
        }
    }

    /// Makes the next [`Self::follow`] do everything again.
    pub fn forget(&mut self) {
        self.is_void = true;
    }

    /// The instances that each scatter's `erase` list has taken out.
    pub fn erased(&self) -> impl Iterator<Item = &[Instance]> {
        self.states.iter().map(|state| &state.erased[..])
    }

    pub fn is_done(&self) -> bool {
        !self.is_uncounted && self.next().is_none()
    }

    pub fn share_of_one(&self) -> f32 {
        1.0 / self.states.len().max(1) as f32
    }

    pub fn share_done(&self) -> f32 {
        self.next().unwrap_or(self.states.len()) as f32 * self.share_of_one()
    }

    /// The first scatter that has any squares left, since later ones may avoid it.
    fn next(&self) -> Option<usize> {
        self.states.iter().position(|state| !state.stale.is_empty())
    }

    /// Does one square, or all of a scatter if the evaluation is not live.
    pub fn advance(
        &mut self,
        scene: &mut Scene,
        obstacles: &Obstacles,
        log: &mut InstanceLog,
        progress: Watcher,
    ) -> Result<(), Problem> {
        let Some(at) = self.next() else {
            self.check_count(self.states.len(), scene)?;
            self.is_uncounted = false;
            return Ok(());
        };
        let state = &mut self.states[at];
        if let Some(reach) = state.reach.filter(|_| !state.is_in_limits) {
            state.checked.check_size(scene, reach)?;
            state.is_in_limits = true;
        }
        let squares: Vec<_> =
            state.stale.iter().take(if self.is_live { 1 } else { 4 }).copied().collect();
        let chunks = squares.iter().map(|&square| CellRect::of_chunk(square, state.side));
        let chunks = chunks.reduce(|a, b| a.union(b)).zip(state.reach);
        let chunks =
            chunks.and_then(|(all, reach)| all.intersection(reach)).expect("it reaches them");
        let (new, mut erased) = state.checked.place_in((scene, obstacles), chunks, progress)?;
        state.erased.retain(|one| !chunks.contains(chunk_of(one)));
        state.erased.append(&mut erased);
        squares.iter().for_each(|square| _ = state.stale.remove(square));
        let scatter = &mut scene.scatter[at];
        let held = chunks_in(&scatter.instances, chunks);
        state.count += new.len();
        state.count -=
            held.iter().map(|&chunk| scatter.instances.chunk(chunk).len()).sum::<usize>();
        if self.is_live {
            for chunk in held.into_iter().chain(new.chunks().map(|(chunk, _)| chunk)) {
                self.replace(scatter, chunk, new.chunk(chunk), log);
            }
        } else {
            scatter.instances = new;
        }
        self.is_uncounted = true;
        self.check_count(at + 1, scene)
    }

    /// Checks the instances of the first scatters against their limit. Those of a square that is still
    /// to be done may be about to go, and are not counted.
    fn check_count(&self, scatters: usize, scene: &Scene) -> Result<(), Problem> {
        let mut count = 0;
        for (state, scatter) in self.states[..scatters].iter().zip(&scene.scatter) {
            count += state.count;
            if scene.limits.is_passed(Limit::Instances, count) {
                let square = |chunk| CellRect::from(chunk).chunks(state.side).min();
                let chunks = scatter.instances.chunks();
                let stale = chunks.filter(|&(chunk, _)| state.stale.contains(&square(chunk)));
                count -= stale.map(|(_, instances)| instances.len()).sum::<usize>();
                let (limit, subject) =
                    ((scene.limits, Limit::Instances), format!("{count} instances are"));
                state.checked.place.check_limit(limit, count, subject)?;
            }
        }
        Ok(())
    }

    fn replace(
        &mut self,
        scatter: &mut Scattered,
        chunk: Cell,
        new: &[Instance],
        log: &mut InstanceLog,
    ) {
        let old = scatter.instances.chunk(chunk);
        if old == new {
            return;
        }
        log.note((scatter.id.clone(), chunk), !old.is_empty(), !new.is_empty());
        scatter.instances.clear_chunk(chunk);
        scatter.instances.extend(new.iter().copied());
        for state in &mut self.states {
            let avoided =
                state.checked.def.avoid.iter().filter(|avoid| avoid.scatter == scatter.id);
            if let Some(distance) = avoided.map(|avoid| avoid.distance).reduce(f32::max) {
                state.touch(chunks_under(grown(extent_of_chunks(chunk.into()), distance.into())));
            }
        }
    }
}
