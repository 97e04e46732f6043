//! Triggers: the volumes of objects, and the bodies of water.

use std::collections::BTreeMap;

use glam::{DAffine3, Vec3, Vec3Swizzles};
use hf_grid::HeightSource;
use hf_synth::Collider;
use rustc_hash::FxHashMap;

use crate::document::Property;
use crate::evaluator::samples_under;
use crate::{Node, Object, Scene, Terrain};

/// A piece of water's hull may cover this many times what its surface does.
const MOST_COVER: f32 = 1.05;
/// The most that a piece's surface may fall, in metres.
const MOST_FALL: f32 = 0.25;

/// A space that tells a game who is in it, and stops nobody.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Volume {
    /// `objects` or `water`.
    pub group: &'static str,
    /// The ID of its object, or the name of its water's node.
    pub name: String,
    /// Where its origin is.
    pub position: [f32; 3],
    /// Its turn, as a unit quaternion `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// Its size along each of its axes.
    pub scale: [f32; 3],
    /// Boxes, spheres and convex solids. What is in any of them is in it.
    pub pieces: Vec<Collider>,
    /// Its object's own values. Water has `water: true`.
    pub props: BTreeMap<String, Property>,
}

impl Object {
    /// From its own space into the world.
    pub(crate) fn affine(&self) -> DAffine3 {
        let (scale, turn) = (Vec3::from(self.scale).as_dvec3(), self.rotation.map(f64::from));
        let origin = Vec3::from(self.position).as_dvec3();
        DAffine3::from_scale_rotation_translation(scale, glam::DQuat::from_array(turn), origin)
    }
}

impl Scene {
    /// The volumes of its objects, and one for each of its [`nodes`](Self::nodes) of water, which reaches
    /// down to the bed.
    pub fn volumes<'a>(&self, nodes: impl IntoIterator<Item = &'a Node>) -> Vec<Volume> {
        let of_object = |object: &Object| Volume {
            group: "objects",
            name: object.id.clone(),
            position: object.position,
            rotation: object.rotation,
            scale: object.scale,
            pieces: object.volume.clone(),
            props: object.props.clone(),
        };
        let of_water = |node: &Node| {
            let (origin, mut pieces) = (node.part.transform.origin().map(|v| v as f32), Vec::new());
            let triangles = node.part.mesh.triangles().map(|corners| corners.map(Vec3::from));
            add_water(
                self.terrain.as_ref()?,
                origin.into(),
                &mut triangles.collect::<Vec<_>>(),
                &mut pieces,
            );
            Some(Volume {
                group: "water",
                name: node.name.clone(),
                position: origin,
                rotation: [0.0, 0.0, 0.0, 1.0],
                scale: [1.0; 3],
                pieces,
                props: [("water".to_owned(), Property::Bool(true))].into(),
            })
        };
        let objects = self.objects.iter().filter(|object| !object.volume.is_empty()).map(of_object);
        let waters = nodes.into_iter().filter(|node| node.group == "water").filter_map(of_water);
        objects.chain(waters.filter(|water| !water.pieces.is_empty())).collect()
    }
}

/// Halves some triangles of water until the hull of each part, down to its bed, is true to it.
fn add_water(
    terrain: &Terrain,
    origin: Vec3,
    triangles: &mut [[Vec3; 3]],
    out: &mut Vec<Collider>,
) {
    let corners = triangles.as_flattened();
    let (min, max) =
        corners.iter().fold((Vec3::MAX, Vec3::MIN), |(a, b), &at| (a.min(at), b.max(at)));
    let under = samples_under(terrain, [min, max].map(|end| (end + origin).xz().as_dvec2().into()));
    let mut heights = Vec::new();
    under
        .intersection(terrain.samples)
        .inspect(|&samples| terrain.heights.read(samples, &mut heights));
    let bed = heights.into_iter().fold(f32::MAX, f32::min) - origin.y;
    let points = outermost(corners).into_iter();
    let points = points.flat_map(|at| [at, at.with_y(bed.min(at.y))].map(Into::into));
    let Some(hull) = (bed < max.y).then(|| Collider::hull(&points.collect::<Vec<_>>())).flatten()
    else {
        return;
    };
    let (points, faces) = hull.to_triangles();
    let covered: f32 =
        faces.iter().map(|face| cover(face.map(|at| points[at as usize].into()))).sum();
    let wet: f32 = triangles.iter().copied().map(cover).sum();
    if triangles.len() == 1 || covered <= MOST_COVER * wet && max.y - min.y <= MOST_FALL {
        return out.push(hull);
    }
    let axis = if max.x - min.x > max.z - min.z { 0 } else { 2 };
    let along = |[a, b, c]: &[Vec3; 3]| a[axis].min(b[axis]).min(c[axis]);
    triangles.sort_by(|a, b| along(a).total_cmp(&along(b)));
    // A cut along a line of the water's grid leaves a straight edge.
    let line = along(&triangles[triangles.len() / 2]);
    let before = triangles.partition_point(|triangle| along(triangle) < line);
    let halves = triangles.split_at_mut(if before == 0 { triangles.len() / 2 } else { before });
    [halves.0, halves.1].into_iter().for_each(|half| add_water(terrain, origin, half, out));
}

/// The area of a triangle seen from above, if it faces up.
fn cover([a, b, c]: [Vec3; 3]) -> f32 {
    ((b - a).cross(c - a).y / 2.0).max(0.0)
}

/// Of the points in each row of one z and one height, the two ends. Only those can be corners of a hull.
fn outermost(points: &[Vec3]) -> Vec<Vec3> {
    let mut rows = FxHashMap::<[u32; 2], [Vec3; 2]>::default();
    for &point in points {
        let [least, most] = rows.entry([point.y, point.z].map(f32::to_bits)).or_insert([point; 2]);
        (*least, *most) = (least.min(point), most.max(point));
    }
    let mut rows = Vec::from_iter(rows);
    rows.sort_unstable_by_key(|row| row.0);
    let mut ends: Vec<_> = rows.into_iter().flat_map(|row| row.1).collect();
    ends.dedup();
    ends
}
