//! Turns the keys that say where a tool acts into an [`Area`].

use hf_brush::{Area, Brush, Filter, ImageMask, Rotation, Stamp, Stroke};
use hf_grid::{HeightSource, InvalidValue, Seed};

use super::Builder;
use crate::document::{self, AreaDef, BrushDef, FilterDef, PathPoint, Reach};
use crate::problem::{Place, unknown};
use crate::{Problem, Terrain};

/// What an [`Area`] borrows.
pub(super) enum Outline<'a> {
    Plain(Area<'a>),
    Masked([f32; 4], ImageMask),
    Stroke(Brush, Vec<Stamp>),
}

impl Outline<'_> {
    pub fn area(&self, place: &Place) -> Result<Area<'_>, Problem> {
        match self {
            Self::Plain(area) => Ok(*area),
            Self::Masked([x0, z0, x1, z1], mask) => {
                place.check(Area::masked([*x0, *z0], [*x1, *z1], mask))
            }
            Self::Stroke(brush, stamps) => Ok(Area::stroke(brush, stamps)),
        }
    }

    /// About how many weights a tool works out.
    pub fn work(&self, ground: &impl HeightSource, place: &Place) -> Result<u64, Problem> {
        let footprint = hf_brush::Paint::material(0).footprint(ground, self.area(place)?);
        let samples = footprint.map_or(0, |footprint| footprint.writes.area());
        let Self::Stroke(brush, stamps) = self else { return Ok(samples) };
        let [width, depth] = ground.grid().spacing().map(|step| 2.0 * brush.radius() / step + 16.0);
        Ok(samples.min((width * depth) as u64).max(256) * stamps.len() as u64)
    }
}

/// An angle from 0 to 90 degrees, in radians. Checking it here keeps errors in the file's unit.
pub(super) fn slope(name: &'static str, degrees: f32, greatest: f32) -> Result<f32, InvalidValue> {
    InvalidValue::check(name, degrees, 0.0..=greatest, "degrees").map(f32::to_radians)
}

/// `material` gives the ID of a name.
pub(super) fn filter(
    def: &FilterDef,
    place: &Place,
    material: impl Fn(&str, &Place) -> Result<u8, Problem>,
) -> Result<Filter, Problem> {
    let filter = place.set("height", Filter::default(), def.height, |filter, [least, most]| {
        filter.with_height(least..=most, def.height_fade)
    })?;
    let filter = place.set("slope", filter, def.slope, |filter, [least, most]| {
        InvalidValue::check("greatest slope", most, least.min(90.0)..=90.0, "degrees")?;
        let range = slope("least slope", least, 90.0)?..=slope("greatest slope", most, 90.0)?;
        filter.with_slope(range, slope("slope_fade", def.slope_fade, 90.0)?)
    })?;
    let id = |key, name: &Option<String>| {
        name.as_ref().map(|name| material(name, &place.key(key))).transpose()
    };
    let filter = id("material", &def.material)?.map_or(filter, |id| filter.with_material(id));
    Ok(id("not_material", &def.not_material)?.map_or(filter, |id| filter.without_material(id)))
}

impl Terrain {
    pub(super) fn material_id(&self, name: &str, place: &Place) -> Result<u8, Problem> {
        let names = || self.materials.iter().map(|material| material.name.as_str());
        let missing =
            || place.problem(unknown("material in terrain.materials named", name, names()));
        names().position(|known| known == name).map(|id| id as u8).ok_or_else(missing)
    }
}

impl Builder<'_> {
    pub(super) fn outline<'a>(
        &mut self,
        reach: Reach<'a>,
        place: &Place,
    ) -> Result<Outline<'a>, Problem> {
        match (reach.path, reach.area) {
            (Some(_), Some(_)) => Err(place.key("area").problem("give `path` or `area`, not both")),
            (Some(path), None) => {
                self.stroke(path, reach.brush.unwrap_or(&BrushDef::default()), place)
            }
            (None, _) if reach.brush.is_some() => {
                Err(place.key("brush").problem("a brush needs a `path`"))
            }
            (None, Some(area)) => self.plain_outline(area, &place.key("area")),
            (None, None) => Ok(Outline::Plain(Area::everywhere())),
        }
    }

    pub(super) fn plain_outline<'a>(
        &mut self,
        def: &'a AreaDef,
        place: &Place,
    ) -> Result<Outline<'a>, Problem> {
        let area = match *def {
            AreaDef::Bounds([x0, z0, x1, z1]) => Area::rect([x0, z0], [x1, z1]),
            AreaDef::Circle { at, radius } => Area::circle(at, radius),
            AreaDef::Polygon(ref corners) => Area::polygon(corners),
            AreaDef::Mask { ref file, bounds } => {
                return Ok(Outline::Masked(bounds, self.mask(file, place)?));
            }
        };
        place.check(area).map(Outline::Plain)
    }

    /// An image whose full scale is a weight of 1.
    pub(super) fn mask(&mut self, file: &str, place: &Place) -> Result<ImageMask, Problem> {
        let image = place.check(self.files.mask(file))?;
        self.spend(place, image.pixels().area())?;
        let weights = image.values().iter().map(|value| value / image.full_scale().unwrap_or(1.0));
        place.check(ImageMask::new(weights.collect(), image.size()[0]))
    }

    fn stroke(
        &mut self,
        path: &[PathPoint],
        def: &BrushDef,
        place: &Place,
    ) -> Result<Outline<'static>, Problem> {
        let brush = self.brush(def, &place.key("brush"))?;
        let (mut stroke, mut stamps) = (Stroke::new(&brush), Vec::new());
        for (index, point) in path.iter().enumerate() {
            let blame = |why: &dyn std::fmt::Display| place.key("path").index(index).problem(why);
            stamps.extend(stroke.move_to(point.at, point.pressure).map_err(|error| blame(&error))?);
            if stamps.len() as u64 > Stroke::MAX_STAMPS {
                return Err(blame(&format_args!(
                    "the stroke is past the limit of {} stamps",
                    Stroke::MAX_STAMPS
                )));
            }
        }
        Ok(Outline::Stroke(brush, stamps))
    }

    fn brush(&mut self, def: &BrushDef, place: &Place) -> Result<Brush, Problem> {
        let brush = Brush::default().with_curve(def.curve.into()).with_shape(def.shape.into());
        let brush = place.set("radius", brush, def.radius, Brush::with_radius)?;
        let brush = place.set("strength", brush, def.strength, Brush::with_strength)?;
        let brush = place.set("falloff", brush, def.falloff, Brush::with_falloff)?;
        let brush = place.set("spacing", brush, def.spacing, Brush::with_spacing)?;
        let mut brush =
            place.set("angle", brush, Some((def.angle % 360.0).to_radians()), Brush::with_angle)?;
        if let Some(file) = &def.mask {
            brush = brush.with_mask(self.mask(file, &place.key("mask"))?);
        }
        if let Some(pattern) = &def.pattern {
            let place = place.key("pattern");
            brush =
                place.check(brush.with_pattern(self.mask(&pattern.file, &place)?, pattern.size))?;
        }
        Ok(brush.with_rotation(match def.rotation {
            document::Rotation::Fixed => Rotation::Fixed,
            document::Rotation::Follow => Rotation::Follow,
            document::Rotation::Random => Rotation::Random(Seed::new(def.seed.into())),
        }))
    }
}
