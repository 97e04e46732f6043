use hf_grid::{CellPaint, CellRect, Heightfield, Layer, Limits, PaintGrid, Slot, Transform};

use super::heights;
use super::own::{KEY, Own};
use super::schema::{Byte, Chunk, Grid, LayerDef, Settings, WallHeight};
use crate::Error;

/// Also gives the ground under any sculpted chunks.
pub(super) fn build(
    def: &LayerDef,
    settings: &Settings,
    limits: Limits,
) -> Result<(Layer, Option<Heightfield>), Error> {
    let own = def
        .heightforge
        .as_ref()
        .map(Own::read)
        .transpose()
        .map_err(|error| error.within(KEY))?
        .unwrap_or_default();
    let mut layer = Layer::new(def.id());
    let placed =
        grid(&def.grid, settings).and_then(|grid| layer.set_grid(grid).map_err(Error::new));
    placed.map_err(|error| error.within("grid"))?;
    own.structure()
        .and_then(|built| layer.set_structure(built))
        .map_err(|error| Error::new(error).within(KEY))?;
    if let Some(size) = def.chunk_size {
        layer.set_chunk_size(size.0.max(0) as u32).map_err(Error::new)?;
    }
    for (index, slot) in layer.slots_mut().iter_mut().enumerate() {
        *slot = read_slot(def, index, slot)
            .map_err(|error| error.within(format_args!("terrain slot {index}")))?;
    }
    let base = heights::base(def, limits)?;
    layer.set_heightmap(base.clone());
    own.apply(&mut layer).map_err(|error| Error::new(error).within(KEY))?;
    layer.set_height_scale(def.height_scale.unwrap_or(10.0)).map_err(Error::new)?;
    paint(&mut layer, def, limits)?;
    Ok((layer, base))
}

fn grid(def: &Grid, settings: &Settings) -> Result<PaintGrid, Error> {
    let origin: [f32; 3] =
        def.origin.read("Vector3").map_err(|error| error.within("origin"))?.unwrap_or_default();
    let axes = def.basis.read("Basis").map_err(|error| error.within("basis"))?;
    let axes = axes.unwrap_or([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);
    let cell_size = def.cell_size.or(settings.grid_snap.map(|snap| snap.max(0.1))).unwrap_or(1.0);
    let grid =
        PaintGrid::default().with_transform(Transform::new(origin, axes).map_err(Error::new)?);
    grid.with_cell_size(cell_size).and_then(|grid| grid.with_y(def.layer_y)).map_err(Error::new)
}

fn read_slot(def: &LayerDef, index: usize, default: &Slot) -> Result<Slot, Error> {
    let color = def
        .terrain_slot_tints
        .get(index)
        .map(|tint| tint.read::<String>("Color"))
        .transpose()?
        .flatten();
    let parse = |color: String| {
        let digits = color.trim_start_matches('#');
        match (digits.len(), u32::from_str_radix(digits, 16)) {
            (8, Ok(rgba)) => Ok(rgba.to_be_bytes()),
            (6, Ok(rgb)) => Ok((rgb << 8 | 0xff).to_be_bytes()),
            _ => Err(Error::new(format!("a colour is eight hex digits, got {color:?}"))),
        }
    };
    let texture = def.terrain_slot_paths.get(index).filter(|path| !path.is_empty()).cloned();
    let uv_scale = def.terrain_slot_uv_scales.get(index).copied().unwrap_or(1.0);
    Slot::new(texture, uv_scale, color.map_or(Ok(default.tint()), parse)?).map_err(Error::new)
}

/// Adds what both a level and a region may hold for a layer.
pub(super) fn paint(layer: &mut Layer, def: &LayerDef, limits: Limits) -> Result<(), Error> {
    for (index, chunk) in def.chunks.iter().enumerate() {
        paint_chunk(layer, chunk).map_err(|error| error.within(format_args!("chunks[{index}]")))?;
    }
    for (index, chunk) in def.height_chunks.iter().enumerate() {
        heights::sculpt(layer, chunk, limits)
            .map_err(|error| error.within(format_args!("height_chunks[{index}]")))?;
    }
    set_wall_heights(layer, &def.wall_heights)
}

fn paint_chunk(layer: &mut Layer, chunk: &Chunk) -> Result<(), Error> {
    let size = layer.chunk_size();
    let cells = CellRect::of_chunk([chunk.cx.0, chunk.cy.0], size);
    cells.check(u64::MAX).map_err(Error::new)?;
    let count = cells.area() as usize;
    let lists = [
        ("bits", &chunk.bits, count.div_ceil(8)),
        ("material_ids", &chunk.material_ids, count),
        ("blend_weights", &chunk.blend_weights, count),
        ("blend_weights_2", &chunk.blend_weights_2, count),
        ("blend_weights_3", &chunk.blend_weights_3, count),
    ];
    if let Some((key, list, length)) =
        lists.iter().find(|(_, list, length)| ![0, *length].contains(&list.len()))
    {
        let message =
            format!("a chunk of {size} by {size} cells needs {length} bytes, got {}", list.len());
        return Err(Error::new(message).within(key));
    }
    let byte = |list: &[Byte], index: usize| list.get(index).map_or(0, |byte| byte.0);
    for (index, cell) in cells.cells().enumerate() {
        if byte(&chunk.bits, index / 8) >> (index % 8) & 1 == 1 {
            layer.fill(cell, true);
        }
        let [material, blend @ ..] = [1, 2, 3, 4].map(|list| byte(lists[list].1, index));
        layer.set_paint(cell, CellPaint { material, blend });
    }
    set_wall_heights(layer, &chunk.wall_heights)
}

fn set_wall_heights(layer: &mut Layer, walls: &[WallHeight]) -> Result<(), Error> {
    for (index, wall) in walls.iter().enumerate() {
        let set = layer.set_wall_height([wall.x.0, wall.y.0], wall.height);
        set.map_err(|error| Error::new(error).within(format_args!("wall_heights[{index}]")))?;
    }
    Ok(())
}
