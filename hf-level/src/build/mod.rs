//! Evaluates a document from nothing, stage by stage. A live scene shares all but the loops.

mod area;
mod buildings;
mod clearing;
mod connectors;
mod floor_edits;
mod floors;
mod heightmap;
mod objects;
mod plan;
mod scatter;
mod sculpt;
mod shapes;
pub(crate) mod sowing;
mod terrain;

pub(crate) use buildings::Blueprint;
pub(crate) use floor_edits::{Painter, each_floor_edit, floor_lines, materials_of};
pub(crate) use floors::{count_chunks, layers_of};
pub(crate) use heightmap::Metres;
pub(crate) use scatter::check_instances;
pub(crate) use terrain::{blank_ground, terrain_settings};

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use hf_brush::ImageMask;
use hf_grid::Limit;
use hf_synth::{Kit, Material, Model, Original};
use rustc_hash::FxHashMap;

use crate::editing::check_ids;
use crate::include::{Included, Parts, is_file_name, is_reference, read_includes};
use crate::material::Palette;
use crate::problem::Place;
use crate::{Level, Problem, Progress, Resolver, Scene};

/// What has been made from files, by their names.
#[derive(Default)]
pub(crate) struct Assets {
    masks: FxHashMap<String, ImageMask>,
    models: FxHashMap<String, Arc<Model>>,
    kits: FxHashMap<String, Kit>,
    /// By style and colours.
    looks: FxHashMap<(String, BTreeMap<String, String>), Material>,
}

pub(crate) struct Builder<'a> {
    pub files: &'a mut dyn Resolver,
    pub assets: &'a mut Assets,
    pub scene: &'a mut Scene,
    pub work: u64,
    /// How many times over the limit of work is granted. A large world has it for each of its parts.
    pub shares: u64,
    progress: Option<&'a mut dyn Progress>,
    /// The edits and scatters that are done, and how many there are.
    steps: [usize; 2],
}

impl Level {
    /// Applies every edit: the terrain's, then pads, floors, connectors, buildings, objects and scatter.
    ///
    /// Fails at a value that is out of range, a name that is unknown or a file that cannot be read.
    pub fn build(&self, files: &mut impl Resolver) -> Result<Scene, Problem> {
        self.build_watched(files, ())
    }

    /// Like [`Self::build`], and reports its progress. Cancelling gives an error at the edit in hand.
    pub fn build_watched(
        &self,
        files: &mut impl Resolver,
        mut progress: impl Progress,
    ) -> Result<Scene, Problem> {
        let (own, included) = self.with_includes(files)?;
        let parts = Parts { own: &own, included: &included };

        let mut scene = Scene { palette: Palette::new(parts, files)?, ..Scene::default() };
        let (mut assets, lines) = (Assets::default(), crate::ground::all_lines(parts, 0));
        let mut builder = Builder::new(files, &mut assets, &mut scene);
        let floors = parts.items("floors", |level| &level.floors);
        let floor_edits = floors.map(|(def, place, _)| floor_lines(&def.edits, &place).len());
        let scatters = parts.iter().map(|part| part.level.scatter.len());
        builder.steps[1] = lines.len() + floor_edits.chain(scatters).sum::<usize>();
        builder.progress = Some(&mut progress);

        if let Some(mut terrain) = builder.blank_terrain(parts)? {
            builder.shape_terrain(&mut terrain, &lines, &mut |_, _, _| ())?;
            builder.scene.terrain = Some(terrain);
        }
        builder.floors(parts)?;
        builder.connectors(parts)?;
        builder.buildings(parts)?;
        builder.objects(parts)?;
        builder.scatter(parts)?;
        scene.drop_repeated_warnings();
        Ok(scene)
    }

    /// A copy in which everything has an ID, and the levels that it includes.
    pub(crate) fn with_includes(
        &self,
        files: &mut dyn Resolver,
    ) -> Result<(Self, Vec<Included>), Problem> {
        check_ids(self, &Place::root(""), files.limits())?;
        let mut own = self.clone();
        own.fill_ids();
        read_includes(&own, files).map(|included| (own, included))
    }
}

impl Scene {
    /// Each copy of an included level has the same faults.
    pub(crate) fn drop_repeated_warnings(&mut self) {
        let mut seen = std::collections::BTreeSet::new();
        self.warnings.retain(|warning| seen.insert(warning.to_string()));
    }
}

impl<'a> Builder<'a> {
    pub fn new(files: &'a mut dyn Resolver, assets: &'a mut Assets, scene: &'a mut Scene) -> Self {
        scene.limits = files.limits();
        Self { files, assets, scene, work: 0, shares: 1, progress: None, steps: [0; 2] }
    }

    fn warn(&mut self, place: &Place, message: impl std::fmt::Display) {
        self.scene.warnings.push(place.problem(message));
    }

    /// Hears the progress of the edit in hand.
    fn watcher(&mut self) -> impl FnMut(f32) -> ControlFlow<()> {
        watch(&mut self.progress, self.steps)
    }

    fn finish_step(&mut self, place: &Place) -> Result<(), Problem> {
        let wanted = self.watcher()(1.0);
        self.steps[0] += 1;
        wanted.continue_value().ok_or_else(|| place.problem(hf_brush::BrushError::Cancelled))
    }

    fn finish_edit(&mut self, place: &Place, changed: bool) -> Result<(), Problem> {
        if !changed {
            self.warn(place, "this edit changes nothing");
        }
        self.finish_step(place)
    }

    /// Counts an edit's work before it is done.
    pub fn spend(&mut self, place: &Place, work: u64) -> Result<(), Problem> {
        self.work = self.work.saturating_add(work);
        if self.scene.limits.is_passed(Limit::Work, self.work / self.shares) {
            return Err(place.problem(format!(
                "with this edit the level visits {} cells or samples, past the limit of {}",
                self.work / self.shares,
                self.scene.limits.describe(Limit::Work)
            )));
        }
        Ok(())
    }

    /// An image whose full scale is a weight of 1.
    fn mask(&mut self, file: &str, place: &Place) -> Result<ImageMask, Problem> {
        if let Some(mask) = self.assets.masks.get(file) {
            return Ok(mask.clone());
        }
        let image = place.check(self.files.mask(file))?;
        self.spend(place, image.pixels().area())?;
        let weights = image.values().iter().map(|value| value / image.full_scale().unwrap_or(1.0));
        let mask = place.check(ImageMask::new(image.size()[0], weights.collect()))?;
        self.assets.masks.insert(file.to_owned(), mask.clone());
        Ok(mask)
    }

    fn model(&mut self, name: &str, place: &Place) -> Result<Arc<Model>, Problem> {
        if let Some(model) = self.assets.models.get(name) {
            return Ok(Arc::clone(model));
        }
        let mut model = if is_reference(name) {
            let file = name.rsplit(['/', '\\']).next().unwrap_or(name);
            let mut likeness = Model::stand_in(file).unwrap_or_else(Model::marker);
            likeness.original = Original::Reference;
            likeness
        } else if is_file_name(name) {
            Arc::unwrap_or_clone(place.check(self.files.model(name))?)
        } else {
            Model::stand_in(name).unwrap_or_else(|| {
                let fix = "name a .glb or .gltf file, or a pine, tree, bush, rock or grass";
                self.warn(place, format!("{name:?} gets a marker: {fix}"));
                Model::marker()
            })
        };
        model.name = name.to_owned();
        model.warnings.iter().for_each(|warning| self.warn(place, format!("{name}: {warning}")));
        let model = Arc::new(model);
        self.assets.models.insert(name.to_owned(), Arc::clone(&model));
        Ok(model)
    }
}

fn watch(
    progress: &mut Option<&mut dyn Progress>,
    steps: [usize; 2],
) -> impl FnMut(f32) -> ControlFlow<()> {
    let [done, all] = steps.map(|count| count as f32);
    move |share| {
        progress.as_mut().map_or(ControlFlow::Continue(()), |p| p.report((done + share) / all))
    }
}
