//! Checks a level's keys, and turns each item into what the evaluator runs.

mod area;
mod buildings;
mod clearing;
mod connectors;
mod floor_edits;
mod floors;
mod heights;
mod instances;
mod objects;
mod plan;
mod scatter;
mod terrain;

pub(crate) use area::{filter, slope, stamps};
pub(crate) use buildings::{Blueprint, building_frame, plan_rectangle};
pub(crate) use floor_edits::{Painter, each_floor_edit, flat_floor_edits, materials_of};
pub(crate) use floors::{Twins, layers_of};
pub(crate) use instances::{CheckedScatter, Footing, Obstacles, chunks_in};
pub(crate) use scatter::check_instances;
pub(crate) use terrain::{blank_ground, terrain_settings};

use std::collections::BTreeMap;
use std::sync::Arc;

use hf_brush::ImageMask;
use hf_grid::{Limit, ProblemKind};
use hf_synth::{Kit, Material, Model, Original};
use rustc_hash::FxHashMap;

use crate::document::{is_file_name, is_reference};
use crate::ground::Watcher;
use crate::problem::Place;
use crate::resolver::Files;
use crate::{Problem, Resolver, Scene};

/// What has been made from files, by their names.
#[derive(Default)]
pub(crate) struct Assets {
    masks: FxHashMap<String, ImageMask>,
    models: FxHashMap<String, Arc<Model>>,
    kits: FxHashMap<String, Kit>,
    /// By style and colours.
    looks: FxHashMap<(String, BTreeMap<String, String>), Material>,
}

pub(crate) struct Checker<'a> {
    pub files: Files<'a>,
    pub assets: &'a mut Assets,
    pub scene: &'a mut Scene,
    pub work: u64,
    /// How many times over the limit of work is granted. A large world has it for each of its parts.
    pub shares: u64,
    /// It can cancel the painting of floors.
    pub progress: Option<Watcher<'a>>,
}

impl<'a> Checker<'a> {
    pub fn new(
        resolver: &'a mut dyn Resolver,
        assets: &'a mut Assets,
        scene: &'a mut Scene,
    ) -> Self {
        scene.limits = resolver.limits();
        let files = Files { resolver, read: Vec::new() };
        Self { files, assets, scene, work: 0, shares: 1, progress: None }
    }

    /// Also gives the names of the files that `check` reads.
    pub fn noting_files<T>(
        &mut self,
        check: impl FnOnce(&mut Self) -> Result<T, Problem>,
    ) -> Result<(T, Vec<String>), Problem> {
        let before = self.files.read.len();
        Ok((check(self)?, self.files.read.split_off(before)))
    }

    pub fn warn(&mut self, kind: ProblemKind, place: &Place, message: impl std::fmt::Display) {
        self.scene.warnings.push(place.problem_of(kind, message));
    }

    /// Counts an edit's work before it is done.
    pub fn spend(&mut self, place: &Place, work: u64) -> Result<(), Problem> {
        self.work = self.work.saturating_add(work);
        let work = self.work / self.shares;
        let subject = format_args!("with this edit the level visits {work} cells or samples,");
        place.check_limit((self.scene.limits, Limit::Work), work, subject)
    }

    /// An image whose full scale is a weight of 1.
    pub fn mask(&mut self, file: &str, place: &Place) -> Result<ImageMask, Problem> {
        let files = self.files.reading(file);
        if let Some(mask) = self.assets.masks.get(file) {
            return Ok(mask.clone());
        }
        let image = place.check_file(files.mask(file))?;
        self.spend(place, image.pixels().area())?;
        let weights = image.values().iter().map(|value| value / image.full_scale().unwrap_or(1.0));
        let mask = place.check(ImageMask::new(image.size()[0], weights.collect()))?;
        self.assets.masks.insert(file.to_owned(), mask.clone());
        Ok(mask)
    }

    fn model(&mut self, name: &str, place: &Place) -> Result<Arc<Model>, Problem> {
        self.files.read.extend(is_file_name(name).then(|| name.to_owned()));
        if let Some(model) = self.assets.models.get(name) {
            return Ok(Arc::clone(model));
        }
        let mut model = if is_reference(name) {
            let file = name.rsplit(['/', '\\']).next().unwrap_or(name);
            let mut likeness = Model::stand_in(file).unwrap_or_else(Model::marker);
            likeness.original = Original::Reference;
            likeness
        } else if is_file_name(name) {
            Arc::unwrap_or_clone(place.check_file(self.files.resolver.model(name))?)
        } else {
            Model::stand_in(name).unwrap_or_else(|| {
                let fix = "name a .glb or .gltf file, or a pine, tree, bush, rock or grass";
                self.warn(ProblemKind::Assumed, place, format!("{name:?} gets a marker: {fix}"));
                Model::marker()
            })
        };
        model.name = name.to_owned();
        model.warnings.iter().for_each(|warning| {
            self.warn(ProblemKind::Assumed, place, format!("{name}: {warning}"))
        });
        let model = Arc::new(model);
        self.assets.models.insert(name.to_owned(), Arc::clone(&model));
        Ok(model)
    }
}
