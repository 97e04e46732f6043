//! Criterion suite for hf-solid.

use criterion::Criterion;
use hf_benches::hills_ground;
use hf_grid::{CellRect, Transform};
use hf_solid::{Cave, Course, Outline, Solid, Solids};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut criterion = Criterion::default().configure_from_args();
    let (ground, quads) = (hills_ground(129, 20.0), CellRect::of_chunk([0, 0], 64));
    let at = |point: [f32; 3]| Transform::turned(point, 0.0);

    let mut tower = Solids::new();
    tower.add(Solid::cylinder(5.0, 24.0, 32)?.placed(&at([30.0, 0.0, 30.0])?));
    tower.carve(Solid::cylinder(4.4, 24.0, 32)?.placed(&at([30.0, 12.0, 30.0])?));
    tower.carve(Solid::arch([2.0, 3.0, 3.0], 32)?.placed(&at([30.0, 12.0, 35.0])?));
    criterion.bench_function("solid/mesh a tower with a door", |bench| bench.iter(|| tower.mesh()));

    let path = [[5.0, 10.0, 20.0], [30.0, 2.0, 30.0], [60.0, 0.0, 25.0], [100.0, 0.0, 60.0]];
    let cave = Cave::new(&path, 3.0)?.with_roughness(0.3, 1)?;
    criterion.bench_function("solid/shape a cave of 110 m", |bench| bench.iter(|| cave.solid()));

    let section = Outline::new(&[[-0.5, 0.0], [0.5, 0.0], [0.5, 15.0], [-0.5, 15.0]])?;
    let (mut dug, mut wall) = (Solids::new(), Solids::new());
    dug.carve(cave.solid_within(Solids::reach(Default::default(), quads))?);
    wall.add(Course::new(&path)?.curved(0.5)?.sweep(&section));
    for (name, solids) in [("the tower", tower), ("the cave", dug), ("a curved wall", wall)] {
        criterion.bench_function(&format!("solid/cut a chunk with {name}"), |bench| {
            bench.iter(|| solids.cut(&ground, quads))
        });
    }
    criterion.final_summary();
    Ok(())
}
