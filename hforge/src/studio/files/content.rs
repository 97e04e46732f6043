//! What levels, recipes and brushes have in common while they are being edited.

use std::any::Any;

use hf_grid::Problem;
use hf_io::{Access, Error, yaml};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::studio::brush::OpenBrush;
use crate::studio::folder::FilePath;
use crate::studio::level::OpenLevel;
use crate::studio::reply::{Buffers, Failure};
use crate::studio::texture::OpenRecipe;

/// How an edit is made.
pub struct Manner {
    /// It goes on with the latest step, as the moves of a drag do.
    pub joins: bool,
    /// It is any move of a drag, the first too.
    pub is_dragged: bool,
    /// For a value that was typed or slid, the place of its key, such as `layer_stack[0].opacity`.
    pub typed_at: Option<String>,
}

impl Manner {
    /// Refuses a typed value that is to blame for a problem, so that it never enters the document.
    /// Other edits may leave one, as choosing a mode does before its image has been chosen.
    pub fn judge(&self, before: Option<&Problem>, after: Option<Problem>) -> Result<(), Problem> {
        let (Some(key), Some(after)) = (&self.typed_at, after) else { return Ok(()) };
        let rest = after.place.strip_prefix(key.as_str());
        let is_at_key = rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
        if before.is_none() || is_at_key { Err(after) } else { Ok(()) }
    }
}

/// A document with its history.
pub trait Content: Any + Send {
    /// Makes an edit that the page has asked for. Gives the JSON by which [`Self::replay`] does the
    /// same without reading any file, or `None` if nothing has changed. A failure changes nothing.
    fn edit(&mut self, edit: Value, manner: &Manner) -> Result<Option<String>, Failure>;

    fn replay(&mut self, change: &str, joins: bool) -> Result<(), Failure>;

    /// Whether there was a step to take back.
    fn undo(&mut self) -> bool;

    /// Whether there was a step to repeat.
    fn redo(&mut self) -> bool;

    /// How many steps can be undone, and how many redone.
    fn steps(&self) -> [usize; 2];

    /// The whole document on one line, for [`Kind::restore`].
    fn to_json(&self) -> Result<String, Failure>;

    /// The same for two documents that say the same.
    fn hash(&self) -> u128;

    /// The bytes to save, which keep what they can of the file's `old` ones.
    fn to_file(&self, old: Option<&[u8]>) -> Result<Vec<u8>, Error>;

    /// What the panels show: the `content`, its `problem`, and whatever else its editor needs.
    fn describe(&mut self) -> Result<Value, Failure>;

    /// Forgets what it has read of the files that it names, if any has changed, and says so.
    fn refresh_files(&mut self) -> bool {
        false
    }

    /// What the window `view` has yet to upload to its GPU.
    fn patch(&mut self, _view: &str, _buffers: &mut Buffers) -> Result<Value, Failure> {
        Ok(Value::Null)
    }
}

#[derive(Clone, Copy)]
pub enum Kind {
    Level,
    Texture,
    Brush,
}

impl Kind {
    pub fn of(path: &FilePath) -> Result<Self, Failure> {
        let ends = |endings: &[&str]| endings.iter().any(|end| path.as_str().ends_with(end));
        if ends(&[".level.yaml", ".level.json"]) {
            Ok(Self::Level)
        } else if ends(&[".forge.yaml", ".forge.json"]) {
            Ok(Self::Texture)
        } else if ends(&[".png"]) {
            Ok(Self::Brush)
        } else {
            Err(Failure::bad_input(format!("{path} is no level, texture or brush")))
        }
    }

    /// From a file's bytes.
    pub fn read(
        self,
        path: &FilePath,
        access: &Access,
        bytes: &[u8],
    ) -> Result<Box<dyn Content>, Failure> {
        Ok(match self {
            Self::Level => Box::new(OpenLevel::read(path, access, bytes)?),
            Self::Texture => Box::new(OpenRecipe::read(path, access, bytes)?),
            Self::Brush => Box::new(OpenBrush::read(path, bytes)?),
        })
    }

    /// From what [`Content::to_json`] gave.
    pub fn restore(
        self,
        path: &FilePath,
        access: &Access,
        json: &str,
    ) -> Result<Box<dyn Content>, Failure> {
        Ok(match self {
            Self::Level => Box::new(OpenLevel::new(path, access, serde_json::from_str(json)?)?),
            Self::Texture => Box::new(OpenRecipe::new(path, access, serde_json::from_str(json)?)),
            Self::Brush => Box::new(OpenBrush::new(serde_json::from_str(json)?)?),
        })
    }
}

/// A document as YAML or JSON, with the `old` text of all that is unchanged.
pub fn rewritten<T: Serialize + DeserializeOwned>(
    path: &FilePath,
    access: &Access,
    old: Option<&[u8]>,
    document: &T,
) -> Result<Vec<u8>, Error> {
    let is_json = path.as_str().ends_with(".json");
    let blank = if is_json { "{\"version\": 1}\n" } else { "version: 1\n" };
    let from = |text: &[u8]| {
        yaml::parse_with(text, "file", access.limits())
            .map(|old| yaml::rewrite_with(text, &old, document, access.limits()))
    };
    // A text that does not read is replaced only because the user has said so.
    let kept = old.and_then(|text| from(text).ok());
    Ok(kept.map_or_else(|| from(blank.as_bytes()), Ok)??.into_bytes())
}
