//! The keys of one layer, and its lists of chunks.

use hf_grid::{Cell, CellRect, HeightSource, Heightfield, Layer};
use serde_json::{Value, json};

use super::Dialect;
use super::kept::{KeptLayer, Object};
use super::own::{KEY, Own};
use super::write_heights::{floats, rounded, sculpted};
use crate::Error;

const BASE_KEYS: [&str; 3] = ["heightmap_b64", "heightmap_noise", "heightmap_origin"];

/// A layer's lists `chunks` and `height_chunks`, each entry with its chunk.
pub(super) type Lists = [Vec<(Cell, Object)>; 2];

pub(super) struct Writer {
    pub dialect: Dialect,
    pub limits: hf_grid::Limits,
    /// The chunks to list.
    pub chunks: Option<CellRect>,
    pub warnings: Vec<Error>,
}

/// Makes level ground the base of a layer whose heights came from no file.
pub(super) fn level_base(keys: &mut Object, level: f32) -> Heightfield {
    forget_base(keys);
    keys.set("heightmap_b64", floats(1, &[level]));
    Heightfield::flat(level).unwrap_or_default()
}

fn forget_base(keys: &mut Object) {
    keys.0.retain(|key, _| !BASE_KEYS.contains(&key.as_str()));
}

impl Writer {
    fn warn(&mut self, layer: &Layer, what: impl std::fmt::Display) {
        self.warnings.push(
            Error::new(format!("for HammerForge 0.2.0, {what}"))
                .within(format_args!("layer {:?}", layer.name())),
        );
    }

    pub fn layer(&mut self, layer: &Layer, kept: &KeptLayer) -> Result<(Object, Lists), Error> {
        let (mut keys, is_plain) = (kept.keys.clone(), self.dialect == Dialect::Plain);
        let (mut grid, place): (Object, _) = (keys.take("grid"), layer.grid().transform());
        let tagged = |tag: &str, value: Value| json!({"__hf_type": tag, "value": value});
        grid.set("cell_size", layer.grid().cell_size());
        grid.set("layer_y", layer.grid().y());
        grid.set("origin", tagged("Vector3", json!(place.origin())));
        grid.set("basis", tagged("Basis", json!(place.axes())));
        keys.set("grid", grid);
        keys.set("id", layer.name());
        keys.set("chunk_size", layer.chunk_size());

        // With arrays here, 0.2.0 loses all paint as it loads.
        let slots = Some(layer.slots().each_ref()).filter(|_| !is_plain);
        let tint = |slot: &hf_grid::Slot| {
            tagged("Color", format!("{:08x}", u32::from_be_bytes(slot.tint())).into())
        };
        keys.set(
            "terrain_slot_paths",
            slots.map(|slots| slots.map(|slot| slot.texture().unwrap_or(""))),
        );
        keys.set("terrain_slot_uv_scales", slots.map(|slots| slots.map(|slot| slot.uv_scale())));
        keys.set("terrain_slot_tints", slots.map(|slots| slots.map(tint)));
        keys.0.remove(KEY);
        let own = Own::of(layer);
        for (is_lost, what) in [
            (layer.slots() != Layer::new("").slots(), "the slots' textures and tints are left out"),
            (
                layer.may_have_wall_heights(CellRect::WORLD),
                "wall heights are written, but it ignores and drops them",
            ),
            (
                own.is_some(),
                "partitions, openings, ceilings, holes and wall sizes are written, but it ignores and drops them",
            ),
        ] {
            (is_lost && is_plain).then(|| self.warn(layer, what));
        }
        own.into_iter().for_each(|own| keys.set(KEY, own));
        let heights = self.heights(layer, kept, &mut keys)?;
        Ok((keys, [chunks(layer, kept, self.chunks), heights]))
    }

    fn heights(
        &mut self,
        layer: &Layer,
        kept: &KeptLayer,
        keys: &mut Object,
    ) -> Result<Vec<(Cell, Object)>, Error> {
        keys.set("height_scale", layer.height_scale());

        let Some(map) = layer.heightmap() else {
            forget_base(keys);
            return Ok(Vec::new());
        };
        let base = kept
            .base
            .clone()
            .unwrap_or_else(|| level_base(keys, map.height(CellRect::WORLD.min())));
        let base = base.with_bounds(map.bounds());
        let sculpted = self
            .chunks
            .map_or(Vec::new(), |chunks| sculpted(layer, map, &base, chunks, self.limits));
        // This is how a PNG starts in Base64.
        let is_png =
            keys.get::<String>("heightmap_b64").is_some_and(|text| text.starts_with("iVBOR"));
        let is_only_a_png = is_png
            && sculpted.is_empty()
            && !BASE_KEYS[1..].iter().any(|&key| keys.0.contains_key(key));
        if self.dialect == Dialect::Plain && !is_only_a_png {
            let (image, scale, lowest) = rounded(layer, self.limits)?;
            let sunk = if lowest < 0.0 {
                format!(", and those down to {lowest} m become 0")
            } else {
                String::new()
            };
            self.warn(
                layer,
                format_args!(
                    "heights are kept only under the floor, in steps of {:.3} m{sunk}",
                    scale / 255.0
                ),
            );
            forget_base(keys);
            keys.set("heightmap_b64", image);
            keys.set("height_scale", scale);
            return Ok(Vec::new());
        }
        let entry = |(chunk, heights): (Cell, Vec<f32>)| {
            let mut keys = at_chunk(Object::default(), chunk);
            keys.set("heights", floats(layer.chunk_size() as usize, &heights));
            (chunk, keys)
        };
        Ok(sculpted.into_iter().map(entry).collect())
    }
}

fn at_chunk(mut keys: Object, [x, y]: Cell) -> Object {
    keys.set("cx", x);
    keys.set("cy", y);
    keys
}

fn chunks(layer: &Layer, kept: &KeptLayer, within: Option<CellRect>) -> Vec<(Cell, Object)> {
    let entry = |chunk| {
        let cells = CellRect::of_chunk(chunk, layer.chunk_size());
        let mut bits = vec![0u8; (cells.area() as usize).div_ceil(8)];
        let filled = (0..).zip(cells.cells()).filter(|pair| layer.cells().contains(pair.1));
        filled.for_each(|(at, _): (usize, _)| bits[at / 8] |= 1 << (at % 8));
        let mut keys = at_chunk(kept.chunks.get(&chunk).cloned().unwrap_or_default(), chunk);
        keys.set("bits", bits);
        let painted =
            cells.cells().take_while(|_| layer.may_have_paint(cells)).map(|cell| layer.paint(cell));
        let paints: Vec<_> = painted
            .map(|paint| [paint.material, paint.blend[0], paint.blend[1], paint.blend[2]])
            .collect();
        for (at, key) in ["material_ids", "blend_weights", "blend_weights_2", "blend_weights_3"]
            .into_iter()
            .enumerate()
        {
            let list: Vec<u8> = paints.iter().map(|paint| paint[at]).collect();
            list.iter().any(|&byte| byte > 0).then(|| keys.set(key, list));
        }
        let walled = cells.cells().take_while(|_| layer.may_have_wall_heights(cells));
        let walls: Vec<_> = walled
            .filter_map(|at @ [x, y]| Some(WallHeight { height: layer.wall_height(at)?, x, y }))
            .collect();
        (!walls.is_empty()).then(|| keys.set("wall_heights", walls));
        (chunk, keys)
    };
    layer
        .chunks()
        .into_iter()
        .filter(|&chunk| within.is_some_and(|within| within.contains(chunk)))
        .map(entry)
        .collect()
}

#[derive(serde::Deserialize, serde::Serialize)]
pub(super) struct WallHeight {
    height: f32,
    x: i32,
    y: i32,
}
