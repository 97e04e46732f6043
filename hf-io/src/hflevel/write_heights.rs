use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use hf_grid::{Cell, CellRect, HeightSource, Heightfield, Layer, Limit, Limits};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::Error;

pub(super) fn floats(width: usize, values: &[f32]) -> String {
    let header =
        [1, width, values.len() / width, values.len() * 4].map(|n| (n as u32).to_le_bytes());
    let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    let frame = compress_to_vec(&bytes[..], CompressionLevel::Fastest);
    BASE64_STANDARD.encode([b"HFHM", header.as_flattened(), &frame].concat())
}

/// The chunks of corners in which a layer's heights differ from `base`, with those heights. A pattern
/// has no end, so it counts only where it has been written to or has floor on it.
pub(super) fn sculpted(
    layer: &Layer,
    map: &Heightfield,
    base: &Heightfield,
    within: CellRect,
    limits: Limits,
) -> Vec<(Cell, Vec<f32>)> {
    let size = layer.chunk_size();
    let painted = layer.chunks().into_iter().map(|chunk| CellRect::of_chunk(chunk, size).grown(2));
    let bounded =
        Some(map.bounds()).filter(|bounds| !limits.is_passed(Limit::Pixels, bounds.area()));
    let areas = map
        .stored_areas()
        .into_iter()
        .chain(painted)
        .chain(bounded)
        .filter_map(|area| area.intersection(map.bounds()));
    let chunks: BTreeSet<Cell> = areas
        .filter_map(|area| area.chunks(size).intersection(within))
        .flat_map(|chunks| chunks.cells())
        .collect();
    let differing = |chunk| {
        let (corners, mut ours, mut theirs) =
            (CellRect::of_chunk(chunk, size), Vec::new(), Vec::new());
        map.read(corners, &mut ours);
        base.read(corners, &mut theirs);
        ours.iter().zip(&theirs).any(|(a, b)| a.to_bits() != b.to_bits()).then_some((chunk, ours))
    };
    chunks.into_iter().filter_map(differing).collect()
}

/// An 8-bit image that repeats into the ground under a layer's floor, its height scale, and the least
/// height in metres. Heights below 0 become 0.
pub(super) fn rounded(layer: &Layer, limits: Limits) -> Result<(String, f32, f32), Error> {
    let cells = layer.cells().bounds().unwrap_or([0, 0].into());
    let corners = CellRect::new(cells.min(), cells.max().map(|c| c + 1));
    let [width, depth] = corners.size();
    crate::image::check_size(width as u64, depth as u64, limits)?;
    let widen = |[low, high]: [f32; 2], h: f32| [low.min(h), high.max(h)];
    let [low, scale] = corners.cells().map(|at| layer.ground(at)).fold([0.0, 0.001], widen);
    let mut pixels = vec![[0, 0, 0, 255]; width * depth];
    for at @ [x, z] in corners.cells() {
        let index =
            z.rem_euclid(depth as i32) as usize * width + x.rem_euclid(width as i32) as usize;
        pixels[index][0] = (layer.ground(at) / scale * 255.0).round() as u8;
    }
    Ok((BASE64_STANDARD.encode(crate::png::encode_rgba(width, &pixels)?), scale, low))
}
