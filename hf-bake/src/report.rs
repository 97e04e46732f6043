//! `report.json`. It holds no times and no paths, so it is the same wherever the level is baked.

use hf_grid::HeightSource;
use hf_level::{Earthwork, Node, Scene, Terrain};
use serde_json::{Value, json};

pub fn terrain_extent(terrain: &Terrain) -> Value {
    let (samples, grid) = (terrain.samples(), terrain.heights.grid());
    let bounds =
        [samples.min(), samples.max()].map(|corner| grid.position(corner).map(|v| typed(v as f32)));
    let [width, height] = samples.size();
    json!({"width": width, "height": height, "bounds": bounds.as_flattened(), "spacing": grid.spacing().map(typed)})
}

/// The shortest decimal that reads back as the same `f32`.
pub fn typed(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}

pub fn of_earthworks(earthworks: &[Earthwork]) -> Value {
    let entry = |edit: &Earthwork| {
        let [cut, fill] =
            [edit.volume.cut, edit.volume.fill].map(|cubic_metres| typed(cubic_metres as f32));
        json!({"edit": edit.place, "id": edit.id, "cut": cut, "fill": fill})
    };
    earthworks.iter().map(entry).collect()
}

/// The counts are of the nodes given, and of the objects and scatters for whose group and ID
/// `is_written` holds.
pub fn of_scene(scene: &Scene, nodes: &[&Node], is_written: impl Fn(&str, &str) -> bool) -> Value {
    let written = || scene.scatter.iter().filter(|scatter| is_written("scatter", &scatter.id));
    let objects = scene.objects.iter().filter(|object| is_written("objects", &object.id));
    let colliders = (nodes.iter().map(|node| node.part.colliders.len()))
        .chain(objects.clone().filter_map(|object| Some(object.model.as_ref()?.colliders.len())))
        .chain(written().map(|scatter| scatter.model.colliders.len() * scatter.instances.len()));
    let layers = scene
        .layers
        .iter()
        .map(|(_, layer)| json!({"id": layer.name(), "cells": layer.cells().len()}));
    let scatter =
        written().map(|scatter| json!({"id": scatter.id, "model": scatter.model.name, "instances": scatter.instances.len()}));
    let earthworks = scene.terrain.as_ref().map_or(&[][..], |terrain| &terrain.earthworks);
    json!({
        "earthworks": of_earthworks(earthworks),
        "scatter": scatter.collect::<Value>(),
        "layers": layers.collect::<Value>(),
        "connectors": scene.connectors.len(),
        "buildings": scene.buildings.len(),
        "instances": written().map(|scatter| scatter.instances.len()).sum::<usize>(),
        "objects": objects.count(),
        "terrain": scene.terrain.as_ref().map(terrain_extent),
        "nodes": nodes.len(),
        "triangles": nodes.iter().map(|node| node.part.mesh.triangle_count()).sum::<usize>(),
        "colliders": colliders.sum::<usize>(),
    })
}
