//! The level ground under a building.

use hf_grid::HeightSource;

use super::kind::{Context, Kind};
use super::shapes;
use crate::Problem;
use crate::check::{building_frame, plan_rectangle};
use crate::document::{BuildingDef, Mode, Rect};
use crate::ground::{Op, pad_name};

/// How far a pad is level beyond the walls.
const APRON: f32 = 1.0;

/// Levels the rectangle round the ground storey.
pub(super) fn check(def: &BuildingDef, context: &mut Context) -> Result<Op, Problem> {
    let Context { checker, terrain, place, .. } = context;
    let [min, max] = plan_rectangle(&checker.lower_plan(def, 0, place)?);
    let middle = [(min[0] + max[0]) / 2.0, 0.0, (min[1] + max[1]) / 2.0];
    let [x, _, z] = building_frame(def, place)?.to_world(middle);
    // Every triangle under the walls must be level, however coarse the terrain.
    let [dx, dz] = terrain.heights.grid().spacing();
    let margin = APRON + (dx * dx + dz * dz).sqrt();
    let pad = Rect::new([0, 1].map(|axis| max[axis] - min[axis] + 2.0 * margin))
        .at([x as f32, z as f32])
        .angle(def.angle)
        .mode(Mode::Set)
        .relative(def.y.is_none())
        .height(def.y.unwrap_or(0.0))
        .skirt(def.skirt.unwrap_or(4.0));
    shapes::Rect::check(&pad, &mut Context { checker, terrain, id: &pad_name(context.id), place })
}
