//! Finds the node under a pointer.

use glam::DVec3;

use super::LiveScene;
use crate::Node;

impl LiveScene {
    /// The first node that a ray meets, of those that `is_wanted` accepts, and how many times
    /// `direction` away that is. It tries each of their triangles, so it suits a click; for the
    /// terrain, [`Scene::cast_ray_at_ground`](crate::Scene::cast_ray_at_ground) is far quicker.
    ///
    /// ```
    /// use hf_level::document::*;
    /// use hf_level::{Document, LiveScene, NoFiles};
    ///
    /// let loft = FloorDef::new().id("loft").y(3.0).edits([FloorEdit::Rect(CellSpan::new([0, 0], [3, 3]))]);
    /// let mut live = LiveScene::new();
    /// live.update(&Document::new(Level::new().floors([loft]))?, &mut NoFiles)?;
    ///
    /// let (node, metres) = live.cast_ray([1.0, 10.0, 2.0], [0.0, -1.0, 0.0], |_| true).unwrap();
    /// assert!(node.group == "floor:loft" && (metres - 6.8).abs() < 1e-5);
    /// assert!(live.cast_ray([9.0, 10.0, 2.0], [0.0, -1.0, 0.0], |_| true).is_none());
    /// # Ok::<(), hf_level::Problem>(())
    /// ```
    pub fn cast_ray(
        &self,
        origin: impl Into<[f32; 3]>,
        direction: impl Into<[f32; 3]>,
        mut is_wanted: impl FnMut(&Node) -> bool,
    ) -> Option<(&Node, f32)> {
        let (origin, direction) = (wide(origin.into()), wide(direction.into()));
        let hits = self.nodes().filter(|node| is_wanted(node)).flat_map(|node| {
            let [start, ahead] = [origin, origin + direction]
                .map(|point| DVec3::from(node.part.transform.to_local(point.into())));
            let reach = move |corners: [_; 3]| reach(start, ahead - start, corners.map(wide));
            node.part.mesh.triangles().filter_map(reach).map(move |far| (node, far as f32))
        });
        hits.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

fn wide(point: [f32; 3]) -> DVec3 {
    point.map(f64::from).into()
}

/// Möller and Trumbore's test. A ray in the triangle's plane gives NaN, which fails it.
pub(crate) fn reach(start: DVec3, direction: DVec3, [a, b, c]: [DVec3; 3]) -> Option<f64> {
    let (across, turned) = (direction.cross(c - a), (start - a).cross(b - a));
    let volumes = [(start - a).dot(across), direction.dot(turned), (c - a).dot(turned)];
    let [u, v, far] = volumes.map(|volume| volume / (b - a).dot(across));
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && far >= 0.0).then_some(far)
}
