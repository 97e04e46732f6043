//! The terrain's shapes, roads and water.

use std::marker::PhantomData;
use std::sync::Arc;

use hf_grid::{CellRect, HeightSource, InvalidValue, Noise, Seed};
use hf_sdf::{Crossings, PlacedShape, Route, Shape};

use super::kind::{Context, Kind};
use crate::check::slope;
use crate::document::{self, HasShapeKeys, Mode, PerAxis, Roughness, ShapeKeys};
use crate::ground::{Channel, Effect, Op, Probe, ProbeKind, Role, SampleSet, ShapeProbe, Step};
use crate::placing::Placing;
use crate::problem::Place;
use crate::{Problem, Terrain};

/// What a sample costs a shape, in the unit of the level's limit.
const SAMPLE: u64 = 32;

pub(super) type Circle = Shaped<document::Circle>;
pub(super) type Rect = Shaped<document::Rect>;
pub(super) type Polygon = Shaped<document::Polygon>;
pub(super) type Road = Shaped<document::Road>;
pub(super) type River = Shaped<document::River>;

/// The [`Kind`] of a shape with these keys.
pub(super) struct Shaped<Keys>(PhantomData<Keys>);

/// Keys that were declared with `shapes!`. They have only their own to see to.
pub(super) trait ShapeKind: HasShapeKeys {
    fn role(&self, _: &Context) -> Result<Role, Problem> {
        Ok(Role::Plain)
    }

    fn outline(&self, place: &Place) -> Result<Shape, Problem>;

    fn with_height(&self, shape: Shape, height: f32) -> Result<Shape, InvalidValue> {
        shape.with_height(height)
    }

    /// For a route, the heights of its points, if `height` and `water` count from those or from the
    /// ground that it follows.
    fn datum(&mut self) -> Option<&mut [f32]> {
        None
    }

    /// For a road that finds its own way, what takes the place of the plain operation.
    fn search(&self, _: &mut Context) -> Option<Result<Op, Problem>> {
        None
    }
}

impl ShapeKind for document::Circle {
    fn outline(&self, place: &Place) -> Result<Shape, Problem> {
        place.key("radius").check(match self.radius {
            PerAxis::Both(radius) => Shape::circle(radius),
            PerAxis::Each(radii) => Shape::ellipse(radii),
        })
    }
}

impl ShapeKind for document::Rect {
    fn outline(&self, place: &Place) -> Result<Shape, Problem> {
        place.key("size").check(Shape::rect(self.size, 0.0))?;
        place.check(match self.rise {
            Some(_) if self.roundness != 0.0 => {
                return Err(place.key("rise").problem("a ramp takes no `roundness`"));
            }
            Some(rise) => Shape::ramp(self.size, rise),
            None => Shape::rect(self.size, self.roundness),
        })
    }
}

impl ShapeKind for document::Polygon {
    fn outline(&self, place: &Place) -> Result<Shape, Problem> {
        place.key("corners").check(Shape::polygon(&self.corners))
    }
}

impl ShapeKind for document::Road {
    fn role(&self, Context { terrain, place, .. }: &Context) -> Result<Role, Problem> {
        let crossings = Crossings::default().with_rivers(self.crossing);
        let crossings = place.set("bridge", crossings, self.bridge, Crossings::with_bridge)?;
        let crossings = place.set("tunnel", crossings, self.tunnel, Crossings::with_tunnel)?;
        let paving = self.material.as_ref().and_then(|name| terrain.material_id(name, place).ok());
        Ok(Role::Road { crossings, half_width: self.width / 2.0 + self.shoulder, paving })
    }

    fn outline(&self, place: &Place) -> Result<Shape, Problem> {
        let (route, level) =
            (route(&self.path, self.width, place)?, self.height.and(Some(self.path.len())));
        let route = with_heights(route, &self.heights, level, self.grade, place)?;
        let lean = |route: Route, angle| route.with_banking(slope("banking", angle, 45.0)?);
        place.set("banking", route, Some(self.banking), lean).map(Shape::road)
    }

    fn datum(&mut self) -> Option<&mut [f32]> {
        let follows = self.find.as_ref().map(|_| 0.0).or(self.grade);
        datum(&mut self.heights, follows, self.height)
    }

    fn search(&self, context: &mut Context) -> Option<Result<Op, Problem>> {
        Some(super::land::found_road(self, self.find.as_ref()?, context))
    }
}

impl ShapeKind for document::River {
    fn role(&self, _: &Context) -> Result<Role, Problem> {
        Ok(Role::River)
    }

    fn outline(&self, place: &Place) -> Result<Shape, Problem> {
        let (route, level) =
            (route(&self.path, self.width, place)?, self.height.and(Some(self.path.len())));
        let route = with_heights(route, &self.heights, level, self.grade, place)?;
        place.key("depth").check(Shape::river(route, self.depth.unwrap_or(1.0)))
    }

    fn with_height(&self, shape: Shape, height: f32) -> Result<Shape, InvalidValue> {
        let depth = self.depth.unwrap_or(1.0);
        shape.with_height(height - depth)?.with_water(self.water.unwrap_or(height - depth / 4.0))
    }

    fn datum(&mut self) -> Option<&mut [f32]> {
        datum(&mut self.heights, self.grade, self.height)
    }
}

fn datum(
    heights: &mut Option<Vec<f32>>,
    grade: Option<f32>,
    height: Option<f32>,
) -> Option<&mut [f32]> {
    heights.as_deref_mut().or((grade.is_some() || height.is_none()).then_some(&mut []))
}

fn route(path: &[[f32; 2]], width: f32, place: &Place) -> Result<Route, Problem> {
    place.key("width").check(Route::new(&[[0.0, 0.0], [1.0, 0.0]], width))?;
    place.key("path").check(Route::new(path, width))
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

impl<Keys: ShapeKind> Kind for Shaped<Keys> {
    type Keys = Keys;

    fn check(def: &Keys, context: &mut Context) -> Result<Op, Problem> {
        let (keys, place) = (def.keys(), context.place);
        let form = configured(def.outline(place)?, &keys, context.terrain.base, place)?;
        let form = place
            .set("height", form, *keys.height, |form, height| def.with_height(form, height))?;
        let (search, role) = (def.search(context), def.role(context));
        search.unwrap_or_else(|| operation(form, &keys, role?, context))
    }

    fn relocate(def: &mut Keys, to: &Placing, _: &Place) -> Result<(), Problem> {
        let adds = *def.keys().mode == Some(Mode::Add);
        let is_lifted = to.y != 0.0 && (adds || !def.keys().relative);
        let has_datum = def.datum().is_some();
        to.lift(def.datum().filter(|_| is_lifted && !adds).into_iter().flatten());
        let pose = def.pose_mut();
        to.pose(pose.at, pose.angle);
        if is_lifted {
            to.lift(pose.foot);
            to.lift(pose.water.as_mut().filter(|_| adds || !has_datum));
            to.lift((!adds && !has_datum).then(|| pose.height.get_or_insert(0.0)));
        }
        Ok(())
    }

    fn file_names(_: &mut Keys) -> Vec<&mut String> {
        Vec::new()
    }
}

fn operation(
    form: Shape,
    keys: &ShapeKeys,
    role: Role,
    context: &mut Context,
) -> Result<Op, Problem> {
    let Context { checker, terrain, id, place } = context;
    let (ground, is_road) = (&terrain.heights, matches!(role, Role::Road { .. }));
    let is_route = is_road || matches!(role, Role::River);
    let paint =
        keys.material.as_ref().map(|name| terrain.material_id(name, &place.key("material")));
    let paint = paint.transpose()?;
    let Some(footprint) = form.footprint(ground) else { return Ok(Op::default()) };
    checker.spend(place, footprint.writes.area() * SAMPLE)?;

    // Where it lies does not depend on the ground that it is placed on.
    let outline = form.place(&|_| 0.0);
    let writes: SampleSet = place.check(outline.areas(ground, 0.0))?.into_iter().collect();
    let home = writes.rects().next().unwrap_or(footprint.writes).min();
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
        // It looks for the rivers that it crosses.
        (None, Some(route)) if is_road => route.clone(),
        (anchor, _) => anchor.into_iter().collect(),
    };
    if let Some(material) = paint {
        let (fade, place) = (keys.material_fade.unwrap_or(1.0), place.key("material_fade"));
        let writes = place.check(outline.areas(ground, fade))?.into_iter().collect();
        let effect = Effect::ShapePaint((!is_road).then(|| Arc::new(outline)), material, fade);
        steps.push(Step::pointwise(effect, Channel::Weights, writes, SAMPLE));
    }
    let spread = place.key("spread").check(spread_of(keys, terrain))?;
    let probe = ShapeProbe {
        id: id.to_string(),
        keeps_level: *keys.keep_level,
        spread,
        flooded: (form.has_water() && spread > 0.0).then(|| terrain.spread_from(&presence, spread)),
        role,
        form,
        presence,
        home,
        road: route,
        recorded: None,
        open_banks: None,
    };
    let kind = ProbeKind::Shape(Box::new(probe));
    Ok(Op { probe: Some(Probe { reads, kind }), ..Op::of(steps) })
}

/// In metres.
fn spread_of(keys: &ShapeKeys, terrain: &Terrain) -> Result<f32, InvalidValue> {
    let usual = if *keys.keep_level { 0.0 } else { terrain.usual_spread() };
    InvalidValue::check("spread", keys.spread.unwrap_or(usual), 0.0..=terrain.most_spread(), "m")
}

/// All the samples that a route can read. Beyond the bounds, it reads those of the edge.
fn along_route(
    outline: &PlacedShape,
    terrain: &Terrain,
    place: &Place,
) -> Result<SampleSet, Problem> {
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
