//! Cuts one chunk of ground.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, DVec3, Vec3Swizzles};
use hf_grid::{Cell, CellRect, GroundQueries, HeightSource, QUAD_TRIANGLES, SampleGrid, Transform};
use hf_synth::{Mesh, Mesher, Surface};

use super::kernel::{Body, Fragment, Origin, Origins, Shell};
use super::writer::{Vertex, Writer, shares};
use super::{Borders, Solids};
use crate::Window;
use crate::bounds::Bounds;

/// The way to each neighbour of a quad, and the ends of the side between them, counter-clockwise.
const QUAD_SIDES: [(Cell, [Cell; 2]); 4] = [
    ([-1, 0], [[0, 0], [0, 1]]),
    ([0, 1], [[0, 1], [1, 1]]),
    ([1, 0], [[1, 1], [1, 0]]),
    ([0, -1], [[1, 0], [0, 0]]),
];
/// The quads round a chunk that are cut with it. What becomes of the inner ring of them is known too.
const RIM: u32 = 2;
/// A face that comes this many metres near a quad has it cut.
const TOUCH: f64 = 1e-4;
/// A carved floor that lies this many metres from the ground's surface is that surface.
const FLUSH: f64 = 1e-3;

/// What solids make of one chunk of ground. With the chunk's other quads, its meshes are one surface with
/// no crack and no buried face, which joins those of the chunks round it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ChunkCut {
    /// From the space of the meshes into the world. It is that of the chunk's own mesh.
    pub transform: Transform,
    /// The quads to leave out of the ground's mesh and collider, row by row. Those just outside the
    /// chunk are listed too, since an adaptive mesh needs vertices along a neighbour's hole.
    pub replaced: Vec<Cell>,
    /// What is left of the chunk's replaced quads.
    pub ground: Mesh,
    /// The faces of the solids that show, by the index of the solid that they belong to. Those that a
    /// carving solid leaves in an added one belong to that.
    pub faces: BTreeMap<usize, Mesh>,
    /// The indices of the solids that any of those faces come from.
    pub showing: BTreeSet<usize>,
}

impl Solids {
    /// The window in which solids bear on some quads, and whose ground [`Self::cut`] reads.
    pub fn reach(grid: SampleGrid, quads: CellRect) -> Window {
        let around = quads.grown(RIM + 1);
        [around.min(), around.max().map(|c| c + 1)].map(|corner| grid.position(corner))
    }

    /// Joins the solids to a chunk of ground, and carves it. It does no work on the quads that none of them
    /// reaches. The chunk may lie partly or wholly beyond the ground's bounds, and it has at most 1,024
    /// quads along each side.
    ///
    /// ```
    /// use hf_grid::{CellRect, Transform};
    /// use hf_solid::{Solid, Solids};
    ///
    /// let mut pit = Solids::new();
    /// pit.carve(Solid::cuboid([1.5, 3.0, 0.5])?.placed(&Transform::turned([10.0, -2.0, 10.5], 0.0)?));
    /// let cut = pit.cut(&|_| 0.0, CellRect::of_chunk([0, 0], 64));
    /// assert_eq!(cut.replaced, [[9, 10], [10, 10]]);
    /// assert!(cut.faces[&0].positions.iter().any(|&[_, y, _]| y == -2.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cut(&self, ground: &(impl HeightSource + ?Sized), quads: CellRect) -> ChunkCut {
        let last = quads.min().map(|c| c.saturating_add(1023));
        let quads = quads.intersection(CellRect::new(quads.min(), last)).unwrap_or(quads);
        self.cut_chunk(&Uncut(ground), &|quad| ground.is_hole(quad), quads)
    }

    fn cut_chunk(
        &self,
        ground: &dyn HeightSource,
        is_hole: &dyn Fn(Cell) -> bool,
        quads: CellRect,
    ) -> ChunkCut {
        let (grid, mut origins) = (ground.grid(), Origins::default());
        let [x, z] = grid.position(quads.min());
        let mut cut =
            ChunkCut { transform: Transform::IDENTITY.shifted([x, 0.0, z]), ..Default::default() };
        let near = Bounds::column(Self::reach(grid, quads));
        let patch = Patch::reached(self, ground, quads.grown(RIM), near);
        if patch.is_none() && self.steps.iter().all(|step| step.carves) {
            return cut;
        }
        let slab = patch.as_ref().map(|patch| patch.body(&mut origins)).unwrap_or_default();
        let bodies = self.bodies(Some(near), &Borders::round(grid, quads), &mut origins);
        let fragments = origins.fragments(&self.combine(slab, &bodies));

        let transform = cut.transform;
        let size = DVec2::from(grid.position(quads.max().map(|c| c + 1))) - DVec2::new(x, z);
        let writer = || Writer::new(transform).with_extent(size);
        let (mut left, mut faces) = (writer(), BTreeMap::new());
        let of_ground = fragments.partition_point(|one| matches!(one.origin, Origin::Base(_)));
        if let Some(patch) = &patch {
            let changed = patch.changed(&fragments[..of_ground]);
            cut.replaced =
                changed.filter(|&at| quads.grown(1).contains(at) && !is_hole(at)).collect();
            patch.write(ground, &fragments[..of_ground], (quads, &cut.replaced), &mut left);
        }
        for fragment in &fragments[of_ground..] {
            let Origin::Solid { step, face } = fragment.origin else { continue };
            let (owner, surface) = self.owner_and_surface(step, fragment, &bodies);
            cut.showing.insert(step);
            let is_bare = owner == step && !self.steps[step].is_lined;
            match is_bare.then(|| as_ground(ground, fragment, &left)).flatten() {
                Some(corners) => left.triangle(Surface::Ground, corners),
                None => faces.entry(owner).or_insert_with(writer).solid_face(
                    surface,
                    &self.steps[step],
                    face,
                    fragment.corners,
                ),
            }
        }
        cut.ground = left.finish();
        cut.faces = faces.into_iter().map(|(owner, faces)| (owner, faces.finish())).collect();
        cut.faces.retain(|_, mesh| !mesh.is_empty());
        cut
    }
}

/// Ground with its holes mended. Matter lies under a hole too.
struct Uncut<'a, G: ?Sized>(&'a G);

impl<G: HeightSource + ?Sized> HeightSource for Uncut<'_, G> {
    fn height(&self, sample: Cell) -> f32 {
        self.0.height(sample)
    }

    fn grid(&self) -> SampleGrid {
        self.0.grid()
    }

    fn bounds(&self) -> CellRect {
        self.0.bounds()
    }

    fn may_have_holes(&self, _: CellRect) -> bool {
        false
    }

    fn read(&self, samples: CellRect, out: &mut Vec<f32>) {
        self.0.read(samples, out);
    }
}

/// The floor of a doorway that is carved level with the ground keeps the ground's look.
fn as_ground(
    ground: &dyn HeightSource,
    fragment: &Fragment,
    writer: &Writer,
) -> Option<[Vertex; 3]> {
    let [a, b, c] = fragment.corners;
    let vertex = |corner: DVec3| {
        let surface = ground.surface_at(corner.xz().as_vec2())?;
        let position = writer.local(corner);
        ((corner.y - f64::from(surface.height())).abs() < FLUSH).then(|| Vertex {
            position,
            normal: surface.normal.map(f64::from).into(),
            uv: corner.xz(),
            uv2: DVec2::new(position[0].into(), position[2].into()) / writer.extent,
            color: None,
            pivot: None,
        })
    };
    let is_floor = (b - a).cross(c - a).normalize_or_zero().y > 0.5;
    is_floor.then(|| Some([vertex(a)?, vertex(b)?, vertex(c)?]))?
}

/// The quads whose matter a solid may touch.
struct Patch {
    grid: SampleGrid,
    quads: CellRect,
    /// For each of `quads`, whether it is in the patch.
    is_reached: Vec<bool>,
    samples: CellRect,
    heights: Vec<f32>,
    /// Lower than the ground and all the solids.
    bottom: f64,
}

impl Patch {
    fn reached(
        solids: &Solids,
        ground: &dyn HeightSource,
        wanted: CellRect,
        near: Bounds,
    ) -> Option<Self> {
        let (grid, bounds) = (ground.grid(), ground.bounds());
        let quads_under = |Bounds { min, max }| {
            let (origin, spacing) = (grid.origin().map(f64::from), grid.spacing().map(f64::from));
            let quad = |at: DVec3| ((at.xz() - DVec2::from(origin)) / DVec2::from(spacing)).floor();
            let [first, last] =
                [min - TOUCH, max + TOUCH].map(|at| quad(at).to_array().map(|c| c as i32));
            CellRect::new(first, last)
        };
        let steps = || solids.steps.iter().filter(|step| step.bounds.meets(near));
        let under = steps().map(|step| quads_under(step.bounds)).reduce(|a, b| a.union(b))?;
        let has_quads = bounds.size().iter().all(|&samples| samples > 1);
        let all = has_quads.then(|| CellRect::new(bounds.min(), bounds.max().map(|c| c - 1)))?;
        let quads = under.intersection(wanted)?.intersection(all)?;
        let (samples, mut heights) =
            (CellRect::new(quads.min(), quads.max().map(|c| c + 1)), Vec::new());
        ground.read(samples, &mut heights);
        heights.iter_mut().filter(|height| !height.is_finite()).for_each(|height| *height = 0.0);

        let top_of = |[x, z]: Cell| {
            let corners = [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]];
            f64::from(
                corners.map(|at| heights[samples.index(at)]).into_iter().fold(f32::MIN, f32::max),
            )
        };
        let tops: Vec<_> = quads.cells().map(top_of).collect();
        let mut is_reached = vec![false; tops.len()];
        for step in steps() {
            for face in &step.solid.faces {
                let face = Bounds::around(step.solid.corners(face));
                for quad in quads_under(face).intersection(quads).iter().flat_map(CellRect::cells) {
                    is_reached[quads.index(quad)] |= face.min.y - TOUCH <= tops[quads.index(quad)];
                }
            }
        }
        let lowest = heights.iter().map(|&height| f64::from(height));
        let bottom =
            lowest.chain(steps().map(|step| step.bounds.min.y)).fold(f64::MAX, f64::min) - 1.0;
        is_reached.contains(&true).then_some(Self {
            grid,
            quads,
            is_reached,
            samples,
            heights,
            bottom,
        })
    }

    fn has(&self, quad: Cell) -> bool {
        self.quads.contains(quad) && self.is_reached[self.quads.index(quad)]
    }

    fn point(&self, sample: Cell) -> DVec3 {
        let [x, z] = self.grid.position(sample);
        DVec3::new(x, self.heights[self.samples.index(sample)].into(), z)
    }

    /// The samples at the corners of a triangle. Each quad has two, row by row.
    fn triangle(&self, index: usize) -> [Cell; 3] {
        let [x, z] = self.quad_of(index);
        QUAD_TRIANGLES[index % 2].map(|[dx, dz]| [x + dx, z + dz])
    }

    fn quad_of(&self, triangle: usize) -> Cell {
        let ([x, z], width) = (self.quads.min(), self.quads.size()[0]);
        [x + (triangle / 2 % width) as i32, z + (triangle / 2 / width) as i32]
    }

    fn body(&self, origins: &mut Origins) -> Body {
        let (mut shell, mut open) = (Shell::default(), Vec::new());
        shell.points = self.samples.cells().map(|sample| self.point(sample)).collect();
        let index = |sample: Cell| self.samples.index(sample) as u32;
        for (at, [x, z]) in self.quads.cells().enumerate().filter(|&(at, _)| self.is_reached[at]) {
            for triangle in [2 * at, 2 * at + 1] {
                shell.face(
                    &self.triangle(triangle).map(index),
                    origins.number(Origin::Base(triangle)),
                );
            }
            for (_, ends) in QUAD_SIDES.iter().filter(|([dx, dz], _)| !self.has([x + dx, z + dz])) {
                open.push(ends.map(|[dx, dz]| index([x + dx, z + dz])));
            }
        }
        shell.close(&open, self.bottom, DVec3::ZERO, origins);
        shell.body()
    }

    /// The quads that did not come out as they went in.
    fn changed(&self, fragments: &[Fragment]) -> impl Iterator<Item = Cell> {
        let mut is_whole = vec![false; 2 * self.is_reached.len()];
        for pieces in fragments.chunk_by(|a, b| a.origin == b.origin) {
            if let [Fragment { origin: Origin::Base(triangle), corners }] = pieces {
                let own = self.triangle(*triangle).map(|sample| self.point(sample));
                is_whole[*triangle] = own.iter().all(|corner| corners.contains(corner));
            }
        }
        let is_changed =
            move |at: usize| self.is_reached[at] && !(is_whole[2 * at] && is_whole[2 * at + 1]);
        self.quads.cells().enumerate().filter(move |&(at, _)| is_changed(at)).map(|(_, quad)| quad)
    }

    /// Writes the fragments of a chunk's replaced quads, which are in order, shaded as the ground is.
    fn write(
        &self,
        ground: &dyn HeightSource,
        fragments: &[Fragment],
        (chunk, replaced): (CellRect, &[Cell]),
        writer: &mut Writer,
    ) {
        let mut plain = Mesh::default();
        Mesher::new().terrain(ground, self.quads, &mut plain);
        for fragment in fragments {
            let Origin::Base(triangle) = fragment.origin else { continue };
            let quad = self.quad_of(triangle);
            let is_replaced = replaced.binary_search_by_key(&[quad[1], quad[0]], |&[x, z]| [z, x]);
            if !chunk.contains(quad) || is_replaced.is_err() {
                continue;
            }
            let samples = self.triangle(triangle);
            let corners = fragment.corners.map(|corner| {
                let shares = shares(samples.map(|sample| self.point(sample)), corner);
                let (indices, at) =
                    (samples.map(|at| self.samples.index(at) as u32), writer.local(corner));
                let uv2 = DVec2::new(at[0].into(), at[2].into()) / writer.extent;
                Vertex { uv: corner.xz(), uv2, ..Vertex::mixed(&plain, indices, shares, at) }
            });
            writer.triangle(Surface::Ground, corners);
        }
    }
}
