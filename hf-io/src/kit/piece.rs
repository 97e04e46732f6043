use hf_synth::{Anchor, Collider, Material, Piece};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::Error;
use crate::gltf::Glb;

/// A piece's JSON file, which each of its glTF files repeats in its node's `extras.piece`.
#[derive(Serialize, Deserialize)]
pub(super) struct Description {
    name: String,
    /// Near, middle and far.
    pub triangles: [usize; 3],
    colliders: Vec<Shape>,
    pub cable_points: Vec<Point>,
    pub growth_points: Vec<Point>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "shape", rename_all = "snake_case")]
enum Shape {
    Box { centre: [f32; 3], size: [f32; 3] },
    Convex { points: Vec<[f32; 3]> },
}

#[derive(Serialize, Deserialize)]
pub(super) struct Point {
    position: [f32; 3],
    normal: [f32; 3],
    score: f32,
}

impl Description {
    fn of(piece: &Piece) -> Self {
        let shape = |collider: &Collider| match *collider {
            Collider::Box { centre, size } => Shape::Box { centre, size },
            _ => Shape::Convex { points: collider.to_triangles().0 },
        };
        let point =
            |&Anchor { position, normal, score, .. }: &Anchor| Point { position, normal, score };
        Self {
            name: piece.id.to_string(),
            triangles: piece.meshes.each_ref().map(|mesh| mesh.triangle_count()),
            colliders: piece.colliders.iter().map(shape).collect(),
            cable_points: piece.cable_points.iter().map(point).collect(),
            growth_points: piece.growth_points.iter().map(point).collect(),
        }
    }

    pub fn colliders(&self) -> Vec<Collider> {
        let collider = |shape: &Shape| match shape {
            &Shape::Box { centre, size } => Collider::Box { centre, size },
            Shape::Convex { points } => {
                Collider::Convex { points: points.clone(), triangles: Vec::new() }
            }
        };
        self.colliders.iter().map(collider).collect()
    }
}

/// The names and bytes of `NAME.glb`, `NAME.lod1.glb`, `NAME.lod2.glb` and `NAME.json`.
///
/// The JSON has the triangle counts, the colliders, and the cable and growth points. Fails if a mesh is
/// not valid.
pub fn piece_files(piece: &Piece, material: &Material) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let (description, mut files) = (Description::of(piece), Vec::new());
    let name = &description.name;
    for (lod, (mesh, suffix)) in piece.meshes.iter().zip(["", ".lod1", ".lod2"]).enumerate() {
        let mut glb = Glb::new();
        let mesh = glb.mesh(name, mesh, std::slice::from_ref(material))?;
        glb.node_with(
            "piece",
            name,
            hf_grid::Transform::IDENTITY.into(),
            Some(mesh),
            json!({"extras": {"lod": lod, "piece": description}}),
        );
        files.push((format!("{name}{suffix}.glb"), glb.finish()?));
    }
    let text = serde_json::to_string_pretty(&description).map_err(Error::new)?;
    files.push((format!("{name}.json"), (text + "\n").into_bytes()));
    Ok(files)
}
