//! Turns the keys that say where a tool acts into an [`Area`].

use hf_brush::{Area, Brush, Filter, Patches, Rotation, Stamp, Stroke};
use hf_grid::{InvalidValue, Limit, Limits, ProblemKind, Seed, Transform};

use super::Checker;
use crate::Problem;
use crate::document::{self, AreaDef, BrushDef, FilterDef, PathPoint, Reach};
use crate::ground::{Outline, PlacedMask};
use crate::problem::Place;

/// An angle from 0 to 90 degrees, in radians. Checking it here keeps errors in the file's unit.
pub(crate) fn slope(name: &'static str, degrees: f32, greatest: f32) -> Result<f32, InvalidValue> {
    InvalidValue::check(name, degrees, 0.0..=greatest, "degrees").map(f32::to_radians)
}

/// `material` gives the ID of a name.
pub(crate) fn filter(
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
    let curvature = super::land::band(("curvature", def.curvature, def.curvature_fade), place)?;
    let filter = curvature.into_iter().fold(filter, Filter::with_curvature);
    let filter = place.set("facing", filter, def.facing, |filter, range| {
        InvalidValue::check_all("facing", &range, -720.0..=720.0, "degrees")?;
        filter
            .with_facing(range.map(f32::to_radians), slope("facing_fade", def.facing_fade, 180.0)?)
    })?;
    let filter = place.set("noise", filter, def.noise.as_ref(), |filter, def| {
        let patches = Patches::new(Seed::new(def.seed.into()), def.size, def.cover.unwrap_or(0.5))?;
        def.fade
            .into_iter()
            .try_fold(patches, Patches::with_fade)
            .map(|one| filter.with_patches(one))
    })?;
    let id = |key, name: &Option<String>| {
        name.as_ref().map(|name| material(name, &place.key(key))).transpose()
    };
    let filter = id("material", &def.material)?.map_or(filter, |id| filter.with_material(id));
    Ok(id("not_material", &def.not_material)?.map_or(filter, |id| filter.without_material(id)))
}

/// The stamps that a stroke makes on its way through a path's points from `first` on.
pub(crate) fn stamps(
    stroke: &mut Stroke,
    path: &[PathPoint],
    first: usize,
    limits: Limits,
    place: &Place,
) -> Result<Vec<Stamp>, Problem> {
    let mut stamps = Vec::new();
    for (index, point) in path.iter().enumerate().skip(first) {
        let blame = |why: &dyn std::fmt::Display| place.key("path").index(index).problem(why);
        stamps.extend(stroke.move_to(point.at, point.pressure).map_err(|error| {
            let is_too_long = matches!(error, hf_brush::BrushError::TooManyStamps { .. });
            blame(&error).with_kind(if is_too_long {
                ProblemKind::PastLimit(Limit::Stamps)
            } else {
                ProblemKind::Invalid
            })
        })?);
        if limits.is_passed(Limit::Stamps, stamps.len()) {
            let place = place.key("path").index(index);
            place.check_limit((limits, Limit::Stamps), stamps.len(), "the stroke's stamps are")?;
        }
    }
    Ok(stamps)
}

impl Checker<'_> {
    /// For a path, it also gives the stroke as it is at the end.
    pub(crate) fn outline(
        &mut self,
        reach: Reach,
        place: &Place,
    ) -> Result<(Outline, Option<Stroke>), Problem> {
        match (reach.path, reach.area) {
            (Some(_), Some(_)) => Err(place.key("area").problem("give `path` or `area`, not both")),
            (Some(path), None) => {
                let brush =
                    self.brush(reach.brush.unwrap_or(&BrushDef::default()), &place.key("brush"))?;
                let mut stroke = Stroke::new(&brush).with_limits(self.scene.limits);
                Ok((
                    Outline::Stroke(brush, stamps(&mut stroke, path, 0, self.scene.limits, place)?),
                    Some(stroke),
                ))
            }
            (None, _) if reach.brush.is_some() => {
                Err(place.key("brush").problem("a brush needs a `path`"))
            }
            (None, Some(area)) => Ok((self.plain_outline(area, &place.key("area"))?, None)),
            (None, None) => Ok((Outline::Plain(Area::everywhere()), None)),
        }
    }

    pub(crate) fn plain_outline(
        &mut self,
        def: &AreaDef,
        place: &Place,
    ) -> Result<Outline, Problem> {
        let outline = match *def {
            AreaDef::Bounds([x0, z0, x1, z1]) => {
                Outline::Plain(place.check(Area::rect([x0, z0], [x1, z1]))?)
            }
            AreaDef::Circle { at, radius } => {
                Outline::Plain(place.check(Area::circle(at, radius))?)
            }
            AreaDef::Polygon(ref corners) => Outline::Polygon(corners.clone()),
            AreaDef::Mask { ref file, bounds, angle } => {
                let turn = Transform::turned([0.0; 3], (angle % 360.0).to_radians());
                let turn = Some(place.check(turn)?).filter(|_| angle != 0.0);
                Outline::Masked(PlacedMask::new(self.mask_image(file, place)?, bounds, turn).into())
            }
        };
        place.check(outline.area())?;
        Ok(outline)
    }

    fn brush(&mut self, def: &BrushDef, place: &Place) -> Result<Brush, Problem> {
        let brush = Brush::default().with_curve(def.curve).with_shape(def.shape);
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
            document::RotationDef::Fixed => Rotation::Fixed,
            document::RotationDef::Follow => Rotation::Follow,
            document::RotationDef::Random => Rotation::Random(Seed::new(def.seed.into())),
        }))
    }
}
