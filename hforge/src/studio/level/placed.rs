//! The copies of models in a scene: its objects, and the instances of its scatter.

use glam::{DAffine3, DQuat, DVec3, Vec3};
use hf_level::Scene;
use hf_synth::Model;

pub struct Placed<'a> {
    pub model: &'a Model,
    pub to_world: DAffine3,
    /// The ID of its object or its scatter.
    pub owner: &'a str,
    /// Which of a scatter's instances it is.
    pub instance: Option<u64>,
}

/// Those that may matter, by what `is_near` says of a sphere round each.
pub fn models_near(scene: &Scene, is_near: impl Fn(DVec3, f64) -> bool) -> Vec<Placed<'_>> {
    let mut found = Vec::new();
    let matters = |to_world: DAffine3, reach: f64, scale: [f32; 3]| {
        is_near(to_world.translation, reach * f64::from(Vec3::from(scale).abs().max_element()))
    };
    for object in &scene.objects {
        let Some(model) = object.model.as_deref() else { continue };
        let to_world = transform(object.scale, object.rotation, object.position);
        if matters(to_world, reach(model), object.scale) {
            found.push(Placed { model, to_world, owner: &object.id, instance: None });
        }
    }
    for scatter in &scene.scatter {
        let (model, owner, reach) = (&*scatter.model, &*scatter.id, reach(&scatter.model));
        for one in scatter.instances.iter() {
            let to_world = transform([one.scale(); 3], one.rotation(), one.position());
            if matters(to_world, reach, [one.scale(); 3]) {
                found.push(Placed { model, to_world, owner, instance: Some(one.id()) });
            }
        }
    }
    found
}

fn transform(scale: [f32; 3], rotation: [f32; 4], position: [f32; 3]) -> DAffine3 {
    let [scale, position] = [scale, position].map(|vector| Vec3::from(vector).as_dvec3());
    let rotation = DQuat::from_array(rotation.map(f64::from)).normalize();
    DAffine3::from_scale_rotation_translation(scale, rotation, position)
}

/// How far it extends from its origin.
fn reach(model: &Model) -> f64 {
    model.mesh.positions.iter().map(|&point| Vec3::from(point).length()).fold(0.0, f32::max).into()
}
