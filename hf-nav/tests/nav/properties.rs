//! Random worlds.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3};
use hf_grid::{Cell, CellRect, Seed};
use hf_nav::{Agent, Area, Body, Builder, NavMesh, Shape};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::*;

/// A stream of numbers between two ends.
fn dice(seed: u64) -> impl FnMut(f32, f32) -> f32 {
    let mut count = 0;
    move |least, most| {
        count += 1;
        least + (most - least) * Seed::new(seed).at([count, 0]).unit()
    }
}

fn hills(seed: u64) -> Body {
    let height = |at: Cell| Seed::new(seed).at(at).unit() * 0.9 * (seed % 3) as f32 / 2.0;
    let areas = [
        Area::new("grass"),
        Area::new("road").with_cost(0.5).unwrap(),
        Area::new("lava").forbidden(),
    ];
    let paint = |at: Cell| (Seed::new(!seed).at(at).unit() * 2.04) as u8;
    Body::painted_ground(&height, CellRect::new([-7, -7], [6, 6]), &areas, paint).unwrap()
}

/// A tilted slab, a post, a door or some loose triangles, anywhere up to three storeys high.
fn clutter(seed: u64) -> Body {
    let mut roll = dice(seed);
    let body = match roll(0.0, 6.0) as u8 {
        0..3 => block([0.0; 3], [roll(0.5, 8.0), roll(0.0, 0.4), roll(0.5, 5.0)]),
        3 => block([0.0, -3.0, 0.0], [roll(0.0, 2.0), 0.0, roll(0.0, 0.4)]),
        4 => Body::door(cuboid([0.0, -3.0, 0.0], [roll(0.0, 2.0), 3.0, roll(0.0, 1.0)]), "door"),
        _ => {
            let points = [(); 5].map(|()| [roll(-4.0, 4.0), roll(-1.0, 1.0), roll(-4.0, 4.0)]);
            let shape = Shape::triangles(&points, &[[0, 1, 2], [2, 1, 3], [3, 4, 0], [1, 1, 4]]);
            Body::solid(shape.unwrap(), Area::new("shard"))
        }
    };
    let ((sin, cos), tilt) =
        (libm::sincos(roll(0.0, 6.3).into()), f64::from(roll(-0.9, 0.6).max(0.0)));
    let origin = [roll(-7.0, 7.0), roll(0.0, 6.0), roll(-7.0, 7.0)].map(f64::from);
    body.placed(origin, [[cos, tilt, -sin], [0.0, 1.0, 0.0], [sin, 0.0, cos]]).unwrap()
}

fn world(seed: u64) -> impl Iterator<Item = Body> {
    (0..25).map(move |n| clutter(seed.wrapping_add(n))).chain([hills(seed)])
}

fn agent(seed: u64) -> Agent {
    let mut roll = dice(!seed);
    let agent = Agent::new(roll(0.15, 0.5), roll(0.5, 2.0)).unwrap();
    let agent = agent.with_cell(agent.radius() / roll(1.0, 3.5)).unwrap();
    let odd =
        agent.with_climb(agent.height() * roll(0.0, 0.9)).unwrap().with_slope(roll(0.2, 1.48));
    if seed.is_multiple_of(2) { Agent::default() } else { odd.unwrap() }
}

/// The welded faces that can be reached from one across shared edges, as an engine would see them.
fn joined_faces(mesh: &NavMesh, first: usize) -> BTreeSet<usize> {
    let faces = mesh.welded(CellRect::WORLD, [0.0; 3]).faces;
    let edges = |face: usize| {
        let corners = &faces[face].corners;
        (0..corners.len()).map(|at| [corners[at], corners[(at + 1) % corners.len()]])
    };
    let owners: BTreeMap<_, _> =
        (0..faces.len()).flat_map(|at| edges(at).map(move |edge| (edge, at))).collect();
    let (mut found, mut frontier) = (BTreeSet::from([first]), vec![first]);
    while let Some(face) = frontier.pop() {
        let across = edges(face).filter_map(|[a, b]| owners.get(&[b, a]).copied());
        frontier.extend(across.filter(|&next| found.insert(next)));
    }
    found
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(21), failure_persistence: None, max_shrink_iters: 0, cases: std::env::var("PROPTEST_CASES").map_or(32, |cases| cases.parse().unwrap()), ..Config::default() })]

    #[test]
    fn any_clutter_gives_a_sound_mesh_for_any_agent(seed: u64) {
        builder(agent(seed), world(seed));
    }

    #[test]
    fn the_mesh_keeps_a_radius_from_turned_walls_and_little_more(seed: u64) {
        let mut roll = dice(seed);
        let walls = [(); 12].map(|()| {
            (Vec2::new(roll(-8.0, 8.0), roll(-8.0, 8.0)), Vec2::new(roll(0.0, 3.0), roll(0.0, 0.3)), roll(0.0, 180.0))
        });
        let bodies = walls.map(|(at, half, degrees)| {
            let wall = block([-half.x, 0.0, -half.y], [half.x, 3.0, half.y]);
            turned(wall, [at.x.into(), 0.0, at.y.into()], degrees.into())
        });
        let mesh = mesh(bodies.into_iter().chain([yard()]));
        for _ in 0..2000 {
            let point = Vec2::new(roll(-9.0, 9.0), roll(-9.0, 9.0));
            let clearance = walls.iter().map(|&(at, half, degrees)| {
                let (sin, cos) = libm::sincosf(degrees.to_radians());
                (Vec2::new(cos, sin).rotate(point - at).abs() - half).max(Vec2::ZERO).length()
            });
            let clearance = clearance.fold(f32::MAX, f32::min);
            let is_walkable = mesh.nearest([point.x, 0.0, point.y], 1e-4).is_some();
            prop_assert!(if is_walkable { clearance > 0.15 } else { clearance < 0.65 }, "{clearance} at {point}");
        }
    }

    #[test]
    fn paths_stay_on_the_mesh_and_exist_just_where_there_is_reach(seed: u64) {
        let mesh = builder(Agent::default().with_drop(0.0).unwrap(), world(seed)).into_mesh();
        let (places, mut roll) = (mesh.polygons().collect::<Vec<_>>(), dice(seed));
        let place = |at: usize| mesh.nearest_where(places[at].middle(), 1.0, |one| one.id() == places[at].id()).unwrap();
        let first = roll(0.0, places.len() as f32) as usize;
        let reach = mesh.reach(place(first));
        let reached: BTreeSet<_> = (0..places.len()).filter(|&at| reach.contains(places[at].id())).collect();
        prop_assert_eq!(&reached, &joined_faces(&mesh, first));
        for goal in [(); 12].map(|()| roll(0.0, places.len() as f32) as usize) {
            let path = mesh.path(place(first), place(goal));
            prop_assert_eq!(path.is_some(), reached.contains(&goal));
            for leg in path.iter().flat_map(|path| path.waypoints.windows(2)) {
                let point = Vec3::from(leg[0].position).lerp(leg[1].position.into(), roll(0.0, 1.0));
                let is_under = |one: &hf_nav::Polygon| {
                    let [x, _, z] = one.nearest([point.x, point.z]);
                    Vec2::new(x - point.x, z - point.z).length() < 1e-4
                };
                prop_assert!(mesh.nearest_where(point, 0.2, is_under).is_some(), "{point}");
            }
        }
    }

    #[test]
    fn edits_in_any_order_and_parts_built_apart_give_the_same_mesh(seed: u64) {
        let (agent, bodies) = (agent(seed), (0..).zip(world(seed)).collect::<Vec<(u64, _)>>());
        let built = |mut builder: Builder| {
            bodies.iter().for_each(|(n, body)| builder.set(&n.to_string(), [body.clone()]).unwrap());
            builder.update();
            builder.into_mesh()
        };
        let whole = built(Builder::new(agent));

        let mut edited = Builder::new(agent);
        for (n, body) in world(!seed).enumerate().collect::<Vec<_>>().into_iter().rev() {
            edited.set(&n.to_string(), [body]).unwrap();
            edited.set("gone", [clutter(n as u64)]).unwrap();
            edited.update_some(2);
        }
        edited.update();
        edited.set("gone", []).unwrap();
        prop_assert!(built(edited) == whole);

        let mut parts = built(Builder::within(agent, CellRect::new([-99, -99], [-1, 99])));
        prop_assert!(parts.merge(&built(Builder::within(agent, CellRect::new([0, -99], [99, 99])))));
        prop_assert!(parts == whole);
    }
}
