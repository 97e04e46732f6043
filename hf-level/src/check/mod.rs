//! Checks a level's keys, and turns each item into what the evaluator runs.

mod along;
mod area;
mod buildings;
mod clearing;
mod connectors;
mod floor_edits;
mod floors;
mod heights;
mod instances;
mod land;
mod mix;
mod objects;
mod plan;
mod scatter;
mod solids;
mod terrain;
mod volumes;

pub(crate) use along::ShapeInPlan;
pub(crate) use area::{filter, slope, stamps};
pub(crate) use buildings::{Blueprint, EAVES, building_frame, plan_rectangle};
pub(crate) use floor_edits::{Painter, each_floor_edit, flat_floor_edits, materials_of};
pub(crate) use floors::{Twins, layers_of};
pub(crate) use instances::{CheckedScatter, Footing, Obstacles, chunks_in, has_filled};
pub(crate) use land::land_rules;
pub(crate) use terrain::{blank_ground, terrain_settings};

use std::collections::BTreeMap;
use std::sync::Arc;

use hf_brush::ImageMask;
use hf_grid::{InvalidValue, Limit, ProblemKind};
use hf_synth::{Fit, Kit, Model, Original};
use rustc_hash::FxHashMap;

use crate::document::{Elevation, is_file_name, is_reference};
use crate::ground::{Watcher, pixels_of, read_mask};
use crate::problem::Place;
use crate::resolver::Files;
use crate::scene::HouseLook;
use crate::{HeightImage, Problem, Resolver, Scene};

/// What has been made from files, by their names.
#[derive(Default)]
pub(crate) struct Assets {
    masks: FxHashMap<String, ImageMask>,
    mask_images: FxHashMap<String, Arc<dyn HeightImage>>,
    models: FxHashMap<(String, Fit), Arc<Model>>,
    /// By style, and by the bits of any grid that a building gives.
    kits: FxHashMap<(String, Option<u32>), Kit>,
    /// By style and colours.
    looks: FxHashMap<(String, BTreeMap<String, String>), HouseLook>,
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
    /// The ground that each layer whose `y` counts from that has under it, by the layer's name.
    pub grounds: BTreeMap<String, Option<f32>>,
}

/// `item` is where the key `y` is.
pub(crate) fn check_elevation(y: Elevation, item: &Place) -> Result<Elevation, Problem> {
    let numbers = y.datum([0.0; 2]).into_iter().flatten().map(|value| ("at", value));
    for (name, value) in numbers.chain([("y", y.metres())]) {
        InvalidValue::check_place(name, value).map_err(|error| item.key("y").problem(error))?;
    }
    Ok(y)
}

impl<'a> Checker<'a> {
    pub fn new(
        resolver: &'a mut dyn Resolver,
        assets: &'a mut Assets,
        scene: &'a mut Scene,
    ) -> Self {
        scene.limits = resolver.limits();
        let files = Files { resolver, read: Vec::new() };
        Self { files, assets, scene, work: 0, shares: 1, progress: None, grounds: BTreeMap::new() }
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

    /// All of an image whose full scale is a weight of 1.
    pub fn mask(&mut self, file: &str, place: &Place) -> Result<ImageMask, Problem> {
        let image = self.mask_image(file, place)?;
        if let Some(mask) = self.assets.masks.get(file) {
            return Ok(mask.clone());
        }
        let mask = place.check(read_mask(&*image, pixels_of(&*image)))?;
        self.assets.masks.insert(file.to_owned(), mask.clone());
        Ok(mask)
    }

    fn mask_image(&mut self, file: &str, place: &Place) -> Result<Arc<dyn HeightImage>, Problem> {
        let files = self.files.reading(file);
        if let Some(image) = self.assets.mask_images.get(file) {
            return Ok(Arc::clone(image));
        }
        let image = place.check_file(files.mask_image(file))?;
        self.spend(place, pixels_of(&*image).area())?;
        self.assets.mask_images.insert(file.to_owned(), Arc::clone(&image));
        Ok(image)
    }

    fn model(&mut self, name: &str, fit: Fit, place: &Place) -> Result<Arc<Model>, Problem> {
        self.files.read.extend(is_file_name(name).then(|| name.to_owned()));
        if let Some(model) = self.assets.models.get(&(name.to_owned(), fit)) {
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
                let fix = "name a .glb or .gltf file, or a pine, tree, bush, rock, grass or fence";
                self.warn(ProblemKind::Assumed, place, format!("{name:?} gets a marker: {fix}"));
                Model::marker()
            })
        };
        // A stand-in is fitted as what it shows, and a file as what its name says.
        if is_file_name(name) && !is_reference(name) {
            model.name = name.to_owned();
        }
        (model.colliders, model.name) = (model.fitted_colliders(fit), name.to_owned());
        model.warnings.iter().for_each(|warning| {
            self.warn(ProblemKind::Assumed, place, format!("{name}: {warning}"))
        });
        let model = Arc::new(model);
        self.assets.models.insert((name.to_owned(), fit), Arc::clone(&model));
        Ok(model)
    }
}
