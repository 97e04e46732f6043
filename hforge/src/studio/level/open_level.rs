//! A level that is being edited.

use hf_io::level::LevelFile;
use hf_io::{Access, Error};
use hf_level::{Change, Document, Level, Problem};
use serde_json::{Value, json};

use super::edit::Edit;
use super::overlays::Masker;
use super::past;
use super::stage::{Pace, Stage};
use super::warnings::Checker;
use crate::studio::files::{Content, Manner, Step, rewritten};
use crate::studio::folder::FilePath;
use crate::studio::reply::{Buffers, Failure, as_typed};

const MAX_UNDO_STEPS: usize = 1000;

pub struct OpenLevel {
    path: FilePath,
    access: Access,
    pub(super) document: Document,
    stage: Stage,
    /// How evaluating the document went, once the stage has caught up with it.
    outcome: Option<Result<(), Problem>>,
    /// A window that looks at an earlier state, and that state. Any change ends it.
    rewound: Option<(String, Document)>,
    /// Whether the stage has last worked on that, and not on the document.
    shows_past: bool,
    pub(super) checker: Checker,
    pub(super) masker: Masker,
}

impl OpenLevel {
    pub fn new(path: &FilePath, access: &Access, level: Level) -> Result<Self, Problem> {
        Ok(Self {
            path: path.clone(),
            access: access.clone(),
            document: Document::with_limits(level, access.limits())?,
            stage: Stage::new(path.folder(), access),
            outcome: None,
            rewound: None,
            shows_past: false,
            checker: Checker::new(path.folder(), access),
            masker: Masker::new(path.folder(), access),
        })
    }

    pub fn read(path: &FilePath, access: &Access, text: &[u8]) -> Result<Self, Error> {
        let file = LevelFile::parse_with(text.to_vec(), path, access)?;
        Self::new(path, access, file.level().clone())
            .map_err(|problem| file.locate(&[problem]).remove(0))
    }

    /// Why the level cannot be evaluated. The scene is then that of the last state which could.
    fn problem(&mut self) -> Option<Problem> {
        if self.outcome.is_none() {
            self.follow_document();
        }
        self.outcome.clone().and_then(Result::err)
    }

    fn follow_document(&mut self) {
        self.outcome = Some(self.stage.follow(&self.document, Pace::Sliced));
        self.shows_past = false;
    }

    /// Works on the scene that a window is to see.
    pub(super) fn settle(&mut self, view: &str) {
        match self.rewound.as_ref().filter(|(owner, _)| owner == view) {
            Some((_, past)) if self.stage.follow(past, Pace::Sliced).is_ok() => {
                self.shows_past = true
            }
            Some(_) => {
                self.rewound = None;
                self.follow_document();
            }
            None => self.follow_document(),
        }
    }

    /// Fails if that state needs something which comes later, and the window then sees the level as it is.
    pub(super) fn rewind(&mut self, view: &str, path: Option<&[Step]>) -> Result<(), Failure> {
        self.rewound = None;
        if let Some(path) = path {
            let level = past::before(self.document.level(), path)?;
            let past = Document::with_limits(level, self.access.limits())?;
            self.shows_past = true;
            self.stage.follow(&past, Pace::Sliced)?;
            self.rewound = Some((view.to_owned(), past));
        }
        Ok(())
    }

    pub(super) fn stage(&mut self) -> &mut Stage {
        &mut self.stage
    }

    /// The scene is freed with the last view. The document and its history stay.
    pub(super) fn leave(&mut self, view: &str) {
        if !self.stage.leave(view) {
            self.stage = Stage::new(self.path.folder(), &self.access);
            self.forget_files();
        }
    }

    fn forget_files(&mut self) {
        self.note_change();
        self.checker = Checker::new(self.path.folder(), &self.access);
        self.masker = Masker::new(self.path.folder(), &self.access);
    }

    fn note_change(&mut self) {
        (self.outcome, self.rewound) = (None, None);
        self.checker.interrupt();
        self.document.keep_latest(MAX_UNDO_STEPS);
    }
}

impl Content for OpenLevel {
    fn edit(&mut self, edit: Value, manner: &Manner) -> Result<Option<String>, Failure> {
        let edit: Edit = serde_json::from_value(edit)?;
        let Some(change) = edit.into_change(&self.document, &mut self.stage.files)? else {
            return Ok(None);
        };
        let (json, before) = (serde_json::to_string(&change)?, self.problem());
        self.checker.interrupt();
        let mut outcome = None;
        let pace = if manner.is_dragged { Pace::Drag } else { Pace::Sliced };
        let check = |changed: &Document| {
            let followed = outcome.insert(self.stage.follow(changed, pace));
            manner.judge(before.as_ref(), followed.clone().err())
        };
        let made = match manner.joins {
            true => self.document.amend_if(change, check),
            false => self.document.apply_if(change, check),
        };
        self.note_change();
        made?;
        (self.outcome, self.shows_past) = (outcome, false);
        Ok(Some(json))
    }

    fn replay(&mut self, change: &str, joins: bool) -> Result<(), Failure> {
        let change: Change = serde_json::from_str(change)?;
        if joins { self.document.amend(change) } else { self.document.apply(change) }?;
        self.note_change();
        Ok(())
    }

    fn undo(&mut self) -> bool {
        self.note_change();
        self.document.undo().is_some()
    }

    fn redo(&mut self) -> bool {
        self.note_change();
        self.document.redo().is_some()
    }

    fn steps(&self) -> [usize; 2] {
        self.document.steps()
    }

    fn to_json(&self) -> Result<String, Failure> {
        Ok(serde_json::to_string(self.document.level())?)
    }

    fn hash(&self) -> u128 {
        self.document.content_hash()
    }

    fn to_file(&self, old: Option<&[u8]>) -> Result<Vec<u8>, Error> {
        rewritten(&self.path, &self.access, old, &self.document.to_saved())
    }

    fn describe(&mut self) -> Result<Value, Failure> {
        let mut state = json!({"problem": self.problem().map(Failure::from)});
        state["content"] = as_typed(self.document.level())?;
        Ok(state)
    }

    fn refresh_files(&mut self) -> bool {
        let has_changed = self.stage.refresh_files();
        if has_changed {
            self.forget_files();
        }
        has_changed
    }

    fn patch(&mut self, view: &str, buffers: &mut Buffers) -> Result<Value, Failure> {
        if self.problem().is_some() {
            return Ok(Value::Null);
        }
        // All windows share one scene, which may have been rewound for another.
        if self.shows_past != self.rewound.as_ref().is_some_and(|(owner, _)| owner == view) {
            self.settle(view);
        }
        let mut patch = self.stage.patch(view, buffers)?;
        patch["isPast"] = self.shows_past.into();
        Ok(patch)
    }
}
