//! Questions about the scene as of its last update.

use hf_grid::{GroundQueries, HeightSource, Problem, ProblemKind};
use hf_io::Error;
use hf_level::Terrain;
use hf_level::nav::{NavMesh, Place};

use super::Session;

/// A point of the terrain.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct GroundPoint {
    /// Where it is.
    pub position: [f32; 3],
    /// The way that the ground faces there.
    pub normal: [f32; 3],
    /// The name of the material that it has most of, or no text if the terrain has none.
    pub material: String,
}

impl Session {
    /// The terrain at an x and a z, whatever has been built on it or cut out of it. `None` in a hole, beyond
    /// the terrain, out of view, and before the first [`update`](Self::update).
    pub fn ground_at(&self, point: impl Into<[f32; 2]>) -> Option<GroundPoint> {
        let point = point.into();
        let terrain = self.live.scene().terrain.as_ref().filter(|all| is_shown(all, point))?;
        let surface = terrain.heights.surface_at(point)?;
        let strongest = terrain.weights.material_at(terrain.heights.grid(), point);
        let material = terrain.materials.get(usize::from(strongest)).map(|one| one.name.clone());
        let (position, normal) = (surface.position, surface.normal);
        Some(GroundPoint { position, normal, material: material.unwrap_or_default() })
    }

    /// Where a ray first meets the ground that is in view, with its caves, bridges and other solids. It passes
    /// through floors, buildings and models.
    pub fn cast_ray(
        &self,
        origin: impl Into<[f32; 3]>,
        direction: impl Into<[f32; 3]>,
    ) -> Option<[f32; 3]> {
        let scene = self.live.scene();
        let hit @ [x, _, z] = scene.cast_ray_at_ground(origin, direction)?;
        let is_unevaluated = |terrain: &Terrain| {
            terrain.heights.surface_at([x, z]).is_some() && !is_shown(terrain, [x, z])
        };
        (!scene.terrain.as_ref().is_some_and(is_unevaluated)).then_some(hit)
    }

    /// The nearest place at which an agent can stand, within twice its height. The level's own agent has the
    /// name `""`. Fails if the level has no `navigation`, or no such agent.
    pub fn nearest_walkable(
        &self,
        point: impl Into<[f32; 3]>,
        agent: &str,
    ) -> Result<Option<[f32; 3]>, Error> {
        Ok(self.mesh_of(agent)?.and_then(|mesh| Some(nearest(mesh, point.into())?.position)))
    }

    /// The corners of an agent's cheapest way between the places [nearest](Self::nearest_walkable) to two
    /// points. It is empty if there is no way, and fails as that does.
    pub fn find_path(
        &self,
        from: impl Into<[f32; 3]>,
        to: impl Into<[f32; 3]>,
        agent: &str,
    ) -> Result<Vec<[f32; 3]>, Error> {
        let path_on =
            |mesh: &NavMesh| mesh.path(nearest(mesh, from.into())?, nearest(mesh, to.into())?);
        let corners =
            self.mesh_of(agent)?.and_then(path_on).into_iter().flat_map(|path| path.waypoints);
        Ok(corners.map(|corner| corner.position).collect())
    }

    /// `None` until an update has made it.
    fn mesh_of(&self, agent: &str) -> Result<Option<&NavMesh>, Error> {
        let cause = match &self.document.level().navigation {
            None => "it has no navigation; add `navigation: {}`".to_owned(),
            Some(keys) if !agent.is_empty() && !keys.agents.contains_key(agent) => {
                format!("its navigation has no agent {agent:?}")
            }
            Some(_) => {
                let own = self.live.scene().navigation.iter().find(|own| own.agent == agent);
                return Ok(own.map(|own| &own.mesh));
            }
        };
        Err(Error::new(Problem::new(cause).with_kind(ProblemKind::UnknownName))
            .in_file(self.file.path()))
    }
}

fn nearest(mesh: &NavMesh, point: [f32; 3]) -> Option<Place> {
    mesh.nearest(point, 2.0 * mesh.agent().height())
}

fn is_shown(terrain: &Terrain, point: [f32; 2]) -> bool {
    let (grid, samples) = (terrain.heights.grid(), terrain.samples());
    let [least, most] = [samples.min(), samples.max()].map(|corner| grid.position(corner));
    (0..2).all(|axis| (least[axis] as f32..=most[axis] as f32).contains(&point[axis]))
}
