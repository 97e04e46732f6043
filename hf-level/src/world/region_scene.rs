//! Builds one region of a world.

use std::ops::ControlFlow;

use hf_synth::Mesh;

use super::RegionPlan;
use super::extent::middle;
use crate::build::check_instances;
use crate::build::sowing::chunks_near;
use crate::editing::Item;
use crate::houses::map_in_order;
use crate::{Node, Problem, Progress, Scattered, Scene, Terrain};

impl RegionPlan<'_> {
    /// The region's scene, in the world's coordinates. A building, or a chunk of floor, is in the region
    /// of its middle. The scene has all the layers and connectors, but only its own have nodes. Fails
    /// at a fault that shows only on the finished ground, or if it is cancelled.
    pub fn build(&self, mut progress: impl Progress) -> Result<Scene, Problem> {
        let (world, common) = (self.world, &self.world.common);
        let mut scene = Scene {
            terrain: self.terrain(&mut |done| progress.report(done))?,
            palette: common.palette.clone(),
            looks: common.looks.clone(),
            ..Scene::from_layers(common.layers.clone(), common.connectors.clone())
        };
        let near: Vec<_> = self.buildings.iter().map(|&at| &world.blueprints[at]).collect();
        let houses = map_in_order(&near, |(blueprint, place)| blueprint.stand(&scene, place));
        for ((blueprint, _), house) in near.iter().zip(houses) {
            scene.buildings.insert(blueprint.def.name().to_owned(), house?);
        }
        for mut object in
            common.objects.iter().filter(|one| self.holds_point(one.position)).cloned()
        {
            let [x, y, z] = object.position;
            object.position[1] = if object.follows_terrain {
                scene.terrain_height([x, z]).unwrap_or(0.0)
            } else {
                y
            };
            scene.objects.push(object);
        }
        self.scatter(&mut scene)?;
        for (blueprint, _) in near.iter().filter(|one| !self.holds(middle(one.0.survey()))) {
            scene.buildings.remove(blueprint.def.name());
        }

        let water = scene.terrain.iter().flat_map(|terrain| scene.water_nodes(terrain));
        let floors = world.floors.0.iter().filter(|floor| self.holds(middle(floor.extent)));
        let nodes = water
            .filter_map(|node| self.own_water(node))
            .chain(floors.map(|floor| floor.node.clone()));
        scene.shared_nodes = Some(nodes.collect());
        if let Some((terrain, ground)) = scene.terrain.as_mut().zip(world.ground.as_ref()) {
            // Each shape is listed once, where its first sample is.
            let starts_here = |&&line: &&usize| {
                let first = ground.entries[line].op.steps[0].writes.rects().next();
                first.is_some_and(|rect| self.holds_sample(rect.min()))
            };
            let own = self.shapes.iter().filter(starts_here);
            terrain.shapes =
                own.filter_map(|&line| ground.entries[line].shape().cloned()).collect();
        }
        Ok(scene)
    }

    fn terrain(
        &self,
        progress: &mut dyn FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Option<Terrain>, Problem> {
        let (Some(ground), Some(surveyed), Some(samples)) =
            (&self.world.ground, self.surveyed, self.samples())
        else {
            return Ok(None);
        };
        let mut terrain = ground.evaluate(&self.plan(ground, surveyed, true), progress)?;
        terrain.samples = samples;
        terrain.shapes =
            self.shapes.iter().filter_map(|&line| ground.entries[line].shape().cloned()).collect();
        self.world
            .place
            .check(terrain.sea_level().map(|level| terrain.flood(level)).transpose())?;
        Ok(Some(terrain))
    }

    fn scatter(&self, scene: &mut Scene) -> Result<(), Problem> {
        let mut count = 0;
        for (sowing, &extent) in self.world.sowings.iter().zip(&self.sown) {
            let Some(chunks) = extent.map(|extent| chunks_near(extent, 0.0)) else { continue };
            let instances =
                sowing.sow(scene, Some(chunks), &mut |_| (), &mut |_| ControlFlow::Continue(()))?;
            count += instances.len();
            check_instances(count, self.world.common.limits, &sowing.place)?;
            let (id, model) = (sowing.def.name().to_owned(), sowing.model.clone());
            scene.scatter.push(Scattered { id, model, instances });
        }
        for scattered in &mut scene.scatter {
            scattered.instances.retain(|instance| self.holds_point(instance.position()));
        }
        scene.scatter.retain(|scattered| !scattered.instances.is_empty());
        Ok(())
    }

    /// The triangles of a sheet of water whose middles are in the region.
    fn own_water(&self, mut node: Node) -> Option<Node> {
        let (place, whole) = (node.part.transform, std::mem::take(&mut node.part.mesh));
        let (mut mesh, mut copies) = (Mesh::default(), vec![None; whole.positions.len()]);
        for (corners, points) in whole.indices.chunks(3).zip(whole.triangles()) {
            let [x, _, z] = place.to_world(
                [0, 1, 2].map(|axis| points.iter().map(|at| at[axis] / 3.0).sum::<f32>()),
            );
            for corner in
                corners.iter().map(|&corner| corner as usize).filter(|_| self.holds([x, z]))
            {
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
