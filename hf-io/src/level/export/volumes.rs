//! Volumes as the nodes of a glTF file.

use glam::{DQuat, DVec3};
use hf_level::Volume;
use hf_synth::Collider;
use serde_json::{Value, json};

use super::colliders::shape_extras;
use super::contents::Contents;
use crate::Error;
use crate::gltf::Glb;
use crate::pose::Pose;

const BODY: &str = "OMI_physics_body";

fn selected(contents: &Contents) -> impl Iterator<Item = (Volume, Pose)> {
    let all = contents.scene.volumes(contents.nodes.iter().copied()).into_iter();
    all.filter(|volume| (contents.selection)(volume.group, &volume.name)).map(|volume| {
        let wide = |three: [f32; 3]| DVec3::from(three.map(f64::from));
        let rotation = DQuat::from_array(volume.rotation.map(f64::from));
        let pose = Pose { translation: wide(volume.position), rotation, scale: wide(volume.scale) };
        (volume, pose)
    })
}

/// Each piece is a node in the group `volumes`.
pub(super) fn add_plain(contents: &Contents, glb: &mut Glb) -> Result<(), Error> {
    for (volume, pose) in selected(contents) {
        for (index, piece) in volume.pieces.iter().enumerate() {
            let (name, mut extras) =
                (format!("volume:{}:{index}", volume.name), shape_extras(piece, glb.units()));
            (extras["trigger"], extras["volume"]) = (true.into(), volume.name.as_str().into());
            extras["props"] = json!(volume.props);
            let mesh = glb.collider(&name, piece)?;
            glb.node_with("volumes", &name, pose, Some(mesh), json!({"extras": extras}));
        }
    }
    Ok(())
}

/// Each volume is a trigger of `OMI_physics_body`, of which Godot makes an `Area3D`. Its scale goes into
/// its shapes, since an area must not be stretched.
pub(super) fn add_for_godot(contents: &Contents, glb: &mut Glb) -> Result<(), Error> {
    for (volume, pose) in selected(contents) {
        let (scale, units, mut children) = (pose.scale, glb.units(), Vec::new());
        let scaled = |point: [f32; 3]| DVec3::from(point.map(f64::from)) * scale;
        for piece in &volume.pieces {
            let (shape, middle) = match *piece {
                Collider::Box { centre, size } => (
                    json!({"type": "box", "box": {"size": (scaled(size) * units).to_array()}}),
                    centre,
                ),
                Collider::Sphere { centre, radius } if scale == DVec3::splat(scale.x) => (
                    json!({"type": "sphere", "sphere": {"radius": f64::from(radius) * scale.x * units}}),
                    centre,
                ),
                _ => {
                    let (points, triangles) = piece.to_triangles();
                    let points =
                        points.into_iter().map(|point| scaled(point).as_vec3().into()).collect();
                    let mesh = glb.collider("volume", &Collider::Convex { points, triangles })?;
                    (json!({"type": "convex", "convex": {"mesh": mesh.index()}}), [0.0; 3])
                }
            };
            let trigger = json!({BODY: {"trigger": {"shape": glb.physics_shape(shape)}}});
            let at = (scaled(middle) * units).to_array();
            children.push(
                glb.loose_node(&json!({"name": "shape", "translation": at, "extensions": trigger})),
            );
        }
        let extras = if volume.props.is_empty() { Value::Null } else { json!(volume.props) };
        let mut keys =
            json!({"children": children, "extensions": {BODY: {"trigger": {"nodes": children}}}});
        if !extras.is_null() {
            keys["extras"] = extras;
        }
        glb.node_with(
            "volumes",
            &format!("volume:{}", volume.name),
            Pose { scale: DVec3::ONE, ..pose },
            None,
            keys,
        );
    }
    Ok(())
}
