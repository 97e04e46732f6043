//! Questions about what a scene's nodes show and collide with.

use glam::DVec3;
use hf_grid::HeightSource;
use hf_level::{Node, Scene};
use hf_synth::{Fault, FaultKind, Mesh, check_meshes};

/// The ground, and all that is one surface with it.
pub fn is_ground(node: &Node) -> bool {
    node.name.starts_with("terrain") || node.name.starts_with("solid")
}

/// The open edges and T-junctions of the ground, but for its rim.
pub fn cracks(scene: &Scene, nodes: &[Node]) -> Vec<Fault> {
    let ground = nodes.iter().filter(|node| is_ground(node));
    let mut faults = check_meshes(ground.map(|node| (node.part.transform, &node.part.mesh)));
    faults.retain(|fault| matches!(fault.kind, FaultKind::OpenEdge | FaultKind::TJunction));
    for heights in scene.terrain.iter().map(|terrain| &terrain.heights) {
        let ends =
            [heights.bounds().min(), heights.bounds().max()].map(|at| heights.grid().position(at));
        faults.retain(|fault| {
            ends.iter()
                .all(|[x, z]| (fault.at[0] - x).abs() > 1e-3 && (fault.at[2] - z).abs() > 1e-3)
        });
    }
    faults
}

/// The same nodes, with their colliders as their meshes.
pub fn as_colliders(nodes: &[Node]) -> Vec<Node> {
    let swapped = |node: &Node| {
        let (mut node, mut mesh) = (node.clone(), Mesh::default());
        for (points, triangles) in
            node.part.colliders.iter().map(|collider| collider.to_triangles())
        {
            let first = mesh.positions.len() as u32;
            mesh.indices.extend(triangles.as_flattened().iter().map(|corner| first + corner));
            mesh.positions.extend(points);
        }
        node.part.mesh = mesh;
        node
    };
    nodes.iter().map(swapped).collect()
}

/// The node whose front a ray meets first, and how many times `way` off that is. Water is passed through.
pub fn first_hit(nodes: &[Node], from: [f64; 3], way: [f64; 3]) -> Option<(&Node, f64)> {
    let (from, way, mut hits) = (DVec3::from(from), DVec3::from(way), Vec::new());
    for node in nodes.iter().filter(|node| node.group != "water") {
        for corners in node.part.mesh.triangles() {
            let [a, b, c] =
                corners.map(|corner| DVec3::from(node.part.transform.to_world(corner)) - from);
            let normal = (b - a).cross(c - a);
            let is_through =
                [[a, b], [b, c], [c, a]].iter().all(|[p, q]| p.cross(*q).dot(way) <= 0.0);
            if is_through && normal.dot(way) < 0.0 && normal.dot(a) <= 0.0 {
                hits.push((node, normal.dot(a) / normal.dot(way)));
            }
        }
    }
    hits.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))
}

/// The height of what is next under a point.
pub fn height_under(nodes: &[Node], point: [f64; 3]) -> f64 {
    point[1] - first_hit(nodes, point, [0.0, -1.0, 0.0]).unwrap().1
}

pub fn warnings(scene: &Scene) -> Vec<String> {
    scene.warnings.iter().map(ToString::to_string).collect()
}
