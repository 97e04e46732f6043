//! The cut ground of a scene, and its nodes.

use std::sync::Arc;

use hf_grid::{Cell, CellRect, GroundQueries, HeightSource};
use hf_synth::{Collider, Mesher, Part};

use super::TERRAIN_CHUNK;
use super::blend::open_edges;
use crate::cutting::{Cut, Holed};
use crate::{Node, Scene, Terrain};

/// How far the outer edge of a rim lies under the ground, in metres.
const RIM_DEPTH: f32 = 0.05;

impl Terrain {
    /// The ground that its own meshes cover: [`Self::heights`], with a hole at each quad that a floor, a
    /// bridge or a solid has cut. What is left of those quads is in the nodes `terrain_X_Z_cut`.
    pub fn uncut(&self) -> impl HeightSource + '_ {
        Holed(&self.heights, &self.cut_quads)
    }
}

impl Scene {
    pub(crate) fn set_cut(&mut self, tile: Cell, cut: Option<Cut>) {
        let old = self.cuts.remove(&tile);
        if let Some(terrain) = self.terrain.as_mut() {
            let own = |quad: &Cell| CellRect::of_chunk(tile, TERRAIN_CHUNK).contains(*quad);
            for (cut, is_cut) in [(old.as_deref(), false), (cut.as_ref(), true)] {
                let quads = cut.iter().flat_map(|cut| cut.replaced.iter()).filter(own);
                quads.for_each(|quad| _ = terrain.cut_quads.set(quad, is_cut));
            }
        }
        self.cuts.extend(cut.map(|cut| (tile, Arc::new(cut))));
    }

    /// Those of some tiles that have cuts, with their cuts.
    pub(crate) fn cuts_in(&self, tiles: CellRect) -> impl Iterator<Item = (Cell, &Cut)> {
        let columns = self.cuts.range(tiles.min()..=tiles.max());
        columns.map(|(&tile, cut)| (tile, &**cut)).filter(move |&(tile, _)| tiles.contains(tile))
    }

    /// The others are cut only for the sake of the instances near them.
    pub(crate) fn shows_tile(&self, tile: Cell) -> bool {
        self.shown_tiles.is_none_or(|shown| shown.contains(tile))
    }

    /// What is left of a tile's cut quads, and the faces of its solids.
    pub(crate) fn cut_nodes(&self, tile: Cell) -> Vec<Node> {
        self.cut_ground_node(tile).into_iter().chain(self.solid_nodes(tile).to_vec()).collect()
    }

    /// What is left of a tile's cut quads.
    pub(crate) fn cut_ground_node(&self, tile: Cell) -> Option<Node> {
        let (terrain, mut part) = (self.terrain.as_ref()?, Part::default());
        let cut = self.shown_cut(tile).filter(|cut| !cut.ground.is_empty())?;
        (part.transform, part.mesh) = (cut.transform, cut.ground.clone());
        part.colliders.push(Collider::from_mesh(&part.mesh));
        Some(self.ground_node(terrain, (tile, "_cut"), part, &open_edges(&cut.ground)))
    }

    /// The faces of a tile's solids.
    pub(crate) fn solid_nodes(&self, tile: Cell) -> &[Node] {
        self.shown_cut(tile).map_or(&[], |cut| &cut.nodes)
    }

    fn shown_cut(&self, tile: Cell) -> Option<&Arc<Cut>> {
        self.cuts.get(&tile).filter(|_| self.shows_tile(tile))
    }

    /// The ground that lies within `quads` of any cut quad, in nodes named `terrain_X_Z_rim`. An engine's own
    /// terrain has holes that are somewhat wider than it was told, and these cover the gap. They sink a
    /// little as they pass under its ground.
    pub fn rim_nodes(&self, quads: u32) -> Vec<Node> {
        let Some(terrain) = self.terrain.as_ref() else { return Vec::new() };
        let Some(own) = super::nodes::quads_of(terrain.samples) else { return Vec::new() };
        let mut near = hf_grid::CellSet::new();
        let cut = terrain.cut_quads.iter().filter(|&quad| own.contains(quad));
        let around =
            cut.filter_map(|quad| CellRect::from(quad).grown(quads.min(64)).intersection(own));
        around.flat_map(|quads| quads.cells()).for_each(|quad| _ = near.set(quad, true));
        let chunks: std::collections::BTreeSet<_> =
            near.iter().map(|quad| CellRect::from(quad).chunks(TERRAIN_CHUNK).min()).collect();

        let (mut mesher, grid) = (Mesher::new(), terrain.heights.grid());
        let rim = |chunk: Cell| {
            let (all, mut left_out, mut part) = (
                CellRect::of_chunk(chunk, TERRAIN_CHUNK),
                hf_grid::CellSet::new(),
                Part::default(),
            );
            let is_out = |&quad: &Cell| !near.contains(quad) || terrain.cut_quads.contains(quad);
            all.cells().filter(is_out).for_each(|quad| _ = left_out.set(quad, true));
            part.transform =
                mesher.terrain(&Holed(&terrain.heights, &left_out), all, &mut part.mesh);
            for [x, y, z] in &mut part.mesh.positions {
                let steps = [*x / grid.spacing()[0], *z / grid.spacing()[1]];
                let sample = [0, 1].map(|axis| all.min()[axis] + steps[axis].round() as i32);
                let mut beside = CellRect::new(sample.map(|c| c - 1), sample).cells();
                *y -= if beside.any(|quad| terrain.cut_quads.contains(quad)) {
                    0.0
                } else {
                    RIM_DEPTH
                };
            }
            part.colliders.push(Collider::from_mesh(&part.mesh));
            let is_open = open_edges(&part.mesh);
            Some(self.ground_node(terrain, (chunk, "_rim"), part, &is_open))
                .filter(|node| !node.part.mesh.is_empty())
        };
        chunks.into_iter().filter_map(rim).collect()
    }

    /// Where a ray first meets the ground as it has been cut, with the solids, bridges and caves that are one
    /// surface with it. It passes through floors and buildings. `None` too for a ray that is not finite.
    ///
    /// ```
    /// use hf_level::{Level, NoFiles, document::*};
    ///
    /// let pit = BoxDef::new([4.0, 3.0, 4.0]).y(-2.0).mode(SolidMode::Carve);
    /// let scene = Level::new().terrain(TerrainDef::new()).solids([SolidDef::Box(pit)]).build(&mut NoFiles)?;
    /// assert_eq!(scene.cast_ray_at_ground([1.0, 9.0, 1.0], [0.0, -1.0, 0.0]), Some([1.0, -2.0, 1.0]));
    /// assert_eq!(scene.cast_ray_at_ground([5.0, 9.0, 1.0], [0.0, -1.0, 0.0]), Some([5.0, 0.0, 1.0]));
    /// # Ok::<(), hf_level::Problem>(())
    /// ```
    pub fn cast_ray_at_ground(
        &self,
        origin: impl Into<[f32; 3]>,
        direction: impl Into<[f32; 3]>,
    ) -> Option<[f32; 3]> {
        let (origin, direction) = (origin.into(), direction.into());
        let [start, way] =
            [origin, direction].map(|vector| glam::DVec3::from(vector.map(f64::from)));
        let on_terrain = self.terrain.as_ref().and_then(|terrain| {
            Some(
                terrain
                    .uncut()
                    .cast_ray(origin, direction, 4.0 * hf_grid::WORLD_LIMIT)
                    .ok()??
                    .position,
            )
        });
        let on_cuts = self.cuts.values().filter_map(|cut| cut.cast_ray(start, way));
        let hits = on_cuts.map(|far| (start + way * far).as_vec3().to_array()).chain(on_terrain);
        let distance = |hit: &[f32; 3]| start.distance_squared(hit.map(f64::from).into());
        hits.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
