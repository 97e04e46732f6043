use hf_grid::{HeightSource, Heightfield, SampleGrid};
use hf_sdf::{Route, Shape};
use proptest::prelude::*;

use crate::support::*;

fn grades(line: &[[f32; 3]]) -> impl Iterator<Item = f32> {
    let run = |pair: &[[f32; 3]]| libm::hypotf(pair[1][0] - pair[0][0], pair[1][2] - pair[0][2]);
    line.windows(2).map(move |pair| (pair[1][1] - pair[0][1]) / run(pair))
}

/// Points from west to east, so that the route never doubles back.
fn winding() -> impl Strategy<Value = Vec<[f32; 2]>> {
    let point = |(i, z)| [i as f32 * 60.0, z];
    prop::collection::vec(-30.0f32..30.0, 2..6)
        .prop_map(move |zs| zs.into_iter().enumerate().map(point).collect())
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn a_road_passes_its_points_and_keeps_its_grade(points in winding(), grade in 0.02f32..0.2) {
        let ground = hills(SampleGrid::default(), 30.0);
        let road = Shape::road(Route::new(&points, 5.0)?.with_grade(grade)?).place(&ground);
        let mut line = road.centre_line();
        for point in points {
            prop_assert!(line.iter().any(|at| libm::hypotf(at[0] - point[0], at[2] - point[1]) < 1e-4));
        }
        prop_assert!(grades(&line).all(|found| found.abs() < grade + 1e-4));
        for at in &mut line {
            let built = road.height_at([at[0], at[2]], 99.0);
            prop_assert!((built - at[1]).abs() < 0.03);
            at[1] = built;
        }
        prop_assert!(grades(&line).all(|found| found.abs() < grade * 1.02));
    }

    #[test]
    fn a_river_runs_downhill_below_the_ground(points in winding()) {
        let ground = hills(SampleGrid::default(), 20.0);
        let river = Shape::river(Route::new(&points, 6.0)?.with_grade(0.3)?, 2.0)?.place(&ground);
        prop_assert!(grades(&river.centre_line()).all(|grade| (-0.301..1e-4).contains(&grade)));
        for [x, bed, z] in river.centre_line() {
            let water = river.water_at([x, z]).unwrap();
            prop_assert!((water - bed - 1.5).abs() < 0.15);
            prop_assert!(water < ground.height([x, z].map(|v| v.round() as i32)) + 0.1);
            prop_assert_eq!(river.water_at([x, 99.0]), None);
        }
    }
}

#[test]
fn a_gentle_slope_is_followed() -> Outcome {
    let slope = |[x, _]: [i32; 2]| x as f32 * 0.05;
    let route = Route::new(&[[0.0, 0.0], [90.0, 0.0]], 4.0)?.with_grade(0.1)?;
    let line = Shape::road(route).place(&slope).centre_line();
    assert!(line.len() > 40 && line.iter().all(|at| (at[1] - at[0] * 0.05).abs() < 1e-4));
    Ok(())
}

#[test]
fn banking_lifts_the_outside_of_a_bend() -> Outcome {
    for side in [1.0, -1.0] {
        let bend = [[-30.0, 30.0], [-21.2, 8.8], [0.0, 0.0], [21.2, 8.8], [30.0, 30.0]];
        let route = Route::new(&bend.map(|[x, z]| [x, z * side]), 6.0)?.with_banking(0.1)?;
        let road = Shape::road(route).place(&flat());
        let [outer, inner] = [-2.0, 2.0].map(|z| road.height_at([0.0, z * side], 0.0));
        assert!((outer - 0.2).abs() < 0.01 && (inner + 0.2).abs() < 0.01, "{outer} {inner}");
    }
    Ok(())
}

#[test]
fn a_hairpin_leaves_no_step_between_its_legs() -> Outcome {
    let points = [[0.0, 0.0], [60.0, 0.0], [68.0, 8.0], [60.0, 16.0], [0.0, 16.0]];
    let route = Route::new(&points, 4.0)?.with_heights(&[0.0, 4.0, 4.5, 5.0, 9.0])?;
    let road = Shape::road(route).with_skirt(20.0)?.place(&flat());
    let across: Vec<_> = (0..160).map(|i| road.height_at([10.0, i as f32 / 10.0], 4.0)).collect();
    assert!(across[159] - across[0] > 7.0);
    assert!(across.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.2));
    Ok(())
}

#[test]
fn a_second_road_crosses_the_first_at_its_height() -> Outcome {
    let mut ground = Heightfield::flat(0.0)?;
    let causeway = Route::new(&[[-60.0, -60.0], [60.0, 60.0]], 6.0)?.with_heights(&[4.0, 4.0])?;
    let first = Shape::road(causeway).place(&ground);
    first.apply(&mut ground)?;
    let second = Shape::road(Route::new(&[[-60.0, 60.0], [60.0, -60.0]], 4.0)?.with_grade(0.1)?);
    assert!(second.place(&ground).height_at([0.0; 2], 4.0) < 3.0);
    second.place_joining(&ground, [&first]).apply(&mut ground)?;
    assert!((-50..50).all(|i| (ground.height([i, i]) - 4.0).abs() < 0.1));
    let climbs = (-59..59).map(|i| ground.height([i + 1, -i - 1]) - ground.height([i, -i]));
    assert!(climbs.map(f32::abs).fold(0.0, f32::max) < 0.145);
    Ok(())
}

#[test]
fn roads_and_rivers_follow_the_ground_unless_told_otherwise() {
    let route = Route::new(&[[0.0, 0.0], [60.0, 0.0]], 5.0).unwrap();
    let (path, road) = (Shape::path(route.clone()), Shape::road(route.clone()));
    let middles = [path, road, Shape::river(route, 2.0).unwrap()].map(|shape| {
        let line = shape.place(&|_| 12.0).centre_line();
        line[line.len() / 2][1]
    });
    assert_eq!(middles, [0.0, 12.0, 10.0]);
}

/// Eight points round a circle of radius 40, from the one numbered `first` and back to it.
fn ring(first: usize) -> Route {
    let point = |index: usize| {
        let (sin, cos) = libm::sincosf((index % 8) as f32 * std::f32::consts::FRAC_PI_4);
        [40.0 * cos, 40.0 * sin]
    };
    Route::new(&Vec::from_iter((first..=first + 8).map(point)), 6.0).unwrap()
}

#[test]
fn a_closed_road_is_the_same_wherever_it_starts() {
    let ground = hills(SampleGrid::default(), 12.0);
    let road = |first| Shape::road(ring(first).with_banking(0.17).unwrap()).place(&ground);
    let (ours, other) = (road(0), road(3));
    for at in hf_grid::CellRect::new([-50, -50], [50, 50]).cells().map(|at| at.map(|c| c as f32)) {
        assert!((ours.height_at(at, 0.0) - other.height_at(at, 0.0)).abs() < 1e-3, "{at:?}");
    }
    let lean = (ours.height_at([42.0, 0.0], 0.0) - ours.height_at([38.0, 0.0], 0.0)) / 4.0;
    assert!((lean - libm::tanf(0.17)).abs() < 0.005, "{lean}");
    let line = ours.centre_line();
    let [after, before] =
        [line[1], line[line.len() - 2]].map(|[x, _, z]| libm::atanf((x - 40.0) / z));
    assert!((after - before).abs().to_degrees() < 7.5);
}

#[test]
fn a_moat_is_level() {
    let line = Shape::river(ring(0), 1.0)
        .unwrap()
        .place(&hills(SampleGrid::default(), 12.0))
        .centre_line();
    assert!(line.iter().all(|point| point[1] == line[0][1]));
}
