use hf_grid::{CellRect, Heightfield, InvalidValue, MaterialWeights, SampleGrid};

use super::Builder;
use crate::document::{TerrainDef, TerrainEdit};
use crate::problem::Place;
use crate::{Problem, Terrain};

/// The whole terrain is meshed at once, and one glTF file holds less than 4 GiB.
const MAX_SAMPLES: f64 = 6_145.0 * 6_145.0;

impl Builder<'_> {
    pub(super) fn terrain(&mut self, def: &TerrainDef) -> Result<(), Problem> {
        let place = Place::root("terrain");
        let list = place.key("materials");
        if def.materials.len() > 256 {
            return Err(list
                .problem(format!("{} materials are past the limit of 256", def.materials.len())));
        }
        let material = |(index, name): (usize, &String)| match def.materials[..index].contains(name)
        {
            true => Err(list.index(index).problem(format!("{name:?} is listed twice"))),
            false => self.scene.palette.get(name, &list.index(index)),
        };
        let mut terrain = Terrain {
            heights: blank_ground(def, &place)?,
            materials: def.materials.iter().enumerate().map(material).collect::<Result<_, _>>()?,
            weights: MaterialWeights::new(0),
            earthworks: Vec::new(),
            runoff: None,
            base: def.base,
            shapes: Vec::new(),
            sea: None,
        };
        if let Some(level) = def.sea_level {
            place.key("sea_level").check(terrain.flood(level))?;
        }
        self.each_edit(
            &place.key("edits"),
            &def.edits,
            TerrainEdit::header,
            |builder, edit, place| builder.terrain_edit(&mut terrain, edit, place),
        )?;
        self.scene.terrain = Some(terrain);
        Ok(())
    }
}

fn blank_ground(def: &TerrainDef, place: &Place) -> Result<Heightfield, Problem> {
    let (bounds, at_bounds) =
        (def.bounds.unwrap_or([-128.0, -128.0, 128.0, 128.0]), place.key("bounds"));
    for coordinate in bounds {
        at_bounds.check(InvalidValue::check_place("a bound", coordinate))?;
    }
    let spacing = def.spacing.map_or([1.0; 2], Into::into);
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
