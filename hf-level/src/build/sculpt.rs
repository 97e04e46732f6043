//! The terrain's edits: sculpting, erosion and painting.

use std::sync::Arc;

use hf_brush::{Area, Filter, Hydraulic, Ramp, Sculpt, Thermal};
use hf_grid::{InvalidValue, Noise, Seed};

use super::Builder;
use super::area::{filter, slope, stamps};
use crate::document::{self, PathPoint, Reach, TerrainEdit};
use crate::ground::{Channel, Effect, MakeSculpt, Op, Outline, Probe, Step, Tool};
use crate::problem::Place;
use crate::{Problem, Terrain};

/// What a sample costs a plain tool, in the unit of [`Builder::spend`].
const SAMPLE: u64 = 4;

fn sculpt(
    make: impl Fn(Option<f32>) -> Result<Sculpt, InvalidValue> + Send + Sync + 'static,
) -> Tool {
    Tool::Sculpt(Arc::new(make) as MakeSculpt)
}

impl Builder<'_> {
    pub(super) fn terrain_edit(
        &mut self,
        terrain: &Terrain,
        edit: &TerrainEdit,
        place: &Place,
    ) -> Result<Op, Problem> {
        let step = match edit {
            TerrainEdit::Ramp(def) => self.ramp(terrain, def, place)?,
            TerrainEdit::MaterialMap(def) => self.material_map(terrain, def, place)?,
            TerrainEdit::Heightmap(def) => {
                return Ok(Op { steps: self.heightmap(terrain, def, place)?, ..Op::default() });
            }
            TerrainEdit::Snapshot(def) => return self.restore(terrain, def, place),
            _ => {
                return match if_tool!(edit, def => Some(def.reach()), None) {
                    Some(reach) => self.brushed(terrain, edit, reach, place),
                    None => self.shape(terrain, edit, place),
                };
            }
        };
        Ok(Op { steps: vec![step], ..Op::default() })
    }

    /// The tool of an edit that has one, and what a sample costs it.
    fn tool(
        &mut self,
        terrain: &Terrain,
        edit: &TerrainEdit,
        place: &Place,
    ) -> Result<(Tool, u64), Problem> {
        Ok(match *edit {
            TerrainEdit::Raise(document::Lift { by, .. }) => {
                (sculpt(move |_| Sculpt::raise(by)), SAMPLE)
            }
            TerrainEdit::Lower(document::Lift { by, .. }) => {
                (sculpt(move |_| Sculpt::lower(by)), SAMPLE)
            }
            TerrainEdit::Smooth(_) => (sculpt(|_| Ok(Sculpt::smooth())), SAMPLE),
            TerrainEdit::Flatten(document::Flatten { height, direction, .. }) => {
                (sculpt(move |start| Sculpt::flatten(height.or(start), direction)), SAMPLE)
            }
            TerrainEdit::Terrace(document::Terrace { step, tread, .. }) => {
                (sculpt(move |_| Sculpt::terrace(step, tread.unwrap_or(0.7))), SAMPLE)
            }
            TerrainEdit::Noise(ref def) => {
                let (noise, amplitude) = (noise(def, place)?, def.amplitude.unwrap_or(1.0));
                let cost = SAMPLE * 4 * u64::from(def.octaves.unwrap_or(4));
                (sculpt(move |_| Sculpt::noise(noise, amplitude)), cost)
            }
            TerrainEdit::Stamp(document::HeightStamp {
                ref file, height, base, direction, ..
            }) => {
                let relief = self.mask(file, &place.key("file"))?;
                let make = move |start: Option<f32>| {
                    Sculpt::height_stamp(relief.clone(), height, base.or(start), direction)
                };
                (sculpt(make), SAMPLE * 4)
            }
            TerrainEdit::Hole(ref def) => (Tool::Holes(!def.erase), SAMPLE * 8),
            TerrainEdit::Thermal(ref def) => {
                (Tool::Thermal(thermal(def, place)?), def.iterations.unwrap_or(40).into())
            }
            TerrainEdit::Hydraulic(ref def) => {
                let cost = SAMPLE * u64::from(def.iterations.unwrap_or(200));
                (Tool::Hydraulic(hydraulic(def, place)?), cost)
            }
            TerrainEdit::Paint(ref def) => {
                let id = terrain.material_id(&def.material, &place.key("material"))?;
                (Tool::Paint(Some((id, def.erase))), SAMPLE * 4)
            }
            _ => (Tool::Paint(None), SAMPLE * 4),
        })
    }

    fn brushed(
        &mut self,
        terrain: &Terrain,
        edit: &TerrainEdit,
        reach: Reach,
        place: &Place,
    ) -> Result<Op, Problem> {
        let (tool, cost) = self.tool(terrain, edit, place)?;
        let (outline, stroke) = self.outline(reach, place)?;
        let rules = filter(reach.filter, &place.key("filter"), |name, place| {
            terrain.material_id(name, place)
        })?;
        let reads_start = matches!(
            edit,
            TerrainEdit::Flatten(document::Flatten { height: None, .. })
                | TerrainEdit::Stamp(document::HeightStamp { base: None, .. })
        );
        let start = place.check(outline.area())?.start(&terrain.heights);
        let probe = start.filter(|_| reads_start).map(|at| Probe::height_at(at, &terrain.heights));
        let stroke = stroke.filter(|_| start.is_some() && !tool.is_erosion());
        let step = self.tool_step(terrain, (tool, cost), outline, (rules, reach.filter), place)?;
        Ok(Op { probe, steps: vec![step], stroke })
    }

    /// The step that takes a stroke on through the last `count` points of its edit's path. `None` if
    /// the edit is not one that can go on.
    pub fn drag_on(
        &mut self,
        terrain: &Terrain,
        op: &Op,
        edit: &TerrainEdit,
        count: usize,
        place: &Place,
    ) -> Result<Option<(Step, hf_brush::Stroke)>, Problem> {
        let (Some(reach), Some(stroke), Some(Effect::Tool(_, Outline::Stroke(brush, _), rules))) = (
            if_tool!(edit, def => Some(def.reach()), None),
            &op.stroke,
            op.steps.first().map(|step| &step.effect),
        ) else {
            return Ok(None);
        };
        let (path, mut stroke): (&[PathPoint], _) =
            (reach.path.unwrap_or_default(), stroke.clone());
        let outline = Outline::Stroke(
            brush.clone(),
            stamps(&mut stroke, path, path.len() - count, self.scene.limits, place)?,
        );
        let tool = self.tool(terrain, edit, place)?;
        Ok(Some((self.tool_step(terrain, tool, outline, (*rules, reach.filter), place)?, stroke)))
    }

    fn tool_step(
        &mut self,
        terrain: &Terrain,
        (tool, cost): (Tool, u64),
        outline: Outline,
        (rules, def): (Filter, &document::FilterDef),
        place: &Place,
    ) -> Result<Step, Problem> {
        let footprint = place.check(tool.footprints(&terrain.heights))?;
        let whole = footprint(place.check(outline.area())?.with_filter(rules));
        let samples = whole.map_or(0, |whole| whole.writes.area());
        let weights = outline.weights(samples, &terrain.heights);
        // Erosion steps over the whole rectangle round its area, however few samples the stamps cover.
        let work = if tool.is_erosion() {
            samples * cost + weights * SAMPLE
        } else {
            weights.saturating_mul(cost)
        };
        self.spend(place, work)?;
        let writes = match &outline {
            Outline::Stroke(brush, stamps) if !tool.is_erosion() => {
                let each = stamps.chunks(4).filter_map(|few| footprint(Area::stroke(brush, few)));
                each.map(|footprint| footprint.writes).collect()
            }
            _ => whole.iter().map(|whole| whole.writes).collect(),
        };
        drop(footprint);
        let (channel, reach) = (tool.channel(), whole.map_or(0, |whole| whole.reach));
        let reads = [
            (Channel::Heights, def.height.or(def.slope).is_some()),
            (Channel::Weights, def.material.is_some() || def.not_material.is_some()),
        ];
        let also_reads = reads.into_iter().filter(|&(other, is_read)| is_read && other != channel);
        let also_reads = also_reads.map(|(other, _)| other).collect();
        Ok(Step {
            effect: Effect::Tool(tool, outline, rules),
            channel,
            writes,
            also_reads,
            reach,
            work,
        })
    }

    fn ramp(
        &mut self,
        terrain: &Terrain,
        def: &document::RampDef,
        place: &Place,
    ) -> Result<Step, Problem> {
        let ramp = place.check(Ramp::new(def.from, def.to, def.width))?.with_curve(def.curve);
        let ramp = place.set("skirt", ramp, Some(def.skirt), Ramp::with_skirt)?;
        let writes = ramp.footprint(&terrain.heights).map(|footprint| footprint.writes);
        let step = Step::pointwise(
            Effect::Ramp(ramp),
            Channel::Heights,
            writes.into_iter().collect(),
            SAMPLE,
        );
        self.spend(place, step.work).map(|()| step)
    }
}

fn thermal(def: &document::ThermalDef, place: &Place) -> Result<Thermal, Problem> {
    let tool =
        place.set("iterations", Thermal::default(), def.iterations, Thermal::with_iterations)?;
    place.set("talus", tool, def.talus, |tool, angle| tool.with_talus(slope("talus", angle, 89.0)?))
}

fn hydraulic(def: &document::HydraulicDef, place: &Place) -> Result<Hydraulic, Problem> {
    let tool = Hydraulic::default().with_seed(Seed::new(def.seed.into()));
    let tool = place.set("iterations", tool, def.iterations, Hydraulic::with_iterations)?;
    let tool = place.set("erosion", tool, def.erosion, Hydraulic::with_erosion)?;
    let tool = place.set("deposition", tool, def.deposition, Hydraulic::with_deposition)?;
    place.set("talus", tool, def.talus, |tool, angle| tool.with_talus(slope("talus", angle, 89.0)?))
}

fn noise(def: &document::NoiseDef, place: &Place) -> Result<Noise, Problem> {
    let noise = Noise::new(Seed::new(def.seed.into()), def.wavelength.unwrap_or(64.0));
    let noise = place.key("wavelength").check(noise)?.with_kind(def.kind).with_ridges(def.ridged);
    let noise = place.set("octaves", noise, def.octaves, Noise::with_octaves)?;
    let noise = place.set("gain", noise, def.gain, Noise::with_gain)?;
    let noise = place.set("warp", noise, Some(def.warp), Noise::with_warp)?;
    place.set("period", noise, def.period, Noise::with_period)
}
