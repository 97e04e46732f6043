//! The triangles of water that the ground holds.

use glam::DVec2;
use hf_grid::{Cell, CellRect, QUAD_TRIANGLES};
use rustc_hash::FxHashSet;

use super::FREEBOARD;
use super::basin::Basin;
use crate::{PlacedShape, WaterSurface};

impl Basin<'_> {
    /// It covers the skirt and the `pools`. At the nodes that are `drained`, its edge is under the ground.
    pub fn sheet(
        &self,
        shape: &PlacedShape,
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
                        false => self.level(shape, node),
                    };
                    *vertex = surface.positions.len() as u32;
                    surface.positions.push([offset.x as f32, y, offset.y as f32]);
                }
                surface.indices.push(*vertex);
            }
        }
        surface
    }
}
