//! A build with no tiles, plan or cache.

use hf_brush::Volume;
use hf_grid::HeightSource;

use crate::check::{Assets, Checker, Obstacles, layers_of};
use crate::document::Item;
use crate::edits::prepare;
use crate::extent::chunks_under;
use crate::ground::{Channel, Finding, FlatEdit, Source, TILE, flatten_parts, unwatched};
use crate::include::read_includes;
use crate::material::Palette;
use crate::parts::Parts;
use crate::{Earthwork, FileError, Level, ProblemKind, Resolver, Scattered, Scene, Terrain};

/// Everything in the level must have an ID. Of the warnings that need the ground, it gives only those
/// for edits that change nothing.
pub fn plain_build(level: &Level, files: &mut dyn Resolver) -> Result<Scene, FileError> {
    let included = read_includes(level, files)?;
    let parts = Parts { own: level, included: &included };
    let (mut assets, mut scene) = (Assets::default(), Scene::default());
    let checker = &mut Checker::new(files, &mut assets, &mut scene);
    checker.scene.palette = Palette::new(parts, &mut checker.files)?;

    if let Some(mut terrain) = checker.blank_terrain(parts, true)? {
        let mut before_groups = Vec::new();
        for edit in flatten_parts(parts, 0) {
            apply(checker, &mut terrain, &edit, &mut before_groups)?;
        }
        checker.scene.terrain = Some(terrain);
    }
    for (def, place) in layers_of(parts, checker.scene.limits)? {
        let layer = checker.painted_layer(def, &place)?;
        let id = checker.scene.layers.add(layer)?;
        checker.dress(id, def, &place)?;
    }
    checker.connectors(parts)?;
    for (blueprint, place) in checker.blueprints(parts, |_| None)? {
        let house = blueprint.stand(checker.scene, &place)?;
        checker.scene.buildings.insert(blueprint.def.name().to_owned(), house);
    }
    for (mut object, _) in checker.objects(parts)? {
        if let ([x, _, z], true) = (object.position, object.follows_terrain) {
            object.position[1] = checker.scene.terrain_height([x, z]).unwrap_or(0.0);
        }
        checker.scene.objects.push(object);
    }
    for scatter in checker.scatters(parts)? {
        let (everywhere, obstacles) =
            (chunks_under([[-1e5; 2], [1e5; 2]]), Obstacles::of(checker.scene));
        let (instances, _) =
            scatter.place_in((checker.scene, &obstacles), everywhere, &mut unwatched)?;
        let (id, model) = (scatter.def.name().to_owned(), scatter.model);
        checker.scene.scatter.push(Scattered { id, model, instances });
    }
    Ok(scene)
}

fn apply(
    checker: &mut Checker,
    terrain: &mut Terrain,
    edit: &FlatEdit,
    before_groups: &mut Vec<Terrain>,
) -> Result<(), FileError> {
    let (op, before, bounds) =
        (prepare(checker, terrain, edit)?, terrain.clone(), terrain.samples());
    let earlier = terrain.shapes.iter().map(|shape| &**shape);
    let finding =
        op.probe.as_ref().map(|probe| probe.find(&terrain.heights, earlier)).transpose()?;
    before_groups.extend((edit.source == Source::Open).then(|| before.clone()));
    let start = matches!(edit.source, Source::Close(_)).then(|| before_groups.pop()).flatten();
    for step in &op.steps {
        let of_start = |(tile, samples)| {
            Some((tile, Some(start.as_ref()?.tile_data(step.channel, samples).into())))
        };
        let start: Vec<_> = bounds.split(TILE).filter_map(of_start).collect();
        if let Some(mut erosion) = step.run(terrain, finding.as_ref(), bounds, &start)? {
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
    if let Some(Finding::Shape(shape)) = finding {
        let is_new =
            shape.water.is_some() && terrain.shapes.iter().all(|old| old.water != shape.water);
        is_change |= shape.is_road || is_new;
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
