//! What a layer has that the plugin has no place for. It goes under the layer's key `heightforge`.

use hf_grid::{Axis, Cell, CellRect, Edge, HeightSource, Layer, Opening, SampleGrid, Structure};
use serde::{Deserialize, Serialize};

use crate::Error;

pub(super) const KEY: &str = "heightforge";
const VERSION: f64 = 1.0;

/// The plugin writes back every number as a double, so none is read as an integer.
type Corner = [f64; 2];

#[derive(Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Own {
    version: f64,
    /// The floor's thickness, and the walls' height and thickness.
    structure: Option<[f32; 3]>,
    ceiling: bool,
    walls_follow_ground: bool,
    /// An edge is listed once for each of its openings.
    edges: Vec<OwnEdge>,
    /// The heightmap's origin and spacing, its least and greatest sample, and its holes.
    height_grid: Option<[[f32; 2]; 2]>,
    height_bounds: Option<[Corner; 2]>,
    holes: Vec<Corner>,
}

#[derive(PartialEq, Deserialize, Serialize)]
struct OwnEdge {
    corner: Corner,
    along_z: bool,
    partition: bool,
    sill: Option<f32>,
    height: Option<f32>,
}

fn cell(corner: Corner) -> Cell {
    corner.map(|c| c as i32)
}

impl Own {
    /// `None` if the format has a place for all of the layer.
    pub fn of(layer: &Layer) -> Option<Self> {
        let lengths =
            |of: &Structure| [of.floor_thickness(), of.wall_height(), of.wall_thickness()];
        let (built, map) = (layer.structure(), layer.heightmap());
        let edge = |(edge, state): (Edge, hf_grid::EdgeState)| {
            let openings =
                state.openings().map(Some).chain(state.opening.is_none().then_some(None));
            openings.map(move |opening| OwnEdge {
                corner: edge.corner.map(f64::from),
                along_z: edge.along == Axis::Z,
                partition: state.partition,
                sill: opening.map(|opening| opening.sill()),
                height: opening.and_then(|opening| opening.height()),
            })
        };
        let grid = map.map(HeightSource::grid).filter(|grid| *grid != SampleGrid::default());
        let bounds = map.map(HeightSource::bounds).filter(|bounds| *bounds != CellRect::WORLD);
        let own = Self {
            version: 0.0,
            structure: Some(lengths(built)).filter(|own| *own != lengths(&Structure::default())),
            ceiling: built.ceiling(),
            walls_follow_ground: built.walls_follow_ground(),
            edges: layer.edges_in(CellRect::WORLD.grown(1)).flat_map(edge).collect(),
            height_grid: grid.map(|grid| [grid.origin(), grid.spacing()]),
            height_bounds: bounds
                .map(|bounds| [bounds.min(), bounds.max()].map(|at| at.map(f64::from))),
            holes: map
                .iter()
                .flat_map(|map| map.holes().iter())
                .map(|at| at.map(f64::from))
                .collect(),
        };
        (own != Self::default()).then_some(Self { version: VERSION, ..own })
    }

    pub fn read(text: &serde_json::Value) -> Result<Self, Error> {
        // The version is read alone, since a newer file's other keys may make no sense.
        match text["version"].as_f64() {
            Some(VERSION) => Self::deserialize(text).map_err(Error::new),
            Some(newer) if newer > VERSION => Err(Error::new(format!(
                "version {newer} is from a newer Heightforge; this one reads version {VERSION}"
            ))),
            _ => Err(Error::new(format!("the version must be {VERSION}"))),
        }
    }

    pub fn structure(&self) -> Result<Structure, hf_grid::InvalidValue> {
        let built = Structure::default()
            .with_ceiling(self.ceiling)
            .with_walls_following_ground(self.walls_follow_ground);
        let Some([floor, height, thickness]) = self.structure else { return Ok(built) };
        built.with_floor_thickness(floor)?.with_wall_height(height)?.with_wall_thickness(thickness)
    }

    /// All but the structure.
    pub fn apply(&self, layer: &mut Layer) -> Result<(), hf_grid::InvalidValue> {
        for own in &self.edges {
            let edge = Edge {
                corner: cell(own.corner),
                along: if own.along_z { Axis::Z } else { Axis::X },
            };
            layer.set_partition(edge, own.partition);
            if let Some(sill) = own.sill {
                layer.add_opening(edge, Opening::new(sill, own.height)?)?;
            }
        }
        let grid = self
            .height_grid
            .map(|[origin, spacing]| SampleGrid::new(origin, spacing))
            .transpose()?;
        let bounds =
            self.height_bounds.map_or(CellRect::WORLD, |[a, b]| CellRect::new(cell(a), cell(b)));
        layer.edit_heightmap(|map| {
            *map = std::mem::take(map).with_grid(grid.unwrap_or_default()).with_bounds(bounds);
            self.holes.iter().for_each(|&quad| _ = map.set_hole(cell(quad), true));
        });
        Ok(())
    }
}
