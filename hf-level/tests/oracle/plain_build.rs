//! A build with no tiles, plan or cache.

use hf_brush::Volume;
use hf_grid::{HeightSource, Heightfield};
use hf_sdf::PlacedShape;

use crate::check::{Assets, Checker, Obstacles, ShapeInPlan, layers_of};
use crate::cutting::{Surroundings, Tiling, WorksLooks};
use crate::document::{Item, Landmark};
use crate::edits::prepare;
use crate::extent::chunks_under;
use crate::ground::{
    Channel, Finding, FlatEdit, Op, OtherWaters, ShapeProbe, ShoreProbe, Source, Sources, TILE,
    flatten_parts, overhangs, settle_breaches, unwatched,
};
use crate::include::read_includes;
use crate::material::Palette;
use crate::parts::Parts;
use crate::problem::Place;
use crate::{Earthwork, FileError, Level, ProblemKind, Resolver, Scattered, Scene, Terrain};

/// Everything in the level must have an ID. Of the warnings that need the ground, it gives only those
/// for edits that change nothing.
pub fn plain_build(level: &Level, files: &mut dyn Resolver) -> Result<Scene, FileError> {
    let included = read_includes(level, files)?;
    let parts = Parts { own: level, included: &included };
    let (mut assets, mut scene) = (Assets::default(), Scene::default());
    let checker = &mut Checker::new(files, &mut assets, &mut scene);
    checker.scene.palette = Palette::new(parts, &mut checker.files)?;

    let mut shapes = Vec::new();
    if let Some(mut terrain) = checker.blank_terrain(parts, true)? {
        let (edits, mut before_groups, mut findings) =
            (flatten_parts(parts, 0), Vec::new(), Vec::new());
        let ops = edits.iter().map(|edit| prepare(checker, &terrain, edit));
        let ops = ops.collect::<Result<Vec<_>, _>>()?;
        let mut grounds = Vec::new();
        for (edit, op) in edits.iter().zip(&ops) {
            let outlines = |from: &Landmark| {
                let all = edits.iter().zip(&ops).enumerate();
                let own = |at: usize| findings.get(at).and_then(Option::as_ref);
                all.flat_map(|(at, (edit, op))| op.outlines(edit.id, own(at), from)).collect()
            };
            let finding = find(&terrain, op, &outlines)?;
            apply(
                checker,
                &mut terrain,
                (edit, op, finding.clone()),
                &mut before_groups,
                &mut shapes,
            )?;
            findings.push(finding);
            grounds.push(op.survey().map(|_| terrain.heights.clone()));
        }
        settle_water(&mut terrain, ops.iter().zip(&findings).zip(&grounds))?;
        checker.scene.terrain = Some(terrain);
    }
    for (def, place) in layers_of(parts, checker.scene.limits)? {
        if let Some((terrain, point)) = checker.scene.terrain.as_ref().zip(def.y.datum(def.at)) {
            checker.grounds.insert(def.name().to_owned(), terrain.datum_at(point));
        }
        let layer = checker.painted_layer(def, &place)?;
        let id = checker.scene.layers.add(layer)?;
        checker.dress(id, def, &place)?;
    }
    checker.connectors(parts)?;
    let solids = checker.solids((&shapes, parts), |_| None)?;
    checker.scene.solids = solids.into_iter().map(|(solid, _)| solid).collect();
    let houses = checker.blueprints(parts, |_| None)?;
    for (blueprint, place) in &houses {
        let house = blueprint.stand(checker.scene, place)?;
        checker.scene.buildings.insert(blueprint.def.name().to_owned(), house);
    }
    let objects = checker.objects((&shapes, parts), &houses)?;
    let obstacles = Obstacles::of(checker.scene, &objects);
    cut_every_tile(checker, &obstacles)?;
    let stood = objects.iter().filter_map(|object| object.stand(checker.scene));
    checker.scene.objects = stood.map(|(object, _)| object).collect();
    for scatter in checker.scatters(parts)? {
        let everywhere = chunks_under([[-1e5; 2], [1e5; 2]]);
        let (instances, _) =
            scatter.place_in((checker.scene, &obstacles), everywhere, &mut unwatched)?;
        let (id, model) = (scatter.def.name().to_owned(), scatter.model);
        checker.scene.scatter.push(Scattered { id, model, instances });
    }
    Ok(scene)
}

/// Settles the lakes and then the rivers, each against all other water. With each operation come its
/// finding and, if it is a survey, the ground that it left.
fn settle_water<'a>(
    terrain: &mut Terrain,
    ops: impl Iterator<Item = ((&'a Op, &'a Option<Finding>), &'a Option<Heightfield>)>,
) -> Result<(), FileError> {
    // For each shape, how it settles if it was drawn, and else how it was found.
    let mut origins = Vec::new();
    for ((op, finding), ground) in ops {
        let drawn = op.probe.as_ref().and_then(|probe| probe.shape());
        origins.extend(drawn.map(|shape| (shape.settles().then_some(shape), None)));
        let found = finding.iter().flat_map(Finding::findings).flat_map(|all| &all.shapes);
        origins.extend(found.map(|one| (None, ground.as_ref().map(|ground| (one, ground)))));
    }
    for are_rivers in [false, true] {
        let shapes = terrain.shapes.clone();
        for (index, shape) in shapes.iter().enumerate().filter(|one| one.1.is_river() == are_rivers)
        {
            let others = [&shapes[..index], &shapes[index + 1..]].into_iter().flatten();
            let others: Vec<_> = others.map(|other| &**other).collect();
            let finished = &terrain.heights;
            let others = OtherWaters { sea: terrain.sea, shapes: &others };
            match origins[index] {
                (Some(ShapeProbe { spread, open_banks: Some(open_banks), .. }), _) => {
                    let breaches = shape.breaches_since(open_banks, finished, others);
                    terrain.shapes[index] =
                        settle_breaches(shape, *spread, &breaches, finished, others)?;
                }
                (Some(&ShapeProbe { spread, keeps_level, .. }), _) => {
                    let shore = ShoreProbe { sea: terrain.sea, spread, keeps_level };
                    terrain.shapes[index] = shore.settle(shape, finished, others.shapes)?;
                }
                (None, Some((water, ground))) => {
                    let mut gaps = overhangs(water.rim(terrain), finished, others);
                    gaps.retain(|gap| gap.is_breach(gap.point.bank(ground), others));
                    let breaches = Vec::from_iter(gaps.iter().map(|gap| gap.point));
                    terrain.shapes[index] =
                        settle_breaches(shape, water.spread(), &breaches, finished, others)?;
                }
                (None, None) => {}
            }
        }
    }
    Ok(())
}

/// The random levels lie within 300 m of the origin.
fn cut_every_tile(checker: &mut Checker, obstacles: &Obstacles) -> Result<(), FileError> {
    let [stone, dirt] = ["stone", "dirt"]
        .map(|name| checker.scene.palette.get(name, &Place::root(""), &mut checker.files));
    checker.scene.works_looks = WorksLooks { stone: Some(stone?), dirt: Some(dirt?) };
    let (tiling, scene) = (Tiling::of(checker.scene), &mut *checker.scene);
    let shapes = scene.terrain.iter().flat_map(|terrain| &terrain.shapes);
    let works: Vec<_> = shapes.filter(|shape| shape.is_road() || shape.is_pad()).cloned().collect();
    for tile in tiling.under([[-300.0; 2], [300.0; 2]]).cells() {
        let cut =
            Surroundings { scene, obstacles, works: &works, solids: &scene.solids }.cut(tile, None);
        scene.set_cut(tile, cut);
    }
    Ok(())
}

fn find(
    terrain: &Terrain,
    op: &Op,
    outlines: &dyn Fn(&Landmark) -> Vec<PlacedShape>,
) -> Result<Option<Finding>, FileError> {
    let earlier = terrain.shapes.iter().map(|shape| &**shape);
    let Some(survey) = op.survey() else {
        return Ok(op
            .probe
            .as_ref()
            .map(|probe| probe.find(&terrain.heights, earlier))
            .transpose()?);
    };
    let (mut state, rules) =
        (survey.begin(None), survey.rules.iter().flat_map(|all| &all.distances));
    survey.gather(&mut state, &terrain.heights, terrain.samples());
    let outlines = rules.map(|rule| outlines(&rule.from)).collect();
    let sources = Sources { outlines, shapes: earlier.collect(), twin: None };
    Ok(Some(Finding::Survey(survey.finish(state, sources, false)?.into())))
}

fn apply(
    checker: &mut Checker,
    terrain: &mut Terrain,
    (edit, op, finding): (&FlatEdit, &Op, Option<Finding>),
    before_groups: &mut Vec<Terrain>,
    shapes: &mut Vec<ShapeInPlan>,
) -> Result<(), FileError> {
    let (before, bounds) = (terrain.clone(), terrain.samples());
    let shape = op.probe.as_ref().and_then(|probe| probe.shape());
    shapes.extend(
        shape.and_then(|shape| ShapeInPlan::of(&shape.id, &shape.form, &shape.role, terrain)),
    );
    let earlier = before.shapes.iter().filter(|_| matches!(edit.source, Source::Pad(_)));
    let spared: Vec<_> = earlier.flat_map(|shape| shape.role.spared(Some(shape))).collect();
    before_groups.extend((edit.source == Source::Open).then(|| before.clone()));
    let start = matches!(edit.source, Source::Close(_)).then(|| before_groups.pop()).flatten();
    for step in &op.steps {
        let of_start = |(tile, samples)| {
            Some((tile, Some(start.as_ref()?.tile_data(step.channel, samples).into())))
        };
        let start: Vec<_> = bounds.split(TILE).filter_map(of_start).collect();
        if let Some(mut erosion) =
            step.run(terrain, finding.as_ref(), bounds, [0, 1], &start, &spared)?
        {
            erosion.advance(u32::MAX);
            terrain.runoff = erosion.finish(&mut terrain.heights)?.1.or(terrain.runoff.take());
        }
        if step.is_earthwork() {
            let (place, volume) = (edit.place.to_string(), moved(&before, terrain));
            terrain.earthworks.push(Earthwork { place, id: None, volume });
        }
    }
    let differs = |(_, tile)| {
        Channel::ALL.iter().any(|&map| before.tile_data(map, tile) != terrain.tile_data(map, tile))
    };
    let mut is_change = bounds.split(TILE).any(differs);
    let findings = finding.as_ref().and_then(Finding::findings);
    if let (Source::Scatter(_), Some(reading)) =
        (edit.source, findings.and_then(|all| all.reading.clone()))
    {
        terrain.readings.insert(edit.id.to_owned(), reading);
    }
    for shape in finding.iter().flat_map(Finding::shapes).cloned() {
        let is_new =
            shape.water.is_some() && terrain.shapes.iter().all(|old| old.water != shape.water);
        is_change |= shape.is_road() || is_new || findings.is_some();
        terrain.shapes.push(shape);
    }
    if !is_change && matches!(edit.source, Source::Edit(_)) {
        checker.warn(ProblemKind::NoEffect, &edit.place, "this edit changes nothing");
    }
    Ok(())
}

fn moved(before: &Terrain, after: &Terrain) -> Volume {
    let mut volume = Volume::default();
    for sample in after.samples().cells() {
        let rise = f64::from(after.heights.height(sample) - before.heights.height(sample));
        *(if rise < 0.0 { &mut volume.cut } else { &mut volume.fill }) +=
            rise.abs() * after.quad_area();
    }
    volume
}
