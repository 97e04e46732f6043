use std::collections::BTreeSet;

use hf_grid::Transform;
use hf_synth::FaultKind::*;
use hf_synth::*;

fn cube(centre: [f32; 3], side: f32) -> Mesh {
    let (points, triangles) = Collider::Box { centre, size: [side; 3] }.to_triangles();
    let mut mesh = Mesh::default();
    (mesh.positions, mesh.indices) = (points, triangles.concat());
    mesh
}

fn kinds(meshes: &[Mesh]) -> Vec<FaultKind> {
    let faults = check_meshes(meshes.iter().map(|mesh| (Transform::IDENTITY, mesh)));
    BTreeSet::from_iter(faults.iter().map(|fault| fault.kind)).into_iter().collect()
}

#[test]
fn separate_cubes_are_clean() {
    assert_eq!(
        kinds(&[cube([0.0; 3], 2.0), cube([2.001, 0.0, 0.0], 2.0), cube([0.0, 5.0, 0.0], 2.0)]),
        []
    );
}

#[test]
fn a_missing_or_flipped_face_leaves_open_edges() {
    let (mut missing, mut flipped) = (cube([0.0; 3], 2.0), cube([0.0; 3], 2.0));
    missing.indices.truncate(33);
    flipped.indices.swap(0, 1);
    assert_eq!(kinds(&[missing]), [OpenEdge]);
    assert!(kinds(&[flipped]).contains(&OpenEdge));
}

#[test]
fn a_vertex_on_one_side_of_an_edge_is_a_t_junction() {
    let mut mesh = cube([0.0; 3], 2.0);
    let [a, b, c] = mesh.indices[..3] else { unreachable!() };
    mesh.positions.push(
        [0, 1, 2].map(|i| (mesh.positions[a as usize][i] + mesh.positions[b as usize][i]) / 2.0),
    );
    mesh.indices.splice(..3, [a, 8, c, 8, b, c]);
    assert_eq!(kinds(std::slice::from_ref(&mesh)), [TJunction]);
    mesh.indices.extend([a, b, 8]);
    assert_eq!(kinds(&[mesh]), [Degenerate]);
}

#[test]
fn touching_crossing_and_enclosed_solids_bury_faces() {
    for other in [cube([1.1, 0.7, 0.7], 0.2), cube([1.0, 0.9, -0.9], 0.1), cube([0.0; 3], 1.0)] {
        assert_eq!(kinds(&[cube([0.0; 3], 2.0), other]), [Buried]);
    }
}

#[test]
fn a_doubled_solid_has_overlapping_faces() {
    assert_eq!(kinds(&[cube([0.0; 3], 2.0), cube([0.0; 3], 2.0)]), [Overlapping]);
}

#[test]
fn broken_buffers_are_reported() {
    let mut mesh = cube([0.0; 3], 2.0);
    mesh.positions.push([f32::NAN; 3]);
    mesh.indices.extend([0, 1, 8, 0, 1, 99, 0]);
    assert_eq!(check_meshes([(Transform::IDENTITY, &mesh)]).len(), 3);
}
