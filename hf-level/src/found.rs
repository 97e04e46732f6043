//! Writes found rivers, lakes and roads into the level.

use crate::document::{Item, TerrainEdit, TerrainGroup};
use crate::evaluator::{Evaluation, Ground, Program, View};
use crate::extent::EVERYWHERE;
use crate::ground::{FoundShape, unwatched};
use crate::problem::{Place, unknown};
use crate::{Action, Change, Document, Problem, Resolver, Scene};

impl Document {
    /// The change that replaces a `rivers` edit, or a road that finds its way, with what it finds now.
    /// Rivers and lakes become a group of ordinary shapes under the edit's ID, and a road gets its
    /// `path` and `heights`. They can then be edited, and no longer follow the land. Water that no
    /// later edit has let out gets `keep_level`, and `spread` too if it fills a later hollow.
    ///
    /// Nothing happens until you apply it. Fails if no edit of the level's own that is switched on
    /// has this ID and finds anything.
    ///
    /// ```
    /// use hf_level::document::*;
    /// use hf_level::{Document, NoFiles};
    ///
    /// let hills = TerrainEdit::Noise(NoiseDef::new().amplitude(30.0).wavelength(200.0));
    /// let streams = TerrainEdit::Rivers(RiversDef::new().id("streams").flow(4000.0));
    /// let mut document = Document::new(Level::new().terrain(TerrainDef::new().edits([hills, streams])))?;
    /// let before = document.level().build(&mut NoFiles)?.terrain.unwrap();
    ///
    /// document.apply(document.write_found("streams", &mut NoFiles)?)?;
    /// let edits = &document.level().terrain.as_ref().unwrap().edits;
    /// assert!(matches!(&edits[1], TerrainEdit::Group(group) if group.edits.len() > 3));
    /// assert_eq!(document.level().build(&mut NoFiles)?.terrain.unwrap().heights, before.heights);
    /// # Ok::<(), hf_level::Problem>(())
    /// ```
    pub fn write_found(&self, id: &str, files: &mut impl Resolver) -> Result<Change, Problem> {
        let mut evaluation = Evaluation::once(Scene::default(), View::Region(None, EVERYWHERE));
        let Program { graph, .. } =
            Program::check(self.level(), files, &mut evaluation, &mut unwatched)?;
        let finders =
            || graph.iter().filter(|(_, one)| one.finds_shapes() && one.place.file.is_none());
        let Some(((op, entry), mut terrain)) =
            finders().find(|one| one.1.id == id).zip(evaluation.scene.terrain)
        else {
            let what = "`rivers` edit, or road that finds its way, named";
            return Err(Place::root("terrain.edits").unknown(unknown(
                what,
                id,
                finders().map(|one| &*one.1.id),
            )));
        };
        Ground::default().find_and_settle(&graph, &mut terrain, op)?;
        let found = entry.finding.get().and_then(|finding| finding.findings());
        let edits: Vec<_> =
            found.iter().flat_map(|found| &found.shapes).map(FoundShape::written).collect();
        let edit = match &edits[..] {
            [road] if road.name() == id => road.clone(),
            _ => TerrainEdit::Group(TerrainGroup::new().id(id).edits(edits)),
        };
        Ok(Change::Terrain(Action::replace(edit)))
    }
}
