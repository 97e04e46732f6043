//! What a terrain is written as, besides its heights and meshes.

use std::collections::BTreeMap;

use hf_grid::Limit;
use hf_level::Terrain;

use crate::Error;

/// A terrain's material weights as RGBA PNGs. Map `n` has materials `4n` to `4n + 3`. Fails past the
/// most pixels that an image can have.
pub fn material_maps(terrain: &Terrain) -> Result<Vec<Vec<u8>>, Error> {
    let width = terrain.samples().size()[0];
    weight_planes(terrain).map(|pixels| crate::png::encode_rgba(width, &pixels?)).collect()
}

/// The pixels of each of those maps.
pub(super) fn weight_planes(
    terrain: &Terrain,
) -> impl Iterator<Item = Result<Vec<[u8; 4]>, Error>> {
    let samples = terrain.samples();
    let ids: Vec<u8> = (0..=u8::MAX).take(terrain.materials.len()).collect();
    (0..ids.len().div_ceil(4)).map(move |index| {
        samples.check(Limit::Pixels.ceiling()).map_err(Error::new)?;
        let four = &ids[4 * index..ids.len().min(4 * index + 4)];
        let mut pixels = vec![[0; 4]; samples.area() as usize];
        terrain.weights.export_rgba(samples, four, &mut pixels).map_err(Error::new)?;
        Ok(pixels)
    })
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
