use hf_nav::{Agent, Area, Body, Explainer, ObstacleKind};

use crate::support::*;

/// What keeps an agent in the west from the ground at x = 8, and the place where it stops.
fn obstacle(bodies: impl IntoIterator<Item = Body>, y: f32) -> Option<(ObstacleKind, [f32; 3])> {
    let builder = builder(Agent::default(), bodies);
    let reach = builder.mesh().reach(builder.mesh().nearest([-8.0, 0.0, 3.0], 0.1).unwrap());
    let is_goal = |polygon: &hf_nav::Polygon| {
        let [x, height, z] = polygon.nearest([8.0, 3.0]);
        [x, z] == [8.0, 3.0] && (height - y).abs() < 0.3
    };
    assert!(!builder.mesh().polygons().any(|one| is_goal(&one) && reach.contains(one.id())));
    let found = Explainer::new(&builder, &reach).explain([[8.0, 3.0]; 2], is_goal);
    found.map(|obstacle| (obstacle.kind, obstacle.at))
}

#[test]
fn it_names_what_is_wrong_with_a_door_and_finds_the_door() {
    for (wall, expected) in [
        (wall_with_door(0.5, 0.0, 2.2), ObstacleKind::TooNarrow),
        (wall_with_door(1.0, 0.0, 1.5), ObstacleKind::CeilingTooLow),
        (wall_with_door(1.0, 0.6, 2.8), ObstacleKind::StepTooHigh),
    ] {
        let (kind, [x, _, z]) = obstacle(wall.into_iter().chain([yard()]), 0.0).unwrap();
        assert_eq!(kind, expected);
        assert!((-1.0..0.0).contains(&x) && z.abs() < 0.6, "{x}, {z}");
    }
    assert_eq!(obstacle([yard(), block([0.0, 0.0, -11.0], [0.2, 5.0, 11.0])], 0.0), None);
}

#[test]
fn it_tells_a_bank_from_a_moat() {
    let quads = hf_grid::CellRect::new([-10, -10], [9, 9]);
    let bank = |[x, _]: [i32; 2]| x.clamp(0, 3) as f32 * 1.5;
    assert_eq!(
        obstacle([Body::ground(&bank, quads).unwrap()], 4.5).unwrap().0,
        ObstacleKind::TooSteep
    );

    let moat = |[x, _]: [i32; 2]| (x.abs().min(4) - 4) as f32 * 0.9;
    let water = Body::water(
        cuboid([-4.0, -9.0, -11.0], [4.0, -0.1, 11.0]),
        Area::default(),
        Area::default(),
    );
    assert_eq!(
        obstacle([Body::ground(&moat, quads).unwrap(), water], 0.0).unwrap().0,
        ObstacleKind::TooDeep
    );
}
