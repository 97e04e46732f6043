//! A lightmap layout: patches of triangles that are nearly flat, at one scale, on whole texels.

use std::ops::Range;

use glam::{Vec2, Vec3};

use crate::Mesh;

/// The side of a texel in metres, unless the map would then be wider than [`WIDEST`].
const FINEST: f32 = 0.25;
const WIDEST: f32 = 1024.0;
/// A chart's triangles lean by less than 45 degrees from its first, and lie within this many metres of
/// its plane. So not even the underside of spiral stairs comes to lie over itself.
const LEAST_COSINE: f32 = 0.71;
const MOST_DEPTH: f32 = 0.75;
const NONE: u32 = u32::MAX;

pub(super) struct Layout {
    /// The texels along each side of the map.
    pub side: usize,
    /// The texels in a metre.
    pub scale: f32,
    pub charts: Vec<Chart>,
    /// The numbers of the mesh's triangles, chart by chart.
    pub triangles: Vec<u32>,
    /// The unit normal of each triangle. One with no area has zero.
    pub normals: Vec<Vec3>,
}

pub(super) struct Chart {
    /// Its places in [`Layout::triangles`].
    pub triangles: Range<usize>,
    /// Along its rows, down its columns, and out of it.
    pub axes: [Vec3; 3],
    /// The least corner of its rectangle and the size of that, in metres along its first two axes.
    pub least: Vec2,
    pub size: Vec2,
    /// The texel on whose middle its least corner lies.
    pub corner: [usize; 2],
}

impl Chart {
    /// Where a point lies, in texels from the middle of the chart's first.
    #[inline]
    pub fn flatten(&self, point: Vec3, scale: f32) -> Vec2 {
        (Vec2::new(point.dot(self.axes[0]), point.dot(self.axes[1])) - self.least) * scale
    }

    /// Enough that filtering never reads another chart's.
    pub fn texels(&self, scale: f32) -> [usize; 2] {
        (self.size * scale - 1e-3).to_array().map(|span| span as usize + 2)
    }
}

/// Sets the mesh's second UVs, and doubles the vertices that charts share.
pub(super) fn lay_out(mesh: &mut Mesh) -> Layout {
    let normal = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).normalize_or_zero();
    let normals = mesh.triangles().map(|corners| normal(corners.map(Vec3::from))).collect();
    let mut layout =
        Layout { side: 0, scale: 1.0 / FINEST, charts: Vec::new(), triangles: Vec::new(), normals };
    layout.grow_charts(mesh);
    layout.pack();
    layout.set_uvs(mesh);
    layout
}

impl Layout {
    /// Each starts from the first triangle that is left, and spreads through shared vertices.
    fn grow_charts(&mut self, mesh: &Mesh) {
        let corners = mesh.indices.as_chunks::<3>().0;
        // The uses of each vertex, as a list that is linked through their places among the indices.
        let mut last_use = vec![NONE; mesh.positions.len()];
        let link =
            |(at, &vertex): (u32, &u32)| std::mem::replace(&mut last_use[vertex as usize], at);
        let earlier_use: Vec<u32> = (0..).zip(corners.as_flattened()).map(link).collect();

        let position = |vertex: u32| Vec3::from(mesh.positions[vertex as usize]);
        let mut is_taken = vec![false; corners.len()];
        let mut visited_by = vec![NONE; mesh.positions.len()];
        let mut points = Vec::new();
        for seed in 0..corners.len() {
            if std::mem::replace(&mut is_taken[seed], true) {
                continue;
            }
            let (start, normal) = (self.triangles.len(), self.normals[seed].normalize_or(Vec3::Y));
            let (chart, origin) = (self.charts.len() as u32, position(corners[seed][0]));
            self.triangles.push(seed as u32);
            points.clear();
            let mut next = start;
            while let Some(&triangle) = self.triangles.get(next) {
                next += 1;
                for vertex in corners[triangle as usize] {
                    if std::mem::replace(&mut visited_by[vertex as usize], chart) == chart {
                        continue;
                    }
                    points.push(position(vertex));
                    let is_near = (position(vertex) - origin).dot(normal).abs() < MOST_DEPTH;
                    let mut used_at = if is_near { last_use[vertex as usize] } else { NONE };
                    while used_at != NONE {
                        let other = used_at as usize / 3;
                        if !is_taken[other] && self.normals[other].dot(normal) > LEAST_COSINE {
                            is_taken[other] = true;
                            self.triangles.push(other as u32);
                        }
                        used_at = earlier_use[used_at as usize];
                    }
                }
            }
            self.charts.push(chart_round(&points, normal, start..self.triangles.len()));
        }
    }

    /// Puts the charts on shelves, from the highest down.
    fn pack(&mut self) {
        let area: f32 = self.charts.iter().map(|chart| chart.size.element_product()).sum();
        let longest = self.charts.iter().map(|chart| chart.size.x).fold(area.sqrt(), f32::max);
        while longest * self.scale > WIDEST {
            self.scale /= 2.0;
        }
        let sizes: Vec<_> = self.charts.iter().map(|chart| chart.texels(self.scale)).collect();
        let texels: usize = sizes.iter().map(|[width, height]| width * height).sum();
        let width = sizes.iter().map(|size| size[0]).fold((texels * 9 / 8).isqrt(), usize::max);

        let mut order: Vec<usize> = (0..sizes.len()).collect();
        order.sort_by_key(|&chart| std::cmp::Reverse([sizes[chart][1], sizes[chart][0]]));
        let ([mut x, mut y], mut next_shelf) = ([0, 0], 0);
        for chart in order {
            if x + sizes[chart][0] > width {
                [x, y] = [0, next_shelf];
            }
            self.charts[chart].corner = [x, y];
            x += sizes[chart][0];
            next_shelf = next_shelf.max(y + sizes[chart][1]);
        }
        // Compressed formats work in blocks of four.
        self.side = width.max(next_shelf).next_multiple_of(4);
    }

    fn set_uvs(&self, mesh: &mut Mesh) {
        mesh.uvs2.resize(mesh.positions.len(), [0.0; 2]);
        // For each vertex, the last chart that had it, and the vertex that this got.
        let mut copies = vec![(NONE, NONE); mesh.positions.len()];
        for (number, chart) in (0..).zip(&self.charts) {
            let first_texel = Vec2::from(chart.corner.map(|texel| texel as f32 + 0.5));
            let triangles = self.triangles[chart.triangles.clone()].iter();
            for at in triangles.flat_map(|&one| 3 * one as usize..3 * one as usize + 3) {
                let vertex = mesh.indices[at];
                let (owner, copy) = &mut copies[vertex as usize];
                if *owner != number {
                    *copy = if *owner == NONE { vertex } else { mesh.copy_vertex(vertex) };
                    *owner = number;
                    let texels = chart.flatten(mesh.positions[vertex as usize].into(), self.scale);
                    mesh.uvs2[*copy as usize] = ((first_texel + texels) / self.side as f32).into();
                }
                mesh.indices[at] = *copy;
            }
        }
    }
}

/// It lies on its long side, which wastes less of a shelf.
fn chart_round(points: &[Vec3], normal: Vec3, triangles: Range<usize>) -> Chart {
    let level = Vec3::Y.cross(normal).try_normalize().filter(|_| normal.y.abs() < 0.999);
    let right = level.unwrap_or_else(|| Vec3::X.reject_from_normalized(normal).normalize());
    let down = right.cross(normal);
    let flat = points.iter().map(|point| Vec2::new(point.dot(right), point.dot(down)));
    let (least, most) = flat.fold((Vec2::MAX, Vec2::MIN), |(a, b), at| (a.min(at), b.max(at)));
    let size = most - least;
    if size.y <= size.x {
        return Chart { triangles, axes: [right, down, normal], least, size, corner: [0; 2] };
    }
    let (least, size) = (Vec2::new(least.y, -most.x), Vec2::new(size.y, size.x));
    Chart { triangles, axes: [down, -right, normal], least, size, corner: [0; 2] }
}
