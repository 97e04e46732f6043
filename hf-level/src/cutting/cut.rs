//! A tile that has been cut, and what stands on it.

use glam::{DVec2, DVec3, Vec3Swizzles};
use hf_grid::{Cell, CellRect, CellSet, HeightSource, Heightfield, SampleGrid, Transform};
use hf_solid::ChunkCut;
use hf_synth::Mesh;
use rustc_hash::FxHashMap;

use super::Indoors;
use crate::Node;
use crate::extent::{Extent, around, extent_of_mesh, grown, in_plan};

/// The quads along one side of a square of the index.
const SQUARE: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Ground,
    /// Where a floor has cut the ground.
    Earth,
    Solid,
}

#[derive(Debug)]
pub(crate) struct Cut {
    pub transform: Transform,
    /// The quads that the terrain's mesh leaves out, with those just outside the tile.
    pub replaced: CellSet,
    /// What is left of the tile's own.
    pub ground: Mesh,
    pub nodes: Vec<Node>,
    /// The IDs of the items that any of their faces come from.
    pub showing: Vec<String>,
    /// Its rooms, with what they have of the quads just outside the tile.
    pub indoors: Vec<Indoors>,
    grid: SampleGrid,
    /// In the world's space.
    triangles: Vec<([DVec3; 3], Kind)>,
    /// The triangles over or under each square.
    index: FxHashMap<Cell, Vec<u32>>,
}

impl PartialEq for Cut {
    fn eq(&self, other: &Self) -> bool {
        (self.transform, &self.replaced, &self.ground, &self.nodes, &self.showing)
            == (other.transform, &other.replaced, &other.ground, &other.nodes, &other.showing)
            && self.indoors == other.indoors
    }
}

impl Cut {
    /// `None` if it changes nothing.
    pub(super) fn new(
        chunk: ChunkCut,
        nodes: Vec<Node>,
        showing: Vec<String>,
        indoors: Vec<Indoors>,
        grid: SampleGrid,
    ) -> Option<Self> {
        let ChunkCut { transform, ground, .. } = chunk;
        let mut replaced = CellSet::new();
        chunk.replaced.iter().for_each(|&quad| _ = replaced.set(quad, true));
        let kind = |node: &Node| if node.group == "earth" { Kind::Earth } else { Kind::Solid };
        let meshes =
            nodes.iter().map(|node| (&node.part.mesh, kind(node))).chain([(&ground, Kind::Ground)]);
        let in_world =
            |corners: [[f32; 3]; 3]| corners.map(|corner| transform.to_world(corner).into());
        let triangles =
            meshes.flat_map(|(mesh, kind)| mesh.triangles().map(move |one| (in_world(one), kind)));
        let (triangles, index) = (triangles.collect(), FxHashMap::default());
        let mut cut =
            Self { transform, replaced, ground, nodes, showing, indoors, grid, triangles, index };
        for (at, (corners, _)) in (0..).zip(&cut.triangles) {
            for square in
                cut.squares_under(around(corners.map(|corner| corner.xz().into()))).cells()
            {
                cut.index.entry(square).or_default().push(at);
            }
        }
        (!cut.nodes.is_empty() || !cut.replaced.is_empty()).then_some(cut)
    }

    /// The rectangle round each of its meshes, but for those that another cut of the tile has too.
    pub fn extents_unlike<'a>(&'a self, other: Option<&'a Self>) -> impl Iterator<Item = Extent> {
        let is_own = move |node: &&Node| other.is_none_or(|other| !other.nodes.contains(node));
        let faces = self.nodes.iter().filter(is_own).map(|node| &node.part.mesh);
        let ground = other.is_none_or(|other| other.ground != self.ground).then_some(&self.ground);
        let meshes = faces.chain(ground).filter(|mesh| !mesh.is_empty());
        meshes.map(|mesh| extent_of_mesh(&self.transform, mesh))
    }

    fn squares_under(&self, extent: Extent) -> CellRect {
        let [first, last] = extent.map(|corner| self.grid.locate(corner.map(|v| v as f32)).0);
        CellRect::new(first, last).chunks(SQUARE)
    }

    /// Some may come more than once.
    fn near(&self, extent: Extent) -> impl Iterator<Item = &([DVec3; 3], Kind)> {
        let (squares, own) = (self.squares_under(extent), self.transform.origin());
        let first = self.grid.locate([own[0] as f32, own[2] as f32]).0;
        let all = CellRect::from(first).grown(crate::scene::TERRAIN_CHUNK + 1).chunks(SQUARE);
        let squares = squares.intersection(all).into_iter().flat_map(|squares| squares.cells());
        squares
            .filter_map(|square| self.index.get(&square))
            .flatten()
            .map(|&at| &self.triangles[at as usize])
    }

    /// The faces over and under a point, each with its height there and whether it looks up.
    fn faces_at(&self, point: [f32; 2]) -> impl Iterator<Item = (f32, bool, Kind)> {
        let point = DVec2::from(point.map(f64::from));
        self.near([point.into(); 2]).filter_map(move |&([a, b, c], kind)| {
            let areas = [[b, c], [c, a], [a, b]]
                .map(|[from, to]| (from.xz() - point).perp_dot(to.xz() - point));
            let whole: f64 = areas.iter().sum();
            let height = (areas[0] * a.y + areas[1] * b.y + areas[2] * c.y) / whole;
            let is_inside = whole != 0.0 && areas.iter().all(|area| area / whole >= -1e-6);
            is_inside.then_some((height as f32, whole < 0.0, kind))
        })
    }

    /// How many times `direction` away a ray first meets it.
    pub fn cast_ray(&self, start: DVec3, direction: DVec3) -> Option<f64> {
        let hits = self
            .triangles
            .iter()
            .filter_map(|(corners, _)| crate::live::reach(start, direction, *corners));
        hits.reduce(f64::min)
    }

    /// Whether the terrain's surface is still there at a point of the tile.
    pub fn has_ground_at(&self, point: [f32; 2]) -> bool {
        !self.replaced.contains(self.grid.locate(point).0)
            || self.faces_at(point).any(|(_, _, kind)| kind == Kind::Ground)
    }

    /// Where something at a height comes to rest: on top of the matter that it is in, or else on the next
    /// face down.
    pub fn footing(&self, point: [f32; 2], height: f32) -> Option<f32> {
        let (above, below): (Vec<_>, Vec<_>) =
            self.faces_at(point).partition(|face| face.0 >= height);
        let next_up = above.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).filter(|face| face.1);
        let next_down = below.into_iter().filter(|face| face.1).map(|face| face.0).reduce(f32::max);
        next_up.map(|face| face.0).or(next_down)
    }

    /// Whether a solid comes within `margin` of something upright that stands at a point.
    pub fn is_in_the_way(&self, foot: [f32; 3], margin: f32, height: f32) -> bool {
        let (point, margin) = (DVec2::from(in_plan(foot)), f64::from(margin));
        let [low, high] = [foot[1] + 0.05, foot[1] + height].map(f64::from);
        let is_near = |&(corners @ [a, b, c], kind): &([DVec3; 3], Kind)| {
            let is_level_with =
                corners.iter().any(|at| at.y > low) && corners.iter().any(|at| at.y < high);
            let edges =
                [[a, b], [b, c], [c, a]].map(|[from, to]| (from.xz() - point, (to - from).xz()));
            let sides = edges.map(|(from, way)| from.perp_dot(way));
            let is_over =
                sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0);
            let is_beside = |&(from, way): &(DVec2, DVec2)| {
                let share = (-from.dot(way) / way.length_squared().max(1e-18)).clamp(0.0, 1.0);
                (from + way * share).length_squared() <= margin * margin
            };
            kind == Kind::Solid && is_level_with && (is_over || edges.iter().any(is_beside))
        };
        self.near(grown([point.into(); 2], margin)).any(is_near)
    }
}

/// Ground with some more holes.
pub(crate) struct Holed<'a>(pub &'a Heightfield, pub &'a CellSet);

impl HeightSource for Holed<'_> {
    fn height(&self, sample: Cell) -> f32 {
        self.0.height(sample)
    }

    fn grid(&self) -> SampleGrid {
        self.0.grid()
    }

    fn bounds(&self) -> CellRect {
        self.0.bounds()
    }

    fn is_hole(&self, quad: Cell) -> bool {
        self.1.contains(quad) || self.0.is_hole(quad)
    }

    fn may_have_holes(&self, quads: CellRect) -> bool {
        !self.1.is_empty() || self.0.may_have_holes(quads)
    }

    fn read(&self, samples: CellRect, out: &mut Vec<f32>) {
        self.0.read(samples, out);
    }
}
