//! A scene's nodes and buildings as meshes and their places, for any format.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use hf_level::Node;
use hf_synth::{Lod, Material, Mesh};

use super::contents::Contents;
use crate::Error;
use crate::pose::Pose;

pub(super) struct NamedMesh<'a> {
    pub name: String,
    pub mesh: Cow<'a, Mesh>,
    pub materials: Vec<Material>,
}

pub(super) struct Placed {
    pub group: String,
    pub name: String,
    pub pose: Pose,
    /// Its place in the layout's meshes.
    pub mesh: usize,
}

#[derive(Default)]
pub(super) struct Layout<'a> {
    pub meshes: Vec<NamedMesh<'a>>,
    pub placed: Vec<Placed>,
}

impl<'a> Layout<'a> {
    pub fn of(contents: &Contents<'a>) -> Result<Self, Error> {
        let (mut layout, as_given) = (Self::default(), !contents.pieces && !contents.channels);
        for node in contents.selected_nodes().filter(|node| as_given || node.group != "buildings") {
            layout.add_node(node, Cow::Borrowed(&node.part.mesh));
        }
        if !as_given {
            layout.add_buildings(contents, Lod::Near)?;
        }
        Ok(layout)
    }

    fn add_mesh(&mut self, name: &str, mesh: Cow<'a, Mesh>, materials: &[Material]) -> usize {
        self.meshes.push(NamedMesh { name: name.to_owned(), mesh, materials: materials.to_vec() });
        self.meshes.len() - 1
    }

    fn add_node(&mut self, node: &Node, mesh: Cow<'a, Mesh>) {
        let mesh = self.add_mesh(&node.name, mesh, &node.materials);
        let (group, name) = (node.group.clone(), node.name.clone());
        self.placed.push(Placed { group, name, pose: node.part.transform.into(), mesh });
    }

    pub fn add_buildings(&mut self, contents: &Contents, lod: Lod) -> Result<(), Error> {
        let is_selected = |name: &str| (contents.selection)("buildings", name);
        if !contents.pieces {
            for mut node in contents
                .scene
                .building_nodes(lod, contents.channels)
                .into_iter()
                .filter(|one| is_selected(&one.name))
            {
                let mesh = std::mem::take(&mut node.part.mesh);
                self.add_node(&node, Cow::Owned(mesh));
            }
            return Ok(());
        }
        // Houses share pieces if they share a kit and a material.
        let mut looks = Vec::new();
        for (id, house) in &contents.scene.buildings {
            let (look, group) = ((house.building.kit(), &house.material), format!("building:{id}"));
            let known = looks.iter().position(|(known, _)| *known == look).unwrap_or_else(|| {
                looks.push((look, BTreeMap::new()));
                looks.len() - 1
            });
            for (index, placed) in
                house.building.placements().iter().enumerate().filter(|_| is_selected(&group))
            {
                let piece = placed.piece();
                let mesh = match looks[known].1.entry(piece) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => {
                        let made = look
                            .0
                            .piece(piece)
                            .map_err(|error| Error::new(error).within(&group))?;
                        let mut mesh = made.meshes[lod as usize].clone();
                        if !contents.channels {
                            (mesh.colors, mesh.pivots) = (Vec::new(), Vec::new());
                        }
                        *new.insert(self.add_mesh(
                            &piece.to_string(),
                            Cow::Owned(mesh),
                            std::slice::from_ref(look.1),
                        ))
                    }
                };
                let (name, pose) =
                    (format!("{id}:{index}:{piece}"), placed.transform(&house.transform).into());
                self.placed.push(Placed { group: group.clone(), name, pose, mesh });
            }
        }
        Ok(())
    }
}
