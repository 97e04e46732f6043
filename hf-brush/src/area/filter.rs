use std::f32::consts::{PI, TAU};
use std::ops::RangeInclusive;

use fearless_simd::{f32x16, prelude::*};
use hf_grid::{InvalidValue, SampleGrid, SurfacePoint, WORLD_LIMIT};

use super::arctangent::arctangent;
use super::form::{FormRules, Patches};
use crate::Curve;
use crate::block::{LANES, load};
use crate::error::check_range;
use crate::snapshot::Snapshot;

/// Rules that multiply an [`Area`](crate::Area)'s weight by the ground's height, slope, curvature,
/// facing or material, or by random patches. The default lets everything through.
///
/// A rule gives 1 inside its range, and falls smoothly to 0 over `fade` outside it. Grid tools
/// measure slope between a sample's neighbours, and scatter on the triangle under an instance.
///
/// ```
/// use hf_brush::{Area, Filter};
/// use hf_grid::{Cell, CellRect};
///
/// let beach = Area::everywhere().with_filter(Filter::default().with_height(0.0..=1.0, 2.0)?);
/// let (ground, mut weights) = (|[x, _]: Cell| x as f32, [0.0; 4]);
/// beach.weights(&ground, CellRect::new([0, 0], [3, 0]), &mut weights)?;
/// assert_eq!(weights, [1.0, 1.0, 0.5, 0.0]);
/// # Ok::<(), hf_brush::BrushError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Filter {
    height: Option<Band>,
    slope: Option<SlopeBand>,
    on_material: Option<u8>,
    off_material: Option<u8>,
    pub(super) form: FormRules,
}

/// A range of values that has a weight of 1, which falls smoothly to 0 outside it. Use it to make a
/// [`Rule`](crate::Rule) of a map.
///
/// ```
/// let streams = hf_brush::Band::new(5000.0..=f32::INFINITY, 1000.0)?;
/// assert_eq!([3000.0, 4500.0, 9000.0].map(|flow| streams.weight(flow)), [0.0, 0.5, 1.0]);
/// # Ok::<(), hf_grid::InvalidValue>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    range: [f32; 2],
    fade: f32,
}

impl Band {
    /// Either end may be infinite. Fails if the range runs backwards, or `fade` is negative.
    pub fn new(range: RangeInclusive<f32>, fade: f32) -> Result<Self, InvalidValue> {
        let any = f32::NEG_INFINITY..=f32::INFINITY;
        let range = check_range(["least value", "greatest value"], range, any, "")?;
        Ok(Self { range, fade: InvalidValue::check("fade", fade, 0.0..=f32::MAX, "")?.abs() })
    }

    /// From 0 to 1.
    #[inline(always)]
    pub fn weight(self, value: f32) -> f32 {
        let outside = (self.range[0] - value).max(value - self.range[1]);
        if outside > 0.0 { Curve::Smooth.at(outside / self.fade) } else { 1.0 }
    }

    /// [`Self::weight`] of each.
    #[inline(always)]
    fn weights<S: Simd>(self, values: f32x16<S>) -> f32x16<S> {
        let one = f32x16::splat(values.simd, 1.0);
        let (below, above) = (one * self.range[0] - values, values - self.range[1]);
        let outside = below.simd_gt(0.0).select(below, above);
        let shares = outside / self.fade;
        let shares = shares.simd_lt(1.0).select(shares, one);
        let faded = one - shares * shares * (one * 3.0 - shares * 2.0);
        outside.simd_gt(0.0).select(faded, one)
    }
}

/// A band of angles, with the gradients at its four bends, so that few samples need an arctangent.
#[derive(Clone, Copy, Debug, PartialEq)]
struct SlopeBand {
    angles: Band,
    gradients: [f32; 4],
}

impl SlopeBand {
    fn new(angles: Band) -> Self {
        let ([least, most], fade) = (angles.range, angles.fade);
        let gradient =
            |angle: f32| if angle < PI / 2.0 { libm::tanf(angle) } else { f32::INFINITY };
        Self {
            angles,
            gradients: [(least - fade).max(0.0), least, most, most + fade].map(gradient),
        }
    }

    #[inline]
    fn weight(self, gradient: f32) -> f32 {
        let [start, least, most, end] = self.gradients;
        if (least..=most).contains(&gradient) {
            1.0
        } else if (start..=end).contains(&gradient) {
            self.angles.weight(libm::atanf(gradient))
        } else {
            0.0
        }
    }

    /// [`Self::weight`] of each.
    #[inline(always)]
    fn weights<S: Simd>(&self, gradients: f32x16<S>) -> f32x16<S> {
        let ([start, least, most, end], simd) = (self.gradients, gradients.simd);
        let is_inside = gradients.simd_ge(least) & gradients.simd_le(most);
        let is_fading = gradients.simd_ge(start) & gradients.simd_le(end) & !is_inside;
        let whole = is_inside.select(f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0));
        match is_fading.any_true() {
            true => is_fading.select(self.angles.weights(arctangent(gradients)), whole),
            false => whole,
        }
    }
}

impl Filter {
    /// Keeps to these heights, in metres. Either end may be infinite. Fails if the range runs
    /// backwards, or `fade` is negative.
    pub fn with_height(self, metres: RangeInclusive<f32>, fade: f32) -> Result<Self, InvalidValue> {
        let any = f32::NEG_INFINITY..=f32::INFINITY;
        let range = check_range(["least height", "greatest height"], metres, any, "m")?;
        let fade = InvalidValue::check("height fade", fade, 0.0..=WORLD_LIMIT, "m")?.abs();
        Ok(Self { height: Some(Band { range, fade }), ..self })
    }

    /// Keeps to these angles from level, in radians. Fails unless the range runs forwards, and it and
    /// `fade` are within 0 to π/2.
    pub fn with_slope(self, radians: RangeInclusive<f32>, fade: f32) -> Result<Self, InvalidValue> {
        let names = ["least slope", "greatest slope"];
        let range = check_range(names, radians, 0.0..=PI / 2.0, "radians")?;
        let fade = InvalidValue::check("slope fade", fade, 0.0..=PI / 2.0, "radians")?.abs();
        Ok(Self { slope: Some(SlopeBand::new(Band { range, fade })), ..self })
    }

    /// Keeps to these curvatures: the rise per metre that the ground loses in each metre, along x and
    /// z together. It is above 0 on ridges and below 0 in hollows, and 2/r on top of a ball of radius r.
    pub fn with_curvature(self, band: Band) -> Self {
        Self { form: FormRules { curvature: Some(band), ..self.form }, ..self }
    }

    /// Keeps to slopes that face from one direction round to another. Directions are in radians,
    /// counter-clockwise from -z seen from above. Level ground faces no way. Fails unless they are
    /// within two turns of 0, and `fade` is from 0 to π.
    pub fn with_facing(self, [from, to]: [f32; 2], fade: f32) -> Result<Self, InvalidValue> {
        InvalidValue::check_all("facing", &[from, to], -2.0 * TAU..=2.0 * TAU, "radians")?;
        let fade = InvalidValue::check("facing fade", fade, 0.0..=PI, "radians")?;
        let half = if to < from { (to - from).rem_euclid(TAU) } else { to - from } / 2.0;
        let facing = Some((from + half, Band::new(0.0..=half, fade)?));
        Ok(Self { form: FormRules { facing, ..self.form }, ..self })
    }

    /// Keeps to random patches.
    pub fn with_patches(self, patches: Patches) -> Self {
        Self { form: FormRules { patches: Some(patches), ..self.form }, ..self }
    }

    /// Multiplies by this material's share of the ground.
    pub fn with_material(self, material: u8) -> Self {
        Self { on_material: Some(material), ..self }
    }

    /// Multiplies by the share of the ground that is not this material.
    pub fn without_material(self, material: u8) -> Self {
        Self { off_material: Some(material), ..self }
    }

    /// The weight of the rules that [`Self::weight`] leaves out, at a point of the ground.
    pub(crate) fn form_weight(&self, point: &SurfacePoint, curvature: impl FnOnce() -> f32) -> f32 {
        if self.form.is_open() {
            return 1.0;
        }
        let ([x, _, z], [across, up, down]) = (point.position, point.normal);
        self.form.weight([x, z], [-across / up, -down / up], curvature)
    }

    pub(crate) fn is_open(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn reads_slope(&self) -> bool {
        self.slope.is_some() || self.form.curvature.is_some() || self.form.facing.is_some()
    }

    #[inline(always)]
    pub(crate) fn reads_materials(&self) -> bool {
        self.on_material.or(self.off_material).is_some()
    }

    /// The part of [`Self::weight`] that follows from height and slope, for the samples of a snapshot
    /// from its index `at` on. The snapshot must reach past the last of them.
    #[inline(always)]
    pub(crate) fn by_relief<S: Simd>(
        &self,
        simd: S,
        ground: &Snapshot,
        grid: SampleGrid,
        at: usize,
    ) -> f32x16<S> {
        let (heights, stride) = (&ground.heights[..], ground.samples.size()[0]);
        let row = &heights[at - 1..at + LANES + 1];
        let mut weights = f32x16::splat(simd, 1.0);
        if let Some(band) = self.height {
            weights = band.weights(load(simd, row, 1));
        }
        if let Some(band) = &self.slope {
            let dx = (load(simd, row, 2) - load(simd, row, 0)) * (0.5 / grid.spacing()[0]);
            let dz = load(simd, heights, at + stride) - load(simd, heights, at - stride);
            let dz = dz * (0.5 / grid.spacing()[1]);
            weights *= band.weights((dx * dx + dz * dz).sqrt());
        }
        weights
    }

    /// Multiplies a weight by the rules for materials.
    #[inline]
    pub(crate) fn times_shares(&self, weight: f32, share: impl Fn(u8) -> f32) -> f32 {
        weight
            * self.on_material.map_or(1.0, &share)
            * self.off_material.map_or(1.0, |material| 1.0 - share(material))
    }

    /// `gradient` gives the ground's rise over its run.
    #[inline]
    pub(crate) fn weight(
        &self,
        height: f32,
        gradient: impl FnOnce() -> f32,
        share: impl Fn(u8) -> f32,
    ) -> f32 {
        let by_relief = self.height.map_or(1.0, |band| band.weight(height))
            * self.slope.map_or(1.0, |band| band.weight(gradient()));
        self.times_shares(by_relief, share)
    }
}

pub(crate) fn gradient_at(point: &SurfacePoint) -> f32 {
    let [x, y, z] = point.normal;
    (x * x + z * z).sqrt() / y
}
