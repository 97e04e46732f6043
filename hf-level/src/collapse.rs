//! Collapses old edits into what they came to.

use hf_grid::HeightSource;

use crate::check::{Assets, Checker, materials_of};
use crate::document::{FloorDef, FloorEdit, FloorSnapshot, TerrainEdit, TerrainSnapshot};
use crate::document::{Item, KeptShape, Named};
use crate::editing::find_layer;
use crate::evaluator::{Entry, Follower, Graph, Ground};
use crate::ground::{Finding, Source, flatten, flatten_parts};
use crate::include::read_includes;
use crate::material::Palette;
use crate::parts::Parts;
use crate::problem::Place;
use crate::snapshot::{keep, pack_heights};
use crate::{Action, Change, Document, Position, Problem, Resolver, Scene};

impl Document {
    /// The change that replaces all but the latest `keep` of the terrain's edits with one snapshot.
    /// A group counts as one edit, and hidden edits stay. Nothing happens until you apply it.
    ///
    /// The scene stays the same to the byte, but the collapsed edits can no longer be picked, and
    /// have no earthworks, flow maps or outlines; only roads, water and what filters measure from keep their outlines. The
    /// terrain's bounds can still change, by whole samples, but not its spacing, and its `base` no
    /// longer moves the ground. Applying the change fails if it would remove a locked group.
    ///
    /// ```
    /// use hf_level::document::*;
    /// use hf_level::{Document, NoFiles};
    ///
    /// let dig = |x| TerrainEdit::Lower(Lift::new(0.1).path([[x as f32, 0.0]]));
    /// let mut document = Document::new(Level::new().terrain(TerrainDef::new().edits((0..50).map(dig).collect::<Vec<_>>())))?;
    /// let before = document.level().build(&mut NoFiles)?.terrain.unwrap();
    ///
    /// document.apply(document.collapse_terrain(5, &mut NoFiles)?)?;
    /// assert_eq!(document.level().terrain.as_ref().unwrap().edits.len(), 6);
    /// assert_eq!(document.level().build(&mut NoFiles)?.terrain.unwrap().heights, before.heights);
    /// # Ok::<(), hf_level::Problem>(())
    /// ```
    pub fn collapse_terrain(
        &self,
        keep: usize,
        files: &mut impl Resolver,
    ) -> Result<Change, Problem> {
        let Some(def) = &self.level().terrain else { return Ok(Change::Batch(Vec::new())) };
        collapse(&def.edits, keep, Change::Terrain, |old| {
            let (list, mut flat_edits) = (Place::root("terrain.edits"), Vec::new());
            (0..).zip(old).for_each(|(index, edit)| flatten(edit, &list, index, &mut flat_edits));
            let collapsed = flat_edits.len();
            self.with_checker(files, |checker, parts| {
                // Filters measure from shapes on either side of the cut.
                let flat_edits = flatten_parts(parts, 0);
                let mut ground =
                    checker.blank_terrain(parts, true)?.expect("the level has terrain");
                let (mut graph, unbuilt) = (Graph::default(), &mut Ground::default());
                Follower {
                    graph: &mut graph,
                    ground: unbuilt,
                    terrain: &ground,
                    joins_drags: false,
                }
                .replace(checker, 0..0, &flat_edits)?;
                let is_measured = graph.cut_after(collapsed, ground.heights.bounds());
                let (mut results, all) = (Ground::default(), ground.samples.into());
                results.want(&graph, &mut ground, all);
                results.finish(&graph, &mut ground)?;
                let mut shapes = Vec::new();
                for ((op, entry), is_measured) in graph.iter().zip(is_measured) {
                    let mut kept = kept_shapes(entry, is_measured);
                    for (water, banks) in
                        kept.iter_mut().zip(results.open_banks(&graph, &mut ground, op)?)
                    {
                        water.banks = Some(pack_heights(&banks));
                    }
                    shapes.extend(kept);
                }
                let used = ground.weights.materials().into_iter().max().map_or(0, usize::from);
                let names = ground.materials.iter().take(used + 1).map(|one| one.name.clone());
                let snapshot = TerrainSnapshot::new(def.extent(), def.steps()).base(def.base);
                let snapshot = snapshot.materials(names.collect::<Vec<_>>()).shapes(shapes);
                Ok(TerrainEdit::Snapshot(snapshot.tiles(crate::snapshot::tiles_of(&ground))))
            })
        })
    }

    /// Like [`Self::collapse_terrain`], for the edits of one layer.
    pub fn collapse_floor(
        &self,
        layer: &str,
        keep: usize,
        files: &mut impl Resolver,
    ) -> Result<Change, Problem> {
        let index = find_layer(&self.level().floors, layer)?;
        let def = &self.level().floors[index];
        collapse(
            &def.edits,
            keep,
            |action| Change::Floor(layer.to_owned(), action),
            |old| {
                let def = FloorDef { edits: old.to_vec(), ..def.clone() };
                let place = Place::root("floors").index(index);
                let (painted, grid) = self.with_checker(files, |checker, _| {
                    Ok((checker.painted_layer(&def, &place)?, checker.plan_grid(&def, &place)))
                })?;
                let grid = grid.map(|grid| [grid.cell, grid.shift[0], grid.shift[1]]);
                let names: Vec<_> =
                    materials_of(&def)[1..].iter().map(|&name| name.to_owned()).collect();
                Ok(FloorEdit::Snapshot(FloorSnapshot::of(&painted, names).grid(grid)))
            },
        )
    }

    fn with_checker<R>(
        &self,
        files: &mut impl Resolver,
        work: impl FnOnce(&mut Checker, Parts) -> Result<R, Problem>,
    ) -> Result<R, Problem> {
        let included = read_includes(self.level(), files)?;
        let parts = Parts { own: self.level(), included: &included };
        let (mut assets, mut scene) = (Assets::default(), Scene::default());
        let mut checker = Checker::new(files, &mut assets, &mut scene);
        checker.scene.palette = Palette::new(parts, &mut checker.files)?;
        work(&mut checker, parts)
    }
}

/// The roads and water of an operation, which outlast its effect on the ground. So does any shape that
/// a later filter measures from.
fn kept_shapes(entry: &Entry, is_measured: bool) -> Vec<KeptShape> {
    if let Some(found) = entry.finding.get().and_then(Finding::findings) {
        return found.shapes.iter().map(|one| keep(&one.edit, &one.shape)).collect();
    }
    let kept = |shape| match &entry.source {
        Source::Edit(edit) => Some(keep(edit, shape)),
        Source::Kept(kept, _) => Some(kept.clone()),
        Source::Pad(_) | Source::Scatter(_) | Source::Open | Source::Close(_) | Source::Shore => {
            None
        }
    };
    entry
        .shapes()
        .filter(|shape| is_measured || shape.keeps_scatter_off())
        .filter_map(|shape| kept(shape))
        .collect()
}

fn collapse<T: Item>(
    edits: &[T],
    keep: usize,
    wrap: impl Fn(Action<T>) -> Change,
    snapshot: impl FnOnce(&[T]) -> Result<T, Problem>,
) -> Result<Change, Problem> {
    let old = &edits[..edits.len().saturating_sub(keep)];
    if !old.iter().any(Named::is_enabled) {
        return Ok(Change::Batch(Vec::new()));
    }
    let removals =
        old.iter().rev().filter(|edit| edit.is_enabled()).map(|edit| Action::remove(edit.name()));
    // Hidden edits go after the snapshot, where showing them has an effect.
    let next = old.iter().find(|edit| !edit.is_enabled()).or(edits.get(old.len()));
    let at = next.map_or(Position::End, |edit| Position::Before(edit.name().to_owned()));
    let insertion = Action::Insert { item: snapshot(old)?, at };
    Ok(Change::Batch(removals.chain([insertion]).map(wrap).collect()))
}
