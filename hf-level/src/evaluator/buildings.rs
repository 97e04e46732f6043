//! Keeps the buildings up to date. Each depends only on its own keys and on the ground round it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Evaluation, Program};
use crate::Problem;
use crate::check::{Blueprint, EAVES};
use crate::cutting::Tiling;
use crate::document::Item;
use crate::extent::{Extent, grown, meet};
use crate::parallel::map_in_order;

/// The buildings that one piece of work lays out.
const BATCH: usize = 32;

#[derive(Default)]
pub(super) struct Buildings {
    /// By ID, each with its place in the program.
    wanted: BTreeMap<String, (Arc<Blueprint>, usize)>,
    /// Those that are to be built again, or taken away.
    stale: BTreeSet<String>,
}

impl Buildings {
    pub fn follow(&mut self, program: &Program, wanted: &[usize]) {
        let mut old = std::mem::take(&mut self.wanted);
        for &at in wanted {
            let (blueprint, _) = &program.blueprints[at];
            let id = match old.remove_entry(blueprint.def.name()) {
                Some((id, (was, _))) if Arc::ptr_eq(&was, blueprint) => id,
                Some(_) | None => {
                    self.stale.insert(blueprint.def.name().to_owned());
                    blueprint.def.name().to_owned()
                }
            };
            self.wanted.insert(id, (Arc::clone(blueprint), at));
        }
        self.stale.extend(old.into_keys());
    }

    /// Marks those that look at some ground.
    pub fn touch(&mut self, ground: Extent) {
        let near = self.wanted.iter().filter(|(_, (blueprint, _))| meet(blueprint.survey, ground));
        self.stale.extend(near.map(|(id, _)| id.clone()));
    }

    /// Marks those that a carving solid may reach.
    pub fn touch_walls(&mut self, solid: Extent) {
        let near = self
            .wanted
            .iter()
            .filter(|(_, (blueprint, _))| meet(blueprint.reach, grown(solid, EAVES)));
        self.stale.extend(near.map(|(id, _)| id.clone()));
    }

    pub fn is_done(&self) -> bool {
        self.stale.is_empty()
    }
}

impl Evaluation {
    pub(super) fn advance_buildings(&mut self, program: &Program) -> Result<(), Problem> {
        let ids: Vec<String> = self.buildings.stale.iter().take(BATCH).cloned().collect();
        let houses = map_in_order(&ids, |id| {
            let wanted = self.buildings.wanted.get(id);
            wanted.map(|(blueprint, at)| blueprint.stand(&self.scene, &program.blueprints[*at].1))
        });
        let houses = houses.into_iter().map(Option::transpose).collect::<Result<Vec<_>, _>>()?;
        for (id, house) in ids.into_iter().zip(houses) {
            self.buildings.stale.remove(&id);
            let old = self.scene.buildings.remove(&id);
            if self.is_live {
                for extent in old.iter().chain(&house).map(|one| one.extent()) {
                    self.scatters.touch_obstacle(extent);
                    self.changes.shaded.push(extent);
                    self.cuts.touch(Tiling::of(&self.scene), extent);
                }
                self.objects_are_stale = true;
                let both = old.as_ref().zip(house.as_ref());
                let is_alike = both.is_some_and(|(old, new)| {
                    old.building.has_same_pieces(&new.building)
                        && !old.is_carved()
                        && !new.is_carved()
                });
                *self.changes.buildings.entry(id.clone()).or_insert(true) &= is_alike;
            }
            self.scene.buildings.extend(house.map(|house| (id, house)));
        }
        Ok(())
    }
}
