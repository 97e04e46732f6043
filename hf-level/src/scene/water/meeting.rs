//! Joins the sheets of waters that meet.
//!
//! Water is see-through, so two sheets in one place would show as a dark patch, and one of them has to end.
//! Where one ends above the other, as a lake may above its outlet, its edge falls to that one.

use glam::{Vec2, Vec3, Vec3Swizzles};
use hf_grid::{CellRect, HeightSource};
use hf_synth::Mesh;

use crate::Terrain;
use crate::extent::{Extent, holds, meet};
use crate::ground::{LevelShape, height_at};

/// Water that is at most this many metres above other water is level with it.
const LEVEL_WITH: f32 = 0.03;
/// How many metres a sheet dips under each other one that it overlaps.
const TUCK: f32 = 0.01;

/// The shapes that have water, each with the extent that this may cover.
pub(super) struct Waters<'a> {
    terrain: &'a Terrain,
    /// Lakes come first, and then rivers from the widest down. Each takes over from the later ones.
    shapes: Vec<(Extent, &'a LevelShape)>,
}

/// Those that one of them may meet.
pub(super) struct Neighbours<'a> {
    terrain: &'a Terrain,
    shapes: Vec<(Extent, &'a LevelShape)>,
    /// How many of them take over from it.
    greater: usize,
}

impl<'a> Waters<'a> {
    pub fn of(terrain: &'a Terrain) -> Self {
        let wet = terrain.shapes.iter().filter(|shape| shape.water.is_some());
        let mut shapes: Vec<_> =
            wet.map(|shape| (shape.berth(terrain.heights.grid()), &**shape)).collect();
        let width = |shape: &LevelShape| shape.placed.half_width().unwrap_or(f32::INFINITY);
        shapes.sort_by(|a, b| width(b.1).total_cmp(&width(a.1)));
        Self { terrain, shapes }
    }

    pub fn round(&self, own: &LevelShape) -> Neighbours<'a> {
        let extent = own.berth(self.terrain.heights.grid());
        let mut shapes =
            Vec::from_iter(self.shapes.iter().copied().filter(|one| meet(one.0, extent)));
        let greater = shapes.iter().take_while(|one| !std::ptr::eq(one.1, own)).count();
        shapes.retain(|one| !std::ptr::eq(one.1, own));
        Neighbours { terrain: self.terrain, shapes, greater }
    }
}

impl Neighbours<'_> {
    /// Takes out of a river's sheet the triangles that lie wholly in the sea, a lake or a wider river.
    pub fn end_river(&self, mesh: &mut Mesh, origin: [f32; 3]) {
        let is_covered = |&position: &[f32; 3]| {
            let point = Vec3::from(origin) + Vec3::from(position);
            let over = near(&self.shapes[..self.greater], point);
            let levels = over.filter_map(|other| other.sheet_at(point.xz().into()));
            levels.chain(self.terrain.sea).any(|level| point.y <= level + LEVEL_WITH)
        };
        let covered: Vec<_> = mesh.positions.iter().map(is_covered).collect();
        let shows = |corners: &&[u32; 3]| corners.iter().any(|&corner| !covered[corner as usize]);
        mesh.indices = mesh.indices.as_chunks().0.iter().filter(shows).flatten().copied().collect();
    }

    /// Dips a sheet under the waters that take over from it. Their rims cross its triangles, so a strip of
    /// it is left under them, which would flicker if it were in their plane.
    pub fn tuck_under(&self, mesh: &mut Mesh, origin: [f32; 3]) {
        let over = &self.shapes[..self.greater];
        if over.is_empty() {
            return;
        }
        // How many of them are in a vertex's plane, at any of some offsets from it.
        let count_round = |position: [f32; 3], offsets: &[Vec2]| {
            let point = Vec3::from(origin) + Vec3::from(position);
            let is_level = |other: &&LevelShape| {
                let mut levels =
                    offsets.iter().filter_map(|&by| other.water_at((point.xz() + by).into()));
                levels.any(|level| (level - point.y).abs() < TUCK / 2.0)
            };
            near(over, point).filter(is_level).count()
        };
        let is_under: Vec<_> =
            mesh.positions.iter().map(|&at| count_round(at, &[Vec2::ZERO]) > 0).collect();
        // Whole triangles dip, since a rim may cross one anywhere.
        let mut dips = vec![false; is_under.len()];
        for corners in mesh.indices.as_chunks::<3>().0 {
            if corners.iter().any(|&corner| is_under[corner as usize]) {
                corners.iter().for_each(|&corner| dips[corner as usize] = true);
            }
        }
        // A water that is only close by counts too, since the sheet above this one dips for that.
        let step = 2.0 * Vec2::from(self.terrain.heights.grid().spacing());
        let around = CellRect::new([-1, -1], [1, 1]).cells();
        let around = Vec::from_iter(around.map(|[x, z]| Vec2::new(x as f32, z as f32) * step));
        for (position, _) in mesh.positions.iter_mut().zip(dips).filter(|&(_, dips)| dips) {
            position[1] -= count_round(*position, &around).max(1) as f32 * TUCK;
        }
    }

    /// Lowers those vertices of a whole sheet's rim that hang over other water, or over its channel.
    pub fn lower_rim(&self, mesh: &mut Mesh, origin: [f32; 3]) {
        for vertex in rim_of(mesh) {
            let point = Vec3::from(origin) + Vec3::from(mesh.positions[vertex]);
            let ground = height_at(point.xz().into(), &self.terrain.heights);
            if point.y <= ground + LEVEL_WITH {
                continue;
            }
            let others =
                near(&self.shapes, point).filter_map(|one| one.water_at(point.xz().into()));
            let level = others.chain(self.terrain.sea.filter(|&sea| sea > ground)).reduce(f32::max);
            if let Some(level) = level.filter(|level| point.y > level + LEVEL_WITH) {
                mesh.positions[vertex][1] = level.max(ground);
            }
        }
    }
}

fn near<'a>(
    shapes: &'a [(Extent, &'a LevelShape)],
    point: Vec3,
) -> impl Iterator<Item = &'a LevelShape> {
    let point = point.xz().as_dvec2().to_array();
    shapes.iter().filter(move |(extent, _)| holds(*extent, point)).map(|&(_, shape)| shape)
}

/// The vertices on a sheet's border. Round any other, each neighbour comes once after it in a triangle
/// and once before it, so their numbers cancel out.
fn rim_of(mesh: &Mesh) -> Vec<usize> {
    let mut balances = vec![0i64; mesh.positions.len()];
    for &[a, b, c] in mesh.indices.as_chunks().0 {
        for [own, after, before] in [[a, b, c], [b, c, a], [c, a, b]] {
            balances[own as usize] += i64::from(after) - i64::from(before);
        }
    }
    (0..balances.len()).filter(|&vertex| balances[vertex] != 0).collect()
}
