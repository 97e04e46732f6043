//! The navigation mesh, as coloured plates that lie just over the ground.

use glam::{DVec3, Vec3};
use hf_level::Navigation;
use hf_level::nav::Polygon;
use hf_synth::{MaterialRange, Mesh, Surface};

/// How far each polygon is drawn in from its edges, in cells, so that they can be told apart.
const INSET: f32 = 0.3;

/// The colours of what cannot be reached, doors, and ground that costs less than 1, 1, and more.
pub const COLORS: [Vec3; 5] = [
    Vec3::new(0.75, 0.06, 0.05),
    Vec3::new(0.95, 0.75, 0.05),
    Vec3::new(0.55, 0.85, 0.95),
    Vec3::new(0.04, 0.4, 0.8),
    Vec3::new(0.35, 0.1, 0.7),
];

/// A mesh that counts from `anchor`, with a range for each of the [`COLORS`].
pub fn plates(Navigation { mesh, tiles, start, .. }: &Navigation, anchor: DVec3) -> Mesh {
    let (agent, reach) = (mesh.agent(), start.map(|start| mesh.reach(start)));
    let color_of = |polygon: &Polygon| match polygon.area() {
        _ if reach.as_ref().is_some_and(|reach| !reach.contains(polygon.id())) => 0,
        area if area.door().is_some() => 1,
        area => (3 + area.cost().total_cmp(&1.0) as i32) as usize,
    };
    let (mut plates, lift) = (Mesh::default(), Vec3::Y * agent.height_error());
    for color in 0..COLORS.len() {
        let start = plates.indices.len() as u32;
        for polygon in mesh.polygons_in(*tiles).filter(|polygon| color_of(polygon) == color) {
            let place = |point: [f32; 3]| (Vec3::from(point).as_dvec3() - anchor).as_vec3() + lift;
            let (first, middle) = (plates.positions.len() as u32, place(polygon.middle()));
            let inset =
                |corner| place(corner).move_towards(middle, 2.0 * INSET * agent.cell()).to_array();
            plates.positions.extend(polygon.corners().map(inset));
            plates.indices.extend(
                (first + 2..plates.positions.len() as u32).flat_map(|at| [first, at - 1, at]),
            );
        }
        let indices = start..plates.indices.len() as u32;
        plates.ranges.push(MaterialRange { surface: Surface::Model(color as u32), indices });
    }
    plates.normals = vec![[0.0, 1.0, 0.0]; plates.positions.len()];
    plates
}
