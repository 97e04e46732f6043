use std::ops::ControlFlow;

use crate::*;

/// One thermal step, a pair of samples at a time.
fn slow_slide(
    old: &[f32],
    weights: &[f32],
    bounds: CellRect,
    spacing: [f32; 2],
    talus: f32,
    creep: f32,
) -> Vec<f32> {
    let mut new = old.to_vec();
    for from in bounds.cells() {
        for to in CellRect::from(from).grown(1).cells().filter(|&to| bounds.contains(to)) {
            let distance = libm::hypotf(
                (to[0] - from[0]) as f32 * spacing[0],
                (to[1] - from[1]) as f32 * spacing[1],
            );
            let (from, to) = (bounds.index(from), bounds.index(to));
            let drop = (old[from] - old[to]).max(0.0);
            let excess = drop - drop.min(distance * libm::tanf(talus)) * (1.0 - creep);
            let moved = 0.125 * excess * weights[from].min(weights[to]);
            new[from] -= moved;
            new[to] += moved;
        }
    }
    new
}

/// Heights, water and load after one step of the default rain, with each sample pushing downhill.
fn slow_rain(
    [old, water, load]: [Vec<f32>; 3],
    weights: &[f32],
    bounds: CellRect,
) -> [Vec<f32>; 3] {
    let grain =
        Noise::new(Seed::default(), 24.0).unwrap().with_octaves(3).unwrap().with_gain(0.8).unwrap();
    let mut new = slow_slide(&old, weights, bounds, [1.0; 2], 40f32.to_radians(), 0.025);
    let (mut new_water, mut new_load) = (weights.to_vec(), vec![0.0; old.len()]);
    for (i, at) in bounds.cells().enumerate().filter(|&(i, _)| weights[i] > 0.0) {
        let around = || CellRect::from(at).grown(1).cells().filter(|&to| to != at);
        let fall = |to: Cell| old[i] - old[bounds.index(to)];
        let slope = |to: Cell| {
            (fall(to) / libm::hypotf((to[0] - at[0]) as f32, (to[1] - at[1]) as f32)).max(0.0)
        };
        let most = |value: &dyn Fn(Cell) -> f32| around().map(value).fold(0.0, f32::max);
        let power = water[i].sqrt() * most(&slope);
        let softness = (1.0 + 2.5 * grain.at(at.map(|c| c as f32))).max(0.1) * weights[i] * 0.014;
        let cut = (softness * power).min(most(&fall) / 2.0);
        let share = (0.045 / (6.0 * power * most(&slope) + 0.02)).min(1.0);
        let settled = (load[i] * share).min(most(&|to| -fall(to)) / 2.0) * weights[i];
        new[i] += settled - cut;
        let pull = |to| libm::powf(slope(to), 4.0);
        for to in around().filter(|&to| pull(to) > 0.0) {
            let part = pull(to) / around().map(pull).sum::<f32>();
            new_water[bounds.index(to)] += water[i] * part;
            new_load[bounds.index(to)] += (load[i] + cut - settled) * part;
        }
    }
    [new, new_water, new_load]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn thermal_erosion_matches_pairwise_moves_and_keeps_its_earth(
        brush in brushes(), seed: u64, talus in 0.0..1.2f32, corner in [0..12, 0..12],
    ) {
        let (bounds, grid) = (CellRect::new([-3, -2], corner), SampleGrid::new([0.0; 2], [0.5, 1.5])?);
        let (mut ground, stamp) = (rough(seed).with_bounds(bounds).with_grid(grid), click([1.0, 1.5]));
        let weights: Vec<f32> = bounds.cells().map(|at| brush.weight(&stamp[0], grid.position(at).map(|v| v as f32))).collect();
        let expected = (0..6).fold(heights(&ground, bounds), |old, _| slow_slide(&old, &weights, bounds, grid.spacing(), talus, 0.0));
        let tool = Thermal::default().with_talus(talus)?.with_iterations(6)?;
        let volume = tool.apply(&mut ground, Area::stroke(&brush, &stamp), ())?;
        prop_assert!(heights(&ground, bounds).iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4));
        prop_assert!((volume.cut - volume.fill).abs() < 1e-3);
    }

    #[test]
    fn hydraulic_erosion_matches_water_pushed_sample_by_sample(brush in brushes(), seed: u64) {
        let (brush, stamp, bounds) = (brush.with_radius(7.0)?, click([0.5, 0.0]), square(12));
        let (mut ground, area) = (rough(seed), Area::stroke(&brush, &stamp));
        let weights: Vec<f32> = bounds.cells().map(|at| brush.weight(&stamp[0], at.map(|c| c as f32))).collect();
        let start = [heights(&ground, bounds), weights.clone(), vec![0.0; weights.len()]];
        let [expected, water, _] = (0..4).fold(start, |state, _| slow_rain(state, &weights, bounds));
        let runoff = Hydraulic::default().with_iterations(4)?.apply(&mut ground, area, ())?.unwrap();
        prop_assert!(heights(&ground, bounds).iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4));
        prop_assert!(runoff.samples.cells().zip(runoff.flow).all(|(at, flow)| (flow - water[bounds.index(at)]).abs() < 0.01));
    }

    #[test]
    fn a_region_can_be_eroded_alone(seed: u64, corner in [-30..30, -30..30], hydraulic: bool) {
        let (thermal, rain) = (Thermal::default().with_iterations(5)?, Hydraulic::default().with_iterations(5)?);
        let area = Area::everywhere().with_filter(Filter::default().with_slope(0.3..=1.5, 0.3)?);
        let (mut whole, region) = (rough(seed).with_bounds(square(36)), CellRect::from(corner).grown(4));
        let footprint = if hydraulic { rain.footprint(&whole, area) } else { thermal.footprint(&whole, area) };
        let window = region.grown(footprint.unwrap().reach).intersection(square(36)).unwrap();
        let mut copy = heights(&whole, window);
        let mut part = HeightSliceMut::new(&mut copy, window, SampleGrid::default())?;
        if hydraulic {
            rain.apply(&mut whole, area, ())?;
            rain.apply(&mut part, area, ())?;
        } else {
            thermal.apply(&mut whole, area, ())?;
            thermal.apply(&mut part, area, ())?;
        }
        prop_assert_eq!(heights(&part, region), heights(&whole, region));
        prop_assert_ne!(heights(&part, region), heights(&rough(seed), region));
    }
}

#[test]
fn a_steep_cone_settles_to_the_talus_angle_and_a_gentle_one_stays() {
    let (tool, area) =
        (Thermal::default().with_iterations(600).unwrap(), Area::circle([0.0; 2], 30.0).unwrap());
    assert!(tool.apply(&mut cone(10.0, 0.6), area, ()).unwrap().is_zero());
    let mut ground = cone(20.0, 2.0);
    tool.apply(&mut ground, area, ()).unwrap();
    for [x, z] in square(30).cells() {
        assert!((ground.height([x, z]) - ground.height([x + 1, z])).abs() < 0.72);
        assert_eq!([[-x, z], [z, x]].map(|at| ground.height(at)), [ground.height([x, z]); 2]);
    }
}

#[test]
fn rain_carves_gullies_and_leaves_fans_at_the_foot() {
    let before = cone(40.0, 0.6).with_bounds(square(95));
    let (mut ground, mut history) = (before.clone(), History::new());
    let erode = |ground: &mut _| Hydraulic::default().apply(ground, Area::everywhere(), ());
    let runoff = history.record(&mut ground, erode).unwrap().unwrap();
    let ring = |radius: f32, value: &dyn Fn(Cell) -> f32| -> Vec<f32> {
        let turns = (0..720).map(|step| libm::sincosf(step as f32 / 720.0 * std::f32::consts::TAU));
        turns.map(|(sin, cos)| value([cos, sin].map(|v| (v * radius).round() as i32))).collect()
    };
    let (mean, map) =
        (|all: &[f32]| all.iter().sum::<f32>() / 720.0, |at| runoff.samples.index(at));
    let change = |at| ground.height(at) - before.height(at);

    let flank = ring(30.0, &change);
    let deep = mean(&flank) - 0.5;
    let gullies = flank.windows(2).filter(|pair| pair[0] >= deep && pair[1] < deep).count();
    assert!(mean(&flank) < -1.0 && gullies >= 10, "{gullies} gullies");
    let fans = [68.0, 80.0].map(|radius| mean(&ring(radius, &|at| runoff.deposit[map(at)])));
    assert!(fans[0] > 1.0 && fans[1] < fans[0] && mean(&ring(68.0, &change)) > 1.0, "{fans:?}");
    assert!(runoff.volume.fill < runoff.volume.cut && runoff.volume.fill > 0.5 * runoff.volume.cut);
    history.undo(&mut ground);
    assert_eq!(ground, before);
}

#[test]
fn gullies_join_on_their_way_down() {
    let (mut ground, all) = (cone(70.0, 0.5).with_bounds(square(70)), Area::everywhere());
    Sculpt::noise(Noise::default(), 5.0).unwrap().apply(&mut ground, all).unwrap();
    // Finds the gullies that cross a square round the peak, and follows each to a larger square.
    let heads_and_mouths = |ground: &Heightfield| {
        let is_gully = |&at @ [x, z]: &Cell| {
            let beside =
                if x.abs() == 20 { [[x, z - 1], [x, z + 1]] } else { [[x - 1, z], [x + 1, z]] };
            !square(19).contains(at)
                && beside.iter().all(|&side| ground.height(side) > ground.height(at) + 0.05)
        };
        let lower = |&at: &Cell| {
            let rise = |to: Cell| {
                (ground.height(to) - ground.height(at))
                    / libm::hypotf((to[0] - at[0]) as f32, (to[1] - at[1]) as f32)
            };
            let around = CellRect::from(at)
                .grown(1)
                .cells()
                .filter(|&to| square(65).contains(at) && rise(to) < 0.0);
            around.min_by(|&a, &b| rise(a).total_cmp(&rise(b)))
        };
        let ends = square(25)
            .cells()
            .filter(is_gully)
            .filter_map(|at| std::iter::successors(Some(at), lower).last());
        let ends: Vec<Cell> = ends.filter(|&end| !square(65).contains(end)).collect();
        (ends.len(), ends.iter().collect::<std::collections::BTreeSet<_>>().len())
    };
    assert!(heads_and_mouths(&ground).0 < 3);
    Hydraulic::default().apply(&mut ground, all, ()).unwrap();
    let (heads, mouths) = heads_and_mouths(&ground);
    assert!(heads >= 15 && heads - mouths >= heads / 4, "{heads} gullies end in {mouths}");
}

#[test]
fn rain_changes_neither_level_ground_nor_ground_outside_the_brush() {
    let (brush, stamp) = (Brush::new(10.0).unwrap(), click([5.0, 0.0]));
    let (area, tool) = (Area::stroke(&brush, &stamp), Hydraulic::default());
    assert!(
        tool.apply(&mut Heightfield::flat(7.0).unwrap(), area, ())
            .unwrap()
            .unwrap()
            .volume
            .is_zero()
    );
    let mut ground = cone(30.0, 1.0);
    assert!(tool.apply(&mut ground, area, ()).unwrap().unwrap().volume.cut > 1.0);
    let mut outside =
        square(20).cells().filter(|at| brush.weight(&stamp[0], at.map(|c| c as f32)) == 0.0);
    assert!(outside.all(|at| ground.height(at) == cone(30.0, 1.0).height(at)));
}

#[test]
fn extreme_ground_erodes_to_finite_heights() {
    let cliffs =
        |at| [-WORLD_LIMIT, 0.0, 1e-30, WORLD_LIMIT][Seed::new(1).at(at).bits() as usize % 4];
    for spacing in [[0.001, 0.001], [0.001, 1e5], [1e5, 1e5]] {
        let grid = SampleGrid::new([0.0; 2], spacing).unwrap();
        let mut ground = Heightfield::from_pattern(cliffs).with_bounds(square(9)).with_grid(grid);
        let tool = Hydraulic::default().with_erosion(1.0).unwrap().with_talus(1.57).unwrap();
        let runoff = tool.apply(&mut ground, Area::everywhere(), ()).unwrap().unwrap();
        assert!(runoff.flow.iter().chain(&runoff.deposit).all(|value| value.is_finite()));
        assert!(runoff.volume.cut.is_finite() && runoff.volume.cut > 0.0);
    }
}

#[test]
fn cancelled_erosion_changes_nothing() {
    let (mut ground, mut reports) = (cone(20.0, 2.0).with_bounds(square(9)), Vec::new());
    let third = |done: f32| {
        reports.push(done);
        if reports.len() < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let result = Hydraulic::default().with_iterations(4).unwrap().apply(
        &mut ground,
        Area::everywhere(),
        third,
    );
    assert_eq!((result, reports), (Err(BrushError::Cancelled), vec![0.25, 0.5, 0.75]));
    assert!(ground.stored_areas().is_empty());
}

/// The hash is the same with and without the feature `parallel`, and on every platform.
#[test]
fn erosion_and_scatter_give_the_same_bytes_at_any_thread_count() {
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let hash = pool.install(|| {
            let (mut ground, all) = (cone(90.0, 0.9).with_bounds(square(120)), Area::everywhere());
            Sculpt::noise(Noise::default().with_warp(9.0).unwrap(), 5.0)
                .unwrap()
                .apply(&mut ground, all)
                .unwrap();
            Hydraulic::default().with_iterations(12).unwrap().apply(&mut ground, all, ()).unwrap();
            Thermal::default().with_iterations(6).unwrap().apply(&mut ground, all, ()).unwrap();
            let scatter = Scatter::new(Seed::new(1), 0.3).unwrap().with_alignment(0.5).unwrap();
            let instances = scatter.place(&ground, all, ()).unwrap();
            let values = heights(&ground, square(120))
                .into_iter()
                .chain(instances.iter().flat_map(Instance::matrix));
            values.fold(Seed::new(0), |hash, value| hash.mix(value.to_bits().into()))
        });
        assert_eq!(hash.bits(), 14_014_534_859_921_136_347);
    }
}
