//! The nodes of a file's scene: where each is, and what its name says that it is for.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::{DMat4, DQuat};
use serde_json::Value;

use super::document::{Document, place};
use super::links::{List, index, items};
use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Drawn,
    /// A level of detail that stands in for a finer one.
    Far {
        /// Whether no other level has its name, so that it may be a part that is missed.
        is_alone: bool,
    },
    Collider {
        is_convex: bool,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub index: usize,
    pub node: &'a Value,
    /// The position among the placed nodes of its parent, or of the node whose `MSFT_lod` names it.
    pub parent: Option<usize>,
    /// Into the scene's space.
    pub place: DMat4,
    /// The name of the root that it is under.
    pub group: &'a str,
    pub role: Role,
    /// Whether an extension keeps it out of sight.
    pub is_hidden: bool,
}

impl Placed<'_> {
    /// Whether it has a mesh that is solid and not drawn.
    #[cfg(feature = "level")]
    pub fn is_collider(&self) -> bool {
        matches!(self.role, Role::Collider { .. }) && !self.node["mesh"].is_null()
    }
}

pub(crate) fn name_of(item: &Value) -> &str {
    item["name"].as_str().unwrap_or_default()
}

/// A JSON list of numbers, or `usual` if there is none.
pub(super) fn numbers<const N: usize>(list: &Value, usual: [f64; N]) -> Result<[f64; N], Error> {
    let given = items(list).iter().map(Value::as_f64).collect::<Option<Vec<_>>>();
    let given = given.and_then(|numbers| numbers.try_into().ok());
    given
        .or(list.is_null().then_some(usual))
        .ok_or_else(|| Error::new(format!("expected {N} numbers")))
}

pub(super) fn transform(scale: [f64; 3], rotation: [f64; 4], translation: [f64; 3]) -> DMat4 {
    let rotation =
        glam::DVec4::from(rotation).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4);
    DMat4::from_scale_rotation_translation(scale.into(), rotation, translation.into())
}

fn own_place(node: &Value) -> Result<DMat4, Error> {
    if !node["matrix"].is_null() {
        return Ok(DMat4::from_cols_array(&numbers(&node["matrix"], [0.0; 16])?));
    }
    let rotation = numbers(&node["rotation"], [0.0, 0.0, 0.0, 1.0])?;
    Ok(transform(
        numbers(&node["scale"], [1.0; 3])?,
        rotation,
        numbers(&node["translation"], [0.0; 3])?,
    ))
}

impl Document {
    /// The nodes of the default scene, parents first.
    pub fn placed_nodes(&self) -> Result<Vec<Placed<'_>>, Error> {
        let scene = self.list(List::Scenes).get(index(&self.json["scene"]).unwrap_or(0));
        let roots = scene.map_or(&[][..], |scene| items(&scene["nodes"]));
        let mut waiting: VecDeque<_> = roots.iter().map(|link| (link, None, false)).collect();
        let (all, mut placed) = (self.list(List::Nodes), Vec::<Placed>::new());
        let mut is_placed = vec![false; all.len()];
        while let Some((link, parent, is_alternative)) = waiting.pop_front() {
            let Some(at) = index(link) else { continue };
            if std::mem::replace(&mut is_placed[at], true) {
                return Err(Error::new("its nodes form a cycle, or one has two parents"));
            }
            let (node, above) = (&all[at], parent.map(|parent: usize| placed[parent]));
            let own = own_place(node).map_err(|error| error.within(place(List::Nodes, at)))?;
            let is_invisible = node["extensions"]["KHR_node_visibility"]["visible"] == false;
            let below = |links, are_alternatives| {
                items(links).iter().map(move |link| (link, are_alternatives))
            };
            let below = below(&node["children"], false)
                .chain(below(&node["extensions"]["MSFT_lod"]["ids"], true));
            waiting.extend(
                below.map(|(link, is_alternative)| (link, Some(placed.len()), is_alternative)),
            );
            placed.push(Placed {
                index: at,
                node,
                parent,
                place: above.map_or(own, |above| above.place * own),
                group: above.map_or(name_of(node), |above| above.group),
                role: Role::Drawn,
                is_hidden: is_invisible
                    || is_alternative
                    || above.is_some_and(|above| above.is_hidden),
            });
        }
        assign_roles(&mut placed);
        Ok(placed)
    }
}

fn assign_roles(placed: &mut [Placed]) {
    let names: Vec<_> = placed.iter().map(|one| bare(name_of(one.node))).collect();
    let drawn = placed.iter().zip(&names).filter(|(one, _)| !one.node["mesh"].is_null());
    let drawn: BTreeSet<_> = drawn.map(|(_, name)| name.as_str()).collect();
    let mut levels = BTreeMap::<&str, BTreeSet<u32>>::new();
    for (stem, level) in names.iter().filter_map(|name| level_of_detail(name)) {
        // A mesh `tree` is the finest level beside `tree_LOD1`.
        levels
            .entry(stem)
            .or_default()
            .extend([level, if drawn.contains(stem) { 0 } else { level }]);
    }
    let finest_of_all = levels.values().filter_map(BTreeSet::first).min();
    // A part with one level, such as `billboard_LOD3`, stands in for the others.
    let finest =
        |stem: &str| if levels[stem].len() > 1 { levels[stem].first() } else { finest_of_all };
    for (at, name) in names.iter().enumerate() {
        let one = placed[at];
        let inherited =
            one.parent.map(|parent| placed[parent].role).filter(|&role| role != Role::Drawn);
        // What `MSFT_lod` switches between is never drawn at once.
        let far = level_of_detail(name)
            .filter(|(stem, level)| !one.is_hidden && Some(level) > finest(stem))
            .map(|(stem, _)| Role::Far { is_alone: levels[stem].len() == 1 });
        let own = collider(name).or(far);
        placed[at].role = inherited.or(own).unwrap_or(Role::Drawn);
    }
}

/// In lower case, and without the `.001` that Blender gives to a copy.
fn bare(name: &str) -> String {
    let is_number = |(_, end): &(&str, &str)| end.bytes().all(|byte| byte.is_ascii_digit());
    name.rsplit_once('.').filter(is_number).map_or(name, |(start, _)| start).to_lowercase()
}

const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];

/// The stem and the level of a name such as `tree_lod1`.
fn level_of_detail(name: &str) -> Option<(&str, u32)> {
    let (start, level) = name.rsplit_once("lod")?;
    let level = level.trim_start_matches(SEPARATORS).parse().ok()?;
    Some((start.trim_end_matches(SEPARATORS), level))
}

/// By the prefixes of Unreal, the suffixes of Godot, or a last word that says so.
fn collider(name: &str) -> Option<Role> {
    let start = name.trim_end_matches(|c: char| c.is_ascii_digit() || SEPARATORS.contains(&c));
    let last = start.rsplit(SEPARATORS).next().unwrap_or(start);
    let is_convex = last == "convcolonly"
        || ["ucx_", "ubx_", "usp_", "ucp_"].iter().any(|own| name.starts_with(own));
    let is_collider =
        is_convex || ["colonly", "collider", "colliders", "collision"].contains(&last);
    is_collider.then_some(Role::Collider { is_convex })
}
