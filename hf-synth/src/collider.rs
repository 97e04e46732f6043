use hf_grid::{CellRect, HeightSource, QUAD_TRIANGLES};

use crate::Mesh;

/// A shape for a physics engine, in the same local space as the mesh that it goes with.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Collider {
    /// A box along the local axes.
    Box {
        /// Its middle.
        centre: [f32; 3],
        /// Its whole extent along each axis.
        size: [f32; 3],
    },
    /// A ball.
    Sphere {
        /// Its middle.
        centre: [f32; 3],
        /// Its radius.
        radius: f32,
    },
    /// A capsule along the local Y.
    Capsule {
        /// Its middle.
        centre: [f32; 3],
        /// Its radius.
        radius: f32,
        /// From tip to tip, which is at least twice the radius.
        height: f32,
    },
    /// A convex solid. Most engines need only the points.
    Convex {
        /// Its corners.
        points: Vec<[f32; 3]>,
        /// Its faces, counter-clockwise from outside.
        triangles: Vec<[u32; 3]>,
    },
    /// Any surface.
    TriangleMesh {
        /// Its vertices.
        points: Vec<[f32; 3]>,
        /// Its faces, counter-clockwise from the front.
        triangles: Vec<[u32; 3]>,
    },
    /// A grid of heights whose first sample is at the origin, split along [`QUAD_TRIANGLES`].
    Heightfield {
        /// The samples per row.
        width: usize,
        /// The metres between samples, along x and z.
        spacing: [f32; 2],
        /// The heights, row by row.
        heights: Vec<f32>,
        /// The quads that are left out, each by the index of its least sample, in rising order.
        holes: Vec<u32>,
    },
}

impl Collider {
    /// The triangles of a mesh.
    pub fn from_mesh(mesh: &Mesh) -> Self {
        let triangles = mesh.indices.as_chunks().0.to_vec();
        Self::TriangleMesh { points: mesh.positions.clone(), triangles }
    }

    /// The ground that [`crate::Mesher::terrain`] meshes for the same quads, in the same space.
    /// `None` if they are all outside the source.
    pub fn from_terrain(source: &(impl HeightSource + ?Sized), quads: CellRect) -> Option<Self> {
        let quads = crate::ground::quads_inside(source, quads)?;
        let samples = crate::ground::corners_of(quads);
        let (mut heights, mut holes) = (Vec::new(), Vec::new());
        crate::ground::read_valid(source, samples, &mut heights);
        if source.may_have_holes(quads) {
            let cut = quads.cells().filter(|&quad| source.is_hole(quad));
            holes.extend(cut.map(|quad| samples.index(quad) as u32));
        }
        let (width, spacing) = (samples.size()[0], source.grid().spacing());
        Some(Self::Heightfield { width, spacing, heights, holes })
    }

    /// The surface as points and triangles, for drawing or export.
    pub fn to_triangles(&self) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
        match self {
            Self::Box { centre, size } => box_triangles(*centre, *size),
            Self::Sphere { centre, radius } => capsule_triangles(*centre, *radius, 0.0),
            Self::Capsule { centre, radius, height } => {
                capsule_triangles(*centre, *radius, height / 2.0 - radius)
            }
            Self::Convex { points, triangles } | Self::TriangleMesh { points, triangles } => {
                (points.clone(), triangles.clone())
            }
            Self::Heightfield { width, spacing, heights, holes } => {
                let width = (*width).clamp(1, u32::MAX as usize) as u32;
                let point = |(i, &y): (u32, &f32)| {
                    [(i % width) as f32 * spacing[0], y, (i / width) as f32 * spacing[1]]
                };
                let quads = (0..(heights.len() as u32).saturating_sub(width.saturating_add(1)))
                    .filter(|i| (i + 1) % width != 0 && holes.binary_search(i).is_err());
                let halves = |i| {
                    QUAD_TRIANGLES.map(|half| half.map(|[x, z]| i + z as u32 * width + x as u32))
                };
                let mut triangles = Vec::with_capacity(2 * heights.len());
                quads.for_each(|i| triangles.extend(halves(i)));
                ((0..).zip(heights).map(point).collect(), triangles)
            }
        }
    }
}

/// A box's faces in the order -x, +x, -y, +y, -z, +z. Bit `axis` of a corner's index says which end
/// of that axis it is at.
pub(crate) const BOX_FACES: [[u32; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

/// `half` is from its middle to that of each round end.
fn capsule_triangles(centre: [f32; 3], radius: f32, half: f32) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
    const SIDES: u32 = 12;
    let (step, half) = (std::f32::consts::TAU / SIDES as f32, half.max(0.0));
    let lower = [-2.0, -1.0, 0.0].map(|steps| (steps, -half));
    let upper = [0.0, 1.0, 2.0].map(|steps| (steps, half));
    // A sphere's two halves share their widest ring.
    let rings = lower.iter().chain(&upper[usize::from(half == 0.0)..]);
    let point = |&(steps, shift): &(f32, f32), side: u32| {
        let ((up, out), (sin, cos)) =
            (libm::sincosf(steps * step), libm::sincosf(side as f32 * step));
        [radius * out * cos, radius * up + shift, -radius * out * sin]
    };
    let mut points: Vec<_> =
        rings.flat_map(|ring| (0..SIDES).map(move |side| point(ring, side))).collect();
    let (poles, mut triangles) = (points.len() as u32, Vec::new());
    points.extend([-1.0, 1.0].map(|end| [0.0, end * (half + radius), 0.0]));
    for (side, next) in (0..SIDES).map(|side| (side, (side + 1) % SIDES)) {
        triangles
            .extend([[poles, next, side], [poles + 1, poles - SIDES + side, poles - SIDES + next]]);
        for [a, b] in (0..poles / SIDES - 1).map(|ring| [side, next].map(|at| ring * SIDES + at)) {
            triangles.extend([[a, b, b + SIDES], [a, b + SIDES, a + SIDES]]);
        }
    }
    (
        points.into_iter().map(|at| [0, 1, 2].map(|axis| at[axis] + centre[axis])).collect(),
        triangles,
    )
}

fn box_triangles(centre: [f32; 3], size: [f32; 3]) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
    let corner =
        |i: u32| [0, 1, 2].map(|axis| centre[axis] + size[axis] * ((i >> axis & 1) as f32 - 0.5));
    let triangles = BOX_FACES.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]);
    ((0..8).map(corner).collect(), triangles.collect())
}
