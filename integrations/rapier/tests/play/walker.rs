use hf_grid::Seed;
use hf_level::Scene;
use hf_level::nav::{Agent, LinkKind, Path};
use hf_rapier_example::Physics;
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::*;

/// The metres of one move.
const STRIDE: f32 = 0.12;
/// How far it moves aside when it is held up.
const SIDESTEP: f32 = 0.05;
/// The gap that the controller keeps round the capsule.
const SKIN: f32 = 0.01;

/// Walks from the start to one place after another, each chosen among all that is said to be reachable.
pub fn tour(scene: &Scene, seed: u64, walks: u64) -> Result<(), String> {
    let (physics, navigation) = (Physics::new(scene).unwrap(), &scene.navigation[0]);
    let (mesh, start) = (&navigation.mesh, navigation.start.unwrap());
    let reach = mesh.reach(start);
    let goals: Vec<_> = mesh.polygons().filter(|polygon| reach.contains(polygon.id())).collect();
    let mut from = start;
    for walk in 0..walks as i32 {
        let goal = goals[(Seed::new(seed).at([walk, 0]).unit() * goals.len() as f32) as usize];
        let to =
            mesh.nearest_where(goal.middle(), 1.0, |polygon| polygon.id() == goal.id()).unwrap();
        // After a drop there may be no way on.
        let path =
            mesh.path(from, to).or_else(|| mesh.path(start, to)).ok_or("there is no path")?;
        follow(&physics, mesh.agent(), &path)?;
        from = to;
    }
    Ok(())
}

/// Heads straight for each waypoint, under gravity. Fails if the capsule is held up, or ends on another level.
pub fn follow(physics: &Physics, agent: Agent, path: &Path) -> Result<(), String> {
    let (radius, half) = (agent.radius() - SKIN, agent.height() / 2.0 - SKIN);
    let capsule = Capsule::new_y(half - radius, radius);
    let controller = KinematicCharacterController {
        offset: CharacterLength::Absolute(SKIN),
        autostep: Some(CharacterAutostep {
            max_height: CharacterLength::Absolute(agent.climb()),
            min_width: CharacterLength::Absolute(0.6 * agent.radius()),
            include_dynamic_bodies: false,
        }),
        max_slope_climb_angle: agent.slope() + 0.02,
        min_slope_slide_angle: agent.slope() + 0.02,
        ..Default::default()
    };
    let solids = physics.solids();
    let step = |at: Vector, by: Vector| {
        controller.move_shape(
            1.0 / 30.0,
            &solids,
            &capsule,
            &Pose::from_translation(at),
            by,
            |_| (),
        )
    };
    let land = |mut at: Vector| {
        for _ in 0..100 {
            let moved = step(at, Vector::NEG_Y * STRIDE);
            at += moved.translation;
            if moved.grounded {
                break;
            }
        }
        at
    };
    let put = |feet: Vector| land(feet + Vector::Y * (half + agent.height_error() + 0.15));
    let mut at = put(path.waypoints[0].position.into());
    for waypoint in &path.waypoints[1..] {
        let goal = Vector::from(waypoint.position);
        if waypoint.link == Some(LinkKind::Ladder) {
            at = put(goal);
        }
        let aside = |at: Vector| (goal - at).with_y(0.0);
        for tick in 0..(4.0 * aside(at).length() / STRIDE) as u32 + 30 {
            if aside(at).length() < 0.05 {
                break;
            }
            let moved = step(at, aside(at).clamp_length_max(STRIDE) + Vector::NEG_Y * 0.01);
            at += moved.translation;
            at = if moved.grounded { at } else { land(at) };
            // The controller takes no step while it rubs along a wall, as on spiral stairs.
            if moved.translation.with_y(0.0).length() < STRIDE / 10.0 {
                let way = if tick % 4 < 2 { SIDESTEP } else { -SIDESTEP };
                at += step(at, aside(at).cross(Vector::Y).normalize_or_zero() * way).translation;
            }
        }
        let feet = at - Vector::Y * half;
        if aside(at).length() > agent.radius()
            || (feet.y - goal.y).abs() > agent.climb() + agent.height_error()
        {
            let ground = (0..12).map(|tenths| {
                let above = at + aside(at).normalize_or_zero() * tenths as f32 / 10.0;
                let hit = solids.cast_ray(&Ray::new(above, Vector::NEG_Y), 9.0, true);
                hit.map_or(f32::NAN, |(_, fall)| above.y - fall)
            });
            let ground = Vec::from_iter(ground);
            return Err(format!(
                "on its way to {goal} it ends at {feet}, before ground at {ground:.2?}"
            ));
        }
    }
    Ok(())
}
