//! Writes a level and its regions. Keys are in order, so the same content gives the same bytes.

use std::collections::BTreeMap;

use hf_grid::{Cell, CellRect, HeightSource};
use serde_json::{Value, json};

use super::container::{packed, plain};
use super::kept::{KeptLayer, Object};
use super::schema::Int;
use super::write_layer::{WallHeight, Writer, level_base};
use super::{Dialect, Encoded, HfLevel};
use crate::Error;

/// The plugin puts chunks into regions as if each had this many cells a side.
pub(super) const REGION_CHUNK: u32 = 32;
const LIST_KEYS: [&str; 2] = ["chunks", "height_chunks"];

/// A region's two lists for each layer, by its name.
type RegionLists<'a> = BTreeMap<&'a str, [Vec<Object>; 2]>;

/// The layers' keys, and what goes into each region.
struct Gathered<'a> {
    layers: Vec<Object>,
    regions: BTreeMap<Cell, RegionLists<'a>>,
    warnings: Vec<Error>,
}

pub(super) fn write(level: &HfLevel, dialect: Dialect) -> Result<Encoded, Error> {
    let Gathered { layers, regions, warnings } = gather(level, dialect, Some(CellRect::WORLD))?;
    let file = |json: Vec<u8>| match dialect {
        Dialect::Exact => packed(&json, level.limits()),
        Dialect::Plain => plain(&json, level.limits()),
    };
    let listed: Vec<Cell> = regions.keys().copied().collect();
    let regions =
        regions.into_iter().map(|(at, lists)| Ok((at, file(region_json(level, at, lists)?)?)));
    let regions = regions.collect::<Result<_, Error>>()?;
    Ok(Encoded { level: file(index_json(level, dialect, layers, &listed)?)?, regions, warnings })
}

/// The JSON of a level that has these regions, and keeps all its chunks there.
pub(super) fn index(level: &HfLevel, regions: &[Cell]) -> Result<Vec<u8>, Error> {
    index_json(level, Dialect::Exact, gather(level, Dialect::Exact, None)?.layers, regions)
}

/// The JSON of the region that has these chunks, unless it is empty.
pub(super) fn region(
    level: &HfLevel,
    at: Cell,
    chunks: CellRect,
) -> Result<Option<Vec<u8>>, Error> {
    let lists = gather(level, Dialect::Exact, Some(chunks))?.regions.remove(&at);
    lists.map(|lists| region_json(level, at, lists)).transpose()
}

/// Settles the base of each layer that has just got heights. Regions hold what differs from it, so it
/// must not change while some are not loaded.
pub(super) fn pin_bases(level: &mut HfLevel) {
    for (name, map) in
        level.layers.iter().filter_map(|(_, layer)| Some((layer.name(), layer.heightmap()?)))
    {
        let kept = level.kept.layers.entry(name.to_owned()).or_default();
        if kept.base.is_none() {
            let unwritten = map.clone().with_bounds(CellRect::WORLD).height(CellRect::WORLD.min());
            kept.base = Some(level_base(&mut kept.keys, unwritten));
        }
    }
}

fn gather(
    level: &HfLevel,
    dialect: Dialect,
    chunks: Option<CellRect>,
) -> Result<Gathered<'_>, Error> {
    let (kept, mut writer) =
        (&level.kept, Writer { dialect, chunks, limits: level.limits(), warnings: Vec::new() });
    let (mut layers, mut regions) = (Vec::new(), BTreeMap::<Cell, RegionLists>::new());
    for (_, layer) in level.layers.iter() {
        let written =
            writer.layer(layer, kept.layers.get(layer.name()).unwrap_or(&KeptLayer::default()));
        let (mut keys, mut lists) =
            written.map_err(|error| error.within(format_args!("layer {:?}", layer.name())))?;
        for (size, list) in level.region_size.into_iter().flat_map(|size| [(size, 0), (size, 1)]) {
            for (chunk, entry) in std::mem::take(&mut lists[list]) {
                for region in CellRect::of_chunk(chunk, REGION_CHUNK).chunks(size).cells() {
                    regions.entry(region).or_default().entry(layer.name()).or_default()[list]
                        .push(entry.clone());
                }
            }
        }
        // Only in a region do wall heights go with their chunks.
        let walls: Vec<WallHeight> =
            lists[0].iter_mut().flat_map(|entry| entry.1.take::<Vec<_>>("wall_heights")).collect();
        (!walls.is_empty()).then(|| keys.set("wall_heights", walls));
        set_lists(&mut keys, lists.map(|list| list.into_iter().map(|entry| entry.1).collect()));
        layers.push(keys);
    }
    for (region, _) in kept
        .regions
        .iter()
        .filter(|(_, (_, strangers))| !strangers.is_empty() && level.region_size.is_some())
    {
        regions.entry(*region).or_default();
    }

    Ok(Gathered { layers, regions, warnings: writer.warnings })
}

fn index_json(
    level: &HfLevel,
    dialect: Dialect,
    layers: Vec<Object>,
    regions: &[Cell],
) -> Result<Vec<u8>, Error> {
    let (mut root, mut state) = (level.kept.root.clone(), level.kept.state.clone());
    let mut index: Object = state.take("terrain_regions");
    let mut settings: Object = root.take("settings");
    if let Some(size) = level.region_size {
        index.set(
            "regions",
            regions.iter().map(|[x, y]| json!({"x": x, "y": y})).collect::<Value>(),
        );
        [&mut index, &mut settings]
            .into_iter()
            .for_each(|keys| keys.set("region_size_cells", size));
        state.set("terrain_regions", index);
    }
    settings.set("region_streaming_enabled", level.region_size.is_some());
    state.set("paint_layers", layers);
    state.set(
        "paint_active_layer",
        level.layers.iter().position(|(id, _)| Some(id) == level.layers.active()).unwrap_or(0),
    );
    root.set(
        "version",
        root.get::<Int>("version")
            .filter(|_| dialect == Dialect::Exact)
            .map_or(1, |known| known.0.max(1)),
    );
    root.set("settings", settings);
    root.set("state", state);
    serde_json::to_vec(&root).map_err(Error::new)
}

fn region_json(level: &HfLevel, at: Cell, layers: RegionLists) -> Result<Vec<u8>, Error> {
    let (mut root, mut list) = level.kept.regions.get(&at).cloned().unwrap_or_default();
    for (name, lists) in layers {
        let mut keys = Object::default();
        keys.set("id", name);
        set_lists(&mut keys, lists);
        list.push(keys);
    }
    root.set("version", 1);
    root.set("region_id", at);
    root.set("layers", list);
    serde_json::to_vec(&root).map_err(Error::new)
}

fn set_lists(keys: &mut Object, lists: [Vec<Object>; 2]) {
    for (key, list) in
        LIST_KEYS.into_iter().zip(lists).filter(|(key, list)| *key == "chunks" || !list.is_empty())
    {
        keys.set(key, list);
    }
}
