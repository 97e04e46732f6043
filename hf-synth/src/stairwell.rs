//! Opens a floor that has a heightmap where stairs or a ramp pass through it.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use hf_grid::Layer;

use crate::connector::Flight;
use crate::solid::{Bounds, NEAR, Plane, Space};
use crate::{Mesh, Surface};

/// The room over a stretch of a flight, in the ticks of a floor's chunk.
struct Well {
    bounds: Bounds,
    /// The upright ones.
    sides: Vec<Plane>,
}

/// `mesh` is a chunk of a layer as [`Mesher::ground`](crate::Mesher::ground) makes it, and `space` is that chunk's.
pub(crate) fn cut_stairwells(mesh: &mut Mesh, layer: &Layer, space: &Space, flights: &[Flight]) {
    let mut wells = Vec::new();
    for flight in flights {
        flight.each_well(space, |room, frame| {
            let sides = [0, 1, 4, 5].map(|side| frame.plane(room.plane(side))).into();
            wells.push(Well { bounds: frame.bounds(room), sides });
        });
    }
    if wells.is_empty() {
        return;
    }
    let mut cut =
        Cut { whole: std::mem::take(mesh), mesh, space, cell_size: layer.grid().cell_size() };
    cut.run(&wells);
}

struct Cut<'a> {
    whole: Mesh,
    mesh: &'a mut Mesh,
    space: &'a Space,
    cell_size: f32,
}

impl Cut<'_> {
    fn run(&mut self, wells: &[Well]) {
        let mut vertices = rustc_hash::FxHashMap::default();
        for corners in std::mem::take(&mut self.whole.indices).as_chunks::<3>().0 {
            let points = corners.map(|corner| self.in_ticks(corner));
            let own = Bounds::of_points(points);
            let mut parts = vec![points.to_vec()];
            // The floor that a flight stands on stays whole.
            let is_crossed =
                |well: &&Well| well.bounds.touches(own) && own.min.y > well.bounds.min.y + 1.0;
            for well in wells.iter().filter(is_crossed) {
                parts = parts.into_iter().flat_map(|part| outside(part, &well.sides)).collect();
            }
            for part in parts {
                let mut index_of = |&point: &DVec3| {
                    let uv = (point.xz() / self.space.cell()).as_vec2();
                    let known = vertices.entry(uv.to_array().map(|part| (part + 0.0).to_bits()));
                    *known.or_insert_with(|| self.add_vertex(corners, uv))
                };
                let part: Vec<u32> = part.iter().map(&mut index_of).collect();
                let fan = part[1..].windows(2).flat_map(|pair| [part[0], pair[0], pair[1]]);
                self.mesh.indices.extend(fan);
            }
        }
        self.mesh.close_range(Surface::Ground);
    }

    /// UVs count whole cells, so unlike positions they have no rounding error.
    fn in_ticks(&self, vertex: u32) -> DVec3 {
        let [x, z] =
            self.whole.uvs[vertex as usize].map(|cells| f64::from(cells) * self.space.cell());
        DVec3::new(x, f64::from(self.whole.positions[vertex as usize][1]) / self.space.scale().y, z)
    }

    /// Adds the point of a triangle that has these UVs. At a corner it is a copy of that.
    fn add_vertex(&mut self, corners: &[u32; 3], uv: Vec2) -> u32 {
        let (whole, corners) = (&self.whole, corners.map(|corner| corner as usize));
        let [a, b, c] = corners.map(|corner| Vec2::from(whole.uvs[corner]) - uv);
        let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let shares = areas / areas.element_sum();
        let mixed = |values: &[[f32; 3]]| {
            glam::Mat3::from_cols_array_2d(&corners.map(|corner| values[corner])) * shares
        };
        let (height, normal) = (mixed(&whole.positions).y, mixed(&whole.normals));
        let uvs2 = (0..3).map(|at| Vec2::from(whole.uvs2[corners[at]]) * shares[at]).sum::<Vec2>();
        self.mesh.positions.push([uv.x * self.cell_size, height, uv.y * self.cell_size]);
        self.mesh
            .normals
            .push(if shares.max_element() == 1.0 { normal } else { normal.normalize() }.into());
        self.mesh.uvs.push(uv.into());
        self.mesh.uvs2.push(uvs2.into());
        self.mesh.positions.len() as u32 - 1
    }
}

/// The parts of a convex polygon that are not within all of some sides.
fn outside(polygon: Vec<DVec3>, sides: &[Plane]) -> Vec<Vec<DVec3>> {
    let clipped = |polygon: &[DVec3], side: Plane| {
        let mut part = Vec::new();
        side.clip(polygon, &mut part);
        part
    };
    let (mut inside, mut parts) = (polygon.clone(), Vec::new());
    for side in sides {
        let (low, high) = side.span(&inside);
        if low >= -NEAR {
            return vec![polygon];
        } else if high > NEAR {
            parts.push(clipped(&inside, side.flipped()));
            inside = clipped(&inside, *side);
        }
    }
    parts
}
