//! A level and those that it includes, as one.

mod placing;

use std::sync::Arc;

use hf_grid::{Limit, ProblemKind};

use crate::editing::{Item, Named, check_ids};
use crate::problem::Place;
use crate::{Level, Problem, Resolver};
use placing::Placing;

/// A copy of an included level, with the places, IDs and file names that it has in the outermost one.
pub(crate) struct Included {
    level: Level,
    prefix: String,
    file: Arc<str>,
}

#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub level: &'a Level,
    /// What its IDs start with.
    pub prefix: &'a str,
    file: Option<&'a Arc<str>>,
}

impl Part<'_> {
    pub fn place(&self, key: &str) -> Place {
        Place { file: self.file.cloned(), path: key.to_owned() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Parts<'a> {
    pub own: &'a Level,
    pub included: &'a [Included],
}

impl<'a> Parts<'a> {
    pub fn iter(self) -> impl Iterator<Item = Part<'a>> {
        let included = self.included.iter().map(|one| Part {
            level: &one.level,
            prefix: &one.prefix,
            file: Some(&one.file),
        });
        [Part { level: self.own, prefix: "", file: None }].into_iter().chain(included)
    }

    /// Whether an ID lies in an include that is switched off.
    pub fn hides(self, id: &str) -> bool {
        self.iter().any(|part| {
            let hidden = part.level.include.iter().filter(|def| !def.is_enabled());
            hidden
                .into_iter()
                .any(|def| id.strip_prefix(def.name()).is_some_and(|rest| rest.starts_with('/')))
        })
    }

    /// The items of one list in every part.
    pub fn items<T: 'a>(
        self,
        key: &'static str,
        list: fn(&Level) -> &Vec<T>,
    ) -> impl Iterator<Item = (&'a T, Place, Part<'a>)> {
        self.iter().flat_map(move |part| {
            let (place, items) = (part.place(key), list(part.level).iter().enumerate());
            items.map(move |(index, item)| (item, place.index(index), part))
        })
    }
}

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
            placing::name_files(&mut level, |name| beside(&file, name));

            self.open.push((Arc::clone(&file), Placing::new(def, &place)?));
            self.open.iter().rev().try_for_each(|(_, placing)| placing.apply(&mut level, &root))?;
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
        placing::name_files(self, |name| beside(&folder, name));
        self.include.iter_mut().for_each(|def| def.file = beside(&folder, &def.file));
        // A scatter's ID seeds it, so it has to be written out only where its default has changed.
        for (def, _) in self.scatter.iter_mut().zip(had_ids).filter(|(_, had_id)| !had_id) {
            def.id.take_if(|id| *id == def.model);
        }
    }
}

/// What a file calls `name`, as the outermost level would call it.
fn beside(file: &str, name: &str) -> String {
    let is_absolute = name.starts_with(['/', '\\']) || name.get(1..2) == Some(":");
    let folder = file.rfind('/').filter(|_| !is_absolute).map_or("", |end| &file[..=end]);
    let (joined, mut steps) = ([folder, name].concat(), Vec::new());
    for step in joined.split(['/', '\\']).filter(|&step| step != ".") {
        if step != ".." || steps.pop_if(|last| !matches!(*last, ".." | "")).is_none() {
            steps.push(step);
        }
    }
    steps.join("/")
}

/// Whether a model's name is a file's, and not a stand-in's or a reference.
pub(crate) fn is_file_name(name: &str) -> bool {
    name.contains(['.', '/', '\\']) && !is_reference(name)
}

/// Whether a model's name is one that only an engine can resolve.
pub(crate) fn is_reference(name: &str) -> bool {
    let ends_in = |endings: &[&str]| {
        name.rsplit_once('.')
            .is_some_and(|(_, own)| endings.iter().any(|known| own.eq_ignore_ascii_case(known)))
    };
    let is_unreal_asset = name.starts_with("/Game/") && !ends_in(&["glb", "gltf"]);
    name.contains("://")
        || is_unreal_asset
        || ends_in(&["tscn", "scn", "tres", "res", "prefab", "uasset"])
}
