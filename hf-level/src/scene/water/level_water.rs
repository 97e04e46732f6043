//! Meshes the sea and lakes with vertices only where their look changes, which is near their shores.
//!
//! The terrain's adaptive mesher does that, a chunk at a time, with the water's murk in place of heights.

use std::collections::BTreeMap;

use hf_grid::{Cell, CellRect, CellSet, HeightSource, QUAD_TRIANGLES};
use hf_synth::{Mesh, Mesher};
use rustc_hash::FxHashMap;

use super::Sheet;
use super::bed::{Bed, murk};
use crate::scene::TERRAIN_CHUNK;
use crate::scene::nodes::quads_of;
use crate::{Scene, Terrain};

/// How far the murk between vertices may be from the true one.
const MOST_ERROR: f32 = 0.08;

/// The sea's triangles over some samples.
pub(super) fn sea(
    scene: &Scene,
    terrain: &Terrain,
    samples: CellRect,
    known: &mut BTreeMap<Cell, Vec<[Cell; 3]>>,
) -> Option<Sheet<'static>> {
    let (level, bounds) = (terrain.sea?, terrain.heights.bounds());
    let point = |sample| terrain.heights.grid().position(sample).map(|v| v as f32);
    let [min, max] = [bounds.min(), bounds.max()].map(point);
    let origin = [min[0].midpoint(max[0]), 0.0, min[1].midpoint(max[1])];
    let wanted = samples.intersection(bounds)?;
    let mut sheet = LevelSheet::new(terrain, origin, level);

    let evaluated = terrain.samples.intersection(wanted).filter(|samples| samples.area() > 1);
    let (bed, mut mesher) = (Bed { terrain, level }, Mesher::new());
    for chunk in
        evaluated.and_then(quads_of).iter().flat_map(|quads| quads.chunks(TERRAIN_CHUNK).cells())
    {
        let murk = || Murk { bed, wet: None, dry: scene.dry_quads(chunk, bed) };
        sheet.add(known.entry(chunk).or_insert_with(|| murk().triangles(chunk, &mut mesher)));
    }
    // The open sea shares no vertex with the rest, whose shallows would show far out on it.
    let open_from = sheet.mesh.positions.len();
    sheet.vertices.clear();
    for open_sea in evaluated.map_or(vec![wanted], |inner| round(inner, wanted)) {
        let ends = [open_sea.min(), open_sea.max()];
        sheet.add(
            &QUAD_TRIANGLES
                .map(|corners| corners.map(|[x, z]| [ends[x as usize][0], ends[z as usize][1]])),
        );
    }
    Some(Sheet { name: "sea".to_owned(), origin, mesh: sheet.mesh, shape: None, open_from })
}

/// The rectangles of samples that make `inner` up to `outer`. They share their sides.
fn round(inner: CellRect, outer: CellRect) -> Vec<CellRect> {
    let ([west, north], [east, south]) = (inner.min(), inner.max());
    let (least, most) = (outer.min(), outer.max());
    let sides = [
        (least, [most[0], north]),
        ([least[0], south], most),
        ([least[0], north], [west, south]),
        ([east, north], [most[0], south]),
    ];
    let with_area = sides.into_iter().filter(|(from, to)| from[0] < to[0] && from[1] < to[1]);
    with_area.map(|(from, to)| CellRect::new(from, to)).collect()
}

/// Meshes again the quads of the terrain that a lake covers wholly at its level. Its rim stays as it is.
pub(super) fn simplify_lake(
    scene: &Scene,
    terrain: &Terrain,
    samples: CellRect,
    origin: [f32; 3],
    mesh: &mut Mesh,
) {
    let level = mesh.positions.iter().map(|point| point[1]).fold(f32::MIN, f32::max);
    let mut sheet = LevelSheet::new(terrain, origin, level);
    let on_samples: Vec<_> = mesh.positions.iter().map(|&point| sheet.sample_at(point)).collect();
    let quad_under = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| on_samples[corner as usize]);
        let corners = CellRect::new(a?, b?).union(c?.into());
        (corners.size() == [2, 2]).then_some(corners.min())
    };
    let triangles = mesh.indices.as_chunks().0;
    let (mut half_wet, mut wet) = (CellSet::new(), CellSet::new());
    for quad in triangles.iter().filter_map(quad_under) {
        let halves = if half_wet.contains(quad) { &mut wet } else { &mut half_wet };
        _ = halves.set(quad, true);
    }

    let mut rim_vertices = FxHashMap::default();
    let rim = triangles.iter().filter(|one| quad_under(one).is_none_or(|quad| !wet.contains(quad)));
    for &corner in rim.flatten() {
        let index = match on_samples[corner as usize] {
            Some(sample) => sheet.vertex_at(sample),
            None => *rim_vertices
                .entry(corner)
                .or_insert_with(|| sheet.push(mesh.positions[corner as usize])),
        };
        sheet.mesh.indices.push(index);
    }
    let (bed, mut mesher) = (Bed { terrain, level }, Mesher::new());
    let quads =
        wet.bounds().zip(quads_of(samples)).and_then(|(wet, wanted)| wet.intersection(wanted));
    for chunk in quads.iter().flat_map(|quads| quads.chunks(TERRAIN_CHUNK).cells()) {
        let murk = Murk { bed, wet: Some(&wet), dry: scene.dry_quads(chunk, bed) };
        sheet.add(&murk.triangles(chunk, &mut mesher));
    }
    *mesh = sheet.mesh;
}

/// Level water's murk, as heights on a grid of 1 m.
struct Murk<'a> {
    bed: Bed<'a>,
    /// The quads that have water, unless all do.
    wet: Option<&'a CellSet>,
    /// The quads that have none all the same, since a room is there.
    dry: CellSet,
}

impl Murk<'_> {
    /// The samples at the corners of each triangle over a chunk.
    fn triangles(&self, chunk: Cell, mesher: &mut Mesher) -> Vec<[Cell; 3]> {
        let (quads, mut mesh) = (CellRect::of_chunk(chunk, TERRAIN_CHUNK), Mesh::default());
        let place = mesher
            .adaptive_terrain(self, quads, MOST_ERROR, &mut mesh)
            .expect("the error is in range");
        let sample = |point: [f32; 3]| {
            let [x, _, z] = place.to_world(point);
            [x as i32, z as i32]
        };
        mesh.triangles().map(|corners| corners.map(sample)).collect()
    }
}

impl HeightSource for Murk<'_> {
    fn height(&self, sample: Cell) -> f32 {
        murk(self.bed.depth(sample))
    }

    fn bounds(&self) -> CellRect {
        self.bed.terrain.heights.bounds()
    }

    fn is_hole(&self, quad: Cell) -> bool {
        self.wet.is_some_and(|wet| !wet.contains(quad)) || self.dry.contains(quad)
    }

    fn may_have_holes(&self, _quads: CellRect) -> bool {
        self.wet.is_some() || !self.dry.is_empty()
    }

    fn read(&self, samples: CellRect, out: &mut Vec<f32>) {
        let Bed { terrain, level } = self.bed;
        let inside = samples.intersection(self.bounds());
        if inside != samples.intersection(terrain.samples) {
            out.clear();
            return out.extend(samples.cells().map(|sample| self.height(sample)));
        }
        terrain.heights.read(samples, out);
        out.iter_mut().for_each(|ground| *ground = murk(level - *ground));
    }
}

/// A mesh in the making, whose triangles share the vertex at each sample.
struct LevelSheet<'a> {
    bed: Bed<'a>,
    origin: [f32; 3],
    mesh: Mesh,
    vertices: FxHashMap<Cell, u32>,
}

impl<'a> LevelSheet<'a> {
    fn new(terrain: &'a Terrain, origin: [f32; 3], level: f32) -> Self {
        Self {
            bed: Bed { terrain, level },
            origin,
            mesh: Mesh::default(),
            vertices: FxHashMap::default(),
        }
    }

    fn position(&self, sample: Cell) -> [f32; 3] {
        let [x, z] = self.bed.terrain.heights.grid().position(sample);
        let [west, _, north] = self.origin.map(f64::from);
        [(x - west) as f32, self.bed.level, (z - north) as f32]
    }

    /// The sample that a point of the level water is right over, if any.
    fn sample_at(&self, point: [f32; 3]) -> Option<Cell> {
        let in_world = [self.origin[0] + point[0], self.origin[2] + point[2]];
        Some(self.bed.nearest_sample(in_world.into()))
            .filter(|&sample| self.position(sample) == point)
    }

    fn vertex_at(&mut self, sample: Cell) -> u32 {
        if let Some(&known) = self.vertices.get(&sample) {
            return known;
        }
        let index = self.push(self.position(sample));
        self.vertices.insert(sample, index);
        index
    }

    fn push(&mut self, position: [f32; 3]) -> u32 {
        self.mesh.positions.push(position);
        self.mesh.positions.len() as u32 - 1
    }

    fn add(&mut self, triangles: &[[Cell; 3]]) {
        for &sample in triangles.as_flattened() {
            let index = self.vertex_at(sample);
            self.mesh.indices.push(index);
        }
    }
}
