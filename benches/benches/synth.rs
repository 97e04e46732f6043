//! Criterion suite for hf-synth.

use criterion::Criterion;
use hf_benches::hills_layer;
use hf_grid::{CellRect, Layer, LayerStack, PaintGrid};
use hf_synth::{Mesh, Mesher, Reconciler, check_meshes};

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let (mut mesher, mut mesh, mut room) = (Mesher::new(), Mesh::default(), Layer::new("room"));
    room.fill_rect(CellRect::new([2, 2], [20, 12]), true).unwrap();
    criterion.bench_function("synth/shell of a room", |bench| {
        bench.iter(|| mesher.shell(&room, [0, 0], &mut mesh))
    });

    let mut stack = LayerStack::new();
    let id = stack.add(hills_layer(1024)).unwrap();
    criterion.bench_function("synth/shells of 1,024² cells of hills", |bench| {
        bench.iter(|| Reconciler::new().update(&mut stack.clone(), &[]).len());
    });

    for storeys in ["one storey", "two storeys"] {
        let (mut scene, mut step) = (Reconciler::new(), 0);
        let mut stack_now = stack.clone();
        scene.update(&mut stack_now, &[]);
        criterion.bench_function(&format!("synth/pointer move over {storeys} of those"), |bench| {
            bench.iter(|| {
                // Each cell of a diagonal is flipped, and then flipped back.
                let cell = [step / 2 % 1024; 2];
                let filled = stack_now[id].cells().contains(cell);
                stack_now[id].fill(cell, !filled);
                step += 1;
                scene.update(&mut stack_now, &[]).len()
            });
        });
        let mut upper = Layer::new(storeys);
        upper.set_grid(PaintGrid::default().with_y(3.0).unwrap()).unwrap();
        stack[id].cells().iter().for_each(|[x, z]| _ = upper.fill([x + 3, z], true));
        stack.add(upper).unwrap();
    }

    let layer = hills_layer(128);
    let mut shell = |chunk| (mesher.shell(&layer, chunk, &mut mesh), mesh.clone());
    let shells: Vec<_> = layer.chunks().into_iter().map(&mut shell).collect();
    criterion.bench_function("synth/check the shells of 128² cells", |bench| {
        bench.iter(|| check_meshes(shells.iter().map(|(place, mesh)| (*place, mesh))));
    });
    criterion.final_summary();
}
