use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use hf_grid::HeightSource;
use hf_level::{Node, Scattered, Scene, Terrain};
use hf_synth::Collider;
use serde_json::json;

use super::buildings::{BuildingOutput, add_nodes};
use crate::Error;
use crate::gltf::{Glb, pose};

/// What is seen of a scene, as binary glTF with the nodes' own names, groups and materials.
///
/// Each instance is a node named `SCATTER:ID`, in the group `scatter:SCATTER:X,Z` of its chunk. All
/// those of a scatter share one mesh. Each object is a node in the group `objects`, under its ID and
/// with its properties as `extras`.
pub fn level_glb(scene: &Scene, nodes: &[Node]) -> Result<Vec<u8>, Error> {
    level_glb_with(scene, nodes, BuildingOutput::default())
}

/// Like [`level_glb`], with the buildings in another form.
pub fn level_glb_with(
    scene: &Scene,
    nodes: &[Node],
    buildings: BuildingOutput,
) -> Result<Vec<u8>, Error> {
    let (mut glb, as_given) = (Glb::new(), buildings == BuildingOutput::default());
    add_nodes(nodes.iter().filter(|node| as_given || node.group != "buildings"), &mut glb)?;
    if !as_given {
        buildings.add(scene, hf_synth::Lod::Near, &mut glb)?;
    }
    let mut models = BTreeMap::new();
    for object in &scene.objects {
        let scale = [object.scale; 3];
        let mut keys =
            json!({"translation": object.position, "rotation": object.rotation, "scale": scale});
        if !object.props.is_empty() {
            keys["extras"] = json!(object.props);
        }
        let mesh =
            match object.model.as_ref().map(|model| (model, models.entry(Arc::as_ptr(model)))) {
                Some((model, Entry::Vacant(new))) => {
                    Some(*new.insert(glb.mesh(&object.id, &model.mesh, &model.materials)?))
                }
                Some((_, Entry::Occupied(known))) => Some(*known.get()),
                None => None,
            };
        glb.node_with("objects", &object.id, mesh, keys);
    }
    for Scattered { id, model, instances, .. } in
        scene.scatter.iter().filter(|one| !one.instances.is_empty())
    {
        let mesh = glb.mesh(id, &model.mesh, &model.materials)?;
        for ([x, z], instances) in instances.chunks() {
            let group = format!("scatter:{id}:{x},{z}");
            for instance in instances {
                let name = format!("{id}:{:016x}", instance.id());
                glb.instance(
                    &group,
                    &name,
                    instance.position(),
                    instance.rotation(),
                    instance.scale(),
                    mesh,
                );
            }
        }
    }
    glb.finish()
}

/// A scene's colliders as binary glTF, one node each, grouped under the name of the node that they
/// belong to. Each has `extras.shape`: `box`, `convex` or `mesh`. All boxes are one unit cube, scaled.
pub fn collision_glb(nodes: &[Node]) -> Result<Vec<u8>, Error> {
    let (mut glb, mut unit_cube) = (Glb::new(), None);
    for node in nodes {
        for (index, collider) in node.part.colliders.iter().enumerate() {
            let shape = match collider {
                Collider::Box { .. } => "box",
                Collider::Convex { .. } => "convex",
                _ => "mesh",
            };
            let (name, place) = (format!("{}:{shape}_{index}", node.name), node.part.transform);
            let (mesh, mut keys) = if let Collider::Box { centre, size } = collider {
                let unit = Collider::Box { centre: [0.0; 3], size: [1.0; 3] };
                let cube = unit_cube.map_or_else(|| glb.collider("box", &unit), Ok)?;
                let mut keys = pose(place.shifted(centre.map(f64::from)));
                (unit_cube, keys["scale"]) = (Some(cube), json!(size));
                (cube, keys)
            } else {
                (glb.collider(&name, collider)?, pose(place))
            };
            keys["extras"] = json!({"shape": shape});
            glb.node_with(&node.name, &name, mesh, keys);
        }
    }
    glb.finish()
}

/// A terrain's material weights as RGBA PNGs. Map `n` has materials `4n` to `4n + 3`.
pub fn material_maps(terrain: &Terrain) -> Result<Vec<Vec<u8>>, Error> {
    let samples = terrain.heights.bounds();
    let ids: Vec<u8> = (0..=u8::MAX).take(terrain.materials.len()).collect();
    let map = |four: &[u8]| {
        samples.check(hf_grid::Raster::MAX_PIXELS).map_err(Error::new)?;
        let mut pixels = vec![[0; 4]; samples.area() as usize];
        terrain.weights.export_rgba(samples, four, &mut pixels).map_err(Error::new)?;
        crate::png::encode_rgba(samples.size()[0], &pixels)
    };
    ids.chunks(4).map(map).collect()
}

/// The shapes that have an ID, as a JSON object. Each has `outlines`, loops of `[x, z]` traced at
/// [`Terrain::trace_step`], and a `centre_line` of `[x, y, z]` that is empty unless it is a road or a river.
/// `None` if no shape has an ID.
pub fn shapes_json(terrain: &Terrain) -> Result<Option<Vec<u8>>, Error> {
    let mut shapes = BTreeMap::new();
    for (id, shape) in terrain.shapes().filter_map(|(id, shape)| Some((id?, shape))) {
        let outlines = shape.outlines(terrain.trace_step(shape));
        let outlines =
            outlines.map_err(|error| Error::new(error).within(format_args!("shape {id:?}")))?;
        shapes.insert(id, ShapeLines { outlines, centre_line: shape.centre_line() });
    }
    (!shapes.is_empty()).then(|| serde_json::to_vec(&shapes).map_err(Error::new)).transpose()
}

#[derive(serde::Serialize)]
struct ShapeLines {
    outlines: Vec<Vec<[f32; 2]>>,
    centre_line: Vec<[f32; 3]>,
}
