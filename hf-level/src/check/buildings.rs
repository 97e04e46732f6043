//! Buildings: their designs, and their places on the finished terrain.

use std::collections::BTreeMap;
use std::sync::Arc;

use hf_grid::{CellRect, InvalidValue, Limit, Seed, Transform};
use hf_synth::{Design, Kit, Material, StoreyPlan, Style};

use super::Checker;
use crate::document::is_file_name;
use crate::document::{BuildingDef, FloorDef, Grounding};
use crate::document::{Item, Named, Names};
use crate::extent::{Extent, mapped, rounded_out, union};
use crate::parts::Parts;
use crate::problem::{Place, unknown};
use crate::{PlacedBuilding, Problem, Scene};

const SQUARE: f32 = 3.0;

/// A building that has been checked as far as it can be without the ground.
pub(crate) struct Blueprint {
    pub def: BuildingDef,
    kit: Kit,
    design: Design,
    material: Material,
    /// Its place, at a height of 0.
    frame: Transform,
    /// All the ground that it depends on.
    pub survey: Extent,
    /// Round all of its storeys and steps.
    pub reach: Extent,
    /// The files that checking it read.
    pub files: Vec<String>,
}

impl Checker<'_> {
    /// Checks every building that is switched on. `known` gives the earlier blueprint of an ID.
    pub fn blueprints<'k>(
        &mut self,
        parts: Parts,
        known: impl Fn(&str) -> Option<&'k Arc<Blueprint>>,
    ) -> Result<Vec<(Arc<Blueprint>, Place)>, Problem> {
        let (mut names, mut blueprints, mut squares) = (Names::default(), Vec::new(), 0);
        for (def, place, _) in parts.items("buildings", |level| &level.buildings) {
            names.claim(def, || place.clone())?;
            if !def.is_enabled() {
                continue;
            }
            let blueprint = match known(def.name()).filter(|known| known.def == *def) {
                Some(known) => Arc::clone(known),
                None => {
                    let (blueprint, files) =
                        self.noting_files(|this| this.blueprint(def, &place))?;
                    Arc::new(Blueprint { files, ..blueprint })
                }
            };
            squares +=
                blueprint.design.plans().iter().map(|plan| plan.squares().len()).sum::<usize>();
            let subject = format_args!("with this one the buildings have {squares} squares,");
            place.check_limit((self.scene.limits, Limit::Squares), squares, subject)?;
            blueprints.push((blueprint, place));
        }
        Ok(blueprints)
    }

    fn blueprint(&mut self, def: &BuildingDef, place: &Place) -> Result<Blueprint, Problem> {
        if def.y.is_some() && def.ground == Grounding::Steps {
            return Err(place.key("y").problem("give `y` or `ground: steps`, not both"));
        }
        let style = def.style.as_deref().unwrap_or("steampunk");
        let kit = self.kit(style, &place.key("style"))?;
        let material =
            self.recolored(&kit, style, &def.colors).map_err(|error| blame(place, &error))?;
        let (design, frame) = (self.design(def, place)?, building_frame(def, place)?);
        let around = |plan: &StoreyPlan| {
            let [min, max] = plan_rectangle(plan);
            let local =
                [min.map(|v| f64::from(v - kit.reach())), max.map(|v| f64::from(v + kit.reach()))];
            rounded_out(mapped(local, |point| frame.shifted(point).origin()))
        };
        let survey = around(&design.plans()[0]);
        let reach = design.plans().iter().map(around).fold(survey, union);
        Ok(Blueprint {
            def: def.clone(),
            kit,
            design,
            material,
            frame,
            survey,
            reach,
            files: Vec::new(),
        })
    }

    fn kit(&mut self, style: &str, place: &Place) -> Result<Kit, Problem> {
        self.files.read.extend(is_file_name(style).then(|| style.to_owned()));
        if let Some(kit) = self.assets.kits.get(style) {
            return Ok(kit.clone());
        }
        let kit = match Style::built_in(style) {
            Some(built_in) => place.check(Kit::new(&built_in))?,
            None if is_file_name(style) => place.check_file(self.files.resolver.style(style))?,
            None => {
                return Err(place.unknown(
                    unknown("style", style, Style::built_in_names())
                        + ", or give a file's whole name",
                ));
            }
        };
        self.assets.kits.insert(style.to_owned(), kit.clone());
        Ok(kit)
    }

    /// Named for the style's stem and the colours, and so the same wherever those are.
    fn recolored(
        &mut self,
        kit: &Kit,
        style: &str,
        colors: &BTreeMap<String, String>,
    ) -> Result<Material, Problem> {
        let key = (style.to_owned(), colors.clone());
        if let Some(material) = self.assets.looks.get(&key) {
            return Ok(material.clone());
        }
        let stem = style.rsplit(['/', '\\']).next().and_then(|file| file.split('.').next());
        let words =
            stem.into_iter().chain(colors.values().map(|color| color.trim_start_matches('#')));
        let rows = colors.iter().map(|(row, color)| (row.as_str(), color.as_str()));
        let material = kit.recolored(&words.collect::<Vec<_>>().join("_"), rows)?;
        self.assets.looks.insert(key, material.clone());
        Ok(material)
    }

    fn design(&mut self, def: &BuildingDef, place: &Place) -> Result<Design, Problem> {
        let blamed = |error| blame(place, &error);
        let mut design = Design::new(self.lower_plan(def, 0, place)?);
        for storey in 1..def.painted.len() {
            design = design.with_upper(self.lower_plan(def, storey, place)?).map_err(blamed)?;
        }
        for (index, text) in def.upper.iter().enumerate() {
            let plan = StoreyPlan::parse(text)
                .map_err(|error| place.key("upper").index(index).problem(&error.message))?;
            design = design.with_upper(plan).map_err(blamed)?;
        }
        if let Some(storeys) = def.storeys {
            design = design.with_storeys(storeys as usize).map_err(blamed)?;
        }
        if let Some(share) = def.windows {
            design = design.with_windows(share).map_err(blamed)?;
        }
        for one in &def.openings {
            design = design.with_opening(one.storey as usize, one.square, one.side, one.kind);
        }
        for one in &def.stairs {
            design = design.with_stairs(one.storey as usize, one.square, one.side);
        }
        // An ID that was made from the building's keys would change as it is moved.
        let id = Some(def.name()).filter(|id| !crate::document::is_made(id)).unwrap_or_default();
        Ok(design.with_roof(def.roof).with_seed(Seed::new(def.seed.into()).named(id)))
    }

    /// The text plan, or else a painted storey.
    pub fn lower_plan(
        &mut self,
        def: &BuildingDef,
        storey: usize,
        place: &Place,
    ) -> Result<StoreyPlan, Problem> {
        match (&def.plan, def.painted.get(storey)) {
            (Some(text), None) => StoreyPlan::parse(text).map_err(|error| blame(place, &error)),
            (None, Some(painted)) => {
                let place = place.key("painted").index(storey);
                let layer =
                    self.painted_layer(&FloorDef::new().edits(painted.edits.clone()), &place);
                StoreyPlan::from_layer(&layer?, [0, 0])
                    .map_err(|error| place.problem(&error.message))
            }
            (Some(_), Some(_)) => {
                Err(place.key("plan").problem("give `plan` or `painted`, not both"))
            }
            (None, None) => Err(place.key("plan").problem(
                "a building needs a plan; a # starts a comment, so write `plan: |` \
                 and indent the rows under it",
            )),
        }
    }
}

impl Blueprint {
    fn ground(&self, scene: &Scene, [x, z]: [f32; 2]) -> Option<f32> {
        let [x, _, z] = self.frame.to_world([x, 0.0, z]);
        scene.terrain_height([x as f32, z as f32])
    }

    pub fn ground_under_middle(&self, scene: &Scene) -> Option<f32> {
        let [min, max] = plan_rectangle(&self.design.plans()[0]);
        self.ground(scene, [0, 1].map(|axis| (min[axis] + max[axis]) / 2.0))
    }

    /// Lays it out on the scene's terrain as that is now.
    pub fn stand(&self, scene: &Scene, place: &Place) -> Result<PlacedBuilding, Problem> {
        let elsewhere = self.ground_under_middle(scene).or(self.def.y).unwrap_or(0.0);
        let building =
            self.kit.build_on(&self.design, |at| self.ground(scene, at).unwrap_or(elsewhere));
        let building = building.map_err(|error| blame(place, &error))?;
        let transform = self.frame.shifted([0.0, building.floor_height().into(), 0.0]);
        Ok(PlacedBuilding::new(building, transform, self.material.clone()))
    }
}

pub(crate) fn building_frame(def: &BuildingDef, place: &Place) -> Result<Transform, Problem> {
    let check = |key, value| place.key(key).check(InvalidValue::check_place(key, value));
    check("y", def.y.unwrap_or(0.0))?;
    let origin = [check("at", def.at[0])?, 0.0, check("at", def.at[1])?];
    place.check(Transform::turned(origin, (check("angle", def.angle)? % 360.0).to_radians()))
}

/// The least and the greatest corner of a plan, in metres.
pub(crate) fn plan_rectangle(plan: &StoreyPlan) -> [[f32; 2]; 2] {
    let all = plan.squares().map(CellRect::from).reduce(|all, one| all.union(one));
    let all = all.unwrap_or([0, 0].into());
    [all.min(), all.max().map(|c| c + 1)].map(|corner| corner.map(|c| c as f32 * SQUARE))
}

fn blame(building: &Place, error: &Problem) -> Problem {
    building.key(&error.place).problem_of(error.kind, &error.message)
}
