//! Changes to a level, and their history.

mod change;
mod journal;
mod list;
mod references;

pub use change::{Action, Change, Position};
pub(crate) use journal::{Revision, Touched};

use hf_grid::Limits;
use rustc_hash::FxHashMap;

use crate::document::{FloorDef, Item, Names, TerrainDef, TerrainEdit, check_ids, fill};
use crate::problem::{Place, unknown};
use crate::{Level, Problem};
use journal::Journal;
use list::{Index, List};

/// A level that is being changed, with undo and redo. A [`LiveScene`](crate::LiveScene) follows it.
///
/// Every item has an ID here. One that came without gets one that follows from its content, such as
/// `raise-3fa2c1d07b`, and so is the same on every machine.
///
/// ```
/// use hf_level::document::*;
/// use hf_level::{Action, Change, Document};
///
/// let mut ours = Document::new(Level::new().terrain(TerrainDef::new()))?;
/// let mut theirs = ours.clone();
///
/// let hill = TerrainEdit::Circle(Circle::new(20.0).id("hill").height(8.0));
/// let change = Change::Terrain(Action::add(hill));
/// theirs.apply(serde_json::from_str(&serde_json::to_string(&change)?)?)?;
/// ours.apply(change)?;
/// assert_eq!(ours.content_hash(), theirs.content_hash());
///
/// theirs.apply(ours.undo().unwrap())?;
/// assert!(theirs.level().terrain.as_ref().unwrap().edits.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Document {
    level: Level,
    limits: Limits,
    /// By the list's key, and the layer's name for its edits. Each is made when it is first needed.
    indices: FxHashMap<(&'static str, String), Index>,
    /// What undoes each step and what redoes it, both with the last to apply first.
    done: Vec<Vec<Change>>,
    undone: Vec<Vec<Change>>,
    pub(crate) journal: Journal,
}

impl Document {
    /// Fails if an ID is repeated, or if groups nest more than 6 deep.
    pub fn new(level: Level) -> Result<Self, Problem> {
        Self::with_limits(level, Limits::default())
    }

    /// Like [`Self::new`], for groups that nest a fifth as deep as these limits allow.
    pub fn with_limits(mut level: Level, limits: Limits) -> Result<Self, Problem> {
        check_ids(&level, &Place::root(""), limits)?;
        level.fill_ids();
        let (done, undone) = Default::default();
        Ok(Self {
            level,
            limits,
            indices: FxHashMap::default(),
            done,
            undone,
            journal: Journal::new(),
        })
    }

    /// The level as it is now.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The terrain's edit with this ID, in whichever group. Those of included levels are not here.
    pub fn terrain_edit(&self, id: &str) -> Option<&TerrainEdit> {
        fn find<'a>(edits: &'a [TerrainEdit], id: &str) -> Option<&'a TerrainEdit> {
            edits.iter().find_map(|edit| {
                if edit.name() == id { Some(edit) } else { find(edit.members()?.0, id) }
            })
        }
        find(&self.level.terrain.as_ref()?.edits, id)
    }

    /// The level to save: a copy without the IDs that [`Self::new`] would make again.
    pub fn to_saved(&self) -> Level {
        let mut level = self.level.clone();
        level.strip_ids();
        level
    }

    /// A hash of the level's keys and values, the same on every machine and after a save. Peers
    /// that have the same, and the same files, build the same scene. It is no defence against forgery.
    pub fn content_hash(&self) -> u128 {
        crate::hash::content_hash(&self.level)
    }

    /// Makes a change, as one step of the history.
    ///
    /// Fails, with nothing changed and no step added, if an ID is unknown or repeated, a group is locked,
    /// a fade is out of range or a number is not finite. Other values are checked when the level is
    /// evaluated; if that fails, [`undo`](Self::undo) takes the change back.
    pub fn apply(&mut self, change: Change) -> Result<(), Problem> {
        self.apply_if(change, |_| Ok(()))
    }

    /// Like [`Self::apply`], but keeps the change only if `check` accepts the document with it.
    /// Otherwise the level and its history are as they were, and the error is that of `check`.
    ///
    /// ```
    /// # use hf_level::{document::*, *};
    /// let (mut document, mut live) = (Document::new(Level::new())?, LiveScene::new());
    /// let bad = Change::Floors(Action::add(FloorDef::new().cell(-1.0)));
    /// let refusal = document.apply_if(bad, |changed| live.update(changed, &mut NoFiles).map(drop));
    /// assert_eq!(refusal.unwrap_err().place, "floors[0].cell");
    /// assert!(document.level().floors.is_empty() && document.steps() == [0, 0]);
    /// # Ok::<(), Problem>(())
    /// ```
    pub fn apply_if(
        &mut self,
        change: Change,
        check: impl FnOnce(&Self) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        change.check_finite()?;
        let undo = self.perform_all(vec![change])?;
        if let Err(problem) = check(self) {
            self.replay(undo);
            return Err(problem);
        }
        self.done.push(undo);
        self.undone.clear();
        Ok(())
    }

    /// Like [`Self::apply`], but outside the history, so that undo takes back only your own changes.
    pub fn apply_remote(&mut self, change: Change) -> Result<(), Problem> {
        change.check_finite()?;
        self.perform_all(vec![change]).map(drop)
    }

    /// Like [`Self::apply`], but joins the latest step, so that a whole drag is undone at once.
    pub fn amend(&mut self, change: Change) -> Result<(), Problem> {
        self.amend_if(change, |_| Ok(()))
    }

    /// Like [`Self::amend`], with the check of [`Self::apply_if`].
    pub fn amend_if(
        &mut self,
        change: Change,
        check: impl FnOnce(&Self) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        self.apply_if(change, check)?;
        if let [.., step, latest] = &mut self.done[..] {
            step.append(latest);
            self.done.pop();
        }
        Ok(())
    }

    /// Takes back the latest step, if there is one. Returns the change that did so, for peers.
    ///
    /// A step that a remote change has made impossible, by removing its item for instance, does nothing,
    /// and gives an empty [`Change::Batch`].
    pub fn undo(&mut self) -> Option<Change> {
        let step = self.done.pop()?;
        let (change, redo) = self.replay(step);
        self.undone.push(redo);
        Some(change)
    }

    /// Repeats the latest step that was undone, if there is one. Returns the change that did so.
    pub fn redo(&mut self) -> Option<Change> {
        let step = self.undone.pop()?;
        let (change, undo) = self.replay(step);
        self.done.push(undo);
        Some(change)
    }

    /// How many steps can be undone, and how many redone.
    pub fn steps(&self) -> [usize; 2] {
        [self.done.len(), self.undone.len()]
    }

    /// Forgets all but the latest `steps` that can be undone, to bound memory.
    pub fn keep_latest(&mut self, steps: usize) {
        self.done.drain(..self.done.len().saturating_sub(steps));
    }

    fn replay(&mut self, mut step: Vec<Change>) -> (Change, Vec<Change>) {
        step.reverse();
        let change = if let [one] = &step[..] { one.clone() } else { Change::Batch(step.clone()) };
        self.perform_all(step)
            .map_or((Change::Batch(Vec::new()), Vec::new()), |back| (change, back))
    }

    /// Returns what undoes the changes, with the last to apply first.
    fn perform_all(&mut self, changes: Vec<Change>) -> Result<Vec<Change>, Problem> {
        let (mut undo, mut touched) = (Vec::new(), Touched::default());
        let result = self.perform(Change::Batch(changes), &mut undo, &mut touched);
        while let Some(change) = undo.pop_if(|_| result.is_err()) {
            self.perform(change, &mut Vec::new(), &mut touched)?;
        }
        self.journal.record(touched);
        result.map(|()| undo)
    }

    fn perform(
        &mut self,
        change: Change,
        undo: &mut Vec<Change>,
        touched: &mut Touched,
    ) -> Result<(), Problem> {
        // Those that name an item go first, while each can still be found by its own old name.
        for follower in references::following(&self.level, &change) {
            self.perform(follower, undo, touched)?;
        }
        let Self { level, indices, .. } = self;
        let mut lists = Lists { indices, undo, limits: self.limits };
        let mut now = Touched { rest: true, ..Touched::default() };
        match change {
            Change::Batch(changes) => {
                return changes.into_iter().try_for_each(|one| self.perform(one, undo, touched));
            }
            Change::Terrain(action) => {
                let none = || Place::root("terrain").problem("the level has no terrain");
                let edits = &mut level.terrain.as_mut().ok_or_else(none)?.edits;
                let span = lists.apply(("terrain.edits", ""), edits, action, Change::Terrain)?;
                now = Touched { terrain: Some(span), ..Touched::default() };
            }
            Change::Floors(mut action) => {
                if let Action::Insert { item, .. } | Action::Replace { item } = &mut action {
                    Names::default().claim_all(
                        &item.edits,
                        &Place::root("edits"),
                        0,
                        lists.limits,
                    )?;
                    fill(&mut item.edits, |_| false);
                    lists.indices.remove(&("floors.edits", item.name().to_owned()));
                } else if let Action::Rename { to, .. } = &action {
                    lists.indices.remove(&("floors.edits", to.clone()));
                }
                lists.apply(("floors", ""), &mut level.floors, action, Change::Floors)?;
            }
            Change::Floor(layer, action) => {
                let at = find_layer(&level.floors, &layer)?;
                let wrap = |action| Change::Floor(layer.clone(), action);
                let applied = lists.apply(
                    ("floors.edits", &layer),
                    &mut level.floors[at].edits,
                    action,
                    wrap,
                );
                let place = Place::root("floors").index(at).key("edits");
                applied.map_err(|error| place.problem_of(error.kind, error.message))?;
            }
            Change::Connectors(action) => {
                lists.apply(
                    ("connectors", ""),
                    &mut level.connectors,
                    action,
                    Change::Connectors,
                )?;
            }
            Change::Buildings(action) => {
                lists.apply(("buildings", ""), &mut level.buildings, action, Change::Buildings)?;
                // Their pads follow the terrain's edits.
                now.terrain = Some([0, 0]);
            }
            Change::Solids(action) => {
                lists.apply(("solids", ""), &mut level.solids, action, Change::Solids)?;
            }
            Change::Objects(action) => {
                lists.apply(("objects", ""), &mut level.objects, action, Change::Objects)?;
            }
            Change::Scatter(action) => {
                lists.apply(("scatter", ""), &mut level.scatter, action, Change::Scatter)?;
            }
            Change::Include(action) => {
                lists.apply(("include", ""), &mut level.include, action, Change::Include)?;
                now = Touched::ALL;
            }
            Change::Materials(materials) => {
                undo.push(Change::Materials(std::mem::replace(&mut level.materials, materials)));
                now = Touched::ALL;
            }
            Change::TerrainSettings(settings) => {
                undo.push(Change::TerrainSettings(swap_settings(&mut level.terrain, settings)?));
                now = Touched::ALL;
            }
            Change::Navigation(navigation) => {
                undo.push(Change::Navigation(std::mem::replace(&mut level.navigation, navigation)));
            }
            Change::AutoConnectors(auto) => {
                let was = std::mem::replace(&mut level.auto_connectors, auto);
                undo.push(Change::AutoConnectors(was));
            }
        }
        *touched = touched.and(now);
        Ok(())
    }
}

struct Lists<'a> {
    indices: &'a mut FxHashMap<(&'static str, String), Index>,
    undo: &'a mut Vec<Change>,
    limits: Limits,
}

impl Lists<'_> {
    /// Returns how many items at the start of the list and at its end are as they were.
    fn apply<T: Item>(
        &mut self,
        (key, layer): (&'static str, &str),
        items: &mut Vec<T>,
        action: Action<T>,
        wrap: impl Fn(Action<T>) -> Change,
    ) -> Result<[usize; 2], Problem> {
        let index =
            self.indices.entry((key, layer.to_owned())).or_insert_with(|| Index::new(items));
        let mut list = List { items, index, limits: self.limits, untouched: [usize::MAX; 2] };
        let blame = |error: Problem| Place::root(key).problem_of(error.kind, error.message);
        let undo = list.apply(action).map_err(blame)?;
        self.undo.extend(undo.into_iter().rev().map(wrap));
        Ok(list.untouched)
    }
}

pub(crate) fn find_layer(floors: &[FloorDef], name: &str) -> Result<usize, Problem> {
    let names = || floors.iter().map(FloorDef::name);
    let missing = || Place::root("floors").unknown(unknown("layer", name, names()));
    names().position(|known| known == name).ok_or_else(missing)
}

fn swap_settings(
    terrain: &mut Option<TerrainDef>,
    mut settings: Option<TerrainDef>,
) -> Result<Option<TerrainDef>, Problem> {
    let has_edits = |def: &Option<TerrainDef>| def.as_ref().is_some_and(|d| !d.edits.is_empty());
    if has_edits(&settings) {
        return Err(Place::root("terrain").problem("settings take no `edits`; insert those"));
    } else if settings.is_none() && has_edits(terrain) {
        return Err(Place::root("terrain").problem("remove the terrain's edits first"));
    }
    if let (Some(old), Some(new)) = (&mut *terrain, &mut settings) {
        new.edits = std::mem::take(&mut old.edits);
    }
    Ok(std::mem::replace(terrain, settings))
}
