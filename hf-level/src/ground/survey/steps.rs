//! The steps that lay what a survey has found on the ground.

use hf_brush::Filter;
use hf_grid::{CellRect, HeightSource};

use super::{Findings, Reading};
use crate::ground::{Channel, Finding, Outline};
use crate::parallel::map_in_order;
use crate::{FileError, Terrain};

/// The samples along one side of the blocks in which valleys are refined.
const BLOCK: u32 = 256;

impl Findings {
    pub fn carve_valleys(
        &self,
        (outline, filter): (&Outline, Filter),
        terrain: &mut Terrain,
        window: CellRect,
    ) -> Result<(), FileError> {
        let (sampling, relief) = self.valleys.as_ref().expect("its survey carves valleys");
        let Some(window) = window.intersection(sampling.samples()) else { return Ok(()) };
        let carve = |&block: &CellRect| -> Result<Vec<f32>, FileError> {
            let (mut weights, mut heights) = (vec![0.0; block.area() as usize], Vec::new());
            outline.with_weights(terrain.extent_of(block), |area| {
                let area = area.with_filter(filter).with_materials(&terrain.weights);
                Reading::apply(self.reading.as_deref(), area, |area| {
                    area.weights(&terrain.heights, block, &mut weights)
                })
            })??;
            terrain.heights.read(block, &mut heights);
            if weights.iter().any(|&weight| weight > 0.0) {
                let changes = relief.changes(sampling.halvings, sampling.within(block))?;
                for ((height, change), weight) in heights.iter_mut().zip(changes).zip(weights) {
                    *height += change * weight;
                }
            }
            Ok(heights)
        };
        // All are read before any is written, since a filter reads a sample's neighbours.
        let blocks: Vec<_> = match window.area() <= u64::from(2 * BLOCK * BLOCK) {
            true => vec![window],
            false => window.split(BLOCK).map(|(_, block)| block).collect(),
        };
        for (&block, heights) in blocks.iter().zip(map_in_order(&blocks, carve)) {
            terrain.heights.write(block, &heights?)?;
        }
        Ok(())
    }

    /// Runs the steps of one channel of each shape that was found.
    pub fn lay_shapes(
        &self,
        channel: Channel,
        terrain: &mut Terrain,
        window: CellRect,
    ) -> Result<(), FileError> {
        for found in &self.shapes {
            let steps = found.op.steps.iter().filter(|step| step.channel == channel);
            for step in steps.filter(|step| step.writes.touches(window)) {
                step.run(
                    terrain,
                    Some(&Finding::Shape(found.shape.clone())),
                    window,
                    [0, 1],
                    &[],
                    &[],
                )?;
            }
        }
        Ok(())
    }
}
