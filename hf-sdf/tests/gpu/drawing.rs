//! What hf-synth's WGSL draws from a window.

use hf_grid::*;
use hf_sdf::Window;
use hf_synth::Clipmap;

use crate::canvas::{Canvas, Look, SIZE, Scene};

const RED_AND_WHITE: [[u8; 4]; 4] = [[255, 0, 0, 255], [255; 4], [255; 4], [255, 0, 0, 255]];

fn looks() -> Vec<Look> {
    let look = |i: u8| {
        let tint = [1.0, 0.2 * f32::from(i), 1.0 - 0.15 * f32::from(i), 1.0];
        (tint, 0.125 * f32::from(i + 1), (i % 3 != 1).then(|| RED_AND_WHITE.to_vec()))
    };
    (0..6).map(look).collect()
}

fn window_on(ground: &Heightfield, viewer: [f32; 2]) -> Window {
    let mut window = Window::new(ground.grid(), 128).unwrap().with_bounds(ground.bounds());
    window.follow(viewer).unwrap();
    while window.copy_next(ground).is_some() {}
    window
}

/// Looks down on `across` metres round a point, with +z down the picture and heights within 2,000 m.
/// `lean` shifts a place along x for each metre of its height.
fn from_above(window: &Window, centre: [f32; 2], across: f32, lean: f32) -> [[f32; 4]; 4] {
    let (least, scale) = (window.grid().position(window.bounds().min()), 2.0 / across);
    let [x, z] = [0, 1].map(|i| (least[i] as f32 - centre[i]) * scale);
    [
        [scale, 0.0, 0.0, 0.0],
        [lean * scale, 0.0, -0.000_25, 0.0],
        [0.0, -scale, 0.0, 0.0],
        [x, -z, 0.5, 1.0],
    ]
}

/// The place under each pixel of [`from_above`].
fn places(centre: [f32; 2], across: f32) -> impl Iterator<Item = [f32; 2]> {
    let offset = move |pixel: i32| ((pixel as f32 + 0.5) / SIZE as f32 - 0.5) * across;
    CellRect::of_chunk([0, 0], SIZE as u32)
        .cells()
        .map(move |at| [0, 1].map(|i| centre[i] + offset(at[i])))
}

fn plain<'a>(window: &'a Window, looks: &'a [Look]) -> Scene<'a> {
    Scene { window, looks, weights: &[], ids: &[], sun: [0.0; 4], line: [0.0; 4] }
}

fn cliff() -> Heightfield {
    let bump = |[x, z]: Cell| (x * 7 + z * 13).rem_euclid(11) as f32;
    Heightfield::from_pattern(move |[x, z]| bump([x, z]) + if 3 * x + z > 5 { 1000.0 } else { 0.0 })
}

#[test]
fn no_light_shows_through_a_cliff_and_nothing_pops() {
    let (canvas, clipmap, looks) =
        (Canvas::new("four_slots"), Clipmap::new(32, 3).unwrap(), looks());
    for step in -5..5 {
        let viewer = [step as f32 * 4.0, step as f32 * -12.0];
        let window = window_on(&cliff(), viewer);
        let draw = |nudge: f32, lean| {
            let camera = from_above(&window, viewer, 80.0, lean);
            canvas.draw(&plain(&window, &looks), &clipmap, viewer.map(|v| v + nudge), camera)
        };
        for lean in [-0.01, 0.01] {
            assert!(draw(0.3, lean).0.iter().all(|pixel| pixel[3] == 255), "a gap at {viewer:?}");
        }
        let [before, after] = [draw(-1e-4, 0.0).1, draw(0.0, 0.0).1];
        assert!(
            before.iter().zip(&after).all(|(a, b)| (a - b).abs() * 4000.0 < 0.1),
            "a pop at {viewer:?}"
        );
    }
}

#[test]
fn near_the_viewer_the_clipmap_is_the_ground_itself() {
    let grid = SampleGrid::new([3.0, 0.0], [2.0, 1.0]).unwrap();
    let ground = Heightfield::from_pattern(|[x, z]| ((x + 500).pow(2) + 3 * z) as f32 / 16.0)
        .with_grid(grid);
    let (viewer, looks) = ([-990.0, 70.0], vec![([1.0; 4], 1.0, None); 4]);
    let window = window_on(&ground, viewer);
    let scene = Scene { sun: [0.6, 0.8, 0.0, 1.0], ..plain(&window, &looks) };
    let camera = from_above(&window, viewer, 16.0, 0.0);
    let (pixels, depths) =
        Canvas::new("four_slots").draw(&scene, &Clipmap::new(32, 2).unwrap(), viewer, camera);
    for ((place, pixel), depth) in places(viewer, 16.0).zip(pixels).zip(depths) {
        assert!(((0.5 - depth) * 4000.0 - ground.surface_at(place).unwrap().height()).abs() < 0.01);
        let slope = [((place[0] - 3.0) / 2.0 + 500.0) / 16.0, 3.0 / 16.0];
        let light =
            (0.8 - 0.6 * slope[0]) / (1.0 + slope[0] * slope[0] + slope[1] * slope[1]).sqrt();
        assert!((f32::from(pixel[0]) - 255.0 * light).abs() < 1.5, "at {place:?}");
    }
}

#[test]
fn a_coarse_ring_averages_the_furrows_that_it_cannot_show() {
    let furrows = Heightfield::from_pattern(|[x, _]| 8.0 * x.rem_euclid(2) as f32);
    let (window, looks) = (window_on(&furrows, [0.0; 2]), looks());
    // This is in the second ring, short of where that starts to morph.
    let camera = from_above(&window, [37.0, 0.0], 2.0, 0.0);
    let clipmap = Clipmap::new(64, 2).unwrap();
    let (_, depths) =
        Canvas::new("four_slots").draw(&plain(&window, &looks), &clipmap, [0.0; 2], camera);
    assert!(
        depths.iter().all(|depth| ((0.5 - depth) * 4000.0 - 4.0).abs() < 0.01),
        "{}",
        depths[0]
    );
}

#[test]
fn a_hole_and_the_edge_have_the_same_rim_in_every_ring() {
    let mut ground = Heightfield::default().with_bounds(CellRect::new([-3, -99], [99, 99]));
    CellRect::new([5, 3], [10, 9]).cells().for_each(|quad| _ = ground.set_hole(quad, true));
    let (canvas, window, looks) =
        (Canvas::new("four_slots"), window_on(&ground, [0.0; 2]), looks());
    for viewer in [[7.0, 7.0], [35.0, 0.0], [0.0, -50.0], [-100.0, 100.0]] {
        let camera = from_above(&window, [4.0; 2], 32.0, 0.0);
        let (pixels, _) =
            canvas.draw(&plain(&window, &looks), &Clipmap::new(32, 5).unwrap(), viewer, camera);
        let expected = places([4.0; 2], 32.0).map(|place| ground.surface_at(place).is_some());
        assert!(pixels.iter().map(|pixel| pixel[3] == 255).eq(expected), "from {viewer:?}");
    }
}

/// Draws 16 m of flat ground, and compares each pixel with the looks mixed by `share`.
fn assert_mixes(
    stage: &str,
    maps: impl Fn(Cell) -> [[u8; 4]; 2],
    share: impl Fn([f32; 2], u8) -> f32,
) {
    let (window, looks) = (window_on(&Heightfield::default(), [0.0; 2]), looks());
    let (mut ids, mut weights) = (vec![[0; 4]; 256 * 256], vec![[0; 4]; 256 * 256]);
    for sample in CellRect::new([-9; 2], [9; 2]).cells() {
        let index = window.texel(sample)[1] as usize * 256 + window.texel(sample)[0] as usize;
        [ids[index], weights[index]] = maps(sample);
    }
    let scene = Scene { ids: &ids, weights: &weights, ..plain(&window, &looks) };
    let camera = from_above(&window, [0.0; 2], 16.0, 0.0);
    let (pixels, _) =
        Canvas::new(stage).draw(&scene, &Clipmap::new(32, 1).unwrap(), [0.0; 2], camera);
    for (place, pixel) in places([0.0; 2], 16.0).zip(pixels) {
        for channel in 0..3 {
            let part = |(id, (tint, scale, image)): (u8, &Look)| {
                let [u, v] = place.map(|metres| ((metres * scale).rem_euclid(1.0) * 2.0) as usize);
                let texel = image.as_ref().map_or(255, |image| image[2 * v + u][channel]);
                share(place, id) * tint[channel] * f32::from(texel)
            };
            let expected: f32 = (0..).zip(&looks).map(part).sum();
            assert!((f32::from(pixel[channel]) - expected).abs() < 1.5, "{pixel:?} at {place:?}");
        }
    }
}

#[test]
fn slot_a_has_what_the_others_leave() {
    let bcd = |[x, z]: Cell| [(x + 9) * 12, (z + 9) * 9, (x + z) & 40, 255].map(|v| v as u8);
    assert_mixes(
        "four_slots",
        |sample| [[0; 4], bcd(sample)],
        |place, id| {
            let [b, c, d, _] = bcd(place.map(|v| v.round() as i32)).map(f32::from);
            let total = (b + c + d).max(255.0);
            [total - b - c - d, b, c, d, 0.0, 0.0][usize::from(id)] / total
        },
    );
}

#[test]
fn an_array_and_the_full_material_blend_six_materials_between_samples() {
    let mut mixes = MaterialWeights::new(0);
    for (sample, turn) in
        CellRect::new([-9; 2], [9; 2]).cells().flat_map(|s| [(s, 0), (s, 1), (s, 2)])
    {
        let random = Seed::new(turn).at(sample);
        mixes.paint(sample.into(), (random.bits() % 6) as u8, &[random.unit()]).unwrap();
    }
    let maps = |sample: Cell| {
        let (mut ids, mut weights) = ([[0; 4]], [[0; 4]]);
        mixes.export_strongest(sample.into(), &mut ids, &mut weights).unwrap();
        [ids[0], weights[0]]
    };
    let share = |[x, z]: [f32; 2], id| {
        let first = [x.floor() as i32, z.floor() as i32];
        let nearness = |[i, j]: Cell| (1.0 - (x - i as f32).abs()) * (1.0 - (z - j as f32).abs());
        let corners = CellRect::new(first, first.map(|c| c + 1)).cells();
        corners.map(|corner| nearness(corner) * f32::from(mixes.weight(corner, id)) / 255.0).sum()
    };
    assert_mixes("many_materials", maps, share);
    assert_mixes("full_material", maps, share);
}

#[test]
fn grid_lines_are_a_pixel_wide_and_fade_before_they_crowd() {
    let (window, looks) =
        (window_on(&Heightfield::default(), [0.0; 2]), vec![([1.0; 4], 1.0, None); 4]);
    let (canvas, clipmap) = (Canvas::new("four_slots"), Clipmap::new(32, 3).unwrap());
    let scene = Scene { line: [0.0, 0.0, 0.0, 0.25], ..plain(&window, &looks) };
    let draw = |centre, across| {
        canvas.draw(&scene, &clipmap, [0.0; 2], from_above(&window, centre, across, 0.0)).0
    };
    let centre = [1.0 / 32.0; 2];
    for (place, pixel) in places(centre, 16.0).zip(draw(centre, 16.0)) {
        let expected = if place.iter().any(|v| v.fract() == 0.0) { 191 } else { 255 };
        assert!(pixel[0].abs_diff(expected) <= 1, "{pixel:?} at {place:?}");
    }
    assert!(draw(centre, 100.0).iter().all(|pixel| *pixel == [255; 4]));
}
