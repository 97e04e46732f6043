//! Gives up the spans that are within the agent's radius of an edge.
//!
//! A disc is a stack of rows. So it first finds how far each span is from an edge along x, and then
//! goes as far along z as the disc is tall at that distance. The work follows the edges, not the area.

use super::spans::Spans;
use super::{Areas, NONE};
use crate::Agent;

#[derive(Default)]
pub(super) struct Erosion {
    /// For each span, the cells along x to the nearest that cannot be stepped to. 0 is for far away.
    distances: Vec<u8>,
    near_edges: Vec<u32>,
}

impl Erosion {
    pub fn run(&mut self, agent: &Agent, spans: &mut Spans) {
        let (all, is_kept, window) = (&spans.all, &mut spans.is_kept, spans.window);
        let cells = agent.radius_in_cells();
        let heights = disc_heights(agent);
        is_kept.clear();
        is_kept.extend(all.iter().map(|span| span.area != Areas::CLOSED));
        self.distances.clear();
        self.distances.resize(all.len(), 0);
        self.near_edges.clear();
        let walk = |from: u32, way: usize| {
            let onward =
                move |&at: &u32| Some(all[at as usize].links[way]).filter(|&at| at != NONE);
            std::iter::successors(Some(from), onward)
        };
        for at in window.rows(1).flatten().chain(window.cells()..all.len()) {
            let span = &all[at];
            if span.area == Areas::CLOSED || !span.links.contains(&NONE) {
                continue;
            }
            for way in (0..4).filter(|&way| span.links[way] == NONE) {
                // A step that runs along x may end with no closed cell, as the side of a ramp does.
                let ends = |&along: &usize| {
                    let next = all.get(span.links[along] as usize);
                    way % 2 == 1 && next.is_some_and(|next| next.links[way] != NONE)
                };
                for along in [0, 2].into_iter().filter(ends) {
                    for (beside, &height) in walk(at as u32, along).zip(&heights) {
                        let near = walk(beside, (way + 2) % 4).take(height);
                        near.for_each(|near| is_kept[near as usize] = false);
                    }
                }
                for (distance, near) in (1..=cells as u8).zip(walk(at as u32, (way + 2) % 4)) {
                    is_kept[near as usize] = false;
                    let known = &mut self.distances[near as usize];
                    if way % 2 == 0 && *known == 0 {
                        self.near_edges.push(near);
                    }
                    if way % 2 == 0 && (*known == 0 || distance < *known) {
                        *known = distance;
                    }
                }
            }
        }
        for &at in &self.near_edges {
            let height = heights[usize::from(self.distances[at as usize])];
            for way in [1, 3] {
                walk(at, way).take(height + 1).for_each(|near| is_kept[near as usize] = false);
            }
        }
    }
}

/// For each distance along x, the most cells along z at which a closed cell is still too near.
fn disc_heights(agent: &Agent) -> Vec<usize> {
    let cells = agent.radius_in_cells();
    // A wall is somewhere in its cell, and on the whole nearer than the cell's middle. The disc always
    // takes in the diagonal neighbours, whose floors give a corner its height.
    let radius = ((f64::from(agent.radius) / agent.cell).max(cells as f64) + 0.25).max(1.5);
    let is_near = |x: usize, z: usize| ((x * x + z * z) as f64) < radius * radius;
    (0..=cells).map(|x| (0..=cells).rfind(|&z| is_near(x, z)).unwrap_or(0)).collect()
}
