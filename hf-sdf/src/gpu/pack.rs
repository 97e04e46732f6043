//! Bins shapes by tile, into the buffers that the shader reads.

use hf_grid::{Cell, CellRect, HeightSource, Noise, SampleGrid};
use rustc_hash::FxHashMap;

use super::records::{Painted, SEGMENT_WORDS, SHAPE_WORDS};
use super::{BUFFER_BYTES, GpuError, Job, check_limit};
use crate::extent::Extent;
use crate::figure::Kind;
use crate::tile::{Frame, SIDE, Tile, with_tile};

/// The most turns of the shader's loops at one sample. Mesa's software driver breaks out at 65,535, and
/// far more would trip a real driver's watchdog.
const MAX_STEPS: u64 = 60_000;

/// The most words in all buffers: 1 GiB.
const MAX_WORDS: u64 = 1 << 28;

/// The first words are the details of a shape that has none, and a plane of zeros.
const NOTHING: u32 = 0;

/// The input of one dispatch of [`WGSL`](super::WGSL). Keep it, and packing reuses its memory.
#[derive(Clone, Debug, Default)]
pub struct Packed {
    area: [u32; 12],
    bins: Vec<[u32; 4]>,
    shapes: Vec<u32>,
    segments: Vec<u32>,
    words: Vec<u32>,
    workgroups: [u32; 3],
    /// For each shape that is packed, its index and that of its first segment.
    known: FxHashMap<u32, [u32; 2]>,
    /// The planes of noise that the current tile has.
    noises: Vec<(Noise, u32)>,
    pixels: Vec<[u8; 4]>,
}

impl Packed {
    /// Replaces the contents with all that these samples of `grid` need. `origin` is the sample of the
    /// textures' first texel, and the textures must hold all the samples.
    ///
    /// Fails, and leaves no work to dispatch, where [`compose`](crate::Composition::compose) would, past
    /// 1 GiB of buffers, or if one tile has more than 60,000 steps, at 8 for a shape and 2 for each
    /// edge or segment near it.
    pub fn pack<G: HeightSource + ?Sized>(
        &mut self,
        job: &Job<G>,
        grid: SampleGrid,
        samples: CellRect,
        origin: Cell,
    ) -> Result<(), GpuError> {
        self.workgroups = [0; 3];
        job.shapes.check(grid, samples)?;
        let tiles = samples.chunks(SIDE as u32);
        let [across, down] = tiles.size().map(|count| count as u32);
        let first = tiles.min().map(|c| c * SIDE as i32);
        let corners =
            [first, origin, samples.min(), samples.max()].map(|c| c.map(i32::cast_unsigned));
        self.area[..8].copy_from_slice(corners.as_flattened());
        let [dx, dz] = grid.spacing().map(f32::to_bits);
        self.area[8..].copy_from_slice(&[dx, dz, across, job.layers()]);

        self.known.clear();
        self.bins.clear();
        self.bins.resize(tiles.area() as usize, [0; 4]);
        [&mut self.shapes, &mut self.segments, &mut self.words].into_iter().for_each(Vec::clear);
        self.words.extend([0; 3]);
        with_tile(|tile, slots| {
            samples.split(SIDE as u32).enumerate().try_for_each(|(index, (_, part))| {
                self.add_tile(job, &Frame::new(grid, part), part, tile, slots)
                    .map(|row| self.bins[index] = row)
            })
        })?;
        // A binding may not be empty.
        self.shapes.resize(self.shapes.len().max(SHAPE_WORDS), 0);
        self.segments.resize(self.segments.len().max(SEGMENT_WORDS), 0);
        self.workgroups = [8 * across, 8 * down, job.layers().max(1)];
        Ok(())
    }

    /// The contents of bindings 0 to 4.
    pub fn buffers(&self) -> [&[u8]; 5] {
        [&self.area[..], self.bins.as_flattened(), &self.shapes, &self.segments, &self.words]
            .map(bytemuck::cast_slice)
    }

    /// How many workgroups to dispatch along x, y and z.
    pub fn workgroups(&self) -> [u32; 3] {
        self.workgroups
    }

    fn check_size(&self) -> Result<(), GpuError> {
        let bytes = self.buffers().iter().map(|buffer| buffer.len() as u64).sum();
        check_limit(BUFFER_BYTES, bytes, 4 * MAX_WORDS)
    }

    /// Returns the tile's row of the bins.
    fn add_tile<G: HeightSource + ?Sized>(
        &mut self,
        job: &Job<G>,
        frame: &Frame,
        part: CellRect,
        tile: &mut Tile,
        slots: &mut Vec<u32>,
    ) -> Result<[u32; 4], GpuError> {
        tile.load(frame, job.ground);
        let ground = add_plane(&mut self.words, bytemuck::cast_slice(&tile.heights.0));
        let layers = self.add_weights(job, frame, part, &mut tile.ids.0)?;

        let (painting, extent) = (job.painting.map(|p| p.0), Extent::of_samples(frame.grid, part));
        let around = extent.grown(painting.map_or(0.0, |painting| painting.widest_fade));
        let (start, mut steps) = (self.bins.len() as u32, 0);
        self.noises.clear();
        for (id, shape) in job.shapes.reaching(around, slots) {
            let painted = Painted::new(id, shape, painting);
            let blocks = shape.blocks_within(frame, painted.range);
            if blocks == 0 {
                continue;
            }
            let [index, first_segment] = *self.known.entry(id).or_insert_with(|| {
                let places = [self.shapes.len() / SHAPE_WORDS, self.segments.len() / SEGMENT_WORDS];
                painted.write(frame.grid, &mut self.shapes);
                painted.write_segments(frame.grid, &mut self.segments);
                places.map(|place| place as u32)
            });
            let noises = [shape.effect.outline_noise, shape.effect.surface_noise].map(|noise| {
                noise.map_or(NOTHING, |(noise, _)| self.add_noise(noise, frame, tile))
            });
            let details = self.add_details(&painted, noises, first_segment, extent);
            self.bins.push([index, blocks as u32, (blocks >> 32) as u32, details]);
            steps += 8 + 2 * u64::from(self.words[details as usize + 2]);
            check_limit("steps in one tile", steps, MAX_STEPS)?;
            self.check_size()?;
        }
        self.check_size().map(|()| [start, self.bins.len() as u32, ground, layers])
    }

    /// Returns the place of the list of the layers' planes.
    fn add_weights<G: HeightSource + ?Sized>(
        &mut self,
        job: &Job<G>,
        frame: &Frame,
        part: CellRect,
        plane: &mut [u32],
    ) -> Result<u32, GpuError> {
        let Some((painting, weights)) = job.painting else { return Ok(NOTHING) };
        let (list, part) =
            (self.words.len(), if job.is_unpainted { part.min().into() } else { part });
        self.words.resize(list + job.layers() as usize, 0);
        self.pixels.resize(part.area() as usize, [0; 4]);
        for (layer, four) in painting.materials.chunks(4).enumerate() {
            weights.export_rgba(part, four, &mut self.pixels)?;
            plane.fill(u32::from_le_bytes(self.pixels[0]));
            for (sample, &pixel) in part.cells().zip(&self.pixels) {
                plane[frame.samples.index(sample)] = u32::from_le_bytes(pixel);
            }
            self.words[list + layer] = add_plane(&mut self.words, plane);
        }
        Ok(list as u32)
    }

    /// Noise is fixed to the world, so shapes that have the same noise share a plane.
    fn add_noise(&mut self, noise: Noise, frame: &Frame, tile: &mut Tile) -> u32 {
        if let Some(&(_, plane)) = self.noises.iter().find(|(known, _)| *known == noise) {
            return plane;
        }
        let values = &mut tile.noise[0].0;
        let filled = noise.fill(frame.grid, frame.samples, values);
        debug_assert!(filled.is_ok(), "a plane holds one tile");
        let plane = add_plane(&mut self.words, bytemuck::cast_slice(values));
        self.noises.push((noise, plane));
        plane
    }

    fn add_details(
        &mut self,
        painted: &Painted,
        noises: [u32; 2],
        first: u32,
        tile: Extent,
    ) -> u32 {
        let (figure, start) = (&painted.shape.figure, self.words.len());
        if figure.chain().is_none() && noises == [NOTHING; 2] {
            return NOTHING;
        }
        self.words.extend([noises[0], noises[1], 0]);
        let (mut reach, mut range) = (tile, painted.range);
        match &figure.kind {
            // An edge that crosses a row at any greater x says which side a sample is on.
            Kind::Polygon(_) => reach.max.x = f64::INFINITY,
            Kind::Path(path) => range += path.half_width + path.margin(range),
            _ => {}
        }
        let near = figure.chain().into_iter().flat_map(|chain| chain.near(reach, range));
        self.words.extend(near.map(|segment| first + segment as u32));
        self.words[start + 2] = (self.words.len() - start - 3) as u32;
        start as u32
    }
}

/// A plane whose values are all the same takes one word.
fn add_plane(words: &mut Vec<u32>, values: &[u32]) -> u32 {
    let (start, varies) = (words.len() as u32, values[1..] != values[..values.len() - 1]);
    words.extend_from_slice(if varies { values } else { &values[..1] });
    start << 1 | u32::from(varies)
}
