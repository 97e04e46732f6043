//! Settles a recipe's defaults and reads its files, so that drawing needs neither.

mod built;
mod coat;
mod planner;
mod terrain;

pub(crate) use terrain::{Coat, Terrain};

use hf_grid::Seed;

use crate::paint::Tiling;
use crate::paint::snap::Snapper;

use crate::pattern::Source;
use crate::recipe::settings::Setting;
use crate::recipe::{Ground, Layer, Mode, Preset, Snap, Style};
use crate::sets::Set;
use crate::{Image, Palette, Problem, Recipe, Resolver, existing};
use built::Built;
use planner::Planner;

const MAX_LAYERS: usize = 32;
const DEFAULT_SIZE: usize = 256;

pub(crate) struct Plan {
    pub tiling: Tiling,
    pub frames: u32,
    pub terrain: Terrain,
    /// A set's outlines, and what lies round them.
    pub set: Option<(Set, Terrain)>,
    pub snapper: Option<Snapper>,
}

impl Plan {
    pub fn new(recipe: &Recipe, files: &mut impl Resolver) -> Result<Self, Problem> {
        recipe.check(("", None))?;
        let (mode, from) =
            (recipe.chosen_mode()?, recipe.from_existing.clone().unwrap_or_default());
        let image = (mode == Mode::FromExisting)
            .then(|| coat::read_image(files, "from_existing.image", &from.image));
        let image = image.transpose()?;
        let own_size = image.as_ref().map_or(DEFAULT_SIZE, |image| image.size()[0].clamp(8, 4096));
        let tiling = Tiling::new(
            recipe.size.map_or(own_size, |size| size as usize),
            recipe.style == Style::Pixel,
        );
        let frames =
            recipe.motif.as_ref().filter(|_| mode == Mode::Motif).map_or(1, |motif| motif.frames);
        let set = Set::of(recipe, mode)?;
        let grid = crate::texture::grid(set.as_ref().map(|set| set.kind), frames, recipe.variants);
        Image::check_size(grid.map(|tiles| tiles * tiling.size))
            .map_err(|problem| Problem::at("size", format!("the atlas is too large: {problem}")))?;

        let mut planner = Planner { recipe, tiling, seed: Seed::new(recipe.seed.into()), files };
        let mut terrain = planner.own_terrain(mode, recipe.transparent && set.is_none())?;
        terrain.image =
            image.map(|image| (existing::tile_of(&image, tiling, from.heal), from.height));
        let set = set.map(|set| planner.ground(mode).map(|ground| (set, ground))).transpose()?;
        let snapper =
            recipe.snap.as_ref().map(|snap| snapper(snap, files).map_err(|p| p.within("snap")));
        Ok(Self { tiling, frames, terrain, set, snapper: snapper.transpose()? })
    }
}

impl Recipe {
    /// The palette that the recipe paints with, and the preset's details as layers. Those are what
    /// a `layer_stack` replaces, so an editor starts one from them. They keep following the palette.
    /// Fails at a key that is out of range, or a palette that cannot be read.
    ///
    /// ```
    /// use hf_forge::{NoFiles, Recipe, recipe::Preset};
    ///
    /// let mut recipe = Recipe::from(Preset::Bog);
    /// let before = recipe.render(&mut NoFiles)?;
    /// let (palette, details) = recipe.palette_and_details(&mut NoFiles)?;
    /// (recipe.palette, recipe.layer_stack) = (Some(palette.into()), Some(details));
    /// assert!(recipe.render(&mut NoFiles)? == before);
    /// # Ok::<(), hf_forge::Problem>(())
    /// ```
    pub fn palette_and_details(
        &self,
        files: &mut impl Resolver,
    ) -> Result<(Palette, Vec<Layer>), Problem> {
        self.check(("", None))?;
        let (mode, size) = (self.chosen_mode()?, self.size.map_or(DEFAULT_SIZE, |n| n as usize));
        let is_clear = self.transparent && Set::of(self, mode)?.is_none();
        let tiling = Tiling::new(size, self.style == Style::Pixel);
        let mut planner = Planner { recipe: self, tiling, seed: Seed::new(0), files };
        let (preset, has_details, palette) = planner.basis(mode, is_clear)?;
        let details = preset.details(tiling, &self.layers, &palette).into_iter();
        Ok((palette, details.filter(|_| has_details && !self.keep_details).collect()))
    }

    /// The ground that its set lies on as a recipe of its own, with the preset that it has by default
    /// filled in. It has the same palette and the same details. Fails if the mode is not clear.
    ///
    /// ```
    /// use hf_forge::recipe::{Mode, Preset, Recipe};
    ///
    /// let lawn = Recipe::from(Preset::Grass).mode(Some(Mode::Corner));
    /// assert_eq!(lawn.ground_recipe()?.preset, Some(Preset::Dirt));
    /// # Ok::<(), hf_forge::Problem>(())
    /// ```
    pub fn ground_recipe(&self) -> Result<Self, Problem> {
        let preset = Some(self.ground_preset(self.chosen_mode()?));
        let Ground { palette, palette_ref, fill, layers, layer_stack, keep_details, .. } =
            self.ground.clone().unwrap_or_default();
        let Self { size, seed, style, shades, .. } = *self;
        let look = Self { size, seed, style, shades, ..Self::default() };
        Ok(Self { preset, palette, palette_ref, fill, layers, layer_stack, keep_details, ..look })
    }

    fn own_preset(&self, mode: Mode) -> Preset {
        self.preset.unwrap_or(if mode == Mode::Road { Preset::Road } else { Preset::Grass })
    }

    fn ground_preset(&self, mode: Mode) -> Preset {
        let is_grass = Built::of(self, mode).is_none() && self.own_preset(mode) == Preset::Grass;
        let usual = if is_grass { Preset::Dirt } else { Preset::Grass };
        self.ground.as_ref().and_then(|ground| ground.preset).unwrap_or(usual)
    }
}

impl<R: Resolver> Planner<'_, R> {
    /// The recipe's preset, whether its details show, and the palette.
    fn basis(&mut self, mode: Mode, is_clear: bool) -> Result<(Preset, bool, Palette), Problem> {
        let Recipe { preset, palette, palette_ref, .. } = self.recipe;
        let built = Built::of(self.recipe, mode);
        let has_details =
            built.is_none() && !is_clear && (mode != Mode::FromExisting || preset.is_some());
        let usual = built.filter(|_| preset.is_none()).map(|built| built.palette);
        let preset = self.recipe.own_preset(mode);
        let palette = self.palette(palette, palette_ref)?.or(usual);
        Ok((preset, has_details, palette.unwrap_or_else(|| preset.palette())))
    }

    fn own_terrain(&mut self, mode: Mode, is_clear: bool) -> Result<Terrain, Problem> {
        let Recipe {
            preset, palette, palette_ref, fill, layers, layer_stack, keep_details, ..
        } = self.recipe.clone();
        let keys = Ground { preset, palette, palette_ref, fill, layers, layer_stack, keep_details };
        let built = Built::of(self.recipe, mode);
        let (preset, has_details, palette) = self.basis(mode, is_clear)?;
        let mut terrain =
            Terrain { is_clear, ..self.terrain(&keys, (preset, has_details), &palette)? };

        if let Some(Built { name, figure, joints, .. }) = built {
            let coat =
                self.plain_coat(name, Source { figure, seed: self.seed.named(name) }, &palette);
            terrain.coats.insert(0, Coat { roughness: Some(terrain.roughness * 0.9), ..coat });
            (terrain.name, terrain.ramp) = (name, self.ramp(&joints));
        } else if mode == Mode::Motif {
            let motif = self.recipe.motif.clone().unwrap_or_default();
            let (seed, motion) =
                (self.seed.named("motif"), (motif.animation, motif.frames, motif.amount));
            let source = self
                .source(&motif.brush.into(), seed, None, motion)
                .map_err(|p| p.within("motif.brush"))?;
            // It goes over the preset's details, but under a stack.
            let stacked =
                terrain.coats.iter().position(|coat| coat.place.starts_with("layer_stack"));
            let is_bare = keys.layer_stack.is_some() && !keep_details;
            let index = stacked.unwrap_or(if is_bare { 0 } else { terrain.coats.len() });
            let index = if motif.on_top { terrain.coats.len() } else { index };
            terrain.coats.insert(index, self.plain_coat("motif", source, &palette));
        }
        Ok(terrain)
    }

    fn ground(&mut self, mode: Mode) -> Result<Terrain, Problem> {
        let keys = self.recipe.ground.clone().unwrap_or_default();
        let preset = self.recipe.ground_preset(mode);
        let mut terrain = self
            .palette(&keys.palette, &keys.palette_ref)
            .and_then(|own| {
                self.terrain(&keys, (preset, true), &own.unwrap_or_else(|| preset.palette()))
            })
            .map_err(|problem| problem.within("ground"))?;
        terrain.coats.iter_mut().for_each(|coat| coat.place.insert_str(0, "ground."));
        if self.recipe.transparent {
            (terrain.name, terrain.is_clear, terrain.coats) = ("empty", true, Vec::new());
        }
        Ok(terrain)
    }

    fn terrain(
        &mut self,
        keys: &Ground,
        (preset, has_details): (Preset, bool),
        palette: &Palette,
    ) -> Result<Terrain, Problem> {
        let stack = keys.layer_stack.as_deref().unwrap_or_default();
        if stack.len() > MAX_LAYERS {
            let message = format!("a stack may have {MAX_LAYERS} layers, got {}", stack.len());
            return Err(Problem::at("layer_stack", message));
        }
        let (mut details, mut water) = (Vec::<Layer>::new(), Vec::<Layer>::new());
        if has_details && (keys.layer_stack.is_none() || keys.keep_details) {
            details.extend(preset.details(self.tiling, &keys.layers, palette));
        }
        if has_details {
            water.extend(preset.water(self.tiling, &keys.layers, palette));
        }
        let stack =
            stack.iter().enumerate().map(|(index, layer)| (format!("layer_stack[{index}]"), layer));
        let own = |layer| ("layers".to_owned(), layer);
        let layers = details.iter().map(own).chain(stack).chain(water.iter().map(own));
        let coats = layers.filter(|(_, layer)| layer.enabled).map(|(place, layer)| {
            self.coat(&place, layer, palette).map_err(|problem| problem.within(&place))
        });
        let coats = coats.collect::<Result<_, _>>()?;
        Ok(Terrain {
            name: preset.name(),
            seed: self.seed.named(preset.name()),
            fill: keys.fill.clone(),
            ramp: self.ramp(palette),
            roughness: keys.fill.roughness.unwrap_or(preset.roughness()),
            is_clear: false,
            image: None,
            coats,
        })
    }
}

fn snapper(snap: &Snap, files: &mut impl Resolver) -> Result<Snapper, Problem> {
    let mut colors = snap.colors.clone().unwrap_or_default();
    if let Some(file) = &snap.file {
        colors.extend(files.colors(file).map_err(|error| Problem::at("file", error))?);
    }
    let most = Snapper::MAX_COLORS;
    match colors.len() {
        1..=Snapper::MAX_COLORS => Ok(Snapper::new(&colors, snap.dither)),
        count => Err(Problem::new(format!(
            "give 1 to {most} colours in `colors` or `file`, got {count}"
        ))),
    }
}
