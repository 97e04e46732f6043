//! Rewrites an included level into the space, the IDs and the folder of the one that includes it.

use crate::document::{AreaDef, Elevation, FloorEdit, Item, Named, ScatterDef, TerrainDef};
use crate::document::{each_list, file_stem, is_file_name, visit};
use crate::placing::Placing;
use crate::problem::Place;
use crate::{Level, Problem, edits};

/// `file` is where the level's keys are.
pub(super) fn relocate(level: &mut Level, to: &Placing, file: &Place) -> Result<(), Problem> {
    each_list!(level, |list, _place| visit(list, &mut |item| rename(item, to)), mut);
    let bounds = level.terrain.as_ref().and_then(|terrain| terrain.bounds);
    if let Some(terrain) = &mut level.terrain {
        let (list, to) = (file.key("terrain.edits"), &Placing { bounds, ..to.clone() });
        for (index, edit) in terrain.edits.iter_mut().enumerate() {
            let place = edit.place(&list, index);
            let lifted = to.over_ground.map(|_| edit.clone());
            edits::relocate(edit, to, &place)?;
            if let Some(mut lifted) = lifted {
                edits::relocate(&mut lifted, &Placing { y: 1.0, ..to.clone() }, &place)?;
                if lifted != *edit {
                    return Err(place.problem(
                        "its heights are fixed, and it is part of the ground that its level's include \
                         counts from; make it `relative`, or give the include a plain `y`",
                    ));
                }
            }
        }
        settings(terrain, to);
    }
    for floor in &mut level.floors {
        to.pose(&mut floor.at, &mut floor.angle);
        to.elevation(&mut floor.y);
    }
    for end in level.connectors.iter_mut().flat_map(|def| [&mut def.from, &mut def.to]) {
        end.layer.insert_str(0, &to.prefix);
    }
    for building in &mut level.buildings {
        to.pose(&mut building.at, &mut building.angle);
        building.y.iter_mut().for_each(|y| to.elevation(y));
    }
    for solid in &mut level.solids {
        let (counts_from_zero, along) =
            (solid.has_points_in_space(), solid.along_mut().map(|along| to.along(along)));
        let pose = solid.pose_mut();
        if along.is_none() {
            to.pose(pose.at, pose.angle);
        }
        *pose.y = pose.y.or(counts_from_zero.then_some(Elevation::Fixed(0.0)));
        pose.y.iter_mut().for_each(|y| to.elevation(y));
    }
    for object in &mut level.objects {
        object.at.iter_mut().for_each(|at| to.pose(at, &mut object.angle));
        object.along.iter_mut().for_each(|along| to.along(along));
        object.y.iter_mut().for_each(|y| to.elevation(y));
        object.layer.iter_mut().for_each(|name| name.insert_str(0, &to.prefix));
    }
    level.scatter.iter_mut().for_each(|def| scatter(def, to, bounds));
    Ok(())
}

fn rename(item: &mut impl Item, to: &Placing) {
    *item.header_mut().0 = Some([&to.prefix, item.name()].concat());
}

/// They count only if no level before this one has terrain.
fn settings(terrain: &mut TerrainDef, to: &Placing) {
    to.lift(
        [&mut terrain.base]
            .into_iter()
            .chain(&mut terrain.sea_level)
            .chain(terrain.range.iter_mut().flatten()),
    );
    let spacing = terrain.steps();
    let Some(bounds) = &mut terrain.bounds else { return };
    let corners = to.corners(*bounds);
    for axis in 0..2 {
        let [least, most] = [f32::min, f32::max]
            .map(|pick| corners.iter().fold(corners[0][axis], |a, b| pick(a, b[axis])));
        let steps = ((most - least) / spacing[axis] - 0.02).ceil();
        (bounds[axis], bounds[axis + 2]) = (least, least + steps * spacing[axis]);
    }
}

fn scatter(def: &mut ScatterDef, to: &Placing, bounds: Option<[f32; 4]>) {
    let bounds = bounds.filter(|_| def.layer.is_none());
    to.reach(def.reach_mut(), bounds);
    def.exclude.iter_mut().for_each(|area| to.area(area));
    let names = def.avoid.iter_mut().map(|avoid| &mut avoid.scatter).chain(&mut def.layer);
    names.for_each(|name| name.insert_str(0, &to.prefix));
    // On a layer, yaw counts from the layer, which turns.
    if let Some([least, most]) = def.yaw.as_mut().filter(|_| def.layer.is_none()) {
        let turned = *least + to.angle;
        let start = if (-360.0..=360.0 - (*most - *least)).contains(&turned) {
            turned
        } else {
            turned.rem_euclid(360.0) - 360.0
        };
        (*least, *most) = (start, (*most - *least + start).min(360.0));
    }
}

/// Passes each file name through `rename`.
pub(super) fn name_files(level: &mut Level, rename: impl Fn(&str) -> String) {
    let change = |name: &mut String| *name = rename(name);
    let materials = |names: &mut dyn Iterator<Item = &mut String>| {
        names.filter(|name| file_stem(name).is_some()).for_each(change);
    };
    materials(&mut level.materials.values_mut().flat_map(|def| def.file_names()));
    materials(&mut level.connectors.iter_mut().flat_map(|def| &mut def.material));
    materials(&mut level.auto_connectors.iter_mut().flat_map(|def| &mut def.material));
    for terrain in level.terrain.iter_mut() {
        materials(&mut terrain.materials.iter_mut());
        terrain.edits.iter_mut().flat_map(edits::file_names).for_each(change);
    }
    for floor in &mut level.floors {
        floor.heightmap.iter_mut().for_each(|image| change(&mut image.file));
        let own = [&mut floor.material, &mut floor.wall_material, &mut floor.ceiling_material];
        let slots = floor.heightmap.iter_mut().flat_map(|image| &mut image.slots);
        materials(&mut own.into_iter().flatten().chain(slots));
    }
    materials(&mut level.solids.iter_mut().flat_map(|solid| solid.pose_mut().material));
    let storeys = level.buildings.iter_mut().flat_map(|building| &mut building.painted);
    let floors = level.floors.iter_mut().map(|floor| &mut floor.edits);
    for edits in floors.chain(storeys.map(|storey| &mut storey.edits)) {
        visit(edits, &mut |edit| {
            materials(&mut edit.materials_mut().iter_mut());
            if let FloorEdit::Plan(plan) = edit {
                plan.file.iter_mut().for_each(change);
            }
        });
    }
    for def in &mut level.scatter {
        def.reach_mut().file_names().into_iter().for_each(change);
        def.exclude.iter_mut().flat_map(AreaDef::file_name).for_each(change);
        def.id = def.id.take().or((!def.model.is_empty()).then(|| def.model.clone()));
    }
    let models = level.objects.iter_mut().filter_map(|object| object.model.as_mut());
    let models =
        models.chain(level.scatter.iter_mut().flat_map(|def| {
            def.models.iter_mut().map(|one| &mut one.model).chain([&mut def.model])
        }));
    let styles = level.buildings.iter_mut().filter_map(|building| building.style.as_mut());
    models.chain(styles).filter(|name| is_file_name(name)).for_each(change);
}
