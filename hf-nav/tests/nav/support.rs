use std::collections::BTreeMap;

use hf_grid::CellRect;
use hf_nav::{Agent, Area, Body, Builder, NavMesh, Path, Shape};

/// A box between two corners.
pub fn cuboid(min: [f32; 3], max: [f32; 3]) -> Shape {
    let [centre, size] =
        [[0, 1, 2].map(|i| min[i].midpoint(max[i])), [0, 1, 2].map(|i| max[i] - min[i])];
    Shape::cuboid(centre, size).unwrap()
}

pub fn block(min: [f32; 3], max: [f32; 3]) -> Body {
    Body::solid(cuboid(min, max), Area::default())
}

/// A slab whose top is at 0, from -10 to 10.
pub fn yard() -> Body {
    block([-10.0, -0.2, -10.0], [10.0, 0.0, 10.0])
}

pub fn turned(body: Body, origin: [f64; 3], degrees: f64) -> Body {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    body.placed(origin, [[cos, 0.0, -sin], [0.0, 1.0, 0.0], [sin, 0.0, cos]]).unwrap()
}

/// A wall along x = 0 that splits the yard, but for a door in its middle.
pub fn wall_with_door(width: f32, sill: f32, lintel: f32) -> Vec<Body> {
    let half = width / 2.0;
    vec![
        block([-0.1, 0.0, -20.0], [0.1, 5.0, -half]),
        block([-0.1, 0.0, half], [0.1, 5.0, 20.0]),
        block([-0.1, -0.1, -half], [0.1, sill, half]),
        block([-0.1, lintel, -half], [0.1, 5.0, half]),
    ]
}

pub fn builder(agent: Agent, bodies: impl IntoIterator<Item = Body>) -> Builder {
    let mut builder = Builder::new(agent);
    builder.set("all", bodies).unwrap();
    builder.update();
    assert_is_sound(builder.mesh());
    builder
}

pub fn mesh(bodies: impl IntoIterator<Item = Body>) -> NavMesh {
    builder(Agent::default(), bodies).into_mesh()
}

pub fn path(mesh: &NavMesh, from: [f32; 3], to: [f32; 3]) -> Option<Path> {
    mesh.path(mesh.nearest(from, 0.4).expect("the start is on the mesh"), mesh.nearest(to, 0.4)?)
}

/// Every polygon is convex and faces up, and welded they cover the same and use no edge twice.
pub fn assert_is_sound(mesh: &NavMesh) {
    let upward = |[a, b, c]: [[f32; 3]; 3]| {
        f64::from((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])) / 2.0
    };
    let least = f64::from(mesh.agent().cell() * mesh.agent().cell()) * 0.4;
    let origin = mesh.polygons().next().map_or([0.0; 3], |first| first.middle().map(f64::from));
    let (welded, mut edges, mut area) =
        (mesh.welded(CellRect::WORLD, origin), BTreeMap::new(), 0.0);
    for face in &welded.faces {
        let corner = |at: usize| welded.vertices[face.corners[at % face.corners.len()] as usize];
        for at in 0..face.corners.len() {
            assert!(
                upward([at, at + 1, at + 2].map(corner)) > if at == 0 { least } else { -least }
            );
            let edge = [at, at + 1].map(|at| face.corners[at % face.corners.len()]);
            assert_eq!(edges.insert(edge, ()), None, "at {:?}", corner(at));
        }
        assert_eq!(face.triangles.len(), face.corners.len() - 2);
        for triangle in &face.triangles {
            let size = upward(triangle.map(|at| welded.vertices[at as usize]));
            assert!(size > least);
            area += size;
        }
    }
    assert!(
        (area - mesh.square_metres()).abs() <= 1e-4 * area,
        "{area} and {}",
        mesh.square_metres()
    );
}
