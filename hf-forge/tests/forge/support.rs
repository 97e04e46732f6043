use std::sync::Arc;

use hf_forge::{FileError, Image, Map, Problem, Recipe, Resolver, Texture};
use serde_json::{Value, json};

pub const TYPES: [&str; 9] = [
    "speckle",
    "organic_blob",
    "streaks",
    "voronoi_cells",
    "branching_cracks",
    "course_grid",
    "pixel_brush",
    "clouds",
    "waves",
];
pub const MAPS: [Map; 4] = [Map::Color, Map::Height, Map::Normal, Map::Roughness];

pub fn image(width: usize, height: usize, pixel: impl Fn(usize, usize) -> [u8; 4]) -> Image {
    Image::new(width, (0..width * height).map(|i| pixel(i % width, i / width)).collect()).unwrap()
}

/// Images that are made up from their names.
pub struct Drawn;

impl Resolver for Drawn {
    fn image(&mut self, name: &str) -> Result<Arc<Image>, FileError> {
        Ok(Arc::new(match name {
            "flag" => image(6, 4, |x, y| [40 * x as u8, 60 * y as u8, 200, 255]),
            "disc" => image(16, 16, |x, y| {
                let is_inside = (2 * x).abs_diff(15).pow(2) + (2 * y).abs_diff(15).pow(2) < 225;
                [240, 10 * x as u8, 30, if is_inside { 255 } else { 0 }]
            }),
            "clear" => image(4, 4, |_, _| [255, 0, 0, 0]),
            "strip" => image(6, 2, |x, _| [100 * (x / 2) as u8, 0, 0, 255]),
            "slope" => image(60, 60, |x, y| [4 * x as u8, 4 * y as u8, 0, 255]),
            "bricks" => image(16, 16, |x, y| {
                if x % 8 == 7 || y % 4 == 3 { [9, 9, 9, 255] } else { [180, 90, 60, 255] }
            }),
            _ => return Err("no such image".into()),
        }))
    }
}

pub fn try_render(recipe: &Value) -> Result<Texture, Problem> {
    serde_json::from_value::<Recipe>(recipe.clone()).unwrap().render(&mut Drawn)
}

#[track_caller]
pub fn render(recipe: &Value) -> Texture {
    try_render(recipe).unwrap()
}

#[track_caller]
pub fn color(recipe: &Value) -> Image {
    render(recipe).image(Map::Color)
}

/// The keys of both.
pub fn with(mut first: Value, second: Value) -> Value {
    first.as_object_mut().unwrap().extend(second.as_object().unwrap().clone());
    first
}

/// A pattern with about `count` things across the tile.
pub fn pattern(kind: &str, count: u32) -> Value {
    let params = match kind {
        "speckle" => json!({"count": count * count, "size": 0.16, "angular": 0.5}),
        "organic_blob" => json!({"count": count * 2, "size": 0.35}),
        "streaks" => {
            json!({"count": count * count, "length": 0.3, "width": 0.06, "angle_jitter": 180})
        }
        "voronoi_cells" => json!({"cells": count}),
        "branching_cracks" => json!({"count": count * 2, "width": 0.04}),
        "course_grid" => json!({"rows": count, "columns": count / 2 + 1}),
        "pixel_brush" => {
            json!({"decal": "disc", "size": 0.2, "density": count as f32 / 8.0, "rotation_jitter": 80, "scale_jitter": 0.3})
        }
        "clouds" => json!({"scale": count}),
        _ => json!({"count": count, "angle": 30, "coverage": 0.7}),
    };
    json!({"type": kind, "params": params})
}

/// A pattern in colours that stand out from any fill.
pub fn layer(kind: &str, count: u32) -> Value {
    with(
        pattern(kind, count),
        json!({"palette": {"colors": ["8020c0", "f0a0ff"]}, "roughness": 0.1}),
    )
}

/// The mean step from each column to the next, or from each row. The last is across the wrap.
pub fn steps(image: &Image, axis: usize) -> Vec<f32> {
    let (size, mut steps) = (image.size(), vec![0.0; image.size()[axis]]);
    for (index, pixel) in image.pixels().iter().enumerate() {
        let mut at = [index % size[0], index / size[0]];
        let line = at[axis];
        at[axis] = (line + 1) % size[axis];
        let pairs = pixel.iter().zip(image.pixels()[at[1] * size[0] + at[0]]);
        steps[line] +=
            pairs.map(|(a, b)| f32::from(a.abs_diff(b))).sum::<f32>() / size[1 - axis] as f32;
    }
    steps
}

/// Whether the step across a wrap is far beyond all those inside.
pub fn has_seam(image: &Image) -> bool {
    (0..2).any(|axis| {
        let steps = steps(image, axis);
        let (wrap, inside) = steps.split_last().unwrap();
        inside.iter().all(|inside| *wrap > 1.6 * inside + 2.0)
    })
}

/// One edge of a tile: 0 is the top, and so on clockwise.
pub fn edge(image: &Image, side: usize) -> Vec<[u8; 4]> {
    let size = image.size()[0];
    let index = |i: usize| [i, i * size + size - 1, (size - 1) * size + i, i * size][side];
    (0..size).map(|i| image.pixels()[index(i)]).collect()
}
