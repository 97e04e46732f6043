//! Layers against a plain set of cells.

use std::collections::BTreeSet;

use hf_grid::*;
use proptest::collection::vec;
use proptest::prelude::*;

#[derive(Clone, Debug)]
enum Change {
    Strip(Cell, Vec<u64>, bool),
    Rect(Cell, Cell, bool),
    Paint(Cell, u8),
    WallHeight(Cell, Option<u8>),
    Partition(Cell, bool),
    Height(Cell, i8),
}

fn cell() -> impl Strategy<Value = Cell> {
    [-80..80, -80..80]
}

fn fill() -> impl Strategy<Value = Change> {
    let sparse = any::<[u64; 3]>().prop_map(|[a, b, c]| a & b & c);
    prop_oneof![
        (cell(), vec(sparse, 0..80), any::<bool>()).prop_map(|(a, b, c)| Change::Strip(a, b, c)),
        (cell(), cell(), any::<bool>()).prop_map(|(a, b, c)| Change::Rect(a, b, c)),
    ]
}

fn change() -> impl Strategy<Value = Change> {
    prop_oneof![
        fill(),
        (cell(), 0..3u8).prop_map(|(a, b)| Change::Paint(a, b)),
        (cell(), any::<Option<u8>>()).prop_map(|(a, b)| Change::WallHeight(a, b)),
        (cell(), any::<bool>()).prop_map(|(a, b)| Change::Partition(a, b)),
        (cell(), any::<i8>()).prop_map(|(a, b)| Change::Height(a, b)),
    ]
}

fn apply(layer: &mut Layer, change: &Change) {
    match *change {
        Change::Strip(at, ref rows, filled) => _ = layer.fill_strip(at, rows, filled),
        Change::Rect(a, b, filled) => _ = layer.fill_rect(CellRect::new(a, b), filled).unwrap(),
        Change::Paint(at, material) => {
            _ = layer.set_paint(at, CellPaint { material, blend: [0; 3] })
        }
        Change::WallHeight(at, h) => _ = layer.set_wall_height(at, h.map(f32::from)).unwrap(),
        Change::Partition(corner, on) => {
            _ = layer.set_partition(Edge { corner, along: Axis::X }, on)
        }
        Change::Height(at, h) => _ = layer.edit_heightmap(|map| map.set(at, h.into()).unwrap()),
    }
}

fn apply_slowly(cells: &mut BTreeSet<Cell>, change: &Change) {
    let (touched, filled): (Vec<Cell>, bool) = match *change {
        Change::Strip([x, z], ref rows, filled) => {
            let all = (0..rows.len()).flat_map(|j| (0..64).map(move |i| (i, j)));
            let set = all.filter(|&(i, j)| rows[j] >> i & 1 == 1);
            (set.map(|(i, j)| [x + i, z + j as i32]).collect(), filled)
        }
        Change::Rect(a, b, filled) => (CellRect::new(a, b).cells().collect(), filled),
        _ => return,
    };
    for cell in touched {
        _ = if filled { cells.insert(cell) } else { cells.remove(&cell) };
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn cells_and_dirty_chunks_match_a_plain_set(changes in vec(fill(), 1..6), size in 1..70u32, probe in cell()) {
        let (mut layer, mut model, mut dirty) = (Layer::new("a"), BTreeSet::new(), Vec::new());
        layer.set_chunk_size(size).unwrap();
        for change in &changes {
            let before = model.clone();
            apply(&mut layer, change);
            apply_slowly(&mut model, change);
            layer.take_dirty(&mut dirty);
            let near = |&cell: &Cell| CellRect::from(cell).grown(1).chunks(size).cells();
            let expected: BTreeSet<Cell> = before.symmetric_difference(&model).flat_map(near).collect();
            prop_assert_eq!(dirty.iter().copied().collect::<BTreeSet<_>>(), expected);
        }
        prop_assert_eq!(&layer.cells().iter().collect::<BTreeSet<_>>(), &model);
        prop_assert_eq!(layer.cells().len(), model.len() as u64);
        prop_assert_eq!(layer.cells().bounds(), model.iter().map(|&c| CellRect::from(c)).reduce(|a, b| a.union(b)));
        let chunks: BTreeSet<Cell> = model.iter().map(|c| c.map(|v| v.div_euclid(size as i32))).collect();
        prop_assert_eq!(layer.chunks().into_iter().collect::<BTreeSet<_>>(), chunks);

        let mut rows = [0; 70];
        layer.cells().read_strip(probe, &mut rows);
        for [i, j] in CellRect::new([0, 0], [63, 69]).cells() {
            prop_assert_eq!(rows[j as usize] >> i & 1 == 1, model.contains(&[probe[0] + i, probe[1] + j]));
        }
    }

    #[test]
    fn undo_and_redo_pass_through_every_state(strokes in vec(vec(change(), 1..5), 1..6)) {
        let (mut layer, mut history) = (Layer::new("a"), History::new());
        layer.set_heightmap(Some(Heightfield::default()));
        let mut states = vec![layer.clone()];
        for stroke in &strokes {
            layer.begin();
            stroke.iter().for_each(|change| apply(&mut layer, change));
            let changed = history.commit(&mut layer);
            prop_assert_eq!(changed, Some(&layer) != states.last());
            states.extend(changed.then(|| layer.clone()));
        }
        for state in states.iter().rev().skip(1) {
            prop_assert!(history.undo(&mut layer));
            prop_assert_eq!(&layer, state);
        }
        prop_assert!(!history.undo(&mut layer));
        for state in &states[1..] {
            prop_assert!(history.redo(&mut layer));
            prop_assert_eq!(&layer, state);
        }
    }

    #[test]
    fn edges_in_a_window_are_those_that_start_in_it(corners in vec([-6..6, -6..6], 0..60), a in [-6..6, -6..6], b in [-6..6, -6..6]) {
        let mut layer = Layer::new("a");
        let edges: BTreeSet<Edge> = corners.into_iter().map(|corner| Edge { corner, along: Axis::Z }).collect();
        edges.iter().for_each(|&edge| _ = layer.set_partition(edge, true));
        let window = CellRect::new(a, b);
        let expected: Vec<Edge> = edges.into_iter().filter(|e| window.contains(e.corner)).collect();
        prop_assert_eq!(layer.edges_in(window).map(|(edge, _)| edge).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_cell_centre_lies_in_its_cell(cell in cell(), size in 0.1..16f32, angle in -7.0..7f32) {
        let transform = Transform::turned([10.0, 1.0, -3.0], angle).unwrap();
        let grid = PaintGrid::default().with_cell_size(size).unwrap().with_transform(transform);
        prop_assert_eq!(grid.cell_at(grid.cell_centre(cell)), cell);
    }
}

#[test]
fn erasing_everything_gives_back_a_new_layer() {
    let mut layer = Layer::new("a");
    let room = CellRect::new([-70, -3], [70, 3]);
    layer.fill_rect(room, true).unwrap();
    layer.set_paint([5, 0], CellPaint { material: 2, blend: [9, 0, 0] });
    layer.set_wall_height([-70, 0], Some(0.0)).unwrap();
    assert_eq!(layer.wall_height([-70, 0]), Some(0.0));
    layer.fill_rect(room, false).unwrap();
    assert_eq!(layer, Layer::new("a"));
}

#[test]
fn a_quarter_turn_takes_x_to_minus_z() {
    let turned = Transform::turned([0.0; 3], std::f32::consts::FRAC_PI_2).unwrap();
    assert_eq!(turned.to_world([1.0, 0.0, 0.0]), [0.0, 0.0, -1.0]);
}

#[test]
fn far_and_huge_edits_are_refused() {
    let mut layer = Layer::new("a");
    for far in [[i32::MAX, 0], [i32::MIN, i32::MIN], [0, i32::MAX], [CELL_LIMIT + 1, 0]] {
        assert!(!layer.fill_strip(far, &[u64::MAX; 3], true));
        assert!(matches!(layer.fill_rect(far.into(), true), Err(GridError::FarCell(_))));
    }
    let huge = layer.fill_rect(CellRect::new([0, 0], [99_999, 99_999]), true);
    assert!(matches!(huge, Err(GridError::TooLarge { .. })));
    assert!(layer.cells().is_empty());
    layer.fill_strip([CELL_LIMIT - 1, CELL_LIMIT], &[u64::MAX; 3], true);
    assert_eq!(layer.cells().len(), 2);
}

#[test]
fn blend_weights_sum_to_one() {
    assert_eq!(CellPaint::default().weights(), [1.0, 0.0, 0.0, 0.0]);
    assert_eq!(CellPaint { material: 0, blend: [255, 255, 0] }.weights(), [0.0, 0.5, 0.5, 0.0]);
}
