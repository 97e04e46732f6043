//! Points on a piece for a game to hang cables from, and to grow moss and ivy at.

use glam::Vec3;
use hf_grid::Seed;

use super::shading::Sky;
use crate::Mesh;
use crate::kit::contract::{CABLE_POINTS, GROWTH_POINTS};
use crate::kit::draft::Draft;
use crate::solid::TICKS_PER_METRE;

const POINTS_PER_SQUARE_METRE: f32 = 10.0;

/// A point on a piece's surface, in the piece's own space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Anchor {
    /// In metres.
    pub position: [f32; 3],
    /// The way that the surface faces there.
    pub normal: [f32; 3],
    /// How well it suits its use, from 0 to 1.
    pub score: f32,
}

/// The cable points and the growth points, each with the best first.
pub(crate) fn anchors(draft: &Draft, mesh: &Mesh, seed: Seed) -> [Vec<Anchor>; 2] {
    let points = scatter(draft, mesh, seed);
    let corners = mesh.positions.iter().map(|&point| Vec3::from(point));
    let (low, high) =
        (corners.clone().fold(Vec3::MAX, Vec3::min), corners.fold(Vec3::MIN, Vec3::max));
    let mut sky = Sky::new(&draft.lods[0]);
    let (mut cables, mut growth) = (Vec::new(), Vec::new());
    for (index, (point, normal)) in (0..).zip(points) {
        let (place, shut_in) = ((point - low) / (high - low), sky.hidden(point, normal));
        let anchor = |score: f32| Anchor {
            position: point.into(),
            normal: normal.into(),
            score: score.clamp(0.0, 1.0),
        };
        // Cables want to be high, on something that stands out, with room round them.
        cables.push(anchor(0.6 * place.y + 0.15 * place.z + 0.25 * (1.0 - shut_in)));
        // Plants want damp ground, shelter and a ledge.
        let luck = seed.mix(index).mix(3).unit();
        let ledge = normal.y.max(0.0);
        growth.push(anchor(0.3 * (1.0 - place.y) + 0.35 * shut_in + 0.2 * ledge + 0.15 * luck));
    }
    for list in [&mut cables, &mut growth] {
        list.sort_by(|a, b| b.score.total_cmp(&a.score));
    }
    growth.truncate(GROWTH_POINTS);
    [spread(&cables), growth]
}

/// Points on the faces that show once the piece is in a building. A small piece gets them closer
/// together, so that it has enough.
fn scatter(draft: &Draft, mesh: &Mesh, seed: Seed) -> Vec<(Vec3, Vec3)> {
    let top = mesh.positions.iter().map(|point| point[1]).fold(f32::MIN, f32::max);
    let shows = |[a, b, c]: [Vec3; 3], normal: Vec3| {
        let middle = (a + b + c) / 3.0;
        let on_mitre =
            |cut: &crate::solid::Plane| cut.distance(middle.as_dvec3() * TICKS_PER_METRE) > -1.0;
        let is_ledge = normal.y > 0.3 && middle.y < top - 1e-3;
        match draft.is_upright {
            true => {
                middle.z > 0.0 && (normal.z > 0.3 || is_ledge) && !draft.joins.iter().any(on_mitre)
            }
            false => normal.y > 0.3,
        }
    };
    let (mut faces, mut area) = (Vec::new(), 0.0);
    for (indices, corners) in mesh.indices.chunks_exact(3).zip(mesh.triangles()) {
        let (corners @ [a, b, c], normal) =
            (corners.map(Vec3::from), mesh.normals[indices[0] as usize].into());
        if shows(corners, normal) {
            area += (b - a).cross(c - a).length() / 2.0;
            faces.push((area, corners, normal));
        }
    }
    let count = ((area * POINTS_PER_SQUARE_METRE).round() as usize).max(GROWTH_POINTS);
    let point = |index: usize| {
        let [pick, s, t] = [0, 1, 2].map(|part| seed.mix(index as u64).mix(part).unit());
        let share = (index as f32 + pick) / count as f32 * area;
        let &(_, [a, b, c], normal) =
            faces.get(faces.partition_point(|face| face.0 < share)).or(faces.last())?;
        let [s, t] = if s + t > 1.0 { [1.0 - s, 1.0 - t] } else { [s, t] };
        Some((a + (b - a) * s + (c - a) * t, normal))
    };
    (0..count).filter_map(point).collect()
}

/// The best of the upper half that are well apart, or as far apart as the piece allows.
fn spread(best_first: &[Anchor]) -> Vec<Anchor> {
    let mut chosen = Vec::<Anchor>::new();
    for gap in [0.7, 0.35, 0.15, 0.05, 0.0] {
        chosen.clear();
        for anchor in &best_first[..best_first.len() / 2] {
            let is_clear =
                |other: &Anchor| Vec3::from(other.position).distance(anchor.position.into()) >= gap;
            if chosen.len() < *CABLE_POINTS.end() && chosen.iter().all(is_clear) {
                chosen.push(*anchor);
            }
        }
        if CABLE_POINTS.contains(&chosen.len()) {
            break;
        }
    }
    chosen
}
