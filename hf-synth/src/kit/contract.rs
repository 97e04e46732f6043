//! What a game can count on in every piece.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::{DVec2, DVec3, Vec2, Vec3};

use super::Lod;
use crate::check::tree::Tree;
use crate::solid::Bounds;
use crate::{Collider, Mesh};

pub(crate) const CABLE_POINTS: RangeInclusive<usize> = 3..=5;
pub(crate) const GROWTH_POINTS: usize = 24;
/// The narrowest gap that cannot wedge a player, in metres.
pub(crate) const LEAST_GAP: f32 = 2.4;
const MAX_COLLIDERS: usize = 8;

/// Says how `triangles` break the budget of a level of detail, if they do.
pub(crate) fn check_budget(lod: Lod, triangles: usize, near_triangles: usize) -> Option<String> {
    let (name, most) = match lod {
        Lod::Near => ("near", 600),
        Lod::Middle if triangles == near_triangles => ("middle", 345),
        Lod::Middle => ("middle", 300),
        Lod::Far => ("far", 60),
    };
    (triangles > most)
        .then(|| format!("{triangles} triangles at the {name} level are past the budget of {most}"))
}

/// Says, a sentence each, how one level of detail breaks the contract of a piece: its budget, its
/// one material, its data channels and its lightmap layout.
///
/// The middle level may have 345 triangles if the near level has no more. [`crate::check_meshes`]
/// checks the geometry.
pub fn check_piece_mesh(mesh: &Mesh, lod: Lod, near_triangles: usize) -> Vec<String> {
    let budget = check_budget(lod, mesh.triangle_count(), near_triangles);
    // The lightmap of a mesh far past its budget could take very long to check.
    let is_small = mesh.triangle_count() <= 4096;
    let mut breaches = Vec::from_iter(budget);
    if mesh.ranges.len() != 1 {
        breaches.push(format!("it has {} materials, and must have one", mesh.ranges.len()));
    }
    let count = mesh.positions.len();
    let lengths = [
        ("lightmap UVs", mesh.uvs2.len()),
        ("data colours", mesh.colors.len()),
        ("pivots", mesh.pivots.len()),
    ];
    for (name, _) in lengths.iter().filter(|&&(_, length)| length != count) {
        breaches.push(format!("its vertices lack {name}"));
    }
    let mut groups = BTreeMap::new();
    let disagrees = |(color, pivot): &(&[u8; 4], &[f32; 3])| {
        *groups.entry(color[0]).or_insert((color[1], **pivot)) != (color[1], **pivot)
    };
    if let Some((color, _)) = mesh.colors.iter().zip(&mesh.pivots).find(disagrees) {
        breaches.push(format!("break group {} has more than one rank or pivot", color[0]));
    }
    if !mesh.uvs2.as_flattened().iter().all(|part| (0.0..=1.0).contains(part)) {
        breaches.push("its lightmap UVs leave the unit square".into());
    } else if is_small && mesh.uvs2.len() == count {
        breaches.extend(check_lightmap(mesh));
    }
    breaches
}

fn check_lightmap(mesh: &Mesh) -> Option<String> {
    let uv = |index: u32| mesh.uvs2.get(index as usize).map(|&uv| Vec2::from(uv).as_dvec2());
    let corners = |&[a, b, c]: &[u32; 3]| Some([uv(a)?, uv(b)?, uv(c)?]);
    let triangles: Vec<[DVec2; 3]> =
        mesh.indices.as_chunks().0.iter().filter_map(corners).collect();
    let area = |[a, b, c]: &[DVec2; 3]| (b - a).perp_dot(c - a);
    if triangles.iter().all(|triangle| area(triangle) == 0.0) {
        return Some("its lightmap UVs cover no area".into());
    }
    let bounds = |triangle: &[DVec2; 3]| Bounds::of_points(triangle.map(|uv| uv.extend(0.0)));
    let parts = |a: &[DVec2; 3], b: &[DVec2; 3]| {
        (0..3).any(|side| {
            let along = (a[(side + 1) % 3] - a[side]).normalize_or_zero() * area(a).signum();
            b.iter().all(|&corner| along.perp_dot(corner - a[side]) < 1e-6)
        })
    };
    let (tree, mut pairs) = (Tree::new(triangles.iter().map(bounds)), 0);
    for (index, a) in triangles.iter().enumerate() {
        tree.visit_overlapping(bounds(a), |other| {
            let b = &triangles[other];
            pairs += usize::from(other < index && !parts(a, b) && !parts(b, a));
        });
    }
    (pairs > 0).then(|| format!("{pairs} pairs of triangles overlap in its lightmap layout"))
}

/// Says, a sentence each, how a piece's colliders and its counts of points break the contract.
///
/// Gaps are measured between the boxes round the colliders, along x and z.
pub fn check_piece_fittings(
    colliders: &[Collider],
    cable_points: usize,
    growth_points: usize,
) -> Vec<String> {
    let mut breaches = Vec::from_iter(check_colliders(colliders));
    if !CABLE_POINTS.contains(&cable_points) {
        breaches.push(format!("it has {cable_points} cable points, and must have 3 to 5"));
    }
    if growth_points != GROWTH_POINTS {
        breaches
            .push(format!("it has {growth_points} growth points, and must have {GROWTH_POINTS}"));
    }
    breaches
}

pub(crate) fn check_colliders(colliders: &[Collider]) -> Option<String> {
    if colliders.len() > MAX_COLLIDERS {
        return Some(format!(
            "{} colliders are past the budget of {MAX_COLLIDERS}",
            colliders.len()
        ));
    } else if !colliders.iter().all(|c| matches!(c, Collider::Box { .. } | Collider::Convex { .. }))
    {
        return Some("a collider is not convex".into());
    }
    let box_round = |collider: &Collider| {
        Bounds::of_points(collider.to_triangles().0.into_iter().map(|p| Vec3::from(p).into()))
    };
    let boxes: Vec<Bounds> = colliders.iter().map(box_round).collect();
    let pairs = boxes.iter().enumerate().flat_map(|(i, a)| boxes[..i].iter().map(move |b| (a, b)));
    let narrow = |(a, b): (&Bounds, &Bounds)| {
        // The overlap along each axis. It is negative along a gap.
        let (low, high) = (a.min.max(b.min), a.max.min(b.max));
        let (overlap, middle) = (high - low, (low + high) / 2.0);
        let gap = -overlap.x.min(overlap.z);
        let face_to_face = overlap.y > 1e-3 && overlap.x.max(overlap.z) > 1e-3;
        let is_filled = |point: DVec3| boxes.iter().any(|c| c.touches(Bounds::new(point, point)));
        (face_to_face && gap > 1e-3 && gap < f64::from(LEAST_GAP) - 1e-3 && !is_filled(middle))
            .then_some(gap)
    };
    let gap = pairs.filter_map(narrow).next()?;
    Some(format!(
        "a gap of {gap:.2} m between colliders could wedge a player; the least is {LEAST_GAP} m"
    ))
}
