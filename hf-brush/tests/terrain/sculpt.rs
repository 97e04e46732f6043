use proptest::collection::vec;

use crate::*;

fn wedge([u, _]: [f32; 2]) -> f32 {
    u
}

fn tools() -> Vec<Sculpt> {
    let tools = [
        Sculpt::raise(1.5),
        Ok(Sculpt::smooth()),
        Sculpt::flatten(Some(2.0), Direction::Up),
        Sculpt::terrace(1.5, 0.4),
        Sculpt::noise(Noise::default(), 3.0),
        Sculpt::flatten(None, Direction::Both),
        Sculpt::height_stamp(wedge, 5.0, None, Direction::Down),
        Ok(Sculpt::holes(true)),
    ];
    tools.into_iter().map(Result::unwrap).collect()
}

/// Where each of the first five tools takes a sample at full weight.
fn goal(tool: usize, ground: &Heightfield, at: Cell) -> f32 {
    let height = ground.height(at);
    match tool {
        0 => height + 1.5,
        1 => heights(ground, CellRect::from(at).grown(1)).iter().sum::<f32>() / 9.0,
        2 => height.max(2.0),
        3 => {
            let t = (((height / 1.5).fract() - 0.2) / 0.6).clamp(0.0, 1.0);
            1.5 * ((height / 1.5).floor() + t * t * (3.0 - 2.0 * t))
        }
        _ => height + 3.0 * Noise::default().at(ground.grid().position(at).map(|v| v as f32)),
    }
}

fn paths() -> impl Strategy<Value = Vec<[f32; 2]>> {
    vec([-20.0..20.0f32, -20.0..20.0f32], 1..4)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn a_stamp_matches_a_loop_over_samples(
        tool in 0..5usize, brush in brushes(), path in paths(), seed: u64, filtered: bool,
    ) {
        let grid = SampleGrid::new([0.25, -3.0], [1.0, 2.0])?;
        let (before, stamp) = (rough(seed).with_grid(grid), *Stroke::along(&brush, &path)?.last().unwrap());
        let (mut ground, stamps) = (before.clone(), [stamp]);
        let filter = Filter::default().with_height(1.0..=3.0, 0.0)?.with_slope(0.0..=0.8, 0.2)?;
        let area = Area::stroke(&brush, &stamps).with_filter(if filtered { filter } else { Filter::default() });
        let volume = tools()[tool].apply(&mut ground, area)?;

        let (mut cut, mut fill) = (0.0, 0.0);
        for at @ [x, z] in CellRect::new([-80, -42], [80, 42]).cells() {
            let (old, new) = (before.height(at), ground.height(at));
            let mut weight = brush.weight(&stamp, grid.position(at).map(|v| v as f32));
            if filtered {
                let rise = |a, b| before.height(a) - before.height(b);
                let slope = libm::atanf(libm::hypotf(rise([x + 1, z], [x - 1, z]) / 2.0, rise([x, z + 1], [x, z - 1]) / 4.0));
                weight *= f32::from((1.0..=3.0).contains(&old)) * Curve::Smooth.at((slope - 0.8) / 0.2);
            }
            let expected = if weight > 0.0 { old + (goal(tool, &before, at) - old) * weight } else { old };
            prop_assert!((new - expected).abs() < 1e-4, "{new} for {expected} at {at:?}");
            cut += 2.0 * f64::from(old - new).max(0.0);
            fill += 2.0 * f64::from(new - old).max(0.0);
        }
        prop_assert!((volume.cut - cut).abs() + (volume.fill - fill).abs() <= 1e-4 * (cut + fill));
    }

    #[test]
    fn a_drag_is_the_same_in_pieces_keeps_to_its_footprint_and_undoes_exactly(
        tool in 0..8usize, brush in brushes(), path in paths(), seed: u64,
    ) {
        let (before, stamps) = (rough(seed).with_bounds(square(30)), Stroke::along(&brush, &path)?);
        let (mut whole, mut pieces, mut history) = (before.clone(), before.clone(), History::new());
        let (area, mut tool) = (Area::stroke(&brush, &stamps), tools().swap_remove(tool));
        let footprint = tool.footprint(&before, area);
        history.record(&mut whole, |ground| tool.apply(ground, area))?;
        tool.lift();
        for stamp in stamps.chunks(1) {
            tool.apply(&mut pieces, Area::stroke(&brush, stamp))?;
        }
        prop_assert_eq!(&whole, &pieces);

        // Ground that the footprint does not claim to read is changed, and must not matter.
        let is_read = |at| footprint.is_some_and(|footprint| footprint.reads.contains(at));
        let mut other: Vec<f32> = square(30).cells().map(|at| if is_read(at) { before.height(at) } else { 99.0 }).collect();
        tool.lift();
        tool.apply(&mut HeightSliceMut::new(&mut other, square(30), SampleGrid::default())?, area)?;
        for (at, other) in square(30).cells().zip(other) {
            if footprint.is_some_and(|footprint| footprint.writes.contains(at)) {
                prop_assert_eq!(whole.height(at), other);
            } else {
                prop_assert!(whole.height(at) == before.height(at) && !whole.is_hole(at));
            }
        }
        history.undo(&mut whole);
        prop_assert_eq!(&whole, &before);
        history.redo(&mut whole);
        prop_assert_eq!(whole, pieces);
    }

    #[test]
    fn smoothing_gives_the_same_heights_wherever_tile_borders_fall(shift in [-64..64, -64..64], seed: u64) {
        let smoothed = |[dx, dz]: Cell| {
            let bounds = CellRect::new([dx - 9, dz - 9], [dx + 9, dz + 9]);
            let mut ground = Heightfield::default().with_bounds(bounds);
            ground.write(bounds, &heights(&rough(seed), square(9))).unwrap();
            let stamps = [click([dx as f32 + 5.0, dz as f32])[0]; 3];
            Sculpt::smooth().apply(&mut ground, Area::stroke(&Brush::new(12.0).unwrap(), &stamps)).unwrap();
            heights(&ground, bounds)
        };
        prop_assert_eq!(smoothed(shift), smoothed([20, 20]));
    }
}

#[test]
fn smoothing_leaves_plateaus_and_planes_alone_up_to_the_edge() {
    let plane = Heightfield::from_pattern(|[x, z]| 0.5 * x as f32 - 0.25 * z as f32);
    let line = CellRect::new([0, -5], [0, 5]);
    for bounds in [square(70), line] {
        for ground in [Heightfield::flat(500.1).unwrap(), plane.clone()] {
            let mut ground = ground.with_bounds(bounds);
            assert!(Sculpt::smooth().apply(&mut ground, Area::everywhere()).unwrap().is_zero());
            assert!(ground.stored_areas().is_empty());
        }
    }
}

#[test]
fn a_smoothed_cone_stays_symmetric() {
    let (mut ground, stamps) = (cone(20.0, 1.0), [click([0.0, 0.0])[0]; 5]);
    Sculpt::smooth().apply(&mut ground, Area::stroke(&Brush::new(25.0).unwrap(), &stamps)).unwrap();
    assert!(ground.height([0, 0]) < 18.5);
    for [x, z] in square(25).cells() {
        assert_eq!(
            [[-x, z], [x, -z], [z, x]].map(|at| ground.height(at)),
            [ground.height([x, z]); 3]
        );
    }
}

#[test]
fn small_stamps_add_up_at_a_great_height() {
    let (mut ground, stamps) = (Heightfield::flat(1000.0).unwrap(), [click([0.0, 0.0])[0]; 100]);
    Sculpt::raise(0.01)
        .unwrap()
        .apply(&mut ground, Area::stroke(&Brush::default(), &stamps))
        .unwrap();
    assert!((ground.height([0, 0]) - 1001.0).abs() < 0.01);
}

#[test]
fn a_mark_far_from_the_origin_is_centred_on_the_click() {
    let mark = |[x, z]: Cell| {
        let (mut ground, stamp) = (Heightfield::default(), click([x as f32 + 0.25, z as f32]));
        Sculpt::raise(1.0)
            .unwrap()
            .apply(&mut ground, Area::stroke(&Brush::default(), &stamp))
            .unwrap();
        heights(&ground, CellRect::from([x, z]).grown(9))
    };
    assert_eq!(mark([30_000, -30_000]), mark([0, 0]));
}

#[test]
fn sculpting_a_tiling_heightmap_makes_one_bump() {
    let mut layer = Layer::new("field");
    layer.set_heightmap(Some(Heightfield::from_pattern(|[x, _]| x.rem_euclid(16) as f32)));
    let (mut tool, spot) = (Sculpt::raise(5.0).unwrap(), Area::circle([3.0, 3.0], 2.0).unwrap());
    layer.edit_heightmap(|map| tool.apply(map, spot)).unwrap().unwrap();
    assert_eq!([-13, 3, 19, 67].map(|x| layer.ground([x, 3])), [3.0, 8.0, 3.0, 3.0]);
}

#[test]
fn flatten_keeps_the_height_at_the_start_of_each_stroke() {
    let (mut ground, brush) = (Heightfield::from_pattern(|[x, _]| x as f32), Brush::default());
    let mut tool = Sculpt::flatten(None, Direction::Both).unwrap();
    for (start, end) in [(2.5, 40.0), (100.0, 140.0)] {
        let stamps = Stroke::along(&brush, &[[start, 0.0], [end, 0.0]]).unwrap();
        tool.apply(&mut ground, Area::stroke(&brush, &stamps)).unwrap();
        tool.lift();
    }
    assert_eq!([38, 138].map(|x| ground.height([x, 0])), [2.5, 100.0]);
}

#[test]
fn a_material_filter_protects_ground() {
    let (mut ground, mut materials) = (Heightfield::default(), MaterialWeights::new(0));
    materials.paint(CellRect::new([1, 0], [2, 0]), 5, &[0.2, 1.0]).unwrap();
    let area = Area::circle([0.0, 0.0], 9.0).unwrap().with_materials(&materials);
    let off_road = area.with_filter(Filter::default().without_material(5));
    Sculpt::raise(1.0).unwrap().apply(&mut ground, off_road).unwrap();
    assert_eq!([0, 1, 2].map(|x| ground.height([x, 0])), [1.0, 0.8, 0.0]);
}

#[test]
fn a_diagonal_ramp_is_a_plane_between_its_ends() {
    let (mut ground, mut history) = (rough(1), History::new());
    let (before, ramp) =
        (ground.clone(), Ramp::new([0.0, 1.0, 0.0], [30.0, 11.0, 40.0], 6.0).unwrap());
    history.record(&mut ground, |ground| ramp.apply(ground)).unwrap();
    for at @ [x, z] in square(60).cells() {
        let (along, aside) = (3 * x + 4 * z, 4 * x - 3 * z);
        let on_ramp = (0..=250).contains(&along) && aside.abs() <= 15;
        let expected = if on_ramp { 1.0 + along as f32 / 25.0 } else { before.height(at) };
        assert!((ground.height(at) - expected).abs() < 1e-5, "{at:?}");
    }
    history.undo(&mut ground);
    assert_eq!(ground, before);
}

#[test]
fn degenerate_input_is_an_error_or_stays_finite() {
    assert!(Ramp::new([1.0, 0.0, 1.0], [1.0, 5.0, 1.0], 2.0).is_err());
    assert!(Sculpt::terrace(0.0, 0.5).is_err() && Sculpt::raise(f32::NAN).is_err());
    let wild = |[u, _]: [f32; 2]| [f32::NAN, f32::INFINITY, f32::MIN][(u * 2.9) as usize];
    let extremes = [
        Sculpt::raise(WORLD_LIMIT),
        Sculpt::terrace(0.001, 1.0),
        Sculpt::height_stamp(wild, WORLD_LIMIT, None, Direction::Both),
    ];
    let mut ground = Heightfield::flat(WORLD_LIMIT).unwrap();
    for mut tool in extremes.map(Result::unwrap).into_iter().chain(tools()) {
        for area in [Area::circle([0.0, 0.0], 5.0), Area::rect([1.0, 1.0], [1.0, 1.0])] {
            tool.apply(&mut ground, area.unwrap()).unwrap();
        }
    }
    assert!(heights(&ground, square(6)).iter().all(|height| height.abs() <= WORLD_LIMIT));
}

#[test]
fn undo_is_exact_down_to_which_tiles_exist() {
    let (mut ground, mut history) = (Heightfield::default(), History::new());
    let mut states = vec![ground.clone()];
    for (mut tool, x) in
        [(Sculpt::raise(1.0), 0.0), (Sculpt::lower(1.0), 0.0), (Sculpt::raise(2.0), 200.0)]
            .map(|(t, x)| (t.unwrap(), x))
    {
        history
            .record(&mut ground, |ground| tool.apply(ground, Area::circle([x, 0.0], 5.0).unwrap()))
            .unwrap();
        states.push(ground.clone());
    }
    for (redo, state) in [(false, 2), (false, 1), (false, 0), (true, 1), (true, 2), (true, 3)] {
        assert!(if redo { history.redo(&mut ground) } else { history.undo(&mut ground) });
        assert_eq!(
            (&ground, ground.stored_areas()),
            (&states[state], states[state].stored_areas())
        );
    }
}
