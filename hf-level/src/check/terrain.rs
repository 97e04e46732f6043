//! The terrain's own keys.

use hf_grid::{CellRect, Heightfield, InvalidValue, Limit, ProblemKind, SampleGrid, WORLD_LIMIT};

use super::Checker;
use crate::document::TerrainDef;
use crate::document::short_name;
use crate::parts::Parts;
use crate::problem::Place;
use crate::{Problem, Terrain};

/// Of a terrain that is built a part at a time.
const MAX_SAMPLES: f64 = 65_537.0 * 65_537.0;

/// The terrain whose bounds, spacing, base and sea count: the first that any part has.
pub(crate) fn terrain_settings(parts: Parts<'_>) -> Option<(&TerrainDef, Place)> {
    parts.iter().find_map(|part| Some((part.level.terrain.as_ref()?, part.place("terrain"))))
}

impl Checker<'_> {
    /// The terrain before any edit. One that is built whole has to be small enough for that.
    pub fn blank_terrain(
        &mut self,
        parts: Parts,
        is_whole: bool,
    ) -> Result<Option<Terrain>, Problem> {
        let Some((def, place)) = terrain_settings(parts) else { return Ok(None) };
        let mut terrain = Terrain::new(blank_ground(def, &place)?, def.base);
        if is_whole && self.scene.limits.is_passed(Limit::Samples, terrain.samples.area()) {
            let [width, depth] = terrain.samples.size();
            return Err(place.key("bounds").problem_of(ProblemKind::PastLimit(Limit::Samples), format!(
                "{width} by {depth} samples are past the limit of {} for a terrain that is built whole; build it in regions, give a live scene a view, or use a greater spacing",
                self.scene.limits.describe(Limit::Samples)
            )));
        }
        for part in parts.iter() {
            let list = part.place("terrain.materials");
            let names = part.level.terrain.as_ref().map_or(&[][..], |def| &def.materials);
            for (index, name) in names.iter().enumerate() {
                if names[..index].iter().any(|earlier| short_name(earlier) == short_name(name)) {
                    return Err(list.index(index).problem(format!("{name:?} is listed twice")));
                }
                let material = self.scene.palette.get(name, &list.index(index), &mut self.files)?;
                if terrain.materials.iter().all(|known| known.name != material.name) {
                    terrain.materials.push(material);
                }
                if terrain.materials.len() > 256 {
                    return Err(list.problem("the materials are past the limit of 256"));
                }
            }
        }
        terrain.lightened = crate::material::lightened(&terrain.materials, self.files.resolver);
        if let Some(level) = def.sea_level {
            terrain.sea =
                Some(place.key("sea_level").check(InvalidValue::check_place("level", level))?);
        }
        if let Some([low, high]) = def.range {
            let place = place.key("range");
            place.check(InvalidValue::check_place("the least height", low))?;
            place.check(InvalidValue::check(
                "the greatest height",
                high,
                low.next_up()..=WORLD_LIMIT,
                "m",
            ))?;
            terrain.range = def.range;
        }
        Ok(Some(terrain))
    }
}

pub(crate) fn blank_ground(def: &TerrainDef, place: &Place) -> Result<Heightfield, Problem> {
    let (bounds, at_bounds) = (def.extent(), place.key("bounds"));
    for coordinate in bounds {
        at_bounds.check(InvalidValue::check_place("a bound", coordinate))?;
    }
    let spacing = def.steps();
    let grid = place.key("spacing").check(SampleGrid::new([bounds[0], bounds[1]], spacing))?;
    let mut quads = [0.0; 2];
    for (axis, name) in ["x", "z"].into_iter().enumerate() {
        let (least, greatest, step) = (bounds[axis], bounds[axis + 2], spacing[axis]);
        let steps = (f64::from(greatest) - f64::from(least)) / f64::from(step);
        quads[axis] = steps.round();
        if greatest <= least {
            return Err(at_bounds.problem(format!(
                "bounds are [least x, least z, greatest x, greatest z], but {name} runs from {least} to {greatest}"
            )));
        } else if quads[axis] < 1.0 || (steps - quads[axis]).abs() > 0.02 {
            let fitting = f64::from(least) + steps.ceil() * f64::from(step);
            return Err(at_bounds.problem(format!(
                "both ends are samples, but {name} from {least} to {greatest} is no whole number of steps of {step} m; try {}",
                fitting as f32
            )));
        }
    }
    let [width, depth] = quads.map(|quads| quads + 1.0);
    if width * depth > MAX_SAMPLES {
        return Err(at_bounds.problem(format!(
            "{width} by {depth} samples are past the limit of {MAX_SAMPLES}; use a greater spacing"
        )));
    }
    let ground = place.key("base").check(Heightfield::flat(def.base))?;
    Ok(ground.with_grid(grid).with_bounds(CellRect::new([0, 0], quads.map(|quads| quads as i32))))
}
