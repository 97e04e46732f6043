//! What a terrain is written as, besides its heights and meshes.

use std::collections::BTreeMap;

use hf_grid::{Cell, HeightSource, Limit};
use hf_level::Terrain;

use crate::heightmap::Heights;
use crate::names::PlainNames;
use crate::png::encode_gray8;
use crate::{Error, Files};

/// A terrain's material weights as RGBA PNGs. Map `n` has materials `4n` to `4n + 3`. Fails past the
/// limit of pixels.
pub fn material_maps(terrain: &Terrain) -> Result<Vec<Vec<u8>>, Error> {
    let samples = terrain.samples();
    let ids: Vec<u8> = (0..=u8::MAX).take(terrain.materials.len()).collect();
    let map = |four: &[u8]| {
        samples.check(Limit::Pixels.get()).map_err(Error::new)?;
        let mut pixels = vec![[0; 4]; samples.area() as usize];
        terrain.weights.export_rgba(samples, four, &mut pixels).map_err(Error::new)?;
        crate::png::encode_rgba(samples.size()[0], &pixels)
    };
    ids.chunks(4).map(map).collect()
}

/// One 8-bit grey PNG for each material, as `weight_NAME.png`, resampled to these columns and rows. If
/// the terrain has holes, `holes.png` is white at each corner of one. Fails past the limit of pixels.
pub fn weight_maps(terrain: &Terrain, size: [usize; 2]) -> Result<Files, Error> {
    let (samples, mut names) = (terrain.samples(), PlainNames::default());
    let map = |weight: &dyn Fn(Cell) -> f32| {
        let map = Heights::of_part(&weight, samples)?.resized(size)?;
        encode_gray8(
            map.size()[0],
            &map.values().iter().map(|v| (v + 0.5) as u8).collect::<Vec<_>>(),
        )
    };
    let mut files = Files::new();
    for (id, material) in (0..=u8::MAX).zip(&terrain.materials) {
        let name = format!("weight_{}.png", names.claim(&material.name));
        files.push((name, map(&|sample| terrain.weights.weight(sample, id).into())?));
    }
    if terrain.heights.may_have_holes(samples) {
        let is_cut = |[x, z]: Cell| {
            [[x, z], [x - 1, z], [x, z - 1], [x - 1, z - 1]]
                .into_iter()
                .any(|quad| terrain.heights.is_hole(quad))
        };
        files.push(("holes.png".into(), map(&|sample| if is_cut(sample) { 255.0 } else { 0.0 })?));
    }
    Ok(files)
}

/// The shapes that have an ID, as a JSON object. Each has `outlines`, loops of `[x, z]` traced at
/// [`Terrain::trace_step`], and a `centre_line` of `[x, y, z]` that is empty unless it is a road or a river.
/// `None` if no shape has an ID. Fails if a shape is too large to trace.
pub fn shapes_json(terrain: &Terrain) -> Result<Option<Vec<u8>>, Error> {
    let mut shapes = BTreeMap::new();
    for (id, shape) in terrain.shapes().filter_map(|(id, shape)| Some((id?, shape))) {
        let outlines = shape.outlines(terrain.trace_step(shape));
        let outlines =
            outlines.map_err(|error| Error::new(error).within(format_args!("shape {id:?}")))?;
        shapes.insert(id, ShapeLines { outlines, centre_line: shape.centre_line() });
    }
    (!shapes.is_empty()).then(|| serde_json::to_vec(&shapes).map_err(Error::new)).transpose()
}

#[derive(serde::Serialize)]
struct ShapeLines {
    outlines: Vec<Vec<[f32; 2]>>,
    centre_line: Vec<[f32; 3]>,
}
