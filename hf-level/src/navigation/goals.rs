//! What an agent should be able to get to: rooms, objects and volumes.

use glam::{DAffine3, DVec3, Vec3, Vec3Swizzles};
use hf_grid::{Cell, CellRect, Layer, Transform};
use hf_nav::{Agent, Builder, Polygon};
use hf_synth::Design;

use super::rooms::{Room, rooms};
use super::{Places, Source};
use crate::extent::{Extent, grown, mapped, union};
use crate::problem::Place;
use crate::{Object, PlacedBuilding};

/// How far an agent's hand reaches beyond its body, in parts of its height.
const ARM: f64 = 0.4;
/// A hand aims this many metres into an object, so that one which stands flush against a wall is behind it.
const GRIP: f64 = 0.05;

pub(super) struct Goal<'a> {
    pub place: Place,
    /// What a warning calls it.
    pub name: String,
    /// The polygons that count are in this.
    pub extent: Extent,
    /// Whether standing on a polygon is to have reached it.
    pub is_met_on: Box<dyn Fn(&Polygon) -> bool + 'a>,
}

fn wide(point: [f32; 3]) -> DVec3 {
    Vec3::from(point).as_dvec3()
}

pub(super) fn of_layer<'a>(agent: Agent, layer: &'a Layer, places: &Places) -> Vec<Goal<'a>> {
    let (grid, is_wall) = (layer.grid(), |edge| layer.edge(edge).partition);
    let floor = |cell| f64::from(layer.ground(cell) + layer.slab());
    // On a heightmap, the floor within a cell strays from that at its corner.
    let slack = if layer.heightmap().is_some() { 2.0 * grid.pitch() } else { 0.0 };
    let goal = |room: Room| {
        let name = format!("the room of {:?} at cell {:?}", layer.name(), room.middle);
        let place = places.of_cell(layer.name(), room.middle);
        of_room(agent, room, (grid.corner([0, 0]), grid.pitch()), (floor, slack), (place, name))
    };
    // Nobody is meant to stand in a niche that is smaller than they are.
    let has_space = |room: &Room| {
        room.cells.len() as f32 * grid.cell_size() * grid.cell_size()
            > 4.0 * agent.radius() * agent.radius()
    };
    rooms(layer.cells().iter(), is_wall).into_iter().filter(has_space).map(goal).collect()
}

pub(super) fn of_building<'a>(
    agent: Agent,
    house: &PlacedBuilding,
    design: &Design,
    (place, id): (&Place, &str),
) -> Vec<Goal<'a>> {
    let mut goals = Vec::new();
    for (storey, plan) in design.plans().iter().enumerate() {
        let floor = f64::from(house.building.storey_floor(storey));
        for room in rooms(plan.squares(), |edge| plan.has_partition(edge)) {
            let name = format!("the room of {id:?} at square {:?} of storey {storey}", room.middle);
            goals.push(of_room(
                agent,
                room,
                (house.transform, hf_grid::as_typed(house.building.kit().style().grid())),
                (move |_| floor, 0.0),
                (place.clone(), name),
            ));
        }
    }
    goals
}

/// `floor` gives the height of a cell in `space`, to within `slack`.
fn of_room<'a>(
    agent: Agent,
    room: Room,
    (space, pitch): (Transform, f64),
    (floor, slack): (impl Fn(Cell) -> f64 + 'a, f64),
    (place, name): (Place, String),
) -> Goal<'a> {
    let in_world = move |point: [f64; 3]| space.shifted(point).origin();
    let extent_of = |cells: CellRect| {
        let local =
            [cells.min(), cells.max().map(|c| c + 1)].map(|at| at.map(|c| f64::from(c) * pitch));
        mapped(local, in_world)
    };
    let (extent, middle) =
        (extent_of(room.bounds), crate::extent::middle(extent_of(room.middle.into())));
    let tolerance = f64::from(agent.climb() + agent.height_error()) + slack;
    let is_inside = move |point: DVec3| {
        let [x, y, z] = space.to_local(point.into());
        let cell = [x, z].map(|v| (v / pitch).floor() as i32);
        room.cells.contains(&cell) && (y - floor(cell)).abs() <= tolerance
    };
    // A room with no walls may be part of a polygon that is far larger.
    let is_met_on = move |polygon: &Polygon| {
        [polygon.middle(), polygon.nearest(middle.map(|v| v as f32))]
            .into_iter()
            .any(|at| is_inside(wide(at)))
    };
    Goal { place, name, extent, is_met_on: Box::new(is_met_on) }
}

/// A volume has to be entered, and anything else be within an arm's reach, with no wall in the way.
pub(super) fn of_object<'a>(builder: &'a Builder, object: &Object, place: &Place) -> Goal<'a> {
    let (agent, is_volume) = (builder.mesh().agent(), !object.volume.is_empty());
    let bounds = |points: &[[f32; 3]]| {
        let points = points.iter().copied().map(wide);
        [DVec3::min, DVec3::max].map(|pick| points.clone().reduce(pick).unwrap_or_default())
    };
    let mut boxes: Vec<_> =
        object.volume.iter().map(|piece| bounds(&piece.to_triangles().0)).collect();
    let (mut reach, mut kind) = (f64::from(agent.radius()), "volume");
    if !is_volume {
        boxes.push(bounds(object.model.as_ref().map_or(&[], |model| &model.mesh.positions)));
        (reach, kind) = (reach + ARM * f64::from(agent.height()), "object");
    }
    let space = object.affine();
    let extent_of = |[min, max]: &[DVec3; 2]| {
        let (middle, half) =
            (space.transform_point3(min.midpoint(*max)), space.matrix3.abs() * (max - min) / 2.0);
        [middle - half, middle + half].map(|corner| corner.xz().into())
    };
    let extent = grown(boxes.iter().map(extent_of).reduce(union).unwrap_or_default(), reach);
    let is_met_on = move |polygon: &Polygon| {
        boxes.iter().any(|bounds| {
            let approach = Approach::new(agent, polygon, &space, bounds);
            approach.distance <= reach && (is_volume || approach.is_clear(builder))
        })
    };
    let name = format!("the {kind} {:?}", object.id);
    Goal { place: place.clone(), name, extent, is_met_on: Box::new(is_met_on) }
}

/// About how near the axis of an agent on a polygon gets to a box.
struct Approach {
    distance: f64,
    /// The point of the axis that is nearest to the box, and the top of the axis.
    nearest: DVec3,
    head: DVec3,
    /// What the hand aims at.
    grip: DVec3,
}

impl Approach {
    /// Both are convex, so going to and fro between their nearest points closes in on it.
    fn new(agent: Agent, polygon: &Polygon, space: &DAffine3, &[min, max]: &[DVec3; 2]) -> Self {
        let (inverse, tall) =
            (space.inverse(), f64::from(agent.height()) - f64::from(agent.radius()));
        let nearest_in = |[min, max]: [DVec3; 2], point: DVec3| {
            space.transform_point3(inverse.transform_point3(point).clamp(min, max))
        };
        let [mut nearest, mut in_box, mut head] = [wide(polygon.middle()); 3];
        for _ in 0..6 {
            in_box = nearest_in([min, max], nearest);
            let feet = wide(polygon.nearest(in_box.xz().as_vec2()));
            head = feet + DVec3::Y * tall;
            nearest = feet.with_y(in_box.y.min(head.y).max(feet.y));
        }
        let middle = min.midpoint(max);
        let grip = nearest_in([(min + GRIP).min(middle), (max - GRIP).max(middle)], nearest);
        Self { distance: nearest.distance(in_box), nearest, head, grip }
    }

    /// The arm may go straight, or come from above, as over a low wall or onto a ledge. Other objects do not
    /// stop it, since a coin may lie in a chest.
    fn is_clear(&self, builder: &Builder) -> bool {
        let is_open = |ends: [DVec3; 2]| {
            !builder.has_wall_between(ends.map(|end| end.as_vec3().into()), Source::is_of_a_node)
        };
        let elbow = self.head.with_y(self.head.y.max(self.grip.y + GRIP));
        is_open([self.nearest, self.grip])
            || (is_open([self.head, elbow]) && is_open([elbow, self.grip]))
    }
}
