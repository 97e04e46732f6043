//! What the edits have in common that act under a brush, in an area, or on the whole terrain.

use hf_brush::{Area, Filter};

use super::kind::{Context, Kind, SAMPLE};
use crate::check::{Checker, filter, land_rules, stamps};
use crate::document::{FilterDef, Item, Path, TerrainEdit, ToolKeys};
use crate::ground::{Channel, Drag, Effect, LandRules, Op, Outline, Probe, Step, Survey, Tool};
use crate::placing::Placing;
use crate::problem::Place;
use crate::{Problem, Terrain};

/// A [`Kind`] whose keys were declared with `tool!`. It has only its own keys to see to.
pub(super) trait ToolKind {
    type Keys: ToolKeys;

    /// Its tool, and what a sample costs that.
    fn tool(keys: &Self::Keys, context: &mut Context) -> Result<(Tool, u64), Problem>;

    /// Whether the tool is given the ground's height at the start of its area.
    fn reads_start(_: &Self::Keys) -> bool {
        false
    }

    fn relocate(_: &mut Self::Keys, _: &Placing, _: &Place) -> Result<(), Problem> {
        Ok(())
    }

    /// Its brush and its area, and then any file of its own.
    fn file_names(keys: &mut Self::Keys) -> Vec<&mut String> {
        keys.reach_mut().file_names()
    }
}

impl<T: ToolKind> Kind for T {
    type Keys = T::Keys;

    fn check(keys: &T::Keys, context: &mut Context) -> Result<Op, Problem> {
        let ((tool, cost), reach) = (T::tool(keys, context)?, keys.reach());
        let Context { checker, terrain, place, .. } = context;
        let (outline, stroke) = checker.outline(reach, place)?;
        let CheckedFilter { filter, rules, reads } =
            CheckedFilter::new(reach.filter, terrain, place)?;
        let start = place.check(outline.area())?.start(&terrain.heights);
        let (read_at, ground) = (start.filter(|_| T::reads_start(keys)), &terrain.heights);
        let probe = match rules {
            Some(_) => {
                let task = read_at.map(|at| Probe::height_task(at, ground));
                Some(Survey { rules, task }.into_probe())
            }
            None => read_at.map(|at| Probe::height_at(at, ground)),
        };
        let drag = stroke
            .filter(|_| start.is_some() && !tool.is_erosion())
            .map(|stroke| Drag { stroke, cost });
        let mut step = step(checker, terrain, (tool, cost), (outline, filter), place)?;
        step.also_reads = reads.into_iter().filter(|&other| other != step.channel).collect();
        Ok(Op { probe, drag, ..Op::of([step]) })
    }

    fn relocate(keys: &mut T::Keys, to: &Placing, place: &Place) -> Result<(), Problem> {
        <T as ToolKind>::relocate(keys, to, place)?;
        to.reach(keys.reach_mut(), to.bounds);
        Ok(())
    }

    fn file_names(keys: &mut T::Keys) -> Vec<&mut String> {
        <T as ToolKind>::file_names(keys)
    }

    fn names(keys: &mut T::Keys) -> Vec<&mut String> {
        keys.reach_mut().names()
    }
}

pub(super) struct CheckedFilter {
    /// The rules that read only what is round a sample.
    pub filter: Filter,
    /// Those that need a survey.
    pub rules: Option<LandRules>,
    /// The channels that the former read.
    pub reads: Vec<Channel>,
}

impl CheckedFilter {
    /// `place` is the edit's.
    pub fn new(def: &FilterDef, terrain: &Terrain, place: &Place) -> Result<Self, Problem> {
        let place = &place.key("filter");
        let reads = [
            def.reads_heights().then_some(Channel::Heights),
            def.material.as_ref().or(def.not_material.as_ref()).map(|_| Channel::Weights),
        ];
        Ok(Self {
            filter: filter(def, place, |name, at| terrain.material_id(name, at))?,
            rules: land_rules(def, terrain, place)?,
            reads: reads.into_iter().flatten().collect(),
        })
    }
}

/// The step that takes a stroke on through the last `count` points of its edit's path. `None` if the
/// edit is not one that can go on.
pub(crate) fn drag_on(
    checker: &mut Checker,
    terrain: &Terrain,
    (op, edit): (&Op, &TerrainEdit),
    count: usize,
    place: &Place,
) -> Result<Option<(Step, Drag)>, Problem> {
    let (Some(mut drag), Some(first)) = (op.drag.clone(), op.steps.first()) else {
        return Ok(None);
    };
    let mut edit = edit.clone();
    let (Some(Path::Brushed(path)), Effect::Tool(tool, Outline::Stroke(brush, _), rules)) =
        (edit.path_mut(), &first.effect)
    else {
        return Ok(None);
    };
    let stamps = stamps(&mut drag.stroke, path, path.len() - count, checker.scene.limits, place)?;
    let area = (Outline::Stroke(brush.clone(), stamps), *rules);
    let step = step(checker, terrain, (tool.clone(), drag.cost), area, place)?;
    Ok(Some((Step { also_reads: first.also_reads.clone(), ..step }, drag)))
}

fn step(
    checker: &mut Checker,
    terrain: &Terrain,
    (tool, cost): (Tool, u64),
    (outline, rules): (Outline, Filter),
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
    checker.spend(place, work)?;
    let writes = if let (Outline::Stroke(brush, stamps), false) = (&outline, tool.is_erosion()) {
        let each = stamps.chunks(4).filter_map(|few| footprint(Area::stroke(brush, few)));
        each.map(|footprint| footprint.writes).collect()
    } else {
        whole.iter().map(|whole| whole.writes).collect()
    };
    drop(footprint);
    let (channel, reach) = (tool.channel(), whole.map_or(0, |whole| whole.reach));
    let effect = Effect::Tool(tool, outline, rules);
    Ok(Step { effect, channel, writes, also_reads: Vec::new(), reach, work })
}
