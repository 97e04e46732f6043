use std::collections::HashMap;
use std::hint::black_box;

use fast_poisson::Poisson2D;
use hf_benches::{Outcome, race, time};
use hf_brush::{Area, Scatter};
use hf_grid::{Cell, CellRect, Heightfield, Noise, NoiseKind, PoissonDisc, SampleGrid, Seed};
use quick_noise::simd::dispatch_simd;
use quick_noise::{Fbm, Grid, Value};

/// Ours makes whole instances that stand on the ground, where the peer makes only points.
pub fn scatter() -> Outcome {
    const SIDE: f32 = 1300.0;
    let (ground, area) = (Heightfield::default(), Area::rect([0.0; 2], [SIDE; 2]).unwrap());
    let tool =
        Scatter::new(Seed::new(1), PoissonDisc::PACKING).unwrap().with_min_distance(1.0).unwrap();
    let ours = || tool.place(&ground, area, ()).unwrap();
    let theirs = || Poisson2D::new().with_dimensions([SIDE; 2], 1.0).with_seed(1).generate();

    let places: Vec<_> =
        ours().iter().map(|instance| instance.position()).map(|[x, _, z]| [x, z]).collect();
    let peers = theirs();
    assert!(places.len() > 950_000 && places.len() as f64 >= 0.85 * peers.len() as f64);
    assert!(keep_their_distance(&places) && keep_their_distance(&peers));
    race("scatter", || time(ours), "fast_poisson", || time(theirs))
}

/// Allows for the rounding of places to `f32`.
fn keep_their_distance(points: &[[f32; 2]]) -> bool {
    let mut seen = HashMap::<Cell, Vec<[f32; 2]>>::new();
    points.iter().all(|&[x, z]| {
        let cells = CellRect::from([x as i32, z as i32]).grown(1).cells();
        let mut near = cells.filter_map(|cell| seen.get(&cell)).flatten();
        let apart = near.all(|[u, v]| (u - x) * (u - x) + (v - z) * (v - z) > 0.999);
        seen.entry([x as i32, z as i32]).or_default().push([x, z]);
        apart
    })
}

const TILE: usize = 128;
const TILES: i32 = 16;

fn our_tiles(tile: &mut [f32], done: &mut dyn FnMut(&[f32])) {
    let noise = Noise::new(Seed::new(1), 128.0)
        .unwrap()
        .with_kind(NoiseKind::Value)
        .with_octaves(3)
        .unwrap();
    for at in CellRect::new([0, 0], [TILES - 1; 2]).cells() {
        noise.fill(SampleGrid::default(), CellRect::of_chunk(at, TILE as u32), tile).unwrap();
        done(tile);
    }
}

#[dispatch_simd(A)]
fn their_tiles(tile: &mut [f32], done: &mut dyn FnMut(&[f32])) {
    for [x, z] in CellRect::new([0, 0], [TILES - 1; 2]).cells() {
        let grid = Grid::<2, A>::new(TILE, TILE).grid_position(x.into(), z.into()).seed(1);
        grid.builder::<Fbm, Value>().octaves(3).frequency(1.0 / 128.0).fill(tile);
        done(tile);
    }
}

/// The hashes differ, so the two agree in their spread and in how quickly they vary.
pub fn noise() -> Outcome {
    let (mut ours, mut theirs) = (vec![0.0; TILE * TILE], vec![0.0; TILE * TILE]);
    let [a, b] = [our_tiles, their_tiles].map(|tiles| {
        let mut sums = [0.0; 2];
        tiles(&mut ours, &mut |tile| {
            for pair in tile.chunks(2) {
                sums[0] += f64::from(pair[0].abs());
                sums[1] += f64::from((pair[0] - pair[1]).abs());
            }
        });
        sums
    });
    assert!((0..2).all(|i| (a[i] / b[i] - 1.0).abs() < 0.15), "{a:?} and {b:?}");
    race(
        "noise",
        || time(|| our_tiles(&mut ours, &mut |tile| _ = black_box(tile))),
        "quick-noise",
        || time(|| their_tiles(&mut theirs, &mut |tile| _ = black_box(tile))),
    )
}
