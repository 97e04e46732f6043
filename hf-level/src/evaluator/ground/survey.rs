//! Reads the finished ground at a few points, ahead of the rest.

use std::collections::BTreeMap;

use hf_grid::HeightSource;

use super::{Graph, Ground};
use crate::document::{Item, Named};
use crate::evaluator::samples_under;
use crate::ground::SampleSet;
use crate::parts::Parts;
use crate::{Problem, Terrain};

/// The layers whose `y` counts from the ground, by name: where each measures that, and what it found.
pub(crate) type Grounds = BTreeMap<String, ([f32; 2], Option<f32>)>;

impl Ground {
    /// It takes what it can from those that are `known`.
    pub fn survey_floors(
        &mut self,
        graph: &Graph,
        terrain: Option<&Terrain>,
        parts: Parts,
        known: Option<&Grounds>,
    ) -> Result<Grounds, Problem> {
        let Some(terrain) = terrain else { return Ok(Grounds::new()) };
        let layers =
            parts.iter().flat_map(|part| &part.level.floors).filter(|def| def.is_enabled());
        let datums = layers.filter_map(|def| Some((def.name().to_owned(), def.y.datum(def.at)?)));
        let earlier = |(name, point): &(String, [f32; 2])| {
            known?.get(name).filter(|found| found.0 == *point).copied()
        };
        let (old, new): (Vec<_>, Vec<_>) = datums.partition(|datum| earlier(datum).is_some());
        let points: Vec<_> = new.iter().map(|(_, point)| *point).collect();
        let heights =
            if points.is_empty() { Vec::new() } else { self.survey(graph, terrain, &points)? };
        let new =
            new.into_iter().zip(heights).map(|((name, point), height)| (name, (point, height)));
        Ok(old
            .iter()
            .filter_map(|datum| Some((datum.0.clone(), earlier(datum)?)))
            .chain(new)
            .collect())
    }

    /// The height at each point, unless that is off the terrain. It evaluates only what those depend on,
    /// and nothing if the terrain has them already.
    fn survey(
        &mut self,
        graph: &Graph,
        terrain: &Terrain,
        points: &[[f32; 2]],
    ) -> Result<Vec<Option<f32>>, Problem> {
        let samples =
            || points.iter().map(|point| samples_under(terrain, [point.map(f64::from); 2]));
        let is_wanted = |(tile, part): (_, hf_grid::CellRect)| {
            self.wanted.get(tile).is_some_and(|wanted| wanted.union(part) == wanted)
        };
        let wanted: SampleSet = samples().collect();
        let mut apart = None;
        if !(self.is_done() && wanted.parts().all(is_wanted)) {
            let (mut ground, blank) = (
                Self { store: self.store.clone(), ..Self::default() },
                apart.insert(terrain.blank()),
            );
            ground.want_heights(terrain.heights.bounds(), wanted);
            ground.finish(graph, blank)?;
            // The probes that it ran keep their findings, which a later change has to reach.
            ground.planned.iter().for_each(|tile| _ = self.planned.set(tile, true));
        }
        let ground = apart.as_ref().unwrap_or(terrain);
        Ok(points.iter().map(|&point| ground.datum_at(point)).collect())
    }
}
