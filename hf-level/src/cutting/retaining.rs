//! Builds a wall where a pad stops short at a road or at another pad, and leaves a step there.

use glam::{DVec2, DVec3, Vec3Swizzles};
use hf_grid::HeightSource;
use hf_sdf::PlacedShape;
use hf_solid::Course;

use super::{Gathering, Surroundings};
use crate::Terrain;
use crate::extent::{Extent, grown, holds, meet};
use crate::ground::{LevelShape, building_of_pad};

/// A step that is lower than this is left as a bank.
const LOWEST: f32 = 0.75;
/// On ground with wider quads than this, a step is a gentle slope.
const WIDEST_QUAD: f32 = 2.5;
/// How far a wall rises above the higher ground, and how far it goes into the lower.
const COPING: f32 = 0.05;
const FOOTING: f32 = 0.5;

/// The edge of what a pad leaves alone.
struct Edge {
    /// It has the pad on its right.
    line: Course,
    /// How many quads to the right of it the step may begin and end.
    step: [f64; 2],
}

/// Returns the IDs of the buildings that got a wall.
pub(super) fn gather<'a>(
    around_tile: Surroundings<'a>,
    terrain: &Terrain,
    all: &mut Gathering<'a>,
) -> Vec<&'a str> {
    let (scene, grid, mut walled) = (around_tile.scene, terrain.heights.grid(), Vec::new());
    let Some(stone) = &scene.works_looks.stone else { return walled };
    let (quad, widest) =
        (DVec2::from(grid.spacing().map(f64::from)), grid.spacing()[0].max(grid.spacing()[1]));
    for (order, pad) in around_tile.works.iter().enumerate().filter(|_| widest <= WIDEST_QUAD) {
        let Some(id) = building_of_pad(&pad.id).filter(|_| pad.is_pad()) else { continue };
        let extent = pad.berth(grid);
        if !meet(grown(extent, 4.0 * f64::from(widest)), all.window) {
            continue;
        }
        let spared: Vec<_> = around_tile.works[..order]
            .iter()
            .filter(|other| meet(other.berth(grid), extent))
            .collect();
        let is_spared = |point: DVec2| {
            spared
                .iter()
                .flat_map(|other| other.tops())
                .any(|top| top.is_on_top(point.as_vec2(), 0.0))
        };
        for Edge { line, step } in spared.iter().flat_map(|other| edges(other, extent)) {
            let beside: Vec<_> =
                line.beside(1.0).stations().map(|(point, _)| DVec3::from(point).xz()).collect();
            let wall_at = |station: usize, point: [f64; 3]| {
                let (point, right) =
                    (DVec3::from(point).xz(), beside[station] - DVec3::from(point).xz());
                let across = step.map(|quads| quads * right.normalize_or_zero().abs().dot(quad));
                let [outer, inner] = across.map(|metres| point + right * metres);
                let [low, high] =
                    [outer, inner].map(|at| scene.terrain_height(at.as_vec2().into()));
                let (low, high) = (low?.min(high?), low?.max(high?));
                let is_needed = (high - low) * pad.placed.weight_at(inner.as_vec2()) > LOWEST;
                let is_doorway = scene.buildings.get(id).is_some_and(|house| {
                    [outer, outer.midpoint(inner), inner]
                        .into_iter()
                        .any(|at| house.has_steps_at(at.into()))
                });
                let ([from, to], [bottom, top]) =
                    (across.map(|metres| metres as f32), [low - FOOTING, high + COPING]);
                (is_needed && !is_doorway && !is_spared(inner))
                    .then(|| vec![[from, bottom], [to, bottom], [to, top], [from, top]])
            };
            let walls = line.sweep_within(all.window, 3.0 * widest, |at, point| {
                wall_at(at, point).unwrap_or_default()
            });
            walled.extend((!walls.is_empty()).then_some(id));
            all.add(&pad.id, stone, walls);
        }
    }
    walled
}

/// Those of a road or a pad that lie within an extent.
fn edges(shape: &LevelShape, extent: Extent) -> Vec<Edge> {
    let level = |[x, z]: [f32; 2]| [x, 0.0, z];
    let edge = |line: Course, step| Some(Edge { line: line.divided(0.5).ok()?, step });
    if shape.is_pad() {
        let outline = Course::of_curve(shape.placed.edge(1.0).into_iter().map(level));
        return outline.and_then(|line| edge(line, [-1.0, 1.0])).into_iter().collect();
    }
    let sides = |road: &PlacedShape| {
        let (centre, half) = (road.centre_line(), road.half_width().unwrap_or(0.0));
        let is_near = |&[x, _, z]: &[f32; 3]| {
            holds(grown(extent, f64::from(half) + 4.0), [x.into(), z.into()])
        };
        let runs = centre.chunk_by(|a, b| is_near(a) == is_near(b)).filter(|run| is_near(&run[0]));
        let both_ways = runs.flat_map(|run| {
            [Course::of_curve(run.iter().copied()), Course::of_curve(run.iter().rev().copied())]
        });
        both_ways
            .flatten()
            .filter_map(|middle| edge(middle.beside(half), [0.0, 2.0]))
            .collect::<Vec<_>>()
    };
    shape.road_on_ground().iter().flat_map(sides).collect()
}
