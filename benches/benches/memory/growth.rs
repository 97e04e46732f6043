//! How the time to build and mesh a level grows with its items, and with shapes that dwarf it.

use std::sync::Arc;

use hf_benches::{race, time};
use hf_level::document::*;
use hf_level::{FileError, Resolver};

use crate::report;

/// Every file is the same room with a loft, stairs and some grass.
struct Room;

impl Resolver for Room {
    fn level(&mut self, _: &str) -> Result<Arc<Level>, FileError> {
        let grass = ScatterDef::new("grass").layer("0 low").density(0.1);
        Ok(storeys(1).auto_connectors(AutoConnectors::new()).scatter([grass]).into())
    }
}

/// In one row, so that each has as many neighbours in a small level as in a large one.
fn spot(index: usize) -> [f32; 2] {
    [index as f32 * 20.0, 0.0]
}

/// Pairs of layers side by side, of which one is higher.
fn storeys(pairs: usize) -> Level {
    let layer = |index, name, y: f32, [from, to]: [i32; 2]| {
        let cells = FloorEdit::Rect(CellSpan::new([from, 0], [to, 4]));
        FloorDef::new().id(format!("{index} {name}")).at(spot(index)).y(y).edits([cells])
    };
    let pair = |index| [layer(index, "low", 0.0, [0, 7]), layer(index, "high", 1.0, [8, 11])];
    Level::new().floors((0..pairs).flat_map(pair).collect::<Vec<_>>())
}

fn with_stairs(pairs: usize) -> Level {
    let end = |index, name, x| ConnectorEnd::new(format!("{index} {name}"), [x, 2]);
    let stairs = |index| ConnectorDef::new(end(index, "low", 4), end(index, "high", 8));
    storeys(pairs).connectors((0..pairs).map(stairs).collect::<Vec<_>>())
}

fn includes(count: usize) -> Level {
    let copy = |index: usize| IncludeDef::new("room").id(index.to_string()).at(spot(index));
    Level::new().include((0..count).map(copy).collect::<Vec<_>>())
}

/// In one row over level ground, and by turns added and carved.
fn solids(count: usize) -> Level {
    let solid = |index: usize| {
        let mode = [SolidMode::Add, SolidMode::Carve][index % 2];
        SolidDef::Cylinder(CylinderDef::new(3.0, 4.0).at(spot(index)).y(-2.0).mode(mode))
    };
    let terrain = TerrainDef::new().bounds([-10.0, -8.0, spot(count)[0], 8.0]);
    Level::new().terrain(terrain).solids((0..count).map(solid).collect::<Vec<_>>())
}

fn lake(radius: f32) -> Level {
    let lake = Circle::new(radius).height(-3.0).mode(Mode::Carve).water(-1.0);
    Level::new().terrain(TerrainDef::new().edits([TerrainEdit::Circle(lake)]))
}

pub fn run() {
    let with_auto = |pairs| storeys(pairs).auto_connectors(AutoConnectors::new());
    for (what, levels, limit) in [
        ("500 includes of two layers with stairs over that for 50", [500, 50].map(includes), 12.0),
        ("1,000 layers over that for 100", [500, 50].map(storeys), 12.0),
        ("500 stairs over that for 50", [500, 50].map(with_stairs), 12.0),
        ("500 stairs that are found over that for 50", [500, 50].map(with_auto), 12.0),
        ("500 solids over that for 50", [500, 50].map(solids), 12.0),
        ("a lake of radius 5,000 on 256² over that for one of 200", [5000.0, 200.0].map(lake), 1.2),
    ] {
        let [large, small] =
            levels.map(|level| move || time(|| level.build(&mut Room).unwrap().nodes()));
        let times = race("large", large, "small", small);
        report(&format!("Time for {what}"), times.ours_s / times.peer_s, limit);
    }
}
