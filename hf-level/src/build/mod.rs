//! Evaluates a document, stage by stage.

mod area;
mod connectors;
mod floor_edits;
mod floors;
mod heightmap;
mod scatter;
mod sculpt;
mod shapes;
mod terrain;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use crate::document::Header;
use crate::material::Palette;
use crate::problem::Place;
use crate::{Level, Problem, Progress, Resolver, Scene};

/// Cells and samples that a level's edits may visit together, which bounds the time of a build.
const MAX_WORK: u64 = 1 << 37;

struct Builder<'a> {
    files: &'a mut dyn Resolver,
    scene: Scene,
    work: u64,
    progress: &'a mut dyn Progress,
    /// The edits and scatters that are done, and how many there are.
    steps: [usize; 2],
}

impl Level {
    /// Applies every edit: the terrain's, then the floors', the connectors and the scatter.
    ///
    /// Fails at the first value that is out of range, name that is unknown or file that cannot be read.
    pub fn build(&self, files: &mut impl Resolver) -> Result<Scene, Problem> {
        self.build_watched(files, ())
    }

    /// Like [`Self::build`], and reports its progress. Cancelling gives an error at the edit in hand.
    pub fn build_watched(
        &self,
        files: &mut impl Resolver,
        mut progress: impl Progress,
    ) -> Result<Scene, Problem> {
        let edits = self
            .terrain
            .iter()
            .map(|terrain| terrain.edits.len())
            .chain(self.floors.iter().map(|floor| floor.edits.len()));
        let steps = [0, edits.sum::<usize>() + self.scatter.len()];
        let scene = Scene { palette: Palette::new(&self.materials)?, ..Scene::default() };
        let mut builder = Builder { files, scene, work: 0, progress: &mut progress, steps };
        if let Some(terrain) = &self.terrain {
            builder.terrain(terrain)?;
        }
        builder.floors(&self.floors)?;
        builder.connectors(self)?;
        builder.scatter(self)?;
        Ok(builder.scene)
    }
}

impl Builder<'_> {
    fn warn(&mut self, place: &Place, message: impl std::fmt::Display) {
        self.scene.warnings.push(place.problem(message));
    }

    /// Hears the progress of the edit in hand.
    fn watcher(&mut self) -> impl FnMut(f32) -> ControlFlow<()> {
        let [done, all] = self.steps.map(|count| count as f32);
        move |share| self.progress.report((done + share) / all)
    }

    fn finish_step(&mut self, place: &Place) -> Result<(), Problem> {
        let wanted = self.watcher()(1.0);
        self.steps[0] += 1;
        wanted.continue_value().ok_or_else(|| place.problem(hf_brush::BrushError::Cancelled))
    }

    /// Counts an edit's work before it is done.
    fn spend(&mut self, place: &Place, work: u64) -> Result<(), Problem> {
        self.work = self.work.saturating_add(work);
        if self.work > MAX_WORK {
            return Err(place.problem(format!(
                "with this edit the level visits {} cells or samples, past the limit of {MAX_WORK}",
                self.work
            )));
        }
        Ok(())
    }

    /// Runs `apply`, which says whether it changed anything, on each enabled edit of a list.
    fn each_edit<E>(
        &mut self,
        list: &Place,
        edits: &[E],
        header: fn(&E) -> Header<'_>,
        mut apply: impl FnMut(&mut Self, &E, &Place) -> Result<bool, Problem>,
    ) -> Result<(), Problem> {
        let mut ids = Ids::default();
        for (index, edit) in edits.iter().enumerate() {
            let Header { key, id, enabled } = header(edit);
            let place = list.index(index).key(key);
            ids.claim(id, &place)?;
            if enabled && !apply(self, edit, &place)? {
                self.warn(&place, "this edit changes nothing");
            }
            self.finish_step(&place)?;
        }
        Ok(())
    }
}

/// The IDs of one list.
#[derive(Default)]
struct Ids<'a>(BTreeSet<&'a str>);

impl<'a> Ids<'a> {
    /// For a list whose items go by a default `name` if they have no `id`.
    fn claim_or_default(
        &mut self,
        id: Option<&'a str>,
        name: &'a str,
        place: &Place,
    ) -> Result<(), Problem> {
        if id.is_none() && !self.0.insert(name) {
            return Err(place.problem(format!(
                "give this an `id`: its default, {name:?}, is already used in this list"
            )));
        }
        self.claim(id, place)
    }

    fn claim(&mut self, id: Option<&'a str>, place: &Place) -> Result<(), Problem> {
        match id {
            Some(id) if !self.0.insert(id) => {
                Err(place.key("id").problem(format!("the id {id:?} is already used in this list")))
            }
            _ => Ok(()),
        }
    }
}
