//! The edits that survey the land before they change it.

use std::sync::Arc;

use hf_brush::{Paint, RoadFinder, WaterFinder};
use hf_grid::{CellRect, HeightSource, InvalidValue, Seed, Transform};

use super::kind::{Context, Kind, SAMPLE};
use super::shapes::ShapeKind;
use super::tool::CheckedFilter;
use crate::check::slope;
use crate::document::{FindWay, RiversDef, Road, ToolKeys, ValleysDef};
use crate::extent::{Extent, grown, union};
use crate::ground::{Channel, Effect, Op, SampleSet, Step};
use crate::ground::{Pick, RiverSearch, RoadSearch, Sampling, Survey, Task};
use crate::placing::Placing;
use crate::problem::Place;
use crate::{Problem, Terrain};

/// What a sample costs to refine, and what one of a coarse copy costs to carve.
const VALLEY_COSTS: [u64; 2] = [16 * SAMPLE, 128 * SAMPLE];
/// What finding rivers or a road costs, whatever the terrain.
const SEARCH_COST: u64 = 1 << 26;

pub(super) struct Valleys;
pub(super) struct Rivers;

impl Kind for Valleys {
    type Keys = ValleysDef;

    fn check(def: &ValleysDef, context: &mut Context) -> Result<Op, Problem> {
        let Context { checker, terrain, place, .. } = context;
        let tool = valleys(def, terrain, place)?;
        let (outline, _) = checker.outline(def.reach(), place)?;
        let CheckedFilter { filter, rules, reads } =
            CheckedFilter::new(&def.filter, terrain, place)?;
        // Like painting, it looks at the ground only through its filter.
        let area = place.check(outline.area())?.with_filter(filter);
        let Some(footprint) = Paint::material(0).footprint(&terrain.heights, area) else {
            return Ok(Op::default());
        };
        // The ring round an area shows the survey where that ends.
        let surveyed = footprint.writes.grown(1).intersection(terrain.heights.bounds());
        let sampling =
            Sampling::new(terrain.heights.grid(), surveyed.unwrap_or(footprint.writes), Pick::Own);
        let weights = outline.weights(footprint.writes.area(), &terrain.heights);
        checker.spend(place, sampling.count() as u64 * VALLEY_COSTS[1] + weights * SAMPLE)?;

        let outline = Arc::new(outline);
        let effect = Effect::Valleys(Arc::clone(&outline), filter);
        let step =
            Step::pointwise(effect, Channel::Heights, footprint.writes.into(), VALLEY_COSTS[0]);
        let also_reads = reads.into_iter().filter(|&other| other != Channel::Heights).collect();
        let op = context.op([Step { reach: footprint.reach, also_reads, ..step }])?;
        let survey = Survey { rules, task: Some((Task::Valleys(tool, outline), sampling)) };
        Ok(Op { probe: Some(survey.into_probe()), ..op })
    }

    fn relocate(def: &mut ValleysDef, to: &Placing, _: &Place) -> Result<(), Problem> {
        to.reach(def.reach_mut(), to.bounds);
        Ok(())
    }

    fn file_names(def: &mut ValleysDef) -> Vec<&mut String> {
        def.reach_mut().file_names()
    }

    fn names(def: &mut ValleysDef) -> Vec<&mut String> {
        def.reach_mut().names()
    }
}

fn valleys(
    def: &ValleysDef,
    terrain: &Terrain,
    place: &Place,
) -> Result<hf_brush::Valleys, Problem> {
    use hf_brush::Valleys;
    let tool = Valleys::default().with_seed(Seed::new(def.seed.into()));
    let tool = place.set("strength", tool, def.strength, Valleys::with_strength)?;
    let tool = place.set("size", tool, def.size, Valleys::with_size)?;
    let tool = place.set("diffusion", tool, def.diffusion, Valleys::with_diffusion)?;
    let tool = place.set("deposition", tool, def.deposition, Valleys::with_deposition)?;
    let tool = place.set("hardness", tool, def.hardness, Valleys::with_hardness)?;
    let tool = place.set("talus", tool, def.talus, |tool, angle| {
        InvalidValue::check("talus", angle, 1.0..=89.0, "degrees")?;
        tool.with_talus(slope("talus", angle, 89.0)?)
    })?;
    place.check(terrain.sea_level().into_iter().try_fold(tool, Valleys::with_sea))
}

impl Kind for Rivers {
    type Keys = RiversDef;

    fn check(def: &RiversDef, context: &mut Context) -> Result<Op, Problem> {
        let Context { terrain, place, id, .. } = *context;
        let samples = match def.bounds {
            Some(bounds @ [x0, z0, x1, z1]) => {
                let places = bounds.map(|metres| InvalidValue::check_place("bounds", metres));
                place.key("bounds").check(places.into_iter().try_for_each(|one| one.map(drop)))?;
                samples_in(terrain, union([[x0.into(), z0.into()]; 2], [[x1.into(), z1.into()]; 2]))
            }
            None => terrain.heights.bounds(),
        };
        let spacing = terrain.heights.grid().spacing();
        let flow = def
            .flow
            .unwrap_or((samples.area() as f64 * terrain.quad_area() / 100.0).max(1.0) as f32);
        let width = def.width.unwrap_or((1.5 * spacing[0].max(spacing[1])).clamp(2.0, 1e3));
        let depth = def.depth.unwrap_or((0.4 * width).clamp(0.01, 100.0));
        let finder = place.key("flow").check(WaterFinder::new(flow))?;
        let finder = place.set("width", finder, Some(width), WaterFinder::with_width)?;
        let finder = place.set("depth", finder, Some(depth), WaterFinder::with_depth)?;
        let lake_area = (def.lakes == Some(false)).then_some(f32::INFINITY).or(def.lake_area);
        let finder = place.set("lake_area", finder, lake_area, WaterFinder::with_lake_area)?;
        let finder =
            place.check(terrain.sea_level().into_iter().try_fold(finder, WaterFinder::with_sea))?;

        // The widest river is 30 times as wide as it begins, and has a skirt as wide again.
        let presence = around(terrain, samples, 50.0 * width + terrain.usual_spread());
        let (id, material) = (id.to_owned(), def.material.clone());
        let search = RiverSearch { finder, id, material, terrain: bare(terrain), presence };
        let sampling = Sampling::new(terrain.heights.grid(), samples, Pick::Lowest);
        finding_op((Task::Rivers(search.into()), sampling), &def.material, context)
    }

    fn relocate(def: &mut RiversDef, to: &Placing, _: &Place) -> Result<(), Problem> {
        def.bounds = def.bounds.or(to.bounds).map(|bounds| {
            let corners = to.corners(bounds).map(|corner| [corner.map(f64::from); 2]);
            let [min, max] = corners.into_iter().fold(corners[0], union);
            [min[0], min[1], max[0], max[1]].map(|metres| metres as f32)
        });
        Ok(())
    }

    fn file_names(_: &mut RiversDef) -> Vec<&mut String> {
        Vec::new()
    }
}

/// A road whose other keys have been checked.
pub(super) fn found_road(def: &Road, way: &FindWay, context: &mut Context) -> Result<Op, Problem> {
    let Context { terrain, place, id, .. } = *context;
    if def.heights.is_some() {
        return Err(place.key("heights").problem("a road that finds its way takes no `heights`"));
    }
    let stops = InvalidValue::check("the number of stops", def.path.len() as f32, 2.0..=256.0, "");
    place.key("path").check(stops)?;
    let finder = place.check(RoadFinder::new(def.width, def.grade.unwrap_or(0.12)))?;
    let keys = place.key("find");
    let finder = keys.set("earthworks", finder, way.earthworks, RoadFinder::with_earthworks)?;
    let [bridge, tunnel] = [def.bridge.unwrap_or(5.0), def.tunnel.unwrap_or(10.0)];
    let def = &Road { bridge: Some(bridge), tunnel: Some(tunnel), ..def.clone() };
    let role = def.role(context)?;
    let finder =
        keys.key("bridge").check(finder.with_bridges(bridge, way.bridge.unwrap_or(8.0)))?;
    let finder =
        keys.key("tunnel").check(finder.with_tunnels(tunnel, way.tunnel.unwrap_or(15.0)))?;

    let pose = Transform::turned([def.at[0], 0.0, def.at[1]], (def.angle % 360.0).to_radians());
    let (pose, [across, down]) = (place.check(pose)?, def.scale.unwrap_or_default().into());
    let stops = def.path.iter().map(|&[x, z]| pose.to_world([x * across, 0.0, z * down]));
    let stops: Vec<_> = stops.map(|[x, _, z]| [x, z]).collect();
    let extent @ [min, max] = stops.iter().fold([stops[0]; 2], |all, &stop| union(all, [stop; 2]));
    let diagonal = libm::hypot(max[0] - min[0], max[1] - min[1]) as f32;
    let margin = way.margin.unwrap_or((diagonal / 2.0).max(20.0 * def.width).min(1e6));
    keys.key("margin").check(InvalidValue::check("margin", margin, 0.0..=1e6, "m"))?;
    let samples = samples_in(terrain, grown(extent, margin.into()));

    let roughness = def.outline_noise.as_ref().map_or(0.0, |noise| noise.amplitude);
    let sides = def.shoulder + def.skirt.unwrap_or(def.width) + def.material_fade.unwrap_or(1.0);
    // A stop may lie beyond the terrain, and then the road passes along its edge.
    let presence = around(terrain, samples, 4.0 * def.width + sides + roughness + diagonal / 100.0);
    let path = stops.iter().map(|stop| stop.map(|metres| metres as f32)).collect();
    let road = Road {
        id: Some(id.to_owned()),
        path,
        at: [0.0; 2],
        angle: 0.0,
        scale: None,
        ..def.clone()
    };
    let search = RoadSearch { finder, road, role, terrain: bare(terrain), presence };
    let sampling = Sampling::new(terrain.heights.grid(), samples, Pick::Own);
    finding_op((Task::Road(search.into()), sampling), &def.material, context)
}

/// Where its shapes lie is not known yet, so its steps cover all that they might.
fn finding_op(
    task: (Task, Sampling),
    material: &Option<String>,
    context: &mut Context,
) -> Result<Op, Problem> {
    let Context { terrain, place, .. } = *context;
    material
        .iter()
        .try_for_each(|name| terrain.material_id(name, &place.key("material")).map(drop))?;
    context.checker.spend(place, SEARCH_COST)?;
    let survey = Survey { rules: None, task: Some(task) };
    let writes = survey.presence().cloned().unwrap_or_default();
    let channels =
        [Channel::Heights].into_iter().chain(material.as_ref().map(|_| Channel::Weights));
    let op = context
        .op(channels.map(|map| Step::pointwise(Effect::Found, map, writes.clone(), SAMPLE)))?;
    Ok(Op { probe: Some(survey.into_probe()), ..op })
}

/// The corners of the quads under an extent.
fn samples_in(terrain: &Terrain, extent: Extent) -> CellRect {
    let quads = terrain.quads_under(extent);
    let last = terrain.heights.bounds().clamp_cell(quads.max().map(|c| c + 1));
    CellRect::new(terrain.heights.bounds().clamp_cell(quads.min()), last)
}

fn around(terrain: &Terrain, samples: CellRect, metres: f32) -> SampleSet {
    // A coarse copy may reach past its samples, and water lies a little beyond its skirt.
    let slack = 8 + (samples.size()[0].max(samples.size()[1]) / 256) as u32;
    samples_in(terrain, grown(terrain.extent_of(samples.grown(slack)), metres.into())).into()
}

/// The terrain with its materials and its sea, and no edits.
fn bare(terrain: &Terrain) -> Terrain {
    Terrain { materials: terrain.materials.clone(), sea: terrain.sea, ..terrain.blank() }
}
