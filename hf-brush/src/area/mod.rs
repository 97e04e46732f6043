mod arctangent;
mod filter;
mod form;
mod pass;
mod weights;

pub(crate) use filter::gradient_at;
pub use filter::{Band, Filter};
pub use form::Patches;
pub(crate) use pass::{Extent, Pass};

use hf_grid::{CellRect, HeightSource, InvalidValue, MaterialWeights};

use crate::error::{check_point, check_work};
use crate::{Brush, BrushError, Mask, Stamp};
use pass::Outline;

const ENDLESS: Extent = [[f64::NEG_INFINITY; 2], [f64::INFINITY; 2]];

/// A weight from 0 to 1 at each `[x, z]`, such as one from a map of flow or of distance.
pub type Rule<'a> = &'a (dyn Fn([f32; 2]) -> f32 + Sync);

/// Where a tool acts, and how strongly: the stamps of a brush, or a plain outline with a weight of 1
/// inside. Sculpting, erosion, painting and scatter all get their weights from here.
///
/// Sculpting and painting act once for each stamp. Erosion and scatter act once, at the greatest
/// weight of any stamp.
///
/// A grid tool refuses to write more than [`Self::MAX_SAMPLES`] at once, or to work out more than
/// 2³² weights in one call.
#[derive(Clone, Copy)]
pub struct Area<'a> {
    kind: Kind<'a>,
    window: Extent,
    samples: CellRect,
    pub(crate) filter: Filter,
    pub(crate) materials: Option<&'a MaterialWeights>,
    rule: Option<Rule<'a>>,
}

#[derive(Clone, Copy)]
enum Kind<'a> {
    Everywhere,
    Outline(Outline<'a>, Extent),
    Stroke(&'a Brush, &'a [Stamp]),
}

impl std::fmt::Debug for Area<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Area").field("filter", &self.filter).finish_non_exhaustive()
    }
}

/// The samples that one use of a tool can change, and those that its result depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Footprint {
    /// Nothing outside these changes. For scatter, these are the quads that instances may stand on.
    pub writes: CellRect,
    /// A result depends on the ground up to this many samples away. To compute part of the area
    /// alone, run the tool on a copy of that part grown by this much, and keep the middle.
    pub reach: u32,
    /// Samples that every result depends on, however far off: those under the start of a flatten.
    pub anchor: Option<CellRect>,
    /// All that is read: `writes`, the ring round it if there is any reach, and `anchor`.
    pub reads: CellRect,
}

fn extent_of(name: &'static str, points: &[[f32; 2]]) -> Result<Extent, InvalidValue> {
    points.iter().try_fold([ENDLESS[1], ENDLESS[0]], |[min, max], &point| {
        let point = check_point(name, point)?.map(f64::from);
        Ok([[0, 1].map(|i| min[i].min(point[i])), [0, 1].map(|i| max[i].max(point[i]))])
    })
}

impl<'a> Area<'a> {
    /// The most samples in the rectangle round one stamp or outline, or round an erosion.
    pub const MAX_SAMPLES: u64 = 1 << 27;

    fn new(kind: Kind<'a>) -> Self {
        let (window, samples) = (ENDLESS, CellRect::WORLD);
        Self { kind, window, samples, filter: Filter::default(), materials: None, rule: None }
    }

    /// The stamps of a brush, from a [`Stroke`](crate::Stroke). They may be a whole drag, or only
    /// its latest move.
    pub fn stroke(brush: &'a Brush, stamps: &'a [Stamp]) -> Self {
        Self::new(Kind::Stroke(brush, stamps))
    }

    /// All of the ground, which then needs bounds.
    pub fn everywhere() -> Self {
        Self::new(Kind::Everywhere)
    }

    /// The rectangle between two opposite corners, with its edges. Fails beyond 10,000 km.
    pub fn rect(a: impl Into<[f32; 2]>, b: impl Into<[f32; 2]>) -> Result<Self, InvalidValue> {
        Ok(Self::new(Kind::Outline(
            Outline::Rect(None),
            extent_of("corner", &[a.into(), b.into()])?,
        )))
    }

    /// A rectangle whose weight is a mask stretched over it, such as a density map.
    /// Fails beyond 10,000 km.
    pub fn masked(
        a: impl Into<[f32; 2]>,
        b: impl Into<[f32; 2]>,
        mask: &'a dyn Mask,
    ) -> Result<Self, InvalidValue> {
        let extent = extent_of("corner", &[a.into(), b.into()])?;
        Ok(Self::new(Kind::Outline(Outline::Rect(Some(mask)), extent)))
    }

    /// A disc, without its rim. Fails beyond 10,000 km, or unless the radius is from 1 mm to 1,000 km.
    pub fn circle(centre: impl Into<[f32; 2]>, radius: f32) -> Result<Self, InvalidValue> {
        let centre = check_point("centre", centre.into())?.map(f64::from);
        let radius = f64::from(InvalidValue::check("radius", radius, 0.001..=1e6, "m")?);
        let extent = [-radius, radius].map(|by| centre.map(|centre| centre + by));
        Ok(Self::new(Kind::Outline(Outline::Circle, extent)))
    }

    /// The inside of a polygon of 3 to 4,096 corners, by the even-odd rule.
    pub fn polygon(corners: &'a [[f32; 2]]) -> Result<Self, InvalidValue> {
        InvalidValue::check("polygon size", corners.len() as f32, 3.0..=4096.0, "corners")?;
        Ok(Self::new(Kind::Outline(Outline::Polygon(corners), extent_of("corner", corners)?)))
    }

    /// Keeps only the part from `min` up to but not including `max`, so that windows side by side
    /// share nothing.
    pub fn within(
        self,
        min: impl Into<[f32; 2]>,
        max: impl Into<[f32; 2]>,
    ) -> Result<Self, InvalidValue> {
        Ok(Self { window: extent_of("corner", &[min.into(), max.into()])?, ..self })
    }

    /// Keeps a tool that writes samples, or cuts quads, to exactly these. Scatter ignores it.
    pub fn within_samples(self, samples: CellRect) -> Self {
        Self { samples, ..self }
    }

    /// Multiplies the weight by a filter.
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Gives a material filter its weights. [`Paint`](crate::Paint) reads those that it paints.
    pub fn with_materials(self, materials: &'a MaterialWeights) -> Self {
        Self { materials: Some(materials), ..self }
    }

    /// Multiplies the weight by a rule of your own, as well as by the filter.
    pub fn with_rule(self, rule: Rule<'a>) -> Self {
        Self { rule: Some(rule), ..self }
    }

    pub(crate) fn is_filtered(&self) -> bool {
        !self.filter.is_open() || self.rule.is_some()
    }

    /// Whether nothing but the ground's height and slope filters it, if anything does.
    pub(crate) fn reads_only_relief(&self) -> bool {
        self.filter.form.is_open() && !self.filter.reads_materials() && self.rule.is_none()
    }

    pub(crate) fn passes(&self, ground: Extent) -> impl Iterator<Item = Pass<'a>> + use<'a> {
        let (single, stroke) = match self.kind {
            Kind::Everywhere => (Some((Outline::Rect(None), ground)), None),
            Kind::Outline(outline, extent) => (Some((outline, extent)), None),
            Kind::Stroke(brush, stamps) => {
                (None, Some(stamps.iter().map(|stamp| brush.place(stamp))))
            }
        };
        let stamps =
            stroke.into_iter().flatten().map(|brush| (Outline::Stamp(brush), brush.extent()));
        let Self { window, samples, .. } = *self;
        single.into_iter().chain(stamps).map(move |(outline, extent)| Pass {
            outline,
            extent,
            window,
            samples,
        })
    }

    /// The passes that touch the ground, each with its samples.
    pub(crate) fn passes_on(
        &self,
        ground: &(impl HeightSource + ?Sized),
    ) -> impl Iterator<Item = (Pass<'a>, CellRect)> {
        self.passes(ground_extent(ground)).filter_map(|pass| Some((pass, pass.samples(ground)?)))
    }

    /// The centre of the first stamp, or of the outline. A flatten takes its height from there.
    pub fn start(&self, ground: &(impl HeightSource + ?Sized)) -> Option<[f32; 2]> {
        let [min, max] = self.passes(ground_extent(ground)).next()?.extent;
        Some([0, 1].map(|axis| ((min[axis] + max[axis]) / 2.0) as f32))
    }

    pub(crate) fn check_materials(&self) -> Result<(), BrushError> {
        let missing = self.filter.reads_materials() && self.materials.is_none();
        if missing { Err(BrushError::NoMaterials) } else { Ok(()) }
    }

    /// Refuses, before any change, what a grid tool could not finish.
    pub(crate) fn check(&self, ground: &(impl HeightSource + ?Sized)) -> Result<(), BrushError> {
        self.check_cells(ground, 0.0)
    }

    /// The same, for a tool that works on [`Pass::cells`].
    pub(crate) fn check_cells(
        &self,
        ground: &(impl HeightSource + ?Sized),
        shift: f64,
    ) -> Result<(), BrushError> {
        self.check_materials()?;
        self.passes(ground_extent(ground)).try_fold(0, |work, pass| {
            let Some(samples) = pass.cells(ground, shift) else { return Ok(work) };
            samples.check(Self::MAX_SAMPLES)?;
            // Storage comes in tiles, so a thin area counts as at least one tile wide.
            let padded = samples.size().map(|side| side.max(64) as u64);
            check_work("samples", padded[0] * padded[1], Self::MAX_SAMPLES)?;
            let work = work + samples.area() * pass.cost();
            check_work("weights", work, 1 << 32).map(|()| work)
        })?;
        Ok(())
    }

    /// `reach` gets the number of passes.
    pub(crate) fn footprint(
        &self,
        ground: &(impl HeightSource + ?Sized),
        reach: impl FnOnce(u32) -> u32,
    ) -> Option<Footprint> {
        let each = self.passes_on(ground).map(|(_, samples)| (samples, 1u32));
        let (writes, passes) = each.reduce(|a, b| (a.0.union(b.0), a.1.saturating_add(1)))?;
        Footprint::new(ground, writes, reach(passes))
    }
}

impl Footprint {
    /// That of a tool whose result at a sample depends only on that sample and on `anchor`.
    pub fn pointwise(writes: CellRect, anchor: Option<CellRect>) -> Self {
        Self { writes, reach: 0, anchor, reads: writes.union(anchor.unwrap_or(writes)) }
    }

    pub(crate) fn new(
        ground: &(impl HeightSource + ?Sized),
        writes: CellRect,
        reach: u32,
    ) -> Option<Self> {
        let reads = writes.grown(reach.min(1)).intersection(ground.bounds())?;
        Some(Self { writes, reach, anchor: None, reads })
    }
}

pub(crate) fn ground_extent(ground: &(impl HeightSource + ?Sized)) -> Extent {
    [ground.bounds().min(), ground.bounds().max()].map(|corner| ground.grid().position(corner))
}
