//! Checks the level's solids.

use std::sync::Arc;

use hf_grid::{InvalidValue, Limit, ProblemKind, Transform};
use hf_solid::{Cave, Course, Outline, Solid, SolidError, SpiralStairs};

use super::along::{ShapeInPlan, stretches};
use super::{Checker, check_elevation};
use crate::Problem;
use crate::cutting::{CheckedSolid, Form, Tiling};
use crate::document::{CaveDef, Elevation, Item, Named, Names, SolidDef, SolidMode, SweepDef};
use crate::parts::Parts;
use crate::problem::Place;

const USUAL_SIDES: u32 = 32;
/// What a triangle costs in one chunk, in the unit of the level's limit.
const TRIANGLE: u64 = 1 << 12;

impl Checker<'_> {
    /// Checks every solid that is switched on. `known` gives the earlier one of an ID.
    pub fn solids<'k>(
        &mut self,
        (shapes, parts): (&[ShapeInPlan], Parts),
        known: impl Fn(&str) -> Option<&'k Arc<CheckedSolid>>,
    ) -> Result<Vec<(Arc<CheckedSolid>, Place)>, Problem> {
        let (mut solids, mut names, mut chunks) = (Vec::new(), Names::default(), 0);
        for (def, list_place, _) in parts.items("solids", |level| &level.solids) {
            let place = list_place.key(def.header().key.unwrap_or_default());
            names.claim(def, || place.clone())?;
            if !def.is_enabled() {
                continue;
            }
            let (solid, files) =
                self.noting_files(|this| this.solid(def, (shapes, parts), &place))?;
            let solid = CheckedSolid { files, ..solid };
            let tiling = Tiling::of(self.scene);
            let own: u64 =
                solid.windows.iter().map(|&window| tiling.touched_by(window).area()).sum();
            chunks += if solid.windows.len() > 1 { own.div_ceil(8) } else { own };
            let subject = format_args!("with this one the solids reach {chunks} chunks,");
            place.check_limit((self.scene.limits, Limit::Chunks), chunks / self.shares, subject)?;
            if let Form::Plain(form) = &solid.form {
                self.spend(&place, own * form.triangle_count() as u64 * TRIANGLE)?;
            }
            let known = known(def.name()).filter(|known| ***known == solid);
            solids.push((known.map_or_else(|| Arc::new(solid), Arc::clone), place));
        }
        Ok(solids)
    }

    fn solid(
        &mut self,
        def: &SolidDef,
        lines: (&[ShapeInPlan], Parts),
        place: &Place,
    ) -> Result<CheckedSolid, Problem> {
        let (keys, is_cave) = (def.keys(), matches!(def, SolidDef::Cave(_)));
        let carves = keys.mode.map_or(is_cave, |mode| mode == SolidMode::Carve);
        if !carves && !keys.spare.is_empty() {
            self.warn(
                ProblemKind::NoEffect,
                &place.key("spare"),
                "only a solid that carves can spare anything",
            );
        }
        let usual =
            if def.has_points_in_space() { Elevation::Fixed(0.0) } else { Elevation::ground(0.0) };
        let y = check_elevation(keys.y.unwrap_or(usual), place)?;
        let check = |key, value| place.key(key).check(InvalidValue::check_place(key, value));
        let origin = [check("at", keys.at[0])?, 0.0, check("at", keys.at[1])?];
        let frame = Transform::turned(origin, (check("angle", keys.angle)? % 360.0).to_radians());

        let form = match def {
            SolidDef::Sweep(sweep) => swept(sweep, y, lines, place)?,
            SolidDef::Cave(cave) => Form::Cave(caved(cave, place)?),
            plain => Form::Plain(plain_form(plain).map_err(|error| blame(place, &error))?),
        };
        let name = keys.material.unwrap_or(if carves || is_cave { "rock" } else { "wall" });
        let material = self.scene.palette.get(name, &place.key("material"), &mut self.files)?;
        let solid =
            CheckedSolid::new(def.clone(), form, (place.check(frame)?, y), carves, material);
        solid.map_err(|error| blame(place, &error))
    }
}

/// A value's name is its key.
fn blame(solid: &Place, error: &SolidError) -> Problem {
    match error {
        SolidError::Value(value) if !value.name().contains(' ') => {
            solid.key(value.name()).problem(error)
        }
        _ => solid.problem(error),
    }
}

fn plain_form(def: &SolidDef) -> Result<Solid, SolidError> {
    let sides = |sides: Option<u32>| sides.unwrap_or(USUAL_SIDES);
    match def {
        SolidDef::Box(def) => Solid::cuboid(def.size),
        SolidDef::Wedge(def) => Solid::wedge(def.size),
        SolidDef::Cylinder(def) => Solid::cylinder(def.radius, def.height, sides(def.sides)),
        SolidDef::Cone(def) => {
            Solid::cone(def.radius, def.top_radius, def.height, sides(def.sides))
        }
        SolidDef::Sphere(def) => Solid::sphere(def.radius, sides(def.sides)),
        SolidDef::Arch(def) => Solid::arch(def.size, sides(def.sides)),
        SolidDef::Extrude(def) => Solid::extrusion(&Outline::new(&def.corners)?, def.height),
        SolidDef::SpiralStairs(def) => {
            let stairs = SpiralStairs::new(def.radius, def.height)?;
            let stairs =
                def.inner_radius.map_or(Ok(stairs), |metres| stairs.with_inner_radius(metres))?;
            let stairs =
                def.step_height.map_or(Ok(stairs), |metres| stairs.with_step_height(metres))?;
            def.turns.map_or(Ok(stairs), |turns| stairs.with_turns(turns))?.solid()
        }
        SolidDef::Sweep(_) | SolidDef::Cave(_) => unreachable!("these are made a window at a time"),
    }
}

fn caved(def: &CaveDef, place: &Place) -> Result<Cave, Problem> {
    if def.radius.is_some() && def.radii.is_some() {
        return Err(place.key("radii").problem("give `radius` or `radii`, not both"));
    }
    place.key("path").check(Cave::new(&def.path, 1.0))?;
    let cave = place.key("radius").check(Cave::new(&def.path, def.radius.unwrap_or(2.0)))?;
    let mut cave = place.set("radii", cave, def.radii.as_deref(), Cave::with_radii)?;
    for (index, chamber) in def.chambers.iter().enumerate() {
        cave = place
            .key("chambers")
            .index(index)
            .check(cave.with_chamber(chamber.at, chamber.radius))?;
    }
    let cave = place.set("blend", cave, def.blend, Cave::with_blend)?;
    let cave =
        place.key("roughness").check(cave.with_roughness(def.roughness, u64::from(def.seed)))?;
    let cave = place.set("floor", cave, def.floor, Cave::with_floor)?;
    place.set("detail", cave, def.detail, Cave::with_detail)
}

fn swept(
    def: &SweepDef,
    y: Elevation,
    lines: (&[ShapeInPlan], Parts),
    place: &Place,
) -> Result<Form, Problem> {
    let section = match (def.size, &def.profile) {
        (Some([width, height]), None) => {
            place.key("size").check(Solid::cuboid([width, height, width]))?;
            let half = width / 2.0;
            vec![[-half, 0.0], [half, 0.0], [half, height], [-half, height]]
        }
        (None, Some(corners)) => {
            let reach =
                InvalidValue::check_all("a corner", corners.as_flattened(), -2e3..=2e3, "m");
            place.key("profile").check(reach)?;
            place.key("profile").check(Outline::new(corners))?.corners()
        }
        (Some(_), Some(_)) => {
            return Err(place.key("profile").problem("give `size` or `profile`, not both"));
        }
        (None, None) => return Err(place.problem("a sweep needs a `size` or a `profile`")),
    };
    match (&def.path, &def.along) {
        (Some(path), None) => {
            let line = Course::new(path)
                .and_then(|line| if def.smooth { line.curved(0.5) } else { Ok(line) });
            Ok(Form::Sweep {
                lines: vec![place.key("path").check(line)?],
                section,
                follows_ground: false,
            })
        }
        (None, Some(along)) => {
            if def.at != [0.0; 2] || def.angle != 0.0 || def.smooth {
                let message =
                    "a sweep that goes `along` takes no `at`, `angle` or `smooth` of its own";
                return Err(place.key("along").problem(message));
            }
            let line = |stretch: super::along::Stretch| {
                Course::of_curve(stretch.points().map(|at| at.map(|v| v as f32)))
            };
            let lines = stretches(along, lines, &place.key("along"))?.into_iter().filter_map(line);
            let follows_ground = matches!(y, Elevation::Ground(over) if over.at.is_none());
            let divided = |line: Course| {
                if follows_ground { line.divided(Form::GROUND_STEP) } else { Ok(line) }
            };
            let lines = place.key("along").check(lines.map(divided).collect())?;
            Ok(Form::Sweep { lines, section, follows_ground })
        }
        (Some(_), Some(_)) => Err(place.key("along").problem("give `path` or `along`, not both")),
        (None, None) => Err(place.problem("a sweep needs a `path`, or something to go `along`")),
    }
}
