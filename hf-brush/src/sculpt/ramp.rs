use glam::DVec2;
use hf_grid::{HeightSource, HeightTarget, InvalidValue};

use super::move_ground;
use crate::block::{BLANK, blocks};
use crate::{Area, BrushError, Curve, Footprint, Volume};

/// A straight, even slope between two points, level from side to side. It takes no brush.
///
/// ```
/// use hf_grid::{HeightSource, Heightfield};
///
/// let mut ground = Heightfield::default();
/// hf_brush::Ramp::new([0.0, 0.0, 0.0], [8.0, 4.0, 0.0], 2.0)?.with_skirt(2.0)?.apply(&mut ground)?;
/// assert_eq!([0, 1, 2, 3].map(|z| ground.height([4, z])), [2.0, 2.0, 1.0, 0.0]);
/// # Ok::<(), hf_brush::BrushError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ramp {
    ends: [DVec2; 2],
    heights: [f32; 2],
    width: f32,
    skirt: f32,
    curve: Curve,
}

impl Ramp {
    /// Takes the middles of both ends as `[x, y, z]`, and the width in metres. Fails unless the ends
    /// are at least 1 mm apart, seen from above.
    pub fn new(
        from: impl Into<[f32; 3]>,
        to: impl Into<[f32; 3]>,
        width: f32,
    ) -> Result<Self, InvalidValue> {
        let points = [from.into(), to.into()];
        for &coordinate in points.as_flattened() {
            InvalidValue::check_place("ramp end", coordinate)?;
        }
        let ends = points.map(|[x, _, z]| DVec2::new(x.into(), z.into()));
        InvalidValue::check("ramp length", ends[0].distance(ends[1]) as f32, 0.001..=1e6, "m")?;
        let width = InvalidValue::check("width", width, 0.001..=1e5, "m")?;
        Ok(Self {
            ends,
            heights: points.map(|point| point[1]),
            width,
            skirt: 0.0,
            curve: Curve::Smooth,
        })
    }

    /// Sets how far beyond its edges the ramp blends into the ground. It is 0 by default. Fails unless
    /// it is from 0 to 100,000 m.
    pub fn with_skirt(self, metres: f32) -> Result<Self, InvalidValue> {
        Ok(Self { skirt: InvalidValue::check("skirt", metres, 0.0..=1e5, "m")?.abs(), ..self })
    }

    /// Sets the curve of the skirt.
    pub fn with_curve(self, curve: Curve) -> Self {
        Self { curve, ..self }
    }

    /// What [`apply`](Self::apply) would touch, or `None` if the ramp misses the ground.
    pub fn footprint(&self, ground: &(impl HeightSource + ?Sized)) -> Option<Footprint> {
        self.area().ok()?.footprint(ground, |_| 0)
    }

    /// Cuts and fills the ramp. Fails if the rectangle round it is past [`Area::MAX_SAMPLES`].
    pub fn apply(&self, ground: &mut (impl HeightTarget + ?Sized)) -> Result<Volume, BrushError> {
        self.area()?.check(ground)?;
        let ([from, to], [low, high]) = (self.ends, self.heights.map(f64::from));
        let (length, forward) = (from.distance(to), (to - from).normalize());
        let (grid, mut heights, mut moves, mut volume) =
            (ground.grid(), Vec::new(), BLANK, Volume::default());
        for block in
            self.footprint(ground).into_iter().flat_map(|footprint| blocks(footprint.writes))
        {
            ground.read(block, &mut heights);
            for ((lift, height), sample) in moves.iter_mut().zip(&heights).zip(block.cells()) {
                let offset = DVec2::from(grid.position(sample)) - from;
                let (along, aside) = (offset.dot(forward), offset.perp_dot(forward).abs());
                let nearest = along.clamp(0.0, length);
                let beside = (aside - f64::from(self.width) / 2.0).max(0.0);
                let outside = DVec2::new(along - nearest, beside).length() as f32;
                // A sample that only rounding puts outside an edge is on the ramp.
                let weight = if outside < 1e-6 { 1.0 } else { self.curve.at(outside / self.skirt) };
                *lift = ((low + (high - low) * nearest / length) as f32 - height) * weight;
            }
            volume += move_ground(ground, block, &mut heights, &mut moves, 1.0)?;
        }
        Ok(volume)
    }

    fn area(&self) -> Result<Area<'static>, InvalidValue> {
        let ([a, b], margin) = (self.ends, f64::from(self.width / 2.0 + self.skirt));
        Area::rect((a.min(b) - margin).as_vec2(), (a.max(b) + margin).as_vec2())
    }
}
