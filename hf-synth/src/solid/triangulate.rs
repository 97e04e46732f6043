//! A sweep that triangulates any planar outline, with holes, pinches and straight vertices.
//!
//! Ear clipping drops vertices that lie straight between their neighbours, and those are just the
//! ones that prevent T-junctions.

use std::collections::VecDeque;

use glam::DVec2;

use super::NEAR;

/// The vertices behind the sweep that still lack triangles between two edges, from bottom to top.
type Chain = VecDeque<u32>;

#[derive(Debug, Default)]
pub(super) struct Triangulator {
    /// The edges that cross the sweep line, from bottom to top.
    crossing: Vec<[u32; 2]>,
    /// Chain `k` lies between crossing edges `2k` and `2k + 1`.
    chains: Vec<Chain>,
    spare: Vec<Chain>,
}

impl Triangulator {
    /// `points` are in order of rising x, and no edge is near upright. Each of `edges` runs from its
    /// lesser vertex to its greater. Triangles come out counter-clockwise.
    pub fn run(
        &mut self,
        points: &[DVec2],
        edges: &mut [[u32; 2]],
        mut emit: impl FnMut([u32; 3]),
    ) {
        let point = |vertex: u32| points[vertex as usize];
        let slope =
            |&[from, to]: &[u32; 2]| (point(to).y - point(from).y) / (point(to).x - point(from).x);
        edges.sort_unstable_by_key(|edge| edge[0]);
        for leaving in edges.chunk_by_mut(|a, b| a[0] == b[0]) {
            leaving.sort_unstable_by(|a, b| slope(a).total_cmp(&slope(b)));
        }
        let mut try_triangle = |corners: [u32; 3]| {
            let [a, b, c] = corners.map(point);
            let has_area =
                (b - a).perp_dot(c - a) > NEAR * (b - a).abs().max((c - a).abs()).max_element();
            if has_area {
                emit(corners);
            }
            has_area
        };

        let mut ahead = &edges[..];
        for vertex in 0..points.len() as u32 {
            let (leaving, later) =
                ahead.split_at(ahead.iter().take_while(|e| e[0] == vertex).count());
            ahead = later;
            let first = self.crossing.partition_point(|&[from, to]| {
                to != vertex
                    && (point(to) - point(from)).perp_dot(point(vertex) - point(from)) > 0.0
            });
            let last = first + self.crossing[first..].iter().take_while(|e| e[1] == vertex).count();
            if (last - first + leaving.len()) % 2 == 1 {
                break; // Only an outline that crosses itself gets here.
            }
            self.advance(vertex, first, last, leaving.len(), &mut try_triangle);
            let (kept, ended) = (leaving.len().min(last - first), last - first);
            self.crossing[first..]
                .iter_mut()
                .zip(&leaving[..kept])
                .for_each(|(old, new)| *old = *new);
            (kept..ended).for_each(|_| _ = self.crossing.remove(first + kept));
            (kept..leaving.len()).for_each(|at| self.crossing.insert(first + at, leaving[at]));
        }
        self.crossing.clear();
        self.spare.append(&mut self.chains);
    }

    /// Updates the chains for a vertex where crossing edges `first..last` end and others leave.
    fn advance(
        &mut self,
        vertex: u32,
        first: usize,
        last: usize,
        leaving: usize,
        try_triangle: &mut impl FnMut([u32; 3]) -> bool,
    ) {
        let (inside_below, inside_above) = (first % 2 == 1, last % 2 == 1);
        let above = first.div_ceil(2);
        if first == last && inside_below {
            // The vertex opens a gap in a chain, and is joined to the chain's latest vertex.
            let mut upper = self.blank_chain();
            let lower = &mut self.chains[first / 2];
            let latest = (0..lower.len()).max_by_key(|&i| lower[i]).unwrap_or(0);
            upper.extend(lower.range(latest..));
            lower.truncate(latest + 1);
            self.chains.insert(above, upper);
        }
        let closed = above..above.max(last / 2);
        for chain in &mut self.chains[first / 2..closed.end] {
            while chain.len() > 1
                && try_triangle([chain[chain.len() - 2], vertex, chain[chain.len() - 1]])
            {
                chain.pop_back();
            }
            chain.push_back(vertex);
        }
        closed.for_each(|_| self.spare.push(self.chains.remove(above)));
        if inside_above {
            let chain = &mut self.chains[above];
            while chain.len() > 1 && try_triangle([chain[0], vertex, chain[1]]) {
                chain.pop_front();
            }
            chain.push_front(vertex);
        }
        if leaving == 0 && inside_below {
            let upper = self.chains.remove(above);
            self.chains[above - 1].extend(upper.range(1..));
            self.spare.push(upper);
        }
        for _ in above..(first + leaving) / 2 {
            let mut chain = self.blank_chain();
            chain.push_back(vertex);
            self.chains.insert(above, chain);
        }
    }

    fn blank_chain(&mut self) -> Chain {
        let mut chain = self.spare.pop().unwrap_or_else(|| Chain::with_capacity(64));
        chain.clear();
        chain
    }
}
