//! Criterion suite for hf-level.

use criterion::Criterion;
use hf_io::level::LevelFile;

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for name in ["house", "village"] {
        let file = LevelFile::read(format!("../examples/{name}.level.yaml")).unwrap();
        let mut folder = file.folder();
        let mut scene = file.build(&mut folder).unwrap();
        criterion.bench_function(&format!("level/apply the {name}'s edits"), |bench| {
            bench.iter(|| file.build(&mut folder))
        });
        criterion.bench_function(&format!("level/mesh the {name}"), |bench| {
            bench.iter(|| scene.nodes())
        });
    }
    criterion.final_summary();
}
