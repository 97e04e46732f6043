//! Cuts triangles along the lines where their strongest material changes.
//!
//! The point at which a line crosses an edge depends only on that edge's ends. So the triangles on its two
//! sides agree, even in different chunks.

use glam::{Vec2, Vec3, Vec3Swizzles};
use hf_synth::Mesh;
use rustc_hash::{FxHashMap, FxHashSet};

use super::paint::Paint;
use super::projection::Projection;

/// A line that passes within this share of a quad of a vertex goes through it, and leaves no sliver.
const SNAP: f32 = 0.1;

/// A triangle that has one material.
pub(super) struct Piece {
    pub corners: [u32; 3],
    /// `None` for those that are only a colour.
    pub material: Option<u8>,
    pub projection: Projection,
}

struct Cutter<'a> {
    mesh: &'a mut Mesh,
    paint: &'a mut Paint,
    /// For each of the mesh's first vertices, the place of its strongest material in the paint.
    strongest: Vec<usize>,
    crossings: FxHashMap<[u32; 2], u32>,
    is_pinned: &'a dyn Fn([[f32; 3]; 2]) -> bool,
}

/// Takes the mesh's indices, and adds the vertices that the pieces need to it and to the paint's colours.
pub(super) fn cut(
    mesh: &mut Mesh,
    paint: &mut Paint,
    is_pinned: &dyn Fn([[f32; 3]; 2]) -> bool,
) -> Vec<Piece> {
    let indices = std::mem::take(&mut mesh.indices);
    let strongest = (0..mesh.positions.len()).map(|vertex| paint.strongest_at(vertex)).collect();
    let mut cutter = Cutter { mesh, paint, strongest, crossings: FxHashMap::default(), is_pinned };
    let mut pieces = Vec::with_capacity(indices.len() / 3);
    indices.as_chunks().0.iter().for_each(|&triangle| cutter.divide(triangle, &mut pieces));
    pieces
}

impl Cutter<'_> {
    fn divide(&mut self, triangle: [u32; 3], pieces: &mut Vec<Piece>) {
        let projection = Projection::for_triangle(self.mesh, triangle);
        let materials = triangle.map(|corner| self.paint.shares[self.strongest[corner as usize]].0);
        let mut add = |corners @ [a, b, c]: [u32; 3], corner: usize| {
            if a != b && b != c && c != a {
                pieces.push(Piece { corners, material: materials[corner % 3], projection });
            }
        };
        let from = |first: usize| [0, 1, 2].map(|step| triangle[(first + step) % 3]);
        let others_agree =
            |&corner: &usize| materials[(corner + 1) % 3] == materials[(corner + 2) % 3];
        match (0..3).find(others_agree) {
            Some(_) if materials == [materials[0]; 3] => add(triangle, 0),
            Some(odd) => {
                let [tip, next, last] = from(odd);
                let (leaving, returning) = (self.crossing(tip, next), self.crossing(last, tip));
                add([tip, leaving, returning], odd);
                // The rest has four corners, of which three are in line if a crossing is at the tip.
                let rest = match leaving == tip {
                    true => [[leaving, next, returning], [next, last, returning]],
                    false => [[leaving, next, last], [leaving, last, returning]],
                };
                rest.into_iter().for_each(|corners| add(corners, odd + 1));
            }
            None => {
                let edge_middle = self.between(triangle[0], triangle[1], 0.5);
                let middle = self.between(edge_middle, triangle[2], 1.0 / 3.0);
                for corner in 0..3 {
                    let [own, next, last] = from(corner);
                    add([own, self.crossing(own, next), middle], corner);
                    add([own, middle, self.crossing(last, own)], corner);
                }
            }
        }
    }

    /// The vertex of an edge at which the materials of its two ends are equally strong.
    fn crossing(&mut self, one: u32, other: u32) -> u32 {
        let position = |vertex: u32| self.mesh.positions[vertex as usize];
        let [from, to] = if position(one) < position(other) { [one, other] } else { [other, one] };
        if let Some(&known) = self.crossings.get(&[from, to]) {
            return known;
        }
        let shares = |end: u32| &self.paint.shares[self.strongest[end as usize]].1;
        let lead = |end: u32| shares(from)[end as usize] - shares(to)[end as usize];
        let along = lead(from) / (lead(from) - lead(to)).max(1e-6);

        let ends = [from, to].map(position);
        let quads =
            ((Vec3::from(ends[1]) - Vec3::from(ends[0])).xz() / self.paint.spacing).length();
        let is_near_an_end = along.min(1.0 - along) * quads < SNAP;
        let vertex = match is_near_an_end || (self.is_pinned)(ends) {
            true if along < 0.5 => from,
            true => to,
            false => self.between(from, to, along),
        };
        self.crossings.insert([from, to], vertex);
        vertex
    }

    /// Adds a vertex this share of the way from one to another.
    fn between(&mut self, from: u32, to: u32, share: f32) -> u32 {
        let (from, to, mesh) = (from as usize, to as usize, &mut *self.mesh);
        // In this form, a coordinate that both ends have stays exactly as it is.
        let mix3 = |a: Vec3, b: Vec3| a + (b - a) * share;
        let mix2 = |a: Vec2, b: Vec2| a + (b - a) * share;
        let normal = mix3(mesh.normals[from].into(), mesh.normals[to].into());
        mesh.normals.push(normal.normalize_or(Vec3::Y).into());
        mesh.positions.push(mix3(mesh.positions[from].into(), mesh.positions[to].into()).into());
        mesh.uvs.push(mix2(mesh.uvs[from].into(), mesh.uvs[to].into()).into());
        mesh.uvs2.push(mix2(mesh.uvs2[from].into(), mesh.uvs2[to].into()).into());
        self.paint.colors.push(mix3(self.paint.colors[from], self.paint.colors[to]));
        mesh.positions.len() as u32 - 1
    }
}

/// Tells by its ends whether an edge of a mesh has only one triangle.
pub(in crate::scene) fn open_edges(mesh: &Mesh) -> impl Fn([[f32; 3]; 2]) -> bool + use<> {
    let key = |ends: [[f32; 3]; 2]| ends.map(|end| end.map(f32::to_bits));
    let edges = mesh.triangles().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
    let edges: FxHashSet<_> = edges.map(key).collect();
    move |[from, to]| !(edges.contains(&key([from, to])) && edges.contains(&key([to, from])))
}
