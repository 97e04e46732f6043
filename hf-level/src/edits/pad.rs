//! The level ground under a building.

use hf_grid::HeightSource;
use hf_sdf::Shape;

use super::kind::{Context, Kind};
use super::shapes;
use crate::Problem;
use crate::check::{building_frame, plan_rectangle};
use crate::document::{BuildingDef, Elevation, Grounding, Mode, Rect};
use crate::ground::{Op, Probe, ProbeKind, Role, pad_name};

/// How far a pad is level beyond the walls.
const APRON: f32 = 1.0;

/// Levels the rectangle round the ground storey.
pub(super) fn check(def: &BuildingDef, context: &mut Context) -> Result<Op, Problem> {
    let Context { checker, terrain, place, .. } = context;
    let kit = checker.kit_of(def, place)?;
    let [min, max] = plan_rectangle(&checker.lower_plan(def, 0, place)?, &kit);
    let middle = [(min[0] + max[0]) / 2.0, 0.0, (min[1] + max[1]) / 2.0];
    let [x, _, z] = building_frame(def, place)?.to_world(middle);
    let walls = Shape::rect([0, 1].map(|axis| max[axis] - min[axis]), 0.0)
        .and_then(|walls| walls.with_position([x as f32, z as f32]))
        .and_then(|walls| walls.with_angle((def.angle % 360.0).to_radians()))
        .ok();
    if def.ground != Grounding::Pad {
        return Ok(Op { walls, ..Op::default() });
    }
    // Every triangle under the walls must be level, however coarse the terrain.
    let [dx, dz] = terrain.heights.grid().spacing();
    let margin = APRON + (dx * dx + dz * dz).sqrt();
    let pad = Rect::new([0, 1].map(|axis| max[axis] - min[axis] + 2.0 * margin))
        .at([x as f32, z as f32])
        .angle(def.angle)
        .mode(Mode::Set)
        .relative(!matches!(def.y, Some(Elevation::Fixed(_))))
        .height(def.y.unwrap_or_default().metres())
        .skirt(def.skirt.unwrap_or(4.0));
    let mut op = shapes::Rect::check(
        &pad,
        &mut Context { checker, terrain, id: &pad_name(context.id), place },
    )?;
    if let Some(Probe { reads, kind: ProbeKind::Shape(shape) }) = &mut op.probe {
        let datum = def.y.and_then(|y| y.datum(def.at));
        shape.role = Role::Pad { outline: shape.form.place(&|_| 0.0).into(), datum };
        datum.inspect(|&point| *reads = Probe::height_at(point, &terrain.heights).reads);
    }
    Ok(Op { walls, ..op })
}
