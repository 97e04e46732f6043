//! Terrain meshes that use only some of the samples: levels of detail, and adaptive meshes.
//!
//! Both are Delaunay triangulations. An edge between neighbouring samples is in every such
//! triangulation that has its ends, so a hole is kept just by taking the samples of its rim.

mod adaptive;
mod delaunay;
mod fit;
mod lod;
mod settings;

pub use settings::Adaptive;

use hf_grid::{Cell, CellRect, HeightSource, Seed, Transform};

use crate::ground::{normal, valid_height};
use crate::{Mesh, Surface};
use delaunay::Delaunay;

/// Reusable buffers. Samples and quads count from the least corner of the mesh.
#[derive(Debug, Default)]
pub(crate) struct SparseScratch {
    net: Delaunay,
    /// Samples that must become vertices.
    needed: Vec<Cell>,
    holes: Holes,
    refiner: adaptive::Refiner,
    new_index: Vec<u32>,
}

/// Which quads are cut, with a border of one quad. It is empty if none is.
#[derive(Debug, Default)]
struct Holes {
    cut: Vec<bool>,
    width: usize,
}

impl Holes {
    fn contains(&self, [x, z]: Cell) -> bool {
        self.cut.get((z + 1) as usize * self.width + (x + 1) as usize) == Some(&true)
    }

    fn is_on_rim(&self, [x, z]: Cell) -> bool {
        let others = [[x - 1, z - 1], [x, z - 1], [x - 1, z]];
        others.into_iter().any(|quad| self.contains(quad) != self.contains([x, z]))
    }

    /// No triangle crosses a rim, so its middle speaks for all of it.
    fn swallow(&self, [a, b, c]: [Cell; 3]) -> bool {
        !self.cut.is_empty() && self.contains([0, 1].map(|i| (a[i] + b[i] + c[i]) / 3))
    }
}

impl SparseScratch {
    /// Starts a mesh that needs the rims of its holes, and returns its last sample.
    fn begin(&mut self, source: &(impl HeightSource + ?Sized), quads: CellRect) -> Cell {
        let last = quads.size().map(|count| count as i32);
        self.needed.clear();
        self.holes.cut.clear();
        // A neighbour's hole on the border needs vertices on this side too.
        let around = quads.grown(1);
        if source.may_have_holes(around) {
            let all = CellRect::new(source.bounds().min(), source.bounds().max().map(|c| c - 1));
            self.holes.width = around.size()[0];
            self.holes.cut.extend(around.cells().map(|quad| source.is_hole(all.clamp_cell(quad))));
            let samples = CellRect::new([0, 0], last).cells();
            self.needed.extend(samples.filter(|&sample| self.holes.is_on_rim(sample)));
        }
        last
    }

    /// Rounds of random samples keep the flips few, and the order in a round keeps searches short
    /// (Amenta, Choi and Rote, 2003).
    fn insert_needed(&mut self) {
        let round = |sample| (Seed::default().at(sample).bits() | 1).ilog2() / 2;
        self.needed.sort_unstable_by_key(|&[x, z]| (round([x, z]), z >> 3, x, z));
        self.needed.iter().fold(0, |near, &sample| self.net.insert(sample, near));
    }

    /// Writes the triangles that are not in holes, with the attributes of a full terrain mesh.
    fn finish(
        &mut self,
        source: &(impl HeightSource + ?Sized),
        quads: CellRect,
        out: &mut Mesh,
    ) -> Transform {
        const UNUSED: u32 = u32::MAX;
        self.new_index.clear();
        self.new_index.resize(self.net.points.len(), UNUSED);
        let count = self.net.points.len();
        out.positions.reserve(count);
        out.normals.reserve(count);
        out.uvs.reserve(count);
        out.uvs2.reserve(count);
        out.indices.reserve(3 * self.net.triangles.len());
        for (index, triangle) in (0..).zip(&self.net.triangles) {
            if self.holes.swallow(self.net.corners(index)) {
                continue;
            }
            for point in triangle.corners.map(|point| point as usize) {
                if self.new_index[point] == UNUSED {
                    self.new_index[point] = out.positions.len() as u32;
                    add_vertex(source, quads, self.net.points[point], out);
                }
                out.indices.push(self.new_index[point]);
            }
        }
        out.close_range(Surface::Ground);
        let [x, z] = source.grid().position(quads.min());
        Transform::IDENTITY.shifted([x, 0.0, z])
    }
}

fn add_vertex(source: &(impl HeightSource + ?Sized), quads: CellRect, at: Cell, out: &mut Mesh) {
    let (grid, bounds) = (source.grid(), source.bounds());
    let (spacing, first) = (grid.spacing(), grid.position(quads.min()));
    let [x, z] = [0, 1].map(|i| quads.min()[i] + at[i]);
    let y = valid_height(source.height([x, z]));
    // Beyond the ground's edge, its slope goes on.
    let beside = |[dx, dz]: Cell| match bounds.contains([x + dx, z + dz]) {
        true => valid_height(source.height([x + dx, z + dz])),
        false => 2.0 * y - valid_height(source.height([x - dx, z - dz])),
    };
    let falls = [beside([-1, 0]) - beside([1, 0]), beside([0, -1]) - beside([0, 1])];
    out.positions.push([at[0] as f32 * spacing[0], y, at[1] as f32 * spacing[1]]);
    out.normals.push(normal(falls, spacing.map(|metres| 0.5 / metres)));
    out.uvs.push([0, 1].map(|i| (first[i] + f64::from(at[i]) * f64::from(spacing[i])) as f32));
    out.uvs2.push([0, 1].map(|i| at[i] as f32 / quads.size()[i] as f32));
}
