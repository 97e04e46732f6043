//! A recipe that is being edited, and the edits that the page can ask of it.

use std::ops::ControlFlow;

use hf_forge::recipe::{Layer, Mode};
use hf_forge::{Problem, Recipe};
use hf_io::forge::RecipeFile;
use hf_io::{Access, Error, Folder};
use serde::Deserialize;
use serde_json::{Value, json};
use twox_hash::XxHash3_128;

use super::palette::{self, Owner, PaletteEdit};
use crate::studio::files::{Content, History, Key, Manner, rewritten, with_keys};
use crate::studio::folder::FilePath;
use crate::studio::reply::{Failure, as_typed};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Edit {
    Set(Vec<Key>),
    /// To the layers of the recipe, or of its set's `ground`.
    Stack {
        ground: bool,
        edit: StackEdit,
    },
    Palette {
        owner: Owner,
        edit: PaletteEdit,
    },
}

/// Each starts by turning the preset's details into layers, unless there is a stack already.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum StackEdit {
    Unfold,
    Add(Box<Layer>),
    Remove(usize),
    Move { from: usize, to: usize },
}

pub struct OpenRecipe {
    path: FilePath,
    access: Access,
    history: History<Recipe>,
}

impl OpenRecipe {
    pub fn new(path: &FilePath, access: &Access, recipe: Recipe) -> Self {
        Self { path: path.clone(), access: access.clone(), history: History::new(recipe) }
    }

    pub fn read(path: &FilePath, access: &Access, text: &[u8]) -> Result<Self, Error> {
        Ok(Self::new(
            path,
            access,
            RecipeFile::parse_with(text.to_vec(), path, access)?.recipe().clone(),
        ))
    }

    fn files(&self) -> Folder {
        Folder::beside(&self.path, &self.access)
    }

    /// Why a recipe cannot be drawn. Drawing checks everything before it first reports progress.
    fn problem_of(&self, recipe: &Recipe) -> Option<Problem> {
        let mut has_begun = false;
        let stop = |_| {
            has_begun = true;
            ControlFlow::Break(())
        };
        recipe.render_watched(&mut self.files(), stop).err().filter(|_| !has_begun)
    }

    fn with_stack_edit(&self, ground: bool, edit: StackEdit) -> Result<Recipe, Failure> {
        let mut recipe = self.history.now().clone();
        let owner = if ground { recipe.ground_recipe()? } else { recipe.clone() };
        let mut stack = match owner.layer_stack {
            Some(stack) => stack,
            None => {
                let (_, details) = owner.palette_and_details(&mut self.files())?;
                // A motif lies over a preset's details, and has to stay over them as layers.
                let has_motif = recipe.mode.map_or(recipe.motif.is_some(), |m| m == Mode::Motif);
                if has_motif && !ground && !details.is_empty() {
                    recipe.motif.get_or_insert_default().on_top = true;
                }
                details
            }
        };
        let count = stack.len();
        match edit {
            StackEdit::Unfold => {}
            StackEdit::Add(layer) => {
                let id = Some(free_id(layer.pattern.name(), &stack));
                stack.push(layer.id(id));
            }
            StackEdit::Remove(index) if index < count => _ = stack.remove(index),
            StackEdit::Move { from, to } if from.max(to) < count => {
                let layer = stack.remove(from);
                stack.insert(to, layer);
            }
            StackEdit::Remove(_) | StackEdit::Move { .. } => {
                return Err(Failure::bad_input("that layer is no longer there"));
            }
        }
        match ground {
            true => recipe.ground.get_or_insert_default().layer_stack = Some(stack),
            false => recipe.layer_stack = Some(stack),
        }
        Ok(recipe)
    }
}

/// The first of `stem`, `stem_2`, `stem_3` and so on that no layer has.
fn free_id(stem: &str, stack: &[Layer]) -> String {
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    let is_free = |id: &String| stack.iter().all(|layer| layer.id.as_ref() != Some(id));
    std::iter::once(stem.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
}

impl Content for OpenRecipe {
    fn edit(&mut self, edit: Value, manner: &Manner) -> Result<Option<String>, Failure> {
        let old = self.history.now();
        let new = match serde_json::from_value(edit)? {
            Edit::Set(keys) => with_keys(old, keys)?,
            Edit::Stack { ground, edit } => self.with_stack_edit(ground, edit)?,
            Edit::Palette { owner, edit } => edit.applied(old, owner, &mut self.files())?,
        };
        if new == *old {
            return Ok(None);
        }
        // A number too large for its key has become infinite, which no file could hold.
        let change = serde_json::to_string(&new)?;
        if !serde_json::from_str::<Recipe>(&change).is_ok_and(|read| read == new) {
            return Err(Failure::bad_input("this number is too large"));
        }
        manner.judge(self.problem_of(old).as_ref(), self.problem_of(&new))?;
        self.history.advance(new, manner.joins);
        Ok(Some(change))
    }

    fn replay(&mut self, change: &str, joins: bool) -> Result<(), Failure> {
        self.history.advance(serde_json::from_str(change)?, joins);
        Ok(())
    }

    fn undo(&mut self) -> bool {
        self.history.undo()
    }

    fn redo(&mut self) -> bool {
        self.history.redo()
    }

    fn steps(&self) -> [usize; 2] {
        self.history.steps()
    }

    fn to_json(&self) -> Result<String, Failure> {
        Ok(serde_json::to_string(self.history.now())?)
    }

    fn hash(&self) -> u128 {
        XxHash3_128::oneshot(self.to_json().unwrap_or_default().as_bytes())
    }

    fn to_file(&self, old: Option<&[u8]>) -> Result<Vec<u8>, Error> {
        rewritten(&self.path, &self.access, old, self.history.now())
    }

    fn describe(&mut self) -> Result<Value, Failure> {
        let recipe = self.history.now();
        Ok(json!({
            "content": as_typed(recipe)?,
            "problem": self.problem_of(recipe).map(Failure::from),
            "palettes": palette::all_of(recipe, &mut self.files())?,
        }))
    }
}
