use hf_grid::{HeightSource, Heightfield};
use hf_level::Node;
use hf_synth::Collider;
use serde_json::json;

use crate::Error;
use crate::gltf::Glb;

/// What is seen of a scene, as binary glTF with the nodes' own names, groups and materials.
pub fn level_glb(nodes: &[Node]) -> Result<Vec<u8>, Error> {
    let mut glb = Glb::new();
    for node in nodes {
        let materials: Vec<_> =
            node.materials.iter().map(|m| glb.material(&m.name, m.linear_color())).collect();
        let mesh = glb.mesh(&node.name, &node.part.mesh, &materials)?;
        glb.node(&node.group, &node.name, node.part.transform, mesh);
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
            let extras = ("extras", json!({"shape": shape}));
            if let Collider::Box { centre, size } = collider {
                let cube = match unit_cube {
                    Some(cube) => cube,
                    None => *unit_cube.insert(
                        glb.collider("box", &Collider::Box { centre: [0.0; 3], size: [1.0; 3] })?,
                    ),
                };
                glb.node_with(
                    &node.name,
                    &name,
                    place.shifted(centre.map(f64::from)),
                    cube,
                    [extras, ("scale", json!(size))],
                );
            } else {
                let mesh = glb.collider(&name, collider)?;
                glb.node_with(&node.name, &name, place, mesh, [extras]);
            }
        }
    }
    glb.finish()
}

/// A terrain's heights as images, with column 0 at the least x and row 0 at the least z.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HeightFiles {
    /// 32-bit floats, in metres.
    pub exr: Vec<u8>,
    /// 16-bit grey, spread over `range`.
    pub png: Vec<u8>,
    /// The least and the greatest height: the metres of the PNG's 0 and 65535.
    pub range: [f32; 2],
}

/// Encodes all of a bounded heightfield. Fails past [`hf_grid::Raster::MAX_PIXELS`].
pub fn height_files(ground: &Heightfield) -> Result<HeightFiles, Error> {
    let ([width, depth], mut heights) = (ground.bounds().size(), Vec::new());
    crate::image::check_size(width as u64, depth as u64)?;
    ground.read(ground.bounds(), &mut heights);
    let widen = |[low, high]: [f32; 2], &h: &f32| {
        [if h < low { h } else { low }, if h > high { h } else { high }]
    };
    let range = heights.iter().fold([heights[0]; 2], widen);
    let [low, high] = range.map(f64::from);
    let per_metre = if high > low { 65535.0 / (high - low) } else { 0.0 };
    let levels: Vec<u16> =
        heights.iter().map(|&h| ((f64::from(h) - low) * per_metre + 0.5) as u16).collect();
    Ok(HeightFiles {
        exr: crate::exr::encode(width, &heights)?,
        png: crate::png::encode_gray16(width, &levels)?,
        range,
    })
}
