//! One region of a world: what it depends on, and its scene.

use std::collections::BTreeSet;

use hf_grid::{Cell, CellRect, HeightSource};
use hf_synth::{Mesh, Reconciler};

use super::World;
use super::floors::Piece;
use crate::check::Footing;
use crate::document::Item;
use crate::evaluator::{Evaluation, Peak, Scope, View, samples_under};
use crate::extent::{EVERYWHERE, Extent, grown, holds, in_plan, meet, middle, union};
use crate::ground::Channel;
use crate::hash::Key;
use crate::scene::{SHADE_REACH, Structures};
use crate::{Node, Problem, Progress, Scene};

/// One region of a [`World`], ready to build.
pub struct RegionPlan<'a> {
    world: &'a World,
    region: Cell,
    samples: Option<CellRect>,
    /// What it covers, which for an outer region has no end.
    extent: Extent,
    floors: Vec<&'a Piece>,
    /// What its navigation is built from.
    surroundings: Option<Box<Self>>,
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
        let (samples, extent) = bounds_of(world, region);
        let mut plan = Self::over(world, region, samples, extent)?;
        if let Some(around) = world.surroundings(extent)? {
            let mut key = Key::default();
            [plan.hash, around.hash, world.hashes.navigation]
                .into_iter()
                .for_each(|hash| key.add(hash));
            (plan.hash, plan.bytes) = (key.finish(), plan.bytes + around.bytes);
            plan.surroundings = Some(around.into());
        }
        Ok(plan)
    }

    /// The plan of some whole chunks of the terrain, and of what stands in an extent.
    pub(super) fn over(
        world: &'a World,
        region: Cell,
        samples: Option<CellRect>,
        extent: Extent,
    ) -> Result<Self, Problem> {
        let (program, hashes, terrain) = (&world.program, &world.hashes, world.blank_terrain());
        let scope = Scope::new(program, &world.checked, View::Region(samples, extent));
        // The floors that shade its own are meshed too, and so are needed with their neighbours.
        let shading = grown(world.floors.round_own(extent), SHADE_REACH + 1.0);
        let meshed = scope.cut_floors.into_iter().fold(shading, union);
        let floors = world.floors.near(extent, Some(meshed), scope.obstacles);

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
        scope.solids.iter().for_each(|&at| key.add(hashes.solids[at]));
        let objects = program.objects.iter().zip(&hashes.objects);
        objects
            .filter(|(one, _)| {
                holds(extent, one.home())
                    || one.footprint.as_ref().is_some_and(|foot| meet(foot.extent, scope.obstacles))
            })
            .for_each(|(_, hash)| key.add(*hash));
        if let Some(terrain) = terrain {
            let (graph, wanted) = (&program.graph, (&scope.ground, &Channel::ALL[..]));
            let shapes = || graph.shapes_in(&scope.ground);
            let needs =
                graph.dependencies(terrain.heights.bounds(), wanted, shapes(), world.budget);
            let (hash, mut peak) = hashes.of_ground(&needs);
            if shapes().any(|op| graph.depends_on_found_water(op)) {
                key.add(hashes.found_water.0);
                peak = peak.max(hashes.found_water.1);
            }
            world.check_peak(peak, &program.terrain_place)?;
            key.add(hash);
            let exact = samples.map(|samples| world.checked.exact_samples(terrain, samples));
            exact.into_iter().flatten().for_each(|samples| key.add_rect(samples));
            // A later erosion elsewhere takes the flow maps away.
            key.add(graph.has_runoff(samples.unwrap_or(terrain.samples)).into());
            bytes = peak.bytes;
        }
        Ok(Self {
            world,
            region,
            samples,
            extent,
            floors,
            surroundings: None,
            hash: key.finish(),
            bytes,
        })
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
        let Some(around) = &self.surroundings else {
            return self.evaluate(&mut |done| progress.report(done));
        };
        let around = around.evaluate(&mut |done| progress.report(done / 3.0))?;
        let navigation = self
            .world
            .navigate(self.extent, around, &mut |done| progress.report((1.0 + done) / 3.0))?;
        Ok(Scene { navigation, ..self.evaluate(&mut |done| progress.report((2.0 + done) / 3.0))? })
    }

    fn evaluate(&self, progress: crate::ground::Watcher) -> Result<Scene, Problem> {
        let (world, checked) = (self.world, &self.world.checked);
        let (layers, connectors) = world.floors.only(checked, self.floors.iter().copied());
        let scene = Scene {
            terrain: checked.terrain.clone(),
            limits: checked.limits,
            structures: checked.structures.clone(),
            palette: checked.palette.clone(),
            looks: checked.looks.clone(),
            connector_looks: checked.connector_looks.clone(),
            open_to_sky: checked.open_to_sky.clone(),
            works_looks: checked.works_looks.clone(),
            solids: checked.solids.clone(),
            ..Scene::from_layers(layers, connectors)
        };
        let mut evaluation = Evaluation::once(scene, View::Region(self.samples, self.extent));
        evaluation.ground.store = world.store.clone();
        evaluation.finish(&world.program, progress)?;
        let mut scene = evaluation.scene;
        let structures = Structures::round(&scene, world.floors.round_own(self.extent));
        scene.shared_nodes = Some(self.shared_nodes(&mut scene, &structures));
        scene.shared_structures = Some(structures);
        self.keep_own(&mut scene);
        Ok(scene)
    }

    /// Its part of the meshes that depend on what lies across its borders.
    fn shared_nodes(&self, scene: &mut Scene, structures: &Structures) -> Vec<Node> {
        let mut floors = Reconciler::new();
        floors.set_window(Some(self.extent));
        floors.update(&mut scene.layers, &scene.connectors);
        let water = self.samples.iter().flat_map(|&samples| scene.water_nodes(samples));
        let floors =
            floors.parts().filter_map(|(id, part)| scene.shaded_floor_node(id, part, structures));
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
                    mesh.uvs2.push(whole.uvs2[corner]);
                    mesh.colors.push(whole.colors[corner]);
                    mesh.flow.push(whole.flow[corner]);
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
