use hf_grid::{CellRect, HeightSource, MaterialWeights};

use crate::block::{BLANK, Block, blocks, rows};
use crate::snapshot::Snapshot;
use crate::{Area, BrushError, Footprint};

#[derive(Clone, Copy, Debug)]
enum Tool {
    Add(u8),
    Erase(u8),
    Smooth,
}

/// A tool that changes [`MaterialWeights`], which lie on the ground's samples. It moves each mix by
/// the weight, once per stamp. The value holds working memory, so keep it through a drag.
///
/// To fill by rule, paint [`Area::everywhere`] through a [`Filter`](crate::Filter):
///
/// ```
/// use hf_brush::{Area, Filter, Paint};
/// use hf_grid::{CellRect, Heightfield, MaterialWeights};
///
/// let hill = |[x, _]: [i32; 2]| 2.0 * x.max(10) as f32;
/// let ground = Heightfield::from_pattern(hill).with_bounds(CellRect::new([0, 0], [20, 20]));
/// let (mut materials, rock) = (MaterialWeights::new(0), 1);
/// let cliffs = Filter::default().with_slope(0.7..=1.5, 0.1)?;
/// Paint::material(rock).apply(&mut materials, &ground, Area::everywhere().with_filter(cliffs))?;
/// assert_eq!([5, 15].map(|x| materials.weight([x, 0], rock)), [0, 255]);
/// # Ok::<(), hf_brush::BrushError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Paint {
    tool: Tool,
    snapshot: Snapshot,
    weights: Box<Block>,
    amounts: Vec<f32>,
}

impl Paint {
    fn new(tool: Tool) -> Self {
        Self { tool, snapshot: Snapshot::default(), weights: Box::new(BLANK), amounts: Vec::new() }
    }

    /// Lays a material over the others.
    pub fn material(material: u8) -> Self {
        Self::new(Tool::Add(material))
    }

    /// Takes a material away. The others grow in proportion, or else the base shows.
    ///
    /// ```
    /// # use {hf_brush::*, hf_grid::*};
    /// let (ground, spot) = (Heightfield::default(), Area::circle([0.0, 0.0], 3.0)?);
    /// let mut materials = MaterialWeights::new(0);
    /// Paint::material(4).apply(&mut materials, &ground, spot)?;
    /// Paint::erase(4).apply(&mut materials, &ground, spot)?;
    /// assert_eq!(materials, MaterialWeights::new(0));
    /// # Ok::<(), BrushError>(())
    /// ```
    pub fn erase(material: u8) -> Self {
        Self::new(Tool::Erase(material))
    }

    /// Moves each mix towards the mean of the 3 by 3 round it, as they were before the stamp.
    ///
    /// ```
    /// # use {hf_brush::*, hf_grid::*};
    /// let (ground, mut materials) = (Heightfield::default(), MaterialWeights::new(0));
    /// Paint::material(4).apply(&mut materials, &ground, Area::rect([0.0, -9.0], [9.0, 9.0])?)?;
    /// Paint::smooth().apply(&mut materials, &ground, Area::circle([0.0, 0.0], 3.0)?)?;
    /// assert_eq!([-2, -1, 0, 1].map(|x| materials.weight([x, 0], 4)), [0, 85, 170, 255]);
    /// # Ok::<(), BrushError>(())
    /// ```
    pub fn smooth() -> Self {
        Self::new(Tool::Smooth)
    }

    /// What [`apply`](Self::apply) would touch, or `None` if the area misses the ground.
    pub fn footprint(
        &self,
        ground: &(impl HeightSource + ?Sized),
        area: Area,
    ) -> Option<Footprint> {
        area.footprint(ground, |passes| match self.tool {
            Tool::Smooth => passes,
            _ => area.filter.reads_slope().into(),
        })
    }

    /// Paints an area, and returns whether any weight changed. Fails if the area is past the limits of
    /// one edit.
    pub fn apply(
        &mut self,
        materials: &mut MaterialWeights,
        ground: &(impl HeightSource + ?Sized),
        area: Area,
    ) -> Result<bool, BrushError> {
        area.with_materials(materials).check(ground)?;
        let mut changed = false;
        for (pass, samples) in area.passes_on(ground) {
            if let Tool::Smooth = self.tool {
                self.amounts.resize(samples.area() as usize, 0.0);
            }
            for block in blocks(samples) {
                pass.fill(ground.grid(), block, &mut self.weights);
                self.filter(area.with_materials(materials), ground, block);
                let weights = &self.weights[..block.area() as usize];
                match self.tool {
                    Tool::Add(material) => changed |= materials.paint(block, material, weights)?,
                    Tool::Erase(material) => {
                        changed |= materials.erase(block, material, weights)?
                    }
                    Tool::Smooth => {
                        for (row, weights) in
                            rows(block, samples).zip(weights.chunks(block.size()[0]))
                        {
                            self.amounts[row].copy_from_slice(weights);
                        }
                    }
                }
            }
            if let Tool::Smooth = self.tool {
                changed |= materials.smooth(samples, ground.bounds(), &self.amounts)?;
            }
        }
        Ok(changed)
    }

    fn filter(&mut self, area: Area, ground: &(impl HeightSource + ?Sized), block: CellRect) {
        if area.is_filtered() {
            self.snapshot.take_padded(ground, block);
            area.filter_samples(&self.snapshot, ground.grid(), block, &mut *self.weights);
        }
    }
}
