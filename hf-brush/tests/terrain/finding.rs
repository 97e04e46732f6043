//! Rivers, lakes and roads that are found from the land.

use super::land::{distance, hills, lattice, sampled};
use super::*;

fn in_plan([x, _, z]: [f32; 3]) -> [f32; 2] {
    [x, z]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn rivers_never_climb_and_end_in_other_water(seed: u64, sea in -40.0..0.0f32) {
        let (lattice, finder) = (lattice(97, 8.0), WaterFinder::new(5000.0).unwrap());
        let heights = hills(lattice, seed);
        let waters = finder.with_sea(sea).unwrap().find(lattice, &heights).unwrap();
        prop_assert!(waters.rivers.len() > 3);
        for (index, reach) in waters.rivers.iter().enumerate() {
            prop_assert!(reach.points.windows(2).all(|pair| pair[1][1] <= pair[0][1]));
            let end @ [x, y, z] = reach.points[reach.points.len() - 1];
            let joins = |(at, other): (usize, &RiverReach)| at != index && other.points.contains(&end);
            let is_still = y == sea || waters.lakes.iter().any(|lake| lake.level == y);
            let is_edge = [x, z].iter().any(|&v| v == 0.0 || v == 768.0);
            prop_assert!(is_still || is_edge || waters.rivers.iter().enumerate().any(joins));
            let onward = waters.rivers.iter().filter(|other| other.points[0] == end);
            prop_assert!(onward.into_iter().all(|other| other.width >= reach.width));
        }
    }

    #[test]
    fn a_found_road_keeps_to_its_grade_and_passes_its_stops(seed: u64, grade in 0.05..0.2f32) {
        let lattice = lattice(41, 10.0);
        let heights = hills(lattice, seed);
        let stops = [[23.0, 31.0], [350.0, 180.0], [90.0, 377.0]];
        let way = RoadFinder::new(5.0, grade).unwrap().find(lattice, &heights, None, &stops).unwrap();
        for pair in way.windows(2) {
            let run = distance(in_plan(pair[0]), in_plan(pair[1]));
            prop_assert!((pair[1][1] - pair[0][1]).abs() <= grade * run + 1e-4 && run < 40.0);
        }
        for stop in stops {
            let point = way.iter().find(|&&point| in_plan(point) == stop).unwrap();
            prop_assert!((point[1] - lattice.value_at(&heights, stop)).abs() < 0.01);
        }
    }
}

#[test]
fn a_crater_holds_a_lake_up_to_the_river_in_its_notch() {
    let lattice = lattice(81, 5.0);
    let crater = |at: [f32; 2]| 50.0 - (distance(at, [200.0; 2]) - 100.0).abs() * 0.4;
    let heights = sampled(lattice, |at @ [x, z]| match z == 200.0 && x > 200.0 {
        true => crater(at).min(30.0),
        false => crater(at),
    });
    let waters = WaterFinder::new(10_000.0).unwrap().find(lattice, &heights).unwrap();
    let [lake] = &waters.lakes[..] else { panic!("{:?}", waters.lakes) };
    assert!((29.5..30.0).contains(&lake.level), "{}", lake.level);
    assert!(lake.shore.iter().all(|&corner| (distance(corner, [200.0; 2]) - 50.0).abs() < 5.0));
    let outlet = waters.rivers.iter().find(|reach| reach.points[0][1] == lake.level).unwrap();
    assert!(lake.level - outlet.points[1][1] < 0.05, "{:?}", outlet.points);

    let without_rivers = WaterFinder::new(1e9).unwrap().with_lake_area(100.0).unwrap();
    assert_eq!(without_rivers.find(lattice, &heights).unwrap().lakes[0].level, 30.0);
}

#[test]
fn a_tributary_is_down_at_a_wider_river_before_that_one_takes_its_banks_away() {
    let (lattice, mut meetings) = (lattice(97, 4.0), 0);
    for seed in 0..24 {
        let heights = hills(lattice, seed);
        let rivers = WaterFinder::new(1500.0).unwrap().find(lattice, &heights).unwrap().rivers;
        for (narrow, wide) in
            rivers.iter().flat_map(|one| rivers.iter().map(move |other| (one, other)))
        {
            let is_joined = wide.points[1..].contains(&narrow.points[narrow.points.len() - 1]);
            for &point in narrow.points.iter().filter(|_| is_joined && narrow.width < wide.width) {
                let away = |other: &[f32; 3]| distance(in_plan(point), in_plan(*other));
                let mut beside = wide.points.clone();
                beside.sort_by(|a, b| away(a).total_cmp(&away(b)));
                if (0.1..wide.width).contains(&away(&beside[0])) {
                    // The wide river may itself fall steeply between its two nearest points.
                    let level = beside[0][1].max(beside[1][1]);
                    assert!(point[1] - level < 0.5, "{seed}: {point:?} over {level}");
                    meetings += 1;
                }
            }
        }
    }
    assert!(meetings > 30, "{meetings}");
}

/// The greatest height of a way over the ground, and its greatest depth under it.
fn strays(lattice: Lattice, heights: &[f32], way: &[[f32; 3]]) -> [f32; 2] {
    let above = way.iter().map(|&point| point[1] - lattice.value_at(heights, in_plan(point)));
    above.fold([0.0f32; 2], |[over, under], above| [over.max(above), under.max(-above)])
}

#[test]
fn a_road_climbs_a_steep_slope_in_switchbacks() {
    let lattice = Lattice::new([25, 31], [8.0, 8.0]).unwrap();
    let heights = sampled(lattice, |[_, z]| z * 0.35);
    let stops = [[96.0, 8.0], [96.0, 230.0]];
    let way = RoadFinder::new(5.0, 0.1).unwrap().find(lattice, &heights, None, &stops).unwrap();
    let eastwards: Vec<_> = way.windows(2).map(|pair| pair[1][0] > pair[0][0]).collect();
    assert!(eastwards.windows(2).filter(|pair| pair[0] != pair[1]).count() >= 4);
    assert!(strays(lattice, &heights, &way).iter().all(|&metres| metres < 6.0));
}

#[test]
fn a_road_bridges_or_tunnels_only_where_the_way_round_costs_more() {
    let lattice = lattice(61, 8.0);
    for (sign, side) in [(-1.0, 0), (1.0, 1)] {
        // A gorge or a ridge, which ends well to one side.
        let relief =
            |[x, z]: [f32; 2]| (40.0 - (x - 240.0).abs() * 2.0).clamp(0.0, (400.0 - z).max(0.0));
        let heights = sampled(lattice, |at| sign * relief(at));
        let stray = |cost| {
            let finder = RoadFinder::new(5.0, 0.1).unwrap().with_bridges(4.0, cost).unwrap();
            let stops = [[100.0, 100.0], [380.0, 100.0]];
            let way = finder.with_tunnels(8.0, cost).unwrap().find(lattice, &heights, None, &stops);
            strays(lattice, &heights, &way.unwrap())[side]
        };
        assert!(stray(4.0) > 25.0 && stray(100.0) < 5.0, "{} {}", stray(4.0), stray(100.0));
    }
}

#[test]
fn a_road_crosses_water_where_it_is_narrow_and_clears_it() {
    let lattice = lattice(41, 8.0);
    let is_wet = |[x, z]: [f32; 2]| (x - 160.0).abs() < if z > 200.0 { 10.0 } else { 80.0 };
    let heights = sampled(lattice, |at| if is_wet(at) { -3.0 } else { 0.0 });
    let decks = sampled(lattice, |at| if is_wet(at) { 1.0 } else { -9.0 });
    let (finder, stops) = (RoadFinder::new(5.0, 0.1).unwrap(), [[20.0, 120.0], [300.0, 120.0]]);
    let way = finder.find(lattice, &heights, Some(&decks), &stops).unwrap();
    let over_water: Vec<_> = way.iter().filter(|&&[x, ..]| (x - 160.0).abs() < 9.0).collect();
    assert!(!over_water.is_empty() && over_water.iter().all(|at| at[1] > 0.6 && at[2] > 200.0));
}
