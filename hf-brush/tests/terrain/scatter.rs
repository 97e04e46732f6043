use std::collections::BTreeSet;

use crate::*;

fn field(reach: f32) -> Area<'static> {
    Area::rect([-reach; 2], [reach; 2]).unwrap()
}

fn collected(instances: Vec<Instance>) -> Instances {
    let mut set = Instances::new(16.0).unwrap();
    set.extend(instances);
    set
}

fn trees(seed: u64, ground: &Heightfield, area: Area) -> Instances {
    collected(Scatter::new(seed, 0.2).unwrap().place(ground, area, ()).unwrap())
}

fn apart(a: &Instance, b: &Instance) -> f32 {
    libm::hypotf(a.position()[0] - b.position()[0], a.position()[2] - b.position()[2])
}

fn least_distance(all: &[Instance]) -> f32 {
    let pairs = all.iter().enumerate().flat_map(|(i, a)| all[..i].iter().map(move |b| apart(a, b)));
    pairs.fold(f32::MAX, f32::min)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(16))]

    #[test]
    fn any_chunk_size_gives_the_same_instances_none_doubled_or_lost(
        seed: u64, size in 9.0..50.0f32, far in prop_oneof![Just(0.0f32), Just(30_000.0)],
    ) {
        let (ground, scatter) = (rough(seed), Scatter::new(seed, 0.7)?.with_min_distance(0.5)?);
        let area = Area::circle([far, 0.0], 25.0)?.with_filter(Filter::default().with_slope(0.0..=1.0, 0.2)?);
        let mut pieces = Vec::new();
        for chunk in square(3).cells() {
            let corner = |by: i32| [far + (chunk[0] + by) as f32 * size, (chunk[1] + by) as f32 * size];
            pieces.extend(scatter.place(&ground, area.within(corner(0), corner(1))?, ())?);
        }
        let whole = scatter.place(&ground, area, ())?;
        prop_assert!(whole.len() > 200 && least_distance(&whole) > 0.495);
        let footprint = scatter.footprint(&ground, area).unwrap();
        prop_assert!(whole.iter().all(|i| footprint.writes.contains([0, 2].map(|axis| i.position()[axis].floor() as i32))));
        prop_assert_eq!(pieces.len(), whole.len());
        prop_assert_eq!(collected(pieces), collected(whole));
    }

    #[test]
    fn a_drag_scatters_the_same_whole_and_stamp_by_stamp(brush in brushes(), seed: u64) {
        let (ground, stamps) = (Heightfield::default(), Stroke::along(&brush, &[[-9.0, 3.0], [9.0, -4.0]])?);
        let mut pieces = collected(Vec::new());
        for stamp in stamps.chunks(1) {
            pieces.extend(trees(seed, &ground, Area::stroke(&brush, stamp)).iter().copied());
        }
        prop_assert_eq!(pieces, trees(seed, &ground, Area::stroke(&brush, &stamps)));
    }
}

#[test]
fn an_edit_far_away_and_a_filter_move_nothing() {
    let mut ground = Heightfield::default();
    let low = field(40.0).with_filter(Filter::default().with_height(-1.0..=0.0, 0.0).unwrap());
    let mut expected = trees(1, &ground, low);
    Sculpt::raise(5.0).unwrap().apply(&mut ground, field(10.0)).unwrap();
    Sculpt::holes(true).apply(&mut ground, Area::rect([20.0; 2], [30.0; 2]).unwrap()).unwrap();
    let gone = expected.erase(&ground, field(11.0)).unwrap()
        + expected.erase(&ground, Area::rect([20.0; 2], [30.0; 2]).unwrap()).unwrap();
    let mut found = trees(1, &ground, low);
    // One triangle at each of two corners of the raised square is still level.
    assert!(found.erase(&ground, field(11.0)).unwrap() <= 2 && gone > 90);
    assert_eq!(found, expected);
}

#[test]
fn neighbouring_seeds_give_unrelated_patterns() {
    let [a, b] = [1, 2].map(|seed| trees(seed, &Heightfield::default(), field(40.0)));
    let near = a.iter().filter(|a| b.iter().any(|b| apart(a, b) < 0.4)).count() as f32;
    let by_chance = a.len() as f32 * 0.2 * std::f32::consts::PI * 0.16;
    assert!((near / by_chance - 1.0).abs() < 0.3, "{near} for {by_chance}");
    let yaws = |set: &Instances| set.iter().map(|i| i.yaw().to_bits()).collect::<BTreeSet<_>>();
    assert!(yaws(&a).intersection(&yaws(&b)).count() < 3);
}

#[test]
fn areas_far_apart_each_get_the_density_asked_for() {
    let brush = Brush::new(50.0).unwrap().with_falloff(0.0).unwrap().with_shape(BrushShape::Square);
    let centres = [[0.0, 0.0], [30_000.0, -30_000.0], [-9e5, 5e5]];
    let all =
        trees(3, &Heightfield::default(), Area::stroke(&brush, &centres.map(|at| click(at)[0])));
    for [x, _] in centres {
        let count = all.iter().filter(|tree| (tree.position()[0] - x).abs() <= 50.0).count();
        assert!(count.abs_diff(2000) < 50, "{count}");
    }
}

#[test]
fn instances_follow_the_ground_and_are_erased_by_horizontal_distance() {
    let (flat, hill) = (Heightfield::default(), cone(900.0, 2.0));
    let scatter = Scatter::new(Seed::new(1), 0.2).unwrap().with_alignment(1.0).unwrap();
    let mut set = collected(scatter.place(&flat, field(20.0), ()).unwrap());
    set.follow(&hill, Area::everywhere());
    assert_eq!(set, collected(scatter.place(&hill, field(20.0), ()).unwrap()));

    let mut expected = set.clone();
    assert!(
        expected.retain(|tree| libm::hypotf(tree.position()[0], tree.position()[2]) >= 9.0) > 30
    );
    set.erase(&hill, Area::circle([0.0, 0.0], 9.0).unwrap()).unwrap();
    assert_eq!(set, expected);
}

#[test]
fn transforms_keep_to_their_ranges_and_lean_with_the_ground() {
    let scatter = Scatter::new(Seed::new(1), 1.0).unwrap().with_scale(2.0..=3.0).unwrap();
    let scatter = scatter.with_yaw(0.5..=0.5).unwrap().with_alignment(1.0).unwrap();
    let close =
        |a: &[f32], b: [f32; 3], scale: f32| (0..3).all(|i| (a[i] - b[i] * scale).abs() < 1e-5);
    let leaning = scatter.place(&|[x, _]: Cell| 0.75 * x as f32, field(9.0), ()).unwrap();
    assert!(leaning.iter().all(|i| close(&i.matrix()[4..], [-0.6, 0.8, 0.0], i.scale())));
    assert!(
        leaning
            .iter()
            .all(|i| (2.0..=3.0).contains(&i.scale()) && i.matrix()[12..15] == i.position())
    );
    assert!(leaning.iter().any(|i| i.scale() < 2.1) && leaning.iter().any(|i| i.scale() > 2.9));
    let upright = scatter.place(&Heightfield::default(), field(9.0), ()).unwrap()[0];
    assert!(close(
        &upright.matrix(),
        Transform::turned([0.0; 3], 0.5).unwrap().axes()[0].map(|v| v as f32),
        upright.scale()
    ));
}

#[test]
fn one_scatter_can_avoid_another() {
    let ground = Heightfield::default();
    let (mut grass, rocks) = (trees(1, &ground, field(30.0)), trees(2, &ground, field(10.0)));
    let mut expected = grass.clone();
    let near = expected.retain(|blade| rocks.iter().all(|rock| apart(blade, rock) >= 1.5));
    assert!(near > 40);
    assert_eq!((grass.avoid(&rocks, 1.5).unwrap(), grass), (near, expected));
}

#[test]
fn undo_is_exact_down_to_which_chunks_exist() {
    let (ground, mut history, mut changed) = (Heightfield::default(), History::new(), Vec::new());
    let mut set = trees(1, &ground, field(15.0));
    let (start, id) = (set.clone(), set.chunk([0, 0])[0].id());
    set.take_changes(&mut changed);
    assert!(history.record(&mut set, |set| set.erase_id(id) && !set.erase_id(id)));
    set.take_changes(&mut changed);
    assert_eq!((changed, set.len()), (vec![[0, 0]], start.len() - 1));
    let less_one = set.clone();
    history.record(&mut set, |set| set.erase(&ground, field(99.0))).unwrap();
    assert!(set.is_empty() && history.undo(&mut set) && set == less_one);
    assert!(history.undo(&mut set) && set == start);
    assert!(history.redo(&mut set) && history.redo(&mut set) && set.chunks().count() == 0);
}

#[test]
fn cells_get_a_fractional_density_on_top_of_a_turned_floor() {
    let (mut layer, room) = (Layer::new("a"), CellRect::new([-20, -20], [19, 19]));
    let turned = Transform::turned([5.0, 0.0, 0.0], 0.7).unwrap();
    layer
        .set_grid(
            PaintGrid::default()
                .with_cell_size(2.0)
                .unwrap()
                .with_y(3.0)
                .unwrap()
                .with_transform(turned),
        )
        .unwrap();
    paint_rect(&mut layer, room, Ink::Fill).unwrap();
    paint_rect(&mut layer, CellRect::new([0, -20], [19, 19]), Ink::Material(1)).unwrap();
    let scatter = Scatter::new(Seed::new(1), 1.25).unwrap().with_jitter(0.9).unwrap();
    let place = |scatter: Scatter, cells, filter| {
        scatter.place_on_cells(&layer, cells, filter, ()).unwrap()
    };

    let (all, mut counts) = (place(scatter, CellRect::WORLD, Filter::default()), vec![0; 1600]);
    all.iter().for_each(|i| counts[room.index(layer.grid().cell_at(i.position()))] += 1);
    assert!(counts.iter().all(|count| (1..=2).contains(count)) && all.len().abs_diff(2000) < 60);
    assert!(all.iter().all(|i| i.position()[1] == 3.2));

    for scatter in [scatter, scatter.with_min_distance(1.0).unwrap()] {
        let by_material = place(scatter, CellRect::WORLD, Filter::default().with_material(1));
        assert!(by_material.len().abs_diff(1000) < 50);
        assert_eq!(
            least_distance(&by_material) >= 1.0,
            scatter == scatter.with_min_distance(1.0).unwrap()
        );
        let by_cells = place(scatter, CellRect::new([0, -99], [99, 99]), Filter::default());
        assert_eq!(collected(by_material), collected(by_cells));
    }
}
