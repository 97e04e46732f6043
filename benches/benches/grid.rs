//! Criterion suite for hf-grid.

use criterion::Criterion;
use hf_grid::{CellRect, HeightSource, Heightfield, History, Layer};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let room = CellRect::new([-100, -100], [155, 155]);

    let (mut layer, mut dirty, mut filled) = (Layer::new("a"), Vec::new(), false);
    criterion.bench_function("grid/fill 256² cells and take the dirty chunks", |bench| {
        bench.iter(|| {
            filled = !filled;
            layer.fill_rect(room, filled).unwrap();
            layer.take_dirty(&mut dirty)
        });
    });

    let (mut layer, mut history) = (hf_benches::hills_layer(256), History::new());
    history.record(&mut layer, |layer| layer.fill_rect(room, true).unwrap());
    criterion.bench_function("grid/undo and redo 256² cells", |bench| {
        bench.iter(|| history.undo(&mut layer) && history.redo(&mut layer));
    });

    let (mut field, mut heights) = (Heightfield::default(), Vec::new());
    criterion.bench_function("grid/read and write 256² heights", |bench| {
        bench.iter(|| {
            field.read(room, &mut heights);
            field.write(room, &heights)
        });
    });
    criterion.final_summary();
}
