//! Instances as Unreal's data tables. Its X, Y and Z are our x, z and y, as its glTF importer has them.

use hf_grid::Transform;
use hf_level::Scattered;
use hf_synth::Original;
use serde_json::Value;

use super::Export;
use super::models::Models;
use crate::gltf::Glb;
use crate::names::PlainNames;
use crate::{Error, Files};

impl Export<'_> {
    /// For each scatter, `instances_ID.csv` and its model as `model_ID.glb` unless that is a reference.
    /// The columns are `Name`, then
    /// `X`, `Y` and `Z` in centimetres with Z up, `Pitch`, `Yaw` and `Roll` in degrees, and `Scale`.
    /// Fails if a model's mesh is not valid.
    pub fn unreal_instances(&self) -> Result<Files, Error> {
        let (mut files, mut names) = (Files::new(), PlainNames::default());
        for Scattered { id, model, instances, .. } in self.contents.selected_scatter() {
            let (stem, mut table) =
                (names.claim(id), "Name,X,Y,Z,Pitch,Yaw,Roll,Scale\n".to_owned());
            for one in instances.iter() {
                let [x, z, y] = one.position().map(|metres| f64::from(metres) * 100.0);
                let ([pitch, yaw, roll], id, scale) =
                    (rotator(one.rotation()), one.id(), one.scale());
                table += &format!(
                    "i{id:016x},{x:.2},{y:.2},{z:.2},{pitch:.3},{yaw:.3},{roll:.3},{scale}\n"
                );
            }
            files.push((format!("instances_{stem}.csv"), table.into()));
            if model.original != Original::Reference {
                let (mut glb, pose) =
                    (Glb::new().for_scene(self.contents.scene), Transform::IDENTITY.into());
                Models::default().add_one("model", id, pose, model, Value::Null, &mut glb)?;
                files.push((format!("model_{stem}.glb"), glb.finish()?));
            }
        }
        Ok(files)
    }
}

/// The pitch, yaw and roll of a quaternion. An instance never lies on its side, where they would lock.
fn rotator(rotation: [f32; 4]) -> [f64; 3] {
    // Swapping two axes is a mirror, which turns the other way about each.
    let [x, z, y, w] = rotation.map(f64::from);
    let w = -w;
    let pitch = libm::asin((2.0 * (z * x - w * y)).clamp(-1.0, 1.0));
    let yaw = libm::atan2(2.0 * (w * z + x * y), 1.0 - 2.0 * (y * y + z * z));
    let roll = libm::atan2(-2.0 * (w * x + y * z), 1.0 - 2.0 * (x * x + y * y));
    // Adding 0 makes -0 print as 0.
    [pitch, yaw, roll].map(|radians| radians.to_degrees() + 0.0)
}
