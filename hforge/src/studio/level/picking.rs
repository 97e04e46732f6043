//! Which of the level's items a click is on.

use glam::{DVec3, Vec3};
use hf_level::{Node, Scene};
use rapier3d::parry::query::RayCast;
use rapier3d::prelude::{Triangle, Vector};
use serde_json::{Value, json};

use super::Viewed;
use super::placed::{Placed, models_near};
use super::pointer::Ray;
use crate::studio::Studio;
use crate::studio::reply::{Reply, plain};

/// A solid is one surface with the ground, so a ray meets both within this many metres.
const SAME_PLACE: f32 = 0.01;

/// The list and the ID of the item that a node shows. For stairs, that is the node's name.
fn item_of(node: &Node) -> Option<(&str, &str)> {
    let group = |start: &str| node.group.strip_prefix(start);
    let building = node.name.strip_prefix("building:").or(group("fittings:"));
    let stairs = (node.group == "connectors").then_some(node.name.as_str());
    [
        ("buildings", building),
        ("floors", group("floor:")),
        ("solids", group("solid:")),
        ("connectors", stairs),
    ]
    .into_iter()
    .find_map(|(list, id)| Some((list, id?)))
}

/// The nearest copy of a model that a ray meets, and after how many metres.
fn model_on(scene: &Scene, origin: DVec3, direction: DVec3) -> Option<(f32, Placed<'_>)> {
    let distance_to = |placed: &Placed| {
        let to_local = placed.to_world.inverse();
        let [start, way] =
            [to_local.transform_point3(origin), to_local.transform_vector3(direction)]
                .map(|vector| Vector::from(vector.as_vec3().to_array()));
        let ray = rapier3d::prelude::Ray::new(start, way);
        let meet = |[a, b, c]: [[f32; 3]; 3]| {
            Triangle::new(a.into(), b.into(), c.into()).cast_local_ray(&ray, f32::MAX, true)
        };
        placed.model.mesh.triangles().filter_map(meet).min_by(f32::total_cmp)
    };
    let passed = models_near(scene, |at, radius| (at - origin).cross(direction).length() <= radius);
    let hits = passed.into_iter().filter_map(|placed| Some((distance_to(&placed)?, placed)));
    hits.min_by(|a, b| a.0.total_cmp(&b.0))
}

fn described(Placed { model, to_world, owner, instance }: &Placed) -> Value {
    let Some(id) = instance else { return json!({"item": ["objects", owner]}) };
    let glam::DMat3 { x_axis, y_axis, z_axis } = to_world.matrix3;
    let instance = json!({
        "id": format!("{id:016x}"),
        "model": model.name,
        "position": to_world.translation.to_array(),
        "angle": libm::atan2(z_axis.x, z_axis.z).to_degrees(),
        "pitch": libm::atan2(-z_axis.y, z_axis.with_y(0.0).length()).to_degrees(),
        "roll": libm::atan2(x_axis.y, y_axis.y).to_degrees(),
        "scale": x_axis.length(),
    });
    json!({"item": ["scatter", owner], "instance": instance})
}

/// Gives the `point` that a ray meets first, the list and the ID of the `item` there, and for a scatter the
/// `instance`.
pub fn pick(studio: &Studio, call: Viewed<Ray>) -> Reply {
    call.answer(studio, |stage, _, Ray { origin, direction }| {
        let live = &mut stage.live;
        let (origin, direction) =
            (Vec3::from(origin), Vec3::from(direction).normalize_or(Vec3::NEG_Y));
        let has_terrain = live.scene().terrain.is_some();
        let ground =
            live.scene().cast_ray_at_ground(origin, direction).filter(|_| has_terrain).map(
                |at @ [x, _, z]| {
                    let shape = live.pick([x, z]).map(|id| ("terrain", id));
                    (origin.distance(at.into()) + SAME_PLACE, json!({"item": shape}))
                },
            );
        let built = live.cast_ray(origin, direction, |node| item_of(node).is_some());
        let built = built.map(|(node, far)| (far, json!({"item": item_of(node)})));
        let model = model_on(live.scene(), origin.into(), direction.into());
        let model = model.map(|(far, placed)| (far, described(&placed)));

        let nearest =
            [ground, built, model].into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0));
        plain(nearest.map_or(json!({}), |(far, mut found)| {
            found["point"] = json!((origin + direction * far).to_array());
            found
        }))
    })
}
