//! Criterion suite for hf-level.

use std::time::Duration;

use criterion::Criterion;
use hf_benches::{EditedLevel, time};
use hf_io::level::LevelFile;
use hf_level::document::{CellPath, FloorEdit, Lift, TerrainEdit};
use hf_level::{Action, Change, Document, LiveScene, NoFiles, Resolver};

const MOVES: u32 = 50;

/// The mean time of a pointer move, over some drags that are each undone.
fn drags(
    (document, live): (&mut Document, &mut LiveScene),
    files: &mut impl Resolver,
    count: u64,
    (start, extend): (Change, impl Fn([f32; 2]) -> Change),
) -> Duration {
    let mut total = Duration::ZERO;
    for _ in 0..count {
        document.apply(start.clone()).unwrap();
        for step in 1..=MOVES {
            total += time(|| {
                document.amend(extend([step as f32, 20.0])).unwrap();
                live.update(document, files).unwrap()
            });
        }
        document.undo();
        live.update(document, files).unwrap();
    }
    total / MOVES
}

fn sculpting() -> (Change, impl Fn([f32; 2]) -> Change) {
    let stroke = TerrainEdit::Raise(Lift::new(0.1).id("drag").path([[0.0, 20.0]]));
    (Change::Terrain(Action::add(stroke)), |at| Change::Terrain(Action::extend("drag", [at])))
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for name in ["house", "village"] {
        let file = LevelFile::read(format!("../examples/{name}.level.yaml")).unwrap();
        let mut folder = file.folder();
        let scene = file.build(&mut folder).unwrap();
        criterion.bench_function(&format!("level/apply the {name}'s edits"), |bench| {
            bench.iter(|| file.build(&mut folder))
        });
        criterion.bench_function(&format!("level/mesh the {name}"), |bench| {
            bench.iter(|| scene.nodes())
        });
    }

    let file = LevelFile::read("../examples/village.level.yaml").unwrap();
    let (mut document, mut live) = (Document::new(file.level().clone()).unwrap(), LiveScene::new());
    let mut folder = file.folder();
    live.update(&document, &mut folder).unwrap();
    criterion.bench_function("live/a pointer move that sculpts the village", |bench| {
        bench
            .iter_custom(|count| drags((&mut document, &mut live), &mut folder, count, sculpting()))
    });
    criterion.bench_function("live/a pointer move that paints a floor of the village", |bench| {
        let floor = |action| Change::Floor(file.level().floors[0].id.clone().unwrap(), action);
        let start = floor(Action::add(FloorEdit::Brush(CellPath::new([[0, 20]]).id("drag"))));
        let drag = || (start.clone(), |at| floor(Action::extend("drag", [at])));
        bench.iter_custom(|count| drags((&mut document, &mut live), &mut folder, count, drag()))
    });
    for squares in [1, 4] {
        let mut level = None;
        criterion.bench_function(
            &format!("live/a pointer move over {}000 edits", squares * squares),
            |bench| {
                let EditedLevel { document, live } =
                    level.get_or_insert_with(|| EditedLevel::new(squares));
                bench.iter_custom(|count| drags((document, live), &mut NoFiles, count, sculpting()))
            },
        );
    }
    criterion.final_summary();
}
