use std::sync::Arc;

use hf_grid::{HeightSource, Transform};

use super::kind::{Context, Kind};
use crate::check::blank_ground;
use crate::document::{KeptShape, PerAxis, TerrainDef, TerrainEdit, TerrainSnapshot};
use crate::ground::{Channel, Effect, Op, Probe, ProbeKind, Step};
use crate::placing::Placing;
use crate::problem::Place;
use crate::snapshot::{DAMAGED, restore_tile, unpack_heights};
use crate::{Problem, Terrain};

pub(super) struct Snapshot;

impl Kind for Snapshot {
    type Keys = TerrainSnapshot;

    fn check(def: &TerrainSnapshot, context: &mut Context) -> Result<Op, Problem> {
        let Context { checker, terrain, place, .. } = context;
        let settings = TerrainDef::new().bounds(def.bounds).spacing(PerAxis::Each(def.spacing));
        let then = blank_ground(&settings.base(def.base), place)?.bounds();
        let (grid, bounds) = (terrain.heights.grid(), terrain.heights.bounds());
        let (offset, within) = grid.locate(middle_of_first_quad(def.bounds, terrain));
        if def.spacing != grid.spacing() || within.iter().any(|t| (t - 0.5).abs() > 0.02) {
            return Err(place.problem(format!(
                "the snapshot has samples every {:?} m from {:?}, and the terrain's must lie on those",
                def.spacing,
                &def.bounds[..2]
            )));
        }
        checker.spend(place, (bounds.area() + def.tiles.len() as u64 * 4096) * 16)?;
        let ids =
            def.materials.iter().map(|name| terrain.material_id(name, &place.key("materials")));
        let ids = ids.collect::<Result<Vec<_>, _>>()?;

        let mut ground = Terrain { base: def.base, ..terrain.blank() }.blank();
        for (index, text) in def.tiles.iter().enumerate() {
            let restored = restore_tile(&mut ground, text, (then, offset), &ids);
            restored.ok_or_else(|| place.key("tiles").index(index).problem(DAMAGED))?;
        }
        let ground = Arc::new(ground);
        let step = |channel| {
            Step::pointwise(Effect::Restore(Arc::clone(&ground)), channel, bounds.into(), 1)
        };
        Ok(Op::of(Channel::ALL.map(step)))
    }

    fn relocate(_: &mut TerrainSnapshot, to: &Placing, place: &Place) -> Result<(), Problem> {
        if to.frame != Transform::IDENTITY || to.y != 0.0 {
            return Err(place.problem("an include cannot move or turn a terrain snapshot"));
        }
        Ok(())
    }

    fn file_names(_: &mut TerrainSnapshot) -> Vec<&mut String> {
        Vec::new()
    }
}

/// `bounds` are those of the snapshot that the shape is in. `check` takes any kind of edit.
pub(super) fn kept_shape(
    kept: &KeptShape,
    bounds: [f32; 4],
    Context { checker, terrain, id, place }: &mut Context,
    check: fn(&TerrainEdit, &mut Context) -> Result<Op, Problem>,
) -> Result<Op, Problem> {
    let offset = terrain.heights.grid().locate(middle_of_first_quad(bounds, terrain)).0;
    let heights = |text: &str| unpack_heights(text, offset).ok_or_else(|| place.problem(DAMAGED));
    let (recorded, open_banks) =
        (heights(&kept.ground)?, kept.banks.as_deref().map(heights).transpose()?);
    let edit = kept.edit.as_ref().ok_or_else(|| place.problem(DAMAGED))?;
    let place = &place.key("edit");
    let id = edit.id().map_or("", |_| id);
    let Op { mut probe, steps, .. } = check(edit, &mut Context { checker, terrain, id, place })?;
    if let Some(Probe { reads, kind: ProbeKind::Shape(shape) }) = &mut probe {
        // It needs no ground, but a road still joins the earlier ones where it runs.
        (*reads, shape.recorded) = (shape.road.clone().unwrap_or_default(), Some(recorded));
        shape.open_banks = open_banks;
    } else if !steps.is_empty() {
        return Err(place.problem("expected a shape"));
    }
    Ok(Op { probe, ..Op::default() })
}

/// It lies in one quad of the terrain whatever the rounding, which the first sample itself may not.
fn middle_of_first_quad(bounds: [f32; 4], terrain: &Terrain) -> [f32; 2] {
    [0, 1].map(|axis| bounds[axis] + terrain.heights.grid().spacing()[axis] / 2.0)
}
