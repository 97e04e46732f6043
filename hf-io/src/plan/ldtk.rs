//! The IntGrids of an LDtk project, each level in its place in the world.

use std::path::Path;

use hf_grid::FloorPlan;
use serde::Deserialize;

use super::{Budget, add_block, json};
use crate::{Error, read_file};

/// A project, or one of its several worlds.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct World {
    world_layout: Option<String>,
    levels: Vec<Level>,
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Level {
    identifier: String,
    world_x: i32,
    world_y: i32,
    px_wid: i32,
    px_hei: i32,
    /// From the top down. There are none here if the level has a file of its own.
    layer_instances: Option<Vec<Layer>>,
    external_rel_path: Option<String>,
}

#[derive(Deserialize)]
struct Layer {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid")]
    width: u32,
    #[serde(rename = "__cHei")]
    height: u32,
    #[serde(rename = "__gridSize")]
    grid_size: std::num::NonZeroU16,
    #[serde(rename = "intGridCsv", default)]
    values: Vec<u32>,
}

pub(super) fn decode(bytes: &[u8], path: &Path) -> Result<Vec<FloorPlan>, Error> {
    let project: World = json(bytes)?;
    let (mut plans, mut budget) = (Vec::new(), Budget::default());
    for world in [&project].into_iter().chain(&project.worlds) {
        // Levels in a line have no places of their own.
        let line = ["LinearHorizontal", "LinearVertical"]
            .iter()
            .position(|name| world.world_layout.as_deref() == Some(name));
        let mut next = [0i32; 2];
        for level in &world.levels {
            let corner = line.map_or([level.world_x, level.world_y], |_| next);
            line.into_iter().for_each(|axis| {
                next[axis] = next[axis].saturating_add([level.px_wid, level.px_hei][axis])
            });
            let file = level.external_rel_path.as_ref().filter(|_| level.layer_instances.is_none());
            let separate = file.map(|file| path.with_file_name(file)).map(|path| {
                json::<Level>(&read_file(&path)?).map_err(|error| error.in_file(&path))
            });
            let separate = separate.transpose()?;
            let layers = separate.as_ref().unwrap_or(level).layer_instances.iter().flatten();
            for layer in layers.rev().filter(|layer| layer.kind == "IntGrid") {
                Budget::check_layers(&plans)?;
                let (name, mut plan) = (format!("{}/{}", level.identifier, layer.name), None);
                let corner = corner.map(|pixels| pixels.div_euclid(layer.grid_size.get().into()));
                let added = budget
                    .block(corner, [layer.width, layer.height])
                    .and_then(|cells| add_block(&mut plan, &name, cells, &layer.values));
                added.map_err(|error| error.within(format_args!("layer {name:?}")))?;
                plans.extend(plan);
            }
        }
    }
    Ok(plans)
}
