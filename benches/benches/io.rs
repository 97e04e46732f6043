//! Criterion suite for hf-io.

use criterion::Criterion;
use hf_benches::hills;
use hf_grid::{CellRect, Heightfield};
use hf_io::heightmap::{Format, Heights, decode};
use hf_io::level::{Export, LevelFile};

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let ground = Heightfield::from_pattern(|sample| hills(sample, 256, 6) * 200.0);
    let ground = ground.with_bounds(CellRect::new([0, 0], [1024, 1024]));
    let heights = Heights::of(&ground).unwrap();
    for (encoding, name) in
        [(Format::Png16, "a.png"), (Format::Exr32, "a.exr"), (Format::Raw16, "a.r16")]
    {
        criterion.bench_function(&format!("io/write 1,025² as {name}"), |bench| {
            bench.iter(|| heights.encode(encoding))
        });
        let file = heights.encode(encoding).unwrap();
        criterion.bench_function(&format!("io/read 1,025² from {name}"), |bench| {
            bench.iter(|| decode(&file[..], name, &Default::default()).unwrap())
        });
    }

    let path = "../examples/village.level.yaml";
    criterion.bench_function("io/read the village", |bench| bench.iter(|| LevelFile::read(path)));
    let file = LevelFile::read(path).unwrap();
    let scene = file.build(&mut file.folder()).unwrap();
    let nodes = scene.nodes();
    criterion.bench_function("io/write the village as glTF", |bench| {
        bench.iter(|| Export::new(&scene, &nodes).level_glb())
    });
    criterion.final_summary();
}
