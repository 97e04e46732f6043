//! The IntGrids of an LDtk project, each level in its place in the world.

use std::num::NonZeroU16;
use std::path::Path;

use hf_grid::{FloorPlan, Limits, PlanGrid};
use serde::Deserialize;

use super::blocks::{Budget, add_block, json};
use crate::Error;

/// Reads the file of a level that has one of its own.
type ReadLevel<'a> = &'a mut dyn FnMut(&Path) -> Result<Vec<u8>, Error>;

/// A project, or one of its several worlds.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct World {
    identifier: Option<String>,
    default_grid_size: Option<u16>,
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
    /// A greater one lies above.
    #[serde(default)]
    world_depth: i16,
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
    grid_size: NonZeroU16,
    #[serde(rename = "__pxTotalOffsetX", default)]
    offset_x: i32,
    #[serde(rename = "__pxTotalOffsetY", default)]
    offset_y: i32,
    visible: Option<bool>,
    #[serde(rename = "intGridCsv")]
    values: Option<Vec<u32>>,
}

/// Which of a project's IntGrids a plan is, and where.
struct Origin {
    world: usize,
    depth: i16,
    int_grid: String,
    grid_size: u16,
}

pub(super) fn decode(
    bytes: &[u8],
    path: &Path,
    limits: Limits,
    files: ReadLevel,
) -> Result<Vec<FloorPlan>, Error> {
    let project: World = json(bytes)?;
    let worlds: Vec<_> = [&project]
        .into_iter()
        .chain(&project.worlds)
        .filter(|world| !world.levels.is_empty())
        .collect();
    let (mut plans, mut origins, mut budget) = (Vec::new(), Vec::new(), Budget::new(limits));
    for (index, world) in worlds.iter().enumerate() {
        for (level, corner) in world.levels.iter().zip(world.corners()) {
            let separate = level.read_separate(path, files)?;
            let layers = separate.as_ref().unwrap_or(level).layer_instances.iter().flatten();
            for layer in layers.rev().filter(|layer| layer.kind == "IntGrid") {
                budget.check_layers(&plans)?;
                let name = format!("{}/{}", level.identifier, layer.name);
                let plan = layer.plan(&name, corner, &mut budget);
                plans.extend(plan.map_err(|error| error.within(format_args!("layer {name:?}")))?);
                let (int_grid, grid_size) = (layer.name.clone(), layer.grid_size.get());
                origins.push(Origin {
                    world: index,
                    depth: level.world_depth,
                    int_grid,
                    grid_size,
                });
            }
        }
    }
    set_cell_sizes(&mut plans, &origins, project.default_grid_size);
    set_storeys(&mut plans, &origins);
    set_floors(&mut plans, &origins, &worlds);
    Ok(plans)
}

impl World {
    /// Where each level starts, in pixels. Those in a line have no places of their own.
    fn corners(&self) -> impl Iterator<Item = [i32; 2]> {
        let line = ["LinearHorizontal", "LinearVertical"]
            .iter()
            .position(|name| self.world_layout.as_deref() == Some(name));
        self.levels.iter().scan([0i32; 2], move |next, level| {
            let Some(axis) = line else { return Some([level.world_x, level.world_y]) };
            let corner = *next;
            next[axis] = next[axis].saturating_add([level.px_wid, level.px_hei][axis]);
            Some(corner)
        })
    }
}

impl Level {
    fn read_separate(&self, project: &Path, files: ReadLevel) -> Result<Option<Self>, Error> {
        let (None, Some(file)) = (&self.layer_instances, &self.external_rel_path) else {
            return Ok(None);
        };
        let path = project.with_file_name(file);
        json(&files(&path)?).map(Some).map_err(|error| error.in_file(path))
    }
}

impl Layer {
    fn plan(
        &self,
        name: &str,
        level_corner: [i32; 2],
        budget: &mut Budget,
    ) -> Result<Option<FloorPlan>, Error> {
        let old = || Error::new("it has no `intGridCsv`; save it again with LDtk 0.8 or later");
        let values = self.values.as_ref().ok_or_else(old)?;
        let (size, offset) =
            (i64::from(self.grid_size.get()), [self.offset_x, self.offset_y].map(i64::from));
        let level_corner = level_corner.map(i64::from);
        let whole = [0, 1]
            .map(|i| level_corner[i].div_euclid(size) + (offset[i] + size / 2).div_euclid(size));
        let shift =
            [0, 1].map(|i| (level_corner[i] + offset[i] - whole[i] * size) as f32 / size as f32);
        let corner = whole.map(|cell| cell.clamp(i32::MIN.into(), i32::MAX.into()) as i32);

        let mut plan = None;
        add_block(&mut plan, name, budget.block(corner, [self.width, self.height])?, values)?;
        Ok(plan.map(|mut plan| {
            plan.grid = PlanGrid { cell: 1.0, shift };
            plan.is_hidden = self.visible == Some(false);
            plan
        }))
    }
}

/// The project's default grid is the measure if an IntGrid has it, and otherwise the coarsest.
fn set_cell_sizes(plans: &mut [FloorPlan], origins: &[Origin], default: Option<u16>) {
    let sizes = origins.iter().map(|origin| origin.grid_size);
    let usual = sizes.max_by_key(|&size| (Some(size) == default, size)).unwrap_or(1);
    for (plan, origin) in plans.iter_mut().zip(origins) {
        plan.grid.cell = f32::from(origin.grid_size) / f32::from(usual);
    }
}

/// Each depth has a storey for each IntGrid that is shown anywhere. Worlds have no places beside each
/// other, so each starts above the last.
fn set_storeys(plans: &mut [FloorPlan], origins: &[Origin]) {
    let is_shown = |name| {
        plans.iter().zip(origins).any(|(plan, other)| !plan.is_hidden && other.int_grid == name)
    };
    let mut shown: Vec<&str> = Vec::new();
    for name in origins.iter().map(|origin| &*origin.int_grid) {
        if !shown.contains(&name) && is_shown(name) {
            shown.push(name);
        }
    }
    let (mut plans, mut next_free) = (plans.iter_mut(), None::<i32>);
    for world in origins.chunk_by(|a, b| a.world == b.world) {
        let depths = || world.iter().map(|origin| i32::from(origin.depth));
        let raise = next_free.map_or(0, |free| free - depths().min().unwrap_or(0));
        for (origin, plan) in world.iter().zip(&mut plans) {
            let index = shown.iter().position(|&name| name == origin.int_grid).unwrap_or(0);
            let depth = raise.saturating_add(origin.depth.into());
            plan.storey = depth.saturating_mul(shown.len() as i32).saturating_add(index as i32);
        }
        next_free = depths().max().map(|top| raise.saturating_add(top + 1));
    }
}

/// An IntGrid is one floor in all the levels of a world that have the same depth and line up.
fn set_floors(plans: &mut [FloorPlan], origins: &[Origin], worlds: &[&World]) {
    let mut known: Vec<(String, PlanGrid)> = Vec::new();
    for (plan, origin) in plans.iter_mut().zip(origins) {
        let mut name = origin.int_grid.clone();
        if worlds.len() > 1 {
            name +=
                &format!(" in {}", worlds[origin.world].identifier.as_deref().unwrap_or("World"));
        }
        if origin.depth != 0 {
            name += &format!(" at depth {}", origin.depth);
        }
        let floor = (name.clone(), plan.grid);
        if !known.contains(&floor) {
            known.push(floor.clone());
        }
        plan.floor = Some(
            match known.iter().filter(|other| other.0 == name).position(|other| *other == floor) {
                None | Some(0) => name,
                Some(index) => format!("{name} on grid {}", index + 1),
            },
        );
    }
}
