//! The one evaluator, of which a build, a live scene and a world's regions are fronts.
//!
//! A [`Program`] is a level that has been checked. An [`Evaluation`] works out what a [`View`] asks of
//! it, a piece at a time and stage by stage: the ground, buildings, cuts, objects and scatter. Each stage
//! keeps a list of what is stale, and passes on what it changes to the stages that read it.

mod align;
mod buildings;
mod changes;
mod cuts;
mod floors;
mod ground;
mod program;
mod report;
mod scatter;
mod scope;
mod structures;

pub use changes::Delta;
pub(crate) use changes::{Changes, Log};
pub(crate) use ground::{Dependencies, Entry, Follower, Graph, Ground, OpId, Peak};
pub(crate) use program::Program;
pub use report::Report;
pub(crate) use scope::{Scope, View, samples_under};

use std::collections::BTreeMap;

use hf_grid::{HeightSource, Limit};

use crate::check::Obstacles;
use crate::cutting::Tiling;
use crate::extent::{EVERYWHERE, Extent, holds};
use crate::ground::{Channel, Watcher};
use crate::problem::Place;
use crate::{Problem, Scene};
use buildings::Buildings;
use cuts::Cuts;
use scatter::Scatters;

/// The share of a build's progress that is the ground's.
const GROUND_SHARE: f32 = 0.9;

pub(crate) struct Evaluation {
    pub scene: Scene,
    /// Whether it goes on after changes. It then works in small pieces, and keeps what it can.
    is_live: bool,
    view: View,
    /// What stands in this is the scene's own, and not only there for the sake of what does.
    owned: Extent,
    /// Whether the view, or any of the program but for the terrain's edits, has changed.
    is_outdated: bool,
    pub ground: Ground,
    /// Where floors have changed since the scatter last heard.
    changed_floors: Vec<Extent>,
    obstacles: Obstacles,
    buildings: Buildings,
    cuts: Cuts,
    objects_are_stale: bool,
    /// Those that found no ground to stand on.
    groundless: Vec<String>,
    scatters: Scatters,
    /// What has changed since the caller took it. Only a live evaluation fills it.
    pub changes: Changes,
}

impl Evaluation {
    /// One that runs to its end once. `scene` is what checking the level has left, or else empty.
    pub fn once(scene: Scene, view: View) -> Self {
        Self {
            scene,
            is_live: false,
            view,
            owned: EVERYWHERE,
            is_outdated: true,
            ground: Ground::default(),
            changed_floors: Vec::new(),
            obstacles: Obstacles::default(),
            buildings: Buildings::default(),
            cuts: Cuts::default(),
            objects_are_stale: false,
            groundless: Vec::new(),
            scatters: Scatters::default(),
            changes: Changes::default(),
        }
    }

    /// One that follows changes, with a cache of up to `budget` bytes.
    pub fn live(budget: usize) -> Self {
        let once = Self::once(Scene::default(), View::Everything);
        Self { is_live: true, ground: Ground::live(budget), ..once }
    }

    pub fn view(&self) -> View {
        self.view
    }

    pub fn set_view(&mut self, view: View) {
        (self.view, self.is_outdated) = (view, true);
    }

    /// Whether the terrain is up to date, whatever is left of the later stages.
    pub fn has_ground(&self) -> bool {
        !self.is_outdated && self.ground.is_done()
    }

    pub fn is_done(&self) -> bool {
        self.has_ground()
            && self.buildings.is_done()
            && self.cuts.is_done()
            && !self.objects_are_stale
            && self.scatters.is_done()
    }

    /// Does one piece of work. `progress` hears how much of the piece is done, if that is large.
    pub fn advance(&mut self, program: &Program, progress: Watcher) -> Result<(), Problem> {
        if self.is_outdated {
            self.catch_up(program)?;
        } else if let Some(terrain) = self.scene.terrain.as_mut().filter(|_| !self.ground.is_done())
        {
            self.ground.advance(&program.graph, terrain)?;
        } else if !self.buildings.is_done() {
            self.advance_buildings(program)?;
        } else if !self.cuts.is_done() {
            self.advance_cuts(program);
        } else if std::mem::take(&mut self.objects_are_stale) {
            self.stand_objects(program);
        } else {
            self.scatters.advance(
                &mut self.scene,
                &self.obstacles,
                &mut self.changes.instances,
                progress,
            )?;
        }
        self.pass_on_ground();
        Ok(())
    }

    /// Does all that is left, and notes what the result shows.
    pub fn finish(&mut self, program: &Program, progress: Watcher) -> Result<(), Problem> {
        while !self.is_done() {
            let (before, step) = (self.share_done(program), self.scatters.share_of_one());
            self.advance(program, &mut |part| {
                progress(before + (1.0 - GROUND_SHARE) * step * part * 0.99)
            })?;
            if progress(self.share_done(program)).is_break() {
                let place = self.ground.in_hand.map(|op| &program.graph[op].place);
                return Err(place.unwrap_or(&Place::root("")).cancelled());
            }
        }
        self.observe(program);
        Ok(())
    }

    fn share_done(&self, program: &Program) -> f32 {
        match (self.is_outdated, self.has_ground()) {
            _ if self.is_done() => 1.0,
            (true, _) => 0.0,
            (false, false) => GROUND_SHARE * self.ground.share_done(&program.graph),
            (false, true) => GROUND_SHARE + (1.0 - GROUND_SHARE) * self.scatters.share_done(),
        }
    }

    /// Tells each stage what is wanted of it now.
    fn catch_up(&mut self, program: &Program) -> Result<(), Problem> {
        let scope = Scope::new(program, &self.scene, self.view);
        let limits = self.scene.limits;
        if let Some((terrain, samples)) = self.scene.terrain.as_mut().zip(scope.samples) {
            let count: u64 = scope.ground.rects().map(|rect| rect.area()).sum();
            if let View::Window(_) = self.view {
                let subject = format_args!("the view needs {count} samples,");
                program.terrain_place.check_limit((limits, Limit::Samples), count, subject)?;
            }
            terrain.samples = samples;
            self.ground.want(&program.graph, terrain, scope.ground);
        }
        (self.owned, self.objects_are_stale, self.is_outdated) = (scope.owned, true, false);
        self.buildings.follow(program, &scope.buildings);
        if self
            .scene
            .shown_tiles
            .replace(scope.shown_tiles)
            .is_some_and(|old| old != scope.shown_tiles)
        {
            self.changes.cuts.extend(self.scene.cuts.keys());
        }
        self.follow_cuts(program, scope.tiles);
        let log = &mut self.changes.instances;
        self.scatters.follow(program, &scope.scatter, self.is_live, &mut self.scene, log);
        self.pass_on_floors(program);
        Ok(())
    }

    fn pass_on_floors(&mut self, program: &Program) {
        let old =
            std::mem::replace(&mut self.obstacles, Obstacles::of(&self.scene, &program.objects));
        let (mut floors, new) = (std::mem::take(&mut self.changed_floors), &self.obstacles);
        if !self.is_live {
            return;
        }
        floors.extend(differing(&old.connectors, &new.connectors).map(|room| room.0));
        for &extent in &floors {
            self.cuts.touch(Tiling::of(&self.scene), crate::extent::grown(extent, 0.01));
        }
        self.objects_are_stale |= !floors.is_empty();
        self.changes.floor_areas.extend(&floors);
        for extent in differing(&old.objects, &new.objects).map(|one| one.extent).chain(floors) {
            self.scatters.touch_obstacle(extent);
        }
    }

    fn pass_on_ground(&mut self) {
        self.ground.changed_readings.drain(..).for_each(|id| self.scatters.touch_all_of(&id));
        let (tiles, shapes) = (
            std::mem::take(&mut self.ground.changes),
            std::mem::take(&mut self.ground.changed_shapes),
        );
        let (tiling, mut moved) = (Tiling::of(&self.scene), Vec::new());
        // Otherwise the later stages have not begun.
        let Some(terrain) = self.scene.terrain.as_ref().filter(|_| self.is_live) else { return };
        for (channel, samples) in tiles {
            // A sample tilts its neighbours' slopes, and each of those is a corner of four quads.
            let extent = terrain.extent_of(samples.grown(2));
            if channel != Channel::Weights {
                self.objects_are_stale = true;
                self.buildings.touch(extent);
                moved.push(extent);
            }
            self.scatters.touch_ground(extent);
            self.changes.ground.push((channel, samples));
        }
        for shape in shapes {
            if shape.keeps_scatter_off() {
                self.scatters.touch_ground(shape.berth(terrain.heights.grid()));
                self.changes.water |= shape.water.is_some();
            }
            if shape.is_road() || shape.is_pad() {
                self.cuts.touch_works(tiling, &shape);
            }
            if !shape.spans().is_empty() {
                self.objects_are_stale = true;
                moved.push(shape.berth(tiling.grid));
            }
        }
        moved.into_iter().for_each(|extent| self.touch_cuts(extent));
    }

    fn stand_objects(&mut self, program: &Program) {
        let own = program.objects.iter().filter(|object| holds(self.owned, object.home()));
        let stood: Vec<_> = own.filter_map(|object| object.stand(&self.scene)).collect();
        let groundless = stood.iter().filter(|(_, has_ground)| !has_ground);
        self.groundless = groundless.map(|(object, _)| object.id.clone()).collect();
        let objects = stood.into_iter().map(|(object, _)| object).collect();
        let old = std::mem::replace(&mut self.scene.objects, objects);
        if self.is_live && old != self.scene.objects {
            let mut old: BTreeMap<_, _> = old.iter().map(|object| (&object.id, object)).collect();
            let log = &mut self.changes.objects;
            for object in &self.scene.objects {
                log.compare(|| object.id.clone(), old.remove(&object.id), Some(object));
            }
            old.into_keys().for_each(|id| log.note(id.clone(), true, false));
        }
    }
}

/// All between the stretches that two lists have in common at their starts and their ends.
fn differing<'a, T: PartialEq>(old: &'a [T], new: &'a [T]) -> impl Iterator<Item = &'a T> {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    old[..old.len() - end].iter().chain(&new[..new.len() - end])
}
