//! A level as it was before one of its items.

use hf_level::Level;
use serde_json::Value;

use crate::studio::files::Step;
use crate::studio::reply::Failure;

/// The level's lists in the order in which the page shows them, and what depends on all of those.
const SECTIONS: [&str; 10] = [
    "terrain",
    "floors",
    "connectors",
    "auto_connectors",
    "buildings",
    "solids",
    "objects",
    "scatter",
    "include",
    "navigation",
];

/// The level without the item at `path`, and without all that comes after it.
pub fn before(level: &Level, path: &[Step]) -> Result<Level, Failure> {
    let mut json = serde_json::to_value(level)?;
    cut_list(&mut json, path);
    if let (Some(Step::Key(own)), Some(keys)) = (path.first(), json.as_object_mut()) {
        for later in SECTIONS.iter().skip_while(|section| *section != own).skip(1) {
            keys.remove(*later);
        }
    }
    Ok(serde_json::from_value(json)?)
}

/// Ends the list that `path` leads into just before that item. The groups round it end there too.
pub fn cut_list(json: &mut Value, path: &[Step]) {
    let is_index = |step: &Step| matches!(step, Step::Index(_));
    let inner = match (path, json) {
        ([Step::Key(key), ..], json) => json.get_mut(key),
        ([Step::Index(index), rest @ ..], Value::Array(items)) => {
            items.truncate(index.saturating_add(rest.iter().any(is_index).into()));
            items.get_mut(*index)
        }
        _ => None,
    };
    if let Some(inner) = inner {
        cut_list(inner, &path[1..]);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_cut_inside_a_group_keeps_the_group_and_drops_all_that_follows() {
        let hill = |id: &str| json!({"circle": {"id": id, "radius": 3}});
        let level = |edits: Value, objects: Value| -> Level {
            serde_json::from_value(json!({"terrain": {"edits": edits}, "objects": objects}))
                .unwrap()
        };
        let group = |edits: Value| json!({"group": {"id": "hills", "edits": edits}});
        let edits = json!([hill("a"), group(json!([hill("b"), hill("c")])), hill("d")]);
        let path = json!(["terrain", "edits", 1, "group", "edits", 1, "circle"]);
        let path: Vec<Step> = serde_json::from_value(path).unwrap();
        assert_eq!(
            before(&level(edits, json!([{"at": [0, 0]}])), &path).ok(),
            Some(level(json!([hill("a"), group(json!([hill("b")]))]), json!([])))
        );
    }
}
