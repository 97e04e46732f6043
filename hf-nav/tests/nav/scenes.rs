//! Small worlds whose answers can be worked out by hand.

use hf_grid::{Cell, CellRect, HeightSource};
use hf_nav::{Agent, Area, Body, Builder, LinkKind, NavError, Shape};

use crate::support::*;

const WEST: [f32; 3] = [-5.0, 0.0, 3.0];
const EAST: [f32; 3] = [5.0, 0.0, 3.0];

fn passes(agent: Agent, wall: Vec<Body>) -> bool {
    path(builder(agent, wall.into_iter().chain([yard()])).mesh(), WEST, EAST).is_some()
}

#[test]
fn a_slab_is_walkable_to_a_radius_from_its_edge_and_is_crossed_in_a_line() {
    let mesh = mesh([yard()]);
    assert!((mesh.square_metres() - 19.4 * 19.4).abs() < 1e-6);
    assert_eq!(mesh.polygons().count(), 16);
    for (from, to) in [([-9.0, 0.0, -8.0], [9.0, 0.0, 7.0]), ([-6.4, 0.0, 0.0], [6.4, 0.0, 0.0])] {
        let points: Vec<_> =
            path(&mesh, from, to).unwrap().waypoints.iter().map(|at| at.position).collect();
        assert_eq!(points, [from, to]);
    }
    assert_eq!(mesh.nearest([20.0, 0.0, 1.0], f32::INFINITY).unwrap().position, [9.7, 0.0, 1.0]);
    assert_eq!(mesh.nearest([20.0, 0.0, 1.0], 10.0), None);
    assert_eq!(mesh.nearest([f32::NAN, 0.0, 1.0], 10.0), None);
}

#[test]
fn a_door_passes_those_who_fit_it() {
    let person = Agent::default();
    assert!(passes(person, wall_with_door(0.8, 0.4, 2.2)));
    assert!(!passes(person, wall_with_door(0.59, 0.0, 2.2)));
    assert!(!passes(person, wall_with_door(1.0, 0.41, 3.0)));
    assert!(!passes(person, wall_with_door(1.0, 0.0, 1.79)));
    assert!(passes(Agent::new(0.15, 0.9).unwrap(), wall_with_door(0.5, 0.0, 1.0)));
    assert!(!passes(Agent::new(0.9, 3.2).unwrap(), wall_with_door(1.7, 0.0, 4.0)));
}

#[test]
fn a_door_three_cells_wider_than_the_agent_is_open_at_any_angle_and_a_narrower_than_it_never() {
    for degrees in 0..90 {
        for (width, is_open) in [(0.9, true), (0.59, false)] {
            let origin = [0.013 * f64::from(degrees), 0.0, 0.007 * f64::from(degrees)];
            let wall = wall_with_door(width, 0.0, 2.2).into_iter();
            let wall = wall.map(|body| turned(body, origin, degrees.into()));
            let mesh = mesh(wall.chain([block([-4.0, -1.0, -4.0], [5.0, 0.0, 5.0])]));
            let found = path(&mesh, [-3.0, 0.0, 4.0], [4.0, 0.0, -3.0]);
            assert_eq!(found.is_some(), is_open, "{width} m at {degrees}°");
        }
    }
}

#[test]
fn a_kerb_is_stepped_over_but_a_steep_ridge_as_high_is_not() {
    assert!(passes(Agent::default(), vec![block([0.0, 0.0, -10.0], [0.05, 0.38, 10.0])]));
    let points = [-11.0, 11.0].map(|z| [[-0.3, 0.0, z], [0.3, 0.0, z], [0.0, 0.38, z]]);
    let ridge =
        Shape::triangles(points.as_flattened(), &[[0, 3, 5], [0, 5, 2], [2, 5, 4], [2, 4, 1]]);
    assert!(!passes(Agent::default(), vec![Body::solid(ridge.unwrap(), Area::default())]));
}

#[test]
fn a_slope_that_follows_a_step_adds_to_it() {
    let bank = |step: f32| {
        quad([
            [0.0, step, -11.0],
            [0.0, step, 11.0],
            [2.0, step + 1.6, 11.0],
            [2.0, step + 1.6, -11.0],
        ])
    };
    let is_climbed =
        |step: f32| path(&mesh([yard(), bank(step)]), WEST, [1.0, step + 0.8, 3.0]).is_some();
    assert_eq!([0.15, 0.3].map(is_climbed), [true, false]);
}

#[test]
fn the_side_of_a_ramp_is_stepped_onto_only_a_radius_from_where_it_is_too_high() {
    let ramp = quad([[0.0, 0.0, -2.0], [0.0, 0.0, 0.0], [4.0, 2.0, 0.0], [4.0, 2.0, -2.0]]);
    for (degrees, [x, z]) in [(0.0, [1.0, 0.0]), (90.0, [0.0, -1.0])] {
        let mesh = mesh([yard(), turned(ramp.clone(), [0.0; 3], degrees)]);
        let is_open = |along: f32| {
            mesh.nearest([along * x, along / 4.0, along * z], 0.25).is_some_and(|place| {
                (place.position[0] - along * x).abs() + (place.position[2] - along * z).abs() < 1e-3
            })
        };
        assert_eq!([0.2, 0.7].map(is_open), [true, false], "{degrees}°");
    }
}

#[test]
fn ground_is_walkable_up_to_the_slope() {
    let ramp = |rise: f32| {
        let ground = move |[x, _]: Cell| x as f32 * rise;
        mesh([Body::ground(&ground, CellRect::new([0, 0], [9, 9])).unwrap()]).square_metres()
    };
    assert!((ramp(1.0) - 9.4 * 9.4).abs() < 1e-6);
    assert_eq!(ramp(1.01), 0.0);
}

#[test]
fn stairs_lead_to_a_storey_over_the_ground() {
    let step = |n: u8| block([f32::from(n) * 0.25, 0.0, 0.0], [4.0, f32::from(n + 1) * 0.2, 1.0]);
    let loft = block([-6.0, 2.8, 1.0], [6.0, 3.0, 6.0]);
    let mesh =
        mesh((0..15).map(step).chain([yard(), loft, block([4.0, 2.8, 0.0], [6.0, 3.0, 1.0])]));
    let up = path(&mesh, [-3.0, 0.0, 3.0], [-3.0, 3.0, 3.0]).unwrap();
    assert!(up.waypoints.iter().all(|at| at.link.is_none()));
    assert!((14.0..17.0).contains(&up.length()), "{up:?}");
}

/// A road that winds three times round a post, inside one tile.
#[test]
fn a_spiral_lies_over_itself() {
    let tread = |n: u32| {
        let origin = [3.2, 0.1 * f64::from(n), 3.2];
        turned(block([0.3, -0.1, -0.45], [2.5, 0.0, 0.45]), origin, 15.0 * f64::from(n))
    };
    let mesh = mesh((0..=72).map(tread));
    let up = path(&mesh, [4.7, 0.1, 3.0], [4.7, 7.1, 3.4]).unwrap();
    assert!((12.0..22.0).contains(&up.length()), "{}", up.length());
}

fn quad(corners: [[f32; 3]; 4]) -> Body {
    Body::solid(Shape::triangles(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap(), Area::default())
}

struct Holed;

impl HeightSource for Holed {
    fn height(&self, _: Cell) -> f32 {
        0.0
    }

    fn is_hole(&self, [x, z]: Cell) -> bool {
        (2..8).contains(&x) && (2..4).contains(&z)
    }
}

#[test]
fn open_triangles_lead_through_a_hole_to_a_cave_and_its_ceiling_is_no_floor() {
    let ramp = quad([[2.0, 0.0, 2.0], [2.0, 0.0, 4.0], [8.0, -5.0, 4.0], [8.0, -5.0, 2.0]]);
    let floor = quad([[8.0, -5.0, 2.0], [8.0, -5.0, 4.0], [15.0, -5.0, 4.0], [15.0, -5.0, 2.0]]);
    let ceiling = quad([[8.0, -2.5, 2.0], [15.0, -2.5, 2.0], [15.0, -2.5, 4.0], [8.0, -2.5, 4.0]]);
    let ground = Body::ground(&Holed, CellRect::new([0, 0], [19, 9])).unwrap();
    let mesh = mesh([ground, ramp, floor, ceiling]);
    assert!(path(&mesh, [12.0, 0.0, 3.0], [12.0, -5.0, 3.0]).unwrap().length() > 15.0);
    assert_eq!(mesh.nearest([12.0, -2.5, 3.0], 2.0), None);
}

#[test]
fn a_wall_of_no_thickness_blocks_from_either_side_even_on_the_side_of_a_cell() {
    let corners = [[0.0, 0.0, -10.0], [0.0, 3.0, -10.0], [0.0, 3.0, 10.0], [0.0, 0.0, 10.0]];
    assert!(!passes(Agent::default(), vec![quad(corners)]));
    assert!(!passes(Agent::default(), vec![quad([3, 2, 1, 0].map(|at| corners[at]))]));
    assert!(!passes(Agent::default(), vec![block([0.0, 0.0, -10.0], [0.0, 3.0, 10.0])]));
}

#[test]
fn nobody_stands_inside_a_closed_mesh_mirrored_or_not() {
    let points = [[-4.0, -1.0, -4.0], [4.0, -1.0, -4.0], [0.0, -1.0, 4.0], [0.0, 12.0, 0.0]];
    let triangles = [[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]];
    for shape in [Shape::triangles(&points, &triangles), Shape::convex(&points, &triangles)] {
        for x in [1.0, -1.0] {
            let axes = [[x, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
            let rock = Body::solid(shape.clone().unwrap(), Area::default());
            assert_eq!(
                mesh([yard(), rock.placed([0.0; 3], axes).unwrap()]).nearest([0.0; 3], 1.5),
                None
            );
        }
    }
}

#[test]
fn a_path_goes_out_of_its_way_for_a_road() {
    let walk = |cost: f32| {
        let areas = [Area::new("grass"), Area::new("road").with_cost(cost).unwrap()];
        let (flat, quads) = (|_: Cell| 0.0, CellRect::new([0, 0], [39, 11]));
        let ground =
            Body::painted_ground(&flat, quads, &areas, |[_, z]| (7..10).contains(&z).into());
        let mesh = mesh([ground.unwrap()]);
        let path = path(&mesh, [2.0, 0.0, 2.0], [38.0, 0.0, 2.0]).unwrap();
        path.polygons.iter().any(|&id| mesh.polygon(id).unwrap().area().material() == "road")
    };
    assert!(walk(0.5));
    assert!(!walk(1.0));
}

#[test]
fn water_is_waded_until_it_is_over_the_head() {
    let shore = |[x, _]: Cell| 1.0 - x as f32 * 0.25;
    let wet = Body::water(
        cuboid([0.0, -9.0, 0.0], [20.0, 0.0, 9.0]),
        Area::new("shallow"),
        Area::new("deep"),
    );
    let mesh = mesh([Body::ground(&shore, CellRect::new([0, 0], [19, 5])).unwrap(), wet]);
    let material = |x: f32| {
        let place = mesh.nearest([x, 1.0 - x * 0.25, 3.0], 0.1)?;
        Some(mesh.polygon(place.polygon)?.area().material())
    };
    assert_eq!(
        [2.0, 6.0, 10.0, 12.0].map(material),
        [Some(""), Some("shallow"), Some("deep"), None]
    );
}

#[test]
fn a_door_has_polygons_of_its_own() {
    let door = Body::door(cuboid([-0.2, 0.0, -0.5], [0.2, 2.0, 0.5]), "gate");
    let mesh = mesh(wall_with_door(1.0, 0.0, 2.2).into_iter().chain([yard(), door]));
    let in_door = mesh.polygons().filter(|polygon| polygon.area().door() == Some("gate"));
    assert!((in_door.map(|polygon| polygon.square_metres()).sum::<f64>() - 0.4 * 0.4).abs() < 1e-6);
}

#[test]
fn a_drop_leads_only_down_and_a_ladder_both_ways() {
    let terrace = |height: f32| block([0.0, 0.0, -10.0], [10.0, height, 10.0]);
    let links =
        |path: hf_nav::Path| path.waypoints.iter().filter_map(|at| at.link).collect::<Vec<_>>();
    let low = mesh([yard(), terrace(1.2)]);
    assert_eq!(links(path(&low, [5.0, 1.2, 3.0], WEST).unwrap()), [LinkKind::Drop]);
    assert_eq!(path(&low, WEST, [5.0, 1.2, 3.0]), None);
    let railed = mesh([yard(), terrace(1.2), block([0.0, 2.0, -10.0], [0.05, 2.05, 10.0])]);
    assert_eq!(railed.links(), []);

    let (mut high, top) = (builder(Agent::default(), [yard(), terrace(4.0)]), [5.0, 4.0, 3.0]);
    assert_eq!(path(high.mesh(), top, WEST), None);
    high.set_ladders(&[[[0.0, 0.0, 1.0], [0.0, 4.0, 1.0]]]).unwrap();
    for (from, to) in [(top, WEST), (WEST, top)] {
        assert_eq!(links(path(high.mesh(), from, to).unwrap()), [LinkKind::Ladder]);
    }
}

#[test]
fn a_world_30_km_away_has_the_same_tiles() {
    let world = |shift: f64| {
        let bodies = wall_with_door(1.0, 0.2, 2.2).into_iter().chain([yard()]);
        let mesh = mesh(bodies.map(|body| turned(body, [shift, 0.0, -shift], 25.0)));
        mesh.tiles().map(|at| mesh.tile(at).unwrap().clone()).collect::<Vec<_>>()
    };
    assert_eq!(world(0.0), world(6.4 * 4700.0));
}

#[test]
fn changing_one_height_rebuilds_one_tile_of_its_ground() {
    let ground = |y: f32| {
        let heights = move |at: Cell| if at == [16, 16] { y } else { 0.0 };
        Body::ground(&heights, CellRect::new([0, 0], [63, 63])).unwrap()
    };
    let mut builder = builder(Agent::default(), [ground(0.0)]);
    builder.set("all", [ground(0.6)]).unwrap();
    assert_eq!((builder.pending(), builder.update()), (1, vec![[2, 2]]));
}

#[test]
fn changing_one_end_of_a_mesh_rebuilds_the_tiles_there() {
    let sheets = |middles: &[[f32; 3]]| {
        let corners = [[-2.0, -2.0], [-2.0, 2.0], [2.0, 0.0]];
        let triangle = |&[x, y, z]: &[f32; 3]| corners.map(|[dx, dz]| [x + dx, y, z + dz]);
        let points: Vec<_> = middles.iter().flat_map(triangle).collect();
        let indices: Vec<_> = (0..points.len() as u32).collect();
        Shape::triangles(&points, indices.as_chunks().0).unwrap()
    };
    let solid =
        |far: f32| Body::solid(sheets(&[[3.2, 0.0, 3.2], [35.2, far, 3.2]]), Area::default());
    let mut ledges = builder(Agent::default(), [solid(0.0)]);
    ledges.set("all", [solid(1.0)]).unwrap();
    assert_eq!((ledges.pending(), ledges.update()), (1, vec![[5, 0]]));
    assert!(ledges.mesh().tile([5, 0]) == mesh([solid(1.0)]).tile([5, 0]));

    // The order of its triangles counts only if water is not level.
    for (second, rebuilt) in [(0.3, 0), (1.2, 1)] {
        let water = |middles: &[_]| Body::water(sheets(middles), Area::default(), Area::default());
        let [one, other] = [[3.2, 0.3, 3.2], [3.3, second, 3.2]];
        let mut pond = builder(Agent::default(), [yard(), water(&[one, other])]);
        pond.set("all", [yard(), water(&[other, one])]).unwrap();
        assert_eq!(pond.pending(), rebuilt);
    }
}

#[test]
fn bad_input_is_refused_by_name() {
    let message = Agent::new(0.0, 1.8).unwrap_err().to_string();
    assert!(message.contains("the agent's radius") && message.contains("0.01"), "{message}");
    assert!(Agent::new(0.3, f32::NAN).is_err() && Agent::default().with_climb(1.8).is_err());
    assert!(Agent::default().with_cell(0.0).is_err() && Area::default().with_cost(0.0).is_err());
    let missing = Shape::triangles(&[[0.0; 3]], &[[0, 0, 7]]);
    assert_eq!(missing.unwrap_err(), NavError::Index { index: 7, points: 1 });
    assert!(Shape::convex(&[[f32::NAN; 3]], &[]).is_err());
    assert!(Body::ground(&|_: Cell| f32::NAN, CellRect::new([0, 0], [1, 1])).is_err());
    assert!(Body::ground(&|_: Cell| 0.0, CellRect::WORLD).is_err());

    let (mut builder, plain) = (Builder::new(Agent::default()), block([-1e6; 3], [1e6; 3]));
    assert!(matches!(builder.set("plain", [plain]), Err(NavError::TooManyTiles { .. })));
    assert_eq!(builder.pending(), 0);
}
