//! Makes a tile of an image.

use crate::Image;
use crate::color::luma;
use crate::paint::{Tiling, ease, pack, unpack};

/// `heal` is how far in to blend the seams. Without it, an axis is blended only if it has a seam.
pub(crate) fn tile_of(image: &Image, tiling: Tiling, heal: Option<f32>) -> Image {
    let widths =
        [0, 1].map(|axis| heal.unwrap_or_else(|| if has_seam(image, axis) { 0.2 } else { 0.0 }));
    let mut tile = match tiling.is_pixel {
        true => image.picked([tiling.size; 2]),
        false => image.filtered([tiling.size; 2], widths == [0.0; 2]),
    };
    for axis in (0..2).filter(|&axis| widths[axis] > 0.0) {
        tile = healed(&tile, axis, widths[axis], tiling.is_pixel);
    }
    tile
}

/// Whether the step across the wrap is well beyond every step inside.
fn has_seam(image: &Image, axis: usize) -> bool {
    let (size, length) = (image.size(), image.size()[axis]);
    let mut steps = vec![0u64; length];
    for at in (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| [x, y])) {
        let mut next = at;
        next[axis] = (at[axis] + 1) % length;
        let pairs = image.get(at).into_iter().zip(image.get(next));
        steps[at[axis]] += pairs.map(|(a, b)| u64::from(a.abs_diff(b))).sum::<u64>();
    }
    steps[..length - 1].iter().all(|&inside| 10 * steps[length - 1] > 11 * inside)
}

/// Near its edges, goes over to the image's own middle, which has no seam there.
fn healed(tile: &Image, axis: usize, width: f32, is_pixel: bool) -> Image {
    let side = tile.width;
    Image::from_fn([side; 2], |at| {
        let mut across = at;
        across[axis] = (at[axis] + side / 2) % side;
        let (own, other) = (tile.get(at), tile.get(across));
        let from_edge = at[axis].min(side - 1 - at[axis]) as f32 / (width * (side - 2) as f32);
        // The brighter of the two reaches further, so the join follows shapes and leaves few ghosts.
        let (t, lead) =
            (from_edge.min(1.0), (f32::from(luma(own)) - f32::from(luma(other))) / 64.0);
        let share = ease((t + lead.clamp(-1.0, 1.0) * t * (1.0 - t) - 0.5) * 2.0 + 0.5);
        let share = if is_pixel { (share + 0.5).floor() } else { share };
        let (own, other) = (unpack(own), unpack(other));
        pack([0, 1, 2, 3].map(|i| other[i] + (own[i] - other[i]) * share))
    })
}
