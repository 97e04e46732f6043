//! One region of a world: what it depends on, and its scene.

use std::collections::BTreeSet;

use hf_grid::{Cell, CellRect, HeightSource};
use hf_synth::{Mesh, Reconciler};

use super::World;
use super::floors::Piece;
use crate::check::Footing;
use crate::document::Item;
use crate::evaluator::{Evaluation, Peak, Scope, View, samples_under};
use crate::extent::{EVERYWHERE, Extent, holds, in_plan, middle};
use crate::ground::Channel;
use crate::hash::Key;
use crate::{Node, Problem, Progress, Scene};

/// One region of a [`World`], ready to build.
pub struct RegionPlan<'a> {
    world: &'a World,
    region: Cell,
    samples: Option<CellRect>,
    /// What it covers, which for an outer region has no end.
    extent: Extent,
    floors: Vec<&'a Piece>,
    hash: u128,
    bytes: u64,
}

impl std::fmt::Debug for RegionPlan<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RegionPlan").field("region", &self.region).finish_non_exhaustive()
    }
}

impl<'a> RegionPlan<'a> {
    pub(super) fn new(world: &'a World, region: Cell) -> Result<Self, Problem> {
        let (program, hashes, terrain) = (&world.program, &world.hashes, world.blank_terrain());
        let (samples, extent) = bounds_of(world, region);
        let scope = Scope::new(program, &world.checked, View::Region(samples, extent));
        let floors = world.floors.near(extent, scope.obstacles);

        let (mut key, mut bytes) = (Key::default(), 0);
        key.add(hashes.settings);
        key.add_rect(CellRect::of_chunk(region, world.side));
        for ((checked, hash), wanted) in
            program.scatters.iter().zip(&hashes.scatters).zip(&scope.scatter)
        {
            let Some(wanted) = *wanted else { continue };
            key.add(*hash);
            if let (Footing::Terrain(..), Some(terrain)) = (&checked.footing, terrain) {
                let bytes = samples_under(terrain, wanted).area() * 8;
                world.check_peak(Peak { bytes, widest: None }, &checked.place)?;
            }
        }
        scope.buildings.iter().for_each(|&at| key.add(hashes.buildings[at]));
        floors.iter().for_each(|piece| key.add(piece.hash));
        let objects = program.objects.iter().zip(&hashes.objects);
        objects
            .filter(|(one, _)| holds(extent, in_plan(one.position)))
            .for_each(|(_, hash)| key.add(*hash));
        if let Some(terrain) = terrain {
            let (graph, wanted) = (&program.graph, (&scope.ground, &Channel::ALL[..]));
            let shapes = graph.shapes_in(&scope.ground);
            let needs = graph.dependencies(terrain.heights.bounds(), wanted, shapes, world.budget);
            let (hash, peak) = hashes.of_ground(&needs);
            world.check_peak(peak, &program.terrain_place)?;
            key.add(hash);
            // A later erosion elsewhere takes the flow maps away.
            key.add(graph.has_runoff(samples.unwrap_or(terrain.samples)).into());
            bytes = peak.bytes;
        }
        Ok(Self { world, region, samples, extent, floors, hash: key.finish(), bytes })
    }

    /// The terrain's samples in the region. Neighbours share a row.
    pub fn samples(&self) -> Option<CellRect> {
        self.samples
    }

    /// Covers all of the level that has a say in the region, and the
    /// [fingerprints](crate::Resolver::fingerprint) of the files that those items read. While it is the
    /// same, so is everything in the region's scene.
    pub fn hash(&self) -> u128 {
        self.hash
    }

    /// About the most bytes that evaluating its ground takes.
    pub fn ground_bytes(&self) -> u64 {
        self.bytes
    }

    /// The region's scene, in the world's coordinates. A building, a connector or a chunk of a layer is
    /// in the region of its middle. Fails at a fault that shows only on the finished ground, or if it is
    /// cancelled.
    ///
    /// Its earthworks are its shares, which add up exactly to those of the whole. Places in the level
    /// shift with edits far away, so each has its edit's ID as its `place`, and the scene has
    /// [`observations`](Scene::observations) in place of warnings.
    pub fn build(&self, mut progress: impl Progress) -> Result<Scene, Problem> {
        let (world, checked) = (self.world, &self.world.checked);
        let (layers, connectors) = world.floors.only(checked, self.floors.iter().copied());
        let scene = Scene {
            terrain: checked.terrain.clone(),
            limits: checked.limits,
            palette: checked.palette.clone(),
            looks: checked.looks.clone(),
            ..Scene::from_layers(layers, connectors)
        };
        let mut evaluation = Evaluation::once(scene, View::Region(self.samples, self.extent));
        evaluation.ground.store = world.store.clone();
        evaluation.finish(&world.program, &mut |done| progress.report(done))?;
        let mut scene = evaluation.scene;
        scene.shared_nodes = Some(self.shared_nodes(&mut scene));
        self.keep_own(&mut scene);
        Ok(scene)
    }

    /// Its part of the meshes that depend on what lies across its borders.
    fn shared_nodes(&self, scene: &mut Scene) -> Vec<Node> {
        let mut floors = Reconciler::new();
        floors.set_window(Some(self.extent));
        floors.update(&mut scene.layers, &scene.connectors);
        let water = scene.terrain.iter().flat_map(|terrain| scene.water_nodes(terrain));
        let floors = floors.parts().map(|(id, part)| scene.floor_node(id, part.clone()));
        water.filter_map(|node| self.own_water(node)).chain(floors).collect()
    }

    /// Drops what was evaluated only for the sake of the region's own.
    fn keep_own(&self, scene: &mut Scene) {
        let (world, extent) = (self.world, self.extent);
        for (blueprint, _) in &world.program.blueprints {
            if !holds(extent, middle(blueprint.survey)) {
                scene.buildings.remove(blueprint.def.name());
            }
        }
        for scatter in &mut scene.scatter {
            scatter.instances.retain(|instance| holds(extent, in_plan(instance.position())));
        }
        scene.scatter.retain(|scatter| !scatter.instances.is_empty());

        let own = || self.floors.iter().copied().filter(|piece| piece.is_in(extent));
        let used: BTreeSet<_> = own().flat_map(Piece::layers).collect();
        (scene.layers, scene.connectors) = world.floors.only(&world.checked, own());
        scene.layers.retain(|id| used.contains(&id));
        scene.looks.retain(|(id, _), _| used.contains(id));
        if let Some(terrain) = &mut scene.terrain {
            let own = terrain.own_samples();
            terrain.shapes.retain(|shape| own.contains(shape.home));
            terrain.earthworks = world.program.earthworks(&scene.observations, terrain, false);
        }
    }

    /// The triangles of a sheet of water whose middles are in the region.
    fn own_water(&self, mut node: Node) -> Option<Node> {
        let (place, whole) = (node.part.transform, std::mem::take(&mut node.part.mesh));
        let (mut mesh, mut copies) = (Mesh::default(), vec![None; whole.positions.len()]);
        for (corners, points) in whole.indices.chunks(3).zip(whole.triangles()) {
            let middle = [0, 1, 2].map(|axis| points.iter().map(|at| at[axis] / 3.0).sum::<f32>());
            let [x, _, z] = place.to_world(middle);
            for &corner in corners.iter().filter(|_| holds(self.extent, [x, z])) {
                let corner = corner as usize;
                let copy = *copies[corner].get_or_insert_with(|| {
                    mesh.positions.push(whole.positions[corner]);
                    mesh.normals.push(whole.normals[corner]);
                    mesh.uvs.push(whole.uvs[corner]);
                    mesh.positions.len() as u32 - 1
                });
                mesh.indices.push(copy);
            }
        }
        mesh.ranges = whole.ranges;
        mesh.ranges[0].indices.end = mesh.indices.len() as u32;
        node.part.mesh = mesh;
        (!node.part.mesh.is_empty()).then_some(node)
    }
}

/// A region's samples, and the extent that it owns.
fn bounds_of(world: &World, region: Cell) -> (Option<CellRect>, Extent) {
    let Some(terrain) = world.blank_terrain() else { return (None, EVERYWHERE) };
    let quads = CellRect::of_chunk(region, world.side);
    let corners = CellRect::new(quads.min(), quads.max().map(|c| c + 1));
    let (inner, outer) =
        (terrain.extent_of(corners), [world.regions().min(), world.regions().max()]);
    let end = |side: usize, axis: usize| {
        if region[axis] == outer[side][axis] { EVERYWHERE[side][axis] } else { inner[side][axis] }
    };
    (corners.intersection(terrain.samples), [0, 1].map(|side| [0, 1].map(|axis| end(side, axis))))
}
