//! Reads the levels that a level includes.

mod relocating;

use std::sync::Arc;

use hf_grid::{Limit, ProblemKind};

use crate::document::{Named, beside, check_ids};
use crate::parts::Included;
use crate::placing::Placing;
use crate::problem::Place;
use crate::{Level, Problem, Resolver};

/// Reads every level that `level` includes, each before those that it includes in turn.
pub(crate) fn read_includes(
    level: &Level,
    files: &mut dyn Resolver,
) -> Result<Vec<Included>, Problem> {
    let mut reader = Reader { files, open: Vec::new(), found: Vec::new(), bytes: 0 };
    reader.read(level)?;
    Ok(reader.found)
}

struct Reader<'a> {
    files: &'a mut dyn Resolver,
    /// The files that lead to the one in hand, and how each is placed in the one before.
    open: Vec<(Arc<str>, Placing)>,
    found: Vec<Included>,
    /// Of all copies as JSON, so that a few files that each include the next many times are refused.
    bytes: usize,
}

impl Reader<'_> {
    fn read(&mut self, level: &Level) -> Result<(), Problem> {
        let here = self.open.last().map(|(file, _)| Arc::clone(file));
        let list = Place { file: here.clone(), path: "include".into() };
        for (index, def) in level.include.iter().enumerate().filter(|(_, def)| def.is_enabled()) {
            let place = list.index(index);
            let file: Arc<str> = beside(here.as_deref().unwrap_or(""), &def.file).into();
            self.check_room(&file, &place.key("file"))?;
            let original = place.key("file").check_file(self.files.level(&file))?;
            let root = Place { file: Some(Arc::clone(&file)), path: String::new() };
            check_ids(&original, &root, self.files.limits())?;
            let mut level = Level::clone(&original);
            level.fill_ids();
            self.bytes += serde_json::to_vec(&level).map_or(0, |text| text.len());
            relocating::name_files(&mut level, |name| beside(&file, name));

            self.open.push((Arc::clone(&file), Placing::new(def, &place)?));
            self.open
                .iter()
                .rev()
                .try_for_each(|(_, placing)| relocating::relocate(&mut level, placing, &root))?;
            let prefix = self.open.iter().map(|(_, placing)| placing.prefix.as_str()).collect();
            self.found.push(Included { level, prefix, file });
            self.read(&original)?;
            self.open.pop();
        }
        Ok(())
    }

    fn check_room(&self, file: &str, place: &Place) -> Result<(), Problem> {
        let limits = self.files.limits();
        let chain = self.open.iter().map(|(name, _)| &**name).skip_while(|&name| name != file);
        let cycle: Vec<_> = chain.chain([file]).map(|name| format!("{name:?}")).collect();
        if cycle.len() > 1 {
            return Err(
                place.problem(format!("the includes make a cycle: {}", cycle.join(" includes ")))
            );
        }
        let (limit, subject) = if limits.is_passed(Limit::Nesting, 2 * (self.open.len() + 1)) {
            (
                Limit::Nesting,
                format!("includes nest past the limit of {}, half of", self.open.len()),
            )
        } else if limits.is_passed(Limit::Includes, self.found.len() + 1) {
            (Limit::Includes, "the includes are past the limit of".into())
        } else if limits.is_passed(Limit::TextBytes, self.bytes / 2) {
            (Limit::TextBytes, "the includes' bytes are past the limit of twice".into())
        } else {
            return Ok(());
        };
        let message = format!("{subject} {}", limits.describe(limit));
        Err(place.problem_of(ProblemKind::PastLimit(limit), message))
    }
}

impl Level {
    /// Puts `folder` in front of each relative path, for a level that is to be saved somewhere else.
    /// `folder` leads from there to where the level is now. What it builds stays the same.
    ///
    /// ```
    /// use hf_level::document::*;
    ///
    /// let mut level = Level::new().objects([ObjectDef::new([0.0, 0.0]).model("props/cart.glb")]);
    /// level.prefix_paths("../town");
    /// assert_eq!(level.objects[0].model.as_deref(), Some("../town/props/cart.glb"));
    /// ```
    pub fn prefix_paths(&mut self, folder: &str) {
        let folder = format!("{folder}/");
        let had_ids: Vec<_> = self.scatter.iter().map(|def| def.id.is_some()).collect();
        relocating::name_files(self, |name| beside(&folder, name));
        self.include.iter_mut().for_each(|def| def.file = beside(&folder, &def.file));
        // A scatter's ID seeds it, so it has to be written out only where its default has changed.
        for (def, _) in self.scatter.iter_mut().zip(had_ids).filter(|(_, had_id)| !had_id) {
            def.id.take_if(|id| *id == def.model);
        }
    }
}
