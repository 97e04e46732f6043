use allocation_counter::measure;
use hf_grid::{CellRect, Heightfield, History, Layer};

use crate::report;

pub fn run() {
    let area = CellRect::new([0, 0], [4095, 4095]);
    let mut layer = Layer::new("full");
    let held = measure(|| _ = layer.fill_rect(area, true)).bytes_current;
    report("Occupancy of 4,096² cells, bits a cell", held as f64 * 8.0 / area.area() as f64, 1.25);

    let samples = CellRect::new([0, 0], [4096, 4096]);
    let (mut field, heights) = (Heightfield::default(), vec![1.0; samples.area() as usize]);
    let held = measure(|| field.write(samples, &heights).unwrap()).bytes_current;
    report("4,097² heights, bytes a sample", held as f64 / samples.area() as f64, 4.25);

    let mut history = History::new();
    let touch = |field: &mut Heightfield| field.set([100, 100], 2.0).unwrap();
    let held = measure(|| history.record(&mut field, touch)).bytes_current;
    report("Undo of one of those samples, KiB (a tile is 16)", held as f64 / 1024.0, 17.0);
}
