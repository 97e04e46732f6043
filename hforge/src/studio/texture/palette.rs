//! The palettes of a recipe, of its ground and of its layers, and saved ones.

use hf_forge::recipe::{PaletteDef, Preset};
use hf_forge::{Color, Palette, Problem, Recipe, Stop};
use hf_io::forge::{RecipeFile, read_palette_with};
use hf_io::{Access, Folder};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::studio::Studio;
use crate::studio::files::rewritten;
use crate::studio::folder::FilePath;
use crate::studio::names::{NewFile, NewKind};
use crate::studio::reply::{Failure, Reply, as_typed, plain};

const RAMP_COLORS: u8 = 33;
const ENDING: &str = ".palette.yaml";

/// What has the keys `palette` and `palette_ref`.
#[derive(Clone, Copy, Deserialize)]
pub struct Owner {
    ground: bool,
    layer: Option<usize>,
}

type Keys<'a> = (&'a mut Option<PaletteDef>, &'a mut Option<String>);

impl Owner {
    /// As errors spell it, such as `ground.layer_stack[2]`.
    fn place(self) -> String {
        let layer = self.layer.map(|index| format!("layer_stack[{index}]"));
        let steps: Vec<_> = self.ground.then(|| "ground".into()).into_iter().chain(layer).collect();
        steps.join(".")
    }

    fn keys(self, recipe: &mut Recipe) -> Result<Keys<'_>, Problem> {
        let (own, stack) = if self.ground {
            let ground = recipe.ground.get_or_insert_default();
            ((&mut ground.palette, &mut ground.palette_ref), &mut ground.layer_stack)
        } else {
            ((&mut recipe.palette, &mut recipe.palette_ref), &mut recipe.layer_stack)
        };
        let Some(index) = self.layer else { return Ok(own) };
        let layer = stack.as_mut().and_then(|stack| stack.get_mut(index));
        let layer = layer.ok_or_else(|| Problem::new("that layer is no longer there"))?;
        Ok((&mut layer.palette, &mut layer.palette_ref))
    }

    /// The one that it paints with: its own, a saved one, or what it inherits.
    fn palette(self, recipe: &Recipe, files: &mut Folder) -> Result<Palette, Problem> {
        let mut source = if self.ground { recipe.ground_recipe()? } else { recipe.clone() };
        // An error in a layer must not hide the palettes of the others.
        let stack = source.layer_stack.take().unwrap_or_default();
        let layer = self.layer.and_then(|index| stack.get(index));
        if let Some(layer) = layer.filter(|one| one.palette.is_some() || one.palette_ref.is_some())
        {
            (source.palette, source.palette_ref) =
                (layer.palette.clone(), layer.palette_ref.clone());
        }
        Ok(source.palette_and_details(files)?.0)
    }
}

/// Each makes the palette its owner's own, so that a saved one is never altered by accident.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PaletteEdit {
    /// Changes nothing else.
    Keep,
    Stops(Vec<Stop>),
    /// A stop at this place, in the colour that is there.
    Add(f32),
    Remove(usize),
    Recolor {
        index: usize,
        color: Color,
    },
    CopyFrom(FilePath),
}

impl PaletteEdit {
    pub fn applied(
        self,
        old: &Recipe,
        owner: Owner,
        files: &mut Folder,
    ) -> Result<Recipe, Failure> {
        let palette = owner.palette(old, files)?;
        let mut stops = palette.stops().to_vec();
        match self {
            Self::Keep => {}
            Self::Stops(new) => stops = new,
            Self::Add(t) => {
                stops.insert(stops.partition_point(|stop| stop.t <= t), stop_of(t, palette.at(t))?)
            }
            Self::Remove(index) if index < stops.len() => _ = stops.remove(index),
            Self::Recolor { index, color } if index < stops.len() => {
                stops[index] = stop_of(stops[index].t, color)?;
            }
            Self::Remove(_) | Self::Recolor { .. } => {
                return Err(Failure::bad_input("that stop is no longer there"));
            }
            Self::CopyFrom(path) => stops = of_file(&path, files.access())?.stops().to_vec(),
        }
        let mut recipe = old.clone();
        let (own, saved) = owner.keys(&mut recipe)?;
        let has_stops = own.as_ref().is_some_and(|def| def.stops.is_some());
        (*own, *saved) = (Some(written(Palette::new(&stops)?, has_stops)), None);
        Ok(recipe)
    }
}

fn stop_of(t: f32, color: Color) -> Result<Stop, Problem> {
    let Stop { h, s, v, .. } = Palette::from_colors(&[color; 2])?.stops()[0];
    Ok(Stop::new(t, [h, s, v]))
}

/// As hex colours where those say the same, unless the file has it as stops.
fn written(palette: Palette, has_stops: bool) -> PaletteDef {
    let colors: Vec<_> = palette.stops().iter().map(Stop::color).collect();
    if !has_stops && Palette::from_colors(&colors).is_ok_and(|even| even == palette) {
        return PaletteDef::default().colors(Some(colors));
    }
    // Five decimals tell all colours apart, and a stop that was typed with fewer stays as it is.
    let short = |value: f32| ((f64::from(value) * 1e5).round() / 1e5) as f32;
    let shortened = |stop: &Stop| Stop::new(short(stop.t), [stop.h, stop.s, stop.v].map(short));
    PaletteDef::default().stops(Some(palette.stops().iter().map(shortened).collect()))
}

/// Of a palette's file, or of a recipe's.
fn of_file(path: &FilePath, access: &Access) -> Result<Palette, Failure> {
    if path.as_str().ends_with(ENDING) {
        return Ok(read_palette_with(path, access)?);
    }
    let file = RecipeFile::read_with(path, access)?;
    Ok(file.recipe().palette_and_details(&mut file.folder())?.0)
}

/// Every palette of a recipe that can be read, by its owner's place.
pub fn all_of(recipe: &Recipe, files: &mut Folder) -> Result<Map<String, Value>, Failure> {
    let ground_stack = recipe.ground.as_ref().and_then(|ground| ground.layer_stack.as_ref());
    let mut all = Map::new();
    for (ground, stack) in [(false, recipe.layer_stack.as_ref()), (true, ground_stack)] {
        for layer in (0..stack.map_or(0, Vec::len)).map(Some).chain([None]) {
            let owner = Owner { ground, layer };
            if let Ok(palette) = owner.palette(recipe, files) {
                all.insert(owner.place(), described(&palette)?);
            }
        }
    }
    Ok(all)
}

/// Its stops with their colours, and colours at even steps along it.
fn described(palette: &Palette) -> Result<Value, Failure> {
    let along = |step: u8| palette.at(f32::from(step) / f32::from(RAMP_COLORS - 1));
    Ok(json!({
        "stops": as_typed(&palette.stops())?,
        "colors": palette.stops().iter().map(Stop::color).collect::<Vec<_>>(),
        "ramp": (0..RAMP_COLORS).map(along).collect::<Vec<_>>(),
    }))
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Preset(Preset),
    File(FilePath),
}

pub fn resolve(studio: &Studio, source: Source) -> Reply {
    plain(described(&match source {
        Source::Preset(preset) => preset.palette(),
        Source::File(path) => of_file(&path, &studio.access)?,
    })?)
}

#[derive(Deserialize)]
pub struct Save {
    /// The recipe that it goes beside.
    beside: FilePath,
    name: String,
    stops: Vec<Stop>,
    /// Whether a file of that name may be replaced.
    replace: bool,
}

/// Gives the `name` by which the recipe can refer to it.
pub fn save(studio: &Studio, Save { beside, name, stops, replace }: Save) -> Reply {
    let folder = &beside.as_str()[..beside.as_str().rfind('/').map_or(0, |at| at + 1)];
    let path = NewFile { kind: NewKind::Palette, name: format!("{folder}{name}") }.path()?;
    let def = written(Palette::new(&stops)?, false);
    let seen = path.find(&studio.access)?.filter(|_| replace).map(|(_, stamp)| stamp);
    path.write(&studio.access, seen.as_deref(), |old| {
        rewritten(&path, &studio.access, old.as_deref(), &def)
    })?;
    let name = path.as_str().strip_prefix(folder).and_then(|own| own.strip_suffix(ENDING));
    plain(json!({"name": name}))
}
