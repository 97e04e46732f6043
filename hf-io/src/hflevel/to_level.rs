//! A HammerForge level as a level of ours.

use std::collections::BTreeMap;

use hf_grid::{Axis, Cell, CellRect, Edge, EdgeState, Layer, Limits, Structure, Transform};
use hf_level::Level;
use hf_level::document::{
    CellSpan, FloorDef, FloorEdit, FloorHeightmap, FloorSnapshot, MaterialDef, OpeningDef, Version,
    Wall, WallHeight,
};

use super::HfLevel;
use crate::names::PlainNames;
use crate::{Error, Files};

/// What [`HfLevel::to_level`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Converted {
    /// The floors and how their connectors are found.
    pub level: Level,
    /// The heights of uneven floors, which belong beside the level's file.
    pub files: Files,
    /// What a level has no place for, so that it bakes otherwise.
    pub losses: Vec<String>,
}

impl HfLevel {
    /// The same floors as rectangles, walls and openings that can be edited. A layer that has blend
    /// weights becomes one snapshot. The names of the files of heights start with `stem`. Fails if a
    /// layer's heights are past the limit of pixels.
    pub fn to_level(&self, stem: &str) -> Result<Converted, Error> {
        let mut level = Level::new().version(Version::V1);
        level.auto_connectors = self.auto_connectors.map(Into::into);
        let mut converted = Converted { level, files: Files::new(), losses: Vec::new() };
        let mut names = PlainNames::default();
        for (_, layer) in self.layers.iter() {
            let file = format!("{stem}.{}.exr", names.claim(layer.name()));
            let within = |error: Error| error.within(format_args!("layer {:?}", layer.name()));
            converted.add(layer, file, self.limits()).map_err(within)?;
        }
        Ok(converted)
    }
}

impl Converted {
    fn add(&mut self, layer: &Layer, heights_file: String, limits: Limits) -> Result<(), Error> {
        let (built, usual) = (layer.structure(), Structure::default());
        let unusual = |length: fn(&Structure) -> f32| {
            Some(length(built)).filter(|&own| own != length(&usual))
        };
        let mut floor = self.placed(layer).ceiling(built.ceiling());
        floor.chunk_size =
            Some(layer.chunk_size()).filter(|&size| size != Layer::new("").chunk_size());
        floor.floor_thickness = unusual(Structure::floor_thickness);
        floor.wall_height = unusual(Structure::wall_height);
        floor.wall_thickness = unusual(Structure::wall_thickness);
        floor.heightmap = self.heightmap(layer, heights_file, limits)?;

        let mut materials = BTreeMap::new();
        let mut name_material = |id: u8| {
            let (name, color) = hf_level::unnamed_floor(id)?;
            materials.insert(name.clone(), colored(color));
            Some(name)
        };
        floor.edits = if layer.cells().iter().any(|cell| layer.paint(cell).blend != [0; 3]) {
            let last = layer.cells().iter().map(|cell| layer.paint(cell).material).max();
            let names = (1..=last.unwrap_or(0)).filter_map(name_material).collect();
            vec![FloorEdit::Snapshot(FloorSnapshot::of(layer, names))]
        } else {
            let mut floors = rectangles(layer, |cell| Some(layer.paint(cell).material));
            // A level numbers its materials as they first come.
            floors.sort_by_key(|&(_, material)| material);
            let rect = |(cells, id): (CellRect, u8)| {
                FloorEdit::Rect(CellSpan::new(cells.min(), cells.max()).material(name_material(id)))
            };
            floors.into_iter().map(rect).chain(wall_edits(layer)).collect()
        };
        self.level.materials.append(&mut materials);
        self.level.floors.push(floor);
        Ok(())
    }

    fn placed(&mut self, layer: &Layer) -> FloorDef {
        let (grid, place) = (layer.grid(), layer.grid().transform());
        let ([x, y, z], [across, _, along]) = (place.origin(), place.axes());
        let degrees = libm::atan2(along[0], across[0]).to_degrees() as f32;
        let upright = Transform::turned([0.0; 3], degrees.to_radians()).unwrap_or_default().axes();
        let mut pairs = upright.as_flattened().iter().zip(place.axes().into_iter().flatten());
        if pairs.any(|(upright, own)| (upright - own).abs() > 1e-5) {
            self.losses.push(format!("the tilt of layer {:?}", layer.name()));
        }
        let floor = FloorDef::new().id(layer.name()).at([x as f32, z as f32]).angle(degrees);
        floor
            .y((y + f64::from(grid.y())) as f32)
            .cell(Some(grid.cell_size()).filter(|&side| side != 1.0))
    }

    fn heightmap(
        &mut self,
        layer: &Layer,
        file: String,
        limits: Limits,
    ) -> Result<Option<FloorHeightmap>, Error> {
        let Some(ground) = layer.heightmap() else { return Ok(None) };
        if !ground.holes().is_empty() {
            self.losses.push(format!("the holes of layer {:?}", layer.name()));
        }
        // Normals and walls read the ground some way beyond the cells.
        let cells = layer.cells().bounds().unwrap_or([0, 0].into());
        let corners = cells.grown(layer.reach() + 2);
        let [width, depth] = corners.size();
        crate::image::check_size(width as u64, depth as u64, limits)?;
        // The image repeats from corner [0, 0], so each corner goes where that will look for it.
        let mut heights = vec![0.0; width * depth];
        for corner @ [x, z] in corners.cells() {
            let [column, row] = [x.rem_euclid(width as i32), z.rem_euclid(depth as i32)];
            heights[row as usize * width + column as usize] = layer.ground(corner);
        }
        self.files.push((file.clone(), crate::exr::encode(width, &heights)?));
        let slots = layer.slots().each_ref().map(|slot| {
            let [r, g, b, _] = slot.tint();
            let name = format!("tint_{r:02x}{g:02x}{b:02x}");
            self.level.materials.insert(name.clone(), colored([r, g, b]));
            name
        });
        let follows = layer.structure().walls_follow_ground();
        Ok(Some(FloorHeightmap::new(file).slots(slots.to_vec()).walls_follow(follows)))
    }
}

fn colored([r, g, b]: [u8; 3]) -> MaterialDef {
    MaterialDef::new().color(format!("{r:02x}{g:02x}{b:02x}"))
}

/// Covers the filled cells that have a value with rectangles of one value each.
fn rectangles<T: Copy + Ord>(
    layer: &Layer,
    value: impl Fn(Cell) -> Option<T>,
) -> Vec<(CellRect, T)> {
    let mut cells: Vec<_> = layer.cells().iter().collect();
    cells.sort_unstable_by_key(|&[x, z]| (z, x));
    let runs = cells.chunk_by(|&a, &b| b == [a[0] + 1, a[1]] && value(a) == value(b));
    // The latest rectangle with each value and pair of sides, which a run in the next row extends.
    let (mut latest, mut found) = (BTreeMap::new(), Vec::<(CellRect, T)>::new());
    for (run, value) in
        runs.filter_map(|run| Some((CellRect::new(run[0], *run.last()?), value(run[0])?)))
    {
        let key = (run.min()[0], run.max()[0], value);
        match latest.get(&key).map(|&index: &usize| &mut found[index].0) {
            Some(above) if above.max()[1] + 1 == run.min()[1] => *above = above.union(run),
            _ => {
                latest.insert(key, found.len());
                found.push((run, value));
            }
        }
    }
    found
}

/// The ends of each straight line of edges that have the same value.
fn lines<T: Copy + PartialEq>(mut edges: Vec<(Edge, T)>) -> Vec<([Cell; 2], T)> {
    let end =
        |Edge { corner: [x, z], along }| if along == Axis::X { [x + 1, z] } else { [x, z + 1] };
    edges.sort_by_key(|&(Edge { corner: [x, z], along }, _)| match along {
        Axis::X => (along, z, x),
        Axis::Z => (along, x, z),
    });
    let runs =
        edges.chunk_by(|a, b| a.0.along == b.0.along && end(a.0) == b.0.corner && a.1 == b.1);
    runs.map(|run| ([run[0].0.corner, end(run[run.len() - 1].0)], run[0].1)).collect()
}

fn wall_edits(layer: &Layer) -> impl Iterator<Item = FloorEdit> {
    let edges = move || layer.edges_in(CellRect::WORLD.grown(1));
    let heights = rectangles(layer, |cell| layer.wall_height(cell).map(f32::to_bits)).into_iter();
    let heights = heights.map(|(cells, bits)| {
        FloorEdit::WallHeight(WallHeight::new(cells.min(), cells.max(), f32::from_bits(bits)))
    });
    let partitions = edges().filter(|(_, state)| state.partition).map(|(edge, _)| (edge, ()));
    let partitions = lines(partitions.collect()).into_iter();
    let partitions = partitions.map(|([from, to], ())| FloorEdit::Wall(Wall::new(from, to)));
    let from_floor = move |index| {
        lines(
            edges()
                .filter_map(|(edge, state)| Some((edge, state.openings().nth(index)?)))
                .collect(),
        )
    };
    let openings = (0..EdgeState::MAX_OPENINGS).flat_map(from_floor).map(|([from, to], gap)| {
        FloorEdit::Opening(OpeningDef::new(from, to).sill(gap.sill()).height(gap.height()))
    });
    heights.chain(partitions).chain(openings)
}
