//! What an engine would hold, if it patched nothing but what updates report.

use std::collections::BTreeMap;
use std::fmt::Debug;

use hf_brush::Instance;
use hf_grid::{Cell, HeightSource, Transform};
use hf_level::{Delta, LiveScene, Node, Object, Scene, Update};
use hf_synth::{Collider, Material, Mesh};

#[derive(Default, PartialEq)]
pub struct Mirror {
    meshes: BTreeMap<String, (Transform, Mesh, Vec<Material>)>,
    colliders: BTreeMap<String, (Transform, Vec<Collider>)>,
    objects: BTreeMap<String, Object>,
    instances: BTreeMap<(String, Cell), (usize, Vec<Instance>)>,
    /// Each sample's height as bits, and whether its quad is a hole.
    heights: Vec<(u32, bool)>,
    weights: Vec<[u8; 4]>,
}

fn patch<K: Ord + Clone + Debug, V>(
    map: &mut BTreeMap<K, V>,
    delta: &Delta<K>,
    read: impl Fn(&K) -> V,
) {
    for key in &delta.removed {
        assert!(map.remove(key).is_some(), "{key:?} was not there to remove");
    }
    for (keys, existed) in [(&delta.added, false), (&delta.changed, true)] {
        for key in keys {
            assert_eq!(map.insert(key.clone(), read(key)).is_some(), existed, "{key:?}");
        }
    }
}

fn mesh(node: &Node) -> (Transform, Mesh, Vec<Material>) {
    (node.part.transform, node.part.mesh.clone(), node.materials.clone())
}

fn colliders(node: &Node) -> (Transform, Vec<Collider>) {
    (node.part.transform, node.part.colliders.clone())
}

fn instances(scene: &Scene, (id, chunk): &(String, Cell)) -> (usize, Vec<Instance>) {
    let scatter = scene.scatter.iter().find(|scatter| scatter.id == *id).unwrap();
    (scatter.model.mesh.triangle_count(), scatter.instances.chunk(*chunk).to_vec())
}

fn differing<K: Ord + Clone, V: PartialEq>(a: &BTreeMap<K, V>, b: &BTreeMap<K, V>) -> Vec<K> {
    a.keys().chain(b.keys()).filter(|key| a.get(key) != b.get(key)).cloned().collect()
}

impl Mirror {
    pub fn of(scene: Scene) -> Self {
        let (mut mirror, nodes) = (Self::default(), scene.nodes());
        mirror.meshes = nodes.iter().map(|node| (node.name.clone(), mesh(node))).collect();
        assert_eq!(mirror.meshes.len(), nodes.len());
        let solid = nodes.iter().filter(|node| !node.part.colliders.is_empty());
        mirror.colliders = solid.map(|node| (node.name.clone(), colliders(node))).collect();
        mirror.objects = scene.objects.iter().map(|one| (one.id.clone(), one.clone())).collect();
        for scatter in &scene.scatter {
            let keys = scatter.instances.chunks().map(|(chunk, _)| (scatter.id.clone(), chunk));
            mirror.instances.extend(keys.map(|key| (key.clone(), instances(&scene, &key))));
        }
        let all: Vec<_> = scene.terrain.iter().map(|terrain| terrain.heights.bounds()).collect();
        mirror.read_maps(&scene, &all, &all);
        mirror
    }

    pub fn patch(&mut self, live: &LiveScene, update: &Update) {
        let (scene, node) = (live.scene(), |name: &String| live.node(name).unwrap());
        patch(&mut self.meshes, &update.meshes, |name| mesh(node(name)));
        patch(&mut self.colliders, &update.colliders, |name| colliders(node(name)));
        let object = |id: &String| scene.objects.iter().find(|one| one.id == *id).unwrap().clone();
        patch(&mut self.objects, &update.objects, object);
        patch(&mut self.instances, &update.instances, |key| instances(scene, key));
        self.read_maps(scene, &update.heights, &update.weights);
    }

    fn read_maps(
        &mut self,
        scene: &Scene,
        heights: &[hf_grid::CellRect],
        weights: &[hf_grid::CellRect],
    ) {
        let Some(terrain) = &scene.terrain else { return };
        let (ground, bounds) = (&terrain.heights, terrain.heights.bounds());
        self.heights.resize(bounds.area() as usize, (0, false));
        self.weights.resize(bounds.area() as usize, [0; 4]);
        for at in heights.iter().flat_map(|rect| rect.cells()) {
            self.heights[bounds.index(at)] = (ground.height(at).to_bits(), ground.is_hole(at));
        }
        for at in weights.iter().flat_map(|rect| rect.cells()) {
            self.weights[bounds.index(at)] = [0, 1, 2, 3].map(|id| terrain.weights.weight(at, id));
        }
    }

    /// What differs, in few words. Empty if nothing does.
    pub fn difference(&self, other: &Self) -> String {
        if self == other {
            return String::new();
        }
        let heights =
            self.heights.iter().zip(&other.heights).enumerate().find(|(_, (a, b))| a != b);
        let weights =
            self.weights.iter().zip(&other.weights).enumerate().find(|(_, (a, b))| a != b);
        format!(
            "heights {heights:?}, weights {weights:?}, meshes {:?}, colliders {:?}, objects {:?}, instances {:?}",
            differing(&self.meshes, &other.meshes),
            differing(&self.colliders, &other.colliders),
            differing(&self.objects, &other.objects),
            differing(&self.instances, &other.instances),
        )
    }
}
