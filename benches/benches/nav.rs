//! Criterion suite for hf-nav.

use criterion::Criterion;
use hf_grid::{Cell, CellRect, Seed};
use hf_nav::{Agent, Area, Body, Builder, Shape};

fn height([x, z]: Cell) -> f32 {
    2.0 * libm::sinf(x as f32 * 0.11) * libm::cosf(z as f32 * 0.07)
}

fn post(shape: &Shape, at @ [x, z]: Cell) -> Body {
    let (sin, cos) = libm::sincos(f64::from(x * z));
    let origin = [x.into(), height(at).into(), z.into()];
    let axes = [[cos, 0.0, -sin], [0.0, 1.0, 0.0], [sin, 0.0, cos]];
    Body::solid(shape.clone(), Area::default()).placed(origin, axes).unwrap()
}

/// 128 m by 128 m of hills, with 1,000 posts on them.
fn wood(shape: &Shape) -> Builder {
    let mut builder = Builder::new(Agent::default());
    builder.set("ground", Body::ground(&height, CellRect::of_chunk([0, 0], 128))).unwrap();
    let place = |n| [0, 1].map(|axis| (Seed::new(1).at([n, axis]).unit() * 128.0) as i32);
    builder.set("posts", (0..1000).map(|n| post(shape, place(n)))).unwrap();
    builder.update();
    builder
}

fn nav(c: &mut Criterion) {
    let shape = Shape::cuboid([0.0, 1.0, 0.0], [0.6, 4.0, 0.6]).unwrap();
    c.bench_function("nav/build a wood of 128 m", |b| b.iter(|| wood(&shape)));

    let (mut builder, mut x) = (wood(&shape), 60);
    c.bench_function("nav/move one post", |b| {
        b.iter(|| {
            x = 121 - x;
            builder.set("post", [post(&shape, [x, 60])]).unwrap();
            builder.update()
        });
    });

    let mesh = builder.mesh();
    let [from, to] = [2.0, 126.0].map(|at| mesh.nearest([at, 0.0, at], 5.0).unwrap());
    c.bench_function("nav/nearest", |b| b.iter(|| mesh.nearest([40.0, 0.0, 40.0], 3.0)));
    c.bench_function("nav/path of 175 m", |b| b.iter(|| mesh.path(from, to).unwrap()));
    c.bench_function("nav/reach", |b| b.iter(|| mesh.reach(from)));
    c.bench_function("nav/weld", |b| b.iter(|| mesh.welded(CellRect::WORLD, [0.0; 3])));
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    nav(&mut criterion);
    criterion.final_summary();
}
