use hf_benches::{Outcome, hills_ground, race, time};
use hf_grid::{CellRect, HeightSource, Heightfield, Transform};
use hf_solid::{Solid, Solids};
use hf_synth::{Mesh, Mesher};
use manifold_rust::linalg::Vec3;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::MeshGL;

const RADIUS: f32 = 6.0;
const SIDES: u32 = 32;
/// The height of the peer's slab's underside.
const FLOOR: f32 = -10.0;

/// Both sides start from the heights and a finished sphere, and end with the chunk's buffers.
pub fn run() -> Outcome {
    let (ground, quads) = (hills_ground(65, 20.0), CellRect::of_chunk([0, 0], 64));
    let middle = [30.3, ground.height([30, 34]), 33.6];
    let foot = Transform::turned([middle[0], middle[1] - RADIUS, middle[2]], 0.0).unwrap();
    let mut solids = Solids::new();
    solids.carve(Solid::sphere(RADIUS, SIDES).unwrap().placed(&foot));
    let [x, y, z] = middle.map(f64::from);
    let sphere = Manifold::sphere(RADIUS.into(), SIDES as i32).translate(Vec3::new(x, y, z));

    let (mut mesher, mut holed) = (Mesher::new(), ground.clone());
    let mut ours = |mesh: &mut Mesh| {
        let cut = solids.cut(&ground, quads);
        cut.replaced.iter().for_each(|&quad| _ = holed.set_hole(quad, true));
        mesher.terrain(&holed, quads, mesh);
        cut.faces.values().chain([&cut.ground]).for_each(|part| mesh.append(part));
    };
    let theirs = || Manifold::from_mesh_gl(&slab(&ground)).difference(&sphere).get_mesh_gl(-1);

    let (mut mesh, whole) = (Mesh::default(), Manifold::from_mesh_gl(&slab(&ground)).volume());
    ours(&mut mesh);
    let dug =
        [whole - volume_over_floor(&mesh), whole - Manifold::from_mesh_gl(&theirs()).volume()];
    // The two spheres have as many sides, but other triangles.
    assert!((dug[0] / dug[1] - 1.0).abs() < 0.02, "ours and the peer's dig {dug:?} m³");
    race("carve", || time(|| ours(&mut mesh)), "manifold-rust 0.19", || time(theirs))
}

/// The ground, with walls down to a flat underside that has only their corners and one in its middle.
fn slab(ground: &Heightfield) -> MeshGL {
    let mut mesh = Mesh::default();
    Mesher::new().terrain(ground, ground.bounds(), &mut mesh);
    let sides = [(0, 65), (64 * 65, 1), (65 * 65 - 1, -65), (64, -1)];
    let along = |(first, step): (i32, i32)| (0..64).map(move |at| (first + at * step) as u32);
    let rim: Vec<u32> = sides.into_iter().flat_map(along).collect();
    let (mut points, mut indices) = (mesh.positions, mesh.indices);
    let (first, count) = (points.len() as u32, rim.len() as u32);
    for (at, &top) in (0..).zip(&rim) {
        let (next, [x, _, z]) = ((at + 1) % count, points[top as usize]);
        let [foot, next_foot, next_top] = [first + at, first + next, rim[next as usize]];
        points.push([x, FLOOR, z]);
        indices.extend([
            next_top,
            top,
            foot,
            next_top,
            foot,
            next_foot,
            next_foot,
            foot,
            first + count,
        ]);
    }
    points.push([32.0, FLOOR, 32.0]);
    MeshGL {
        num_prop: 3,
        vert_properties: points.into_flattened(),
        tri_verts: indices,
        ..MeshGL::default()
    }
}

fn volume_over_floor(mesh: &Mesh) -> f64 {
    let column = |corners: [[f32; 3]; 3]| {
        let [a, b, c] = corners.map(|corner| corner.map(f64::from));
        let area = ((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])) / 2.0;
        area * ((a[1] + b[1] + c[1]) / 3.0 - f64::from(FLOOR))
    };
    mesh.triangles().map(column).sum()
}
