//! What each kind of terrain edit does. The list of kinds is in `document/terrain.rs`.

mod erosion;
mod images;
mod kind;
mod land;
mod pad;
mod paint;
mod ramp;
mod sculpt;
mod shapes;
mod snapshot;
mod tool;

pub(crate) use tool::drag_on;

use hf_grid::InvalidValue;

use crate::check::{Assets, Checker, land_rules};
use crate::document::{Named, TerrainEdit, TerrainGroup};
use crate::ground::{Channel, Effect, FlatEdit, Op, SampleSet, Source, Step, Survey};
use crate::placing::Placing;
use crate::problem::Place;
use crate::{NoFiles, Problem, Scene, Terrain};
use kind::{Context, Kind};

/// A type for each variant of [`TerrainEdit`], under the same name.
mod kinds {
    pub(super) use super::{
        Group, erosion::*, images::*, land::*, paint::*, ramp::*, sculpt::*, shapes::*, snapshot::*,
    };
}

macro_rules! dispatch {
    ($(#[$meta:meta])* $name:ident { $($key:literal => $kind:ident($keys:ty) $(with $path:ident path)?,)* }) => {
        fn check(edit: &TerrainEdit, context: &mut Context) -> Result<Op, Problem> {
            match edit {
                $(TerrainEdit::$kind(keys) => <kinds::$kind as Kind>::check(keys, context),)*
            }
        }

        /// Moves an edit of an included level to where the include puts it.
        pub(crate) fn relocate(edit: &mut TerrainEdit, to: &Placing, place: &Place) -> Result<(), Problem> {
            match edit {
                $(TerrainEdit::$kind(keys) => <kinds::$kind as Kind>::relocate(keys, to, place),)*
            }
        }

        /// The IDs of the shapes and buildings that an edit measures from.
        pub(crate) fn names(edit: &mut TerrainEdit) -> Vec<&mut String> {
            match edit {
                $(TerrainEdit::$kind(keys) => <kinds::$kind as Kind>::names(keys),)*
            }
        }

        /// The names of the files that an edit reads.
        pub(crate) fn file_names(edit: &mut TerrainEdit) -> Vec<&mut String> {
            match edit {
                $(TerrainEdit::$kind(keys) => <kinds::$kind as Kind>::file_names(keys),)*
            }
        }
    };
}
terrain_edit_kinds!(dispatch);

/// Checks one entry of the flattened list, and works out its areas. Those of a fade start empty.
pub(crate) fn prepare(
    checker: &mut Checker,
    terrain: &Terrain,
    flat: &FlatEdit,
) -> Result<Op, Problem> {
    let context = &mut Context { checker, terrain, id: flat.id, place: &flat.place };
    match flat.source {
        Source::Edit(edit) => check(edit, context),
        Source::Kept(kept, bounds) => snapshot::kept_shape(kept, bounds, context, check),
        Source::Pad(building) => pad::check(building, context),
        Source::Scatter(def) => {
            let rules = land_rules(&def.filter(), terrain, &flat.place)?;
            Ok(Op { probe: Some(Survey { rules, task: None }.into_probe()), ..Op::default() })
        }
        Source::Open | Source::Shore => Ok(Op::default()),
        Source::Close(opacity) => {
            flat.place.key("opacity").check(InvalidValue::check(
                "opacity",
                opacity,
                0.0..=1.0,
                "",
            ))?;
            let fade =
                |channel| Step::pointwise(Effect::Fade(opacity), channel, SampleSet::default(), 0);
            Ok(Op::of([Channel::Heights, Channel::Weights].map(fade)))
        }
    }
}

/// Checks an edit that reads no file, apart from any level.
pub(crate) fn check_alone(edit: &TerrainEdit, terrain: &Terrain) -> Result<Op, Problem> {
    let (files, assets, scene) = (&mut NoFiles, &mut Assets::default(), &mut Scene::default());
    let (checker, place) = (&mut Checker::new(files, assets, scene), &Place::root(""));
    check(edit, &mut Context { checker, terrain, id: edit.id().unwrap_or_default(), place })
}

pub(crate) struct Group;

impl Kind for Group {
    type Keys = TerrainGroup;

    /// Its members have been flattened into the list.
    fn check(_: &TerrainGroup, _: &mut Context) -> Result<Op, Problem> {
        Ok(Op::default())
    }

    fn relocate(group: &mut TerrainGroup, to: &Placing, place: &Place) -> Result<(), Problem> {
        let (list, mut edits) = (place.key("edits"), group.edits.iter_mut().enumerate());
        edits.try_for_each(|(index, edit)| relocate(edit, to, &edit.place(&list, index)))
    }

    fn file_names(group: &mut TerrainGroup) -> Vec<&mut String> {
        group.edits.iter_mut().flat_map(file_names).collect()
    }
}
