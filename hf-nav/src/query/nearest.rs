use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::tree::box_round;
use crate::{NavMesh, Place, Polygon, narrow, widen};

impl NavMesh {
    /// The place on the mesh that is nearest to a point, if there is one within so many metres. Of a
    /// polygon that the point is over or under, it takes the place straight down or up.
    pub fn nearest(&self, point: impl Into<[f32; 3]>, within: f32) -> Option<Place> {
        self.nearest_where(point, within, |_| true)
    }

    /// Like [`Self::nearest`], among the polygons that pass a test.
    pub fn nearest_where(
        &self,
        point: impl Into<[f32; 3]>,
        within: f32,
        mut is_wanted: impl FnMut(&Polygon) -> bool,
    ) -> Option<Place> {
        let point = widen(point.into());
        if !(point.is_finite() && within >= 0.0) {
            return None;
        }
        let (mut best, mut least) = (None, f64::from(within.min(f32::MAX)));
        for polygon in self.polygons_near(point.xz(), least) {
            let [min, max] = box_round(polygon.points());
            if point.distance(point.clamp(min, max)) > least || !is_wanted(&polygon) {
                continue;
            }
            let place = polygon.nearest_to(point.xz());
            let distance = place.distance(point);
            if distance < least || distance == least && best.is_none() {
                (best, least) =
                    (Some(Place { position: narrow(place), polygon: polygon.id }), distance);
            }
        }
        best
    }
}

impl Polygon<'_> {
    /// Its point that is nearest to an `[x, z]`, seen from above.
    pub fn nearest(&self, point: impl Into<[f32; 2]>) -> [f32; 3] {
        narrow(self.nearest_to(point.into().map(f64::from).into()))
    }

    pub(crate) fn nearest_to(&self, point: DVec2) -> DVec3 {
        for [a, b, c] in self.fan() {
            let weight = |p: DVec3, q: DVec3| (q.xz() - point).perp_dot(p.xz() - point);
            let [wa, wb, wc] = [weight(b, c), weight(c, a), weight(a, b)];
            if wa >= 0.0 && wb >= 0.0 && wc >= 0.0 {
                let y = (a.y * wa + b.y * wb + c.y * wc) / (wa + wb + wc);
                return DVec3::new(point.x, y, point.y);
            }
        }
        let edges = (0..self.own_corners().len()).map(|at| [self.point(at), self.point(at + 1)]);
        let distance = |place: &DVec3| place.xz().distance_squared(point);
        let places = edges.map(|edge| nearest_on_edge(edge, point));
        places.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default()
    }
}

pub(super) fn nearest_on_edge([a, b]: [DVec3; 2], point: DVec2) -> DVec3 {
    let line = (b - a).xz();
    let share = (point - a.xz()).dot(line) / line.length_squared().max(f64::MIN_POSITIVE);
    a.lerp(b, share.clamp(0.0, 1.0))
}
