//! What an edit does to one channel, with the areas that it writes and reads.

use std::sync::Arc;

use hf_brush::{Area, BrushError, Filter, Footprint, Hydraulic, Paint, Ramp, Sculpt};
use hf_brush::{Erosion, Thermal};
use hf_grid::{Cell, CellRect, HeightSource, Heightfield, InvalidValue};
use hf_sdf::PlacedShape;

use super::{Channel, Finding, Image, Outline, Reading, SampleSet, Spared, TILE, TileData};
use crate::{FileError, Terrain};

/// The work of one piece of a long stroke, in the unit of the level's limit.
const STROKE_PIECE: u64 = 1 << 22;

/// Makes a sculpting tool, given the ground's height at the start of its area if it asked for that.
/// The tools themselves hold too much working memory to keep one for each edit.
pub(crate) type MakeSculpt = Arc<dyn Fn(Option<f32>) -> Result<Sculpt, InvalidValue> + Send + Sync>;

type Footprints<'a> = Box<dyn Fn(Area) -> Option<Footprint> + 'a>;

#[derive(Clone)]
pub(crate) enum Tool {
    Sculpt(MakeSculpt),
    Holes(bool),
    Thermal(Thermal),
    Hydraulic(Hydraulic),
    /// Lays or erases a material. With none, it smooths.
    Paint(Option<(u8, bool)>),
}

impl Tool {
    pub fn channel(&self) -> Channel {
        match self {
            Self::Holes(_) => Channel::Holes,
            Self::Paint(_) => Channel::Weights,
            Self::Sculpt(_) | Self::Thermal(_) | Self::Hydraulic(_) => Channel::Heights,
        }
    }

    /// Whether it acts once over the rectangle round all its stamps, and not once for each.
    pub fn is_erosion(&self) -> bool {
        matches!(self, Self::Thermal(_) | Self::Hydraulic(_))
    }

    /// Returns what gives the footprint of an area.
    pub fn footprints<'a>(
        &'a self,
        ground: &'a Heightfield,
    ) -> Result<Footprints<'a>, InvalidValue> {
        let sculpt = |tool: Sculpt| Box::new(move |area: Area| tool.footprint(ground, area));
        Ok(match self {
            Self::Sculpt(make) => sculpt(make(None)?),
            Self::Holes(cut) => sculpt(Sculpt::holes(*cut)),
            Self::Thermal(tool) => Box::new(|area| tool.footprint(ground, area)),
            Self::Hydraulic(tool) => Box::new(|area| tool.footprint(ground, area)),
            Self::Paint(paint) => {
                let tool = painter(*paint);
                Box::new(move |area| tool.footprint(ground, area))
            }
        })
    }
}

fn painter(paint: Option<(u8, bool)>) -> Paint {
    match paint {
        Some((material, false)) => Paint::material(material),
        Some((material, true)) => Paint::erase(material),
        None => Paint::smooth(),
    }
}

#[expect(clippy::large_enum_variant, reason = "most steps are tools")]
pub(crate) enum Effect {
    Tool(Tool, Outline, Filter),
    Ramp(Ramp),
    Image(Arc<Image>),
    /// Images of the shares of some materials.
    Weights(Vec<(u8, Image)>),
    /// The shape that the edit's probe places.
    Shape,
    /// An outline, its material, and the metres over which that thins out. With no outline, it is where
    /// the edit's road lies on the ground.
    ShapePaint(Option<Arc<PlacedShape>>, u8, f32),
    /// The valleys that the edit's survey carves.
    Valleys(Arc<Outline>, Filter),
    /// The rivers, lakes or road that the edit's survey finds.
    Found,
    /// Copies a snapshot's ground.
    Restore(Arc<Terrain>),
    /// Ends a faded group.
    Fade(f32),
}

pub(crate) struct Step {
    pub effect: Effect,
    pub channel: Channel,
    pub writes: SampleSet,
    /// The channel that its filter reads, if that is another.
    pub also_reads: Vec<Channel>,
    /// A result depends on samples up to this far away, within one sample of `writes`.
    pub reach: u32,
    /// What it costs, in the unit of the level's limit.
    pub work: u64,
}

impl Step {
    /// One whose result at a sample depends on that sample alone. `cost` is that of one sample.
    pub fn pointwise(effect: Effect, channel: Channel, writes: SampleSet, cost: u64) -> Self {
        let work = writes.rects().map(|rect| rect.area() * cost).sum();
        Self { effect, channel, writes, also_reads: Vec::new(), reach: 0, work }
    }

    pub fn channels(&self) -> impl Iterator<Item = Channel> {
        [self.channel].into_iter().chain(self.also_reads.iter().copied())
    }

    /// Whether its result depends on what its edit's probe finds.
    pub fn uses_finding(&self) -> bool {
        self.channel == Channel::Heights || matches!(self.effect, Effect::ShapePaint(None, ..))
    }

    pub fn is_erosion(&self) -> bool {
        matches!(&self.effect, Effect::Tool(tool, ..) if tool.is_erosion())
    }

    /// Whether the earth that it moves is reported.
    pub fn is_earthwork(&self) -> bool {
        match &self.effect {
            Effect::Tool(..) | Effect::Ramp(_) | Effect::Shape => self.channel == Channel::Heights,
            Effect::Valleys(..) | Effect::Found => self.channel == Channel::Heights,
            Effect::Image(_) | Effect::Weights(_) | Effect::ShapePaint(..) => false,
            Effect::Restore(_) | Effect::Fade(_) => false,
        }
    }

    /// About what it costs to work out one of its tiles again, copying included.
    pub fn worth(&self) -> u64 {
        self.work / self.writes.tile_count().max(1) + u64::from(TILE * TILE)
    }

    /// How many pieces to run it in. A long stroke lays some of its stamps in each.
    pub fn pieces(&self) -> usize {
        match &self.effect {
            Effect::Tool(tool, Outline::Stroke(_, stamps), _) if !tool.is_erosion() => {
                (self.work / STROKE_PIECE).min(stamps.len() as u64).max(1) as usize
            }
            _ => 1,
        }
    }

    /// Changes the terrain in a window, where the result is right but for the outer `reach` samples.
    /// An erosion is only begun, and returned. For the end of a faded group, `before` has the tiles to
    /// fade as they were at its start, unless they were blank. `spared` is what a pad leaves alone.
    pub fn run(
        &self,
        terrain: &mut Terrain,
        finding: Option<&Finding>,
        window: CellRect,
        [piece, pieces]: [usize; 2],
        before: &[(Cell, Option<Arc<TileData>>)],
        spared: &[Spared],
    ) -> Result<Option<Erosion>, FileError> {
        let findings = finding.and_then(Finding::findings);
        let surveyed = || findings.expect("the land is surveyed before it is changed");
        match &self.effect {
            Effect::Tool(tool, outline, filter) => {
                // A hole is cut by the weight at the middle of its quad.
                let extent = terrain.extent_of(window.grown(1));
                let mut apply = |area: Area| {
                    let reading = findings.and_then(|findings| findings.reading.as_deref());
                    let area = area.with_filter(*filter).within_samples(window);
                    Reading::apply(reading, area, |area| brush(tool, area, terrain, finding))
                };
                return Ok(match outline {
                    Outline::Stroke(brush, stamps) => {
                        let [count, pieces] = [stamps.len(), pieces].map(|n| n as u64);
                        let start = |piece: usize| (count * piece as u64 / pieces) as usize;
                        apply(Area::stroke(brush, &stamps[start(piece)..start(piece + 1)]))?
                    }
                    _ => outline.with_weights(extent, apply)??,
                });
            }
            Effect::Ramp(ramp) => _ = terrain.clipped(window, |t| ramp.apply(&mut t.heights))?,
            Effect::Image(image) if self.channel == Channel::Holes => {
                image.cut_voids(&mut terrain.heights, window)
            }
            Effect::Image(image) => image.apply(&mut terrain.heights, window)?,
            Effect::Weights(images) => super::image::paint(
                images,
                terrain,
                self.writes.within(window).map(|(_, part)| part),
            )?,
            Effect::Shape => {
                let Some(Finding::Shape(shape)) = finding else {
                    unreachable!("a shape is placed before it is applied")
                };
                terrain.clipped(window, |t| match &shape.roadway {
                    Some(road) => Ok(road.apply(&mut t.heights)?),
                    None => super::sparing::apply(&shape.placed, spared, &mut t.heights),
                })?;
            }
            Effect::ShapePaint(outline, material, fade) => {
                let placed = if let Some(Finding::Shape(shape)) = finding {
                    shape.road_on_ground()
                } else {
                    &[]
                };
                for shape in outline.as_deref().map_or(placed, std::slice::from_ref) {
                    terrain.clipped(window, |t| {
                        shape.paint(&mut t.weights, &t.heights, *material, *fade)
                    })?;
                }
            }
            Effect::Valleys(outline, filter) => {
                surveyed().carve_valleys((outline, *filter), terrain, window)?
            }
            Effect::Found => surveyed().lay_shapes(self.channel, terrain, window)?,
            Effect::Restore(source) => {
                for (_, part) in window.split(TILE) {
                    let [old, new] =
                        [&*terrain, source].map(|one| one.tile_data(self.channel, part));
                    // Blank ground that is left alone takes no memory.
                    if new.difference(&old, part).is_some() {
                        terrain.set_tile_data(part, &new)?;
                    }
                }
            }
            Effect::Fade(opacity) => {
                for (tile, before) in before {
                    let samples = terrain.tile(*tile);
                    let blank = || terrain.blank_tile_data(self.channel, samples).into();
                    let mut data = terrain.tile_data(self.channel, samples);
                    data.fade(&before.clone().unwrap_or_else(blank), *opacity);
                    terrain.set_tile_data(samples, &data)?;
                }
            }
        }
        Ok(None)
    }
}

fn brush(
    tool: &Tool,
    area: Area,
    Terrain { heights, weights, .. }: &mut Terrain,
    finding: Option<&Finding>,
) -> Result<Option<Erosion>, BrushError> {
    match tool {
        Tool::Paint(paint) => _ = painter(*paint).apply(weights, heights, area)?,
        Tool::Sculpt(make) => {
            make(finding.and_then(Finding::start))?.apply(heights, area.with_materials(weights))?;
        }
        Tool::Holes(cut) => _ = Sculpt::holes(*cut).apply(heights, area.with_materials(weights))?,
        Tool::Thermal(tool) => return tool.begin(heights, area.with_materials(weights)),
        Tool::Hydraulic(tool) => return tool.begin(heights, area.with_materials(weights)),
    }
    Ok(None)
}

impl Terrain {
    /// Lends the terrain with narrower bounds.
    fn clipped<R>(&mut self, samples: CellRect, work: impl FnOnce(&mut Self) -> R) -> R {
        let bounds = self.heights.bounds();
        self.heights = std::mem::take(&mut self.heights).with_bounds(samples);
        let result = work(self);
        self.heights = std::mem::take(&mut self.heights).with_bounds(bounds);
        result
    }
}
