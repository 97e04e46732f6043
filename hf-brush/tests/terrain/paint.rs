use crate::*;

#[test]
fn weights_sum_to_255_after_ten_thousand_paints() {
    let (ground, mut materials) =
        (Heightfield::default().with_bounds(square(8)), MaterialWeights::new(3));
    for seed in (0..10_000).map(Seed::new) {
        let draw = |index| seed.mix(index).unit();
        let brush = Brush::new(1.0 + 3.0 * draw(0)).unwrap().with_strength(draw(1)).unwrap();
        let (stamp, material) =
            (click([draw(2), draw(3)].map(|t| t * 14.0 - 4.0)), (draw(4) * 7.0) as u8 * 42);
        let mut tool = match seed.bits() % 16 {
            0 => Paint::smooth(),
            1..5 => Paint::erase(material),
            _ => Paint::material(material),
        };
        tool.apply(&mut materials, &ground, Area::stroke(&brush, &stamp)).unwrap();
    }
    assert_eq!(materials.materials().len(), 8);
    for at in square(9).cells() {
        assert_eq!(materials.mix(at).map(|(_, weight)| u32::from(weight)).sum::<u32>(), 255);
    }
}

#[test]
fn erasing_the_only_material_leaves_it_whole() {
    let (mut materials, spot) = (MaterialWeights::new(3), Area::circle([0.0, 0.0], 4.0).unwrap());
    assert!(!Paint::erase(3).apply(&mut materials, &Heightfield::default(), spot).unwrap());
    assert_eq!(materials.mix([0, 0]).collect::<Vec<_>>(), [(3, 255)]);
}

#[test]
fn all_256_materials_can_share_a_tile() {
    let (ground, mut materials) = (Heightfield::default(), MaterialWeights::new(0));
    let place = |id: u8| [id % 16, id / 16].map(f32::from);
    for id in 0..=255 {
        Paint::material(id)
            .apply(&mut materials, &ground, Area::rect(place(id), place(id)).unwrap())
            .unwrap();
    }
    assert!((0..=255).all(|id| materials.material_at(ground.grid(), place(id)) == id));
}

#[test]
fn a_rule_can_replace_one_material_by_height() {
    let ground = Heightfield::from_pattern(|[x, _]| x as f32).with_bounds(square(9));
    let mut materials = MaterialWeights::new(0);
    Paint::material(1)
        .apply(&mut materials, &ground, Area::rect([-9.0, 0.0], [9.0, 0.0]).unwrap())
        .unwrap();
    let rule = Filter::default().with_material(1).with_height(5.0..=f32::INFINITY, 0.0).unwrap();
    Paint::material(2)
        .apply(&mut materials, &ground, Area::everywhere().with_filter(rule))
        .unwrap();
    let found =
        [[4.0, 0.0], [5.0, 0.0], [5.0, 1.0]].map(|at| materials.material_at(ground.grid(), at));
    assert_eq!(found, [1, 2, 0]);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn a_stamp_gives_the_storage_the_brushs_weights_and_undoes_exactly(brush in brushes(), smooth: bool) {
        let (ground, stamp) = (Heightfield::default().with_bounds(square(35)), click([3.5, -1.25]));
        let mut before = MaterialWeights::new(0);
        before.paint(square(35), 1, &heights(&rough(1), square(35)).iter().map(|h| h / 4.0).collect::<Vec<_>>())?;
        let amounts: Vec<f32> = square(35).cells().map(|at| brush.weight(&stamp[0], at.map(|c| c as f32))).collect();
        let (mut found, mut expected, mut history) = (before.clone(), before.clone(), History::new());
        let mut tool = if smooth { Paint::smooth() } else { Paint::material(2) };
        history.record(&mut found, |found| tool.apply(found, &ground, Area::stroke(&brush, &stamp)))?;
        if smooth { expected.smooth(square(35), square(35), &amounts)? } else { expected.paint(square(35), 2, &amounts)? };
        prop_assert_eq!(&found, &expected);
        history.undo(&mut found);
        prop_assert_eq!(found, before);
    }
}
