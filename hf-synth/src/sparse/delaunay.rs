//! A Delaunay triangulation of samples, grown a point at a time (Lawson, 1977), in whole numbers.

use hf_grid::Cell;

/// Four times a triangle's index, plus the corner that the edge starts at.
type Edge = u32;

const BORDER: Edge = Edge::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle {
    /// Indices of points, counter-clockwise seen from above.
    pub corners: [u32; 3],
    twins: [Edge; 3],
}

#[derive(Debug, Default)]
pub(super) struct Delaunay {
    pub points: Vec<Cell>,
    pub triangles: Vec<Triangle>,
    /// The triangles round the last point. No others changed when it was added.
    pub fan: Vec<u32>,
    unchecked: Vec<u32>,
}

/// Twice the area, positive if counter-clockwise seen from above.
#[inline]
pub(super) fn twice_area([a, b, c]: [Cell; 3]) -> i32 {
    (b[1] - a[1]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[1] - a[1])
}

/// A point on the circle counts as inside if that splits a square as `QUAD_TRIANGLES` does.
#[inline]
fn in_circle([a, b, c]: [Cell; 3], point: Cell) -> bool {
    let from_point = |at: Cell| [i64::from(at[0] - point[0]), i64::from(at[1] - point[1])];
    let (a, b, c) = (from_point(a), from_point(b), from_point(c));
    let area = |next: [i64; 2], last: [i64; 2]| next[1] * last[0] - next[0] * last[1];
    let weighted = |measure: fn([i64; 2]) -> i64| {
        measure(a) * area(b, c) + measure(b) * area(c, a) + measure(c) * area(a, b)
    };
    let (round, sheared) = (weighted(|[x, z]| x * x + z * z), weighted(|[x, z]| -x * z));
    (round > 0) | ((round == 0) & (sheared > 0))
}

impl Delaunay {
    /// Starts again with the grid whose lines are at these rising x and z, at least two of each.
    pub fn reset(&mut self, [xs, zs]: [impl Iterator<Item = i32> + Clone; 2]) {
        let [columns, rows] = [xs.clone(), zs.clone()].map(|lines| lines.count() as u32 - 1);
        self.points.clear();
        self.points.extend(zs.flat_map(|z| xs.clone().map(move |x| [x, z])));
        self.triangles.clear();
        for (x, z) in (0..rows).flat_map(|z| (0..columns).map(move |x| (x, z))) {
            let (near, own) = (z * (columns + 1) + x, 8 * (z * columns + x));
            let far = near + columns + 1;
            let left = if x > 0 { own - 3 } else { BORDER };
            let right = if x + 1 < columns { own + 8 } else { BORDER };
            let back = if z > 0 { own + 1 - 8 * columns } else { BORDER };
            let front = if z + 1 < rows { own + 6 + 8 * columns } else { BORDER };
            self.triangles.extend([
                Triangle { corners: [near, far, far + 1], twins: [left, front, own + 4] },
                Triangle { corners: [near, far + 1, near + 1], twins: [own + 2, right, back] },
            ]);
        }
    }

    #[inline]
    pub fn corners(&self, triangle: u32) -> [Cell; 3] {
        let [a, b, c] = self.triangles[triangle as usize].corners;
        [self.points[a as usize], self.points[b as usize], self.points[c as usize]]
    }

    /// Adds a point of the rectangle, unless it is there already. The search starts at `near`.
    /// Returns a triangle that has it.
    pub fn insert(&mut self, point: Cell, mut near: u32) -> u32 {
        self.fan.clear();
        let sides = loop {
            let [a, b, c] = self.corners(near);
            if [a, b, c].contains(&point) {
                return near;
            }
            let sides = [[a, b, point], [b, c, point], [c, a, point]].map(twice_area);
            match sides.iter().position(|&side| side < 0) {
                Some(edge) => near = self.triangles[near as usize].twins[edge] / 4,
                None => break sides,
            }
        };
        self.points.push(point);
        self.split(near, sides.iter().position(|&side| side == 0));
        self.unchecked.clone_from(&self.fan);
        while let Some(triangle) = self.unchecked.pop() {
            self.flip_if_needed(triangle, point);
        }
        near
    }

    /// The ends and the twin of the edge that is `by` on from `edge`, round its triangle.
    #[inline]
    fn edge_after(&self, edge: Edge, by: u32) -> ([u32; 2], Edge) {
        const ROUND: [usize; 8] = [0, 1, 2, 0, 1, 2, 0, 1];
        let (Triangle { corners, twins }, at) =
            (&self.triangles[edge as usize / 4], (edge % 4 + by) as usize);
        ([corners[ROUND[at]], corners[ROUND[at + 1]]], twins[ROUND[at]])
    }

    /// Joins the last point to the corners of its triangle, or of both if it lies on an edge.
    fn split(&mut self, triangle: u32, on_edge: Option<usize>) {
        let (edge, spare) =
            (4 * triangle + on_edge.unwrap_or(0) as u32, self.triangles.len() as u32);
        let (first, twin) = (self.edge_after(edge, 0), self.edge_after(edge, 0).1);
        let mut outline = [self.edge_after(edge, 1), self.edge_after(edge, 2), first, first];
        self.fan.extend([triangle, spare]);
        match on_edge {
            None => self.fan.push(spare + 1),
            Some(_) if twin == BORDER => {}
            Some(_) => {
                [outline[2], outline[3]] = [1, 2].map(|by| self.edge_after(twin, by));
                self.fan.extend([twin / 4, spare + 1]);
            }
        }
        let (count, unset) = (self.fan.len(), Triangle { corners: [0; 3], twins: [BORDER; 3] });
        self.triangles.resize(spare as usize + count.min(3) - 1, unset);
        for (i, (ends, outside)) in outline.into_iter().enumerate().take(count) {
            let is_closed = count > 2;
            let next = if is_closed || i == 0 { 4 * self.fan[(i + 1) % count] + 2 } else { BORDER };
            let before = (i + count - 1) % count;
            let before = if is_closed || i == 1 { 4 * self.fan[before] + 1 } else { BORDER };
            self.set(self.fan[i], ends, [outside, next, before]);
        }
    }

    /// Makes a triangle from an edge to the last point, and links the one beyond that edge back to it.
    #[inline(always)]
    fn set(&mut self, triangle: u32, [from, to]: [u32; 2], twins: [Edge; 3]) {
        let corners = [from, to, self.points.len() as u32 - 1];
        self.triangles[triangle as usize] = Triangle { corners, twins };
        self.link(twins[0], 4 * triangle);
    }

    #[inline(always)]
    fn link(&mut self, edge: Edge, twin: Edge) {
        if edge != BORDER {
            self.triangles[edge as usize / 4].twins[edge as usize % 4] = twin;
        }
    }

    /// Looks at the edge of a triangle of the fan that faces the point.
    fn flip_if_needed(&mut self, triangle: u32, point: Cell) {
        let [twin, next, before] = self.triangles[triangle as usize].twins;
        let other = twin / 4;
        if twin == BORDER || !in_circle(self.corners(other), point) {
            return;
        }
        let (first, second) = (self.edge_after(twin, 1), self.edge_after(twin, 2));
        self.set(triangle, first.0, [first.1, 4 * other + 2, before]);
        self.set(other, second.0, [second.1, next, 4 * triangle + 1]);
        self.link(next, 4 * other + 1);
        self.fan.push(other);
        self.unchecked.extend([triangle, other]);
    }
}
