//! Turns a live scene's updates into patches.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DMat4, DQuat};
use hf_grid::CellRect;
use hf_io::Error;
use hf_level::{LiveScene, Node, Object, Scene, Update};
use twox_hash::XxHash3_128;

use super::drawings::{Library, shapes};
use super::ground::{GroundFeed, layers, paint, samples_under};
use super::patch::{Item, Key, Paint, Patch};
use super::walkable;

/// How patches give the terrain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TerrainAs {
    /// As meshes with plain materials, like all else.
    #[default]
    Plain,
    /// As meshes with no materials, each with its [`Item::paint`], for the terrain's full shader.
    Painted,
    /// As meshes with no materials, and as the images of [`Patch::ground`].
    Images,
}

/// What patches hold. By default that is plain terrain, tangents and colliders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Contents {
    /// How they give the terrain.
    pub terrain: TerrainAs,
    /// Whether surfaces with a normal map have tangents.
    pub tangents: bool,
    /// Whether items and models have colliders and volumes.
    pub colliders: bool,
    /// Whether there are items of the navigation mesh. Paths can be found without them.
    pub navigation: bool,
    /// Whether an object that has no model shows a marker, as in an editor.
    pub markers: bool,
}

impl Default for Contents {
    fn default() -> Self {
        let terrain = TerrainAs::Plain;
        Self { terrain, tangents: true, colliders: true, navigation: false, markers: false }
    }
}

impl Contents {
    /// Reads JSON with any of these keys, such as `{"terrain": "painted", "navigation": true}`.
    pub fn from_json(text: &[u8]) -> Result<Self, Error> {
        super::parse_json(text, "the contents")
    }
}

/// Keeps track of what one receiver has of a [`LiveScene`]. A [`Session`](super::Session) has its own, so you
/// need one only where several receivers share a scene.
#[derive(Debug)]
pub struct Patcher {
    contents: Contents,
    library: Library,
    ground: GroundFeed,
    /// What the receiver lacks. `None` for everything.
    stale: Option<BTreeSet<Key>>,
    /// The paint that each node was sent with.
    painted: BTreeMap<String, SentPaint>,
    /// The terrain's materials that it has as layers.
    layered: Option<Vec<hf_synth::Material>>,
    is_behind: bool,
}

#[derive(Debug)]
struct SentPaint {
    samples: CellRect,
    hash: u128,
    /// Whether an update has listed some of its samples since. They may still be the same, as after a reload.
    is_in_doubt: bool,
}

impl SentPaint {
    fn new(Paint { samples, ids, weights, .. }: &Paint) -> Self {
        let hash = XxHash3_128::oneshot([&ids[..], &weights[..]].concat().as_flattened());
        Self { samples: *samples, hash, is_in_doubt: false }
    }
}

impl Patcher {
    /// For a receiver that has nothing yet.
    pub fn new(contents: Contents) -> Self {
        Self {
            contents,
            library: Library::new(contents),
            ground: GroundFeed::default(),
            stale: None,
            painted: BTreeMap::new(),
            layered: None,
            is_behind: false,
        }
    }

    /// What its patches hold.
    pub fn contents(&self) -> Contents {
        self.contents
    }

    /// Whether some of the terrain's images have been held back for the next patch.
    pub fn has_more(&self) -> bool {
        self.ground.has_more()
    }

    /// Call it with each of the scene's updates.
    pub fn note(&mut self, update: &Update) {
        self.is_behind = !update.is_done;
        self.ground.note(update);
        let Some(stale) = &mut self.stale else { return };
        let Update { meshes, colliders, objects, instances, navigation, weights, .. } = update;
        stale.extend(meshes.fresh().chain(&meshes.removed).cloned().map(Key::Node));
        stale.extend(objects.fresh().chain(&objects.removed).cloned().map(Key::Object));
        let chunks = instances.fresh().chain(&instances.removed).cloned();
        stale.extend(chunks.map(|(id, chunk)| Key::Instances(id, chunk)));
        if self.contents.colliders {
            stale.extend(colliders.fresh().chain(&colliders.removed).cloned().map(Key::Node));
        }
        if self.contents.navigation {
            let tiles = navigation.fresh().chain(&navigation.removed);
            stale.extend(tiles.flat_map(|(agent, tile)| walkable::keys_near(agent, *tile)));
        }
        // A little paint may leave a chunk's plain mesh as it was.
        for sent in self.painted.values_mut() {
            sent.is_in_doubt |=
                weights.iter().any(|area| area.intersection(sent.samples).is_some());
        }
    }

    /// The nodes whose paint is no longer what they were sent with.
    fn repainted(&mut self, scene: &Scene) -> Vec<Key> {
        let differs = |sent: &SentPaint| {
            let now = scene.terrain.as_ref().and_then(|terrain| paint(terrain, sent.samples).ok());
            now.is_none_or(|now| SentPaint::new(&now).hash != sent.hash)
        };
        let changed = self.painted.iter_mut().filter_map(|(name, sent)| {
            (std::mem::take(&mut sent.is_in_doubt) && differs(sent))
                .then(|| Key::Node(name.clone()))
        });
        changed.collect()
    }

    /// All that the receiver lacks. Fails if an image of the terrain's materials cannot be read, and the
    /// next patch then has everything.
    pub fn patch(&mut self, live: &LiveScene) -> Result<Patch, Error> {
        let (scene, is_first) = (live.scene(), self.stale.is_none());
        let stale = self.stale.replace(BTreeSet::new());
        let mut keys = stale.unwrap_or_else(|| self.all_keys(scene, live.nodes()));
        keys.extend(self.repainted(scene));
        let patch = self.patch_of(scene, keys, |name| live.node(name));
        patch
            .map(|patch| Patch { is_first, ..patch })
            .inspect_err(|_| *self = Self::new(self.contents))
    }

    /// All of a scene that was built at once.
    pub(super) fn whole(mut self, scene: &Scene, nodes: &[Node]) -> Result<Patch, Error> {
        let named: BTreeMap<_, _> = nodes.iter().map(|node| (node.name.as_str(), node)).collect();
        let keys = self.all_keys(scene, nodes.iter());
        self.ground.send_all_at_once();
        Ok(Patch { is_first: true, ..self.patch_of(scene, keys, |name| named.get(name).copied())? })
    }

    fn all_keys<'a>(&self, scene: &Scene, nodes: impl Iterator<Item = &'a Node>) -> BTreeSet<Key> {
        let mut keys = BTreeSet::from_iter(nodes.map(|node| Key::Node(node.name.clone())));
        keys.extend(scene.objects.iter().map(|object| Key::Object(object.id.clone())));
        for scatter in &scene.scatter {
            let chunks = scatter.instances.chunks();
            keys.extend(chunks.map(|(chunk, _)| Key::Instances(scatter.id.clone(), chunk)));
        }
        for own in scene.navigation.iter().filter(|_| self.contents.navigation) {
            keys.extend(own.mesh.tiles().flat_map(|tile| walkable::keys_near(&own.agent, tile)));
        }
        keys
    }

    fn patch_of<'a>(
        &mut self,
        scene: &Scene,
        keys: BTreeSet<Key>,
        node_of: impl Fn(&str) -> Option<&'a Node>,
    ) -> Result<Patch, Error> {
        let (mut patch, mut objects) = (Patch::default(), None);
        for key in keys {
            let item = match &key {
                Key::Node(name) => {
                    self.painted.remove(name);
                    node_of(name).map(|node| self.of_node(scene, node)).transpose()?
                }
                Key::Object(id) => {
                    let by_id =
                        || BTreeMap::from_iter(scene.objects.iter().map(|one| (&one.id, one)));
                    let object = objects.get_or_insert_with(by_id).get(id);
                    object.map(|object| self.of_object(object)).transpose()?
                }
                Key::Instances(id, chunk) => self.of_instances(scene, id, *chunk)?,
                Key::Navigation(agent, block) => walkable::item(scene, agent, *block),
            };
            match item {
                Some(item) => patch.items.push(Item { key: key.to_string(), ..item }),
                None => patch.removed.push(key.to_string()),
            }
        }
        (patch.materials, patch.models) = self.library.take_new();

        let layered = scene.terrain.as_ref().filter(|_| self.contents.terrain != TerrainAs::Plain);
        let materials = layered.map(|terrain| &terrain.materials);
        if self.layered.as_ref() != materials {
            patch.layers = materials.map(|materials| layers(materials)).transpose()?;
            self.layered = materials.cloned();
        }
        if self.contents.terrain == TerrainAs::Images {
            patch.ground = self.ground.next(scene.terrain.as_ref())?;
        }
        patch.is_done = !self.is_behind && !self.has_more();
        Ok(patch)
    }

    fn of_node(&mut self, scene: &Scene, node: &Node) -> Result<Item, Error> {
        let (Node { name, group, part, materials, .. }, mut item) = (node, Item::default());
        (item.name, item.group) = (name.clone(), group.clone());
        item.matrices.push(part.transform.matrix());
        item.occlusion.clone_from(&part.mesh.occlusion);
        let form = self.contents.terrain;
        match scene.terrain.as_ref().filter(|_| group == "terrain" && form != TerrainAs::Plain) {
            None => {
                item.surfaces = self.library.surfaces(&part.mesh, materials)?;
            }
            Some(terrain) => {
                item.surfaces.push(super::drawings::bare(&part.mesh));
                if form == TerrainAs::Painted {
                    let paint = item.paint.insert(paint(terrain, samples_under(terrain, part))?);
                    self.painted.insert(name.clone(), SentPaint::new(paint));
                }
            }
        }
        if self.contents.colliders {
            item.colliders = shapes(&part.colliders, scene.collider_materials(node));
            let volumes = if group == "water" { scene.volumes([node]) } else { Vec::new() };
            if let Some(water) = volumes.iter().find(|volume| volume.group == "water") {
                item.volume = shapes(&water.pieces, Vec::new());
                item.props = serde_json::to_string(&water.props).map_err(Error::new)?;
            }
        }
        Ok(item)
    }

    fn of_object(&mut self, object: &Object) -> Result<Item, Error> {
        let matrix = DMat4::from_scale_rotation_translation(
            object.scale.map(f64::from).into(),
            DQuat::from_array(object.rotation.map(f64::from)),
            object.position.map(f64::from).into(),
        );
        let mut item = Item { group: "objects".into(), name: object.id.clone(), ..Item::default() };
        item.matrices.push(matrix.to_cols_array().map(|value| value as f32));
        item.model = match &object.model {
            Some(model) => Some(self.library.model(model)?),
            None => self.contents.markers.then(|| self.library.marker()).transpose()?,
        };
        if self.contents.colliders {
            item.volume = shapes(&object.volume, Vec::new());
        }
        if !object.props.is_empty() {
            item.props = serde_json::to_string(&object.props).map_err(Error::new)?;
        }
        Ok(item)
    }

    fn of_instances(
        &mut self,
        scene: &Scene,
        id: &str,
        chunk: [i32; 2],
    ) -> Result<Option<Item>, Error> {
        let scatter = scene.scatter.iter().find(|scatter| scatter.id == id);
        let Some(scatter) = scatter.filter(|all| !all.instances.chunk(chunk).is_empty()) else {
            return Ok(None);
        };
        Ok(Some(Item {
            group: "scatter".into(),
            name: id.to_owned(),
            matrices: scatter.instances.chunk(chunk).iter().map(|one| one.matrix()).collect(),
            model: Some(self.library.model(&scatter.model)?),
            ..Item::default()
        }))
    }
}
