use fidget::context::Tree;
use fidget::jit::JitShape;
use fidget::raster::pixel::{EvalConfig, Image, RenderConfig, render};
use fidget::render::{ImageSize, TileSizes};
use hf_benches::{Mound, MoundScene, Outcome, race, time};
use hf_sdf::Relief;

const COUNT: i32 = 1000;
const SIDE: i32 = 2048;

/// The mound's height, which goes on falling below 0 so that intervals can rule it out.
fn expression(mound: &Mound) -> Tree {
    let (x, z) = (Tree::x() - mound.centre[0], Tree::y() - mound.centre[1]);
    let (to_core, radius) = match mound.rect {
        None => ((x.square() + z.square()).sqrt(), mound.half[0]),
        Some((angle, roundness)) => {
            let ((sin, cos), [a, b]) = (libm::sincosf(angle), mound.half);
            let radius = roundness * a.min(b);
            let u = (x.clone() * cos - z.clone() * sin).abs() - (a - radius);
            let v = (x * sin + z * cos).abs() - (b - radius);
            ((u.max(0.0).square() + v.max(0.0).square()).sqrt(), radius)
        }
    };
    (to_core * -mound.slope + (mound.height + radius * mound.slope)).min(mound.height)
}

/// Balanced, so that pruning keeps few nodes.
fn highest(mounds: &[Mound]) -> Tree {
    match mounds.split_at(mounds.len() / 2) {
        ([], [mound]) => expression(mound),
        (first, second) => highest(first).max(highest(second)),
    }
}

pub fn compose() -> Outcome {
    let mut scene = MoundScene::new(COUNT, SIDE);
    // The peer builds its expression outside the timing, and makes no influence map.
    let shape = JitShape::from(highest(&scene.mounds).max(0.0));
    let mut config = RenderConfig::from_size(ImageSize::from(SIDE as u32));
    config.pixel_perfect = true;
    config.world_to_model = config.image_size.screen_to_world().try_inverse().unwrap();
    let theirs = |sizes: &[usize]| -> Image {
        let tile_sizes = Some(TileSizes::new(sizes).unwrap());
        let eval = EvalConfig { tile_sizes, threads: None, ..EvalConfig::default() };
        render(shape.clone().try_into().unwrap(), &config, &eval).unwrap()
    };
    let tilings: [&[usize]; 7] = [
        &[128, 16],
        &[128, 32],
        &[256, 64],
        &[512, 64],
        &[256, 32],
        &[512, 128, 32],
        &[1024, 256, 64],
    ];
    let least_time = |sizes: &&[usize]| (0..3).map(|_| time(|| theirs(sizes))).min();
    let best = tilings.into_iter().min_by_key(least_time).unwrap();

    let image = theirs(best);
    for (index, (&ours, &id)) in
        scene.relief.heights().iter().zip(scene.relief.influence()).enumerate()
    {
        assert!((ours - image[index].distance().unwrap()).abs() < 2e-3, "at sample {index}");
        assert!(ours == 0.0 || id != Relief::NO_SHAPE && ours <= scene.mounds[id as usize].height);
    }
    race("shapes", || time(|| scene.rebuild()), "fidget", || time(|| theirs(best)))
}

pub fn move_one() -> Outcome {
    // The least time of one move would be that of the smallest mound, so a turn is a mean of many.
    const MOVES: usize = 100;
    let (mut scene, mut whole, mut metres) =
        (MoundScene::new(COUNT, SIDE), MoundScene::new(COUNT, SIDE), 10.0);
    let mut shift = |scene: &mut MoundScene| {
        (0..MOVES).for_each(|index| scene.shift(index, metres));
        metres = -metres;
    };
    shift(&mut scene);
    assert!(scene.relief != whole.relief);
    whole.mounds.clone_from(&scene.mounds);
    whole.rebuild();
    assert!(scene.relief == whole.relief);
    race(
        "shape-move",
        || time(|| shift(&mut scene)) / MOVES as u32,
        "our shapes",
        || time(|| whole.rebuild()),
    )
}
