//! Which parts of a scene go into its meshes' files.

use hf_io::Error;
use hf_level::{Node, Scene};

use crate::options::{Form, Target};

/// A name is matched whole, and without a prefix such as `floor:` or `building:`.
fn matches(pattern: &str, group: &str, name: &str) -> bool {
    let fits = |text: &str| {
        pattern.strip_suffix('*').map_or(text == pattern, |start| text.starts_with(start))
    };
    let fits_either_way =
        |text: &str| fits(text) || text.split_once(':').is_some_and(|(_, bare)| fits(bare));
    // A building's doors and windows go wherever it does.
    let building = group.strip_prefix("fittings:").map(|id| format!("building:{id}"));
    building.is_some_and(|building| matches(pattern, "buildings", &building))
        || fits_either_way(group)
        || fits_either_way(name)
        || fits(&format!("{group}:{name}"))
}

impl Form {
    pub fn selects(&self, group: &str, name: &str) -> bool {
        self.select.is_empty() || self.select.iter().any(|pattern| matches(pattern, group, name))
    }

    /// What an engine gets in other files stays out of the meshes.
    pub fn shows(&self, group: &str, name: &str) -> bool {
        let is_elsewhere = match group {
            "terrain" => {
                self.engine().is_some() && !name.ends_with("_cut") && !name.ends_with("_rim")
            }
            "scatter" => self.target == Some(Target::Unreal),
            _ => false,
        };
        !is_elsewhere && self.selects(group, name)
    }

    /// The names of `--select` that match nothing in a scene.
    pub fn idle_names(&self, scene: &Scene, nodes: &[Node]) -> Vec<String> {
        let is_idle = |pattern: &&String| {
            !parts(scene, nodes).any(|(group, name)| matches(pattern, group, name))
        };
        self.select.iter().filter(is_idle).cloned().collect()
    }

    pub fn check_selection(&self, scene: &Scene, nodes: &[Node]) -> Result<(), Error> {
        let Some(idle) = self.idle_names(scene, nodes).pop() else { return Ok(()) };
        let names = parts(scene, nodes).flat_map(|(group, name)| [group, name]);
        let nearest = hf_grid::nearest_name(
            &idle,
            names.map(|text| text.split_once(':').map_or(text, |(_, bare)| bare)),
        );
        Err(Error::new(format!(
            "{}; the nearest is {:?}",
            no_match(&idle),
            nearest.unwrap_or_default()
        )))
    }
}

pub fn no_match(name: &str) -> String {
    format!("--select {name:?} matches no group, layer, building, solid, object or scatter")
}

/// The group and the name of all that can be selected.
fn parts<'a>(scene: &'a Scene, nodes: &'a [Node]) -> impl Iterator<Item = (&'a str, &'a str)> {
    let nodes = nodes.iter().map(|node| (&*node.group, &*node.name));
    let objects = scene.objects.iter().map(|one| ("objects", &*one.id));
    nodes.chain(objects).chain(scene.scatter.iter().map(|one| ("scatter", &*one.id)))
}
