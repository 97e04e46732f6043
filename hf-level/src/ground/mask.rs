//! An image of weights over an area. It may be as large as the world, so it is read a window at a time.

use std::sync::Arc;

use hf_brush::{ImageMask, Mask};
use hf_grid::{CellRect, Transform};

use crate::extent::{Extent, mapped};
use crate::{FileError, HeightImage};

/// The side of the most pixels that are read at once.
const READ_SIDE: u32 = 512;

pub(crate) struct PlacedMask {
    image: Arc<dyn HeightImage>,
    /// Two opposite corners of the rectangle round it.
    pub corners: [[f32; 2]; 2],
    turn: Option<Turn>,
}

#[derive(Clone, Copy)]
struct Turn {
    /// Each of the image's axes, and its length along that.
    axes: [([f32; 2], f32); 2],
    /// The size of the rectangle round it.
    outer: [f32; 2],
}

impl Turn {
    /// From a place in the rectangle round the image to that in the image.
    fn apply(&self, uv: [f32; 2]) -> [f32; 2] {
        let [x, z] = [0, 1].map(|i| (uv[i] - 0.5) * self.outer[i]);
        self.axes.map(|(axis, size)| (x * axis[0] + z * axis[1]) / size + 0.5)
    }
}

impl PlacedMask {
    /// Stretched over `bounds`, which are then turned about their middle.
    pub fn new(image: Arc<dyn HeightImage>, bounds: [f32; 4], turn: Option<Transform>) -> Self {
        let [x0, z0, x1, z1] = bounds;
        let Some(turn) = turn else {
            return Self { image, corners: [[x0, z0], [x1, z1]], turn: None };
        };
        let (size, middle) =
            ([(x1 - x0).abs(), (z1 - z0).abs()], [x0.midpoint(x1), z0.midpoint(z1)]);
        let [across, _, down] = turn.axes().map(|[x, _, z]| [x as f32, z as f32]);
        let outer = [0, 1].map(|i| across[i].abs() * size[0] + down[i].abs() * size[1]);
        let corners = [-0.5, 0.5].map(|side| [0, 1].map(|i| middle[i] + side * outer[i]));
        Self {
            image,
            corners,
            turn: Some(Turn { axes: [(across, size[0]), (down, size[1])], outer }),
        }
    }

    /// A mask that is right within an extent.
    pub fn read(&self, extent: Extent) -> Result<impl Mask + use<>, FileError> {
        let (mask, turn) = (read_mask(&*self.image, self.pixels_under(extent))?, self.turn);
        Ok(move |uv: [f32; 2]| match turn.map(|turn| turn.apply(uv)) {
            None => mask.value(uv),
            Some(uv) if uv.iter().all(|t| (-1e-5..=1.00001).contains(t)) => mask.value(uv),
            Some(_) => 0.0,
        })
    }

    fn pixels_under(&self, extent: Extent) -> CellRect {
        let ([a, b], size) = (self.corners.map(|at| at.map(f64::from)), self.image.size());
        let pixel = |[x, _, z]: [f64; 3]| {
            let share = |i: usize, at: f64| (at - a[i].min(b[i])) / (a[i] - b[i]).abs();
            let uv = [share(0, x), share(1, z)].map(|share| share.clamp(0.0, 1.0) as f32);
            let [u, v] = self.turn.map_or(uv, |turn| turn.apply(uv));
            [f64::from(u) * size[0] as f64, 0.0, f64::from(v) * size[1] as f64]
        };
        let [min, max] = mapped(extent, pixel).map(|at| at.map(|v| v as i32));
        let (near, all) = (CellRect::new(min, max).grown(2), pixels_of(&*self.image));
        CellRect::new(all.clamp_cell(near.min()), all.clamp_cell(near.max()))
    }
}

pub(crate) fn pixels_of(image: &dyn HeightImage) -> CellRect {
    CellRect::new([0, 0], image.size().map(|count| count as i32 - 1))
}

/// Replaces `out` with the values of a few pixels. The image may be anyone's, so their count is checked.
pub(super) fn read_pixels(
    image: &dyn HeightImage,
    pixels: CellRect,
    out: &mut Vec<f32>,
) -> Result<(), FileError> {
    image.read(pixels, out)?;
    Ok(pixels.check_length(out.len())?)
}

/// Some pixels of an image whose full scale is a weight of 1.
pub(crate) fn read_mask(image: &dyn HeightImage, pixels: CellRect) -> Result<ImageMask, FileError> {
    let (mut weights, mut values) = (vec![0.0; pixels.area() as usize], Vec::new());
    for (_, part) in pixels.split(READ_SIDE) {
        read_pixels(image, part, &mut values)?;
        for (z, row) in (part.min()[1]..).zip(values.chunks(part.size()[0])) {
            weights[pixels.index([part.min()[0], z])..][..row.len()].copy_from_slice(row);
        }
    }
    let full_scale = image.full_scale().unwrap_or(1.0);
    weights.iter_mut().for_each(|weight| *weight /= full_scale);
    Ok(ImageMask::new(pixels.size()[0], weights)?
        .as_part_of(image.size(), pixels.min().map(|c| c as usize)))
}
