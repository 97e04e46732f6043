//! What the items of all a level's lists have in common.

use hf_grid::Cell;
use serde::Serialize;

use crate::document::{
    BuildingDef, ConnectorDef, FloorDef, FloorEdit, IncludeDef, ObjectDef, PathPoint, ScatterDef,
    SolidDef, TerrainEdit,
};
use crate::problem::Place;

#[derive(Clone, Copy)]
pub(crate) struct Header<'a> {
    /// The kind of edit, in a list that has several.
    pub key: Option<&'static str>,
    pub id: Option<&'a str>,
    pub enabled: Option<bool>,
}

pub(crate) trait Named {
    fn header(&self) -> Header<'_>;

    fn header_mut(&mut self) -> (&mut Option<String>, &mut Option<bool>);

    fn is_enabled(&self) -> bool {
        self.header().enabled != Some(false)
    }

    /// Its place, as item `index` of a list.
    fn place(&self, list: &Place, index: usize) -> Place {
        let item = list.index(index);
        self.header().key.map_or(item.clone(), |key| item.key(key))
    }
}

pub(crate) enum Path<'a> {
    Brushed(&'a mut Vec<PathPoint>),
    Route(&'a mut Vec<[f32; 2]>),
    Cells(&'a mut Vec<Cell>),
}

impl<'a> Path<'a> {
    pub fn brushed(path: &'a mut Option<Vec<PathPoint>>) -> Option<Self> {
        path.as_mut().map(Self::Brushed)
    }

    pub fn route(path: &'a mut Vec<[f32; 2]>) -> Option<Self> {
        Some(Self::Route(path))
    }

    pub fn cells(path: &'a mut Vec<Cell>) -> Option<Self> {
        Some(Self::Cells(path))
    }
}

pub(crate) struct Group<'a, T> {
    pub items: &'a mut Vec<T>,
    pub locked: &'a mut bool,
    pub opacity: Option<&'a mut Option<f32>>,
}

pub(crate) trait Item: Named + Clone + Serialize {
    /// What it is called in messages and in the IDs that are made for it.
    const NOUN: &str;

    /// What it goes by if it has no ID. Without this, a document makes it one.
    fn default_name(&self) -> Option<&str> {
        None
    }

    fn name(&self) -> &str {
        self.header().id.or(self.default_name()).unwrap_or_default()
    }

    /// A group's items, and whether it is locked.
    fn members(&self) -> Option<(&[Self], bool)> {
        None
    }

    fn group_mut(&mut self) -> Option<Group<'_, Self>> {
        None
    }

    fn path_mut(&mut self) -> Option<Path<'_>> {
        None
    }
}

impl Item for TerrainEdit {
    const NOUN: &str = "edit";

    fn members(&self) -> Option<(&[Self], bool)> {
        let Self::Group(group) = self else { return None };
        Some((&group.edits, group.locked))
    }

    fn group_mut(&mut self) -> Option<Group<'_, Self>> {
        let Self::Group(group) = self else { return None };
        let opacity = Some(&mut group.opacity);
        Some(Group { items: &mut group.edits, locked: &mut group.locked, opacity })
    }

    fn path_mut(&mut self) -> Option<Path<'_>> {
        self.listed_path()
    }
}

impl Item for FloorEdit {
    const NOUN: &str = "edit";

    fn members(&self) -> Option<(&[Self], bool)> {
        let Self::Group(group) = self else { return None };
        Some((&group.edits, group.locked))
    }

    fn group_mut(&mut self) -> Option<Group<'_, Self>> {
        let Self::Group(group) = self else { return None };
        Some(Group { items: &mut group.edits, locked: &mut group.locked, opacity: None })
    }

    fn path_mut(&mut self) -> Option<Path<'_>> {
        self.listed_path()
    }
}

impl Item for FloorDef {
    const NOUN: &str = "layer";

    fn default_name(&self) -> Option<&str> {
        Some("floor")
    }
}

impl Item for ScatterDef {
    const NOUN: &str = "scatter";

    fn default_name(&self) -> Option<&str> {
        Some(&self.model)
    }

    fn path_mut(&mut self) -> Option<Path<'_>> {
        Path::brushed(&mut self.path)
    }
}

impl Item for IncludeDef {
    const NOUN: &str = "include";

    fn default_name(&self) -> Option<&str> {
        self.file.rsplit(['/', '\\']).next()?.split('.').next()
    }
}

impl Item for ConnectorDef {
    const NOUN: &str = "connector";
}

impl Item for BuildingDef {
    const NOUN: &str = "building";
}

impl Item for SolidDef {
    const NOUN: &str = "solid";

    fn path_mut(&mut self) -> Option<Path<'_>> {
        self.listed_path()
    }
}

impl Item for ObjectDef {
    const NOUN: &str = "object";
}

/// Runs `$body` on each of a level's lists, with its [`Place`]. The last token is `mut`, or nothing.
macro_rules! each_list {
    ($level:expr, |$list:ident, $place:ident| $body:expr $(, $mut:tt)?) => {{
        use crate::problem::Place;
        if let Some(terrain) = &$($mut)? $level.terrain {
            let ($list, $place) = (&$($mut)? terrain.edits, Place::root("terrain").key("edits"));
            $body;
        }
        for (index, floor) in (0..).zip(&$($mut)? $level.floors) {
            let ($list, $place) = (&$($mut)? floor.edits, Place::root("floors").index(index).key("edits"));
            $body;
        }
        each_list!(@plain $level, |$list, $place| $body, [$($mut)?] floors connectors buildings solids objects scatter include);
    }};
    (@plain $level:expr, |$list:ident, $place:ident| $body:expr, $mut:tt $($key:ident)*) => {$(
        each_list!(@one $level, |$list, $place| $body, $mut $key);
    )*};
    (@one $level:expr, |$list:ident, $place:ident| $body:expr, [$($mut:tt)?] $key:ident) => {{
        let ($list, $place) = (&$($mut)? $level.$key, Place::root(stringify!($key)));
        $body;
    }};
}
pub(crate) use each_list;

/// If two items differ only by points at the end of a brush's path, how many the new one has more.
pub(crate) fn added_points<T: Item + PartialEq>(old: &T, new: &T) -> Option<usize> {
    if old.name() != new.name() {
        return None;
    } else if old == new {
        return Some(0);
    }
    fn cut<P>(old: &[P], new: &mut Vec<P>) -> Option<usize> {
        let added = new.len().checked_sub(old.len());
        new.truncate(old.len());
        added
    }
    let (mut old, mut new) = (old.clone(), new.clone());
    let added = match (old.path_mut()?, new.path_mut()?) {
        (Path::Brushed(old), Path::Brushed(new)) => cut(old, new),
        (Path::Cells(old), Path::Cells(new)) => cut(old, new),
        _ => None,
    };
    added.filter(|_| old == new)
}
