use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Problem;
use crate::problem::Place;

use crate::document::{
    AutoConnectors, BuildingDef, ConnectorDef, FloorDef, FloorEdit, IncludeDef, Key, MaterialDef,
    NavigationDef, ObjectDef, PathPoint, ScatterDef, SolidDef, TerrainDef, TerrainEdit,
};

/// One change to a [`Document`](crate::Document). It is a plain value, which can be stored or sent
/// in any format that names its keys, such as JSON, CBOR or MessagePack with named fields.
///
/// ```
/// use hf_level::{Action, Change};
///
/// let change = Change::Terrain(Action::remove("hill"));
/// assert_eq!(serde_json::to_string(&change)?, r#"{"terrain":{"remove":{"id":"hill"}}}"#);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Change {
    /// To the terrain's edits.
    Terrain(Action<TerrainEdit>),
    /// To the list of layers.
    Floors(Action<FloorDef>),
    /// To the edits of the layer with this ID.
    Floor(String, Action<FloorEdit>),
    /// To the connectors.
    Connectors(Action<ConnectorDef>),
    /// To the buildings.
    Buildings(Action<BuildingDef>),
    /// To the solids.
    Solids(Action<SolidDef>),
    /// To the objects.
    Objects(Action<ObjectDef>),
    /// To the scatters.
    Scatter(Action<ScatterDef>),
    /// To the included levels.
    Include(Action<IncludeDef>),
    /// Sets the level's own materials.
    Materials(BTreeMap<String, MaterialDef>),
    /// Sets all of the terrain's keys but `edits`, which must be empty here and stay as they are.
    /// `None` takes away a terrain that has no edits.
    TerrainSettings(Option<TerrainDef>),
    /// Sets `auto_connectors`.
    AutoConnectors(Option<AutoConnectors>),
    /// Sets `navigation`.
    Navigation(Option<NavigationDef>),
    /// Several changes in order, of which all or none are made.
    Batch(Vec<Change>),
}

impl Change {
    /// JSON writes a number that is not finite as `null`, which a peer would take for no value.
    pub(super) fn check_finite(&self) -> Result<(), Problem> {
        fn key_of_null<'a>(key: &'a str, value: &'a Value) -> Option<&'a str> {
            match value {
                // These may hold a `null` of their own.
                _ if key == "props" || key == "materials" => None,
                Value::Null => Some(key).filter(|key| {
                    !matches!(*key, "terrain_settings" | "auto_connectors" | "navigation")
                }),
                Value::Array(items) => items.iter().find_map(|item| key_of_null(key, item)),
                Value::Object(map) => map.iter().find_map(|(key, value)| key_of_null(key, value)),
                _ => None,
            }
        }
        match key_of_null("", &serde_json::to_value(self).unwrap_or_default()) {
            Some(key) => Err(Place::root(key).problem("expected a finite number")),
            None => Ok(()),
        }
    }
}

/// What a [`Change`] does to one list, whose items are `T`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Action<T> {
    /// Adds an item. Give it an `id`, so that you can refer to it.
    Insert {
        /// The item.
        item: T,
        /// Where it goes. It is the end if JSON leaves this out.
        #[serde(default)]
        at: Position,
    },
    /// Replaces the item that has this one's `id`.
    Replace {
        /// Its new state.
        item: T,
    },
    /// Gives an item another `id`. Whatever names a layer, a scatter or an include follows it.
    Rename {
        /// The item.
        id: String,
        /// Its new `id`.
        to: String,
    },
    /// Switches an item off, or on again.
    Hide {
        /// The item.
        id: String,
        /// Whether it is skipped.
        hidden: bool,
    },
    /// Moves an item in the order, and into or out of a group.
    Move {
        /// The item.
        id: String,
        /// Where it goes.
        to: Position,
    },
    /// Takes an item out.
    Remove {
        /// The item.
        id: String,
    },
    /// Adds points to an item's `path`, as a drag does. On a floor they are cells.
    Extend {
        /// The item.
        id: String,
        /// The new points.
        points: Vec<PathPoint>,
    },
    /// Takes points off the end of an item's `path`.
    Shorten {
        /// The item.
        id: String,
        /// How many points go.
        by: usize,
    },
    /// Locks or unlocks a group.
    Lock {
        /// The group.
        id: String,
        /// Whether changes to it are refused.
        locked: bool,
    },
    /// Sets the opacity of a group of terrain edits.
    Fade {
        /// The group.
        id: String,
        /// From 0 to 1.
        opacity: f32,
    },
}

/// A place in a list. Later items act later.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Position {
    /// After all the others, and in no group.
    #[default]
    End,
    /// Just before the item with this ID, and in the same group.
    Before(String),
    /// At the end of the group with this ID.
    In(String),
}

/// Short ways to write the variants.
impl<T> Action<T> {
    /// Inserts an item at the end.
    pub fn add(item: T) -> Self {
        Self::Insert { item, at: Position::End }
    }

    /// Inserts an item before another.
    pub fn insert_before(id: impl Into<String>, item: T) -> Self {
        Self::Insert { item, at: Position::Before(id.into()) }
    }

    /// [`Action::Replace`].
    pub fn replace(item: T) -> Self {
        Self::Replace { item }
    }

    /// [`Action::Rename`].
    pub fn rename(id: impl Into<String>, to: impl Into<String>) -> Self {
        Self::Rename { id: id.into(), to: to.into() }
    }

    /// [`Action::Hide`].
    pub fn hide(id: impl Into<String>, hidden: bool) -> Self {
        Self::Hide { id: id.into(), hidden }
    }

    /// [`Action::Move`].
    pub fn move_to(id: impl Into<String>, to: Position) -> Self {
        Self::Move { id: id.into(), to }
    }

    /// [`Action::Remove`].
    pub fn remove(id: impl Into<String>) -> Self {
        Self::Remove { id: id.into() }
    }

    /// [`Action::Extend`].
    pub fn extend(id: impl Into<String>, points: impl Key<Vec<PathPoint>>) -> Self {
        Self::Extend { id: id.into(), points: points.into_key(crate::document::Seal) }
    }

    /// [`Action::Shorten`].
    pub fn shorten(id: impl Into<String>, by: usize) -> Self {
        Self::Shorten { id: id.into(), by }
    }

    /// [`Action::Lock`].
    pub fn lock(id: impl Into<String>, locked: bool) -> Self {
        Self::Lock { id: id.into(), locked }
    }

    /// [`Action::Fade`].
    pub fn fade(id: impl Into<String>, opacity: f32) -> Self {
        Self::Fade { id: id.into(), opacity }
    }
}
