use std::collections::BTreeMap;
use std::sync::Arc;

use hf_grid::{
    Cell, CellRect, GroundQueries, Heightfield, InvalidValue, Limit, SampleGrid, WORLD_LIMIT,
};
use hf_sdf::WaterSurface;

use super::Builder;
use crate::document::TerrainDef;
use crate::editing::is_made;
use crate::ground::{Channel, Effect, Finding, Line, Op, Probe, Region, Sheet, Source, Step};
use crate::include::Parts;
use crate::material::short_name;
use crate::problem::Place;
use crate::{Earthwork, Problem, Terrain};

/// Of a terrain that is built a region at a time. Each edit of all of it lists its tiles.
const MAX_SAMPLES: f64 = 65_537.0 * 65_537.0;

/// The terrain whose bounds, spacing, base and sea count: the first that any part has.
pub(crate) fn terrain_settings(parts: Parts<'_>) -> Option<(&TerrainDef, Place)> {
    parts.iter().find_map(|part| Some((part.level.terrain.as_ref()?, part.place("terrain"))))
}

impl Builder<'_> {
    /// The terrain before any edit, if it is small enough to build whole.
    pub fn blank_terrain(&mut self, parts: Parts) -> Result<Option<Terrain>, Problem> {
        let terrain = self.blank_world(parts)?;
        if let Some((terrain, (_, place))) = terrain.as_ref().zip(terrain_settings(parts))
            && self.scene.limits.is_passed(Limit::Samples, terrain.samples().area())
        {
            let [width, depth] = terrain.samples().size();
            return Err(place.key("bounds").problem(format!(
                "{width} by {depth} samples are past the limit of {} for a terrain that is built whole; build it in regions, or use a greater spacing",
                self.scene.limits.describe(Limit::Samples)
            )));
        }
        Ok(terrain)
    }

    /// The terrain before any edit.
    pub fn blank_world(&mut self, parts: Parts) -> Result<Option<Terrain>, Problem> {
        let Some((def, place)) = terrain_settings(parts) else { return Ok(None) };
        let mut terrain = Terrain::new(blank_ground(def, &place)?, def.base);
        for part in parts.iter() {
            let list = part.place("terrain.materials");
            let names = part.level.terrain.as_ref().map_or(&[][..], |def| &def.materials);
            for (index, name) in names.iter().enumerate() {
                if names[..index].iter().any(|earlier| short_name(earlier) == short_name(name)) {
                    return Err(list.index(index).problem(format!("{name:?} is listed twice")));
                }
                let material = self.scene.palette.get(name, &list.index(index), self.files)?;
                if terrain.materials.iter().all(|known| known.name != material.name) {
                    terrain.materials.push(material);
                }
                if terrain.materials.len() > 256 {
                    return Err(list.problem("the materials are past the limit of 256"));
                }
            }
        }
        if let Some(level) = def.sea_level {
            place.key("sea_level").check(terrain.flood(level))?;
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

    /// Checks a line, and works out its areas. Those of a fade start empty.
    pub fn prepare(&mut self, terrain: &Terrain, line: &Line) -> Result<Op, Problem> {
        match line.source {
            Source::Edit(edit) => self.terrain_edit(terrain, edit, &line.place),
            Source::Kept(kept, bounds) => self.kept_shape(terrain, (kept, bounds), &line.place),
            Source::Pad(building) => self.pad(terrain, building, &line.place),
            Source::Open => Ok(Op::default()),
            Source::Close(opacity) => {
                let checked = InvalidValue::check("opacity", opacity, 0.0..=1.0, "");
                line.place.key("opacity").check(checked)?;
                let fade =
                    |channel| Step::pointwise(Effect::Fade(opacity), channel, Region::default(), 0);
                Ok(Op {
                    steps: [Channel::Heights, Channel::Weights].map(fade).into(),
                    ..Op::default()
                })
            }
        }
    }

    /// Runs each line in turn on the whole terrain. `before_probe` sees what each probe will.
    pub fn shape_terrain(
        &mut self,
        terrain: &mut Terrain,
        lines: &[Line],
        before_probe: &mut dyn FnMut(&Line, &Probe, &Terrain),
    ) -> Result<(), Problem> {
        let ops = lines.iter().map(|line| self.prepare(terrain, line));
        let ops = ops.collect::<Result<Vec<_>, _>>()?;
        // For each faded group that is open, the tiles that it has written, as they were before.
        let mut saved: Vec<BTreeMap<(Channel, Cell), Arc<Sheet>>> = Vec::new();
        for (line, mut op) in lines.iter().zip(ops) {
            let before = match line.source {
                Source::Close(_) => saved.pop().unwrap_or_default(),
                _ => BTreeMap::new(),
            };
            let finding = op.probe.as_ref().map(|probe| {
                before_probe(line, probe, terrain);
                probe.find(&terrain.heights, terrain.shapes.iter().map(|shape| &**shape))
            });
            let finding = line.place.check(finding.transpose())?;
            let mut changed = !matches!(line.source, Source::Edit(_));
            for step in &mut op.steps {
                if let Effect::Fade(_) = step.effect {
                    let written = before.keys().filter(|key| key.0 == step.channel);
                    step.writes = written.map(|key| terrain.tile(key.1)).collect();
                }
                for (group, (tile, _)) in
                    (0..saved.len()).flat_map(|g| step.writes.parts().map(move |p| (g, p)))
                {
                    let sheet = || Arc::new(terrain.sheet(step.channel, terrain.tile(tile)));
                    saved[group].entry((step.channel, tile)).or_insert_with(sheet);
                }
                let earlier = |tile| before.get(&(step.channel, tile)).cloned();
                let outcome =
                    step.run(terrain, finding.as_ref(), None, &earlier, &mut self.watcher());
                let outcome = line.place.check(outcome)?;
                changed |= outcome.changed;
                terrain.runoff = outcome.runoff.or(terrain.runoff.take());
                terrain.earthworks.extend(outcome.volume.map(|volume| {
                    Earthwork {
                        place: line
                            .place
                            .file
                            .iter()
                            .map(|file| format!("{file}: "))
                            .chain([line.place.path.clone()])
                            .collect(),
                        id: (!is_made(line.id)).then(|| line.id.to_owned()),
                        volume,
                    }
                }));
            }
            if let Some(Finding::Shape(shape)) = finding {
                let is_new =
                    |water| terrain.shapes.iter().all(|old| old.water.as_ref() != Some(water));
                changed |= shape.is_road || shape.water.as_ref().is_some_and(is_new);
                let warning = shape
                    .water
                    .as_ref()
                    .filter(|_| matches!(line.source, Source::Edit(_)))
                    .and_then(|water| fault_of(water, terrain));
                warning.into_iter().for_each(|message| self.warn(&line.place, message));
                terrain.shapes.push(shape);
            }
            if line.source == Source::Open {
                saved.push(BTreeMap::new());
            }
            self.finish_edit(&line.place, changed)?;
        }
        Ok(())
    }
}

/// What is wrong with a shape's water, if it has no shore.
fn fault_of(water: &WaterSurface, terrain: &Terrain) -> Option<&'static str> {
    let origin = water.origin();
    let is_wet = |&[x, y, z]: &[f32; 3]| {
        Some(terrain.heights.surface_at([origin[0] + x, origin[2] + z])?.height() < y)
    };
    let wet: Vec<bool> = water.positions().iter().filter_map(is_wet).collect();
    match [true, false].map(|state| wet.contains(&state)) {
        [false, true] => Some(
            "its water is all under the ground; a pond needs `mode: carve`, and `water` above its `height`",
        ),
        [true, false] => Some(
            "its water is above the ground all round its edge; lower `water`, or widen the `skirt`",
        ),
        _ => None,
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
