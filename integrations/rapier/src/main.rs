//! Gives the village's colliders to Rapier, and walks a capsule from the lane through the inn's door
//! and up its stairs.

use std::error::Error;

use hf_io::level::LevelFile;
use hf_rapier_example::Physics;
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::*;

const LANE: Vector = Vector::new(-6.0, 2.5, 9.5);
const DOORSTEP: [f32; 2] = [0.0, 0.5];
const FOOT_OF_STAIRS: [f32; 2] = [0.0, -9.5];
const LANDING: [f32; 2] = [-7.0, -9.5];
/// From the capsule's middle to its feet.
const HALF_HEIGHT: f32 = 0.9;

fn village() -> Result<Physics, Box<dyn Error>> {
    let file =
        LevelFile::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/village.level.yaml"))?;
    Physics::new(&file.build(&mut file.folder())?)
}

/// Heads for each point for up to five seconds, and returns where the feet end up.
fn walk(world: &Physics, route: &[[f32; 2]]) -> Vector {
    let (capsule, seconds, mut at) = (Capsule::new_y(HALF_HEIGHT - 0.3, 0.3), 1.0 / 30.0, LANE);
    let autostep = CharacterAutostep {
        max_height: CharacterLength::Absolute(0.3),
        min_width: CharacterLength::Absolute(0.1),
        include_dynamic_bodies: false,
    };
    let controller =
        KinematicCharacterController { autostep: Some(autostep), ..Default::default() };
    for &[x, z] in route {
        for _ in 0..150 {
            let step = (Vector::new(x, at.y, z) - at).clamp_length_max(3.0 * seconds)
                - Vector::Y * seconds;
            let pose = Pose::from_translation(at);
            at += controller
                .move_shape(seconds, &world.solids(), &capsule, &pose, step, |_| ())
                .translation;
        }
    }
    at - Vector::Y * HALF_HEIGHT
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("The feet end at {}", walk(&village()?, &[DOORSTEP, FOOT_OF_STAIRS, LANDING]));
    Ok(())
}

#[test]
fn the_door_and_the_stairs_lead_upstairs_and_the_wall_does_not() {
    let world = village().unwrap();
    let upstairs = walk(&world, &[DOORSTEP, FOOT_OF_STAIRS, LANDING]);
    assert!(upstairs.distance(Vector::new(LANDING[0], 4.1, LANDING[1])) < 0.1, "{upstairs}");
    let outside = walk(&world, &[[2.0, 1.0], [2.0, -5.0]]);
    assert!((-0.55..-0.4).contains(&outside.z), "{outside}");
}
