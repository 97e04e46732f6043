use fearless_simd::{f32x8, prelude::*};
use glam::DVec2;

use crate::extent::Extent;
use crate::lanes::{Places, Rows, turned};

/// Segments in a small group, and small groups in a large one.
const GROUP: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub start: DVec2,
    pub end: DVec2,
    pub extent: Extent,
    pub length: f32,
    /// Takes offsets from the start to those along the segment and to its right.
    pub turn: [f32; 2],
}

impl Segment {
    fn new(start: DVec2, end: DVec2) -> Self {
        let heading = (end - start).normalize_or(DVec2::X).as_vec2();
        let (extent, length) = (Extent::around([start, end]), start.distance(end) as f32);
        Self { start, end, extent, length, turn: [heading.x, -heading.y] }
    }

    #[inline(always)]
    pub fn squared_distance<S: Simd>(&self, [along, across]: [f32x8<S>; 2]) -> f32x8<S> {
        let beyond = along - along.max(0.0).min(self.length);
        beyond * beyond + across * across
    }
}

/// Segments end to end. Neighbours lie close together, so boxes round runs of them make an index.
#[derive(Clone, Debug)]
pub(crate) struct Chain {
    pub segments: Vec<Segment>,
    groups: [Vec<Extent>; 2],
    /// More than rounding can take from a distance.
    slack: f32,
}

impl Chain {
    pub fn new(points: impl Iterator<Item = DVec2>) -> Self {
        let points: Vec<_> = points.collect();
        let last = points.len() - 1;
        let segments: Vec<_> =
            (0..last.max(1)).map(|i| Segment::new(points[i], points[last.min(i + 1)])).collect();
        let groups = [GROUP, GROUP * GROUP].map(|size| {
            let around =
                |run: &[Segment]| Extent::around(run.iter().flat_map(|s| [s.start, s.end]));
            segments.chunks(size).map(around).collect()
        });
        let slack = segments.iter().fold(0.0, |longest, s| s.length.max(longest)) * 1e-5;
        Self { segments, groups, slack }
    }

    pub fn extent(&self) -> Extent {
        Extent::around(self.groups[1].iter().flat_map(|group| [group.min, group.max]))
    }

    #[inline]
    pub fn is_closed(&self) -> bool {
        matches!(&self.segments[..], [first, _, .., last] if first.start == last.end)
    }

    pub fn points(&self) -> impl Iterator<Item = DVec2> {
        [self.segments[0].start].into_iter().chain(self.segments.iter().map(|s| s.end))
    }

    /// The indices, in order, of at least those segments that are within `range` of an extent.
    #[inline(always)]
    pub fn near(&self, extent: Extent, range: f32) -> impl Iterator<Item = usize> {
        let (extent, mut next) = (extent.grown(range * 1.001 + self.slack), 0);
        std::iter::from_fn(move || {
            while let Some(segment) = self.segments.get(next) {
                if !self.groups[1][next / (GROUP * GROUP)].meets(&extent) {
                    next += GROUP * GROUP;
                } else if !self.groups[0][next / GROUP].meets(&extent) {
                    next += GROUP;
                } else {
                    next += 1;
                    if segment.extent.meets(&extent) {
                        return Some(next - 1);
                    }
                }
            }
            None
        })
    }

    /// The distances to the nearest segment, or `range` if that is less.
    #[inline(always)]
    pub fn distances<S: Simd, const R: usize>(
        &self,
        simd: S,
        places: Places<R>,
        range: f32,
    ) -> Rows<S, R> {
        let mut rows = [f32x8::splat(simd, range * range); R];
        for index in self.near(places.extent(), range) {
            let segment = &self.segments[index];
            let (x, zs) = places.offsets(simd, segment.start);
            for (row, z) in rows.iter_mut().zip(zs) {
                *row = row.min(segment.squared_distance(turned(x, z, segment.turn)));
            }
        }
        for row in &mut rows {
            *row = row.sqrt();
        }
        rows
    }
}
