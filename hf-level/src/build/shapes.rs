//! The terrain's shapes, roads and water.

use std::sync::Arc;

use hf_grid::{CellRect, HeightSource, InvalidValue, Noise, Seed};
use hf_sdf::{PlacedShape, Route, Shape};

use super::Builder;
use crate::document::{PerAxis, Rect, River, Road, Roughness, ShapeKeys, TerrainEdit};
use crate::ground::{Channel, Effect, Op, Probe, ProbeKind, Region, ShapeProbe, Step};
use crate::problem::Place;
use crate::{Problem, Terrain};

/// What a sample costs a shape, in the unit of [`Builder::spend`].
const SAMPLE: u64 = 32;

fn rect(def: &Rect, place: &Place) -> Result<Shape, Problem> {
    place.key("size").check(Shape::rect(def.size, 0.0))?;
    place.check(match def.rise {
        Some(_) if def.roundness != 0.0 => {
            return Err(place.key("rise").problem("a ramp takes no `roundness`"));
        }
        Some(rise) => Shape::ramp(def.size, rise),
        None => Shape::rect(def.size, def.roundness),
    })
}

fn route(path: &[[f32; 2]], width: f32, place: &Place) -> Result<Route, Problem> {
    place.key("width").check(Route::new(&[[0.0, 0.0], [1.0, 0.0]], width))?;
    place.key("path").check(Route::new(path, width))
}

fn road(def: &Road, place: &Place) -> Result<Shape, Problem> {
    let route = route(&def.path, def.width, place)?;
    let route =
        with_heights(route, &def.heights, def.height.and(Some(def.path.len())), def.grade, place)?;
    let lean =
        |route: Route, angle| route.with_banking(super::area::slope("banking", angle, 45.0)?);
    place.set("banking", route, Some(def.banking), lean).map(Shape::road)
}

fn river(def: &River, place: &Place) -> Result<Shape, Problem> {
    let route = route(&def.path, def.width, place)?;
    let route =
        with_heights(route, &def.heights, def.height.and(Some(def.path.len())), def.grade, place)?;
    place.key("depth").check(Shape::river(route, def.depth.unwrap_or(1.0)))
}

/// A route follows the ground unless it is told how high to be. With the key `height` alone it is
/// level, and `level_points` counts its points.
fn with_heights(
    route: Route,
    heights: &Option<Vec<f32>>,
    level_points: Option<usize>,
    grade: Option<f32>,
    place: &Place,
) -> Result<Route, Problem> {
    match (heights, grade) {
        (Some(_), Some(_)) => {
            Err(place.key("grade").problem("give `heights` or `grade`, not both"))
        }
        (Some(heights), None) => place.key("heights").check(route.with_heights(heights)),
        (None, Some(grade)) => place.key("grade").check(route.with_grade(grade)),
        (None, None) => match level_points {
            Some(count) => place.check(route.with_heights(&vec![0.0; count])),
            None => Ok(route),
        },
    }
}

fn configured(shape: Shape, keys: &ShapeKeys, base: f32, place: &Place) -> Result<Shape, Problem> {
    let shape = shape.with_relative(*keys.relative).with_curve(*keys.curve);
    let shape = keys.mode.iter().fold(shape, |shape, &mode| shape.with_mode(mode));
    let shape = place.set("at", shape, Some(*keys.at), Shape::with_position)?;
    let shape =
        place.set("angle", shape, Some((keys.angle % 360.0).to_radians()), Shape::with_angle)?;
    let shape = place.set("scale", shape, *keys.scale, Shape::with_scale)?;
    let shape = place.set("tilt", shape, Some(*keys.tilt), |shape, angles| {
        let [x, z] =
            angles.map(|angle| InvalidValue::check("tilt", angle, -85.0..=85.0, "degrees"));
        shape.with_tilt([x?.to_radians(), z?.to_radians()])
    })?;
    let foot = keys.foot.unwrap_or(if *keys.relative { 0.0 } else { base });
    let shape = place.set("foot", shape, Some(foot), Shape::with_foot)?;
    let shape = place.set("shoulder", shape, Some(*keys.shoulder), Shape::with_shoulder)?;
    let shape = place.set("skirt", shape, *keys.skirt, Shape::with_skirt)?;
    let shape = place.set("blend", shape, Some(*keys.blend), Shape::with_blend)?;
    let shape = place.set("water", shape, *keys.water, Shape::with_water)?;
    let noise = |def: &Roughness| Noise::new(Seed::new(def.seed.into()), def.wavelength);
    let shape = place.set("outline_noise", shape, keys.outline_noise.as_ref(), |shape, def| {
        shape.with_outline_noise(noise(def)?, def.amplitude)
    })?;
    place.set("surface_noise", shape, keys.surface_noise.as_ref(), |shape, def| {
        shape.with_surface_noise(noise(def)?, def.amplitude)
    })
}

fn checked_shape<'a>(
    edit: &'a TerrainEdit,
    base: f32,
    place: &Place,
) -> Result<(Shape, ShapeKeys<'a>), Problem> {
    let (outline, keys) = match edit {
        TerrainEdit::Circle(def) => {
            let outline = match def.radius {
                PerAxis::Both(radius) => Shape::circle(radius),
                PerAxis::Each(radii) => Shape::ellipse(radii),
            };
            (place.key("radius").check(outline)?, def.keys())
        }
        TerrainEdit::Rect(def) => (rect(def, place)?, def.keys()),
        TerrainEdit::Polygon(def) => {
            (place.key("corners").check(Shape::polygon(&def.corners))?, def.keys())
        }
        TerrainEdit::Road(def) => (road(def, place)?, def.keys()),
        TerrainEdit::River(def) => (river(def, place)?, def.keys()),
        _ => return Err(place.problem("expected a shape")),
    };
    let shape = configured(outline, &keys, base, place)?;
    let shape = place.set("height", shape, *keys.height, |shape, height| match edit {
        TerrainEdit::River(def) => {
            let depth = def.depth.unwrap_or(1.0);
            shape
                .with_height(height - depth)?
                .with_water(keys.water.unwrap_or(height - depth / 4.0))
        }
        _ => shape.with_height(height),
    })?;
    Ok((shape, keys))
}

impl Builder<'_> {
    pub(crate) fn shape(
        &mut self,
        terrain: &Terrain,
        edit: &TerrainEdit,
        place: &Place,
    ) -> Result<Op, Problem> {
        let ((form, keys), ground) = (checked_shape(edit, terrain.base, place)?, &terrain.heights);
        let paint =
            keys.material.as_ref().map(|name| terrain.material_id(name, &place.key("material")));
        let paint = paint.transpose()?;
        let Some(footprint) = form.footprint(ground) else { return Ok(Op::default()) };
        self.spend(place, footprint.writes.area() * SAMPLE)?;

        // Where it lies does not depend on the ground that it is placed on.
        let outline = form.place(&|_| 0.0);
        let writes: Region = place.check(outline.areas(ground, 0.0))?.into_iter().collect();
        let home = writes.rects().next().unwrap_or(footprint.writes).min();
        let is_route = matches!(edit, TerrainEdit::Road(_) | TerrainEdit::River(_));
        let presence = match is_route || keys.water.is_some() {
            true => {
                let margin = ShapeProbe::margin(&outline, ground).min(1e5);
                place.check(outline.areas(ground, margin))?.into_iter().collect()
            }
            false => writes.clone(),
        };
        let mut steps = vec![Step::pointwise(Effect::Shape, Channel::Heights, writes, SAMPLE)];
        let route = is_route.then(|| along_route(&outline, terrain, place)).transpose()?;
        let reads = match (footprint.anchor, &route) {
            (Some(anchor), Some(route)) => {
                route.rects().chain((anchor.area() <= 64).then_some(anchor)).collect()
            }
            (anchor, _) => anchor.into_iter().collect(),
        };
        if let Some(material) = paint {
            let (fade, place) = (keys.material_fade.unwrap_or(1.0), place.key("material_fade"));
            let writes = place.check(outline.areas(ground, fade))?.into_iter().collect();
            let effect = Effect::ShapePaint(Arc::new(outline), material, fade);
            steps.push(Step::pointwise(effect, Channel::Weights, writes, SAMPLE));
        }
        let (id, road) = (
            edit.id().unwrap_or_default().to_owned(),
            route.filter(|_| matches!(edit, TerrainEdit::Road(_))),
        );
        let kind = ProbeKind::Shape(Box::new(ShapeProbe {
            id,
            form,
            presence,
            home,
            road,
            recorded: None,
        }));
        Ok(Op { probe: Some(Probe { reads, kind }), steps, stroke: None })
    }
}

/// All the samples that a route can read. Beyond the bounds, it reads those of the edge.
fn along_route(outline: &PlacedShape, terrain: &Terrain, place: &Place) -> Result<Region, Problem> {
    let (grid, bounds) = (terrain.heights.grid(), terrain.heights.bounds());
    let margin = (2.0 * (grid.spacing()[0] + grid.spacing()[1])).min(1e5);
    let mut areas = place.check(outline.areas(&terrain.heights, margin))?;
    let whole = outline.writes(grid).grown(1);
    let inside = [whole.min(), whole.max()].map(|corner| bounds.clamp_cell(corner));
    for (end, corner) in [whole.min(), whole.max()].into_iter().enumerate() {
        for axis in (0..2).filter(|&axis| corner[axis] != inside[end][axis]) {
            let mut edge = inside;
            edge[1 - end][axis] = inside[end][axis];
            areas.push(CellRect::new(edge[0], edge[1]));
        }
    }
    Ok(areas.into_iter().collect())
}
