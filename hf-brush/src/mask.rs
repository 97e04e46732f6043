use hf_grid::{GridError, InvalidValue};

use crate::curve::saturate;

/// A weight at each point of the unit square. Any `Fn([f32; 2]) -> f32` is one.
pub trait Mask: Send + Sync {
    /// The weight at `[u, v]`, where `u` runs with x and `v` with z. The brush clamps it to
    /// `0..=1`, and reads NaN as 0.
    fn value(&self, uv: [f32; 2]) -> f32;
}

impl<F: Fn([f32; 2]) -> f32 + Send + Sync> Mask for F {
    fn value(&self, uv: [f32; 2]) -> f32 {
        self(uv)
    }
}

/// A grid of weights as a [`Mask`], blended between the centres of its pixels.
///
/// ```
/// use hf_brush::{ImageMask, Mask};
///
/// let mask = ImageMask::new(2, vec![0.0, 1.0])?;
/// assert_eq!([0.0, 0.5, 1.0].map(|u| mask.value([u, 0.5])), [0.0, 0.5, 1.0]);
/// # Ok::<(), hf_grid::GridError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct ImageMask {
    pixels: std::sync::Arc<[f32]>,
    size: [usize; 2],
    /// The size of the image that these pixels are part of, and where they start in it.
    whole: [usize; 2],
    first: [usize; 2],
}

impl ImageMask {
    /// Takes one or more whole rows of `width` finite values. Row 0 is the least z. Fails at a part of
    /// a row, or a value beyond ±10⁹.
    pub fn new(width: usize, pixels: Vec<f32>) -> Result<Self, GridError> {
        let size = [width, pixels.len().div_ceil(width.max(1)).max(1)];
        let expected = size[0] as u64 * size[1] as u64;
        if pixels.is_empty() || expected != pixels.len() as u64 {
            return Err(GridError::Length { expected, found: pixels.len() });
        }
        for &pixel in &pixels {
            InvalidValue::check("mask value", pixel, -1e9..=1e9, "")?;
        }
        Ok(Self { pixels: pixels.into(), size, whole: size, first: [0, 0] })
    }

    /// Makes these the pixels from column and row `first` on of a larger image, which is too large to
    /// hold. Among them it has the very weights of the whole, and beyond them those of their edge.
    pub fn as_part_of(self, size: [usize; 2], first: [usize; 2]) -> Self {
        Self { whole: size, first, ..self }
    }
}

impl Mask for ImageMask {
    fn value(&self, uv: [f32; 2]) -> f32 {
        let [(x0, x1, u), (z0, z1, v)] = [0, 1].map(|axis| {
            let at = (saturate(uv[axis]) * self.whole[axis] as f32 - 0.5).max(0.0);
            let held =
                |pixel: usize| pixel.saturating_sub(self.first[axis]).min(self.size[axis] - 1);
            let pixel = at as usize;
            (held(pixel), held(pixel.saturating_add(1)), at - pixel as f32)
        });
        let [near, far] = [z0, z1].map(|z| {
            let row = &self.pixels[z * self.size[0]..];
            row[x0] + (row[x1] - row[x0]) * u
        });
        near + (far - near) * v
    }
}

#[derive(Clone)]
pub(crate) struct SharedMask(pub std::sync::Arc<dyn Mask>);

impl std::fmt::Debug for SharedMask {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("mask")
    }
}
