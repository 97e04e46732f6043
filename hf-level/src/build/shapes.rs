//! The terrain's shapes, roads and water.

use hf_brush::Volume;
use hf_grid::{HeightSource, InvalidValue, Noise, Seed};
use hf_sdf::{Landform, Route, WaterSurface};

use super::Builder;
use crate::document::{Rect, River, Road, Roughness, ShapeKeys};
use crate::problem::Place;
use crate::scene::PlacedShape;
use crate::{Problem, Terrain};

/// What a sample costs a shape, in the unit of [`Builder::spend`].
const SAMPLE: u64 = 32;

pub(super) fn rect(def: &Rect, place: &Place) -> Result<Landform, Problem> {
    place.check(match def.rise {
        Some(_) if def.roundness != 0.0 => {
            return Err(place.key("rise").problem("a ramp takes no `roundness`"));
        }
        Some(rise) => Landform::ramp(def.size, rise),
        None => Landform::rect(def.size, def.roundness),
    })
}

pub(super) fn road(def: &Road, place: &Place) -> Result<Landform, Problem> {
    let route = place.check(Route::new(&def.path, def.width))?;
    let route = with_heights(route, &def.heights, def.height, def.grade, 0.12, place)?;
    let lean =
        |route: Route, angle| route.with_banking(super::area::slope("banking", angle, 45.0)?);
    place.set("banking", route, Some(def.banking), lean).map(Landform::road)
}

pub(super) fn river(def: &River, place: &Place) -> Result<Landform, Problem> {
    let route = place.check(Route::new(&def.path, def.width))?;
    let route = with_heights(route, &def.heights, def.height, def.grade, 0.5, place)?;
    place.key("depth").check(Landform::river(route, def.depth.unwrap_or(1.0)))
}

/// A route follows the ground unless it is told how high to be.
fn with_heights(
    route: Route,
    heights: &Option<Vec<f32>>,
    height: Option<f32>,
    grade: Option<f32>,
    default_grade: f32,
    place: &Place,
) -> Result<Route, Problem> {
    match (heights, grade) {
        (Some(_), Some(_)) => {
            Err(place.key("grade").problem("give `heights` or `grade`, not both"))
        }
        (Some(heights), None) => place.key("heights").check(route.with_heights(heights)),
        (None, None) if height.is_some() => Ok(route),
        (None, _) => place.key("grade").check(route.with_grade(grade.unwrap_or(default_grade))),
    }
}

fn configured(
    shape: Landform,
    keys: &ShapeKeys,
    base: f32,
    place: &Place,
) -> Result<Landform, Problem> {
    let shape = shape.with_relative(*keys.relative).with_curve((*keys.curve).into());
    let shape = keys.mode.iter().fold(shape, |shape, &mode| shape.with_mode(mode.into()));
    let shape = place.set("at", shape, Some(*keys.at), Landform::with_position)?;
    let shape =
        place.set("angle", shape, Some((keys.angle % 360.0).to_radians()), Landform::with_angle)?;
    let shape = place.set("scale", shape, *keys.scale, Landform::with_scale)?;
    let shape = place.set("tilt", shape, Some(*keys.tilt), |shape, angles| {
        let [x, z] =
            angles.map(|angle| InvalidValue::check("tilt", angle, -85.0..=85.0, "degrees"));
        shape.with_tilt([x?.to_radians(), z?.to_radians()])
    })?;
    let foot = keys.foot.unwrap_or(if *keys.relative { 0.0 } else { base });
    let shape = place.set("foot", shape, Some(foot), Landform::with_foot)?;
    let shape = place.set("shoulder", shape, Some(*keys.shoulder), Landform::with_shoulder)?;
    let shape = place.set("skirt", shape, *keys.skirt, Landform::with_skirt)?;
    let shape = place.set("blend", shape, Some(*keys.blend), Landform::with_blend)?;
    let shape = place.set("water", shape, *keys.water, Landform::with_water)?;
    let noise = |def: &Roughness| Noise::new(Seed::new(def.seed.into()), def.wavelength);
    let shape = place.set("outline_noise", shape, keys.outline_noise.as_ref(), |shape, def| {
        shape.with_outline_noise(noise(def)?, def.amplitude)
    })?;
    place.set("surface_noise", shape, keys.surface_noise.as_ref(), |shape, def| {
        shape.with_surface_noise(noise(def)?, def.amplitude)
    })
}

/// What sets one kind of shape apart from the rest.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Plain,
    Road,
    /// Its bed is this far below its route.
    River(f32),
}

impl Builder<'_> {
    /// Returns the earth that moved, and whether anything else changed.
    pub(super) fn shape(
        &mut self,
        terrain: &mut Terrain,
        (shape, keys, role): (Landform, ShapeKeys, Role),
        id: Option<&str>,
        place: &Place,
    ) -> Result<(Volume, bool), Problem> {
        let shape = configured(shape, &keys, terrain.base, place)?;
        let shape = place.set("height", shape, *keys.height, |shape, height| match role {
            Role::River(depth) => shape
                .with_height(height - depth)?
                .with_water(keys.water.unwrap_or(height - depth / 4.0)),
            _ => shape.with_height(height),
        })?;
        let paint = keys
            .material
            .as_ref()
            .map(|name| terrain.material_id(name, &place.key("material")))
            .transpose()?;
        let Some(footprint) = shape.footprint(&terrain.heights) else {
            return Ok((Volume::default(), false));
        };
        self.spend(place, footprint.writes.area() * SAMPLE)?;

        let roads = terrain.shapes.iter().filter(|earlier| earlier.is_road && role == Role::Road);
        let placed = shape.place_joining(&terrain.heights, roads.map(|road| &road.landform));
        let volume = place.check(placed.apply(&mut terrain.heights))?;
        let mut changed = role == Role::Road;
        if let Some(material) = paint {
            let painted = placed.paint(
                &mut terrain.weights,
                &terrain.heights,
                material,
                keys.material_fade.unwrap_or(1.0),
            );
            changed |= place.key("material_fade").check(painted)?;
        }
        let water = place.check(placed.water_surface(terrain.trace_step(&placed)))?;
        let water =
            water.filter(|new| terrain.shapes.iter().all(|old| old.water.as_ref() != Some(new)));
        changed |= water.is_some();
        terrain.shapes.push(PlacedShape {
            id: id.map(str::to_owned),
            landform: placed,
            is_road: role == Role::Road,
            water,
        });
        Ok((volume, changed))
    }
}

impl Terrain {
    pub(super) fn flood(&mut self, level: f32) -> Result<(), InvalidValue> {
        let bounds = self.heights.bounds();
        let [a, b] = [bounds.min(), bounds.max()]
            .map(|corner| self.heights.grid().position(corner).map(|v| v as f32));
        self.sea = Some((level, WaterSurface::sea(a, b, level)?));
        Ok(())
    }

    /// Whether a point of the ground is on a road or under water.
    pub(super) fn is_road_or_wet(&self, [x, y, z]: [f32; 3]) -> bool {
        self.sea_level().is_some_and(|level| y < level)
            || self.shapes.iter().any(|shape| {
                (shape.is_road && shape.landform.contains([x, z], 0.5))
                    || (shape.water.is_some()
                        && shape.landform.water_at([x, z]).is_some_and(|level| y < level))
            })
    }
}
