use std::sync::{Arc, OnceLock};

use hf_level::{Node, Object, Scattered, Scene};
use hf_synth::{Lod, Model};

use crate::pose::Pose;

/// What of a scene is written.
#[derive(Clone)]
pub(super) struct Contents<'a> {
    pub scene: &'a Scene,
    pub nodes: Vec<&'a Node>,
    /// Whether a group's member of some name is.
    pub selection: &'a (dyn Fn(&str, &str) -> bool + Sync),
    /// Whether buildings are written as their pieces.
    pub pieces: bool,
    /// Whether they keep their data channels.
    pub channels: bool,
    /// The buildings' nodes at each level of detail, since the lower ones go into two files.
    buildings: Arc<[OnceLock<Vec<Node>>; Lod::ALL.len()]>,
}

impl<'a> Contents<'a> {
    /// All of it, with whole buildings that have no data channels.
    pub fn new(scene: &'a Scene, nodes: Vec<&'a Node>) -> Self {
        let buildings = Arc::default();
        Self { scene, nodes, selection: &|_, _| true, pieces: false, channels: false, buildings }
    }

    /// Those of all buildings, without data channels.
    pub fn building_nodes(&self, lod: Lod) -> &[Node] {
        let known = &self.buildings[lod as usize];
        // They are made outside the lock, since a thread that waits for others may take up any job.
        known.get().unwrap_or_else(|| {
            let nodes = self.scene.building_nodes(lod, false);
            known.get_or_init(|| nodes)
        })
    }

    pub fn selected_nodes(&self) -> impl Iterator<Item = &'a Node> {
        self.nodes.iter().copied().filter(|node| (self.selection)(&node.group, &node.name))
    }

    pub fn selected_objects(&self) -> impl Iterator<Item = &'a Object> {
        self.scene.objects.iter().filter(|one| (self.selection)("objects", &one.id))
    }

    pub fn selected_scatter(&self) -> impl Iterator<Item = &'a Scattered> {
        self.scene
            .scatter
            .iter()
            .filter(|one| !one.instances.is_empty() && (self.selection)("scatter", &one.id))
    }

    /// The name, the model and the place of each object whose model is `wanted`.
    pub fn copies_as_objects(
        &self,
        wanted: fn(&Model) -> bool,
    ) -> impl Iterator<Item = (String, &'a Model, Pose)> {
        self.selected_objects().filter_map(move |one| {
            let model = one.model.as_deref().filter(|model| wanted(model))?;
            Some((one.id.clone(), model, Pose::new(one.position, one.rotation, one.scale)))
        })
    }

    /// The same, and then those of instances.
    pub fn copies(
        &self,
        wanted: fn(&Model) -> bool,
    ) -> impl Iterator<Item = (String, &'a Model, Pose)> {
        let objects = self.copies_as_objects(wanted);
        let scatters = self.selected_scatter().filter(move |scatter| wanted(&scatter.model));
        objects.chain(scatters.flat_map(|Scattered { id, model, instances, .. }| {
            let poses = instances
                .iter()
                .map(|one| (one.id(), Pose::new(one.position(), one.rotation(), [one.scale(); 3])));
            poses.map(|(own, pose)| (instance_name(id, own), &**model, pose))
        }))
    }
}

pub(super) fn instance_name(scatter: &str, id: u64) -> String {
    format!("{scatter}:{id:016x}")
}
