//! What a scene's parts are to hf-nav.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DAffine3, DMat3, Vec3};
use hf_grid::{Axis, Cell, CellRect, Edge, HeightSource, Layer, Transform};
use hf_nav::{Area, Body, NavError, Shape};
use hf_synth::{Collider, Model, Part};

use super::Settings;
use crate::scene::{TERRAIN_CHUNK, model_collider_materials};
use crate::{Node, PlacedBuilding, Scene, Terrain};

pub(super) type Bodies = Result<Vec<Body>, NavError>;

/// How far above and below its floor, and before and behind its wall, a door is marked.
const DOORWAY: f32 = 0.3;

fn shape(collider: &Collider) -> Result<Shape, NavError> {
    let (points, triangles) = match collider {
        &Collider::Box { centre, size } => return Shape::cuboid(centre, size),
        other => other.to_triangles(),
    };
    match collider {
        Collider::Convex { .. } | Collider::Capsule { .. } | Collider::Sphere { .. } => {
            Shape::convex(&points, &triangles)
        }
        _ => Shape::triangles(&points, &triangles),
    }
}

fn placed(body: Body, place: &Transform) -> Result<Body, NavError> {
    body.placed(place.origin(), place.axes())
}

pub(super) fn of_ground(settings: &Settings, terrain: &Terrain, chunk: Cell) -> Bodies {
    let quads = CellRect::of_chunk(chunk, TERRAIN_CHUNK);
    let mut areas: Vec<_> = terrain.materials.iter().map(|one| settings.area(&one.name)).collect();
    areas.extend(areas.is_empty().then(|| settings.area("ground")));
    let area_of = |sample| terrain.strongest_material(sample);
    Ok(vec![Body::painted_ground(&terrain.uncut(), quads, &areas, area_of)?])
}

pub(super) fn of_node(settings: &Settings, scene: &Scene, node: &Node) -> Bodies {
    let part = &node.part;
    if node.group == "water" {
        let surface = Shape::triangles(&part.mesh.positions, part.mesh.indices.as_chunks().0)?;
        let [shallow, deep] = ["shallow_water", "deep_water"].map(|name| settings.area(name));
        return Ok(vec![placed(Body::water(surface, shallow, deep), &part.transform)?]);
    }
    if node.group == "terrain" {
        // A chunk's own collider may be a coarser mesh, so its heights are read instead.
        let terrain = scene.terrain.as_ref().filter(|_| node.name.ends_with("_cut"));
        return terrain.map_or(Ok(Vec::new()), |terrain| of_cut_ground(settings, terrain, node));
    } else if matches!(&part.colliders[..], [Collider::TriangleMesh { triangles, .. }] if triangles.len() == part.mesh.triangle_count())
    {
        let ranges = part.mesh.ranges.iter().zip(&node.materials).map(|(range, material)| {
            (
                &*material.name,
                &part.mesh.indices[range.indices.start as usize..range.indices.end as usize],
            )
        });
        return ranges
            .map(|(material, indices)| of_faces(part, indices, settings.area(material)))
            .collect();
    }
    let colliders = part.colliders.iter().zip(scene.collider_materials(node));
    let body = |(collider, material)| {
        placed(Body::solid(shape(collider)?, settings.area(material)), &part.transform)
    };
    colliders.map(body).collect()
}

fn of_faces(part: &Part, indices: &[u32], area: Area) -> Result<Body, NavError> {
    placed(
        Body::solid(Shape::triangles(&part.mesh.positions, indices.as_chunks().0)?, area),
        &part.transform,
    )
}

/// Each triangle has the terrain's material at its middle.
fn of_cut_ground(settings: &Settings, terrain: &Terrain, Node { part, .. }: &Node) -> Bodies {
    let mut by_material = BTreeMap::<u8, Vec<u32>>::new();
    for (indices, corners) in part.mesh.indices.chunks(3).zip(part.mesh.triangles()) {
        let [x, _, z] = part.transform.to_world(corners.map(Vec3::from).iter().sum::<Vec3>() / 3.0);
        let material = terrain.weights.material_at(terrain.heights.grid(), [x as f32, z as f32]);
        by_material.entry(material).or_default().extend(indices);
    }
    let name = |id: u8| terrain.materials.get(usize::from(id)).map_or("ground", |one| &one.name);
    by_material
        .into_iter()
        .map(|(id, indices)| of_faces(part, &indices, settings.area(name(id))))
        .collect()
}

/// The solids of a model, which all its copies share.
pub(super) struct Solids {
    /// It is held so that its address stays its own.
    pub model: Arc<Model>,
    parts: Vec<(Shape, Area)>,
}

impl Solids {
    pub fn new(settings: &Settings, model: &Arc<Model>) -> Result<Self, NavError> {
        let part = |(collider, material): (&Collider, &str)| {
            // What an author marks as convex need not be so. Engines take its hull.
            let hull = match collider {
                Collider::Convex { points, .. } => Collider::hull(points),
                _ => None,
            };
            Ok((shape(hull.as_ref().unwrap_or(collider))?, settings.area(material)))
        };
        let parts = model.colliders.iter().zip(model_collider_materials(model)).map(part);
        Ok(Self { model: model.clone(), parts: parts.collect::<Result<_, NavError>>()? })
    }

    pub fn at(&self, places: impl Iterator<Item = DAffine3>) -> Bodies {
        let copy = |DAffine3 { matrix3, translation }| {
            self.parts.iter().map(move |(shape, area)| {
                Body::solid(shape.clone(), area.clone())
                    .placed(translation.into(), matrix3.to_cols_array_2d())
            })
        };
        places.flat_map(copy).collect()
    }
}

pub(super) fn place_of_instance(instance: &hf_brush::Instance) -> DAffine3 {
    let matrix = instance.matrix().map(f64::from);
    let column = |first: usize| glam::DVec3::from_slice(&matrix[first..]);
    DAffine3 { matrix3: DMat3::from_cols(column(0), column(4), column(8)), translation: column(12) }
}

/// A door is an opening from the floor that has wall over it. It is named by its least corner.
pub(super) fn doors_of_layer(layer: &Layer) -> Bodies {
    let is_door = |edge: Edge| {
        layer.edge(edge).opening.is_some_and(|gap| gap.height().is_some() && gap.sill() < DOORWAY)
    };
    let (side, depth) =
        (layer.grid().cell_size(), 2.0 * layer.structure().wall_thickness() + DOORWAY);
    let step = |Edge { corner: [x, z], along }: Edge, by: i32| Edge {
        corner: if along == Axis::X { [x + by, z] } else { [x, z + by] },
        along,
    };
    let door = |first: Edge| {
        let length = (0..).take_while(|&by| is_door(step(first, by))).count() as f32 * side;
        let y = layer.ground(first.corner) + layer.slab();
        let shape = match first.along {
            Axis::X => Shape::cuboid([length / 2.0, y, 0.0], [length, 2.0 * DOORWAY, depth]),
            Axis::Z => Shape::cuboid([0.0, y, length / 2.0], [depth, 2.0 * DOORWAY, length]),
        };
        let name = format!("{}:{},{}", layer.name(), first.corner[0], first.corner[1]);
        placed(Body::door(shape?, name), &layer.grid().corner(first.corner))
    };
    let edges = layer.edges_in(CellRect::WORLD).map(|(edge, _)| edge);
    edges.filter(|&edge| is_door(edge) && !is_door(step(edge, -1))).map(door).collect()
}

/// Each is named by its place in the building, in metres.
pub(super) fn doors_of_building(id: &str, house: &PlacedBuilding) -> Bodies {
    let shape = Shape::cuboid([0.0; 3], [2.8, 2.0 * DOORWAY, 2.0 * DOORWAY])?;
    let door = |wall: &hf_synth::Placement| {
        let [x, y, z] = wall.position();
        placed(
            Body::door(shape.clone(), format!("{id}:{x},{y},{z}")),
            &wall.transform(&house.transform),
        )
    };
    house.building.doors().map(door).collect()
}
