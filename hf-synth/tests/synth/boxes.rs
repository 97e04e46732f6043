use std::collections::BTreeSet;

use hf_grid::*;
use hf_synth::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::*;

fn slow_floors(layer: &Layer, chunk: CellRect) -> Vec<CellRect> {
    let mut unused: BTreeSet<Cell> =
        chunk.cells().filter(|&cell| layer.cells().contains(cell)).collect();
    let mut rects = Vec::new();
    for [x, z] in chunk.cells() {
        if unused.contains(&[x, z]) {
            let last_x = (x..).take_while(|&x| unused.contains(&[x, z])).last().unwrap();
            let last_z =
                (z..).take_while(|&z| (x..=last_x).all(|x| unused.contains(&[x, z]))).last();
            let rect = CellRect::new([x, z], [last_x, last_z.unwrap()]);
            rect.cells().for_each(|cell| _ = unused.remove(&cell));
            rects.push(rect);
        }
    }
    rects
}

/// Each run as its first cell, its last cell and its outward step.
fn slow_walls(layer: &Layer, chunk: CellRect) -> BTreeSet<[Cell; 3]> {
    let mut runs = BTreeSet::new();
    for [dx, dz] in [[0, -1], [0, 1], [-1, 0], [1, 0]] {
        let filled = |cell| layer.cells().contains(cell);
        let wall = |[x, z]: Cell| {
            (chunk.contains([x, z]) && filled([x, z]) && !filled([x + dx, z + dz]))
                .then(|| layer.wall_height([x, z]))
        };
        for [x, z] in chunk.cells() {
            let along = |n: i32| [x + n * i32::abs(dz), z + n * i32::abs(dx)];
            if wall([x, z]).is_some() && wall(along(-1)) != wall([x, z]) {
                let last = (0..).map(along).take_while(|&cell| wall(cell) == wall([x, z])).last();
                runs.insert([[x, z], last.unwrap(), [dx, dz]]);
            }
        }
    }
    runs
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn boxes_match_a_cell_by_cell_scan(
        rects in vec(([-70..70, -70..70], [0..90, 0..30], any::<bool>()), 1..30),
        tall in vec([-40..40, -40..40], 0..200),
        size in prop_oneof![1..70u32, 61..66u32, 126..130u32, Just(256)],
        chunk in [-1..1, -1..1],
    ) {
        let mut layer = Layer::new("a");
        layer.set_chunk_size(size).unwrap();
        for ([x, z], [w, d], filled) in rects {
            layer.fill_rect(CellRect::new([x, z], [x + w, z + d]), filled).unwrap();
        }
        tall.into_iter().for_each(|cell| _ = layer.set_wall_height(cell, Some(5.0)));
        let (mut boxes, area) = (ChunkBoxes::new(), CellRect::of_chunk(chunk, size));
        boxes.build(&layer, [0, 0]);
        boxes.build(&layer, chunk);
        prop_assert_eq!(boxes.floors().iter().map(FloorRect::cells).collect::<Vec<_>>(), slow_floors(&layer, area));
        let mut walls: Vec<_> = boxes.walls().iter().map(|w| [w.cells().min(), w.cells().max(), w.outward()]).collect();
        walls.sort_unstable();
        prop_assert_eq!(walls, Vec::from_iter(slow_walls(&layer, area)));
    }
}

#[test]
fn a_wall_box_stands_outside_its_cells() {
    let layer = room("layer_0", 0.0, [-1, -65], [-1, -65]);
    let mut boxes = ChunkBoxes::new();
    boxes.build(&layer, [-1, -3]);
    let wall = boxes.walls().iter().find(|wall| wall.outward() == [0, -1]).unwrap();
    assert_eq!(wall.id("layer_0").to_string(), "hf:wall:v1:layer_0:-1,-3:-1,-65->0,-65:0,-1");
    assert_eq!(wall.cuboid(&layer).transform.origin().map(|v| v as f32), [-0.5, 1.5, -65.1]);
    assert_eq!(wall.cuboid(&layer).size, [1.0, 3.0, 0.2]);
}
