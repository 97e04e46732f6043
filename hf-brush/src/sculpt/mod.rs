mod in_place;
mod moves;
mod ramp;
mod volume;

pub use ramp::Ramp;
pub use volume::Volume;
pub(crate) use volume::move_ground;

use std::sync::Arc;

use hf_grid::{CellRect, HeightSource, HeightTarget, InvalidValue, Noise, quad_height};

use crate::area::{Pass, ground_extent};
use crate::block::{BLANK, Block, blocks};
use crate::error::check_fraction;
use crate::mask::SharedMask;
use crate::snapshot::Snapshot;
use crate::{Area, BrushError, Footprint, Mask};

/// Which way a tool may move the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize, serde::Serialize),
    serde(rename_all = "snake_case")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Direction {
    /// Up and down.
    #[default]
    Both,
    /// It only fills.
    Up,
    /// It only cuts.
    Down,
}

#[derive(Clone, Debug)]
enum Tool {
    Raise(f32),
    Smooth,
    Level { given: Option<f32>, direction: Direction, relief: Option<(SharedMask, f32)> },
    Terrace { step: f32, tread: f32 },
    Noise(Noise, f32),
    Holes(bool),
}

/// A tool that moves ground. Its amount is per stamp, times the weight.
///
/// The value holds working memory and the height at which a stroke began. Keep it through a drag,
/// and call [`lift`](Self::lift) between strokes.
///
/// ```
/// use hf_brush::{Area, Brush, Sculpt, Stroke};
/// use hf_grid::{HeightSource, Heightfield};
///
/// let (mut ground, brush) = (Heightfield::default(), Brush::new(8.0)?);
/// let stamps = Stroke::along(&brush, &[[0.0, 0.0]])?;
/// let volume = Sculpt::raise(2.0)?.apply(&mut ground, Area::stroke(&brush, &stamps))?;
/// assert_eq!([0, 6, 8].map(|x| ground.height([x, 0])), [2.0, 1.0, 0.0]);
/// assert_eq!((volume.cut, volume.fill.round()), (0.0, 231.0));
/// # Ok::<(), hf_brush::BrushError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sculpt {
    tool: Tool,
    start_height: Option<f32>,
    snapshot: Snapshot,
    heights: Vec<f32>,
    /// The weights, which become moves, and room for noise. They are made when they are first needed.
    blocks: Vec<Block>,
}

impl Sculpt {
    fn new(tool: Tool) -> Self {
        let (snapshot, blocks) = (Snapshot::default(), Vec::new());
        Self { tool, start_height: None, snapshot, heights: Vec::new(), blocks }
    }

    /// Adds `by` metres. Fails beyond 10,000 km.
    pub fn raise(by: f32) -> Result<Self, InvalidValue> {
        Ok(Self::new(Tool::Raise(InvalidValue::check_place("amount", by)?)))
    }

    /// Takes `by` metres away. Fails beyond 10,000 km.
    ///
    /// ```
    /// # use {hf_brush::*, hf_grid::*};
    /// let pit = Area::rect([0.0, 0.0], [1.0, 2.0])?;
    /// assert_eq!(Sculpt::lower(0.5)?.apply(&mut Heightfield::default(), pit)?.cut, 3.0);
    /// # Ok::<(), BrushError>(())
    /// ```
    pub fn lower(by: f32) -> Result<Self, InvalidValue> {
        Self::raise(-InvalidValue::check_place("amount", by)?)
    }

    /// Moves each sample towards the mean of the 3 by 3 round it, as they were before the stamp.
    ///
    /// ```
    /// # use {hf_brush::*, hf_grid::*};
    /// let mut ground = Heightfield::default();
    /// ground.set([0, 0], 9.0)?;
    /// Sculpt::smooth().apply(&mut ground, Area::circle([0.0, 0.0], 5.0)?)?;
    /// assert_eq!([0, 1, 2].map(|x| ground.height([x, 0])), [1.0, 1.0, 0.0]);
    /// # Ok::<(), BrushError>(())
    /// ```
    pub fn smooth() -> Self {
        Self::new(Tool::Smooth)
    }

    /// Moves the ground towards `height`, or else towards its height at the stroke's start (an
    /// outline's centre) as it was then. Fails at a height beyond 10,000 km.
    ///
    /// ```
    /// # use {hf_brush::*, hf_grid::*};
    /// let mut ground = Heightfield::from_pattern(|[x, _]| x as f32);
    /// Sculpt::flatten(None, Direction::Down)?.apply(&mut ground, Area::circle([5.0, 0.0], 3.0)?)?;
    /// assert_eq!([3, 5, 7].map(|x| ground.height([x, 0])), [3.0, 5.0, 5.0]);
    /// # Ok::<(), BrushError>(())
    /// ```
    pub fn flatten(height: Option<f32>, direction: Direction) -> Result<Self, InvalidValue> {
        Self::level(height, direction, None)
    }

    /// Like [`flatten`](Self::flatten), towards a relief that stands on `base`: `metres` times a
    /// mask that is fitted to each stamp or to the outline, and is not clamped.
    ///
    /// To add a mask on top of the ground instead, [`raise`](Self::raise) with a masked brush.
    ///
    /// ```
    /// # use {hf_brush::*, hf_grid::*};
    /// let (mut ground, wedge) = (Heightfield::flat(1.0)?, |[u, _]: [f32; 2]| u);
    /// let mut tool = Sculpt::height_stamp(wedge, 8.0, None, Direction::Both)?;
    /// tool.apply(&mut ground, Area::rect([0.0, 0.0], [4.0, 4.0])?)?;
    /// assert_eq!([0, 1, 4].map(|x| ground.height([x, 2])), [1.0, 3.0, 9.0]);
    /// # Ok::<(), BrushError>(())
    /// ```
    pub fn height_stamp(
        mask: impl Mask + 'static,
        metres: f32,
        base: Option<f32>,
        direction: Direction,
    ) -> Result<Self, InvalidValue> {
        let metres = InvalidValue::check_place("stamp height", metres)?;
        Self::level(base, direction, Some((SharedMask(Arc::new(mask)), metres)))
    }

    fn level(
        given: Option<f32>,
        direction: Direction,
        relief: Option<(SharedMask, f32)>,
    ) -> Result<Self, InvalidValue> {
        let given = given.map(|height| InvalidValue::check_place("height", height)).transpose()?;
        Ok(Self::new(Tool::Level { given, direction, relief }))
    }

    /// Moves the ground towards steps at each multiple of `step` metres. `tread` is the fraction of
    /// a slope that becomes level; the rest is a smooth riser. Fails unless `step` is from 0.001 to
    /// 100,000, and `tread` from 0 to 1.
    ///
    /// ```
    /// # use {hf_brush::*, hf_grid::*};
    /// let mut ground = Heightfield::from_pattern(|[x, _]| x as f32);
    /// Sculpt::terrace(4.0, 0.5)?.apply(&mut ground, Area::circle([0.0, 0.0], 9.0)?)?;
    /// assert_eq!([1, 2, 3, 5].map(|x| ground.height([x, 0])), [0.0, 2.0, 4.0, 4.0]);
    /// # Ok::<(), BrushError>(())
    /// ```
    pub fn terrace(step: f32, tread: f32) -> Result<Self, InvalidValue> {
        let step = InvalidValue::check("step", step, 0.001..=1e5, "m")?;
        Ok(Self::new(Tool::Terrace { step, tread: check_fraction("tread", tread)? }))
    }

    /// Adds noise that is fixed to the world, up to `amplitude` metres either way.
    ///
    /// ```
    /// # use {hf_brush::*, hf_grid::*};
    /// let (mut ground, ridges) = (Heightfield::default(), Noise::default().with_ridges(true));
    /// Sculpt::noise(ridges, 4.0)?.apply(&mut ground, Area::circle([0.0, 0.0], 9.0)?)?;
    /// assert_eq!(ground.height([3, 2]), 4.0 * ridges.at([3.0, 2.0]));
    /// # Ok::<(), BrushError>(())
    /// ```
    pub fn noise(noise: Noise, amplitude: f32) -> Result<Self, InvalidValue> {
        Ok(Self::new(Tool::Noise(noise, InvalidValue::check_place("amplitude", amplitude)?)))
    }

    /// Cuts or mends each quad whose middle has a weight of a half or more. Filters are read at the
    /// quad's least corner. No earth moves.
    ///
    /// ```
    /// # use {hf_brush::*, hf_grid::*};
    /// let mut ground = Heightfield::default();
    /// Sculpt::holes(true).apply(&mut ground, Area::rect([0.0, 0.0], [2.0, 1.0])?)?;
    /// assert_eq!([-1, 0, 1, 2].map(|x| ground.is_hole([x, 0])), [false, true, true, false]);
    /// # Ok::<(), BrushError>(())
    /// ```
    pub fn holes(cut: bool) -> Self {
        Self::new(Tool::Holes(cut))
    }

    /// Ends a stroke, so that the next one reads its own starting height.
    pub fn lift(&mut self) {
        self.start_height = None;
    }

    /// What [`apply`](Self::apply) would touch, or `None` if the area misses the ground.
    pub fn footprint(
        &self,
        ground: &(impl HeightSource + ?Sized),
        area: Area,
    ) -> Option<Footprint> {
        if let Tool::Holes(_) = self.tool {
            let quads =
                area.passes(ground_extent(ground)).filter_map(|pass| pass.cells(ground, 0.5));
            return Footprint::new(
                ground,
                quads.reduce(|a, b| a.union(b))?,
                area.filter.reads_slope().into(),
            );
        }
        let spreads = matches!(self.tool, Tool::Smooth) || area.filter.reads_slope();
        let mut footprint = area.footprint(ground, |passes| if spreads { passes } else { 0 })?;
        if let Some((quad, _)) = self.unread_start(ground, area) {
            let [a, b] = [quad.min(), quad.max()].map(|corner| ground.bounds().clamp_cell(corner));
            let anchor = CellRect::new(a, b);
            (footprint.anchor, footprint.reads) = (Some(anchor), footprint.reads.union(anchor));
        }
        Some(footprint)
    }

    /// Sculpts an area. A drag gives the same heights whole as it does in pieces. Fails if the area is
    /// past the limits of one edit, or has a material filter but no materials.
    pub fn apply(
        &mut self,
        ground: &mut (impl HeightTarget + ?Sized),
        area: Area,
    ) -> Result<Volume, BrushError> {
        area.check_cells(ground, if let Tool::Holes(_) = self.tool { 0.5 } else { 0.0 })?;
        if let Some((quad, uv)) = self.unread_start(ground, area) {
            let mut corners = quad.cells().map(|sample| ground.height(sample));
            self.start_height =
                Some(quad_height([(); 4].map(|()| corners.next().unwrap_or(0.0)), uv));
        }
        let (grid, filtered, mut volume) = (ground.grid(), area.is_filtered(), Volume::default());
        for pass in area.passes(ground_extent(ground)) {
            if let Tool::Holes(cut) = self.tool {
                self.punch(ground, area, &pass, cut);
                continue;
            }
            let Some(samples) = pass.samples(ground) else { continue };
            if filtered || matches!(self.tool, Tool::Smooth) {
                self.snapshot.take_padded(ground, samples);
            }
            let is_simple = match self.tool {
                Tool::Raise(_) => area.reads_only_relief(),
                Tool::Smooth => !filtered,
                _ => false,
            };
            if let Some(brush) = pass.plain_disc().filter(|_| is_simple) {
                volume +=
                    self.stamp_in_place(ground, &brush, filtered.then_some(&area.filter), samples)?;
                continue;
            }
            self.blocks.resize_with(2, || BLANK);
            for block in blocks(samples) {
                pass.fill(grid, block, &mut self.blocks[0]);
                if filtered {
                    area.filter_samples(&self.snapshot, grid, block, &mut self.blocks[0]);
                }
                ground.read(block, &mut self.heights);
                let scale = self.weights_to_moves(&pass, grid, block)?;
                volume +=
                    move_ground(ground, block, &mut self.heights, &mut self.blocks[0], scale)?;
            }
        }
        Ok(volume)
    }

    /// The quad under the stroke's start and the place in it, if its height is still needed.
    fn unread_start(
        &self,
        ground: &(impl HeightSource + ?Sized),
        area: Area,
    ) -> Option<(CellRect, [f32; 2])> {
        let Tool::Level { given: None, .. } = self.tool else { return None };
        let (quad, uv) =
            ground.grid().locate(area.start(ground).filter(|_| self.start_height.is_none())?);
        let quad = CellRect::WORLD.clamp_cell(quad);
        Some((CellRect::new(quad, quad.map(|c| c + 1)), uv))
    }

    fn punch(
        &mut self,
        ground: &mut (impl HeightTarget + ?Sized),
        area: Area,
        pass: &Pass,
        cut: bool,
    ) {
        self.blocks.resize_with(2, || BLANK);
        let (grid, weights) = (ground.grid(), &mut self.blocks[0]);
        for block in pass.cells(ground, 0.5).into_iter().flat_map(blocks) {
            for (weight, quad) in weights.iter_mut().zip(block.cells()) {
                let corner = grid.position(quad);
                *weight =
                    pass.weight_at([0, 1].map(|i| corner[i] + f64::from(grid.spacing()[i]) / 2.0));
            }
            self.snapshot.take_padded(ground, block);
            area.filter_samples(&self.snapshot, grid, block, weights);
            for (_, quad) in weights.iter().zip(block.cells()).filter(|pair| *pair.0 >= 0.5) {
                ground.set_hole(quad, cut);
            }
        }
    }
}
