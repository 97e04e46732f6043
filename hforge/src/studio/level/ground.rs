//! The terrain as the shipped shaders read it: textures of heights, holes and materials.

use hf_grid::{CellRect, HeightSource, SampleGrid};
use hf_level::{Terrain, Update};
use hf_synth::Clipmap;
use serde_json::{Value, json};

use crate::studio::reply::{Buffers, Failure};

/// A larger terrain is drawn as a clipmap.
pub const MAX_MESHED_SAMPLES: u64 = 513 * 513;
const RING_QUADS: u32 = 128;
const PIECE_SIDE: u32 = 512;
/// A large terrain arrives over several patches, so that none is huge.
const SAMPLES_PER_PATCH: u64 = 1 << 21;

#[derive(Default)]
pub struct Ground {
    layout: Option<(SampleGrid, CellRect)>,
    clipmap: Option<Clipmap>,
    unsent_heights: Vec<CellRect>,
    unsent_weights: Vec<CellRect>,
}

impl Ground {
    pub fn note(&mut self, update: &Update) {
        self.mark([&update.heights, &update.weights]);
    }

    /// Notes the areas whose heights, and those whose weights, the window does not have.
    fn mark(&mut self, changed: [&[CellRect]; 2]) {
        let Some((_, bounds)) = self.layout else { return };
        let pieces = |area: CellRect| area.split(PIECE_SIDE).map(|(_, piece)| piece);
        for (unsent, areas) in
            [&mut self.unsent_heights, &mut self.unsent_weights].into_iter().zip(changed)
        {
            unsent
                .extend(areas.iter().filter_map(|area| area.intersection(bounds)).flat_map(pieces));
            // A window that is out of sight asks for nothing, however much another one changes.
            if unsent.iter().map(|piece| piece.area()).sum::<u64>() > bounds.area() {
                *unsent = pieces(bounds).collect();
            }
        }
    }

    /// Has a `layout` if the textures have to be made afresh, and is `null` without a terrain.
    pub fn patch(
        &mut self,
        terrain: Option<&Terrain>,
        buffers: &mut Buffers,
    ) -> Result<Value, Failure> {
        let Some(Terrain { heights: field, weights: paint, .. }) = terrain else {
            *self = Self::default();
            return Ok(Value::Null);
        };
        let (grid, bounds, mut patch) = (field.grid(), field.bounds(), json!({}));
        if self.layout != Some((grid, bounds)) {
            patch["layout"] = self.start(grid, bounds, buffers)?;
            self.mark([&[bounds]; 2]);
        }

        let (mut heights, mut weights, mut metres) = (Vec::new(), Vec::new(), Vec::new());
        for area in next_pieces(&mut self.unsent_heights) {
            field.read(area, &mut metres);
            let holes: Vec<u8> = match field.may_have_holes(area) {
                true => area.cells().map(|quad| 255 * u8::from(field.is_hole(quad))).collect(),
                false => vec![0; metres.len()],
            };
            let images = [buffers.add(&metres), buffers.add(&holes)];
            heights.push(json!({"least": area.min(), "size": area.size(), "images": images}));
        }
        for area in next_pieces(&mut self.unsent_weights) {
            let [mut ids, mut shares] = [(); 2].map(|()| vec![[0; 4]; area.area() as usize]);
            paint.export_strongest(area, &mut ids, &mut shares).map_err(Failure::bad_input)?;
            let images = [buffers.add(&ids), buffers.add(&shares)];
            weights.push(json!({"least": area.min(), "size": area.size(), "images": images}));
        }
        (patch["heights"], patch["weights"]) = (heights.into(), weights.into());
        patch["hasMore"] = (self.unsent_heights.len() + self.unsent_weights.len() > 0).into();
        Ok(patch)
    }

    fn start(
        &mut self,
        grid: SampleGrid,
        bounds: CellRect,
        buffers: &mut Buffers,
    ) -> Result<Value, Failure> {
        // The last ring has to reach the far edge from any viewer on the terrain.
        let side = bounds.size()[0].max(bounds.size()[1]) as u32;
        let levels = side.div_ceil(RING_QUADS / 2 - 2).next_power_of_two().ilog2() + 1;
        let clipmap =
            (bounds.area() > MAX_MESHED_SAMPLES).then(|| Clipmap::new(RING_QUADS, levels));
        let clipmap = clipmap.transpose().map_err(Failure::bad_input)?;
        let meshes = clipmap.iter().flat_map(Clipmap::meshes).map(|mesh| {
            json!({"positions": buffers.add(&mesh.positions), "indices": buffers.add(&mesh.indices)})
        });
        let layout = json!({
            "least": bounds.min(),
            "greatest": bounds.max(),
            "spacing": grid.spacing(),
            "corner": grid.position(bounds.min()),
            "ringMeshes": meshes.collect::<Vec<_>>(),
        });
        *self = Self { layout: Some((grid, bounds)), clipmap, ..Self::default() };
        Ok(layout)
    }

    /// The uniforms of each ring, if the terrain is drawn as a clipmap.
    pub fn rings(&self, viewer: [f32; 2]) -> Result<Vec<Value>, Failure> {
        let (Some(clipmap), Some((grid, _))) = (&self.clipmap, self.layout) else {
            return Ok(Vec::new());
        };
        let rings = clipmap.rings(grid, viewer).map_err(Failure::bad_input)?.map(|ring| {
            let hf_synth::Ring { mesh, corner, viewer, morph, stride, .. } = ring;
            json!({"mesh": mesh, "corner": corner, "viewer": viewer, "morph": morph, "stride": stride})
        });
        Ok(rings.collect())
    }
}

fn next_pieces(unsent: &mut Vec<CellRect>) -> impl Iterator<Item = CellRect> {
    let mut samples = 0;
    std::iter::from_fn(move || {
        unsent.pop_if(|_| samples < SAMPLES_PER_PATCH).inspect(|piece| samples += piece.area())
    })
}
