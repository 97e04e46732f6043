//! Turns what the page asks for into a [`Change`] to the level as the server has it.

use hf_io::Folder;
use hf_level::document::{FloorDef, FloorEdit, IncludeDef, ScatterDef, TerrainDef};
use hf_level::{Action, Change, Document, Level};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::studio::files::{Key, Step, with_keys};
use crate::studio::reply::Failure;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    Change(Box<Change>),
    /// Sets some keys of one item. Its other keys stay, whatever the page believes them to be.
    Set {
        item: Item,
        keys: Vec<Key>,
    },
    /// Several edits, each to another item, of which all or none are made.
    All(Vec<Edit>),
    /// Replaces the terrain's edit of this ID with the rivers or the road that it has found.
    WriteFound(String),
}

/// Something that has keys, by its list and its ID.
#[derive(Deserialize)]
#[serde(tag = "list", rename_all = "snake_case")]
pub enum Item {
    Materials,
    Navigation,
    AutoConnectors,
    TerrainSettings,
    /// `kind` is the key that its own keys are under, such as `circle`.
    Terrain {
        id: String,
        kind: String,
    },
    Floor {
        layer: String,
        id: String,
        kind: String,
    },
    Floors {
        id: String,
    },
    Connectors {
        id: String,
    },
    Buildings {
        id: String,
    },
    Solids {
        id: String,
        kind: String,
    },
    Objects {
        id: String,
    },
    Scatter {
        id: String,
    },
    Include {
        id: String,
    },
}

impl Edit {
    /// `None` if it would change nothing.
    pub fn into_change(
        self,
        document: &Document,
        files: &mut Folder,
    ) -> Result<Option<Change>, Failure> {
        match self {
            Self::WriteFound(id) => Ok(Some(document.write_found(&id, files)?)),
            Self::Change(change) => Ok(Some(*change)),
            Self::Set { item, keys } => item.set(keys, document),
            Self::All(edits) => {
                let changes =
                    edits.into_iter().map(|edit| edit.into_change(document, files).transpose());
                let changes = changes.flatten().collect::<Result<Vec<_>, _>>()?;
                Ok((!changes.is_empty()).then_some(Change::Batch(changes)))
            }
        }
    }
}

impl Item {
    fn set(self, keys: Vec<Key>, document: &Document) -> Result<Option<Change>, Failure> {
        let level = document.level();
        Ok(match self {
            Self::Materials => changed(Some(&level.materials), keys)?.map(Change::Materials),
            Self::Navigation => changed(Some(&level.navigation), keys)?.map(Change::Navigation),
            Self::AutoConnectors => {
                changed(Some(&level.auto_connectors), keys)?.map(Change::AutoConnectors)
            }
            Self::TerrainSettings => changed(terrain_settings(level).as_ref(), keys)?
                .map(|def| Change::TerrainSettings(Some(def))),
            Self::Terrain { id, kind } => {
                replaced(document.terrain_edit(&id), under(&kind, keys))?.map(Change::Terrain)
            }
            Self::Floor { layer, id, kind } => {
                let edit = find_layer(level, &layer).and_then(|def| find_edit(&def.edits, &id));
                replaced(edit, under(&kind, keys))?.map(|action| Change::Floor(layer, action))
            }
            Self::Floors { id } => replaced(find_layer(level, &id), keys)?.map(Change::Floors),
            Self::Connectors { id } => {
                let found = level.connectors.iter().find(|def| def.id.as_ref() == Some(&id));
                replaced(found, keys)?.map(Change::Connectors)
            }
            Self::Buildings { id } => {
                let found = level.buildings.iter().find(|def| def.id.as_ref() == Some(&id));
                replaced(found, keys)?.map(Change::Buildings)
            }
            Self::Solids { id, kind } => {
                let found = level.solids.iter().find(|def| def.id() == Some(&id));
                replaced(found, under(&kind, keys))?.map(Change::Solids)
            }
            Self::Objects { id } => {
                let found = level.objects.iter().find(|def| def.id.as_ref() == Some(&id));
                replaced(found, keys)?.map(Change::Objects)
            }
            // These two take their names from other keys, and must keep them when those change.
            Self::Scatter { id } => {
                let found = level.scatter.iter().find(|def| scatter_name(def) == id);
                let kept =
                    |def: ScatterDef| if scatter_name(&def) == id { def } else { def.id(&*id) };
                changed(found, keys)?.map(|def| Change::Scatter(Action::replace(kept(def))))
            }
            Self::Include { id } => {
                let found = level.include.iter().find(|def| include_name(def) == id);
                let kept =
                    |def: IncludeDef| if include_name(&def) == id { def } else { def.id(&*id) };
                changed(found, keys)?.map(|def| Change::Include(Action::replace(kept(def))))
            }
        })
    }
}

/// The item with the keys set, unless it has those values already.
fn changed<T: Serialize + DeserializeOwned + PartialEq>(
    item: Option<&T>,
    keys: Vec<Key>,
) -> Result<Option<T>, Failure> {
    let old = item.ok_or_else(|| Failure::bad_input("this is no longer in the level"))?;
    Ok(Some(with_keys(old, keys)?).filter(|new| new != old))
}

fn replaced<T: Serialize + DeserializeOwned + PartialEq>(
    item: Option<&T>,
    keys: Vec<Key>,
) -> Result<Option<Action<T>>, Failure> {
    Ok(changed(item, keys)?.map(Action::replace))
}

fn under(kind: &str, mut keys: Vec<Key>) -> Vec<Key> {
    keys.iter_mut().for_each(|key| key.path.insert(0, Step::Key(kind.to_owned())));
    keys
}

fn terrain_settings(level: &Level) -> Option<TerrainDef> {
    let mut settings = level.terrain.clone()?;
    settings.edits.clear();
    Some(settings)
}

fn find_layer<'a>(level: &'a Level, id: &str) -> Option<&'a FloorDef> {
    level.floors.iter().find(|def| def.id.as_deref().unwrap_or("floor") == id)
}

fn find_edit<'a>(edits: &'a [FloorEdit], id: &str) -> Option<&'a FloorEdit> {
    edits.iter().find_map(|edit| match edit {
        _ if edit.id() == Some(id) => Some(edit),
        FloorEdit::Group(group) => find_edit(&group.edits, id),
        _ => None,
    })
}

fn scatter_name(def: &ScatterDef) -> &str {
    def.id.as_deref().unwrap_or(&def.model)
}

fn include_name(def: &IncludeDef) -> &str {
    let stem = def.file.rsplit(['/', '\\']).next().and_then(|name| name.split('.').next());
    def.id.as_deref().or(stem).unwrap_or_default()
}
