//! The fast paths beside slow ones that can be trusted on sight.

use std::ops::ControlFlow;

use fearless_simd::Level;
use glam::Vec2;
use hf_grid::Seed;
use proptest::prelude::*;

use crate::paint::light::Light;
use crate::paint::mark::{Mark, Outline};
use crate::paint::snap::Snapper;
use crate::paint::surface::Surface;
use crate::paint::{Block, Print, SIDE, Tiling};
use crate::pattern::{Budget, Figure, Sheet, Source};
use crate::plan::Plan;
use crate::recipe::{Bond, CourseGrid, Pattern, Preset};
use crate::{Color, NoFiles, Recipe};

fn sheet(tiling: Tiling, pattern: Pattern, seed: u64) -> Sheet {
    let source = Source { figure: Figure::Pattern(pattern), seed: Seed::new(seed) };
    Sheet::lay(tiling, &source, &mut Budget::new(tiling)).unwrap()
}

/// Each pixel's cover and tone.
fn drawn(tiling: Tiling, sheet: &Sheet) -> Vec<[f32; 2]> {
    let (size, mut print) = (tiling.size, Print::default());
    let mut all = vec![[0.0; 2]; size * size];
    for origin in (0..size).step_by(SIDE).flat_map(|y| (0..size).step_by(SIDE).map(move |x| [x, y]))
    {
        let block = Block { tiling, origin };
        sheet.draw(block, &mut print);
        for (x, y) in (0..block.extent(1)).flat_map(|y| (0..block.extent(0)).map(move |x| (x, y))) {
            all[(origin[1] + y) * size + origin[0] + x] =
                [print.cover[y * SIDE + x], print.tone[y * SIDE + x]];
        }
    }
    all
}

fn distance(mark: &Mark, at: Vec2) -> f32 {
    match &mark.outline {
        Outline::Blob(blob) => {
            let unit = Vec2::from(blob.to_unit.map(|axis| axis.dot(at)));
            let angle = libm::atan2f(unit.y, unit.x);
            let wave = |(lobe, turns): (&Vec2, f32)| {
                lobe.x * libm::cosf(turns * angle) + lobe.y * libm::sinf(turns * angle)
            };
            let outline = 1.0 + blob.lobes.iter().zip([2.0, 3.0, 5.0]).map(wave).sum::<f32>();
            (unit.length() / outline - 1.0) * blob.radius
        }
        Outline::Stroke(stroke) => {
            let along = (at.dot(stroke.half) / stroke.half.length_squared()).clamp(-1.0, 1.0);
            let [first, last] = stroke.radii;
            at.distance(stroke.half * along) - (first + (last - first) * (along + 1.0) / 2.0)
        }
        Outline::Slab(slab) => {
            let past = || slab.sides.iter().map(|(normal, out)| normal.dot(at) - out);
            let outside =
                past().filter(|&past| past > 0.0).map(|past| past * past).sum::<f32>().sqrt();
            outside + past().fold(f32::MIN, f32::max).min(0.0) - slab.rounding
        }
    }
}

fn unworn_patterns() -> impl Strategy<Value = Pattern> {
    let patterns = serde_json::json!([
        {"type": "speckle", "params": {"count": 12, "size": 0.2, "softness": 0.1, "stretch": 3}},
        {"type": "organic_blob", "params": {"count": 4, "size": 0.7, "grain": 0, "wobble": 1}},
        {"type": "streaks", "params": {"count": 4, "length": 0.3, "width": 0.05, "angle_jitter": 180}},
        {"type": "branching_cracks", "params": {"count": 1, "branches": 0, "length": 1.5, "width": 0.04}},
        {"type": "voronoi_cells", "params": {"cells": 3, "wobble": 0, "grain": 0, "gap": 0.05}},
        {"type": "course_grid", "params": {"rows": 3, "columns": 1, "wobble": 0, "grain": 0}},
    ]);
    let layers: Vec<crate::recipe::Layer> = serde_json::from_value(patterns).unwrap();
    prop::sample::select(layers).prop_map(|layer| layer.pattern)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]

    #[test]
    fn marks_cover_what_their_endless_copies_would(pattern in unworn_patterns(), size in 8..90usize, seed: u64) {
        let tiling = Tiling::new(size, false);
        let sheet = sheet(tiling, pattern, seed);
        let Sheet::Marks(marks, _) = &sheet else { panic!("these are all marks") };
        for (index, [cover, _]) in drawn(tiling, &sheet).into_iter().enumerate() {
            let (pixel, mut wanted) = (Vec2::new((index % size) as f32, (index / size) as f32) + 0.5, 0.0f32);
            for (mark, copy) in marks.list.iter().flat_map(|mark| (0..9).map(move |copy| (mark, copy))) {
                let nearest = ((mark.centre - pixel) / tiling.side()).round();
                let shift = (nearest + Vec2::new((copy % 3 - 1) as f32, (copy / 3 - 1) as f32)) * tiling.side();
                let t = ((0.5 - distance(mark, pixel + shift - mark.centre)) / mark.blur).clamp(0.0, 1.0);
                wanted = wanted.max(t * t * (3.0 - 2.0 * t) * mark.opacity);
            }
            prop_assert!((cover - wanted).abs() < 0.01, "{cover} and {wanted} at {pixel}");
        }
    }

    #[test]
    fn a_brick_that_wraps_is_one_brick(rows in 1..10u32, columns in 1..6u32, size in 60..130usize, seed: u64) {
        let (rows, columns, bond) = (Some(rows), Some(columns), Some(Bond::Running));
        let flat = CourseGrid { grain: 0.0, bevel: Some(0.0), roundness: Some(0.0), ..CourseGrid::default() };
        let tiling = Tiling::new(size, true);
        let pixels = drawn(tiling, &sheet(tiling, CourseGrid { rows, columns, bond, ..flat }.into(), seed));
        let is_brick = |x: usize, y: usize| pixels[y % size * size + x % size][0] > 0.0;
        let is_course = |y: usize| (0..size).any(|x| is_brick(x, y));
        let tops: Vec<_> = (0..size).filter(|&y| is_course(y) && !is_course(y + size - 1)).collect();
        prop_assert_eq!(Some(tops.len() as u32), rows.map(|rows| rows + rows % 2));
        for (course, &y) in tops.iter().enumerate() {
            let starts = (0..size).filter(|&x| is_brick(x, y) && !is_brick(x + size - 1, y));
            prop_assert_eq!(Some(starts.count() as u32), columns);
            let [first, last] = [0, size - 1].map(|x| pixels[y * size + x]);
            prop_assert_eq!(first == last, course % 2 == 1, "every other course wraps, in one tone");
        }
    }

    #[test]
    fn light_is_that_of_each_pixel_alone(size in 8..200usize, seed: u64) {
        let tiling = Tiling::new(size, false);
        let mut surface = Surface::new(tiling);
        surface.colors.fill([150, 150, 150, 255]);
        for (index, height) in (0..).zip(&mut surface.heights) {
            *height = Seed::new(seed).mix(index).bits() as u16 / 4;
        }
        surface.wrap_apron();
        let unlit = surface.clone();
        Light { relief: 0.05, light: 1.0, shadow: 1.0 }.paint(tiling, &mut surface);
        let [spread, fall] = tiling.shadow().map(|pixels| pixels as i32);
        for index in (0..size * size).step_by(7) {
            let wrap = |at: usize, by: i32| (at as i32 + by).rem_euclid(size as i32) as usize;
            let depth = |dx, dy| 0.05 * unlit.height([wrap(index % size, dx), wrap(index / size, dy)]);
            let slope = Vec2::new(depth(1, 0) - depth(-1, 0), depth(0, 1) - depth(0, -1)) * tiling.side() / 2.0;
            let facing = slope.extend(1.0).normalize().dot(glam::Vec3::new(0.36, 0.48, 0.5));
            let near = hf_grid::CellRect::from([-fall; 2]).grown(spread as _).cells();
            let near: Vec<_> = near.map(|[dx, dy]| depth(dx, dy)).collect();
            let sunk = ((near.iter().sum::<f32>() / near.len() as f32 - depth(0, 0)) * 70.0).clamp(-0.12, 4.0);
            let gain = facing - 0.5 - 0.8 * sunk / (1.0 + sunk);
            let wanted = 150.0 * (1.0 + (gain * if gain > 0.0 { 1.1 } else { 0.75 }).clamp(-0.72, 0.6));
            prop_assert!((f32::from(surface.colors[index][0]) - wanted).abs() < 0.6);
        }
    }

    #[test]
    fn snapping_takes_the_nearest_colour(list in prop::collection::vec(any::<[u8; 3]>(), 1..40), pixels: [[[u8; 4]; 8]; 8]) {
        let mut snapped = pixels.as_flattened().to_vec();
        let colors: Vec<_> = list.iter().copied().map(Color::from).collect();
        Snapper::new(&colors, false).apply(Tiling::new(8, false), &mut snapped);
        for (was, now) in pixels.as_flattened().iter().zip(snapped) {
            let apart = |rgb: &&[u8; 3]| (0..3).map(|i| [3, 4, 2][i] * u32::from(rgb[i].abs_diff(was[i])).pow(2)).sum::<u32>();
            let &[r, g, b] = list.iter().min_by_key(apart).unwrap();
            prop_assert_eq!(now, [r, g, b, was[3]]);
        }
    }
}

#[test]
fn the_bytes_are_the_same_at_any_vector_width() {
    for &preset in Preset::ALL {
        let recipe = Recipe { size: Some(75), variants: 2, ..preset.into() };
        let [widest, narrowest] = [Level::new(), Level::baseline()].map(|level| {
            let mut plan = Plan::new(&recipe, &mut NoFiles).unwrap();
            plan.tiling.level = level;
            recipe.draw(&plan, &mut |_| ControlFlow::Continue(())).unwrap()
        });
        assert!(widest == narrowest, "{preset:?}");
    }
}
