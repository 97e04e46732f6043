//! Settles one layer.

use std::sync::Arc;

use hf_grid::Seed;

use super::Coat;
use super::planner::Planner;
use crate::paint::ramp::Ramp;
use crate::pattern::stamps::{Decal, Motion};
use crate::pattern::{Figure, Source};
use crate::recipe::{Animation, BlendMode, Layer, PaletteDef, Pattern};
use crate::{Image, Palette, Problem, Recipe, Resolver};

const STILL: Motion = (Animation::Sway, 1, 0.0);

impl<R: Resolver> Planner<'_, R> {
    pub(super) fn coat(
        &mut self,
        place: &str,
        layer: &Layer,
        inherited: &Palette,
    ) -> Result<Coat, Problem> {
        let (own, root) = (self.palette(&layer.palette, &layer.palette_ref)?, self.seed);
        let own = match &layer.tint {
            Some(tint) => Some(tint.applied_to(own.unwrap_or_else(|| inherited.clone()))),
            None => own,
        };
        let chosen = |number: u32| root.mix(number.into());
        let seed =
            layer.seed.map_or_else(|| root.named(layer.id.as_deref().unwrap_or_default()), chosen);
        let source = self
            .source(&layer.pattern, seed, own.as_ref(), STILL)
            .map_err(|p| p.within("params"))?;
        let mask = layer.mask.as_ref().map(|mask| {
            let source = self.source(
                &mask.pattern,
                mask.seed.map_or(seed.named("mask"), chosen),
                None,
                STILL,
            );
            source
                .map(|source| (source, mask.invert))
                .map_err(|problem| problem.within("mask.params"))
        });
        // What sinks in would not show in the colours of what it sinks into.
        let shade = if source.figure.depth() < 0.0 { 0.5 } else { 1.0 };
        let follows_fill = own.is_none();
        let plain = self.plain_coat(
            place,
            source,
            &own.unwrap_or_else(|| inherited.clone().scaled(1.0, shade)),
        );
        let Layer { opacity, blend_mode, roughness, below, above, .. } = *layer;
        let (mask, height) = (mask.transpose()?, layer.height.unwrap_or(plain.height));
        Ok(Coat {
            mask,
            follows_fill,
            opacity,
            blend_mode,
            height,
            roughness,
            below,
            above,
            ..plain
        })
    }

    pub(super) fn plain_coat(&self, place: &str, source: Source, palette: &Palette) -> Coat {
        Coat {
            place: place.to_owned(),
            ramp: (!matches!(source.figure, Figure::Decal(_))).then(|| self.ramp(palette)),
            height: (source.figure.depth() / Recipe::default().relief).clamp(-0.4, 0.6),
            source,
            mask: None,
            follows_fill: false,
            opacity: 1.0,
            blend_mode: BlendMode::Normal,
            roughness: None,
            below: None,
            above: None,
        }
    }

    /// `tint` recolours a decal.
    pub(super) fn source(
        &mut self,
        pattern: &Pattern,
        seed: Seed,
        tint: Option<&Palette>,
        motion: Motion,
    ) -> Result<Source, Problem> {
        let figure = match pattern {
            Pattern::PixelBrush(brush) => {
                let (image, tint) = (
                    read_image(self.files, "decal", &brush.decal)?,
                    tint.map(|tint| self.ramp(tint)),
                );
                let decal = Decal::new(self.tiling, brush, &image, tint.as_ref(), motion);
                Figure::Decal(decal.map_err(|problem| problem.within("decal"))?)
            }
            other => Figure::Pattern(other.clone()),
        };
        Ok(Source { figure, seed: seed.named(pattern.name()) })
    }

    pub(super) fn palette(
        &mut self,
        inline: &Option<PaletteDef>,
        saved: &Option<String>,
    ) -> Result<Option<Palette>, Problem> {
        match (inline, saved) {
            (Some(_), Some(_)) => {
                Err(Problem::at("palette_ref", "give `palette` or `palette_ref`, not both"))
            }
            (Some(inline), None) => {
                inline.resolve(self.files).map(Some).map_err(|p| p.within("palette"))
            }
            (None, Some(name)) => self
                .files
                .palette(name)
                .map(Some)
                .map_err(|error| Problem::at("palette_ref", error)),
            (None, None) => Ok(None),
        }
    }

    pub(super) fn ramp(&self, palette: &Palette) -> Ramp {
        Ramp::new(palette, self.tiling.is_pixel.then_some(self.recipe.shades))
    }
}

pub(super) fn read_image(
    files: &mut impl Resolver,
    key: &str,
    file: &str,
) -> Result<Arc<Image>, Problem> {
    if file.is_empty() {
        return Err(Problem::at(key, "this key is missing; it names a PNG"));
    }
    files.image(file).map_err(|error| Problem::at(key, error))
}
