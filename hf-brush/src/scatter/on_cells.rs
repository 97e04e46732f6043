use glam::DVec3;
use hf_grid::{Cell, CellRect, GroundQueries, Layer, Seed};

use super::instances::cell_of;
use super::{Instance, JITTER, KEEP, MAX_INSTANCES, Pattern, Scatter};
use crate::area::{Extent, gradient_at};
use crate::error::check_work;
use crate::error::report;
use crate::{BrushError, Filter, Progress};

impl Scatter {
    /// The instances on a layer's filled cells inside `cells`, standing on top of its floor.
    ///
    /// The density is per cell: 2.3 gives each cell two instances, and three in ten a third. With a
    /// least distance it is the mean instead. The filter reads the world height, the slope against
    /// the layer's plane and the cell's material ID. Fails past 2²⁴ instances.
    ///
    /// ```
    /// use hf_brush::{Filter, Scatter};
    /// use hf_grid::{CellRect, Layer, Seed};
    ///
    /// let mut layer = Layer::new("yard");
    /// layer.fill_rect(CellRect::new([0, 0], [19, 19]), true)?;
    /// let weeds = Scatter::new(Seed::new(3), 2.5)?;
    /// let weeds = weeds.place_on_cells(&layer, CellRect::WORLD, Filter::default(), ())?;
    /// assert!(weeds.len().abs_diff(1000) < 40);
    /// # Ok::<(), hf_brush::BrushError>(())
    /// ```
    pub fn place_on_cells(
        &self,
        layer: &Layer,
        cells: CellRect,
        filter: Filter,
        mut progress: impl Progress,
    ) -> Result<Vec<Instance>, BrushError> {
        let (filled, size) = (layer.cells(), layer.grid().cell_size());
        let (parts, mut pattern) = self.strips(layer, cells)?;
        let mut instances = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let mut add =
                |seed, cell, uv| instances.extend(self.on_cell(layer, filter, seed, cell, uv));
            if let Some(pattern) = &mut pattern {
                for point in pattern.near(extent_of(*part, size))? {
                    let cell = cell_of(point.position, size);
                    if part.contains(cell) && filled.contains(cell) {
                        let uv = [0, 1].map(|i| {
                            (point.position[i] / f64::from(size) - f64::from(cell[i])) as f32
                        });
                        add(point.seed, cell, uv);
                    }
                }
            } else {
                for cell in part.cells().filter(|&cell| filled.contains(cell)) {
                    let seed = self.seed.at(cell);
                    let count = self.density as u64 + u64::from(seed.unit() < self.density.fract());
                    for seed in (0..count).map(|index| seed.mix(index)) {
                        add(
                            seed,
                            cell,
                            JITTER.map(|i| 0.5 + self.jitter * (seed.mix(i).unit() - 0.5)),
                        );
                    }
                }
            }
            report(&mut progress, index + 1, parts.len())?;
        }
        Ok(instances)
    }

    /// Fails where [`place_on_cells`](Self::place_on_cells) would refuse, and places nothing.
    pub fn check_on_cells(&self, layer: &Layer, cells: CellRect) -> Result<(), BrushError> {
        self.strips(layer, cells).map(drop)
    }

    /// The parts of `cells` in which any may be filled, and the pattern if there is a least distance.
    fn strips(
        &self,
        layer: &Layer,
        cells: CellRect,
    ) -> Result<(Vec<CellRect>, Option<Pattern>), BrushError> {
        let strips = layer
            .cells()
            .strips()
            .map(|(at, rows)| CellRect::new(at, [at[0] + 63, at[1] + rows.len() as i32 - 1]));
        let parts: Vec<CellRect> = strips.filter_map(|strip| strip.intersection(cells)).collect();
        let size = layer.grid().cell_size();
        let spaced = self.min_distance > 0.0;
        let pattern = spaced.then(|| self.pattern(self.density / (size * size))).transpose()?;
        let cost = |&part: &CellRect| match &pattern {
            Some(pattern) => pattern.cost(extent_of(part, size)),
            None => (count_filled(layer, part) as f32 * self.density) as u64,
        };
        check_work("instances", parts.iter().map(cost).sum(), MAX_INSTANCES)?;
        Ok((parts, pattern))
    }

    fn on_cell(
        &self,
        layer: &Layer,
        filter: Filter,
        seed: Seed,
        cell: Cell,
        uv: [f32; 2],
    ) -> Option<Instance> {
        let size = layer.grid().cell_size();
        // In units of cells, slopes come out true.
        let at = (|[x, z]: Cell| layer.ground([cell[0] + x, cell[1] + z]) / size).surface_at(uv)?;
        let mut instance = self.instance(seed);
        instance.stand_on(&at);

        let (space, [x, y, z]) = (layer.grid().corner(cell), at.position.map(|v| v * size));
        instance.position = space.to_world([x, y + layer.slab(), z]).map(|v| v as f32);
        instance.up = (DVec3::from(space.to_world(instance.up)) - DVec3::from(space.origin()))
            .as_vec3()
            .into();
        let [across, _, down] = space.axes()[0].map(|v| v as f32);
        instance.yaw += libm::atan2f(0.0 - down, across);

        let share = |material| f32::from(layer.paint(cell).material == material);
        let weight = filter.weight(instance.position[1], || gradient_at(&at), share);
        let mut at = at;
        at.position = instance.position;
        let weight =
            weight * filter.form_weight(&at, || 0.0) * self.share_at(seed, instance.place());
        (seed.mix(KEEP).unit() < weight).then_some(instance)
    }
}

/// `part` is at most 64 cells a side.
fn extent_of(cells: CellRect, size: f32) -> Extent {
    [cells.min(), cells.max().map(|c| c + 1)].map(|at| at.map(|c| f64::from(c) * f64::from(size)))
}

fn count_filled(layer: &Layer, part: CellRect) -> u32 {
    let (mut rows, [width, depth]) = ([0; 64], part.size());
    layer.cells().read_strip(part.min(), &mut rows[..depth]);
    rows.iter().map(|row| (row << (64 - width)).count_ones()).sum()
}
