use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use hf_level::{Node, Scene};
use hf_synth::Lod;

use crate::Error;
use crate::gltf::Glb;

/// How buildings are written. By default each is one merged mesh, without data channels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BuildingOutput {
    pieces: bool,
    channels: bool,
}

impl BuildingOutput {
    /// Writes each piece as a node in the group `building:ID`. Equal pieces share a mesh.
    pub fn with_pieces(self, pieces: bool) -> Self {
        Self { pieces, ..self }
    }

    /// Keeps `COLOR_0` and the pivots, which an ordinary viewer would multiply into the colour.
    pub fn with_channels(self, channels: bool) -> Self {
        Self { channels, ..self }
    }

    pub(super) fn add(self, scene: &Scene, lod: Lod, glb: &mut Glb) -> Result<(), Error> {
        if !self.pieces {
            return add_nodes(&scene.building_nodes(lod, self.channels), glb);
        }
        // Houses share pieces if they share a kit and a material.
        let mut looks = Vec::new();
        for (id, house) in &scene.buildings {
            let (look, group) = ((house.building.kit(), &house.material), format!("building:{id}"));
            let known = looks.iter().position(|(known, _)| *known == look).unwrap_or_else(|| {
                looks.push((look, BTreeMap::new()));
                looks.len() - 1
            });
            for (index, placed) in house.building.placements().iter().enumerate() {
                let piece = placed.piece();
                let mesh = match looks[known].1.entry(piece) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => {
                        let made = look
                            .0
                            .piece(piece)
                            .map_err(|error| Error::new(error).within(&group))?;
                        let mut mesh = made.meshes[lod as usize].clone();
                        if !self.channels {
                            (mesh.colors, mesh.pivots) = (Vec::new(), Vec::new());
                        }
                        *new.insert(glb.mesh(
                            &piece.to_string(),
                            &mesh,
                            std::slice::from_ref(look.1),
                        )?)
                    }
                };
                glb.node(
                    &group,
                    &format!("{id}:{index}:{piece}"),
                    placed.transform(&house.transform),
                    mesh,
                );
            }
        }
        Ok(())
    }
}

/// Only the buildings of a scene, at one level of detail, as binary glTF.
pub fn buildings_glb(scene: &Scene, lod: Lod, output: BuildingOutput) -> Result<Vec<u8>, Error> {
    let mut glb = Glb::new();
    output.add(scene, lod, &mut glb)?;
    glb.finish()
}

pub(super) fn add_nodes<'a>(
    nodes: impl IntoIterator<Item = &'a Node>,
    glb: &mut Glb,
) -> Result<(), Error> {
    for node in nodes {
        let mesh = glb.mesh(&node.name, &node.part.mesh, &node.materials)?;
        glb.node(&node.group, &node.name, node.part.transform, mesh);
    }
    Ok(())
}
