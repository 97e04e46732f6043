//! The rules of a filter that read the ground's form, and clumped and mixed scatter.

use std::f32::consts::FRAC_PI_2;

use super::*;

/// The weight at a sample, which must be about the share of a scatter that stands round it.
fn weight_at(ground: &Heightfield, area: Area, sample: Cell) -> f32 {
    let mut weight = [0.0];
    area.weights(ground, sample.into(), &mut weight).unwrap();
    let [near, far] = [-0.4, 0.4].map(|by| sample.map(|c| c as f32 + by));
    let count = |area: Area| {
        let area = area.within(near, far).unwrap();
        Scatter::new(1, 200.0).unwrap().place(ground, area, ()).unwrap().len() as f32
    };
    assert!((count(area) / count(Area::everywhere()) - weight[0]).abs() < 0.15);
    weight[0]
}

#[test]
fn facing_goes_counter_clockwise_from_north() {
    let (hill, sides) = (cone(50.0, 1.0), [[0, -20], [-20, 0], [0, 20], [20, 0], [90, 0]]);
    let facing = |range: [f32; 2]| {
        let filter = Filter::default().with_facing(range.map(|turns| turns * FRAC_PI_2), 0.1);
        let area = Area::everywhere().with_filter(filter.unwrap());
        sides.map(|side| weight_at(&hill, area, side))
    };
    assert_eq!(facing([-0.5, 0.5]), [1.0, 0.0, 0.0, 0.0, 0.0]);
    assert_eq!(facing([0.5, 2.5]), [0.0, 1.0, 1.0, 0.0, 0.0]);
    assert_eq!(facing([2.5, 0.5]), [1.0, 0.0, 0.0, 1.0, 0.0]);
    assert_eq!(facing([0.0, 4.0]), [1.0, 1.0, 1.0, 1.0, 0.0]);
}

#[test]
fn curvature_tells_ridges_from_hollows() {
    let waves = Heightfield::from_pattern(|[x, _]| 10.0 * libm::cosf(x as f32 / 10.0));
    let curved = |range| {
        let filter = Filter::default().with_curvature(Band::new(range, 0.0).unwrap());
        [0, 16, 31].map(|x| weight_at(&waves, Area::everywhere().with_filter(filter), [x, 0]))
    };
    assert_eq!(curved(0.099..=0.101), [1.0, 0.0, 0.0]);
    assert_eq!(curved(-1.0..=-0.05), [0.0, 0.0, 1.0]);
}

#[test]
fn a_rule_weighs_every_tool() {
    let (rule, flat) = (|[x, _]: [f32; 2]| if x > 0.0 { 0.5 } else { 0.0 }, Heightfield::default());
    let brush = Brush::new(20.0).unwrap().with_falloff(0.0).unwrap();
    let stamp = click([0.0, 0.0]);
    let area = Area::stroke(&brush, &stamp).with_rule(&rule);
    let (mut ground, mut materials) = (flat.clone(), MaterialWeights::new(0));
    Sculpt::raise(2.0).unwrap().apply(&mut ground, area).unwrap();
    Paint::material(1).apply(&mut materials, &flat, area).unwrap();
    let results =
        |x| (ground.height([x, 0]), materials.weight([x, 0], 1), weight_at(&flat, area, [x, 0]));
    assert_eq!([-5, 5].map(results), [(0.0, 0, 0.0), (1.0, 128, 0.5)]);
}

#[test]
fn patches_cover_the_share_that_is_asked_for() {
    for cover in [0.0, 0.1, 0.5, 0.8, 1.0] {
        let patches = Patches::new(3, 10.0, cover).unwrap();
        let weights = square(100).cells().map(|at| patches.weight(at.map(|c| c as f32 * 3.1)));
        let covered = weights.sum::<f32>() / square(100).area() as f32;
        assert!((covered - cover).abs() < 0.025, "{covered} for {cover}");
    }
}

#[test]
fn parts_share_one_pattern_and_clumps_leave_clearings() {
    let (flat, area) = (Heightfield::default(), Area::rect([0.0; 2], [400.0; 2]).unwrap());
    let placed = |scatter: Scatter| scatter.place(&flat, area, ()).unwrap();
    let all = Scatter::new(5, 0.1).unwrap();
    let [most, rest] = [0.0..=0.7, 0.7..=1.0].map(|part| placed(all.with_part(part).unwrap()));
    assert!((most.len() as f32 / placed(all).len() as f32 - 0.7).abs() < 0.02);
    let ids = |lists: &[&[Instance]]| lists.concat().iter().map(Instance::id).collect::<Vec<_>>();
    let [mut mixed, mut whole] = [ids(&[&most, &rest]), ids(&[&placed(all)])];
    [&mut mixed, &mut whole].into_iter().for_each(|ids| ids.sort_unstable());
    assert_eq!(mixed, whole);

    let mut counts = [0; 40 * 40];
    for [x, _, z] in placed(all.with_clumps(40.0, 0.4).unwrap()).iter().map(Instance::position) {
        counts[(z / 10.0) as usize * 40 + (x / 10.0) as usize] += 1;
    }
    let share = |range: std::ops::Range<i32>| {
        counts.iter().filter(|count| range.contains(count)).count() as f32 / 1600.0
    };
    assert!(share(0..1) > 0.3 && share(8..99) > 0.15, "{} {}", share(0..1), share(8..99));
}
