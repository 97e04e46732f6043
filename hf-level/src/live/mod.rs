//! A scene that follows a document.

mod meshes;
mod navigation;
mod ray;
mod update;

pub(crate) use ray::reach;
pub use update::Update;

use hf_grid::{HeightSource, InvalidValue};

use crate::editing::{Revision, Touched};
use crate::evaluator::{Evaluation, Program, View};
use crate::extent::{chunks_under, extent_of_chunks, grown};
use crate::ground::unwatched;
use crate::{Document, Level, Node, Observations, Problem, Resolver, Scene};
use meshes::Meshes;
use navigation::LiveNavigation;

/// A scene and its nodes, which follow a [`Document`]. After a change it evaluates only what depends
/// on that, to the same bytes as [`Level::build`](crate::Level::build), and says what differs.
///
/// With [`set_view`](Self::set_view) it holds only what is near a viewer, in a world of any size.
/// Warnings, earthworks and flow maps are worked out when [`report`](Self::report) asks for them.
///
/// ```
/// use hf_level::document::*;
/// use hf_level::{Action, Change, Document, LiveScene, NoFiles};
///
/// let mut document = Document::new(Level::new().terrain(TerrainDef::new()))?;
/// let mut live = LiveScene::new();
/// assert_eq!(live.update(&document, &mut NoFiles)?.meshes.added.len(), 16);
///
/// // The pointer goes down, and then moves.
/// let stroke = TerrainEdit::Raise(Lift::new(0.5).id("stroke").path([[20.0, 30.0]]));
/// document.apply(Change::Terrain(Action::add(stroke)))?;
/// document.amend(Change::Terrain(Action::extend("stroke", [[40.0, 30.0]])))?;
///
/// let update = live.update(&document, &mut NoFiles)?;
/// assert_eq!(update.meshes.changed, ["terrain_2_2"]);
/// for name in update.meshes.fresh() {
///     let mesh = &live.node(name).unwrap().part.mesh;
///     assert!(mesh.positions.iter().any(|&[_, y, _]| y > 1.0));
/// }
///
/// document.undo();
/// assert_eq!(live.update(&document, &mut NoFiles)?.colliders.changed, ["terrain_2_2"]);
/// # Ok::<(), hf_level::Problem>(())
/// ```
pub struct LiveScene {
    program: Program,
    evaluation: Evaluation,
    meshes: Meshes,
    navigation: LiveNavigation,
    seen: Option<Revision>,
    /// The one that was asked for. The evaluation may still be at work on an earlier one.
    view: View,
    /// Whether the last update ran out of time.
    is_under_way: bool,
    has_report: bool,
}

/// What an update does with the edits that survey the land.
#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Exact,
    Draft,
    /// A draft, and then the exact result.
    DraftFirst,
}

impl Default for LiveScene {
    fn default() -> Self {
        Self {
            program: Program::default(),
            evaluation: Evaluation::live(256 << 20),
            meshes: Meshes::default(),
            navigation: LiveNavigation::default(),
            seen: None,
            view: View::Everything,
            is_under_way: false,
            has_report: false,
        }
    }
}

impl std::fmt::Debug for LiveScene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("LiveScene").field("nodes", &self.meshes.nodes.len()).finish_non_exhaustive()
    }
}

impl LiveScene {
    /// An empty scene. Its first update adds everything.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty scene for an editor that draws the ground from its paint, and wants each move at once. Its floors,
    /// solids and ground have no baked occlusion, and its whole chunks of terrain have one plain material.
    /// Their shapes, and all else, are those of a build.
    pub fn unshaded() -> Self {
        let mut live = Self::default();
        live.evaluation.scene.is_unshaded = true;
        live
    }

    /// Catches up with a document, which need not be the one of the last update.
    ///
    /// Fails where a build would. The nodes then stay as they were, and the next update that succeeds
    /// reports everything since the last that did.
    pub fn update(
        &mut self,
        document: &Document,
        files: &mut impl Resolver,
    ) -> Result<Update, Problem> {
        self.work(document, files, Manner::Exact, &mut || true)?;
        Ok(self.take_update())
    }

    /// Like [`Self::update`], but stops at a draft. An edit that reads the whole land, such as `valleys`,
    /// keeps what it found before the change, or if it is new gives a coarse answer. So a stroke before
    /// it costs about what any other does. If [`Update::is_done`] is false, update again to settle it.
    ///
    /// ```
    /// # use hf_level::{document::*, *};
    /// let (hills, valleys) = (NoiseDef::new().amplitude(40.0), ValleysDef::new().id("valleys"));
    /// let terrain = TerrainDef::new().edits([TerrainEdit::Noise(hills), TerrainEdit::Valleys(valleys)]);
    /// let (mut document, mut live) = (Document::new(Level::new().terrain(terrain))?, LiveScene::new());
    /// live.update(&document, &mut NoFiles)?;
    ///
    /// let stroke = TerrainEdit::Raise(Lift::new(2.0).path([[20.0, 30.0]]));
    /// document.apply(Change::Terrain(Action::insert_before("valleys", stroke)))?;
    /// let draft = live.update_draft(&document, &mut NoFiles)?;
    /// assert!(!draft.is_done && draft.meshes.changed == ["terrain_2_2"]);
    /// assert_eq!(live.update(&document, &mut NoFiles)?.meshes.changed.len(), 16);
    /// # Ok::<(), Problem>(())
    /// ```
    pub fn update_draft(
        &mut self,
        document: &Document,
        files: &mut impl Resolver,
    ) -> Result<Update, Problem> {
        self.work(document, files, Manner::Draft, &mut || true)?;
        Ok(self.take_update())
    }

    /// Like [`Self::update`], but asks `has_time` after each piece of work and stops if it says no.
    /// Call it once a frame until [`Update::is_done`]. The document may change in between. It shows
    /// [a draft](Self::update_draft) first, and then settles it.
    ///
    /// A piece is one edit on up to 256² samples, some stamps of a long stroke, a few iterations of an
    /// erosion, 16 chunk meshes, the meshes of 2 buildings, or one square of a scatter. Taking in the
    /// changes to the document and painting its floors is one piece.
    ///
    /// ```
    /// # use hf_level::{document::*, *};
    /// # use std::time::{Duration, Instant};
    /// # let document = Document::new(Level::new().terrain(TerrainDef::new()))?;
    /// # let mut live = LiveScene::new();
    /// loop {
    ///     let deadline = Instant::now() + Duration::from_millis(2);
    ///     if live.update_while(&document, &mut NoFiles, || Instant::now() < deadline)?.is_done {
    ///         break;
    ///     }
    /// }
    /// assert_eq!(live.nodes().count(), 16);
    /// # Ok::<(), Problem>(())
    /// ```
    pub fn update_while(
        &mut self,
        document: &Document,
        files: &mut impl Resolver,
        mut has_time: impl FnMut() -> bool,
    ) -> Result<Update, Problem> {
        self.work(document, files, Manner::DraftFirst, &mut has_time)?;
        Ok(self.take_update())
    }

    /// Keeps the scene to the square within `radius` metres of a point, from the next update on. What
    /// leaves it is reported as removed, and what is in it is the same as in a build of everything. The sea,
    /// and any other water that reaches it, is there whole. Beyond the view it is drawn as deep.
    ///
    /// The square is rounded out to steps of 64 m, so calling this every frame costs nothing until it
    /// crosses one. [`Terrain::samples`](crate::Terrain::samples) says which heights are good. The
    /// scene also has the few buildings and instances beyond it that those in it depend on, and the
    /// cells of all layers. Fails unless the point and the radius are within 10,000 km.
    ///
    /// ```
    /// # use hf_level::{document::*, *};
    /// let hills = TerrainEdit::Noise(NoiseDef::new().amplitude(20.0));
    /// let world = TerrainDef::new().bounds([0.0, 0.0, 65536.0, 65536.0]).edits([hills]);
    /// let (document, mut live) = (Document::new(Level::new().terrain(world))?, LiveScene::new());
    /// live.set_view([30_000.0, 30_000.0], 100.0)?;
    /// assert_eq!(live.update(&document, &mut NoFiles)?.meshes.added.len(), 16);
    ///
    /// live.set_view([30_064.0, 30_000.0], 100.0)?;
    /// let meshes = live.update(&document, &mut NoFiles)?.meshes;
    /// assert_eq!([meshes.added.len(), meshes.changed.len(), meshes.removed.len()], [4, 0, 4]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_view(
        &mut self,
        point: impl Into<[f32; 2]>,
        radius: f32,
    ) -> Result<(), InvalidValue> {
        let [x, z] = point.into().map(|v| InvalidValue::check_place("the view's middle", v));
        let radius =
            InvalidValue::check("the view's radius", radius, 0.0..=hf_grid::WORLD_LIMIT, "m")?;
        let square = grown([[x?.into(), z?.into()]; 2], radius.into());
        self.view = View::Window(extent_of_chunks(chunks_under(square)));
        Ok(())
    }

    /// Makes the scene hold all of the level again, as it does by default.
    pub fn clear_view(&mut self) {
        self.view = View::Everything;
    }

    /// Catches up with a document, and gives the scene with the warnings, earthworks and flow maps
    /// that a build has. They last until the next update, which also reports whatever this changed.
    ///
    /// It checks the whole level again, so call it when a drag ends and not on each move. With a view,
    /// it covers only that: it cannot tell that an edit changes nothing anywhere.
    ///
    /// ```
    /// # use hf_level::{document::*, *};
    /// let pit = TerrainEdit::Rect(Rect::new([9.5, 9.5]).height(-2.0).mode(Mode::Carve));
    /// let terrain = TerrainDef::new().edits([pit, TerrainEdit::Raise(Lift::new(0.0))]);
    /// let (document, mut live) = (Document::new(Level::new().terrain(terrain))?, LiveScene::new());
    /// let scene = live.report(&document, &mut NoFiles)?;
    /// assert_eq!(scene.terrain.as_ref().unwrap().earthworks[0].volume.cut, 162.0);
    /// assert_eq!(scene.warnings[0].kind, ProblemKind::NoEffect);
    /// # Ok::<(), Problem>(())
    /// ```
    pub fn report(
        &mut self,
        document: &Document,
        files: &mut impl Resolver,
    ) -> Result<&Scene, Problem> {
        // The earth that a stroke moves is not the sum of what its pieces do.
        (self.program.joins_drags, self.program.pending.terrain) = (true, Some([0, 0]));
        self.work(document, files, Manner::Exact, &mut || true)?;
        let evaluation = &mut self.evaluation;
        if let Some(terrain) = &evaluation.scene.terrain {
            evaluation.ground.want_effects(&self.program.graph, terrain);
        }
        evaluation.finish(&self.program, &mut unwatched)?;
        // The program has the warnings of only those items that it checked last, and their old places.
        let mut scratch = Evaluation::once(Scene::default(), self.view);
        let program = Program::check(document.level(), files, &mut scratch, &mut unwatched)?;
        evaluation.report(&program);
        self.has_report = true;
        let unreached =
            self.navigation.verdict(document.level(), &program, &evaluation.scene, self.view)?;
        evaluation.scene.warnings.extend(unreached);
        Ok(&evaluation.scene)
    }

    /// Makes the next update ask the resolver for every file again, and evaluate everything. It still
    /// reports only what differs.
    pub fn reload_files(&mut self) {
        self.program.forget_files();
    }

    /// The terrain, layers, objects and instances. While an update is unfinished, parts are behind.
    pub fn scene(&self) -> &Scene {
        &self.evaluation.scene
    }

    /// The node of this name.
    pub fn node(&self, name: &str) -> Option<&Node> {
        self.meshes.nodes.get(name)
    }

    /// Every node, in order of name.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.meshes.nodes.values()
    }

    /// The ID of the shape that decides the terrain's sample nearest to a point: the last one that
    /// has weight there and, in the modes `max` and `carve`, was at least as high or as low as the
    /// ground before it. `None` too while the terrain is behind the document.
    ///
    /// For a shape of an included level, it is the ID of the include, a `/`, and the one in that level.
    pub fn pick(&mut self, point: impl Into<[f32; 2]>) -> Option<&str> {
        let has_ground = self.evaluation.has_ground();
        let terrain = self.evaluation.scene.terrain.as_mut().filter(|_| has_ground)?;
        let (quad, within) = terrain.heights.grid().locate(point);
        let sample = [0, 1].map(|axis| quad[axis].saturating_add((within[axis] >= 0.5).into()));
        let is_shown = terrain.samples.contains(sample);
        is_shown.then(|| self.evaluation.ground.pick(&self.program.graph, terrain, sample))?
    }

    /// Meshes the terrain as [`Scene::set_max_error`] says, from the next update on.
    pub fn set_max_error(&mut self, metres: Option<f32>) -> Result<(), InvalidValue> {
        self.evaluation.changes.terrain_look |= self.evaluation.scene.max_error != metres;
        self.evaluation.scene.set_max_error(metres)
    }

    /// Gives a terrain of more samples than this no nodes, for an engine that draws large ground from
    /// [`Update::heights`], as with a [`hf_synth::Clipmap`]. By default every terrain has them.
    ///
    /// ```
    /// # use hf_level::{document::*, *};
    /// let document = Document::new(Level::new().terrain(TerrainDef::new()))?;
    /// let mut live = LiveScene::new();
    /// live.set_most_meshed_samples(256 * 256);
    /// let update = live.update(&document, &mut NoFiles)?;
    /// assert!(update.meshes.is_empty() && !update.heights.is_empty());
    ///
    /// live.set_most_meshed_samples(257 * 257);
    /// assert_eq!(live.update(&document, &mut NoFiles)?.meshes.added.len(), 16);
    /// # Ok::<(), Problem>(())
    /// ```
    pub fn set_most_meshed_samples(&mut self, samples: u64) {
        (self.meshes.most_samples, self.evaluation.changes.terrain_look) = (Some(samples), true);
    }

    /// Sets the most bytes to keep of the terrain as it was between edits. It is 256 MiB by default.
    /// With less, changing an old edit works through more of those before it; the result is the same.
    /// While an update is under way, it also holds the tiles that it is about to use.
    pub fn set_cache_budget(&mut self, bytes: usize) {
        self.evaluation.ground.set_budget(bytes);
    }

    /// The bytes of the budget that are in use.
    pub fn cache_bytes(&self) -> usize {
        self.evaluation.ground.cache_bytes()
    }

    /// How many of the terrain's samples edits have been run on so far, once for each edit. It shows
    /// what a change costs, whatever the machine.
    pub fn samples_evaluated(&self) -> u64 {
        self.evaluation.ground.samples_run
    }

    /// Likewise, how many times a building has been meshed.
    pub fn buildings_meshed(&self) -> u64 {
        self.meshes.buildings_meshed
    }

    fn take_update(&mut self) -> Update {
        let is_done = self.is_done(Manner::Exact);
        if self.navigation.is_behind {
            self.navigation.hear(&self.evaluation, &self.meshes);
        }
        let navigation = self.navigation.take_changes();
        self.meshes.take_update(&mut self.evaluation.changes, navigation, is_done)
    }

    fn work(
        &mut self,
        document: &Document,
        files: &mut dyn Resolver,
        manner: Manner,
        has_time: &mut dyn FnMut() -> bool,
    ) -> Result<(), Problem> {
        let touched =
            document.journal.since(self.seen.replace(document.journal.revision.clone()).as_ref());
        self.program.pending = self.program.pending.and(touched);
        if std::mem::take(&mut self.has_report) {
            let scene = &mut self.evaluation.scene;
            scene.observations = Observations::default();
            for terrain in scene.terrain.iter_mut() {
                (terrain.earthworks, terrain.runoff) = (Vec::new(), None);
            }
        }
        // Work on one view is finished before the next, or a viewer that keeps moving would see none.
        if !std::mem::take(&mut self.is_under_way) {
            self.take_view();
        }
        self.evaluation.ground.makes_drafts = manner != Manner::Exact;
        self.navigation.is_behind |= self.program.pending.rest;
        self.program.follow(document.level(), files, &mut self.evaluation, &mut unwatched)?;
        while !self.is_done(manner) {
            self.navigation.is_behind |= self.program.awaits_ground
                || !self.evaluation.is_done()
                || !self.meshes.is_done(&self.evaluation.changes);
            if self.program.awaits_ground && self.evaluation.has_ground() {
                self.program.follow(
                    document.level(),
                    files,
                    &mut self.evaluation,
                    &mut unwatched,
                )?;
            } else if !self.evaluation.is_done() {
                self.advance(document.level())?;
            } else if !self.meshes.is_done(&self.evaluation.changes) {
                self.meshes.advance(&mut self.evaluation.scene, &mut self.evaluation.changes);
            } else if !self.navigation.is_done() {
                self.navigation.advance(&self.program, &mut self.evaluation, &self.meshes)?;
            } else if self.view == self.evaluation.view() {
                self.settle(document.level())?;
            } else {
                self.take_view();
                self.program.follow(
                    document.level(),
                    files,
                    &mut self.evaluation,
                    &mut unwatched,
                )?;
            }
            if !self.is_done(manner) && !has_time() {
                self.is_under_way = true;
                break;
            }
        }
        Ok(())
    }

    fn advance(&mut self, level: &Level) -> Result<(), Problem> {
        if self.evaluation.advance(&self.program, &mut unwatched).is_err() {
            // The edit may have moved since it was checked. It fails again, now at its right place.
            self.program.find_places(level);
            while !self.evaluation.is_done() {
                self.evaluation.advance(&self.program, &mut unwatched)?;
            }
        }
        self.meshes.take_in_ground(&self.evaluation.scene, &mut self.evaluation.changes);
        Ok(())
    }

    fn settle(&mut self, level: &Level) -> Result<(), Problem> {
        let Evaluation { ground, scene, .. } = &mut self.evaluation;
        let Some(terrain) = &mut scene.terrain else { return Ok(()) };
        if ground.settle(&mut self.program.graph, terrain).is_err() {
            self.program.find_places(level);
            while ground.is_done() && !ground.is_settled() {
                ground.settle(&mut self.program.graph, terrain)?;
            }
        }
        if !ground.is_done() {
            self.program.await_ground();
        }
        Ok(())
    }

    fn take_view(&mut self) {
        let old = self.evaluation.view();
        if old == self.view {
            return;
        } else if [old, self.view].contains(&View::Everything) {
            // Other limits hold for a terrain that is built whole.
            self.program.pending = Touched::ALL;
        }
        self.evaluation.set_view(self.view);
        self.meshes.set_view(self.view, &mut self.evaluation.changes);
    }

    fn is_done(&self, manner: Manner) -> bool {
        self.evaluation.is_done()
            && (manner == Manner::Draft || self.evaluation.ground.is_settled())
            && !self.program.awaits_ground
            && self.meshes.is_done(&self.evaluation.changes)
            && self.navigation.is_done()
            && self.view == self.evaluation.view()
    }
}
