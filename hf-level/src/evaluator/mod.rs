//! The one evaluator, of which a build, a live scene and a world's regions are fronts.
//!
//! A [`Program`] is a level that has been checked. An [`Evaluation`] works out what a [`View`] asks of
//! it, a piece at a time and stage by stage: the ground, buildings, objects and scatter. Each stage
//! keeps a list of what is stale, and passes on what it changes to the stages that read it.

mod align;
mod buildings;
mod changes;
mod floors;
mod ground;
mod program;
mod report;
mod scatter;
mod scope;

pub use changes::Delta;
pub(crate) use changes::{Changes, Log};
pub(crate) use ground::{Dependencies, Follower, Graph, Ground, OpId, Peak};
pub(crate) use program::Program;
pub use report::Report;
pub(crate) use scope::{Scope, View, samples_under};

use std::collections::BTreeMap;

use hf_grid::{HeightSource, Limit};

use crate::check::Obstacles;
use crate::extent::{EVERYWHERE, Extent, holds, in_plan};
use crate::ground::{Channel, Watcher};
use crate::problem::Place;
use crate::{Problem, Scene};
use buildings::Buildings;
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
    objects_are_stale: bool,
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
            objects_are_stale: false,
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
            let old_sea = terrain.sea.clone();
            terrain.samples = samples;
            program
                .terrain_place
                .check(terrain.sea_level().map(|sea| terrain.flood(sea)).transpose())?;
            self.changes.water |= terrain.sea != old_sea;
            self.ground.want(&program.graph, terrain, scope.ground);
        }
        (self.owned, self.objects_are_stale, self.is_outdated) = (scope.owned, true, false);
        self.buildings.follow(program, &scope.buildings);
        let log = &mut self.changes.instances;
        self.scatters.follow(program, &scope.scatter, self.is_live, &mut self.scene, log);
        self.pass_on_floors();
        Ok(())
    }

    fn pass_on_floors(&mut self) {
        let old = std::mem::replace(&mut self.obstacles, Obstacles::of(&self.scene)).connectors;
        let new = &self.obstacles.connectors;
        let both = old.iter().chain(new).filter(|_| self.is_live && old != *new);
        let moved = both.filter(|room| !old.contains(room) || !new.contains(room));
        for extent in moved.map(|room| room.0).chain(self.changed_floors.drain(..)) {
            self.scatters.touch_obstacle(extent);
        }
    }

    fn pass_on_ground(&mut self) {
        let (tiles, shapes) = (self.ground.changes.drain(..), self.ground.changed_shapes.drain(..));
        // Otherwise the later stages have not begun.
        let Some(terrain) = self.scene.terrain.as_ref().filter(|_| self.is_live) else { return };
        for (channel, samples) in tiles {
            // A sample tilts its neighbours' slopes, and each of those is a corner of four quads.
            let extent = terrain.extent_of(samples.grown(2));
            if channel != Channel::Weights {
                self.objects_are_stale = true;
                self.buildings.touch(extent);
            }
            self.scatters.touch_ground(extent);
            self.changes.ground.push((channel, samples));
        }
        for shape in shapes.filter(|shape| shape.keeps_scatter_off()) {
            self.scatters.touch_ground(shape.berth(terrain.heights.grid()));
            self.changes.water |= shape.water.is_some();
        }
    }

    fn stand_objects(&mut self, program: &Program) {
        let own =
            program.objects.iter().filter(|object| holds(self.owned, in_plan(object.position)));
        let mut objects: Vec<_> = own.cloned().collect();
        for object in objects.iter_mut().filter(|object| object.follows_terrain) {
            let [x, _, z] = object.position;
            object.position[1] = self.scene.terrain_height([x, z]).unwrap_or(0.0);
        }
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
