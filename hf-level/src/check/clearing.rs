//! The items of `scatter` that take instances away, and place none.

use std::sync::Arc;

use super::Checker;
use super::instances::{CheckedScatter, Footing};
use crate::Problem;
use crate::document::Item;
use crate::document::{FilterDef, Reach, ScatterDef};
use crate::extent::{Extent, grown_turned, meet, union};
use crate::ground::Outline;
use crate::parts::{Part, Parts};
use crate::problem::Place;

/// The `model` of a clearing that spares none.
const ANY_MODEL: &str = "any";

/// A scatter with `clear: true`, checked.
pub(crate) struct Clearing {
    pub def: ScatterDef,
    pub outline: Outline,
    /// Round all that its brush can touch. One with no path may reach anywhere.
    pub extent: Option<Extent>,
}

impl Checker<'_> {
    /// Hands a clearing to each of the `earlier` scatters of its own level that it can reach.
    pub(super) fn clear(
        &mut self,
        def: &ScatterDef,
        (parts, part): (Parts, Part),
        place: &Place,
        earlier: &mut [CheckedScatter],
    ) -> Result<(), Problem> {
        let ScatterDef { id, enabled, model, clear, path, brush, area, layer, .. } = def.clone();
        let plain = ScatterDef {
            id,
            enabled,
            model,
            clear,
            path,
            brush,
            area,
            layer,
            ..Default::default()
        };
        if plain != *def {
            let rule =
                "a scatter that clears takes only `model`, `path`, `brush`, `area` and `layer`";
            return Err(place.key("clear").problem(rule));
        }
        if let Some(name) = &def.layer {
            self.layer_named(name, parts, &place.key("layer"))?;
        }
        let reach = Reach {
            path: def.path.as_deref(),
            brush: def.brush.as_ref(),
            area: def.area.as_ref(),
            filter: &FilterDef::default(),
        };
        let ((outline, _), files) = self.noting_files(|this| this.outline(reach, place))?;
        let extent = extent_of(&outline);
        let clearing = Arc::new(Clearing { def: plain, outline, extent });

        let mut has_reached = false;
        for checked in earlier {
            let is_meant = checked.def.name().starts_with(part.prefix)
                && checked.def.layer == def.layer
                && (def.model == ANY_MODEL || def.model == checked.def.model);
            let is_near = match (&checked.footing, extent) {
                (Footing::Terrain(..), Some(own)) => {
                    checked.extent(self.scene).is_some_and(|theirs| meet(own, theirs))
                }
                _ => true,
            };
            if is_meant && is_near {
                checked.clearings.push(Arc::clone(&clearing));
                checked.files.extend_from_slice(&files);
                has_reached = true;
            }
        }
        if !has_reached {
            self.warn(
                hf_grid::ProblemKind::NoEffect,
                place,
                "this edit changes nothing: it reaches no earlier scatter",
            );
        }
        Ok(())
    }
}

fn extent_of(outline: &Outline) -> Option<Extent> {
    let Outline::Stroke(brush, stamps) = outline else { return None };
    let centres = stamps.iter().map(|stamp| [stamp.centre().map(f64::from); 2]).reduce(union)?;
    Some(grown_turned(centres, brush.radius().into()))
}
