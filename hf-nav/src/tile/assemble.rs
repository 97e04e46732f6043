//! Puts the sheets' polygons together as a tile, and finds what lies across each edge.

use rustc_hash::FxHashMap;

use super::merge::{Ring, edges_of};
use super::outline::{Beyond, Outline};
use super::triangulate::Vertex;
use super::{Across, Corner, Tile};
use crate::Area;

#[derive(Default)]
pub(super) struct Assembler {
    tile: Tile,
    /// For each corner, the IDs of the ends of its edge.
    edges: Vec<[u32; 2]>,
    /// What lies across each edge that has anything there.
    across: FxHashMap<[u32; 2], Across>,
}

impl Assembler {
    pub fn add(&mut self, points: &[Vertex], rings: &[Ring], outline: &Outline, area: &Area) {
        let Tile { corners, polygons, areas, .. } = &mut self.tile;
        let area = areas.iter().position(|known| known == area).unwrap_or_else(|| {
            areas.push(area.clone());
            areas.len() - 1
        });
        // Seen from above, with Y towards the eye, the outlines and the rings run clockwise.
        for [to, from] in outline.edges() {
            if let Beyond::Tile { side, .. } = to.beyond {
                self.across.insert([from.id, to.id], Across::Tile(side));
            }
        }
        for ring in rings {
            for [to, from] in edges_of(ring).rev().map(|ends| ends.map(|at| points[at as usize])) {
                let at = from.at.to_array().map(|at| at as u8);
                corners.push(Corner { at, y: from.y, across: Across::Wall });
                self.edges.push([from.id, to.id]);
                self.across.insert([to.id, from.id], Across::Polygon(polygons.len() as u32));
            }
            polygons.push((corners.len() as u32, area as u16));
        }
    }

    pub fn finish(&mut self) -> Tile {
        let (tile, mut start) = (&mut self.tile, 0);
        for (polygon, &(end, _)) in (0..).zip(&tile.polygons) {
            for at in start..end {
                let across = self.across.get(&self.edges[at as usize]).copied();
                tile.corners[at as usize].across = across.unwrap_or(Across::Wall);
                if let Some(Across::Tile(side)) = across {
                    tile.exits.push((side, polygon, at - start));
                }
            }
            start = end;
        }
        tile.corners.shrink_to_fit();
        self.across.clear();
        self.edges.clear();
        std::mem::take(tile)
    }
}
