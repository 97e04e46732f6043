//! Buildings: their designs, and their places on the finished terrain.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hf_grid::{CellRect, InvalidValue, Limit, Seed, Transform, as_typed};
use hf_synth::{Design, Kit, StoreyPlan, Style};

use super::Checker;
use crate::document::is_file_name;
use crate::document::{BuildingDef, FloorDef, Grounding, Spared};
use crate::document::{Item, Named, Names};
use crate::extent::{Extent, grown, mapped, meet, rounded_out, union};
use crate::parts::Parts;
use crate::problem::{Place, unknown};
use crate::scene::HouseLook;
use crate::{PlacedBuilding, Problem, Scene};

/// How far a roof may hang out past a building's reach, in metres.
pub(crate) const EAVES: f64 = 1.0;

/// A building that has been checked as far as it can be without the ground.
pub(crate) struct Blueprint {
    pub def: BuildingDef,
    kit: Kit,
    pub design: Design,
    look: HouseLook,
    /// Its place, at a height of 0.
    frame: Transform,
    /// All the ground that it depends on.
    pub survey: Extent,
    /// Round all of its storeys and steps.
    pub reach: Extent,
    /// Whether an upper storey has a square that the ground storey lacks.
    pub overhangs: bool,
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
        let (style, kit) = (style_of(def), self.kit_of(def, place)?);
        let look =
            self.recolored(&kit, style, &def.colors).map_err(|error| blame(place, &error))?;
        let (design, frame) = (self.design(def, place)?, building_frame(def, place)?);
        let around = |plan: &StoreyPlan| {
            let [min, max] = plan_rectangle(plan, &kit);
            let local =
                [min.map(|v| f64::from(v - kit.reach())), max.map(|v| f64::from(v + kit.reach()))];
            rounded_out(mapped(local, |point| frame.shifted(point).origin()))
        };
        let ground_storey: BTreeSet<_> = design.plans()[0].squares().collect();
        let juts_out =
            |plan: &StoreyPlan| plan.squares().any(|square| !ground_storey.contains(&square));
        let overhangs = design.plans().iter().any(juts_out);
        let reach = design.plans().iter().map(around).reduce(union).unwrap_or_default();
        let survey = if overhangs { reach } else { around(&design.plans()[0]) };
        Ok(Blueprint {
            def: def.clone(),
            kit,
            design,
            look,
            frame,
            survey,
            reach,
            overhangs,
            files: Vec::new(),
        })
    }

    /// The kit of a building's style, on the building's grid.
    pub fn kit_of(&mut self, def: &BuildingDef, place: &Place) -> Result<Kit, Problem> {
        let kit = self.kit(style_of(def), &place.key("style"))?;
        let Some(grid) = def.grid.filter(|&grid| grid != kit.style().grid()) else {
            return Ok(kit);
        };
        let key = (style_of(def).to_owned(), Some(grid.to_bits()));
        if let Some(known) = self.assets.kits.get(&key) {
            return Ok(known.clone());
        }
        let kit = Kit::new(&kit.style().clone().with_grid(grid)).map_err(|error| {
            place.key("grid").problem(match error.place.as_str() {
                "grid" => error.message,
                key => format!("the style's {key} does not suit {grid} m: {}", error.message),
            })
        })?;
        self.assets.kits.insert(key, kit.clone());
        Ok(kit)
    }

    fn kit(&mut self, style: &str, place: &Place) -> Result<Kit, Problem> {
        self.files.read.extend(is_file_name(style).then(|| style.to_owned()));
        if let Some(kit) = self.assets.kits.get(&(style.to_owned(), None)) {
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
        self.assets.kits.insert((style.to_owned(), None), kit.clone());
        Ok(kit)
    }

    /// Named for the style's stem and the colours, and so the same wherever those are.
    fn recolored(
        &mut self,
        kit: &Kit,
        style: &str,
        colors: &BTreeMap<String, String>,
    ) -> Result<HouseLook, Problem> {
        let key = (style.to_owned(), colors.clone());
        if let Some(look) = self.assets.looks.get(&key) {
            return Ok(look.clone());
        }
        let stem = style.rsplit(['/', '\\']).next().and_then(|file| file.split('.').next());
        let words =
            stem.into_iter().chain(colors.values().map(|color| color.trim_start_matches('#')));
        let rows = colors.iter().map(|(row, color)| (row.as_str(), color.as_str()));
        let material = kit.recolored(&words.collect::<Vec<_>>().join("_"), rows.clone())?;
        let materials = kit.materials(rows, |texture| self.files.resolver.preset(texture))?.into();
        let look = HouseLook { style: stem.unwrap_or_default().into(), material, materials };
        self.assets.looks.insert(key, look.clone());
        Ok(look)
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
        let [min, max] = plan_rectangle(&self.design.plans()[0], &self.kit);
        self.ground(scene, [0, 1].map(|axis| (min[axis] + max[axis]) / 2.0))
    }

    /// Lays it out on the scene's terrain as that is now.
    pub fn stand(&self, scene: &Scene, place: &Place) -> Result<PlacedBuilding, Problem> {
        let elsewhere =
            self.ground_under_middle(scene).or(self.def.y.map(|y| y.metres())).unwrap_or(0.0);
        let building =
            self.kit.build_on(&self.design, |at| self.ground(scene, at).unwrap_or(elsewhere));
        let building = building.map_err(|error| blame(place, &error))?;
        let transform = self.frame.shifted([0.0, building.floor_height().into(), 0.0]);
        let mut house = PlacedBuilding::new(building, transform, self.look.clone());
        // The ground storey stands clear of the ground, but one that juts out over it may not.
        let is_buried = |(_, [min, max]): (usize, [[f32; 3]; 2])| {
            let corners = [[min[0], min[2]], [max[0], min[2]], [min[0], max[2]], [max[0], max[2]]];
            let floor = house.building.floor_height() + min[1];
            corners.into_iter().any(|corner| self.ground(scene, corner) > Some(floor))
        };
        house.is_buried = self.overhangs && house.building.rooms().any(is_buried);
        house.carve(scene.carvers(Spared::Buildings, grown(self.reach, EAVES)));
        Ok(house)
    }

    pub fn has_floor_at(&self, point: [f32; 2], storey: usize) -> bool {
        meet(self.reach, [point.map(f64::from); 2]) && {
            let [x, _, z] = self.frame.to_local([point[0].into(), 0.0, point[1].into()]);
            let square =
                [x, z].map(|metres| (metres / as_typed(self.kit.style().grid())).floor() as i32);
            self.design
                .plans()
                .get(storey)
                .is_some_and(|plan| plan.squares().any(|own| own == square))
        }
    }
}

pub(crate) fn building_frame(def: &BuildingDef, place: &Place) -> Result<Transform, Problem> {
    let check = |key, value| place.key(key).check(InvalidValue::check_place(key, value));
    super::check_elevation(def.y.unwrap_or_default(), place)?;
    let origin = [check("at", def.at[0])?, 0.0, check("at", def.at[1])?];
    place.check(Transform::turned(origin, (check("angle", def.angle)? % 360.0).to_radians()))
}

/// The least and the greatest corner of a plan, in metres.
pub(crate) fn plan_rectangle(plan: &StoreyPlan, kit: &Kit) -> [[f32; 2]; 2] {
    let all = plan.squares().map(CellRect::from).reduce(|all, one| all.union(one));
    let all = all.unwrap_or([0, 0].into());
    [all.min(), all.max().map(|c| c + 1)]
        .map(|corner| corner.map(|c| c as f32 * kit.style().grid()))
}

fn style_of(def: &BuildingDef) -> &str {
    def.style.as_deref().unwrap_or("steampunk")
}

fn blame(building: &Place, error: &Problem) -> Problem {
    building.key(&error.place).problem_of(error.kind, &error.message)
}
