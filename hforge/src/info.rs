use hf_forge::Color;
use hf_grid::{GroundQueries, HeightSource, Raster};
use hf_io::{Access, Error};
use hf_level::Scene;
use hf_synth::{ItemId, Reconciler};
use serde_json::{Value, json};

use crate::input::{Input, Kind, pair};
use crate::palettes;
use crate::words::{counted, typed};

#[derive(clap::Args)]
pub struct Options {
    /// Print JSON, which also lists each layer's floor and wall IDs
    #[arg(long)]
    json: bool,
    /// Also print a heightmap's value at this column and row, or the height of a level's ground at
    /// this x and z. Can be repeated
    #[arg(long, value_name = "X,Y", value_parser = pair::<f32, ','>, allow_hyphen_values = true)]
    at: Vec<[f32; 2]>,
    #[command(flatten)]
    input: Input,
}

pub fn run(options: &Options, access: &Access) -> Result<String, Error> {
    let path = &options.input.path;
    if let Some(format) = palettes::format_of(path) {
        let colors: Vec<_> =
            palettes::read(path, format, access)?.iter().map(Color::to_string).collect();
        return Ok(if options.json {
            format!("{:#}", json!({"colors": colors}))
        } else {
            colors.join("\n")
        });
    }
    let (facts, text) = match options.input.kind(access)? {
        Kind::Heightmap => heightmap(&options.input.read_heightmap(access)?, &options.at)
            .map_err(|error| error.in_file(path))?,
        _ => {
            let scene = options.input.build(&mut options.input.folder(access))?;
            let heights =
                ground_heights(&scene, &options.at).map_err(|error| error.in_file(path))?;
            let (mut facts, mut text) = level(scene);
            facts["samples"] = json!(heights);
            text.extend(options.at.iter().zip(heights).map(|([x, z], height)| match height {
                Some(metres) => format!("at {x},{z}: the ground is at {metres} m"),
                None => format!("at {x},{z}: a hole"),
            }));
            (facts, text)
        }
    };
    Ok(if options.json { format!("{facts:#}") } else { text.join("\n") })
}

fn heightmap(image: &Raster, places: &[[f32; 2]]) -> Result<(Value, Vec<String>), Error> {
    let ([width, height], voids) = (image.size(), image.voids());
    let value =
        |at: [i32; 2]| (!voids.contains(at)).then(|| image.values()[image.pixels().index(at)]);
    let values = || image.pixels().cells().filter_map(value);
    let [min, max] = [f32::min, f32::max].map(|pick| values().reduce(pick).unwrap_or(0.0));
    let mean = values().map(f64::from).sum::<f64>() / (image.pixels().area() - voids.len()) as f64;
    let mut text =
        vec![format!("{width} by {height} samples, from {min} to {max}, with a mean of {mean:.3}")];
    text.extend((!voids.is_empty()).then(|| format!("{} have no data", voids.len())));
    text.extend(image.spacing().map(|[dx, dz]| format!("they are {dx} by {dz} m apart")));
    let mut samples = Vec::new();
    for &[x, y] in places {
        if x.fract() != 0.0 || y.fract() != 0.0 {
            return Err(Error::new(format!("--at {x},{y} is not a whole column and row")));
        } else if !image.pixels().contains([x as i32, y as i32]) {
            return Err(Error::new(format!(
                "--at {x},{y} is outside an image of {width} by {height}"
            )));
        }
        let sample = value([x as i32, y as i32]);
        samples.push(sample);
        text.push(format!(
            "at {x},{y}: {}",
            sample.map_or("no data".into(), |value| value.to_string())
        ));
    }
    let spacing = image.spacing().map(|metres| metres.map(typed));
    let facts = json!({"width": width, "height": height, "min": min, "max": max, "mean": mean, "nodata": voids.len(), "spacing": spacing, "samples": samples});
    Ok((facts, text))
}

/// `None` in a hole.
fn ground_heights(scene: &Scene, places: &[[f32; 2]]) -> Result<Vec<Option<f64>>, Error> {
    let height = |&[x, z]: &[f32; 2]| {
        let ground = scene.terrain.as_ref().map(|terrain| &terrain.heights);
        let ground =
            ground.ok_or_else(|| Error::new("it has no terrain, whose height --at gives"))?;
        let corners = [ground.bounds().min(), ground.bounds().max()];
        let [[x0, z0], [x1, z1]] = corners.map(|at| ground.grid().position(at).map(|v| v as f32));
        if !((x0..=x1).contains(&x) && (z0..=z1).contains(&z)) {
            return Err(Error::new(format!(
                "--at {x},{z} is outside the terrain, which goes from {x0},{z0} to {x1},{z1}"
            )));
        }
        Ok(ground.surface_at([x, z]).map(|surface| typed(surface.height())))
    };
    places.iter().map(height).collect()
}

fn extent(terrain: &hf_level::Terrain) -> Value {
    let (samples, grid) = (terrain.samples(), terrain.heights.grid());
    let corners =
        [samples.min(), samples.max()].map(|at| grid.position(at).map(|v| typed(v as f32)));
    let [width, height] = samples.size();
    json!({"width": width, "height": height, "bounds": corners.as_flattened(), "spacing": grid.spacing().map(typed)})
}

fn level(mut scene: Scene) -> (Value, Vec<String>) {
    let mut boxes = Reconciler::new().with_boxes(true).with_shells(false);
    boxes.update(&mut scene.layers, &[]);
    let (mut layers, mut text) = (Vec::new(), Vec::new());
    for (id, layer) in scene.layers.iter() {
        let (mut floors, mut walls) = (Vec::new(), Vec::new());
        for (item, _) in boxes.items() {
            let name = || item.display(&scene.layers).to_string();
            match item {
                ItemId::Floor(owner, _) | ItemId::Ground(owner, _) if owner == id => {
                    floors.push(name())
                }
                ItemId::Wall(owner, _) if owner == id => walls.push(name()),
                _ => {}
            }
        }
        let (name, cells) = (layer.name(), layer.cells().len());
        text.push(format!(
            "layer {name:?}: {cells} cells, {} floor rectangles, {} runs of outer wall",
            floors.len(),
            walls.len()
        ));
        layers.push(json!({"id": name, "cells": cells, "floor_ids": floors, "wall_ids": walls}));
    }
    let terrain = scene.terrain.as_ref().map(extent);
    text.push(format!(
        "{}, {}",
        counted(layers.len() as u64, "layer"),
        counted(scene.connectors.len() as u64, "connector")
    ));
    text.extend(
        terrain
            .iter()
            .map(|facts| format!("terrain of {} by {} samples", facts["width"], facts["height"])),
    );
    (json!({"layers": layers, "connectors": scene.connectors.len(), "terrain": terrain}), text)
}
