//! The triangles of water that the ground holds.

use glam::DVec2;
use hf_grid::{Cell, CellRect, QUAD_TRIANGLES};
use rustc_hash::FxHashSet;

use super::FREEBOARD;
use super::basin::Basin;
use super::sinking::LEAST_DEPTH;
use crate::{PlacedShape, WaterSurface};

impl Basin<'_> {
    /// It covers the skirt and the `pools`. At the nodes that are `drained`, its edge is under the ground.
    /// For a river that falls into a lake, `unsunk` is the shape with its water as high as was asked for.
    pub fn sheet(
        &self,
        shape: &PlacedShape,
        unsunk: Option<&PlacedShape>,
        pools: &FxHashSet<Cell>,
        drained: &FxHashSet<Cell>,
    ) -> WaterSurface {
        let middle = shape.figure.centre.round().as_vec2();
        let mut surface =
            WaterSurface { origin: [middle.x, 0.0, middle.y], ..WaterSurface::default() };
        let nodes =
            pools.iter().fold(self.nodes, |all, &one| all.union(CellRect::from(one).grown(1)));
        let is_wet = |corners: [Cell; 3]| {
            let nearest =
                corners.map(|node| self.distance(node)).into_iter().fold(f32::MAX, f32::min);
            let has_any = |set: &FxHashSet<Cell>| corners.iter().any(|node| set.contains(node));
            let is_covered = nearest < self.skirt || has_any(pools);
            is_covered && (nearest < self.outline || !has_any(drained))
        };
        let (mut vertices, [last_x, last_z]) = (vec![u32::MAX; nodes.area() as usize], nodes.max());
        for [x, z] in nodes.cells().filter(|&[x, z]| x < last_x && z < last_z) {
            let triangles = QUAD_TRIANGLES.map(|corners| corners.map(|[dx, dz]| [x + dx, z + dz]));
            for node in triangles.into_iter().filter(|&corners| is_wet(corners)).flatten() {
                let vertex = &mut vertices[nodes.index(node)];
                if *vertex == u32::MAX {
                    let offset = DVec2::from(self.land.grid.position(node)) - middle.as_dvec2();
                    let y = match drained.contains(&node) {
                        true => self.bank(node) - FREEBOARD,
                        false => self.level(shape, node).max(self.level_over_brink(unsunk, node)),
                    };
                    *vertex = surface.positions.len() as u32;
                    surface.positions.push([offset.x as f32, y, offset.y as f32]);
                }
                surface.indices.push(*vertex);
            }
        }
        surface
    }

    /// A river falls in a straight line between its stations, which would take it under the brink of its bed.
    /// Gives the level that keeps a node of the bed wet, or minus infinity for any other node.
    fn level_over_brink(&self, unsunk: Option<&PlacedShape>, node: Cell) -> f32 {
        // Farther in, the ground may not be known.
        let is_bed = (-self.spread..self.outline).contains(&self.distance(node));
        let level = |river| {
            Some(self.bank(node) + LEAST_DEPTH / 2.0).filter(|&wet| wet < self.level(river, node))
        };
        unsunk.filter(|_| is_bed).and_then(level).unwrap_or(f32::NEG_INFINITY)
    }
}
