//! Periodic noise, which a variant changes everywhere but along the tile's border.

use fearless_simd::dispatch;
use hf_grid::{CellRect, Noise, NoiseKind, SampleGrid, Seed};

use super::{Block, Plane, SIDE, Tiling, clamp, ease};

/// The standard deviation of every field. Its values stay within 1 of 0.
pub(crate) const DEVIATION: f32 = 0.4;

/// What a field looks like.
#[derive(Clone, Copy)]
pub(crate) struct Octaves {
    pub kind: NoiseKind,
    /// The first octave's cells across and down the tile.
    pub cells: [f32; 2],
    pub count: u32,
    pub gain: f32,
}

impl Octaves {
    pub fn new(cells: f32, count: u32, gain: f32) -> Self {
        Self { kind: NoiseKind::Gradient, cells: [cells; 2], count, gain }
    }

    /// Value noise is quicker, and its lattice shows only where one octave rules.
    pub fn of_values(self) -> Self {
        Self { kind: NoiseKind::Value, ..self }
    }
}

pub(crate) struct Field {
    shared: Noise,
    own: Option<Noise>,
    scale: f32,
}

impl Field {
    pub fn new(tiling: Tiling, seed: Seed, octaves: Octaves) -> Self {
        // Cells of less than two pixels would only be static, and pixel art wants broader ones
        // still. On a large tile the finest octaves cost the most, and are too faint to see.
        let finest = tiling.side() / if tiling.is_pixel { 3.0 } else { 2.0 };
        let finest = finest.min(128.0 + tiling.side() / 8.0);
        let cells = octaves.cells.map(|cells| clamp(cells, 1.0, finest));
        let fits = |octave: &u32| cells[0].max(cells[1]) * (1 << octave) as f32 <= finest;
        let count = (0..octaves.count).take_while(fits).count();
        let noise = |seed| {
            Noise::new(seed, 1.0)
                .and_then(|noise| noise.with_wavelength(cells.map(|cells| tiling.side() / cells)))
                .and_then(|noise| noise.with_period([tiling.side(); 2]))
                .and_then(|noise| noise.with_octaves(count as u32))
                .and_then(|noise| noise.with_gain(octaves.gain))
                .expect("the size and the cells are in range")
                .with_kind(octaves.kind)
        };
        let amplitudes = std::iter::successors(Some(1.0), |a| Some(a * octaves.gain)).take(count);
        let (sum, squares) = amplitudes.fold((0.0, 0.0f32), |(s, q), a| (s + a, q + a * a));
        let one_octave = if octaves.kind == NoiseKind::Value { 0.43 } else { 0.25 };
        Self {
            shared: noise(seed),
            own: (tiling.variant > 0)
                .then(|| noise(seed.named("variant").mix(tiling.variant.into()))),
            scale: DEVIATION * sum / (one_octave * squares.sqrt()),
        }
    }

    pub fn fill(&self, block: Block, out: &mut Plane, spare: &mut Plane) {
        let [x, y] = block.origin.map(|c| c as i32);
        let area = CellRect::new([x, y], [x + SIDE as i32 - 1, y + block.extent(1) as i32 - 1]);
        let (out, spare) = (&mut out[block.used()], &mut spare[block.used()]);
        let fill = |noise: &Noise, out: &mut [f32]| {
            noise.fill(SampleGrid::default(), area, out).expect("the plane fits the block");
        };
        fill(&self.shared, out);
        if let Some(own) = &self.own {
            fill(own, spare);
            cross_fade(block, out, spare);
        }
        let scale = self.scale;
        dispatch!(block.tiling.level, _simd => {
            for value in out {
                *value = clamp(*value * scale, -1.0, 1.0);
            }
        });
    }
}

/// Goes from the shared noise at the border to the variant's own in the middle.
fn cross_fade(block: Block, shared: &mut [f32], own: &[f32]) {
    let (side, border) = (block.tiling.side(), block.tiling.shared_border());
    let [columns, rows] = block.origin.map(|start| {
        std::array::from_fn::<_, SIDE, _>(|i| {
            let at = (start + i) as f32 + 0.5;
            ease((at.min(side - at) - border) / (0.2 * side))
        })
    });
    let pairs = shared.as_chunks_mut::<SIDE>().0.iter_mut().zip(own.as_chunks::<SIDE>().0);
    dispatch!(block.tiling.level, _simd => {
        for ((shared, own), row) in pairs.zip(rows) {
            for i in 0..SIDE {
                let (new, old) = (columns[i] * row, 1.0 - columns[i] * row);
                // A plain mix would lose contrast halfway, and draw a frame in every tile.
                shared[i] = (shared[i] * old + own[i] * new) / (old * old + new * new).sqrt();
            }
        }
    });
}
