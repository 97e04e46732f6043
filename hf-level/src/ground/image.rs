use std::sync::Arc;

use hf_grid::{Cell, CellRect, FileError, HeightSource, Heightfield, SampleGrid, Transform};

use super::mask::{pixels_of, read_pixels};
use crate::document::Resample;
use crate::{HeightImage, Terrain};

/// The most pixels that are read at once.
const MOST_PIXELS: u64 = 1 << 18;

/// Turns an image's values into metres.
#[derive(Clone, Copy)]
pub(crate) struct Metres {
    pub zero: f64,
    pub per_unit: f64,
}

impl Metres {
    pub fn of(self, value: f64) -> f64 {
        self.zero + value * self.per_unit
    }
}

/// A heightmap in its place. Its first and last pixels lie on the ends of what it covers, so its
/// corners keep their heights.
pub(crate) struct Image {
    pub source: Arc<dyn HeightImage>,
    pub pixels: CellRect,
    pub metres: Metres,
    pub offset: f32,
    pub middle: [f64; 2],
    pub size: [f64; 2],
    pub turn: Transform,
    pub resample: Resample,
}

impl Image {
    /// A rectangle that holds the samples that it covers.
    pub fn samples(&self, ground: &impl HeightSource) -> Option<CellRect> {
        let ([across, _, down], grid) = (self.turn.axes(), ground.grid());
        let [min, max] = [-0.5, 0.5].map(|side| {
            [0, 1].map(|i| {
                let span = across[2 * i].abs() * self.size[0] + down[2 * i].abs() * self.size[1];
                let offset = self.middle[i] + side * span - f64::from(grid.origin()[i]);
                (offset / f64::from(grid.spacing()[i])).round() as i32
            })
        });
        CellRect::new(min, max).grown(1).intersection(ground.bounds())
    }

    /// The column and row at a sample, if the image covers it.
    fn pixel(&self, grid: SampleGrid, sample: Cell) -> Option<[f64; 2]> {
        let (at, [across, _, down]) = (grid.position(sample), self.turn.axes());
        let [x, z] = [0, 1].map(|axis| at[axis] - self.middle[axis]);
        let [column, row] = [(0, across), (1, down)].map(|(axis, direction)| {
            let (size, steps) = (self.size[axis], (self.pixels.size()[axis] - 1) as f64);
            let along = x * direction[0] + z * direction[2] + size / 2.0;
            let slack = f64::from(grid.spacing()[axis]) * 0.02;
            let pixel =
                f64::from(self.pixels.min()[axis]) + (along * steps / size).clamp(0.0, steps);
            // Rounded lengths must not blur an image whose pixels lie on the samples.
            let pixel = if (pixel - pixel.round()).abs() < 0.002 { pixel.round() } else { pixel };
            (-slack..=size + slack).contains(&along).then_some(pixel)
        });
        Some([column?, row?])
    }

    /// The height at each of some samples that the image covers, row by row.
    fn heights(&self, grid: SampleGrid, samples: CellRect) -> Result<Vec<Option<f32>>, FileError> {
        let places: Vec<_> = samples.cells().map(|sample| self.pixel(grid, sample)).collect();
        let mut heights = Vec::with_capacity(places.len());
        self.interpolate(&places, &mut heights).map(|()| heights)
    }

    /// Appends the heights at some places among the pixels. It halves them until the pixels round
    /// them are few enough to read, as they are not where a large image is shrunk.
    fn interpolate(
        &self,
        places: &[Option<[f64; 2]>],
        out: &mut Vec<Option<f32>>,
    ) -> Result<(), FileError> {
        let all = pixels_of(&*self.source);
        let firsts = places.iter().flatten().map(|at| CellRect::from(at.map(|v| v as i32)));
        let Some(firsts) = firsts.reduce(|a, b| a.union(b)) else {
            out.resize(out.len() + places.len(), None);
            return Ok(());
        };
        let window = CellRect::new(firsts.min(), all.clamp_cell(firsts.max().map(|c| c + 1)));
        let window = match self.resample {
            Resample::Linear => window,
            Resample::Smooth => window.grown(1).intersection(all).unwrap_or(window),
        };
        if window.area() > MOST_PIXELS {
            let (first, second) = places.split_at(places.len() / 2);
            return self.interpolate(first, out).and_then(|()| self.interpolate(second, out));
        }
        let mut values = Vec::new();
        read_pixels(&*self.source, window, &mut values)?;
        let height = |[x, z]: [f64; 2]| {
            let value = |dx, dz| f64::from(values[window.index([x as i32 + dx, z as i32 + dz])]);
            let mix = |a: f64, b: f64, share: f64| a + (b - a) * share;
            let row = |dz| mix(value(0, dz), value(1, dz), x.fract());
            let value = match self.resample {
                Resample::Linear => mix(row(0), row(1), z.fract()),
                Resample::Smooth => super::resample::smooth(&values, window, [x, z]),
            };
            self.metres.of(value) as f32 + self.offset
        };
        out.extend(places.iter().map(|place| place.map(height)));
        Ok(())
    }

    /// Cuts each quad that has a corner with no data.
    pub fn cut_voids(&self, ground: &mut Heightfield, window: CellRect) {
        let grid = ground.grid();
        let is_void = |corner| {
            self.pixel(grid, corner)
                .is_some_and(|at| self.source.is_void(at.map(|v| v.round() as i32)))
        };
        let quads = self.samples(ground).and_then(|samples| samples.intersection(window));
        for quad in quads.iter().flat_map(CellRect::cells) {
            if CellRect::new(quad, quad.map(|c| c + 1)).cells().any(is_void) {
                ground.set_hole(quad, true);
            }
        }
    }

    pub fn apply(&self, ground: &mut Heightfield, window: CellRect) -> Result<(), FileError> {
        let (grid, mut heights) = (ground.grid(), Vec::new());
        let samples = self.samples(ground).and_then(|samples| samples.intersection(window));
        for (_, part) in samples.into_iter().flat_map(|samples| samples.split(super::TILE)) {
            ground.read(part, &mut heights);
            for (old, new) in heights.iter_mut().zip(self.heights(grid, part)?) {
                *old = new.unwrap_or(*old);
            }
            ground.write(part, &heights)?;
        }
        Ok(())
    }
}

/// Gives each material the share that its image has.
pub(super) fn paint(
    images: &[(u8, Image)],
    terrain: &mut Terrain,
    parts: impl Iterator<Item = CellRect>,
) -> Result<(), FileError> {
    let grid = terrain.heights.grid();
    for part in parts {
        let share = |height: Option<f32>| height.unwrap_or(0.0).clamp(0.0, 1.0);
        let shares = images
            .iter()
            .map(|(_, image)| Ok(image.heights(grid, part)?.into_iter().map(share).collect()));
        let shares = shares.collect::<Result<Vec<Vec<f32>>, FileError>>()?;
        // Each is laid over what is left of the old paint and those before it, by its part of their sum.
        let left = |at: usize| (1.0 - shares.iter().map(|one| one[at]).sum::<f32>()).max(0.0);
        let mut sums: Vec<f32> = (0..part.area() as usize).map(left).collect();
        for ((material, _), mut amounts) in images.iter().zip(shares) {
            for (amount, sum) in amounts.iter_mut().zip(&mut sums) {
                *sum += *amount;
                *amount /= sum.max(f32::MIN_POSITIVE);
            }
            terrain.weights.paint(part, *material, &amounts)?;
        }
    }
    Ok(())
}
