//! A scene's nodes and buildings as meshes and their places, for any format.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use hf_level::{Node, Scene};
use hf_synth::{Lod, Material, Mesh};

use super::contents::Contents;
use crate::Error;
use crate::pose::Pose;

pub(super) struct NamedMesh<'a> {
    pub name: String,
    pub mesh: Cow<'a, Mesh>,
    pub materials: Vec<Material>,
}

impl NamedMesh<'_> {
    /// For a reader that ignores vertex colours, and would show the terrain's lightened textures as they are.
    pub fn in_original_materials(&self, scene: &Scene) -> (Cow<'_, Mesh>, Vec<Material>) {
        let (mut mesh, mut materials) = (Cow::Borrowed(&*self.mesh), self.materials.clone());
        for (range, worn) in self.mesh.ranges.iter().zip(&mut materials) {
            let original = scene.terrain.as_ref().and_then(|terrain| terrain.original_of(worn));
            let Some(original) = original else { continue };
            let (lightened, own) = (worn.mean_color(), original.mean_color());
            let indices = range.indices.start as usize..range.indices.end as usize;
            for vertex in self.mesh.indices[indices].iter().map(|&vertex| vertex as usize) {
                let [r, g, b] = [0, 1, 2].map(|channel| {
                    let tint = f32::from(self.mesh.colors[vertex][channel]);
                    (tint * lightened[channel] / own[channel] + 0.5) as u8
                });
                mesh.to_mut().colors[vertex] = [r, g, b, 255];
            }
            *worn = original.clone();
        }
        (mesh, materials)
    }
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
    /// The places of the meshes of doors' leaves, which all the doors of one look share.
    leaves: Vec<usize>,
}

impl<'a> Layout<'a> {
    pub fn of(contents: &'a Contents) -> Result<Self, Error> {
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

    fn add_leaf(&mut self, mesh: Cow<'a, Mesh>, materials: &[Material]) -> usize {
        let is_same =
            |&at: &usize| self.meshes[at].materials == materials && self.meshes[at].mesh == mesh;
        self.leaves.iter().copied().find(is_same).unwrap_or_else(|| {
            self.leaves.push(self.meshes.len());
            self.add_mesh("door_leaf", mesh, materials)
        })
    }

    fn add_node(&mut self, node: &Node, mesh: Cow<'a, Mesh>) {
        let mesh = match node.group.starts_with("fittings:") && node.name.starts_with("door:") {
            true => self.add_leaf(mesh, &node.materials),
            false => self.add_mesh(&node.name, mesh, &node.materials),
        };
        let (group, name) = (node.group.clone(), node.name.clone());
        self.placed.push(Placed { group, name, pose: node.part.transform.into(), mesh });
    }

    pub fn add_buildings(&mut self, contents: &'a Contents, lod: Lod) -> Result<(), Error> {
        let is_selected = |name: &str| (contents.selection)("buildings", name);
        if !contents.pieces && !contents.channels {
            for node in contents.building_nodes(lod).iter().filter(|one| is_selected(&one.name)) {
                self.add_node(node, Cow::Borrowed(&node.part.mesh));
            }
            return Ok(());
        } else if !contents.pieces {
            for mut node in contents
                .scene
                .building_nodes(lod, true)
                .into_iter()
                .filter(|one| is_selected(&one.name))
            {
                let mesh = std::mem::take(&mut node.part.mesh);
                self.add_node(&node, Cow::Owned(mesh));
            }
            return Ok(());
        }
        // A house that a solid has carved has no whole pieces to show.
        for (id, house) in contents.scene.buildings.iter().filter(|(_, house)| house.is_carved()) {
            let mut node = house.node(id, lod, contents.channels);
            let mesh = Cow::Owned(std::mem::take(&mut node.part.mesh));
            is_selected(&node.name).then(|| self.add_node(&node, mesh));
        }
        // Houses share pieces if they share a kit and a material.
        let mut looks = Vec::new();
        for (id, house) in contents.scene.buildings.iter().filter(|(_, house)| !house.is_carved()) {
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
            let cases = house.building.door_cases(lod);
            if is_selected(&group) && !cases.is_empty() {
                let (name, pose) = (format!("{id}:door_cases"), house.transform.into());
                let mesh = self.add_mesh(&name, Cow::Owned(cases), std::slice::from_ref(look.1));
                self.placed.push(Placed { group, name, pose, mesh });
            }
        }
        Ok(())
    }
}
