//! Turns laid-out patterns into pixels, one block at a time, so that the work stays in the cache.

pub(crate) mod field;
pub(crate) mod light;
pub(crate) mod mark;
pub(crate) mod marks;
pub(crate) mod ramp;
pub(crate) mod snap;
pub(crate) mod stack;
pub(crate) mod surface;

use std::ops::{Deref, DerefMut, Range};

use fearless_simd::Level;

/// Pixels along one side of a block.
pub(crate) const SIDE: usize = 64;
/// Kernels take this many pixels at a time, whatever the CPU's own width.
pub(crate) const LANES: usize = 8;
/// Runs of that many in a row of a block.
pub(crate) const RUNS: usize = SIDE / LANES;

/// Which tile is being drawn, and how.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tiling {
    pub size: usize,
    pub is_pixel: bool,
    pub variant: u32,
    pub frame: u32,
    pub level: Level,
}

impl Tiling {
    pub fn new(size: usize, is_pixel: bool) -> Self {
        Self { size, is_pixel, variant: 0, frame: 0, level: Level::new() }
    }

    pub fn side(&self) -> f32 {
        self.size as f32
    }

    /// How far shadows spread, and how far they fall from the light, in pixels.
    pub fn shadow(&self) -> [usize; 2] {
        let spread = (self.size / 72).max(usize::from(!self.is_pixel));
        [spread, (self.size / 128).max(usize::from(spread == 0))]
    }

    /// How far a pixel's light reads its neighbours.
    pub fn apron(&self) -> usize {
        self.shadow().iter().sum()
    }

    /// The width of the border that all variants share.
    pub fn shared_border(&self) -> f32 {
        (self.apron() + 1) as f32
    }

    /// Rounds a place to the middle of a pixel, if this is pixel art.
    pub fn centred(&self, at: glam::Vec2) -> glam::Vec2 {
        if self.is_pixel { at.floor() + 0.5 } else { at }
    }
}

/// A square of the tile. Its columns may run past the tile's edge.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub tiling: Tiling,
    pub origin: [usize; 2],
}

impl Block {
    pub fn index(&self) -> usize {
        self.origin[1] / SIDE * self.tiling.size.div_ceil(SIDE) + self.origin[0] / SIDE
    }

    /// The columns or the rows of it that lie in the tile.
    pub fn extent(&self, axis: usize) -> usize {
        SIDE.min(self.tiling.size - self.origin[axis])
    }

    /// The values of a plane that are in use.
    pub fn used(&self) -> Range<usize> {
        0..self.extent(1) * SIDE
    }
}

/// One value for each pixel of a block.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Plane([f32; SIDE * SIDE]);

impl Default for Plane {
    fn default() -> Self {
        Self([0.0; SIDE * SIDE])
    }
}

impl Deref for Plane {
    type Target = [f32; SIDE * SIDE];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Plane {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// What a pattern leaves in a block.
#[derive(Default)]
pub(crate) struct Print {
    pub cover: Box<Plane>,
    /// The place along the palette.
    pub tone: Box<Plane>,
    /// The pattern's own height, from about 0 to 1.
    pub shape: Box<Plane>,
    /// The colours of a decal, which has no tone.
    pub rgb: [Box<Plane>; 3],
    /// Room for noise.
    pub spare: [Box<Plane>; 4],
}

/// A compare and a select, which every CPU does alike, and which vectorize.
#[inline(always)]
pub(crate) fn clamp(value: f32, least: f32, most: f32) -> f32 {
    let value = if value > least { value } else { least };
    if value < most { value } else { most }
}

/// Smoothstep from 0 to 1.
#[inline(always)]
pub(crate) fn ease(t: f32) -> f32 {
    let t = clamp(t, 0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Rounds `0..=1` to `0..=most`. Adding 2²³ leaves the integer in the low bits, and vectorizes
/// where a cast would not.
#[inline(always)]
pub(crate) fn quantize(value: f32, most: f32) -> u32 {
    (clamp(value, 0.0, 1.0) * most + 8_388_608.0).to_bits() & 0xffff
}

/// Packs channels from 0 to 1.
#[inline(always)]
pub(crate) fn pack([r, g, b, a]: [f32; 4]) -> [u8; 4] {
    let byte = |channel| quantize(channel, 255.0);
    (byte(r) | byte(g) << 8 | byte(b) << 16 | byte(a) << 24).to_le_bytes()
}

/// Unpacks channels to 0 to 1.
#[inline(always)]
pub(crate) fn unpack(pixel: [u8; 4]) -> [f32; 4] {
    let bits = u32::from_le_bytes(pixel);
    let channel = |shift: u32| (bits >> shift & 0xff) as i32 as f32 * (1.0 / 255.0);
    [channel(0), channel(8), channel(16), channel(24)]
}

/// Does independent jobs, on rayon's threads if there are any. Each thread has its own scratch.
pub(crate) fn each<T: Send, S: Default>(jobs: Vec<T>, work: impl Fn(&mut S, T) + Send + Sync) {
    #[cfg(feature = "parallel")]
    {
        use rayon::prelude::*;
        jobs.into_par_iter().for_each_init(S::default, work);
    }
    #[cfg(not(feature = "parallel"))]
    {
        let mut scratch = S::default();
        jobs.into_iter().for_each(|job| work(&mut scratch, job));
    }
}
