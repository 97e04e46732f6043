//! Criterion suite for hf-io.

use criterion::Criterion;
use hf_benches::hills;
use hf_grid::{CellRect, Heightfield};
use hf_io::level::{LevelFile, height_files, level_glb};

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let ground = Heightfield::from_pattern(|sample| hills(sample, 256, 6) * 200.0);
    let ground = ground.with_bounds(CellRect::new([0, 0], [1024, 1024]));
    let files = height_files(&ground).unwrap();
    criterion.bench_function("io/write 1,025² as EXR and PNG", |bench| {
        bench.iter(|| height_files(&ground))
    });
    criterion.bench_function("io/read that PNG", |bench| {
        bench.iter(|| hf_io::png::decode_heightmap(&files.png))
    });
    criterion
        .bench_function("io/read that EXR", |bench| bench.iter(|| hf_io::exr::decode(&files.exr)));

    let path = "../examples/village.level.yaml";
    criterion.bench_function("io/read the village", |bench| bench.iter(|| LevelFile::read(path)));
    let file = LevelFile::read(path).unwrap();
    let mut scene = file.build(&mut file.folder()).unwrap();
    let nodes = scene.nodes();
    criterion.bench_function("io/write the village as glTF", |bench| {
        bench.iter(|| level_glb(&scene, &nodes))
    });
    criterion.final_summary();
}
