//! Stands objects on the finished scene.

use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3, Vec3};
use hf_grid::{Layer, quad_height};
use hf_synth::Model;

use crate::cutting::Tiling;
use crate::extent::{Extent, around, in_plan};
use crate::problem::Place;
use crate::{Object, Scene};

/// Scatter keeps out of as much of a model as lies within this many metres of its foot. So grass
/// grows under a tree's crown.
const FOOT: f64 = 1.0;

/// What an object's height counts from.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub(crate) enum Support {
    Nothing,
    /// The terrain's own height, at a point or else under the object.
    Terrain(Option<[f32; 2]>),
    /// Whatever has taken the terrain's place.
    Surface,
    /// A building's ID, and one of its storeys.
    House(String, usize),
}

/// How an object lies in its row.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub(crate) struct InRow {
    /// The points of the line under its back and its front.
    pub ends: [[f32; 2]; 2],
    /// The model's least and greatest x, if it is to reach from end to end.
    pub fit: Option<[f32; 2]>,
    pub is_upright: bool,
    /// The ID of the shape that the row follows.
    pub shape: Option<String>,
}

/// An object that has been checked as far as it can be without the ground.
pub(crate) struct CheckedObject {
    /// Its height counts from its support. In a row, it is not turned along that yet.
    pub object: Object,
    pub support: Support,
    pub row: Option<InRow>,
    pub footprint: Option<Footprint>,
    pub place: Arc<Place>,
}

/// Boxes round a model, each as its least and its greatest corner.
pub(crate) struct Foot {
    whole: [[f32; 3]; 2],
    /// It is as high, but only as wide as the model is near the ground.
    upright: [[f32; 3]; 2],
}

impl Foot {
    pub fn of(model: &Model) -> Option<Self> {
        let below = |top: f32| {
            let points =
                || model.envelope().iter().map(|&at| Vec3::from(at)).filter(|at| at.y <= top);
            Some([points().reduce(Vec3::min)?, points().reduce(Vec3::max)?])
        };
        let whole = below(f32::MAX)?;
        let [min, max] = below(whole[0].y.max(0.0) + FOOT as f32)?;
        Some(Self {
            whole: whole.map(Into::into),
            upright: [min, max.with_y(whole[1].y)].map(Into::into),
        })
    }
}

/// The room that an object takes from scatter.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Footprint {
    pub extent: Extent,
    origin: DVec2,
    /// Its own x, seen from above.
    heading: DVec2,
    /// The least and the greatest corner, along that and to the right of it.
    corners: [DVec2; 2],
    /// The heights that it takes up, unless it rests on the ground.
    heights: Option<[f32; 2]>,
}

impl CheckedObject {
    /// `foot` is that of its model.
    pub fn new(
        object: Object,
        support: Support,
        row: Option<InRow>,
        foot: Option<&Foot>,
        place: Arc<Place>,
    ) -> Self {
        let checked = Self { object, support, row, footprint: None, place };
        Self { footprint: foot.and_then(|foot| checked.footprint_of(foot)), ..checked }
    }

    /// It belongs to the region that has this.
    pub fn home(&self) -> [f64; 2] {
        in_plan(self.object.position)
    }

    /// Where it reads the ground.
    pub fn survey(&self) -> impl Iterator<Item = Extent> {
        let datum = if let Support::Terrain(at) = self.support { at } else { None };
        let points = self.row.iter().flat_map(|row| row.ends).chain(datum);
        points.map(|point| [point.map(f64::from); 2])
    }

    /// Also says whether it found the ground that it needs. `None` is a gap in a row.
    pub fn stand(&self, scene: &Scene) -> Option<(Object, bool)> {
        let mut object = self.object.clone();
        let [x, _, z] = object.position;
        let under = |point: [f32; 2]| match &self.support {
            Support::Nothing => Some(0.0),
            Support::Terrain(at) => scene.terrain_height(at.unwrap_or(point)),
            Support::Surface => scene.standing_height(point),
            Support::House(id, storey) => scene.buildings.get(id)?.floor_height(*storey),
        };
        let middle = under([x, z]);
        let mut height = middle.unwrap_or(0.0);
        if let Some(row) = &self.row {
            let is_level = row.is_upright
                || !matches!(self.support, Support::Surface | Support::Terrain(None));
            let follows = |id: &String| scene.is_beside_span(id, [x, z]);
            if row.shape.as_ref().is_some_and(follows) {
                return None;
            }
            // Only where the terrain is what it stands on does it lean with that.
            let is_on_terrain =
                !is_level && middle.is_some() && middle == scene.terrain_height([x, z]);
            let heights = row.ends.map(|end| scene.terrain_height(end).filter(|_| is_on_terrain));
            let [back, front] = heights[0].zip(heights[1]).map_or([height; 2], Into::into);
            height = back.midpoint(front);
            row.lay(&mut object, front - back);
        }
        object.position[1] += height;
        Some((object, middle.is_some() || scene.terrain.is_none()))
    }

    /// `None` for what is held clear of the ground.
    fn footprint_of(&self, foot: &Foot) -> Option<Footprint> {
        let mut object = self.object.clone();
        self.row.iter().for_each(|row| row.lay(&mut object, 0.0));
        let is_upright = object.rotation[0] == 0.0 && object.rotation[2] == 0.0;
        let ends = if is_upright { foot.upright } else { foot.whole };
        let corner = |bits: usize| [0, 1, 2].map(|axis| ends[bits >> axis & 1][axis]);
        let offsets = || (0..8).map(|bits| DVec3::from(object.offset_of(corner(bits))));
        let [low, high] =
            [f64::min, f64::max].map(|pick| offsets().map(|offset| offset.y).reduce(pick));
        let (low, high, lift) = (low?, high?, f64::from(object.position[1]));
        let heights = match self.support {
            Support::Nothing => Some([low, high].map(|y| (lift + y) as f32)),
            Support::House(..) => return None,
            Support::Terrain(_) if lift + low > FOOT || lift + high < 0.0 => return None,
            Support::Terrain(_) | Support::Surface => None,
        };
        let [x, _, z] = object.offset_of([1.0, 0.0, 0.0]);
        let heading = DVec2::new(x, z).normalize_or(DVec2::X);
        let own =
            |at: DVec3| [heading, heading.perp()].map(|axis| axis.dot(DVec2::new(at.x, at.z)));
        let corners @ [min, max] = around(offsets().map(own)).map(DVec2::from);
        let origin = DVec2::from(in_plan(object.position));
        let in_world = |corner: DVec2| (origin + heading.rotate(corner)).to_array();
        let extent = around([min, max, min.with_x(max.x), max.with_x(min.x)].map(in_world));
        Some(Footprint { extent, origin, heading, corners, heights })
    }
}

impl Footprint {
    /// Whether an instance that stands at a point would be in it.
    pub fn covers(&self, point: [f32; 3], is_on_terrain: bool) -> bool {
        let offset = DVec2::from(in_plan(point)) - self.origin;
        let own = DVec2::new(self.heading.dot(offset), self.heading.perp_dot(offset));
        let is_level_with = |[low, high]: [f32; 2]| low < point[1] + FOOT as f32 && point[1] < high;
        own.cmpge(self.corners[0]).all()
            && own.cmple(self.corners[1]).all()
            && self.heights.map_or(is_on_terrain, is_level_with)
    }
}

impl InRow {
    /// Turns an object along the row, whose front is `rise` metres higher than its back.
    fn lay(&self, object: &mut Object, rise: f32) {
        let [back, front] = self.ends.map(|end| DVec2::from(end.map(f64::from)));
        let (way, rise) = (front - back, f64::from(rise));
        let along =
            quaternion(turn([libm::atan2(-way.y, way.x), 0.0, libm::atan2(rise, way.length())]));
        if let Some([first, last]) = self.fit {
            let stretch = (way.length_squared() + rise * rise).sqrt() / f64::from(last - first);
            // The model's own axis that points most nearly along the row is the one to stretch.
            let axis = (quaternion(object.rotation).inverse() * DVec3::X).abs().max_position();
            object.scale[axis] *= stretch as f32;
            let shift = along * DVec3::X * (f64::from(first.midpoint(last)) * stretch);
            object.position =
                (DVec3::from(object.position.map(f64::from)) - shift).as_vec3().into();
        }
        object.rotation =
            (along * quaternion(object.rotation)).normalize().to_array().map(|part| part as f32);
    }
}

impl Object {
    /// Where a point of its model lies, from its own position.
    pub(crate) fn offset_of(&self, point: [f32; 3]) -> [f64; 3] {
        let scaled = [0, 1, 2].map(|axis| f64::from(point[axis] * self.scale[axis]));
        (quaternion(self.rotation) * DVec3::from(scaled)).into()
    }
}

fn quaternion(parts: [f32; 4]) -> DQuat {
    DQuat::from_array(parts.map(f64::from))
}

/// Radians about y, and then about the turned x and z.
pub(crate) fn turn([angle, pitch, roll]: [f64; 3]) -> [f32; 4] {
    let about = |axis: DVec3, radians: f64| {
        let (sin, cos) = libm::sincos(radians / 2.0);
        DQuat::from_xyzw(axis.x * sin + 0.0, axis.y * sin + 0.0, axis.z * sin + 0.0, cos)
    };
    let tilts =
        [(DVec3::X, pitch), (DVec3::Z, roll)].into_iter().filter(|(_, radians)| *radians != 0.0);
    let whole =
        tilts.fold(about(DVec3::Y, angle), |whole, (axis, radians)| whole * about(axis, radians));
    whole.to_array().map(|part| part as f32)
}

/// The height of what one walks on at a point, and whether the cell there is filled.
pub(crate) fn floor_height(layer: &Layer, [x, z]: [f32; 2]) -> (f32, bool) {
    let (grid, cell) = (layer.grid(), layer.grid().cell_at([x, 0.0, z]));
    let corner = grid.corner(cell);
    let [u, _, v] = corner.to_local([x.into(), 0.0, z.into()]).map(|v| (v / grid.pitch()) as f32);
    let ground =
        [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, z]| layer.ground([cell[0] + x, cell[1] + z]));
    let above = quad_height(ground, [u, v]) + layer.slab();
    ((corner.origin()[1] + f64::from(above)) as f32, layer.cells().contains(cell))
}

impl Scene {
    /// The terrain's height, or else that of what has taken its place: a bridge, a solid, the bottom of a
    /// pit, or a floor that is sunk into it.
    fn standing_height(&self, point: [f32; 2]) -> Option<f32> {
        let ground = self.terrain_height(point);
        let Some(cut) = self.cuts.get(&Tiling::of(self).tile_at(point.map(f64::from))) else {
            return ground;
        };
        let mut shapes = self.terrain.iter().flat_map(|terrain| terrain.shapes.iter().rev());
        let deck = shapes.find_map(|shape| shape.deck_at(point));
        let Some(start) = deck.or(ground.filter(|_| !cut.has_ground_at(point))) else {
            return ground;
        };
        let floors =
            self.layers.iter().map(|(_, layer)| (floor_height(layer, point), layer.slab()));
        let floors = floors.filter(|&((top, is_filled), slab)| is_filled && top - slab <= start);
        floors.map(|((top, _), _)| top).chain(cut.footing(point, start)).reduce(f32::max).or(ground)
    }

    /// Whether a point is on the verge of a road where that is on a bridge or in a tunnel.
    pub(crate) fn is_beside_span(&self, road: &str, point: [f32; 2]) -> bool {
        let mut shapes = self.terrain.iter().flat_map(|terrain| &terrain.shapes);
        shapes.any(|shape| shape.id == road && shape.span_beside(point).is_some())
    }
}
