//! Passes a change on from each stage of a live scene to those that read it.

use std::collections::BTreeMap;

use hf_grid::HeightSource;
use hf_synth::Cuboid;

use super::LiveScene;
use super::ground::Ground;
use crate::build::Builder;
use crate::build::sowing::{Extent, mapped};
use crate::ground::{Channel, all_lines};
use crate::include::{Parts, read_includes};
use crate::material::Palette;
use crate::{Level, Object, Problem, Resolver, Terrain};

impl LiveScene {
    /// Checks what has changed in the document, and marks what has to be evaluated again.
    pub(super) fn take_in(
        &mut self,
        level: &Level,
        files: &mut dyn Resolver,
    ) -> Result<(), Problem> {
        if self.todo.settings {
            self.take_in_settings(level, files)?;
            self.todo.settings = false;
        }
        if let Some(untouched) = self.todo.terrain
            && let Some(terrain) = self.scene.terrain.take()
        {
            let parts = Parts { own: level, included: &self.included };
            let mut builder = Builder::new(files, &mut self.assets, &mut self.scene);
            let followed = self.ground.follow(&mut builder, &terrain, parts, untouched);
            self.scene.terrain = Some(terrain);
            followed?;
        }
        self.todo.terrain = None;
        if self.todo.rest {
            self.take_in_rest(level, files)?;
            self.take_in_buildings(level, files)?;
            self.todo.rest = false;
        }
        Ok(())
    }

    fn take_in_settings(&mut self, level: &Level, files: &mut dyn Resolver) -> Result<(), Problem> {
        self.included = read_includes(level, files)?;
        let parts = Parts { own: level, included: &self.included };
        let palette = Palette::new(parts, files)?;
        if palette != self.scene.palette {
            (self.scene.palette, self.meshes.water_is_stale) = (palette, true);
            self.floors.forget();
            self.meshes.touch_terrain(self.scene.terrain.as_ref());
        }
        let blank = Builder::new(files, &mut self.assets, &mut self.scene).blank_terrain(parts)?;
        match (&mut self.scene.terrain, blank) {
            (Some(old), Some(new)) if !self.ground_is_void && can_carry_on(old, &new) => {
                if old.materials != new.materials {
                    self.meshes.touch_terrain(Some(old));
                }
                if old.sea != new.sea {
                    self.meshes.water_is_stale = true;
                    self.scatters.forget();
                }
                (old.materials, old.sea, old.range) = (new.materials, new.sea, new.range);
            }
            (old, new) => {
                let samples_run = self.ground.samples_run;
                self.ground = Ground::new(self.ground.cache_size()[1]);
                (self.ground.samples_run, self.ground_is_void) = (samples_run, false);
                for terrain in [old.as_ref(), new.as_ref()] {
                    self.meshes.touch_terrain(terrain);
                }
                let all = new.iter().map(|terrain| terrain.heights.bounds());
                (self.news.heights, self.news.weights) = (all.clone().collect(), all.collect());
                (*old, self.meshes.water_is_stale, self.objects_are_stale) = (new, true, true);
                self.buildings.forget();
                self.scatters.forget();
            }
        }
        Ok(())
    }

    fn take_in_rest(&mut self, level: &Level, files: &mut dyn Resolver) -> Result<(), Problem> {
        let parts = Parts { own: level, included: &self.included };
        let mut builder = Builder::new(files, &mut self.assets, &mut self.scene);
        self.floors.follow(&mut builder, parts)?;
        builder.connectors(parts)?;
        let sowings = builder.sowings(parts)?;
        let old = builder.scene.objects.clone();
        builder.objects(parts)?;
        self.note_objects(&old);

        self.meshes.restyled.append(&mut self.floors.restyled);
        self.meshes.floors_are_stale = true;
        self.scatters.follow(sowings, &mut self.scene, &mut self.news.instances);
        let ways =
            self.scene.connectors.iter().filter_map(|way| way.cuboid(&self.scene.layers).ok());
        let old = std::mem::replace(&mut self.ways, ways.collect());
        let both = old.iter().chain(&self.ways).filter(|_| old != self.ways);
        let moved = both.filter(|way| !old.contains(way) || !self.ways.contains(way));
        for extent in moved.map(extent_of).chain(self.floors.changes.drain(..)) {
            self.scatters.touch(extent, false);
        }
        Ok(())
    }

    fn note_objects(&mut self, old: &[Object]) {
        let mut old: BTreeMap<_, _> = old.iter().map(|object| (&object.id, object)).collect();
        for object in &self.scene.objects {
            self.news.objects.compare(|| object.id.clone(), old.remove(&object.id), Some(object));
        }
        old.into_keys().for_each(|id| self.news.objects.note(id.clone(), true, false));
    }

    pub(super) fn is_done(&self) -> bool {
        self.ground.is_done()
            && !self.ground.has_news()
            && self.buildings.is_done()
            && !self.objects_are_stale
            && self.meshes.is_done()
            && self.scatters.is_done()
    }

    /// Does one piece of work, and returns whether any is left.
    pub(super) fn advance(&mut self, level: &Level) -> Result<bool, Problem> {
        if let Some(terrain) = self.scene.terrain.as_mut().filter(|_| !self.ground.is_done()) {
            let parts = Parts { own: level, included: &self.included };
            let locate = |(at, error): (usize, _)| all_lines(parts, 0)[at].place.problem(error);
            self.ground.advance(terrain).map_err(locate)?;
            self.pass_on_ground();
        } else if self.ground.has_news() {
            self.pass_on_shapes();
        } else if !self.buildings.is_done() {
            self.advance_buildings()?;
        } else if !self.meshes.is_done() {
            self.meshes.advance(&mut self.scene, &mut self.news);
        } else if std::mem::take(&mut self.objects_are_stale) {
            self.stand_objects();
        } else {
            self.scatters.advance(&mut self.scene, &mut self.news.instances)?;
        }
        Ok(!self.is_done())
    }

    fn pass_on_ground(&mut self) {
        let Some(terrain) = &mut self.scene.terrain else { return };
        for (channel, samples) in self.ground.changes.drain(..) {
            let is_paint = channel == Channel::Weights;
            if is_paint { &mut self.news.weights } else { &mut self.news.heights }.push(samples);
            self.objects_are_stale |= !is_paint;
            if !is_paint {
                self.buildings.touch(terrain.extent_of(samples.grown(1)));
            }
            self.meshes.touch_samples(terrain, samples);
            self.scatters.touch(terrain.extent_of(samples.grown(1)), true);
        }
    }

    fn pass_on_shapes(&mut self) {
        let Some(terrain) = &mut self.scene.terrain else { return };
        let changed = self.ground.update_shapes(&mut terrain.shapes);
        for shape in changed.iter().filter(|shape| shape.is_road || shape.water.is_some()) {
            let samples = shape.placed.writes(terrain.heights.grid()).grown(1);
            self.scatters.touch(terrain.extent_of(samples), true);
            self.meshes.water_is_stale |= shape.water.is_some();
        }
    }

    fn stand_objects(&mut self) {
        let mut objects = std::mem::take(&mut self.scene.objects);
        for object in objects.iter_mut().filter(|object| object.follows_terrain) {
            let [x, y, z] = object.position;
            object.position[1] = self.scene.terrain_height([x, z]).unwrap_or(0.0);
            self.news.objects.compare(|| object.id.clone(), Some(y), Some(object.position[1]));
        }
        self.scene.objects = objects;
    }
}

/// Whether the edits that were checked against one terrain mean the same on another.
fn can_carry_on(old: &Terrain, new: &Terrain) -> bool {
    let layout =
        |terrain: &Terrain| (terrain.heights.grid(), terrain.heights.bounds(), terrain.base);
    layout(old) == layout(new)
        && old.materials.len() <= new.materials.len()
        && old.materials.iter().zip(&new.materials).all(|(old, new)| old.name == new.name)
}

fn extent_of(way: &Cuboid) -> Extent {
    let local =
        [-0.5, 0.5].map(|side| [way.size[0], way.size[2]].map(|size| side * f64::from(size)));
    mapped(local, |point| way.transform.shifted(point).origin())
}
