//! Opens a floor that has a heightmap where stairs or a ramp pass through it.

use glam::{DVec3, Mat3, Vec2, Vec3, Vec3Swizzles};
use hf_grid::LayerId;
use rustc_hash::FxHashMap;

use crate::connector::Flight;
use crate::solid::{Bounds, Label, Plane, Space, parts_outside};
use crate::{Mesh, Mesher, Surface};

/// The room over a stretch of a flight, in the ticks of a floor's chunk.
struct Well {
    bounds: Bounds,
    /// The upright ones.
    sides: [Plane; 4],
    /// Seen from above.
    corners: [DVec3; 4],
}

impl Mesher {
    /// `mesh` is a chunk of a layer as [`Self::ground`] makes it, and `space` is that chunk's.
    pub(crate) fn cut_stairwells(
        &mut self,
        mesh: &mut Mesh,
        (layer, space): (LayerId, &Space),
        flights: &[Flight],
    ) {
        let wells = wells_of(flights.iter().filter(|flight| !flight.stands_on(layer)), space);
        if wells.is_empty() {
            return;
        }
        let whole = std::mem::take(mesh);
        let triangles = whole.indices.as_chunks::<3>().0;
        let label = |own, rank| Label { own, surface: Surface::Ground, rank, chunk: [0; 2] };
        // A well lends its corners to the triangles that it only touches, as it does in the next chunk.
        let lent = (0..).zip(&wells).map(|(rank, well)| (label(false, rank), well.corners.into()));
        let left = (0..).zip(triangles).flat_map(|(rank, corners)| {
            let parts = outside_all(corners.map(|corner| in_ticks(&whole, corner, space)), &wells);
            parts.into_iter().map(move |part| (label(true, rank), part))
        });

        let mut known = FxHashMap::default();
        self.surfacer.level_faces(lent.chain(left), |_, label, points, indices| {
            for point in indices.iter().map(|&index| points[index as usize]) {
                let uv = (point.xz() / space.cell()).as_vec2();
                let vertex = *known.entry(uv.to_array().map(f32::to_bits)).or_insert_with(|| {
                    add_vertex(mesh, &whole, triangles[label.rank as usize], uv)
                });
                mesh.indices.push(vertex);
            }
        });
        mesh.close_range(Surface::Ground);
    }
}

fn wells_of<'a>(flights: impl Iterator<Item = &'a Flight>, space: &Space) -> Vec<Well> {
    let mut wells = Vec::new();
    for flight in flights {
        flight.each_well(space, |room @ Bounds { min, max }, frame| {
            let corners = [[min.x, min.z], [min.x, max.z], [max.x, max.z], [max.x, min.z]];
            wells.push(Well {
                bounds: frame.bounds(room),
                sides: [0, 1, 4, 5].map(|side| frame.plane(room.plane(side))),
                corners: corners.map(|[x, z]| frame.point(DVec3::new(x, 0.0, z)).with_y(0.0)),
            });
        });
    }
    wells
}

/// UVs count whole cells, so unlike positions they have no rounding error.
fn in_ticks(mesh: &Mesh, vertex: u32, space: &Space) -> DVec3 {
    let [x, z] = mesh.uvs[vertex as usize].map(|cells| f64::from(cells) * space.cell());
    DVec3::new(x, f64::from(mesh.positions[vertex as usize][1]) / space.scale().y, z)
}

/// Adds the point of a triangle of `whole` that has these UVs.
fn add_vertex(mesh: &mut Mesh, whole: &Mesh, corners: [u32; 3], uv: Vec2) -> u32 {
    let corners = corners.map(|corner| corner as usize);
    let [a, b, c] = corners.map(|corner| Vec2::from(whole.uvs[corner]) - uv);
    let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let shares = areas / areas.element_sum();
    let mixed = |values: &[[f32; 3]]| {
        Mat3::from_cols_array_2d(&corners.map(|corner| values[corner])) * shares
    };
    let second_uvs = (0..3).map(|at| Vec2::from(whole.uvs2[corners[at]]) * shares[at]);
    mesh.positions.push(mixed(&whole.positions).into());
    mesh.normals.push(mixed(&whole.normals).normalize().into());
    mesh.uvs.push(uv.into());
    mesh.uvs2.push(second_uvs.sum::<Vec2>().into());
    mesh.positions.len() as u32 - 1
}

/// What the wells leave of a triangle, as convex polygons seen from above.
fn outside_all(triangle: [DVec3; 3], wells: &[Well]) -> Vec<Vec<DVec3>> {
    let own = Bounds::of_points(triangle);
    // A floor that is level with the flight's foot is not in its way.
    let crossed =
        wells.iter().filter(|well| well.bounds.touches(own) && own.max.y > well.bounds.min.y + 1.0);
    crossed.fold(vec![triangle.map(|corner| corner.with_y(0.0)).into()], |parts, well| {
        parts.iter().flat_map(|part| parts_outside(part, &well.sides)).collect()
    })
}
