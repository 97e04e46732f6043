//! The clipmap that a large terrain is drawn with.

use glam::{DVec2, Vec2};
use hf_grid::{HeightSource, SampleGrid};
use hf_level::Terrain;
use hf_synth::Clipmap;
use serde_json::{Value, json};

use crate::studio::reply::{Buffers, Failure};

/// A larger terrain is drawn as a clipmap.
pub const MAX_MESHED_SAMPLES: u64 = 513 * 513;
const RING_QUADS: u32 = 128;

/// A small terrain has none.
#[derive(Default)]
pub struct Rings(Option<Layout>);

struct Layout {
    clipmap: Clipmap,
    /// It starts at the first sample in view, as the page's images do.
    grid: SampleGrid,
    extent: [Vec2; 2],
}

impl Rings {
    pub fn new(terrain: Option<&Terrain>) -> Result<Self, Failure> {
        let Some(terrain) = terrain.filter(|all| all.samples().area() > MAX_MESHED_SAMPLES) else {
            return Ok(Self(None));
        };
        let (samples, whole) = (terrain.samples(), terrain.heights.grid());
        // The last ring has to reach the far edge from any viewer on the terrain.
        let [width, depth] = samples.size();
        let quads = width.max(depth) as u32;
        let levels = quads.div_ceil(RING_QUADS / 2 - 2).next_power_of_two().ilog2() + 1;
        let clipmap = Clipmap::new(RING_QUADS, levels).map_err(Failure::bad_input)?;
        let extent =
            [samples.min(), samples.max()].map(|at| DVec2::from(whole.position(at)).as_vec2());
        let grid = SampleGrid::new(extent[0], whole.spacing()).map_err(Failure::bad_input)?;
        Ok(Self(Some(Layout { clipmap, grid, extent })))
    }

    pub fn meshes(&self, buffers: &mut Buffers) -> Vec<Value> {
        let mesh = |mesh: &hf_synth::Mesh| json!({"positions": buffers.add(&mesh.positions), "indices": buffers.add(&mesh.indices)});
        self.0.iter().flat_map(|layout| layout.clipmap.meshes()).map(mesh).collect()
    }

    /// The uniforms of each ring.
    pub fn round(&self, viewer: [f32; 2]) -> Result<Vec<Value>, Failure> {
        let Some(Layout { clipmap, grid, extent }) = &self.0 else { return Ok(Vec::new()) };
        let viewer = Vec2::from(viewer).clamp(extent[0], extent[1]);
        let rings = clipmap.rings(*grid, viewer).map_err(Failure::bad_input)?.map(|ring| {
            let hf_synth::Ring { mesh, corner, viewer, morph, stride, .. } = ring;
            json!({"mesh": mesh, "corner": corner, "viewer": viewer, "morph": morph, "stride": stride})
        });
        Ok(rings.collect())
    }
}
