//! Moves a player among the level's own colliders, with Rapier's character controller.

use glam::{DAffine3, DVec3, Vec3};
use hf_grid::{CellRect, HeightSource};
use hf_level::LiveScene;
use hf_synth::Collider;
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{Capsule, ColliderBuilder, PhysicsWorld, Pose, Vector};
use serde::Deserialize;
use serde_json::json;

use super::Viewed;
use super::placed::models_near;
use crate::studio::Studio;
use crate::studio::reply::{Failure, Reply, plain};

/// The metres round the player, seen from above, whose colliders are gathered at once.
const REACH: f64 = 10.0;
/// The longest move of one request, which stays well within those.
const MAX_MOVE: f32 = 3.0;
/// A longer move would skip steps, so it is made in pieces.
const STRIDE: f32 = 0.12;
/// The gap that the controller keeps round the capsule.
const SKIN: f32 = 0.01;

/// The colliders round a place, as triangles that count from it.
pub struct Surroundings {
    middle: DVec3,
    world: PhysicsWorld,
}

impl Surroundings {
    fn new(live: &LiveScene, middle: DVec3) -> Result<Self, Failure> {
        let mut points = Vec::new();
        let mut add = |collider: &Collider, to_world: DAffine3| {
            let (own, triangles) = collider.to_triangles();
            let place =
                |at: u32| to_world.transform_point3(Vec3::from(own[at as usize]).into()) - middle;
            for corners @ [a, b, c] in triangles.into_iter().map(|triangle| triangle.map(place)) {
                let gap = DVec3::ZERO.clamp(a.min(b).min(c), a.max(b).max(c)).with_y(0.0);
                if gap.length() < REACH {
                    points.extend(corners.map(|corner| Vector::from(corner.as_vec3().to_array())));
                }
            }
        };
        let scene = live.scene();
        // A large terrain has no nodes, so every terrain is taken from its heights.
        if let Some(terrain) = &scene.terrain {
            let grid = terrain.heights.grid();
            let [least, most] = [-REACH, REACH].map(|by| (middle + by).as_vec3());
            let quads =
                CellRect::new(grid.locate([least.x, least.z]).0, grid.locate([most.x, most.z]).0);
            if let Some(quads) = quads.intersection(terrain.samples())
                && let Some(ground) = Collider::from_terrain(&terrain.heights, quads)
            {
                let [x, z] = grid.position(quads.min());
                add(&ground, DAffine3::from_translation([x, 0.0, z].into()));
            }
        }
        for node in live.nodes() {
            let to_world = DAffine3::from_mat4(glam::DMat4::from_cols_array(
                &node.part.transform.matrix().map(f64::from),
            ));
            let is_taken = |collider: &&Collider| {
                node.group == "terrain" && matches!(collider, Collider::Heightfield { .. })
            };
            node.part
                .colliders
                .iter()
                .filter(|one| !is_taken(one))
                .for_each(|one| add(one, to_world));
        }
        for placed in
            models_near(scene, |at, radius| (at - middle).with_y(0.0).length() < REACH + radius)
        {
            placed.model.colliders.iter().for_each(|collider| add(collider, placed.to_world));
        }

        let mut world = PhysicsWorld::new();
        if !points.is_empty() {
            let triangles =
                (0..points.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]).collect();
            world.insert_collider(
                ColliderBuilder::trimesh(points, triangles).map_err(Failure::bad_input)?,
                None,
            );
        }
        world.step();
        Ok(Self { middle, world })
    }
}

#[derive(Deserialize)]
pub struct Stride {
    feet: [f64; 3],
    by: [f32; 3],
}

/// Gives where the `feet` get to, whether the player `stands` there, and the player's `height`.
pub fn walk(studio: &Studio, call: Viewed<Stride>) -> Reply {
    call.answer(studio, |stage, _, Stride { feet, by }| {
        let feet = DVec3::from(feet);
        let is_round_feet =
            |known: &Surroundings| (feet - known.middle).with_y(0.0).length() < REACH / 2.0;
        let known = stage.surroundings.take().filter(is_round_feet);
        let Surroundings { middle, world } = stage
            .surroundings
            .insert(known.map_or_else(|| Surroundings::new(&stage.live, feet), Ok)?);

        let agent =
            stage.live.scene().navigation.first().map(|own| own.mesh.agent()).unwrap_or_default();
        let (radius, half) = (agent.radius() - SKIN, agent.height() / 2.0 - SKIN);
        let capsule = Capsule::new_y((half - radius).max(0.0), radius);
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(SKIN),
            autostep: Some(CharacterAutostep {
                max_height: CharacterLength::Absolute(agent.climb()),
                min_width: CharacterLength::Absolute(0.6 * agent.radius()),
                include_dynamic_bodies: false,
            }),
            max_slope_climb_angle: agent.slope(),
            min_slope_slide_angle: agent.slope(),
            ..Default::default()
        };

        let to_middle = Vector::Y * (half + SKIN);
        let (mut at, mut stands) =
            (Vector::from((feet - *middle).as_vec3().to_array()) + to_middle, false);
        let by = Vector::from(by).clamp_length_max(MAX_MOVE);
        let count = (by.length() / STRIDE).ceil().max(1.0);
        for _ in 0..count as u32 {
            let place = Pose::from_translation(at);
            let moved = controller.move_shape(
                1.0 / 30.0,
                &world.query_pipeline(),
                &capsule,
                &place,
                by / count,
                |_| (),
            );
            (at, stands) = (at + moved.translation, moved.grounded);
        }
        let feet = *middle + Vec3::from((at - to_middle).to_array()).as_dvec3();
        plain(json!({"feet": feet.to_array(), "stands": stands, "height": agent.height()}))
    })
}
