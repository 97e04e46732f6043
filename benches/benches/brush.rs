//! Criterion suite for hf-brush, and for the noise and queries under it.

use criterion::Criterion;
use hf_benches::{hills_ground, hills_layer};
use hf_brush::*;
use hf_grid::{CellRect, GroundQueries, MaterialWeights, Noise, NoiseKind, SampleGrid, Seed};

fn cells(criterion: &mut Criterion) {
    let (layer, brush) = (hills_layer(512), CellBrush::new(BrushShape::Circle, 8).unwrap());
    criterion.bench_function("brush/draw and clean up a stroke of 400 cells", |bench| {
        let draw = |mut layer| {
            let mut stroke = CellStroke::new(brush.clone(), Ink::Material(1));
            for cell in [[50, 50], [450, 200]] {
                stroke.move_to(&mut layer, cell, 0.0).unwrap();
            }
            CleanUp::default().apply(&mut layer, &stroke)
        };
        bench.iter_batched(|| layer.clone(), draw, criterion::BatchSize::SmallInput);
    });
}

fn terrain(criterion: &mut Criterion) {
    let (ground, brush) = (hills_ground(513, 50.0), Brush::new(64.0).unwrap());
    let stamp = [Stamp::new([250.3, 260.7]).unwrap()];
    let area = Area::stroke(&brush, &stamp);
    let gentle = area.with_filter(Filter::default().with_slope(0.0..=0.5, 0.1).unwrap());
    let sculpts = [
        ("raise", Sculpt::raise(0.01).unwrap(), area),
        ("raise gentle slopes", Sculpt::raise(0.01).unwrap(), gentle),
        ("smooth", Sculpt::smooth(), area),
        ("flatten", Sculpt::flatten(None, Direction::Both).unwrap(), area),
        ("terrace", Sculpt::terrace(4.0, 0.5).unwrap(), area),
        ("noise", Sculpt::noise(Noise::default(), 0.01).unwrap(), area),
    ];
    for (name, mut tool, area) in sculpts {
        on_copies(criterion, name, &ground, |ground| tool.apply(ground, area));
    }
    on_copies(criterion, "thermal erosion", &ground, |ground| {
        Thermal::default().apply(ground, area, ())
    });
    on_copies(criterion, "hydraulic erosion", &ground, |ground| {
        Hydraulic::default().apply(ground, area, ())
    });

    let mut materials = MaterialWeights::new(0);
    Paint::material(1).apply(&mut materials, &ground, gentle).unwrap();
    for (name, mut tool) in [("paint", Paint::material(2)), ("smooth paint", Paint::smooth())] {
        on_copies(criterion, name, &materials, |materials| tool.apply(materials, &ground, area));
    }
    let scatter = Scatter::new(Seed::new(1), 0.5).unwrap();
    on_copies(criterion, "scatter", &(), |()| scatter.place(&ground, area, ()));

    criterion.bench_function("brush/cast a ray over 500 quads", |bench| {
        bench.iter(|| ground.cast_ray([1.0, 60.0, 1.0], [1.0, -0.05, 0.7], 1e3));
    });
}

/// Times each use on a fresh copy, since a tool has less to do on its own result.
fn on_copies<T: Clone, R>(
    criterion: &mut Criterion,
    name: &str,
    input: &T,
    mut work: impl FnMut(&mut T) -> R,
) {
    criterion.bench_function(&format!("brush/{name}, radius 64"), |bench| {
        bench.iter_batched_ref(|| input.clone(), &mut work, criterion::BatchSize::PerIteration);
    });
}

fn noise(criterion: &mut Criterion) {
    let (samples, mut values) = (CellRect::of_chunk([0, 0], 128), vec![0.0; 128 * 128]);
    for kind in [NoiseKind::Value, NoiseKind::Gradient, NoiseKind::Cellular] {
        for warp in [0.0, 20.0] {
            let noise = Noise::default().with_kind(kind).with_warp(warp).unwrap();
            criterion.bench_function(
                &format!("brush/128² of {kind:?} noise, warp {warp}"),
                |bench| {
                    bench.iter(|| noise.fill(SampleGrid::default(), samples, &mut values));
                },
            );
        }
    }
}

fn land(criterion: &mut Criterion) {
    use hf_brush::{Drainage, Lattice, RoadFinder, Valleys, WaterFinder};
    let (lattice, samples) =
        (Lattice::new([256; 2], [8.0; 2]).unwrap(), CellRect::of_chunk([0, 0], 256));
    let design: Vec<_> = samples.cells().map(|at| hf_benches::hills(at, 128, 3) * 300.0).collect();
    let carve = || Valleys::default().begin(lattice, design.clone()).unwrap().finish();
    let (relief, mut drainage) = (carve(), Drainage::new(lattice));
    let (rivers, road) = (WaterFinder::new(5e4).unwrap(), RoadFinder::new(5.0, 0.12).unwrap());
    let mut bench = |name: &str, work: &mut dyn FnMut() -> bool| {
        criterion.bench_function(&format!("brush/{name}, 256²"), |bench| bench.iter(&mut *work));
    };
    bench("valleys", &mut || carve().heights().is_empty());
    bench("valleys refined twice", &mut || relief.changes(2, samples).is_ok());
    bench("routing", &mut || drainage.route(relief.heights()).is_ok());
    bench("finding rivers", &mut || rivers.find(lattice, relief.heights()).is_ok());
    let stops = [[100.0, 100.0], [1900.0, 1500.0]];
    bench("finding a road", &mut || road.find(lattice, relief.heights(), None, &stops).is_ok());
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    cells(&mut criterion);
    terrain(&mut criterion);
    noise(&mut criterion);
    land(&mut criterion);
    criterion.final_summary();
}
