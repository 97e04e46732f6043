//! The terrain as the shipped shaders read it: images of heights, holes and paint.

use hf_grid::{CellRect, HeightSource};
use hf_io::Error;
use hf_io::level::TerrainLayers;
use hf_level::{Terrain, Update};
use hf_synth::{Material, Part};

use super::patch::{Ground, Heights, Layout, Paint};

/// The colour of a terrain that has no materials.
const BARE: [u8; 3] = [137, 149, 105];
const PIECE_SIDE: u32 = 512;
/// A large terrain arrives over several patches, so that none is huge.
const SAMPLES_PER_PATCH: u64 = 1 << 21;

/// The parts of the images that a receiver lacks.
#[derive(Debug, Default)]
pub(super) struct GroundFeed {
    layout: Option<Layout>,
    /// Of the heights, and of the paint.
    unsent: [Unsent; 2],
    is_unlimited: bool,
}

#[derive(Debug, Default)]
struct Unsent {
    areas: Vec<CellRect>,
    is_all: bool,
}

impl GroundFeed {
    pub fn note(&mut self, update: &Update) {
        let Some(layout) = self.layout else { return };
        for (unsent, areas) in self.unsent.iter_mut().zip([&update.heights, &update.weights]) {
            unsent.areas.extend(areas.iter().copied().flat_map(pieces));
            // A receiver may ask for nothing for a long time, however much changes.
            if unsent.areas.iter().map(CellRect::area).sum::<u64>() > layout.samples.area() {
                *unsent = Unsent::all();
            }
        }
    }

    pub fn send_all_at_once(&mut self) {
        self.is_unlimited = true;
    }

    pub fn has_more(&self) -> bool {
        self.unsent.iter().any(|unsent| !unsent.areas.is_empty())
    }

    pub fn next(&mut self, terrain: Option<&Terrain>) -> Result<Option<Ground>, Error> {
        let Some(terrain) = terrain else {
            *self = Self::default();
            return Ok(None);
        };
        let (grid, samples) = (terrain.heights.grid(), terrain.samples());
        let layout =
            Layout { samples, corner: grid.position(samples.min()), spacing: grid.spacing() };
        let is_new = self.layout.replace(layout) != Some(layout);
        if is_new {
            self.unsent = [Unsent::all(), Unsent::all()];
        }
        let most = if self.is_unlimited { u64::MAX } else { SAMPLES_PER_PATCH };
        let [raised, painted] = self.unsent.each_mut().map(|own| own.take(terrain.samples(), most));
        Ok(Some(Ground {
            layout: is_new.then_some(layout),
            heights: raised.into_iter().map(|area| heights(terrain, area)).collect(),
            paint: painted
                .into_iter()
                .map(|area| paint(terrain, area))
                .collect::<Result<_, _>>()?,
        }))
    }
}

impl Unsent {
    fn all() -> Self {
        Self { areas: Vec::new(), is_all: true }
    }

    /// Those to send now, of the samples that have been evaluated.
    fn take(&mut self, shown: CellRect, most_samples: u64) -> Vec<CellRect> {
        if std::mem::take(&mut self.is_all) {
            self.areas = pieces(shown).collect();
        }
        let mut count = 0;
        let next =
            || self.areas.pop_if(|_| count < most_samples).inspect(|area| count += area.area());
        std::iter::from_fn(next).filter_map(|area| area.intersection(shown)).collect()
    }
}

fn pieces(area: CellRect) -> impl Iterator<Item = CellRect> {
    area.split(PIECE_SIDE).map(|(_, piece)| piece)
}

fn heights(Terrain { heights: field, .. }: &Terrain, samples: CellRect) -> Heights {
    let mut metres = Vec::new();
    field.read(samples, &mut metres);
    let holes = match field.may_have_holes(samples) {
        true => samples.cells().map(|quad| 255 * u8::from(field.is_hole(quad))).collect(),
        false => vec![0; metres.len()],
    };
    Heights { samples, metres, holes }
}

pub(super) fn paint(terrain: &Terrain, samples: CellRect) -> Result<Paint, Error> {
    let [mut ids, mut weights] = [(); 2].map(|()| vec![[0; 4]; samples.area() as usize]);
    terrain.weights.export_strongest(samples, &mut ids, &mut weights).map_err(Error::new)?;
    let grid = terrain.heights.grid();
    Ok(Paint {
        samples,
        corner: grid.position(samples.min()),
        spacing: grid.spacing(),
        ids,
        weights,
    })
}

/// The corners of the quads that a chunk's mesh lies over.
pub(super) fn samples_under(terrain: &Terrain, part: &Part) -> CellRect {
    let (origin, grid) = (part.transform.origin(), terrain.heights.grid());
    let first = grid.position([0, 0]);
    let along = |axis: usize| {
        let places = part.mesh.positions.iter().map(|position| position[2 * axis]);
        let [least, most] = places.fold([f32::MAX, f32::MIN], |[a, b], at| [a.min(at), b.max(at)]);
        let in_samples = |metres: f32| {
            (origin[2 * axis] + f64::from(metres) - first[axis]) / f64::from(grid.spacing()[axis])
        };
        // Rounding must not take in a sample of the next chunk, which may be out of view.
        [(in_samples(least) + 1e-3).floor() as i32, (in_samples(most) - 1e-3).ceil() as i32]
    };
    let ([left, right], [top, bottom], all) = (along(0), along(1), terrain.heights.bounds());
    CellRect::new(all.clamp_cell([left, top]), all.clamp_cell([right, bottom]))
}

pub(super) fn layers(materials: &[Material]) -> Result<TerrainLayers, Error> {
    let bare = [Material::new("", BARE)];
    TerrainLayers::new(if materials.is_empty() { &bare } else { materials })
}
