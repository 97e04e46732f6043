use hf_forge::Canvas;
use hf_grid::History;
use proptest::prelude::*;

const INK: [u8; 4] = [1, 2, 3, 255];

fn rows(canvas: &Canvas) -> Vec<String> {
    let row =
        |row: &[[u8; 4]]| row.iter().map(|pixel| if pixel[3] > 0 { '#' } else { '.' }).collect();
    canvas.image().pixels().chunks(canvas.image().size()[0]).map(row).collect()
}

#[test]
fn paint_wraps_only_when_asked_to() {
    let mut canvas = Canvas::new([5, 3]).unwrap();
    canvas.line([3, 1], [6, 1], INK);
    assert_eq!(rows(&canvas), [".....", "...##", "....."]);
    canvas.set_wrap(true);
    canvas.line([4, -1], [6, -1], INK);
    assert_eq!(rows(&canvas), [".....", "...##", "##..#"]);
}

#[test]
fn a_fill_stops_at_lines_and_goes_round_the_edges_if_they_wrap() {
    for (wraps, wanted) in [(false, "###.."), (true, "#####")] {
        let mut canvas = Canvas::new([5, 2]).unwrap();
        canvas.set_wrap(wraps);
        canvas.line([2, 0], [2, 1], [9; 4]);
        canvas.fill([0, 0], INK);
        assert_eq!(rows(&canvas), [wanted; 2]);
        assert_eq!(canvas.pixel([2, 1]), Some([9; 4]));
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    assert!([[0, 4], [4, 65], [usize::MAX; 2]].into_iter().all(|size| Canvas::new(size).is_err()));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn mirrored_strokes_stay_symmetric_and_undo_exactly(
        size in [1..=64usize, 1..=64usize],
        mirror: [bool; 2],
        wraps: bool,
        strokes in prop::collection::vec(([-9..70i16, -9..70i16], [-9..70i16, -9..70i16], any::<[u8; 4]>(), any::<bool>()), 1..6),
    ) {
        let (mut canvas, mut history) = (Canvas::new(size).unwrap(), History::new());
        canvas.set_mirror(mirror);
        canvas.set_wrap(wraps);
        let mut states = vec![canvas.image().clone()];
        for (from, to, color, fills) in strokes {
            history.record(&mut canvas, |canvas| if fills { canvas.fill(from, color) } else { canvas.line(from, to, color) });
            prop_assert!(canvas.pixel(from).is_none_or(|pixel| pixel == color));
            states.push(canvas.image().clone());
        }
        states.dedup();
        let [width, height] = size.map(|side| side as i16);
        for [x, y] in (0..width * height).map(|i| [i % width, i / width]) {
            prop_assert!(!mirror[0] || canvas.pixel([x, y]) == canvas.pixel([width - 1 - x, y]));
            prop_assert!(!mirror[1] || canvas.pixel([x, y]) == canvas.pixel([x, height - 1 - y]));
        }
        for state in states.iter().rev().skip(1) {
            prop_assert!(history.undo(&mut canvas) && canvas.image() == state);
        }
        prop_assert!(!history.undo(&mut canvas));
        for state in &states[1..] {
            prop_assert!(history.redo(&mut canvas) && canvas.image() == state);
        }
    }
}
