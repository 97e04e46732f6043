//! A terrain tile is its heights, the indices of its holes, and then each material with its weights.

use std::collections::BTreeMap;
use std::sync::Arc;

use hf_grid::{Cell, CellRect, HeightSource};

use super::packing::{DAMAGED, pack, push_words, take_words, tile_of, unpack};
use crate::build::{Builder, blank_ground};
use crate::document::{KeptShape, PerAxis, TerrainDef, TerrainEdit, TerrainSnapshot};
use crate::ground::{Channel, Effect, LevelShape, Op, Probe, ProbeKind, Sheet, Step, TILE};
use crate::problem::Place;
use crate::{Problem, Terrain};

/// Heights, holes and 256 materials.
const MAX_TILE_BYTES: usize = 1 << 21;
const MAX_RECORD_BYTES: usize = 1 << 26;

pub(super) fn tiles_of(terrain: &Terrain) -> Vec<String> {
    let (blank, mut tiles) = (terrain.blank(), Vec::new());
    for (tile, samples) in terrain.heights.bounds().split(TILE) {
        let sheets = Channel::ALL.map(|channel| terrain.sheet(channel, samples));
        let is_blank = |(sheet, channel): (&Sheet, Channel)| {
            sheet.difference(&blank.sheet(channel, samples), samples).is_none()
        };
        if sheets.iter().zip(Channel::ALL).all(is_blank) {
            continue;
        }
        let mut bytes = Vec::new();
        for sheet in sheets {
            match sheet {
                Sheet::Heights(heights) => {
                    push_words(heights.into_iter().map(f32::to_bits), &mut bytes)
                }
                Sheet::Holes(cut) => push_words(cut.into_iter().map(u32::from), &mut bytes),
                Sheet::Weights(planes) => bytes.extend(
                    planes.into_iter().flat_map(|(id, weights)| [id].into_iter().chain(weights)),
                ),
            }
        }
        tiles.push(pack(tile, &bytes));
    }
    tiles
}

/// What a snapshot has to keep of a road or water, besides its effect on the ground.
pub(super) fn keep(edit: &TerrainEdit, shape: &LevelShape) -> KeptShape {
    let (read, mut bytes): (BTreeMap<_, _>, _) =
        (shape.ground_read.iter().copied().collect(), Vec::new());
    (0..2).for_each(|axis| push_words(read.keys().map(|at| at[axis] as u32), &mut bytes));
    push_words(read.values().map(|height| height.to_bits()), &mut bytes);
    KeptShape { edit: Some(Box::new(edit.clone())), ground: pack([0, 0], &bytes) }
}

impl Builder<'_> {
    /// `bounds` are those of the snapshot that the shape is in.
    pub(crate) fn kept_shape(
        &mut self,
        terrain: &Terrain,
        (kept, bounds): (&KeptShape, [f32; 4]),
        place: &Place,
    ) -> Result<Op, Problem> {
        let offset = terrain.heights.grid().locate(middle_of_first_quad(bounds, terrain)).0;
        let recorded = unpack(&kept.ground, MAX_RECORD_BYTES).and_then(|bytes| {
            let bytes = &mut &bytes[..];
            let (xs, zs, heights) = (take_words(bytes)?, take_words(bytes)?, take_words(bytes)?);
            let shift = |c: u32, axis: usize| (c as i32).saturating_add(offset[axis]);
            let samples = xs.into_iter().zip(zs).map(|(x, z)| [shift(x, 0), shift(z, 1)]);
            Some(samples.zip(heights.into_iter().map(f32::from_bits)).collect())
        });
        let (edit, recorded) =
            kept.edit.as_ref().zip(recorded).ok_or_else(|| place.problem(DAMAGED))?;
        let mut probe = self.shape(terrain, edit, &place.key("edit"))?.probe;
        if let Some(Probe { reads, kind: ProbeKind::Shape(shape) }) = &mut probe {
            // It needs no ground, but a road still joins the earlier ones where it runs.
            (*reads, shape.recorded) = (shape.road.clone().unwrap_or_default(), Some(recorded));
        }
        Ok(Op { probe, ..Op::default() })
    }

    pub(crate) fn restore(
        &mut self,
        terrain: &Terrain,
        def: &TerrainSnapshot,
        place: &Place,
    ) -> Result<Op, Problem> {
        let settings = TerrainDef::new().bounds(def.bounds).spacing(PerAxis::Each(def.spacing));
        let then = Terrain::new(blank_ground(&settings.base(def.base), place)?, def.base);
        let (grid, bounds) = (terrain.heights.grid(), terrain.heights.bounds());
        let (offset, within) = grid.locate(middle_of_first_quad(def.bounds, terrain));
        if def.spacing != grid.spacing() || within.iter().any(|t| (t - 0.5).abs() > 0.02) {
            return Err(place.problem(format!(
                "the snapshot has samples every {:?} m from {:?}, and the terrain's must lie on those",
                def.spacing,
                &def.bounds[..2]
            )));
        }
        self.spend(place, (bounds.area() + def.tiles.len() as u64 * 4096) * 16)?;
        let ids =
            def.materials.iter().map(|name| terrain.material_id(name, &place.key("materials")));
        let ids = ids.collect::<Result<Vec<_>, _>>()?;

        let mut ground = Terrain { base: def.base, ..terrain.blank() }.blank();
        for (index, text) in def.tiles.iter().enumerate() {
            let restored = tile_of(text).and_then(|tile| {
                let samples = CellRect::of_chunk(tile, TILE).intersection(then.heights.bounds())?;
                let moved = |at: Cell| [0, 1].map(|axis| at[axis].saturating_add(offset[axis]));
                let samples = CellRect::new(moved(samples.min()), moved(samples.max()));
                let sheets = sheets_of(&unpack(text, MAX_TILE_BYTES)?, samples, &ids)?;
                sheets.iter().try_for_each(|sheet| ground.set_sheet(samples, sheet)).ok()
            });
            restored.ok_or_else(|| place.key("tiles").index(index).problem(DAMAGED))?;
        }
        let ground = Arc::new(ground);
        let step = |channel| {
            Step::pointwise(
                Effect::Restore(Arc::clone(&ground)),
                channel,
                [bounds].into_iter().collect(),
                1,
            )
        };
        Ok(Op { steps: Channel::ALL.map(step).into(), ..Op::default() })
    }
}

/// It lies in one quad of the terrain whatever the rounding, which the first sample itself may not.
fn middle_of_first_quad(bounds: [f32; 4], terrain: &Terrain) -> [f32; 2] {
    [0, 1].map(|axis| bounds[axis] + terrain.heights.grid().spacing()[axis] / 2.0)
}

/// `ids` are those that the snapshot's materials have now.
fn sheets_of(mut bytes: &[u8], samples: CellRect, ids: &[u8]) -> Option<[Sheet; 3]> {
    let heights = take_words(&mut bytes)?.into_iter().map(f32::from_bits).collect();
    let holes = take_words(&mut bytes)?.into_iter().map(|index| index as u16).collect();
    let plane = |bytes: &[u8]| {
        let id = ids.get(usize::from(bytes[0])).or(ids.is_empty().then_some(&0))?;
        Some((*id, bytes[1..].to_vec()))
    };
    let planes = bytes.chunks(samples.area() as usize + 1).map(plane).collect::<Option<_>>()?;
    Some([Sheet::Heights(heights), Sheet::Holes(holes), Sheet::Weights(planes)])
}
