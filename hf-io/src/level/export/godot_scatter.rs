//! Scatter as a scene of Godot's own `MultiMesh`es, since it does not read glTF's lists of instances.

use std::fmt::Write;

use hf_grid::Transform;
use hf_level::Scattered;
use serde_json::Value;

use super::models::Models;
use super::{Export, colliders};
use crate::names::PlainNames;
use crate::{Error, Files};

const SCRIPT: &str = include_str!("godot_scatter.gd");

impl Export<'_> {
    /// What [`Self::godot_glb`] leaves out [with instancing](Self::with_instancing): `scatter.tscn`, and
    /// each scatter's model as `model_ID.glb`. There are no files if it leaves out nothing. Fails if a
    /// model's mesh is not valid.
    pub fn godot_scatter(&self) -> Result<Files, Error> {
        let (mut files, mut names) = (Files::new(), PlainNames::default());
        let (mut resources, mut nodes) = (String::new(), String::new());
        for scatter in self.listed_for_godot()? {
            let (stem, id) = (names.claim(&scatter.id), files.len());
            let file = format!("model_{stem}.glb");
            _ = writeln!(
                resources,
                "[ext_resource type=\"PackedScene\" path=\"{file}\" id=\"{id}\"]"
            );
            _ = writeln!(
                nodes,
                "[node name=\"{stem}\" type=\"Node3D\" parent=\".\"]\nscript = SubResource(\"script\")\nmodel = ExtResource(\"{id}\")\nchunks = Array[PackedFloat32Array]([{}])\n",
                chunks(scatter, self.scale),
            );
            files.push((file, self.model_for_godot(scatter)?));
        }
        if !files.is_empty() {
            let source = SCRIPT.replace('\\', "\\\\").replace('"', "\\\"");
            let script = format!(
                "[sub_resource type=\"GDScript\" id=\"script\"]\nscript/source = \"{source}\""
            );
            let root = "[node name=\"scatter\" type=\"Node3D\"]";
            let scene =
                format!("[gd_scene format=3]\n\n{resources}\n{script}\n\n{root}\n\n{nodes}");
            files.push(("scatter.tscn".to_owned(), scene.into_bytes()));
        }
        Ok(files)
    }

    /// The scatters that go into `scatter.tscn`. A model that moves, or is a reference, stays in nodes.
    pub(super) fn listed_for_godot(&self) -> Result<Vec<&Scattered>, Error> {
        let mut listed = Vec::new();
        for scatter in self.contents.selected_scatter().filter(|_| self.instancing) {
            let is_rigid =
                Models::default().is_rigid(&scatter.model, &mut self.blank()?.for_godot());
            let within = |error: Error| error.within(format_args!("scatter {:?}", scatter.id));
            listed.extend(is_rigid.map_err(within)?.then_some(scatter));
        }
        Ok(listed)
    }

    fn model_for_godot(&self, Scattered { id, model, .. }: &Scattered) -> Result<Vec<u8>, Error> {
        let (mut glb, pose) = (self.blank()?.for_godot(), Transform::IDENTITY.into());
        Models::default().add_one("model", id, pose, model, Value::Null, &mut glb)?;
        colliders::add_lone_model_for_godot((id.clone(), model, pose), &mut glb)?;
        glb.finish()
    }
}

/// For each chunk, the position, the quaternion and the scale of each instance.
fn chunks(scatter: &Scattered, units: f32) -> String {
    let chunks = scatter.instances.chunks().map(|(_, instances)| {
        let numbers = instances.iter().flat_map(|one| {
            let position = one.position().map(|metres| metres * units);
            position.into_iter().chain(one.rotation()).chain([one.scale()])
        });
        let numbers: Vec<_> = numbers.map(|number| number.to_string()).collect();
        format!("PackedFloat32Array({})", numbers.join(", "))
    });
    chunks.collect::<Vec<_>>().join(",\n")
}
