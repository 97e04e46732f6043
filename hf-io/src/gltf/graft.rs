//! Copies a user's model into a file that is being written.
//!
//! Meshes, materials, images and the like are copied once. Nodes, skins and animations say where a
//! model is, so each copy gets its own.

use std::collections::BTreeMap;

use glam::DMat4;
use hf_grid::Limit;
use serde_json::{Value, json};

use super::document::Document;
use super::extensions::names;
use super::links::{List, index, items};
use super::tree::{Placed, Role};
use super::{Glb, GlbMesh, QUANTIZATION, godot_models};
use crate::Error;
use crate::pose::Pose;

/// The nodes of models that a file may have, for each instance that a level may have.
const NODES_FOR_AN_INSTANCE: u64 = 4;
const PLACE_KEYS: [&str; 4] = ["matrix", "rotation", "scale", "translation"];
const POINTER: &str = "/target/extensions/KHR_animation_pointer/pointer";

/// What each copy of a model needs for itself. Its links to nodes and skins count within it.
pub(crate) struct Graft {
    nodes: Vec<Value>,
    roots: Vec<usize>,
    skins: Vec<Value>,
    animations: Vec<Animation>,
    /// Its parts, if it is nothing but meshes that stand still.
    pub rigid_parts: Option<Vec<RigidPart>>,
    /// Whether its colliders are among its nodes, so that they move with them.
    pub has_colliders: bool,
}

#[derive(Clone)]
pub(crate) struct RigidPart {
    pub mesh: GlbMesh,
    /// In the model.
    pub pose: Pose,
    /// Those of its node.
    pub extras: Value,
}

struct Animation {
    /// All but the channels.
    keys: Value,
    /// Those that move a node, each with that node.
    of_nodes: Vec<(usize, Value)>,
    /// Those that change what all copies share, such as a material.
    shared: Vec<Value>,
}

impl Graft {
    /// Its mesh, if one node could show that and lose nothing but a name.
    pub fn sole_mesh(&self) -> Option<GlbMesh> {
        let ([_], [RigidPart { mesh, pose, extras }]) =
            (&self.nodes[..], self.rigid_parts.as_deref()?)
        else {
            return None;
        };
        (pose.affine() == glam::DAffine3::IDENTITY && extras.is_null()).then_some(*mesh)
    }
}

/// Copies what is linked to, and gives links their new indices.
struct Copier<'a> {
    from: &'a Document,
    to: &'a mut Glb,
    moved: BTreeMap<(List, usize), usize>,
    /// Those that have their new index, but have not been copied yet.
    waiting: Vec<(List, usize)>,
    skins: Vec<Value>,
    keeps_colliders: bool,
}

impl Copier<'_> {
    fn new_index(&mut self, list: List, old: usize) -> usize {
        if let Some(&known) = self.moved.get(&(list, old)) {
            return known;
        }
        let item = &self.from.list(list)[old];
        let is_variant = list == List::Variants;
        let target = self.target(list);
        // Models that have a variant of the same name switch together.
        let new =
            target.iter().position(|known| is_variant && known == item).unwrap_or_else(|| {
                target.push(if is_variant { item.clone() } else { Value::Null });
                target.len() - 1
            });
        self.moved.insert((list, old), new);
        self.waiting.push((list, old));
        new
    }

    fn target(&mut self, list: List) -> &mut Vec<Value> {
        if list == List::Skins { &mut self.skins } else { self.to.list(list) }
    }

    /// Every node that it links to must have its index already.
    fn relinked(&mut self, list: List, mut item: Value) -> Value {
        list.each_link(&mut item, &mut |target, link| {
            *link = index(link).map(|old| self.new_index(target, old)).into();
        });
        item
    }

    fn copy_waiting(&mut self) {
        while let Some((list, old)) = self.waiting.pop() {
            let mut item = self.relinked(list, self.from.list(list)[old].clone());
            if list == List::Views {
                item["byteOffset"] = self.to.buffer.append(self.from.view(old).0).into();
                item["buffer"] = 0.into();
            }
            let new = self.moved[&(list, old)];
            self.target(list)[new] = item;
        }
    }

    fn node(&mut self, one: &Placed) -> Value {
        let mut node = one.node.clone();
        let is_kept = |link: &Value| {
            index(link).is_some_and(|at| self.moved.contains_key(&(List::Nodes, at)))
        };
        for pointer in ["/children", "/extensions/MSFT_lod/ids"] {
            if let Some(Value::Array(links)) = node.pointer_mut(pointer) {
                links.retain(is_kept);
            }
        }
        let hinted = godot_models::hinted_name(one).filter(|_| self.keeps_colliders);
        let has_mesh = one.role == Role::Drawn || hinted.is_some();
        if let Some(keys) = node.as_object_mut() {
            keys.extend(hinted.map(|name| ("name".to_owned(), name.into())));
            let is_spare =
                |key: &str| !has_mesh && ["mesh", "skin", "weights", "extensions"].contains(&key);
            keys.retain(|key, value| {
                !(is_spare(key) || (key == "children" && items(value).is_empty()))
            });
        }
        self.relinked(List::Nodes, node)
    }

    /// `None` if it moves nothing that is kept.
    fn animation(&mut self, source: &Value, nodes: &[Value]) -> Option<Animation> {
        let (mut of_nodes, mut shared, mut keys) = (Vec::new(), Vec::new(), source.clone());
        for mut channel in items(&keys["channels"].take()).iter().cloned() {
            let pointer = channel.pointer(POINTER).and_then(Value::as_str).map(split_pointer);
            let own =
                index(&channel["target"]["node"]).map(|node| (List::Nodes, node, String::new()));
            match pointer.unwrap_or(own).filter(|(list, old, _)| *old < self.from.list(*list).len())
            {
                Some((List::Nodes, old, _)) => {
                    let is_morph = channel["target"]["path"] == "weights";
                    let node = self.moved.get(&(List::Nodes, old));
                    let node = node.filter(|&&node| !(is_morph && nodes[node]["mesh"].is_null()));
                    of_nodes.extend(node.map(|&node| (node, channel)));
                }
                Some((list, old, rest)) => {
                    *channel.pointer_mut(POINTER)? =
                        join_pointer(list, self.new_index(list, old), &rest);
                    shared.push(channel);
                }
                None => {}
            }
        }
        let is_used = !(of_nodes.is_empty() && shared.is_empty());
        is_used.then(|| Animation { keys: self.relinked(List::Animations, keys), of_nodes, shared })
    }
}

/// The list, the index and the rest of a pointer such as `/materials/2/emissiveFactor`.
fn split_pointer(pointer: &str) -> Option<(List, usize, String)> {
    [List::Nodes, List::Materials, List::Meshes, List::Cameras, List::Lights].into_iter().find_map(
        |list| {
            let (at, rest) =
                pointer.strip_prefix(list.pointer())?.strip_prefix('/')?.split_once('/')?;
            Some((list, at.parse().ok()?, rest.to_owned()))
        },
    )
}

fn join_pointer(list: List, at: usize, rest: &str) -> Value {
    format!("{}/{at}/{rest}", list.pointer()).into()
}

/// The nodes that are drawn, perhaps the colliders, and any other that those or a joint hang from.
fn kept_nodes<'a>(
    document: &Document,
    placed: &[Placed<'a>],
    keeps_colliders: bool,
) -> Result<Vec<Placed<'a>>, Error> {
    let mut joints = std::collections::BTreeSet::new();
    for one in placed.iter().filter(|one| one.role == Role::Drawn) {
        let skin = document.linked(List::Skins, &one.node["skin"]);
        joints.extend(items(&skin["joints"]).iter().chain([&skin["skeleton"]]).filter_map(index));
    }
    let mut is_kept = vec![false; placed.len()];
    for (at, one) in placed.iter().enumerate().rev() {
        is_kept[at] |= joints.remove(&one.index)
            || one.role == Role::Drawn
            || (keeps_colliders && one.is_collider());
        if let Some(parent) = one.parent {
            is_kept[parent] |= is_kept[at];
        }
    }
    if !joints.is_empty() {
        return Err(Error::new("a joint of a skin is not in the scene"));
    }
    Ok(placed.iter().zip(is_kept).filter_map(|(one, is_kept)| is_kept.then_some(*one)).collect())
}

fn rigid_parts(from: &Document, kept: &[Placed], nodes: &[Value]) -> Option<Vec<RigidPart>> {
    let is_plain = |key: &String| {
        PLACE_KEYS.contains(&&**key) || ["name", "mesh", "children", "extras"].contains(&&**key)
    };
    let mut parts = Vec::new();
    for (one, node) in kept.iter().zip(nodes) {
        let (scale, rotation, translation) = one.place.to_scale_rotation_translation();
        let again = DMat4::from_scale_rotation_translation(scale, rotation, translation);
        // Instances can be neither sheared nor mirrored.
        let is_simple =
            scale.min_element() > 0.0 && again.abs_diff_eq(one.place, 1e-6 * scale.max_element());
        let primitives = items(&from.linked(List::Meshes, &one.node["mesh"])["primitives"]);
        let can_morph = primitives.iter().any(|primitive| !primitive["targets"].is_null());
        if can_morph || !(is_simple && node.as_object()?.keys().all(is_plain)) {
            return None;
        }
        parts.extend(index(&node["mesh"]).map(|mesh| RigidPart {
            mesh: GlbMesh(mesh),
            pose: Pose { translation, rotation, scale },
            extras: node["extras"].clone(),
        }));
    }
    Some(parts)
}

impl Glb {
    /// Adds what all copies of a model share. `whole` is a binary file that needs no other.
    pub(crate) fn graft(&mut self, whole: &[u8]) -> Result<Graft, Error> {
        let mut no_files = |name: &str| Err(Error::new(format!("it needs the file {name:?}")));
        let from = Document::parse(whole, &mut no_files, self.limits)?;
        let placed = from.placed_nodes()?;
        let keeps_colliders =
            self.is_for_godot && godot_models::has_moving_colliders(&from, &placed);
        let kept = kept_nodes(&from, &placed, keeps_colliders)?;
        let mut moved: BTreeMap<_, _> =
            kept.iter().enumerate().map(|(new, one)| ((List::Nodes, one.index), new)).collect();
        let dequantizes = self.is_for_godot
            && names(&from.json, "extensionsUsed").any(|name| name == QUANTIZATION);
        if self.is_for_godot {
            godot_models::check(&from)?;
        }
        if dequantizes {
            let meshes = kept.iter().filter_map(|one| index(&one.node["mesh"]));
            let floats = godot_models::dequantize(&from, meshes, &mut self.buffer)?;
            moved.extend(floats.into_iter().map(|(old, new)| ((List::Accessors, old), new)));
        }
        let (waiting, skins) = Default::default();
        let mut copier = Copier { from: &from, to: self, moved, waiting, skins, keeps_colliders };
        let nodes: Vec<_> = kept.iter().map(|one| copier.node(one)).collect();
        let animations = from.list(List::Animations).iter();
        let animations: Vec<_> =
            animations.filter_map(|one| copier.animation(one, &nodes)).collect();
        copier.copy_waiting();
        let skins = copier.skins;
        for (key, own) in
            [("extensionsUsed", &mut self.used), ("extensionsRequired", &mut self.required)]
        {
            let stays = |name: &&str| !(dequantizes && *name == QUANTIZATION);
            own.extend(names(&from.json, key).filter(stays).map(str::to_owned));
        }
        self.copyrights.extend(from.json["asset"]["copyright"].as_str().map(str::to_owned));
        let roots = kept.iter().enumerate().filter(|(_, one)| one.parent.is_none());
        let rigid_parts = rigid_parts(&from, &kept, &nodes).filter(|_| animations.is_empty());
        Ok(Graft {
            roots: roots.map(|(at, _)| at).collect(),
            nodes,
            skins,
            animations,
            rigid_parts,
            has_colliders: keeps_colliders,
        })
    }

    /// Adds the nodes of some copies of a model, and returns the children that each copy's own node
    /// takes. One set of animations moves them all, and is named for `owner` if another has its name.
    pub(crate) fn copies(
        &mut self,
        graft: &Graft,
        count: usize,
        owner: &str,
    ) -> Result<Vec<Vec<usize>>, Error> {
        let channels: usize = graft.animations.iter().map(|one| one.of_nodes.len()).sum();
        let items = (graft.nodes.len() + channels) as u64 * count as u64;
        self.grafted = self.grafted.saturating_add(items);
        if self.limits.is_passed(Limit::Instances, self.grafted / NODES_FOR_AN_INSTANCE) {
            let what = format!(
                "{count} copies take the nodes and animation channels of models, at {NODES_FOR_AN_INSTANCE} to an instance,"
            );
            return Err(Error::past_limit(what, Limit::Instances, self.limits));
        }
        let (firsts, children) =
            (0..count).map(|_| self.copy_nodes(graft)).unzip::<_, _, Vec<_>, _>();
        for Animation { keys, of_nodes, shared } in graft.animations.iter().filter(|_| count > 0) {
            let aimed = |first: usize| {
                of_nodes.iter().map(move |(node, channel)| aimed_at(channel, first + node))
            };
            let mut animation = keys.clone();
            animation["channels"] =
                firsts.iter().copied().flat_map(aimed).chain(shared.iter().cloned()).collect();
            self.animations.push((self.own_name(owner), animation));
        }
        Ok(children)
    }

    /// Returns the index of the first, and the children for the copy's own node.
    fn copy_nodes(&mut self, graft: &Graft) -> (usize, Vec<usize>) {
        let (first, first_skin) = (self.nodes.len(), self.list(List::Skins).len());
        let shifted = |list: List, item: &Value| {
            let mut item = item.clone();
            list.each_link(&mut item, &mut |target, link| match target {
                List::Nodes => *link = index(link).map(|own| own + first).into(),
                List::Skins => *link = index(link).map(|own| own + first_skin).into(),
                _ => {}
            });
            item
        };
        self.nodes.extend(graft.nodes.iter().map(|node| shifted(List::Nodes, node).to_string()));
        self.list(List::Skins).extend(graft.skins.iter().map(|skin| shifted(List::Skins, skin)));
        let mut children: Vec<_> = graft.roots.iter().map(|root| root + first).collect();
        // The model's vertices stay as they are, so a node under the copy's own has to scale them.
        if self.units() != 1.0 && !children.is_empty() {
            let scale = [self.units(); 3];
            self.nodes
                .push(json!({"name": "units", "scale": scale, "children": children}).to_string());
            children = vec![self.nodes.len() - 1];
        }
        (first, children)
    }
}

fn aimed_at(channel: &Value, node: usize) -> Value {
    let mut channel = channel.clone();
    let rest = channel.pointer(POINTER).and_then(|pointer| split_pointer(pointer.as_str()?));
    match (rest, channel.pointer_mut(POINTER)) {
        (Some((.., rest)), Some(pointer)) => *pointer = join_pointer(List::Nodes, node, &rest),
        _ => channel["target"]["node"] = node.into(),
    }
    channel
}
